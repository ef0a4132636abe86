"""From Datasette's request to a view, and from the view's reply back."""

import asyncio
import sqlite3
import threading
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from sys import getsizeof
from typing import Any
from urllib.parse import unquote

from cachetools import LRUCache
from datasette import Response
from datasette.utils import tilde_encode
from datasette.utils.asgi import AsgiStream
from markupsafe import Markup

from kb.store.reader import reading
from kb.store.schema import TABLES
from kb.web import templating
from kb.web.copies.saving import bundle_view
from kb.web.gate import REMEMBERED
from kb.web.live import Lane, LiveDatabase
from kb.web.routes import respond
from kb.web.urls import Urls
from kb.web.views import assets, document, ruling, search
from kb.web.visit import Asked, Page, Reply, View, Visit

PLUGIN = "rulings-kb"
EDITOR = "kb.editor"  # the key in a request's scope
_QUICK = (ruling.ruling, search.search, search.suggestions)
_LARGE = 100_000  # characters
_CHUNK = 1 << 18
_kept: LRUCache[Hashable, Reply] = LRUCache(80_000_000, getsizeof=lambda reply: getsizeof(reply.body) + 1000)
_keeping = threading.Lock()
_FORBIDDEN = "You may not view this site."


class Adapter:
    def __init__(self, datasette: Any, database: LiveDatabase) -> None:
        self._datasette, self._database = datasette, database
        self._public_url = (datasette.plugin_config(PLUGIN) or {}).get("public_url", "").rstrip("/")
        self._prefix = datasette.setting("base_url").rstrip("/")
        described = datasette.metadata("tables", database=database.name, fallback=False) or {}
        self._guarded = [name for name, table in described.items() if name.lower() in TABLES and "allow" in table]

    def handler(self, view: View) -> Callable[[Any], Awaitable[Any]]:
        lane: Lane = "copies" if view is bundle_view else "quick" if view in _QUICK else "pages"

        async def handle(request: Any) -> Any:
            if view is not assets.static and not await self._may_view(request.actor, view is document.original):
                return Response.text(_FORBIDDEN, status=403)
            if request.method not in ("GET", "HEAD"):
                return Response.text("This site is read-only.", status=405, headers={"allow": "GET, HEAD"})
            asked, build = self._asked(request), self._database.build
            # A saved copy is the same whoever asks, and takes too long to make for a query string to force another.
            varies = (
                asked.parts["game"]
                if lane == "copies"
                else (request.path, request.query_string, asked.urls, asked.remembered, asked.editor)
            )
            key = (build.catalogue.build, view, varies)
            reply = await build.run(lane, lambda connection: _reply(connection, view, asked, key))
            return Response(reply.body, reply.status, dict(reply.headers), reply.content_type)

        return handle

    async def download(self, request: Any) -> Any:
        """Datasette offers only a file that never changes."""
        datasette, name, build = self._datasette, self._database.name, self._database.build
        is_offered = datasette.setting("allow_download") and await datasette.permission_allowed(
            request.actor, "view-database-download", name, default=True
        )
        if not (is_offered and await self._may_view(request.actor, files_too=True)):
            return Response.text("You may not download this database.", status=403)
        size = build.identity[1]

        async def stream(writer: Any) -> None:
            for offset in range(0, size if request.method == "GET" else 0, _CHUNK):
                chunk = await asyncio.to_thread(build.read, offset, _CHUNK)
                await writer.send({"type": "http.response.body", "body": chunk, "more_body": True})

        headers = {
            "content-disposition": f'attachment; filename="{tilde_encode(name)}.db"',
            "content-length": str(size),
        }
        return AsgiStream(stream, headers=headers, content_type="application/vnd.sqlite3")

    async def frame(self, request: Any) -> dict[str, Markup]:
        """The site's head and header, for Datasette's own pages. The header names games, so it obeys the rules too."""
        asked = Asked(self._urls(request), remembered=request.scope.get(REMEMBERED, ""))
        parts = ("head", "header") if await self._may_view(request.actor) else ("head",)

        def render(connection: sqlite3.Connection) -> dict[str, Markup]:
            with reading(connection) as reader:
                visit, page = Visit(asked, reader, asked.urls), Page("", {}, dict)
                return {f"site_{part}": templating.frame(visit, page, part) for part in parts}

        return await self._database.build.run("pages", render)

    def _urls(self, request: Any) -> Urls:
        origin = self._public_url or f"{request.scheme}://{request.host}{self._prefix}"
        return Urls(self._prefix, origin, self._database.route)

    def _asked(self, request: Any) -> Asked:
        args = request.args
        repeated = {name: args.getlist(name) for name in args}
        return Asked(
            urls=self._urls(request),
            parts={name: unquote(value) for name, value in request.url_vars.items() if value},
            parameters={name: values[0] for name, values in repeated.items()},
            repeated=repeated,
            remembered=request.scope.get(REMEMBERED, ""),
            as_json=request.path.endswith(".json"),
            editor=request.scope.get(EDITOR),
        )

    async def _may_view(self, actor: object, files_too: bool = False) -> bool:
        """Datasette leaves it to a plugin to obey its `allow` rules. A page may draw on any table but `files`."""
        allowed, name = self._datasette.permission_allowed, self._database.name
        for table in (table for table in self._guarded if files_too or table.lower() != "files"):
            if not await allowed(actor, "view-table", (name, table), default=True):
                return False
        for action, resource in (("view-database", name), ("view-instance", None)):
            if (said := await allowed(actor, action, resource, default=None)) is not None:
                return bool(said)
        return True


def _reply(connection: sqlite3.Connection, view: View, asked: Asked, key: Hashable) -> Reply:
    with _keeping:
        if kept := _kept.get(key):
            return kept
    with reading(connection) as reader:
        reply = respond(reader, view, asked)
    # A link on a busy forum brings many to one page, whereas few type the same query.
    if reply.status == 200 and (_LARGE if asked.parameters else 0) < len(reply.body):
        with _keeping, suppress(ValueError):  # if it is larger than all the room
            _kept[key] = reply
    return reply
