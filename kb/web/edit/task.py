"""The `Task` of the editing pages, which adds the uploaded draft."""

from dataclasses import dataclass
from functools import cached_property

from kb.editing.changing import inventory_of
from kb.editing.draft import Draft
from kb.pipeline.inventory import Inventory
from kb.pipeline.link_game import game_name
from kb.team.roles import PUBLISH
from kb.web.request import NotFoundError, Page
from kb.web.task import Task


@dataclass(frozen=True)
class EditTask(Task):
    section = "edit"

    def inventory(self) -> Inventory:
        return inventory_of(self.library, self.db)

    @property
    def token(self) -> str:
        return self.request.parts["draft"]

    @property
    def draft(self) -> Draft:
        return self._drafts[-1]

    def keep(self, draft: Draft) -> None:
        self.desk.uploads.keep(self.token, draft)
        self._drafts.append(draft)

    @cached_property
    def _drafts(self) -> list[Draft]:
        """The draft as it was loaded, then after each change.

        Only an editor of its game may open a draft that is placed, or that someone else uploaded.
        """
        upload, draft = self.desk.uploads.find(self.token), self.desk.uploads.draft(self.token)
        if not (upload and draft):
            raise NotFoundError("That draft is gone: it was published or discarded.")
        if draft.is_placed or upload.editor != self.visitor.name:
            self.require(PUBLISH, draft.game)
        return [draft]

    def games(self) -> dict[str, str]:
        """The name of each game that is on the site or has a pack, by key."""
        packed = {game: game_name(game, pack) for game, pack in self.library.packs().items()}
        return {**packed, **{game.id: game.name for game in self.catalogue.games.values()}}

    def page(self, template: str, problem: object = None, **values: object) -> Page:
        of_draft = {"token": self.token, "draft": self.draft} if "draft" in self.request.parts else {}
        return super().page(template, problem, **{**of_draft, **values})
