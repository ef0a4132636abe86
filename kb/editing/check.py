"""How a document was read, for someone to look over before it is published."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten
from typing import NamedTuple

from kb.curate.legality import with_legality
from kb.curate.subjects import assign_subjects, kinds_of
from kb.link import link
from kb.link.errata import placements
from kb.model import Document, FailedCorrection, Heading, Placement, Skip
from kb.model.pack import Pack
from kb.pipeline.load_document import place

# Lines that carry no words of a ruling, or that entries hold in another way.
_ROUTINE = ("heading", "markup", "source line", "empty marker", "index")
_QUOTED = 60  # characters
_PLACEMENTS: dict[Placement | None, str] = {
    "applied": "Errata applied to their passages",
    "printed": "Errata that the book already has",
    "placed": "Errata placed, but not applied",
    None: "Errata not placed",
}


class Finding(NamedTuple):
    line: int
    place: str  # as a person would look for it
    what: str


@dataclass(frozen=True)
class Report:
    document: Document
    counts: dict[str, int]  # entries of each kind
    outline: list[tuple[int, str, int]]  # each heading's depth and name, and the entries under it
    faults: list[Finding]  # why it needs a look, if it does
    doubts: list[Finding]  # what is less likely to be wrong
    unread: list[Finding]  # with the rule that left it out
    corrections: list[FailedCorrection]
    errata: dict[str, list[Finding]]  # by what became of them


def check(documents: Sequence[Document], others: Sequence[Document], pack: Pack) -> list[Report]:
    """`others` are the rest of their game's documents, in which their errata and rulings may have a place."""
    entries = (entry for document in documents for entry in document.entries)
    needs_others = any(entry.kind == "erratum" or entry.about or entry.listings for entry in entries)
    together = [replace(document, latest=True) for document in (*documents, *(others if needs_others else ()))]
    # Some corrections are only tried when the document is linked.
    linked = link(*assign_subjects(together[0].game, together, pack), pack, kinds_of(together, pack))
    linked, _ = with_legality(linked)
    return [_report(document, own) for document, own in zip(documents, linked, strict=False)]


def _report(document: Document, linked: Document) -> Report:
    document = replace(document, doubts=linked.doubts)  # with the cards that no list has
    errata: dict[str, list[Finding]] = {label: [] for label in _PLACEMENTS.values()}
    for _, erratum, placement in placements([linked]):
        words = shorten(erratum.text, _QUOTED, placeholder="…")
        named = f"{erratum.headings[-1].shown}: {words}" if erratum.headings else words
        errata[_PLACEMENTS[placement]].append(_finding(document, erratum.line, named))
    under: Counter[tuple[int, Heading]] = Counter(
        pair for entry in document.entries for pair in enumerate(entry.headings)
    )
    return Report(
        document=document,
        counts=dict(Counter(entry.kind for entry in document.entries).most_common()),
        outline=[(depth, heading.shown, count) for (depth, heading), count in under.items()],
        faults=list(_faults(document)),
        doubts=[_finding(document, doubt.line, doubt.reason) for doubt in document.doubts if not doubt.is_serious],
        unread=[_unread(document, skip) for skip in document.skips if skip.rule not in _ROUTINE],
        corrections=list(linked.failed_corrections),
        errata={label: found for label, found in errata.items() if found},
    )


def _faults(document: Document) -> Iterator[Finding]:
    """Each kind of fix is named at the first place that it would mend."""
    named = {""}
    for doubt in (doubt for doubt in document.doubts if doubt.is_serious):
        yield _finding(document, doubt.line, doubt.reason if doubt.fix in named else f"{doubt.reason}. {doubt.fix}.")
        named.add(doubt.fix)


def _finding(document: Document, line: int, what: str) -> Finding:
    return Finding(line, place(document, line), what)


def _unread(document: Document, skip: Skip) -> Finding:
    where = f"page {skip.page}" if skip.page else place(document, skip.line)
    if document.has_lines and skip.end_line > skip.line:
        where += f"-{skip.end_line}"
    quoted = f" (“{shorten(skip.text, _QUOTED, placeholder='…')}”)" if skip.text else ""
    return Finding(skip.line, where, skip.rule + quoted)
