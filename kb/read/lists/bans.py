"""A list of bans or of changes as entries: one for each list or day of a log, and an erratum for each change."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kb.model import Block, Instruction, Reference
from kb.model.legality import MONTH_ONLY, Listing, Said
from kb.read.lists import cells
from kb.read.lists.blocks import RecordEntry
from kb.read.lists.days import day_reader
from kb.read.lists.field_names import is_container
from kb.read.lists.fields import readable, references
from kb.read.lists.guessing.bans import NO, STATUSES, gives_statuses, has_marks, own_label
from kb.read.lists.records import KEY, VALUE, Record
from kb.read.lists.roles import DATES, Roles
from kb.read.lists.shapes import is_address, shape
from kb.read.lists.statuses import statuses_in
from kb.text.normalise import SLUG, fold
from kb.text.statuses import copies_allowed, format_name, only_status

_MONTH = re.compile(r"((?:19|20)\d\d)[-./](0?[1-9]|1[0-2])")
_DROPPED = "The list of {} no longer has this change."


@dataclass(frozen=True)
class _Around:
    """What a record has from itself, and from those around it."""

    record: Record | None = None  # of its list
    name: str = ""
    format: str = ""
    under: str = ""
    day: str | None = None
    vague: str = ""  # if its day is not given in full
    source: str = ""
    status: Said | None = None
    is_log: bool = False


class _StatusChange(NamedTuple):
    cards: tuple[Reference, ...]
    lines: tuple[str, ...]

    @property
    def key(self) -> object:
        """The same with other quotation marks."""
        return self.cards, fold(" ".join(self.lines))


_Found = tuple[_Around, Listing | _StatusChange | None]  # None only says that there is such a list, which may be empty


def ban_entries(roles: Roles) -> Iterator[RecordEntry]:
    """The newest list first, so that its date is the document's."""
    lists: dict[tuple[str, str], list[_Found]] = defaultdict(list)
    for around, found in _walk(roles, roles.table.records, _Around()):
        lists[around.day or "", around.name].append((around, found))
    in_order = sorted(lists, key=lambda key: key[0])
    changes = list(_errata([lists[key] for key in in_order]))
    # A file of changes counts from its first day, or an earlier day's reader would lose them all.
    yield from changes
    for key in reversed(in_order):
        if not changes or any(isinstance(found, Listing) for own in lists.values() for _, found in own):
            yield _list_entry(lists[key])


def _walk(roles: Roles, records: Sequence[Record], outer: _Around) -> Iterator[_Found]:
    listing = [name for name in roles.named(*STATUSES) if _lists_cards(name, roles)]
    are_rows = bool(roles.named("card")) or (bool(listing) and not any(roles.column[n].has_several for n in listing))
    dates = [roles.column[name] for name in roles.named(*DATES, *STATUSES) if roles.column[name].share("date") > 0.5]
    is_log = are_rows and not roles.named("section") and any(len(column.counts) > 1 for column in dates)
    is_log = is_log or (are_rows and bool(roles.named("in force", "last date")))
    for record in records:
        around = _around(record, roles, replace(outer, is_log=outer.is_log or is_log), are_rows)
        cards = _cards(record, roles, roles.named("card"))
        if not (cards or is_log):
            yield around, None
        for name in listing:
            yield from _listed(record, name, roles, around, cards)
        for name in roles.named("together"):
            yield from ((around, own) for group in record.nested.get(name, ()) for own in _together(group, name, roles))
        for name in (name for name in roles.named("list") if name in record.nested):
            yield from _walk(roles.inner[name], record.nested[name], _under(name, roles, around))
        if cards and not listing:
            yield from _row(record, roles, around, cards)


def _lists_cards(name: str, roles: Roles) -> bool:
    column = roles.column[name]
    return column.is_nested or not (has_marks(column) or gives_statuses(column))


def _under(name: str, roles: Roles, around: _Around) -> _Around:
    """A key that holds rows with statuses of their own may be their format, or a field of the cards."""
    is_keyed = KEY in roles.inner[name].named("status")
    is_one_of_several = len(roles.named("list")) > 1 and not roles.inner[name].named("format")
    return replace(around, under=name) if (is_keyed or is_one_of_several) and not is_container(name) else around


