"""The marks and warnings that go with a ruling, for pages, suggestions, quotes and the terminal."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from kb.rulings import labels, legality
from kb.rulings.annotated import InContext
from kb.rulings.bearing import Bearing, bearing, is_older
from kb.rulings.precedence import later_ruling
from kb.store.queries import Reader
from kb.store.ruling import Ruling

PUT_TOGETHER = "Put together by us from the printed text and its errata."
# Shown with an erratum under its passage, so that nobody applies it twice, or wrongly thinks that it is applied.
BEARINGS: dict[Bearing, str] = {
    "applied": "The amended text already has this change.",
    "printed": "This printing already has the correction.",
    "placed": "We have not applied it to the text, so read the two together.",
}
REPLACED = "A rules team has replaced this erratum with another ruling."
ASIDES = {"index": "Index term", "term": "Glossary", "note": "Note"}


class Mark(NamedTuple):
    text: str
    level: Literal["", "warn", "alert"] = ""


def marks(reader: Reader, item: InContext) -> list[Mark]:
    """The few words that go over a ruling: what it is, and how it stands at this table."""
    return [*_kind_marks(item.ruling), *_standing_marks(reader, item)]


def _kind_marks(ruling: Ruling) -> Iterator[Mark]:
    entry = ruling.entry
    if entry.kind == "erratum":
        yield Mark("Erratum", "alert")
        yield Mark(labels.OPERATIONS[entry.operation or "amend"])
    if entry.kind in ASIDES:
        yield Mark(ASIDES[entry.kind])


def _standing_marks(reader: Reader, item: InContext) -> Iterator[Mark]:
    ruling = item.ruling
    yield from legality_marks(reader, ruling)
    yield from _errata_marks(reader, item)
    if any(reader.is_at(call.document) for call in item.house_rulings):
        yield Mark("Overridden at this event", "alert")
    yield from replacement_marks(item)
    if ruling.entry.status in ("superseded", "withdrawn"):
        if reader.counts_at_event(ruling.document):
            yield Mark("Older version: counts at this event")
        else:
            yield Mark(ruling.entry.status.capitalize(), "alert")
    if later_ruling(reader, ruling):
        yield Mark("There is a later ruling", "alert")
    if ruling.document.is_coming:
        yield Mark(f"Coming: counts {labels.date(ruling.document)}", "alert")
    elif ruling.entry.kind == "erratum" and (ruling.entry.date or "") > legality.day_of(reader, ruling.document.game):
        yield Mark(f"Counts from {labels.date(ruling)}", "warn")
    if ruling.entry.changes_on:
        yield Mark(f"Changes on {labels.day(ruling.entry.changes_on)}", "warn")
    if standing := labels.standing(item.standing):
        yield Mark(standing, "alert" if item.standing.newer else "warn")


def legality_marks(reader: Reader, ruling: Ruling) -> Iterator[Mark]:
    """The ban-list marks of the card that the ruling is filed under, or of each that an issued ruling names."""
    game = reader.catalogue.games[ruling.document.game]
    if not game.legality:
        return
    for card in ruling.subjects[: len(ruling.entry.named) if ruling.document.is_issued else 1]:
        for words, level in legality.marks(reader, game, card.id):
            is_card_text = ruling.entry.kind == "card"
            yield Mark(words[0].upper() + words[1:] if is_card_text else f"{card.name} is {words}", level)


def is_replaced(item: InContext, erratum: Ruling) -> bool:
    """Whether a rules team has replaced this erratum of the item."""
    return any(other.document.is_issued for other in item.calls_against(erratum))


def replacement_marks(item: InContext) -> Iterator[Mark]:
    for team in dict.fromkeys(labels.team(other.document) for other in item.replacements):
        yield Mark(f"Replaced by a ruling of {team}", "alert")
    if item.contradicted:
        yield Mark("Departs from the official text", "alert")


def _errata_marks(reader: Reader, item: InContext) -> Iterator[Mark]:
    ruling = item.ruling
    bearings = [(erratum, bearing(erratum, ruling)) for erratum in item.errata]
    if ruling.entry.amended:
        yield Mark("As amended", "warn")
    unofficial = (e.document for e, how in bearings if how == "applied" and e.document.is_unofficial)
    for team in dict.fromkeys(labels.team(document) for document in unofficial):
        yield Mark(f"Amended by {team}", "warn")
    if any(how in ("placed", "related") for _, how in bearings):
        yield Mark("Has an erratum", "alert")
    if any(how == "related" and is_older(reader, ruling, erratum) for erratum, how in bearings):
        yield Mark("Older than the erratum", "alert")
    if any(how == "printed" for _, how in bearings):
        yield Mark("This printing has the correction")


def cautions(ruling: Ruling) -> list[str]:
    """The sentences that go with a ruling's words at any table."""
    found = []
    if ruling.document.authority == "house":
        found.append(f"House ruling, not official. {labels.reach(ruling) or ''}".strip())
    if ruling.entry.amended:
        found.append(PUT_TOGETHER)
    found += [*ruling.entry.caveats, *ruling.document.caveats]
    return found


def warnings(reader: Reader, item: InContext) -> list[str]:
    """Every warning of a ruling's page as a sentence, for text that leaves the page."""
    found = [f"{mark.text}." for mark in _standing_marks(reader, item)]
    return [*found, *_context_warnings(reader, item), *cautions(item.ruling)]


def _context_warnings(reader: Reader, item: InContext) -> Iterator[str]:
    """Warnings about another day, event or edition."""
    document = item.ruling.document
    if reader.as_of:
        yield f"As the documents stood on {labels.day(reader.as_of)}."
    if reader.is_too_late(document) and (day := reader.day(document.game)):
        yield f"Not yet published on {labels.day(day)}" + ("." if reader.as_of else ", so it does not count here.")
    for call in item.house_rulings:
        if not reader.is_at(call.document):
            yield f"Overridden at {call.document.title} only."
    if item.standing.to_come:
        yield f"Changes in edition {item.standing.to_come[0].entry.edition}."
    for comparison in item.standing.doubts:
        subject = reader.catalogue.subjects.get(comparison.changes[0].subject or "")
        yield f"May be affected by a change in {comparison.new}" + (f": {subject.name}." if subject else ".")
