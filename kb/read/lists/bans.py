"""Turn a list of bans or of changes to cards into entries: one for each list, and an erratum for each change.

A whole list replaces the one before it. A log has a dated row for each decision, and gives an entry for each day.
"""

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
from kb.read.lists.guessing.bans import NO, STATUSES, gives_statuses, has_flags_or_dates, status_in_name
from kb.read.lists.records import KEY, VALUE, Record
from kb.read.lists.roles import DATES, Roles
from kb.read.lists.shapes import is_address, shape
from kb.read.lists.statuses import statuses_in
from kb.text.normalise import SLUG, fold
from kb.text.statuses import copies_allowed, format_name, only_status

_MONTH = re.compile(r"((?:19|20)\d\d)[-./](0?[1-9]|1[0-2])")
_DROPPED = "The list of {} no longer has this change."


@dataclass(frozen=True)
class _BanContext:
    """The list, format and day that apply to a record, from its own fields and from the records around it."""

    record: Record | None = None  # the outermost one, which stands for the list
    name: str = ""
    format: str = ""
    under: str = ""  # the key above it, as in `Listing`
    day: str | None = None
    day_note: str = ""  # says so, if only the month is known
    source: str = ""
    status: Said | None = None
    is_log: bool = False


class _CardChange(NamedTuple):
    """New values for some cards, such as a new cost, as lines of text."""

    cards: tuple[Reference, ...]
    lines: tuple[str, ...]

    @property
    def key(self) -> object:
        """Equal for two changes that differ only in their quotation marks, case or accents."""
        return self.cards, fold(" ".join(self.lines))


# None only says that there is such a list, which may be empty.
_Found = tuple[_BanContext, Listing | _CardChange | None]


def ban_entries(roles: Roles) -> Iterator[RecordEntry]:
    """The errata, oldest first, and then the lists, newest first: the first entry's date is the document's."""
    lists: dict[tuple[str, str], list[_Found]] = defaultdict(list)
    for context, found in _walk(roles, roles.table.records, _BanContext()):
        lists[context.day or "", context.name].append((context, found))
    in_order = sorted(lists, key=lambda key: key[0])
    changes = list(_errata([lists[key] for key in in_order]))
    # A file of changes counts from its first day, or an earlier day's reader would lose them all.
    yield from changes
    if not changes or any(isinstance(found, Listing) for items in lists.values() for _, found in items):
        yield from (_list_entry(lists[key]) for key in reversed(in_order))


def _walk(roles: Roles, records: Sequence[Record], outer: _BanContext) -> Iterator[_Found]:
    """Every listing and change in these records and in those nested in them, each with its context."""
    card_fields = [name for name in roles.fields(*STATUSES) if _lists_cards(name, roles)]
    has_one_card_each = bool(card_fields) and not any(roles.column[name].is_multivalued for name in card_fields)
    are_rows = has_one_card_each or bool(roles.fields("card"))
    dates = [roles.column[name] for name in roles.fields(*DATES, *STATUSES) if roles.column[name].share("date") > 0.5]
    is_log = are_rows and not roles.fields("section") and any(len(column.counts) > 1 for column in dates)
    is_log = is_log or (are_rows and bool(roles.fields("in force", "last date")))
    for record in records:
        context = _record_context(record, roles, replace(outer, is_log=outer.is_log or is_log), are_rows)
        cards = _cards(record, roles, roles.fields("card"))
        if not (cards or is_log):
            yield context, None
        for name in card_fields:
            yield from _listed_cards(record, name, roles, context, cards)
        for name in roles.fields("together"):
            for group in record.nested.get(name, ()):
                yield from ((context, listing) for listing in _group_listings(group, name, roles))
        for name in (name for name in roles.fields("list") if name in record.nested):
            yield from _walk(roles.inner[name], record.nested[name], _nested_context(name, roles, context))
        if cards and not card_fields:
            yield from _row_findings(record, roles, context, cards)


def _lists_cards(name: str, roles: Roles) -> bool:
    """Whether a status field lists cards, and does not give the status of its own record's card."""
    column = roles.column[name]
    return column.is_nested or not (has_flags_or_dates(column) or gives_statuses(column))


