"""JSON or JSON Lines: records at any depth, with the keys above them as headings."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from kb.model import Block
from kb.read.json_syntax import Object, Value, json_values
from kb.read.limits import check_nesting
from kb.read.tabular import cards
from kb.read.tabular.column_names import (
    CITING,
    NAMING,
    WORDED,
    Cell,
    column,
    holds_rulings,
    is_container,
    is_errata,
    plain_name,
    unrecognised,
)
from kb.read.tabular.grid import Row, read_grid
from kb.read.tabular.records import Record, split_headings
from kb.read.tabular.sheets import Sheet, sheet_blocks
from kb.read.tabular.unread import unread_blocks

_PROSE = re.compile(r"\S\s+\S+\s+\S|\w[.!?](?:$|<)")
_MOST_FIELDS = 150  # an object with more is a list of names, whatever some of them are


@dataclass(frozen=True)
class _Place:
    """What a value inherits from the objects around it."""

    headings: tuple[str, ...] = ()
    cited: tuple[Cell, ...] = ()
    in_list: bool = False
    expects_rulings: bool = False

    def under(self, key: str) -> "_Place":
        is_known = is_container(key) or column(key) in ("ruling", "erratum")
        above = ("Errata",) if column(key) == "erratum" else () if is_known else (key,)
        return _Place((*self.headings, *above), self.cited, expects_rulings=column(key) in ("ruling", "erratum"))

    def record(self, *cells: Cell) -> Record:
        return Record((*cells, *self.cited), self.headings)


def read_json(text: str) -> list[Block]:
    values = json_values(text)
    root = values[0] if len(values) == 1 else values
    _check_depth(root, 0)
    about, root = _front_matter(root)
    records = list(_records(root, _Place()))
    names = [name for record in records for name, _ in record.cells]
    if any(cards.is_card(record.cells) for record in records):
        # What a card list says of its sets and of itself is no ruling.
        records = [record for record in records if cards.is_card(record.cells) or _is_ruling(record)]
        about = [cell for cell in about if cell[0].lower() == "title"]
    elif not _are_fields(names):
        raise unrecognised([*names, *(name for name, _ in about)])
    title = next((cell for cell in about if cell[0].lower() in ("title", "titre", "titel")), ("", ""))
    preface = tuple(("", f"{name}: {text}") for name, text in about if (name, text) != title and text)
    blocks = sheet_blocks(Sheet(records, title[1], [Record(preface)]))
    return blocks + unread_blocks(_strings("", values), blocks)


def _strings(key: str, value: Value) -> Iterator[Cell]:
    """Each string in it, with the nearest key above."""
    if isinstance(value, str) and not key.startswith("@"):  # JSON-LD's own
        yield key, value
    for name, inner in value if isinstance(value, tuple) else ((key, member) for member in _members(value)):
        yield from _strings(name, inner)


def _is_ruling(record: Record) -> bool:
    return _are_fields(name for name, _ in record.cells if name != "Rulings")


def _check_depth(value: Value, depth: int) -> None:
    check_nesting(depth)
    for inner in _members(value):
        _check_depth(inner, depth + 1)


def _members(value: Value) -> list[Value]:
    return [inner for _, inner in value] if isinstance(value, tuple) else value if isinstance(value, list) else []


def _is_nested(value: Value) -> bool:
    return isinstance(value, tuple | list)


def _front_matter(root: Value) -> tuple[list[Cell], Value]:
    """Beside the list of rulings, the outermost object may give a title, a version and the like."""
    if not isinstance(root, tuple) or len(root) > _MOST_FIELDS or _is_pair(root) or _is_card(root):
        return [], root
    if any(column(key) == "subject" and isinstance(value, str) for key, value in root) and _lists_strings(root):
        return [], root  # one card
    body = tuple((key, value) for key, value in root if _is_nested(value) and _has_rulings(key, value))
    if not any(is_container(key) or is_errata(key) or _has_fields(value) for key, value in body):
        return [], root
    kept = {key for key, _ in body}
    return [(key, _text(value, ", ")) for key, value in root if key not in kept], body


def _lists_strings(members: Object) -> bool:
    return any(column(key) == "ruling" and _is_nested(value) for key, value in members)


def _is_pair(members: Object) -> bool:
    return {"question", "answer"} <= {column(key) for key, _ in members}


def _are_fields(keys: Iterable[str]) -> bool:
    """In a FAQ marked up for search engines, a question's words are its "name"."""
    return holds_rulings("title" if key == "name" else column(key) for key in keys)


