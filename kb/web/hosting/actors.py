"""The site's people as Datasette's actors, and their permissions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from datasette.utils.asgi import Request as DatasetteRequest

from kb.errors import KbError
from kb.team import roles, sign_ins
from kb.team.roles import Grant
from kb.team.teams import all_teams
from kb.web.hosting.asgi import Scope
from kb.web.hosting.local import why_not_local
from kb.web.team.judging import JudgeRole, Judging
from kb.web.visitor import COOKIE, Visitor

if TYPE_CHECKING:  # plain Datasette has no desk, and need not import the build
    from kb.web.task import Desk

Actor = dict[str, Any]
_AT_THE_COMPUTER = {"id": None, "person": None, "name": "This computer", "event": "", "grants": [Grant(roles.OWNER)]}


def desk_of(datasette: Any) -> Desk | None:
    """The desk, which only the Datasette that `kb serve` runs has."""
    return getattr(datasette, "desk", None)


def is_local(desk: Desk, scope: Scope) -> bool:
    return desk.hall is not None and not why_not_local(scope)


def actor_of(desk: Desk, scope: Scope) -> Actor | None:
    """The actor of a request. A browser may be signed in to the site and to several events; the site comes first."""
    if is_local(desk, scope):
        return {"id": "local", "name": _AT_THE_COMPUTER["name"], "sign_ins": [_AT_THE_COMPUTER]}
    if not (secret := DatasetteRequest(scope, None).cookies.get(COOKIE)):
        return None
    try:
        found = sign_ins.signed_in(desk.store, secret, desk.is_secure)
    except KbError:  # the team's pages show the error, and the public pages still work
        return None
    if not found:
        return None
    return {"id": f"person-{found[0].person}", "name": found[0].name, "sign_ins": list(map(vars, found))}


def grants_of(actor: Actor | None) -> list[Grant]:
    return [Grant(*grant) for sign_in in (actor or {}).get("sign_ins", ()) for grant in sign_in["grants"]]


def is_permitted(desk: Desk, actor: Actor | None, action: str, resource: str) -> bool:
    is_closed = action in roles.OF_EVENT and not any(t.event == resource and t.is_open for t in all_teams(desk.store))
    return roles.allows(grants_of(actor), action, resource, is_closed)


async def visitor_of(datasette: Any, actor: Actor | None) -> Visitor:
    if not (actor and actor.get("sign_ins")):
        return Visitor()
    scopes = {"", *(grant.scope for grant in grants_of(actor) if not grant.is_of_event)}
    asked = [(action, scope) for action in roles.OF_SITE for scope in scopes]
    allowed = [
        (action, scope) for action, scope in asked if await datasette.permission_allowed(actor, action, scope or None)
    ]
    first = actor["sign_ins"][0]
    return Visitor(first["name"], first["person"], None if first["event"] else first["id"], frozenset(allowed))


async def judging_of(datasette: Any, desk: Desk, request: Any) -> Judging:
    """The teams of all events, and the visitor's role at each that they may see."""
    teams, actor, found = all_teams(desk.store), request.actor, []
    by_event = {sign_in["event"]: sign_in for sign_in in (actor or {}).get("sign_ins", ())}
    for event in (team.event for team in teams):
        sign_in_here = by_event.get(event) or by_event.get("")
        if sign_in_here and await datasette.permission_allowed(actor, roles.VIEW_CALLS, event):
            may_record = await datasette.permission_allowed(actor, roles.RECORD_CALL, event)
            may_manage = await datasette.permission_allowed(actor, roles.MANAGE_TEAM, event)
            name = sign_in_here["name"] if sign_in_here["person"] else "Head judge"
            found.append(
                JudgeRole(event, name, sign_in_here["person"], may_record, may_manage, is_of_event=event in by_event)
            )
    return Judging(desk.store, teams, tuple(found), request.scope["csrftoken"])
