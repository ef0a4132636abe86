"""Judges as Datasette's actors, and their permissions."""

from pathlib import Path
from typing import Any

from kb.errors import KbError
from kb.team.judges import signed_in
from kb.team.store import TeamStore
from kb.team.teams import all_teams
from kb.web.hosting.asgi import EDITOR, PLUGIN
from kb.web.team.roles import COOKIE, Judging, Role
from kb.web.team.routes import MANAGE_TEAM, RECORD_CALL, VIEW_CALLS

Actor = dict[str, Any]
_AT_THE_COMPUTER = "Head judge"


def store_of(datasette: Any) -> TeamStore | None:
    """Only `kb serve` has a library, and so only it has teams."""
    library = (datasette.plugin_config(PLUGIN) or {}).get("library")
    return TeamStore(Path(library)) if library else None


def actor_of(datasette: Any, request: Any) -> Actor | None:
    store, secret = store_of(datasette), request.cookies.get(COOKIE)
    if not (store and secret):
        return None
    try:
        judges = signed_in(store, secret)
    except KbError:  # the judges' pages say why, and the site goes on
        return None
    if not judges:
        return None
    judging = {
        judge.event: {"judge": judge.id, "name": judge.name, "is_head": judge.is_head, "is_open": judge.is_open}
        for judge in judges
    }
    return {"id": f"judge-{judges[0].id}", "name": judges[0].name, "judging": judging}


def is_permitted(actor: Actor | None, action: str, resource: object) -> bool | None:
    """After an event is closed, its head judge can still read and settle its log."""
    if action not in (VIEW_CALLS, RECORD_CALL, MANAGE_TEAM):
        return None
    if not (own := (actor or {}).get("judging", {}).get(resource)):
        return False
    allowed = {VIEW_CALLS: own["is_open"] or own["is_head"], RECORD_CALL: own["is_open"], MANAGE_TEAM: own["is_head"]}
    return bool(allowed[action])


async def judging_of(datasette: Any, store: TeamStore, request: Any) -> Judging:
    teams, actor = all_teams(store), request.actor
    if request.scope.get(EDITOR):
        own = {"judge": None, "name": _AT_THE_COMPUTER, "is_head": True}
        actor = {"id": "editor", "judging": {team.event: {**own, "is_open": team.is_open} for team in teams}}
    roles = []
    for event, own in (actor or {}).get("judging", {}).items():
        if await datasette.permission_allowed(actor, VIEW_CALLS, event):
            may_record = await datasette.permission_allowed(actor, RECORD_CALL, event)
            may_manage = await datasette.permission_allowed(actor, MANAGE_TEAM, event)
            roles.append(Role(event, str(own["name"]), own["judge"], may_record, may_manage))
    return Judging(store, teams, tuple(roles), request.scope["csrftoken"])
