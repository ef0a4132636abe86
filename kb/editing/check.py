"""Report how documents and issued rulings were read, for `kb check` and an editor's preview."""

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
from kb.pipeline.inventory import Inventory
from kb.pipeline.link_game import link_game
from kb.pipeline.load_document import place
from kb.pipeline.load_library import load_game

# Skipped lines that are not worth reporting: they have no text of a ruling, or the entries keep it in another form.
_ROUTINE_SKIPS = ("heading", "markup", "source line", "empty marker", "index")
_QUOTE_LENGTH = 60  # characters
_PLACEMENTS: dict[Placement | None, str] = {
    "applied": "Errata applied to their passages",
    "printed": "Errata that the book already has",
    "placed": "Errata placed, but not applied",
    None: "Errata not placed",
}
_ERRATUM_WARNINGS: dict[Placement | None, str] = {
    "placed": "the erratum is shown beside its passage, and is not applied to it",
    None: "the erratum has no passage in a rulebook or card list of its edition",
}


class Finding(NamedTuple):
    line: int
    place: str  # in words, such as "page 3"
    what: str


@dataclass(frozen=True)
class Report:
    document: Document
    counts: dict[str, int]  # entries of each kind
    outline: list[tuple[int, str, int]]  # each heading's depth and name, and the entries under it
    faults: list[Finding]  # serious doubts, which someone should look at
    doubts: list[Finding]  # the lesser doubts
    unread: list[Finding]  # skipped lines, each with the rule that skipped it
    corrections: list[FailedCorrection]
    errata: dict[str, list[Finding]]  # grouped by whether they were placed and applied


def check(documents: Sequence[Document], others: Sequence[Document], pack: Pack) -> list[Report]:
    """Report on each document. `others` are the game's other documents, which its errata and rulings may refer to."""
    entries = (entry for document in documents for entry in document.entries)
    needs_others = any(entry.kind == "erratum" or entry.about or entry.listings for entry in entries)
    together = [replace(document, latest=True) for document in (*documents, *(others if needs_others else ()))]
    # Some corrections are only tried when the document is linked.
    linked = link(*assign_subjects(together[0].game, together, pack), pack, kinds_of(together, pack))
    linked, _ = with_legality(linked)
    return [_report(document, as_linked) for document, as_linked in zip(documents, linked, strict=False)]


def _report(document: Document, linked: Document) -> Report:
    document = replace(document, doubts=linked.doubts)  # linking adds the cards that no list has
    errata: dict[str, list[Finding]] = {label: [] for label in _PLACEMENTS.values()}
    for _, erratum, placement in placements([linked]):
        words = shorten(erratum.text, _QUOTE_LENGTH, placeholder="…")
        named = f"{erratum.headings[-1].shown}: {words}" if erratum.headings else words
        errata[_PLACEMENTS[placement]].append(_finding(document, erratum.line, named))
    entries_under: Counter[tuple[int, Heading]] = Counter(
        pair for entry in document.entries for pair in enumerate(entry.headings)
    )
    return Report(
        document=document,
        counts=dict(Counter(entry.kind for entry in document.entries).most_common()),
        outline=[(depth, heading.shown, count) for (depth, heading), count in entries_under.items()],
        faults=list(_faults(document)),
        doubts=[_finding(document, doubt.line, doubt.reason) for doubt in document.doubts if not doubt.is_serious],
        unread=[_unread(document, skip) for skip in document.skips if skip.rule not in _ROUTINE_SKIPS],
        corrections=list(linked.failed_corrections),
        errata={label: found for label, found in errata.items() if found},
    )


def _faults(document: Document) -> Iterator[Finding]:
    """List the serious doubts. Each suggested fix is given only once, at the first place that needs it."""
    suggested = {""}
    for doubt in (doubt for doubt in document.doubts if doubt.is_serious):
        yield _finding(
            document, doubt.line, doubt.reason if doubt.fix in suggested else f"{doubt.reason}. {doubt.fix}."
        )
        suggested.add(doubt.fix)


def _finding(document: Document, line: int, what: str) -> Finding:
    return Finding(line, place(document, line), what)


def _unread(document: Document, skip: Skip) -> Finding:
    where = f"page {skip.page}" if skip.page else place(document, skip.line)
    if document.has_lines and skip.end_line > skip.line:
        where += f"-{skip.end_line}"
    quoted = f" (“{shorten(skip.text, _QUOTE_LENGTH, placeholder='…')}”)" if skip.text else ""
    return Finding(skip.line, where, skip.rule + quoted)


@dataclass(frozen=True)
class IssuedReport:
    version: Document  # the ruling's newest version
    remarks: list[str]

    @property
    def standing(self) -> str:
        if not self.version.entries:
            return "withdrawn"
        return "coming" if self.version.is_coming else "in force"


def check_issued(inventory: Inventory, game: str) -> dict[str, IssuedReport]:
    """Report on each of the game's issued rulings that has a file, by its id."""
    loaded = load_game(inventory, game)
    has_entries = any(document.entries for document in loaded.documents)
    versions = link_game(loaded, inventory).documents if has_entries else loaded.documents
    newest = {version.key: version for version in versions if version.is_issued and not version.withdrawn}
    return {ruling: IssuedReport(version, list(_remarks(version))) for ruling, version in newest.items()}


def _remarks(version: Document) -> Iterator[str]:
    yield from version.warnings
    for entry in version.entries:
        if entry.kind == "erratum" and version.latest and entry.placement in _ERRATUM_WARNINGS:
            yield f"{version.file_name}: {_ERRATUM_WARNINGS[entry.placement]}."
