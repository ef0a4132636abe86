"""Read a card's status in each format, such as banned or restricted, from the fields of its own record."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kb.model.legality import YEAR_ONLY, Listing
from kb.read.lists.days import day_reader
from kb.read.lists.guessing.bans import NO, STATUSES, YEAR, is_flag_or_date, status_in_name
from kb.read.lists.records import KEY, VALUE, Record
from kb.read.lists.roles import Roles
from kb.read.lists.shapes import shape
from kb.text.statuses import format_name, only_status


def card_statuses(record: Record, roles: Roles) -> tuple[Listing, ...]:
    """The statuses of a card in a card list. If one field says whether and another when, they make one listing."""
    found: dict[tuple[str, str], Listing] = {}
    denied = set()
    for name in roles.fields(*STATUSES):
        if any(value.lower() in NO for value in record.values.get(name, ())):
            denied.add((roles.given[name], _format_in(name)))
        for listing in statuses_in(record, name, roles):
            if listing.day or (listing.status, listing.format) not in found:
                found[listing.status, listing.format] = listing
    return tuple(listing for key, listing in found.items() if key not in denied)


def _format_in(name: str) -> str:
    """The format that a field's name gives: "legalities.standard" and "Standard banned" both give Standard."""
    *outer, last = name.split(".")
    label = status_in_name(last)
    is_format = not label or (bool(outer) and not label.is_plain)  # a format may be called "Unlimited"
    written = last if is_format or not label else label.rest
    return "" if name in (KEY, VALUE) else format_name(written.lower() if written.istitle() else written)


def _nested_statuses(records: Iterable[Record]) -> Iterator[Listing]:
    """The listings in nested records that each have a format and a status."""
    for inner in records:
        values = list(inner.all_strings())
        statuses = [(label.is_plain, value) for value in values if (label := only_status(value))]
        if statuses and (found := only_status(word := max(statuses)[1])) and found.status:
            others = [value for value in values if value != word and shape(value) == "words"]
            yield Listing(found.status, format=format_name("".join(others[:1])), detail=found.term)


def statuses_in(record: Record, name: str, roles: Roles) -> Iterator[Listing]:
    """The listings that one field of a record gives."""
    role, label = roles.given[name], status_in_name(name)
    yield from _nested_statuses(record.nested.get(name, ()))
    for value in record.values.get(name, ()):
        if found := only_status(value):
            if found.status:
                yield Listing(found.status, format=_format_in(name), detail=found.term)
            continue
        status = role if role in ("banned", "restricted") else label.status if label else None
        if not status or value.lower() in NO:
            continue
        listing = Listing(status, format=_format_in(name), detail=label.term if label else "")
        if YEAR.fullmatch(value):
            yield replace(listing, day=f"{value}-01-01", detail=YEAR_ONLY)
        elif shape(value) == "date":
            yield replace(listing, day=day_reader(roles.column[name], "date")(value))
        elif is_flag_or_date(value):
            yield listing
        elif label and not label.rest:
            yield from (replace(listing, format=format_name(part.strip())) for part in value.split(","))
        else:
            yield replace(listing, detail=value)
