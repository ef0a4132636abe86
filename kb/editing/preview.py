"""What an editor sees before publishing: how the draft was read, and what it would change."""

from dataclasses import dataclass

from kb.curate.subjects import assign_subjects
from kb.editing.check import Report, check
from kb.editing.trial import Trial
from kb.history.diff_versions import compare_versions
from kb.model import Change, Entry, Subject
from kb.rulings import labels


@dataclass(frozen=True)
class Difference:
    change: Change
    old: list[Entry]
    new: list[Entry]

    @property
    def texts(self) -> list[str]:
        """The old side's and the new side's."""
        return ["\n".join(map(labels.whole_text, side)) for side in (self.old, self.new)]


@dataclass(frozen=True)
class Preview:
    report: Report
    entries: tuple[Entry, ...]  # filed under their subjects
    subjects: dict[str, Subject]  # by id
    differences: list[Difference]  # flipped answers first


def preview(trial: Trial) -> Preview:
    versions = [trial.replaced, trial.document] if trial.replaced else [trial.document]
    filed, subjects = assign_subjects(trial.document.game, versions, trial.pack)
    return Preview(
        report=check([trial.document], trial.others, trial.pack)[0],
        entries=filed[-1].entries,
        subjects={subject.id: subject for subject in subjects},
        differences=_differences(filed[0].entries, filed[-1].entries) if trial.replaced else [],
    )


def _differences(old: tuple[Entry, ...], new: tuple[Entry, ...]) -> list[Difference]:
    before, after = {entry.id: entry for entry in old}, {entry.id: entry for entry in new}
    changes = sorted(compare_versions(old, new), key=lambda change: (not change.reversed, change.type == "moved"))
    return [Difference(c, [before[ruling] for ruling in c.old], [after[ruling] for ruling in c.new]) for c in changes]
