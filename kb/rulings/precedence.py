"""Whatever holds at this table comes first."""

from collections.abc import Iterable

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
    asked = [item, *(in_context(reader, found, played) if found else ())]
    issued = [ruling for own in asked for ruling in own.replacements if ruling.id != item.ruling.id]
    asked += in_context(reader, issued, played) if issued and reader.event else []
    calls = [call for own in asked for call in own.house_rulings if reader.is_at(call.document)]
    return list({ruling.number: ruling for ruling in (*calls, *issued, *found)}.values())


def holds_here(reader: Reader, overriding: Ruling) -> bool:
    """Whether a call or an issued ruling counts at this table."""
    return overriding.document.is_issued or reader.is_at(overriding.document)


def in_place_of_erratum(overriding: Ruling) -> str:
    return "In place of the erratum" if overriding.document.is_issued else "At this event, in place of the erratum"


def standing_calls(reader: Reader, rulings: Iterable[Ruling]) -> list[Ruling]:
    """Those that are calls of the event being played, and that no other has replaced."""
    calls = [ruling for ruling in rulings if reader.is_at(ruling.document)]
    return [item.ruling for item in in_context(reader, calls, None) if not item.house_rulings] if calls else []


def later_ruling(reader: Reader, ruling: Ruling) -> list[Ruling]:
    """The one that asks the same about the same card, if it had been given by the day that counts here."""
    day = reader.day(ruling.document.game)
    found = reader.current([ruling.entry.later]) if ruling.entry.later else []
    # Where one says that it replaces the other, that decides.
    found = [own for own in found if own.id not in ruling.entry.overrides and ruling.id not in own.entry.overrides]
    return [later for later in found if not day or (later.date or "") <= day]


def _other_version(reader: Reader, ruling: Ruling) -> list[Ruling]:
    """The version that counts, if this is not it and its words differ."""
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
    """The newest edition first. This event's calls come before all others, and another event's after them."""

    def place(ruling: Ruling) -> tuple[bool, bool, int]:
        edition = reader.catalogue.games[ruling.document.game].position(ruling.entry.edition)
        return reader.is_for_elsewhere(ruling), not reader.is_at(ruling.document), -edition

    return sorted(rulings, key=place)


def why_it_follows(ruling: Ruling) -> str:
    """The label over a ruling that is shown after another. A text that we only cut another way gives way to nothing."""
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