def _around(record: Record, roles: Roles, outer: _Around, is_row: bool) -> _Around:
    def first(*wanted: str) -> str:
        found = (value for name, role in roles.given.items() if role in wanted for value in record.values.get(name, ()))
        return cells.one_line(next(found, ""))

    days = (roles.days[name](value) for name in roles.named(*DATES) for value in record.strings(name))
    day, month = next(filter(None, days), None), _MONTH.fullmatch(first(*DATES))
    said = None if is_row else only_status(first("status"))
    return replace(
        outer,
        record=outer.record or record,
        name=outer.name or first("section"),
        format=format_name(first("format")) or outer.format,
        day=day or (f"{month[1]}-{month[2]:0>2}-01" if month else outer.day),
        vague=MONTH_ONLY if month and not day else outer.vague,
        source=outer.source or first("source"),
        status=said.status if said else outer.status,
    )


def _cards(record: Record, roles: Roles, names: Iterable[str]) -> list[Reference]:
    """Where one field has a card's name and another its code, they are the same card."""
    found = [own for name in names if (own := references(record, name, roles))]
    found.sort(key=lambda own: not own[0].name)
    if len(found) == 2 and len(found[0]) == len(found[1]) == 1:
        (one,), (other,) = found
        return [Reference(one.name, other.code or other.name, one.field)]
    return [reference for own in found[:1] for reference in own]


def _listed(record: Record, name: str, roles: Roles, around: _Around, own: list[Reference]) -> Iterator[_Found]:
    """The cards of a field that is named for their status."""
    role, label = roles.given[name], own_label(name)
    status = role if role in ("banned", "restricted") else label.status if label else None
    if not status:
        return
    outer, _, last = name.rpartition(".")
    if name in record.nested and not {KEY, VALUE} >= set(roles.inner[name].given):
        yield from _walk(roles.inner[name], record.nested[name], replace(around, status=status))
        return
    listing = Listing(status, detail=label.term if label else "")
    if label and label.rest and label.is_plain and not around.format:
        listing = replace(listing, format=format_name(label.rest))
    elif last.isdecimal() and len(last) < 3:
        listing = replace(listing, detail=f"{roles.label(outer)}: {last}")
    elif outer and not is_container(under := outer.rpartition(".")[2] if label else last):
        listing = replace(listing, under=under)  # "standard.banned", or "banned.standard"
    for inner in record.nested.get(name, ()):
        key = "".join(inner.strings(KEY))
        if key.isdecimal() and len(key) < 3:
            keyed = replace(listing, detail=f"{roles.label(name)}: {key}")
        elif shape(key) in ("code", "number", "id"):  # one card, and those that it may not go with
            together = replace(listing, code=key, detail=roles.label(name), together=inner.strings(VALUE))
            yield around, replace(together, status="restricted")
            continue
        else:
            keyed = replace(listing, under=key)
        yield from ((around, replace(keyed, name=value)) for value in inner.strings(VALUE))
    if name in record.values:
        cards = _cards(record, roles, [name, *roles.named("card")] if own else [name])
        yield from _said_of(cards, [listing], record, roles, around)


def _together(group: Record, name: str, roles: Roles) -> Iterator[Listing]:
    cards = list(group.all_strings())
    for card in cards:
        others = tuple(other for other in cards if other != card)
        yield Listing("restricted", code=card, detail=roles.label(name), together=others)


def _row(record: Record, roles: Roles, around: _Around, cards: list[Reference]) -> Iterator[_Found]:
    said = [own for name in roles.named(*STATUSES) for own in statuses_in(record, name, roles)]
    for name, value in ((own, text) for own in roles.named("copies") for text in record.strings(own)):
        if value.removeprefix("-").isdecimal() and len(value) < 4:
            status, detail = copies_allowed(int(value), any(own == ("4",) for own in roles.column[name].counts))
            said = [replace(own, detail=detail or own.detail) for own in said] or [Listing(status, detail=detail)]
    lines = []
    for name in roles.named("new value"):
        value = cells.one_line(", ".join(record.strings(name)))
        if (word := only_status(value)) and word.status:
            said.append(Listing(word.status, detail=word.term))
        elif value:
            lines.append(value if roles.column[name].is_named("text") else f"{roles.label(name)}: {value}")
    said = said or ([Listing(around.status)] if around.status else [])
    yield from _said_of(cards, said, record, roles, around)
    if lines:
        where = [f"In {around.format} only."] if around.format else []
        yield replace(around, record=record), _StatusChange(tuple(cards), (*lines, *_details(record, roles), *where))


