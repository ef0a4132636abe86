"""The roles that a person may have, and what each lets them do."""

from collections.abc import Iterable
from typing import NamedTuple

# Datasette permissions. MANAGE_SITE applies to the site, PUBLISH and DRAFT to a game, and the rest to a GAME/EVENT.
MANAGE_SITE, PUBLISH, DRAFT = "manage-site", "publish-rulings", "draft-rulings"
VIEW_CALLS, RECORD_CALL, MANAGE_TEAM = "view-calls", "record-call", "manage-team"
OF_SITE, OF_EVENT = (MANAGE_SITE, PUBLISH, DRAFT), (VIEW_CALLS, RECORD_CALL, MANAGE_TEAM)

OWNER, JUDGE, HEAD_JUDGE = "owner", "judge", "head judge"
SITE_ROLES = (OWNER, "editor", "author", JUDGE)
_ALLOWS = {
    OWNER: (*OF_SITE, *OF_EVENT),
    "editor": (PUBLISH, DRAFT, *OF_EVENT),
    "author": (DRAFT,),
    HEAD_JUDGE: OF_EVENT,
    JUDGE: (VIEW_CALLS, RECORD_CALL),
}


class Grant(NamedTuple):
    role: str
    scope: str = ""  # the whole site, one game, or one GAME/EVENT

    @property
    def is_of_event(self) -> bool:
        return "/" in self.scope

    def covers(self, resource: str) -> bool:
        return self.scope in ("", resource, resource.partition("/")[0])


def includes(role: str, other: str) -> bool:
    """Whether `role` allows all that `other` does."""
    return set(_ALLOWS[role]) >= set(_ALLOWS[other])


def allows(grants: Iterable[Grant], action: str, resource: str, is_closed: bool = False) -> bool:
    """Whether the grants allow an action. At a closed event only its leaders keep access, and nobody records calls."""
    actions = {allowed for grant in grants if grant.covers(resource) for allowed in _ALLOWS[grant.role]}
    if is_closed:
        actions = actions - {RECORD_CALL} if MANAGE_TEAM in actions else set()
    return action in actions
