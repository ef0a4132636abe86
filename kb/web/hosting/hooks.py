"""The hooks that Datasette calls. They do nothing unless one of its databases is a rulings database.

Each imports what it needs when it runs, so that the plugin does not slow down other uses of Datasette.
"""

import re
import sqlite3
import sys
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Any
from weakref import WeakKeyDictionary

from datasette import handle_exception, hookimpl
from datasette.utils import tilde_encode

from kb.store.schema import FORMAT, format_of

_database_names: WeakKeyDictionary[Any, str | None] = WeakKeyDictionary()


def _rulings_database(datasette: Any) -> Any:
    if datasette not in _database_names:
        _database_names[datasette] = None
        if original := next(filter(_is_ours, datasette.databases.values()), None):
            from kb.web.hosting.live_database import LiveDatabase

            _database_names[datasette] = LiveDatabase(datasette, original).name
    return datasette.databases.get(_database_names[datasette])


def _is_ours(database: Any) -> bool:
    if not database.path or database.is_memory:
        return False
    with closing(sqlite3.connect(database.path)) as connection:
        found = format_of(connection)
    if found not in (None, FORMAT):
        print(f"{database.path} was built by another release. Run `kb build` to get the rulings site.", file=sys.stderr)
    return found == FORMAT


@hookimpl(trylast=True)  # type: ignore[untyped-decorator]
def register_routes(datasette: Any) -> list[tuple[str, Callable[..., Awaitable[Any]]]]:
    if not (database := _rulings_database(datasette)):
        return []
    from kb.web.copies import saving
    from kb.web.hosting import discord_endpoint, download
    from kb.web.hosting.adapter import Adapter
    from kb.web.routes import ROUTES, not_found

    adapter = Adapter(datasette, database)
    # Any address that is not Datasette's gets our own 404 page, which says what to do next.
    reserved = [
        "-",
        "favicon",
        *(known.route for known in datasette.databases.values()),
        *dict(datasette.static_mounts),
    ]
    any_other_path = rf"^/(?!(?:{'|'.join(re.escape(tilde_encode(name)) for name in reserved)})(?:[/.]|$))"
    return [
        *_team_routes(datasette, database),
        (discord_endpoint.ROUTE, discord_endpoint.handler(datasette, database)),
        *((pattern, adapter.handler(view)) for pattern, view in (*ROUTES, *saving.ROUTES, (any_other_path, not_found))),
        (rf"^/{re.escape(tilde_encode(database.route))}\.db$", download.handler(datasette, database)),
    ]


def _team_routes(datasette: Any, database: Any) -> list[tuple[str, Callable[..., Awaitable[Any]]]]:
    from kb.web.hosting.actors import desk_of

    if not (desk := desk_of(datasette)):
        return []
    from kb.web.hosting.team_pages import TeamPages

    return TeamPages(datasette, database, desk).routes()


@hookimpl  # type: ignore[untyped-decorator]
def asgi_wrapper(datasette: Any) -> Callable[[Any], Any]:
    if not (database := _rulings_database(datasette)):
        return lambda app: app
    from kb.web.hosting.middleware import Gate

    # If rich is installed, Datasette prints pages of locals for every 404, and crashes on some.
    handle_exception.rich = None
    return lambda app: Gate(app, database)


@hookimpl  # type: ignore[untyped-decorator]
def actor_from_request(datasette: Any, request: Any) -> dict[str, Any] | None:
    if not _rulings_database(datasette):
        return None
    from kb.web.hosting.actors import actor_of, desk_of

    desk = desk_of(datasette)
    # Static files get no actor, because Datasette forbids caching of any response to an actor.
    return actor_of(desk, request.scope) if desk and not request.path.startswith("/static/") else None


@hookimpl  # type: ignore[untyped-decorator]
def skip_csrf(datasette: Any, scope: dict[str, Any]) -> bool:
    """Skip the token for a local request, whose origin is checked, and a player's question, which needs no sign-in."""
    if not _rulings_database(datasette):
        return False
    from kb.web.hosting.actors import desk_of, is_local

    desk, is_question = desk_of(datasette), scope["path"] in ("/ask", f"{datasette.setting('base_url')}ask")
    return desk is not None and (is_question or is_local(desk, scope))


@hookimpl  # type: ignore[untyped-decorator]
def permission_allowed(datasette: Any, actor: dict[str, Any] | None, action: str, resource: object) -> bool | None:
    if not (database := _rulings_database(datasette)):
        return None
    from kb.team.roles import OF_EVENT, OF_SITE
    from kb.web.hosting.actors import desk_of, is_permitted

    # One short query can take gigabytes, so SQL is off even without metadata.yml, until `allow_sql` says otherwise.
    if action == "execute-sql" and resource == database.name:
        return False if datasette.metadata("allow_sql", database=resource) is None else None
    if action in (*OF_SITE, *OF_EVENT) and (desk := desk_of(datasette)):
        return is_permitted(desk, actor, action, str(resource or ""))
    return None


@hookimpl  # type: ignore[untyped-decorator]
def prepare_jinja2_environment(env: Any, datasette: Any) -> None:
    if _rulings_database(datasette):
        from kb.web.hosting.theme import ThemedLoader

        env.loader = ThemedLoader(env.loader)
        env.cache.clear()


@hookimpl  # type: ignore[untyped-decorator]
def extra_template_vars(datasette: Any, request: Any) -> Any:
    if not (request and (database := _rulings_database(datasette))):
        return {}
    from kb.web.hosting.adapter import Adapter

    return Adapter(datasette, database).frame(request)
