"""The hooks that Datasette calls. They do nothing unless one of its databases is a rulings database."""

import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Any
from urllib.parse import unquote

from datasette import Forbidden, Response, hookimpl

from kb.store.file import is_current

PLUGIN = "rulings-kb"


def _rulings_database(datasette: Any) -> Any:
    for database in datasette.databases.values():
        if database.path and not database.is_memory:
            with closing(sqlite3.connect(database.path)) as connection:
                if is_current(connection):
                    return database
    return None


@hookimpl  # type: ignore[untyped-decorator]
def register_routes(datasette: Any) -> list[tuple[str, Callable[..., Awaitable[Any]]]]:
    if not (database := _rulings_database(datasette)):
        return []
    from kb.web.routes import ROUTES, respond
    from kb.web.urls import Urls
    from kb.web.visit import COOKIE, Asked, View

    public_url = (datasette.plugin_config(PLUGIN) or {}).get("public_url")
    prefix = datasette.setting("base_url").rstrip("/")

    def handler(view: View) -> Callable[..., Awaitable[Any]]:
        async def handle(request: Any) -> Any:
            if not await _may_view(datasette, request.actor, database.name):
                raise Forbidden("view-database")
            if request.method not in ("GET", "HEAD"):
                return Response.text("This site is read-only.", status=405, headers={"allow": "GET, HEAD"})
            parts = {name: unquote(value) for name, value in request.url_vars.items() if value}
            origin = public_url.rstrip("/") if public_url else f"{request.scheme}://{request.host}{prefix}"
            asked = Asked(
                urls=Urls(prefix, origin, database.route),
                parts=parts,
                parameters={name: request.args.get(name) for name in request.args},
                remembered=unquote(request.cookies.get(COOKIE, "")),
                as_json=bool(parts.pop("json", None)),
            )
            reply = await database.execute_fn(lambda connection: respond(connection, view, asked))
            return Response(reply.body, reply.status, reply.headers, reply.content_type)

        return handle

    return [(pattern, handler(view)) for pattern, view in ROUTES]


async def _may_view(datasette: Any, actor: object, database: str) -> bool:
    """Datasette leaves it to a plugin to obey its `allow` rules."""
    for action, resource in (("view-database", database), ("view-instance", None)):
        if (allowed := await datasette.permission_allowed(actor, action, resource, default=None)) is not None:
            return bool(allowed)
    return True
