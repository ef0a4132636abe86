"""The `Task` of the judges' pages, which adds the event's team and the visitor's role."""

from dataclasses import dataclass, replace

from kb.team.teams import Team
from kb.web.request import Page, Response
from kb.web.task import Task, see_other
from kb.web.team.judging import JudgeRole


@dataclass(frozen=True)
class TeamTask(Task):
    section = "team"
    team: Team
    role: JudgeRole

    def page(self, template: str, problem: object = None, data: object = None, **values: object) -> Page:
        common = {"game": self.context.game(), "event": self.context.event(), "team": self.team, "role": self.role}
        page = super().page(template, problem, csrf_token=self.csrf_token(), **common, **values)
        return replace(page, data=lambda: {"error": str(problem)} if problem else data)

    def go(self, *parts: str, fragment: str = "", **parameters: object) -> Response:
        """Redirect to a page of the event."""
        return see_other(self.request.urls.path("e", *self.team.event.split("/"), *parts, **parameters))

    def log_at_event(self, what: str) -> None:
        as_judge = replace(self, visitor=replace(self.visitor, name=self.role.name))
        as_judge.log(f"{what} at {self.context.event().title}", self.request.parts["game"])