def _nested_context(name: str, roles: Roles, context: _BanContext) -> _BanContext:
    """The context of the rows in a nested field. Its name is kept if it may be a format, or a field of the cards."""
    is_keyed = KEY in roles.inner[name].fields("status")
    is_one_of_several = len(roles.fields("list")) > 1 and not roles.inner[name].fields("format")
    return replace(context, under=name) if (is_keyed or is_one_of_several) and not is_container(name) else context


def _record_context(record: Record, roles: Roles, outer: _BanContext, is_row: bool) -> _BanContext:
    def first(*wanted: str) -> str:
        found = (value for name, role in roles.given.items() if role in wanted for value in record.values.get(name, ()))
        return cells.one_line(next(found, ""))

    days = (roles.days[name](value) for name in roles.fields(*DATES) for value in record.strings(name))
    day, month = next(filter(None, days), None), _MONTH.fullmatch(first(*DATES))
    label = None if is_row else only_status(first("status"))
    return replace(
        outer,
        record=outer.record or record,
        name=outer.name or first("section"),
        format=format_name(first("format")) or outer.format,
        day=day or (f"{month[1]}-{month[2]:0>2}-01" if month else outer.day),
        day_note=MONTH_ONLY if month and not day else outer.day_note,
        source=outer.source or first("source"),
        status=label.status if label else outer.status,
    )


def _cards(record: Record, roles: Roles, names: Iterable[str]) -> list[Reference]:
    """The cards that these fields name. Where one has a card's name and another its code, they are the same card."""
    found = [cards for name in names if (cards := references(record, name, roles))]
    found.sort(key=lambda cards: not cards[0].name)
    if len(found) == 2 and len(found[0]) == len(found[1]) == 1:
        (one,), (other,) = found
        return [Reference(one.name, other.code or other.name, one.field)]
    return [reference for cards in found[:1] for reference in cards]


def _listed_cards(
    record: Record, name: str, roles: Roles, context: _BanContext, row_cards: list[Reference]
) -> Iterator[_Found]:
    """The listings of a field that is named for a status, such as "banned", and lists the cards that have it."""
    role, label = roles.given[name], status_in_name(name)
    status = role if role in ("banned", "restricted") else label.status if label else None
    if not status:
        return
    outer, _, last = name.rpartition(".")
    if name in record.nested and not {KEY, VALUE} >= set(roles.inner[name].given):
        yield from _walk(roles.inner[name], record.nested[name], replace(context, status=status))
        return
    listing = Listing(status, detail=label.term if label else "")
    if label and label.rest and label.is_plain and not context.format:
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
            yield context, replace(together, status="restricted")
            continue
        else:
            keyed = replace(listing, under=key)
        yield from ((context, replace(keyed, name=value)) for value in inner.strings(VALUE))
    if name in record.values:
        cards = _cards(record, roles, [name, *roles.fields("card")] if row_cards else [name])
        yield from _card_listings(cards, [listing], record, roles, context)


def _group_listings(group: Record, name: str, roles: Roles) -> Iterator[Listing]:
    """Restrict each card of a group together with the others."""
    cards = list(group.all_strings())
    for card in cards:
        others = tuple(other for other in cards if other != card)
        yield Listing("restricted", code=card, detail=roles.label(name), together=others)


def _row_findings(record: Record, roles: Roles, context: _BanContext, cards: list[Reference]) -> Iterator[_Found]:
    """The statuses and the change that one row gives to its cards."""
    found = [listing for name in roles.fields(*STATUSES) for listing in statuses_in(record, name, roles)]
    for name, value in ((field, text) for field in roles.fields("copies") for text in record.strings(field)):
        if value.removeprefix("-").isdecimal() and len(value) < 4:
            status, detail = copies_allowed(int(value), ("4",) in roles.column[name].counts)
            found = [replace(each, detail=detail or each.detail) for each in found] or [Listing(status, detail=detail)]
    lines = []
    for name in roles.fields("new value"):
        value = cells.one_line(", ".join(record.strings(name)))
        if (word := only_status(value)) and word.status:
            found.append(Listing(word.status, detail=word.term))
        elif value:
            lines.append(value if roles.column[name].is_named("text") else f"{roles.label(name)}: {value}")
    found = found or ([Listing(context.status)] if context.status else [])
    yield from _card_listings(cards, found, record, roles, context)
    if lines:
        where = [f"In {context.format} only."] if context.format else []
        yield replace(context, record=record), _CardChange(tuple(cards), (*lines, *_details(record, roles), *where))


