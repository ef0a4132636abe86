"""What a visitor is to the library's teams of judges."""

from collections.abc import Callable
from dataclasses import dataclass, field

from kb.team.store import TeamStore
from kb.team.teams import Team

COOKIE = "judge"


@dataclass(frozen=True)
class Role:
    event: str
    name: str
    judge: int | None  # None for the head judge at the computer that edits, who needs no sign-in
    may_record: bool
    may_manage: bool


@dataclass(frozen=True)
class Judging:
    store: TeamStore
    teams: tuple[Team, ...]
    roles: tuple[Role, ...]
    csrf_token: Callable[[], str] = field(compare=False)  # calling it sets a cookie

    def team(self, event: str | None) -> Team | None:
        return next((team for team in self.teams if team.event == event), None)

    def role(self, event: str | None) -> Role | None:
        return next((role for role in self.roles if role.event == event), None)
