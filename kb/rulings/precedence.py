"""Decide which rulings take precedence at this table, and the order in which they are shown."""

from collections.abc import Iterable, Sequence

from kb.model.entries import DEFINING_KINDS
from kb.rulings import labels
from kb.rulings.annotated import InContext, in_context
from kb.store.queries import Reader
from kb.store.ruling import Ruling


def holding_instead(reader: Reader, item: InContext) -> list[Ruling]:
    """The rulings that hold at this table in place of this one, the most binding first."""
    found = list(item.overridden) if reader.is_for_elsewhere(item.ruling) else []
    if item.standing.value == "changed":
        found += item.standing.newer
    found += [*_other_version(reader, item.ruling), *later_ruling(reader, item.ruling)]
    # A team or the event may have overridden those in turn.
    played = item.standing.played
    candidates = [item, *(in_context(reader, found, played) if found else ())]
    issued = [ruling for each in candidates for ruling in each.replacements if ruling.id != item.ruling.id]
    candidates += in_context(reader, issued, played) if issued and reader.event else []
    calls = [call for each in candidates for call in each.house_rulings if reader.is_at(call.document)]
    return list({ruling.number: ruling for ruling in (*calls, *issued, *found)}.values())


def holds_here(reader: Reader, overriding: Ruling) -> bool:
    """Whether a call or an issued ruling counts at this table."""
    return overriding.document.is_issued or reader.is_at(overriding.document)


def in_place_of_erratum(overriding: Ruling) -> str:
    return "In place of the erratum" if overriding.document.is_issued else "At this event, in place of the erratum"


def standing_calls(reader: Reader, rulings: Iterable[Ruling]) -> list[Ruling]:
    """The rulings that are calls of the event being played, and that no other call has replaced."""
    calls = [ruling for ruling in rulings if reader.is_at(ruling.document)]
    return [item.ruling for item in in_context(reader, calls, None) if not item.house_rulings] if calls else []


def later_ruling(reader: Reader, ruling: Ruling) -> list[Ruling]:
    """A later ruling that asks the same about the same card, if it had been given by the reader's day."""
    day = reader.day(ruling.document.game)
    found = reader.current([ruling.entry.later]) if ruling.entry.later else []
    # If one explicitly overrides the other, that decides, and not their dates.
    found = [
        other for other in found if other.id not in ruling.entry.overrides and ruling.id not in other.entry.overrides
    ]
    return [later for later in found if not day or (later.date or "") <= day]


def _other_version(reader: Reader, ruling: Ruling) -> list[Ruling]:
    """The version of the ruling that is in force, if this is another one and its words differ."""
    if ruling.corrected_to:
        return reader.current([ruling.corrected_to.id])
    if reader.catalogue.number_of(ruling.document) in reader.in_force:
        return []
    return [other for other in reader.current([ruling.id]) if other.entry.wording != ruling.entry.wording]


def with_holding_first(reader: Reader, items: Iterable[InContext]) -> list[Ruling]:
    """These rulings, each after those that hold in its place. None is listed twice."""
    ordered: dict[str, Ruling] = {}
    for item in items:
        for ruling in (*holding_instead(reader, item), item.ruling):
            ordered.setdefault(ruling.id, ruling)
    return list(ordered.values())


def most_binding_first(reader: Reader, rulings: Iterable[Ruling]) -> list[Ruling]:
    """Sort the rulings: this event's calls first, other events' calls last, and otherwise the newest edition first."""

    def place(ruling: Ruling) -> tuple[bool, bool, int]:
        edition = reader.catalogue.games[ruling.document.game].position(ruling.entry.edition)
        return reader.is_for_elsewhere(ruling), not reader.is_at(ruling.document), -edition

    return sorted(rulings, key=place)


def why_it_follows(ruling: Ruling) -> str:
    """The label over a ruling that is shown after another. One that was only parsed differently is still in force."""
    still_holds = ruling.corrected_to and ruling.entry.status == "current"
    return "As it was linked" if still_holds else "Gives way to the above"


def why_it_holds(reader: Reader, holding: Ruling, instead_of: Ruling) -> str:
    """The label over a ruling that is shown before the one that was asked for."""
    if instead_of.corrected_to and holding.id == instead_of.corrected_to.id:
        if holding.document is instead_of.document:
            return "As corrected"
        instead_of = instead_of.corrected_to
    if reader.is_at(holding.document) and holding.id != instead_of.id:
        return "At this event"
    if holding.id == instead_of.id:
        if holding.document.latest and instead_of.document.is_coming:
            return "In force today"
        return "The latest version" if holding.document.latest else "The version that counts here"
    if holding.id == instead_of.entry.later:
        return "A later ruling"
    if reader.is_for_elsewhere(instead_of):
        return "Outside that event"
    if holding.document.is_issued:
        return f"In its place, from {labels.team(holding.document)}"
    return f"In edition {holding.entry.edition}"


def by_role(reader: Reader, entries: Sequence[InContext]) -> tuple[list[InContext], list[InContext], list[InContext]]:
    """Sort a subject's own entries into definitions, rules and rulings. Dated rulings are listed newest first."""
    definitions, rules, rulings = [], [], []
    for item in entries:
        entry = item.ruling.entry
        if entry.kind in DEFINING_KINDS:
            definitions.append(item)
        elif entry.kind == "rule" or entry.amended:
            rules.append(item)
        else:
            rulings.append(item)
    if any(item.ruling.entry.date for item in rulings):
        newest_first = sorted(rulings, key=lambda item: item.ruling.date or "", reverse=True)
        by_number = {item.ruling.number: item for item in rulings}
        rulings = [by_number[r.number] for r in most_binding_first(reader, (item.ruling for item in newest_first))]
    return definitions, rules, rulings
