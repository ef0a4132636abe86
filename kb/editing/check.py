"""How a document was read, for someone to look over before it is published."""

from collections import Counter
from dataclasses import dataclass
from textwrap import shorten

from kb.curate.subjects import assign_subjects, kinds_of
from kb.link import link
from kb.model import Document, Heading, Skip
from kb.model.pack import Pack
from kb.pipeline.load_document import place

# Lines that carry no words of a ruling, or that entries hold in another way.
_ROUTINE = ("heading", "markup", "source line", "empty marker", "index")
_QUOTED = 60  # characters


@dataclass(frozen=True)
class Report:
    document: Document
    counts: dict[str, int]  # entries of each kind
    outline: list[tuple[int, str, int]]  # each heading's depth and name, and the entries under it
    faults: list[tuple[str, str]]  # place and reason: why it needs a look, if it does
    doubts: list[tuple[str, str]]  # the same for what is less likely to be wrong
    unread: list[tuple[str, str]]  # place, and the rule that left it out
    corrections: list[str]  # those that no longer match


def check(document: Document, pack: Pack) -> Report:
    # Some corrections are only tried when the document is linked.
    (linked,) = link(*assign_subjects(document.game, [document], pack), pack, kinds_of([document], pack))
    under: Counter[tuple[int, Heading]] = Counter(
        pair for entry in document.entries for pair in enumerate(entry.headings)
    )
    return Report(
        document=document,
        counts=dict(Counter(entry.kind for entry in document.entries).most_common()),
        outline=[(depth, heading.shown, count) for (depth, heading), count in under.items()],
        faults=[(place(document, doubt.line), doubt.reason) for doubt in document.doubts if doubt.is_serious],
        doubts=[(place(document, doubt.line), doubt.reason) for doubt in document.doubts if not doubt.is_serious],
        unread=[_unread(document, skip) for skip in document.skips if skip.rule not in _ROUTINE],
        corrections=[failed.message for failed in linked.failed_corrections],
    )


def _unread(document: Document, skip: Skip) -> tuple[str, str]:
    where = f"page {skip.page}" if skip.page else place(document, skip.line)
    if document.has_lines and skip.end_line > skip.line:
        where += f"-{skip.end_line}"
    return where, f"{skip.rule} (“{shorten(skip.text, _QUOTED, placeholder='…')}”)" if skip.text else skip.rule
