"""The events that have teams of judges, and the visitor's role at each."""

from collections.abc import Callable
from dataclasses import dataclass, field

from kb.team.store import TeamStore
from kb.team.teams import Team


@dataclass(frozen=True)
class JudgeRole:
    event: str
    name: str
    judge: int | None  # their person id, or None for the local user of `kb serve --edit`
    may_record: bool
    may_manage: bool
    is_of_event: bool  # their sign-in is for this event, and not for the site


@dataclass(frozen=True)
class Judging:
    store: TeamStore
    teams: tuple[Team, ...]
    roles: tuple[JudgeRole, ...]
    csrf_token: Callable[[], str] = field(compare=False)  # calling it sets a cookie

    def team(self, event: str | None) -> Team | None:
        return next((team for team in self.teams if team.event == event), None)

    def role(self, event: str | None) -> JudgeRole | None:
        return next((role for role in self.roles if role.event == event), None)
