"""An editor's preview of a document: its headings and entries in order, and its diff with the previous version."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from kb.curate.subjects import assign_one, assign_subjects
from kb.editing.check import Report, check
from kb.editing.quoting import blocks_of
from kb.editing.trial import Trial
from kb.history.diff_versions import compare_versions
from kb.model import Change, Document, Entry, Heading, Subject
from kb.rulings import labels
from kb.text.fingerprint import short_hash


@dataclass(frozen=True)
class Difference:
    change: Change
    old: list[Entry]
    new: list[Entry]

    @property
    def texts(self) -> list[str]:
        """The old text and the new text."""
        return ["\n".join(map(labels.whole_text, side)) for side in (self.old, self.new)]


@dataclass(frozen=True)
class PreviewRow:
    """An entry, or a heading before the entry at `index`."""

    index: int
    entry: Entry | None = None
    heading: Heading | None = None
    level: int = 0  # a heading's level, from 1, or 0 if no entry is under it

    @property
    def line(self) -> int:
        return self.heading.line if self.heading else self.entry.line if self.entry else 0

    @property
    def anchor(self) -> str:
        return f"heading-{self.line}-{self.level}" if self.heading else f"entry-{self.index}"

    @property
    def mark(self) -> str:
        """Identifies the row in a form. A split renumbers later entries, so the hash stops a stale form's fix."""
        if self.heading:
            return f"h{self.line}-{short_hash(self.heading.printed, 6)}"
        return f"{self.index}-{short_hash(self.entry.text if self.entry else '', 6)}"


@dataclass(frozen=True)
class Preview:
    report: Report
    differences: list[Difference]  # reversed answers first, and moves last


@dataclass(frozen=True)
class PreviewContents:
    rows: list[PreviewRow]  # their entries have been filed under subjects
    subjects: dict[str, Subject]  # by id

    @classmethod
    @lru_cache(maxsize=2)  # the page for a fix and its submitted form need the same contents
    def of(cls, trial: Trial) -> "PreviewContents":
        filed, subjects = assign_one(trial.document, trial.others, trial.pack)
        return cls(list(rows_of(filed)), {subject.id: subject for subject in subjects})

    def at(self, line: int) -> PreviewRow:
        """The row that holds this line, or else the next."""
        return self.rows[min(bisect_left(self._ends, line), len(self.rows) - 1)]

    @cached_property
    def _ends(self) -> list[int]:
        """For each row, the last line that it or any earlier row holds."""
        return list(accumulate((row.entry.end_line if row.entry else row.line for row in self.rows), max))


def preview(trial: Trial) -> Preview:
    report = check([trial.document], trial.others, trial.pack)[0]
    if not trial.replaced:
        return Preview(report, [])
    (old, new), _ = assign_subjects(trial.document.game, [trial.replaced, trial.document], trial.pack)
    return Preview(report, _differences(old.entries, new.entries))


def changed_entries(before: Document, after: Document) -> int:
    """How many entries a fix has made, altered or taken away."""
    old, new = (
        {(e.line, e.kind, e.text, e.headings, e.named, e.subjects, e.part("question")) for e in document.entries}
        for document in (before, after)
    )
    return max(len(new - old), len(old - new))


def rows_of(document: Document) -> Iterator[PreviewRow]:
    """List the headings and entries in order. Headings with no entry are included, since they often need a fix."""
    lines = {heading.line for entry in document.entries for heading in entry.headings}
    lines |= {line for entry in document.entries for line in range(entry.line, entry.end_line + 1)}
    unused = [block for block in reversed(blocks_of(document)) if block.kind == "heading" and block.line not in lines]
    seen: set[Heading] = set()
    for index, entry in enumerate(document.entries):
        rows = [
            PreviewRow(index, None, heading, level)
            for level, heading in enumerate(entry.headings, 1)
            if heading not in seen
        ]
        while unused and unused[-1].line < entry.line:
            block = unused.pop()
            rows.append(PreviewRow(index, None, Heading(block.text, block.text, block.line)))
        yield from sorted(rows, key=lambda row: row.line)
        yield PreviewRow(index, entry)
        seen.update(entry.headings)


def _differences(old: tuple[Entry, ...], new: tuple[Entry, ...]) -> list[Difference]:
    before, after = {entry.id: entry for entry in old}, {entry.id: entry for entry in new}
    changes = sorted(compare_versions(old, new), key=lambda change: (not change.reversed, change.type == "moved"))
    return [Difference(c, [before[ruling] for ruling in c.old], [after[ruling] for ruling in c.new]) for c in changes]