def _has_fields(value: Value) -> bool:
    """Whether there is a record of a ruling anywhere in it."""
    if isinstance(value, tuple) and (
        _are_fields(key for key, _ in value if column(key) != "remark") or _is_card(value)
    ):
        return True
    return any(_has_fields(inner) for inner in _members(value))


def _has_rulings(key: str, value: Value) -> bool:
    return is_container(key) or column(key) in ("ruling", "erratum") or _has_fields(value) or _is_prose(value)


def _is_prose(value: Value) -> bool:
    if isinstance(value, str):
        return bool(_PROSE.search(value))
    return sum(map(_is_prose, _members(value))) * 2 > len(_members(value))


def _records(value: Value, place: _Place) -> Iterator[Record]:
    if isinstance(value, list):
        yield from _list(value, place)
    elif isinstance(value, tuple) and (card := _as_card(value, place)):
        yield from _card(card)
    elif isinstance(value, tuple):
        yield from _record(value, place) if _is_record(value, place) else _named(value, place)
    elif text := _text(value):
        # A card's one string may list all its rulings.
        name = "Ruling" if place.in_list else "Rulings"
        yield place.record((name if place.expects_rulings or _is_prose(value) else "", text))


def _is_card(members: Object) -> bool:
    """A set has a name and a type too, but it has cards in it."""
    if len(members) > _MOST_FIELDS or any(plain_name(key) == "cards" and _is_nested(value) for key, value in members):
        return False
    fields = [(key, value) for key, value in members if not isinstance(value, tuple)]
    return cards.is_card([(key, value if isinstance(value, str) else "?") for key, value in fields])


def _as_card(members: Object, place: _Place) -> Object | None:
    """Its name may be the key that it stands under."""
    has_name = any(cards.role(key) == "name" for key, _ in members)
    named = members if has_name or place.in_list or not place.headings else (("name", place.headings[-1]), *members)
    return named if _is_card(named) else None


def _card(members: Object) -> Iterator[Record]:
    fields: list[Cell] = []
    for key, value in members:
        if cards.role(key) == "faces":
            fields += [cell for face in _members(value) if isinstance(face, tuple) for cell in _face(face)]
        elif isinstance(value, tuple):  # "stats": {...} and "identifiers": {...}
            is_stats = plain_name(key) in ("stats", "profile", "characteristics", "attributes")
            fields += [(name, _text(inner, ", ")) for name, inner in value if is_stats or cards.role(name) == "code"]
        elif cards.role(key) in ("text", "plain_text"):
            fields.append((key, _text(value, "\n")))
        elif not (_is_nested(value) and (cards.role(key) == "ruling" or any(map(_is_nested, _members(value))))):
            fields.append((key, _text(value, ", ")))
    record = Record((*fields, ("faces", "")))  # the empty field says that it is a card, whatever was left out
    yield record
    place = _Place((cards.name_of(record.cells),))
    for key, value in members:
        if cards.role(key) == "ruling" and _is_nested(value):
            yield from _records(value, place.under(key))


def _face(members: Object) -> list[Cell]:
    fields = [(key, _text(value, ", ")) for key, value in members]
    return [("face name", cards.name_of(fields)), ("back text", cards.text_of(fields))]


