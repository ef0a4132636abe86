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
from kb.web.team.roles import Judging, Role
from kb.web.visitor import COOKIE, Visitor

if TYPE_CHECKING:  # plain Datasette has no desk, and need not import the build
    from kb.web.task import Desk

Actor = dict[str, Any]
_AT_THE_COMPUTER = {"id": None, "person": None, "name": "This computer", "event": "", "grants": [Grant(roles.OWNER)]}


def desk_of(datasette: Any) -> Desk | None:
    """Only that of `kb serve` has one."""
    return getattr(datasette, "desk", None)


def is_local(desk: Desk, scope: Scope) -> bool:
    return desk.hall is not None and not why_not_local(scope)


def actor_of(desk: Desk, scope: Scope) -> Actor | None:
    """One browser may hold a sign-in to the site, and one to each of several events. That to the site comes first."""
    if is_local(desk, scope):
        return {"id": "local", "name": _AT_THE_COMPUTER["name"], "sign_ins": [_AT_THE_COMPUTER]}
    if not (secret := DatasetteRequest(scope, None).cookies.get(COOKIE)):
        return None
    try:
        found = sign_ins.signed_in(desk.store, secret, desk.is_secure)
    except KbError:  # the team's pages say why, and the site goes on
        return None
    return (
        {"id": f"person-{found[0].person}", "name": found[0].name, "sign_ins": list(map(vars, found))}
        if found
        else None
    )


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
    teams, actor, found = all_teams(desk.store), request.actor, []
    held = {sign_in["event"]: sign_in for sign_in in (actor or {}).get("sign_ins", ())}
    for event in (team.event for team in teams):
        own = held.get(event) or held.get("")
        if own and await datasette.permission_allowed(actor, roles.VIEW_CALLS, event):
            may_record = await datasette.permission_allowed(actor, roles.RECORD_CALL, event)
            may_manage = await datasette.permission_allowed(actor, roles.MANAGE_TEAM, event)
            name = own["name"] if own["person"] else "Head judge"
            found.append(Role(event, name, own["person"], may_record, may_manage, is_of_event=event in held))
    return Judging(desk.store, teams, tuple(found), request.scope["csrftoken"])
