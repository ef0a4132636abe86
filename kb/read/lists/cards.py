"""Turn the record of a card, or of a group of cards, into the blocks of its entry."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block, Card
from kb.model.kinds import GROUP
from kb.read.lists import cells
from kb.read.lists.fields import Field, codes_in, is_printed_code, names_in, readable, references, shown_fields
from kb.read.lists.records import Record
from kb.read.lists.roles import ADDRESS, Roles
from kb.read.lists.statuses import card_statuses
from kb.text.fingerprint import letters
from kb.text.styled import BOLD, Styled

_SHORTEST_REPEAT = 20  # letters
_PICTURE = re.compile(r"\.(?:png|jpe?g|webp|gif)(?:\?|$)", re.IGNORECASE)


def card_blocks(record: Record, roles: Roles, name: str, inherited: list[Field]) -> list[Block]:
    """The paragraphs of a card's text. The first also carries the `Card`, with its stats and all else."""
    front, front_fields = _front(record, roles, name)
    fields = shown_fields(record, roles)
    fields += [field for field in front_fields if field[0] not in dict(fields)]
    known = {name, *(part for field in fields for part in field)}
    values = dict([*fields, *(field for field in inherited if known.isdisjoint(field))])
    has_type = bool(fields) and any(kind in record.values for kind in roles.fields("type"))
    card = Card(
        fields=tuple(values.items()),
        type=values.get("Type") or (fields[0][1] if has_type else ""),
        codes=codes_in(record, roles),
        other_names=tuple(_other_names(record, roles)),
        kind=roles.table.subject_kind,
        has=tuple(found for field in roles.fields("skills") for found in references(record, field, roles)),
        is_from_table_of_stats=not roles.fields("text"),
        pictures=tuple(_pictures(record, roles)),
        listings=card_statuses(record, roles),
    )
    # A card with no text is still found, by its name.
    first, *others = list(_text(record, roles, front)) or [cells.paragraph(name)]
    return [replace(first, card=card), *others]


def _pictures(record: Record, roles: Roles) -> Iterator[str]:
    """The addresses of the card's pictures, but never from a field that a volunteer has left out."""
    for name in (name for name, reason in roles.reasons.items() if reason == ADDRESS):
        yield from filter(_PICTURE.search, record.strings(name))


def _front(record: Record, roles: Roles, name: str) -> tuple[Record | None, list[Field]]:
    """The card's first face and its fields, if it has the card's own name. Those fields are then the card's."""
    for field in roles.fields("text"):
        for face in record.nested.get(field, ())[:1]:
            if roles.column[field].name_has("faces") and names_in(face, roles.inner[field]) == [name]:
                return face, shown_fields(face, roles.inner[field])
    return None, []


def name_for_nameless(record: Record, roles: Roles) -> str:
    """A name from a card's type and number: "Cave 74". A record that has no text either is no card, and gets ""."""
    if not any(map(record.strings, roles.fields("text"))):
        return ""
    numbers = [name for name in record.values if roles.given[name] == "code" or roles.column[name].is_named("number")]
    kind = "".join(value for name in roles.fields("type") for value in record.strings(name)[:1]) or "Card"
    number = next((value for name in numbers for value in record.values[name] if is_printed_code(value)), "")
    return f"{readable(cells.one_line(kind))} {number or 'without a name'}"


def group_blocks(record: Record, roles: Roles) -> list[Block]:
    """A paragraph that lists a group's members, each with the list's notes on it, and then the group's fields."""
    members = [found for field in roles.fields("members") for found in references(record, field, roles)]
    noted = [
        " ".join([*names_in(member, roles.inner[field]), *(b.text for b in _member_notes(member, roles.inner[field]))])
        for field in roles.fields("members")
        for member in record.nested.get(field, ())
    ]
    listed = "; ".join(filter(None, noted)) or "; ".join(member.name or member.code for member in members)
    card = Card(codes=codes_in(record, roles), kind=GROUP, has=tuple(members))
    details = [
        cells.paragraph(f"{name}: {value}") for name, value in shown_fields(record, roles) if value not in card.codes
    ]
    return [replace(cells.paragraph(listed), card=card), *details] if members else []


def _other_names(record: Record, roles: Roles) -> Iterator[str]:
    for field in roles.fields("other name"):
        yield from (name.strip() for value in record.strings(field) for name in cells.one_line(value).split(";"))
    for field in (field for field in record.nested if field in roles.inner and roles.column[field].name_has("faces")):
        yield from (name for face in record.nested[field] for name in names_in(face, roles.inner[field]))


def _text(record: Record, roles: Roles, front: Record | None = None) -> Iterator[Block]:
    """The main text, then the others under their labels, then each ability under its name."""
    earlier = ""  # the letters of the texts so far
    for name, fields in roles.texts:
        values = (value for field in fields for value in record.values.get(field, ()))
        blocks = [block for value in values for block in cells.card_paragraphs(value)]
        parts = [_labelled(name, blocks) if name else blocks]
        nested = ((part, roles.inner[field]) for field in fields for part in record.nested.get(field, ()))
        parts += [list(_text(part, inner)) if part is front else _part(part, inner) for part, inner in nested]
        # A list may give a card's whole text, and then each of its abilities again.
        new = [block for part in parts if part and not (earlier and _is_repeat(part, earlier)) for block in part]
        yield from new
        if len(roles.texts) > 1:
            earlier += "".join(letters(block.text) for block in new)


def _is_repeat(part: list[Block], earlier: str) -> bool:
    longest = letters(max((block.text for block in part), key=len).rpartition(": ")[2])
    return len(longest) >= _SHORTEST_REPEAT and longest in earlier


def _part(record: Record, roles: Roles) -> list[Block]:
    """An ability, an attack or a face: its name with its values, and then its text."""
    name = " ".join(names_in(record, roles))
    values = " · ".join(
        value if field.startswith("Column ") else f"{field}: {value}" for field, value in shown_fields(record, roles)
    )
    title = Styled.join([Styled.of(name, BOLD), Styled.of(f" ({values})" if name and values else values)])
    return [*([Block("paragraph", title, 0, 0)] if title else []), *_text(record, roles)]


def _member_notes(record: Record, roles: Roles) -> list[Block]:
    codes = codes_in(record, roles)
    return [
        *(cells.paragraph(value) for _, value in shown_fields(record, roles) if value not in codes),
        *_text(record, roles),
    ]


def _labelled(name: str, blocks: list[Block]) -> list[Block]:
    if not blocks:
        return []
    if blocks[1:] or blocks[0].kind != "paragraph":
        return [Block("paragraph", Styled.of(name, BOLD), 0, 0), *blocks]
    return [replace(blocks[0], content=Styled.join([Styled.of(f"{name}: ", BOLD), blocks[0].content]))]