def _details(record: Record, roles: Roles) -> list[str]:
    named = ((name, ", ".join(record.values[name])) for name in roles.fields("field") if name in record.values)
    return [f"{roles.label(name)}: {cells.one_line(value)}" for name, value in named]


def _card_listings(
    cards: Sequence[Reference], listings: Sequence[Listing], record: Record, roles: Roles, context: _BanContext
) -> Iterator[_Found]:
    """Each status for each card, with the row's last day and details."""
    is_lifted = any(value.lower() in NO for name in roles.fields("in force") for value in record.strings(name))
    ends = ((roles.column[name], value) for name in roles.fields("last date") for value in record.strings(name))
    until = next((day_reader(column, "date")(value) for column, value in ends), None)
    for listing in listings:
        detail = ". ".join(filter(None, [listing.detail, *_details(record, roles)]))
        # With a last day, a row that is no longer active tells of the ban, and not of its lifting.
        status = "released" if is_lifted and not until else listing.status
        dated = replace(context, day=listing.day) if listing.day else context
        for card in cards:
            yield dated, replace(listing, status=status, name=card.name, code=card.code, until=until, detail=detail)


def _list_entry(found: Sequence[_Found]) -> RecordEntry:
    """The entry of one list. Its text names the cards by status and format, and its first block has the listings."""
    first = found[0][0]
    listings = []
    for context, item in found:
        listing = item if isinstance(item, Listing) else Listing("released")
        detail = ". ".join(filter(None, [listing.detail, context.day_note]))
        listing = replace(listing, format=listing.format or context.format, under=listing.under or context.under)
        listings.append(replace(listing, day=context.day, detail=detail, is_whole=not context.is_log))
    lines: dict[str, dict[str, None]] = defaultdict(dict)
    for listing in (each for each in listings if each.written):
        where = listing.format if not listing.under else f"{listing.format} ({listing.under})".strip()
        shown = readable(listing.written) if SLUG.fullmatch(listing.written) else listing.written
        lines[f"{listing.status.capitalize()}{' in ' + where if where else ''}"][shown] = None
    texts = [f"{label}: {'; '.join(names)}." for label, names in lines.items()] or ["No card is on this list."]
    opening, *others = map(cells.paragraph, [*([f"From {first.day}."] if first.day else []), *texts])
    opening = replace(opening, listings=tuple(dict.fromkeys(listings)), date=first.day)
    name = first.name + (f" ({first.source})" if first.name and first.source and not is_address(first.source) else "")
    heading = name or (f"List of {first.day}" if first.day else "The list")
    opening = replace(opening, list_name=name)
    return RecordEntry((heading,), [opening, *others, *_source(first)], first.record or Record())


def _source(context: _BanContext) -> list[Block]:
    return [cells.paragraph(context.source, "source")] if context.source else []


def _errata(lists: Sequence[Sequence[_Found]]) -> Iterator[RecordEntry]:
    """An erratum for each change. One that the next list repeats is a single erratum, dated by its first list."""
    changes = [
        {item.key: (item, context) for context, item in found if isinstance(item, _CardChange)} for found in lists
    ]
    for at, in_list in enumerate(changes):
        for key, (change, context) in in_list.items():
            if at and key in changes[at - 1] and not context.is_log:
                continue
            later = (lists[n][0][0] for n in range(at + 1, len(lists)) if key not in changes[n])
            dropped = None if context.is_log else next((other.day for other in later), None)
            first, *others = map(cells.paragraph, change.lines)
            first = replace(
                first,
                instruction=Instruction("amend"),
                about=change.cards,
                date=context.day,
                caveat=_DROPPED.format(dropped) if dropped else "",
            )
            card, cited = change.cards[0], _source(replace(context, source=context.name or context.source))
            blocks = [first, *others, *cited]
            yield RecordEntry((card.name or card.code,), blocks, context.record or Record(), not card.name)