def _list(values: list[Value], place: _Place) -> Iterator[Record]:
    if all(isinstance(row, list) and not any(map(_is_nested, row)) for row in values):
        rows = [Row([_text(cell) for cell in _members(row)]) for row in values]
        if table := read_grid([row for row in rows if row.filled], place.headings):
            yield from (*table.front, *table.records)
            return
    for value in values:
        match value:
            case list([str(question), str(answer)]) if question.rstrip().endswith("?"):
                yield place.record(("Question", question), ("Answer", answer))
            case _:
                yield from _records(value, replace(place, in_list=True))


def _is_record(members: Object, place: _Place) -> bool:
    """Its keys are either the names of fields or the names of cards, and a card may be called "Question"."""
    if len(members) > _MOST_FIELDS:
        return False
    fields = [column(key) for key, value in members if column(key) != "other" and not isinstance(value, tuple)]
    others = [(key, value) for key, value in members if column(key) == "other"]
    if _is_pair(members) or (_lists_strings(members) and len(fields) > 1):
        return True
    if place.in_list:
        return bool(fields) or not all(_is_nested(value) or key.endswith("?") for key, value in others)
    return len(fields) > sum(not is_container(key) and _has_rulings(key, value) for key, value in others)


def _named(members: Object, place: _Place) -> Iterator[Record]:
    if [key for key, _ in members] in ([str(at + start) for at in range(len(members))] for start in (0, 1)):
        yield from _list([value for _, value in members], place)  # a list, saved with its positions as keys
        return
    for key, value in members:
        if key.rstrip().endswith("?") and " " in key and not _has_fields(value) and "<li" not in _text(value):
            yield place.record(("Question", key), ("Answer", _text(value)))
        elif isinstance(value, str):
            yield from _records(value, _Place((*place.headings, key), place.cited, False, place.expects_rulings))
        else:
            yield from _records(value, place.under(key))


def _record(members: Object, place: _Place) -> Iterator[Record]:
    own: list[Cell] = []
    children: list[tuple[str, Value]] = []
    is_ruling = any(column(key) in ("question", "ruling") and isinstance(value, str) for key, value in members)
    for key, value in members:
        if _is_child(key, value, is_ruling or _is_pair(members)):
            children.append((key, value))
        else:
            own += _cells(key, value)
    if not children:
        yield place.record(*own)
        return
    headings, rest = split_headings(own)
    cited = tuple(cell for cell in rest if column(cell[0]) in {*CITING, "page"})
    place = _Place((*place.headings, *headings), (*place.cited, *cited))
    yield place.record(*(cell for cell in rest if cell not in cited))
    for key, value in children:
        yield from _records(value, place.under(key))


def _is_child(key: str, value: Value, in_ruling: bool) -> bool:
    """Whether a member holds rulings of its own, and is not just a field with several parts."""
    if not _is_nested(value):
        return False
    kind = column(key)
    if kind in ("ruling", "erratum"):
        return not in_ruling or _has_fields(value)
    if kind == "answer" or (in_ruling and kind != "other"):
        return False
    return _has_fields(value) or (is_container(key) and kind not in WORDED - {"question"} and _is_prose(value))


def _cells(key: str, value: Value) -> list[Cell]:
    if isinstance(value, tuple) and column(key) in NAMING:  # "card": {"name": ..., "cost": ...}
        names, rest = split_headings((name, _text(inner, ", ")) for name, inner in value)
        return [(key, ", ".join(names)), *(("", f"{key} {name}: {text}") for name, text in rest)]
    return [(key, _text(value, "\n\n" if column(key) in WORDED else ", "))]


def _text(value: Value, between: str = "\n\n") -> str:
    if isinstance(value, tuple):
        parts = ((key, _text(inner, between)) for key, inner in value if not key.startswith("@"))  # JSON-LD's own
        return between.join(text if column(key) == "text" else f"{key}: {text}" for key, text in parts if text)
    if isinstance(value, list):
        return between.join(filter(None, (_text(inner, between) for inner in value)))
    return json.dumps(value) if isinstance(value, bool) else value or ""
