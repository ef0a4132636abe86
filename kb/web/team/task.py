"""What a step of the judges' pages is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from kb.team.store import TeamStore
from kb.team.teams import Team
from kb.web.request import Page, RequestContext, Response
from kb.web.team.roles import Judging, Role


@dataclass(frozen=True)
class TeamTask:
    context: RequestContext
    judging: Judging
    team: Team
    role: Role
    form: Mapping[str, str]
    secret: str | None  # from the judge's cookie

    @property
    def store(self) -> TeamStore:
        return self.judging.store

    def number(self, name: str) -> int:
        """The id in this field of the form, or 0, which nothing has."""
        value = self.form.get(name, "")
        return int(value) if value.isdecimal() and len(value) < 10 else 0

    def page(self, template: str, problem: object = None, data: object = None, **values: object) -> Page:
        """With a problem, the page is that of a refused form."""
        common = {
            "game": self.context.game(),
            "event": self.context.event(),
            "team": self.team,
            "role": self.role,
            "csrf_token": self.judging.csrf_token(),
            "problem": problem and str(problem),
        }
        if problem:
            return Page(f"team/{template}.html", {**common, **values}, lambda: {"error": str(problem)}, 400)
        return Page(f"team/{template}.html", {**common, **values}, lambda: data)

    def go(self, *below: str, query: str = "", cookie: str | None = None) -> Response:
        """After a form, so that reloading the next page does not send it again."""
        headers = {"location": self.context.urls.event(self.context.event(), *below) + query}
        if cookie:
            headers["set-cookie"] = cookie
        return Response("", 303, headers=headers)


TeamStep = Callable[[TeamTask], Page | Response]
