"""How a document was read, for someone to look over before it is published."""

from collections import Counter
from dataclasses import dataclass

from kb.curate.subjects import assign_subjects
from kb.link import link
from kb.model import Document, Heading
from kb.model.pack import Pack
from kb.pipeline.load_document import place

# Lines that carry no words of a ruling, or that entries hold in another way.
_ROUTINE = ("heading", "markup", "source line", "empty marker", "index")


@dataclass(frozen=True)
class Report:
    document: Document
    counts: dict[str, int]  # entries of each kind
    outline: list[tuple[int, str, int]]  # each heading's depth and name, and the entries under it
    doubts: list[tuple[str, str]]  # place and reason; questions without answers are among them
    unread: list[tuple[str, str]]  # place, and the rule that left it out
    corrections: list[str]  # those that no longer match


def check(document: Document, pack: Pack) -> Report:
    # Some corrections are only tried when the document is linked.
    (linked,) = link(*assign_subjects(document.game, [document], pack), pack)
    under: Counter[tuple[int, Heading]] = Counter(
        pair for entry in document.entries for pair in enumerate(entry.headings)
    )
    return Report(
        document=document,
        counts=dict(Counter(entry.kind for entry in document.entries).most_common()),
        outline=[(depth, heading.shown, count) for (depth, heading), count in under.items()],
        doubts=[(place(document, doubt.line), doubt.reason) for doubt in document.doubts],
        unread=[
            (
                place(document, skip.line)
                + (f"-{skip.end_line}" if document.has_lines and skip.end_line > skip.line else ""),
                skip.rule,
            )
            for skip in document.skips
            if skip.rule not in _ROUTINE
        ],
        corrections=[failed.message for failed in linked.failed_corrections],
    )