def _details(record: Record, roles: Roles) -> list[str]:
    named = ((name, ", ".join(record.values[name])) for name in roles.named("field") if name in record.values)
    return [f"{roles.label(name)}: {cells.one_line(value)}" for name, value in named]


def _said_of(
    cards: Sequence[Reference], said: Sequence[Listing], record: Record, roles: Roles, around: _Around
) -> Iterator[_Found]:
    is_lifted = any(value.lower() in NO for name in roles.named("in force") for value in record.strings(name))
    ends = (day_reader(roles.column[n], "date")(value) for n in roles.named("last date") for value in record.strings(n))
    until = next(ends, None)
    for listing in said:
        detail = ". ".join(filter(None, [listing.detail, *_details(record, roles)]))
        # With a last day, a row that is no longer active tells of the ban, and not of its lifting.
        status = "released" if is_lifted and not until else listing.status
        own = replace(around, day=listing.day) if listing.day else around
        for card in cards:
            yield own, replace(listing, status=status, name=card.name, code=card.code, until=until, detail=detail)


def _list_entry(found: Sequence[_Found]) -> RecordEntry:
    first = found[0][0]
    listings = []
    for around, own in found:
        own = own if isinstance(own, Listing) else Listing("released")
        detail = ". ".join(filter(None, [own.detail, around.vague]))
        own = replace(own, format=own.format or around.format, under=own.under or around.under)
        listings.append(replace(own, day=around.day, detail=detail, is_whole=not around.is_log))
    lines: dict[str, dict[str, None]] = defaultdict(dict)
    for own in (own for own in listings if own.written):
        where = own.format if not own.under else f"{own.format} ({own.under})".strip()
        shown = readable(own.written) if SLUG.fullmatch(own.written) else own.written
        lines[f"{own.status.capitalize()}{' in ' + where if where else ''}"][shown] = None
    texts = [f"{label}: {'; '.join(names)}." for label, names in lines.items()] or ["No card is on this list."]
    opening, *others = map(cells.paragraph, [*([f"From {first.day}."] if first.day else []), *texts])
    opening = replace(opening, listings=tuple(dict.fromkeys(listings)), date=first.day)
    name = first.name + (f" ({first.source})" if first.name and first.source and not is_address(first.source) else "")
    heading = name or (f"List of {first.day}" if first.day else "The list")
    opening = replace(opening, list_name=name)
    return RecordEntry((heading,), [opening, *others, *_source(first)], first.record or Record())


def _source(around: _Around) -> list[Block]:
    return [cells.paragraph(around.source, "source")] if around.source else []


def _errata(lists: Sequence[Sequence[_Found]]) -> Iterator[RecordEntry]:
    """A change that the next list repeats is one erratum, from its first day."""
    changes = [{own.key: (own, around) for around, own in found if isinstance(own, _StatusChange)} for found in lists]
    for at, own in enumerate(changes):
        for key, (change, around) in own.items():
            if at and key in changes[at - 1] and not around.is_log:
                continue
            later = (lists[n][0][0] for n in range(at + 1, len(lists)) if key not in changes[n])
            dropped = None if around.is_log else next((other.day for other in later), None)
            first, *others = map(cells.paragraph, change.lines)
            first = replace(
                first,
                instruction=Instruction("amend"),
                about=change.cards,
                date=around.day,
                caveat=_DROPPED.format(dropped) if dropped else "",
            )
            card, cited = change.cards[0], _source(replace(around, source=around.name or around.source))
            blocks = [first, *others, *cited]
            yield RecordEntry((card.name or card.code,), blocks, around.record or Record(), not card.name)
