"""What the preview shows and fixes: a draft, which stores its fixes until it is published, or a published document."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from kb.editing import repairing
from kb.editing.fixes import AnyFix, with_fix
from kb.editing.trial import Trial, try_out
from kb.web.edit.task import EditTask


@dataclass(frozen=True)
class FixTarget(ABC):
    task: EditTask

    @property
    @abstractmethod
    def address(self) -> tuple[str, ...]:
        """The path of its preview, below /edit."""

    @abstractmethod
    def trial(self, fix: AnyFix | None = None) -> Trial:
        """Read the document, optionally with one more fix, and save nothing."""

    @abstractmethod
    def keep(self, fix: AnyFix) -> None: ...

    @abstractmethod
    def take_back(self, name: str) -> None: ...


class DraftTarget(FixTarget):
    @property
    def address(self) -> tuple[str, ...]:
        return self.task.token, "preview"

    def trial(self, fix: AnyFix | None = None) -> Trial:
        task = self.task
        draft = replace(task.draft, fixes=with_fix(task.draft.fixes, fix)) if fix else task.draft
        return task.desk.trial(draft, lambda: try_out(task.library, task.db, draft))

    def keep(self, fix: AnyFix) -> None:
        self.task.keep(replace(self.task.draft, fixes=with_fix(self.task.draft.fixes, fix)))

    def take_back(self, name: str) -> None:
        kept = tuple(fix for fix in self.task.draft.fixes if not name.startswith(fix.mark))
        self.task.keep(replace(self.task.draft, fixes=kept))


class PublishedTarget(FixTarget):
    @property
    def _place(self) -> tuple[str, str]:
        return self.task.request.parts["game"], self.task.request.parts["document"]

    @property
    def address(self) -> tuple[str, ...]:
        return "library", *self._place, "reading"

    def trial(self, fix: AnyFix | None = None) -> Trial:
        task, fixes = self.task, [fix] if fix else []
        return task.desk.trial(
            (self._place, fix), lambda: repairing.try_fixes(task.library, task.db, *self._place, fixes)
        )

    def keep(self, fix: AnyFix) -> None:
        repairing.save(self.task.library, self.task.db, self.trial(fix))
        self._publish("Fixed the reading of")

    def take_back(self, name: str) -> None:
        repairing.take_back(self.task.library, self.task.db, *self._place, name)
        self._publish("Took back a fix to")

    def _publish(self, done: str) -> None:
        game, document = self._place
        self.task.log(f"{done} {document}", game)
        self.task.desk.watcher.refresh()


def target_of(task: EditTask) -> FixTarget:
    return DraftTarget(task) if "draft" in task.request.parts else PublishedTarget(task)
