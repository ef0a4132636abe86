"""From Datasette's request to a view, and from the view's reply back."""

import sqlite3
import threading
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from sys import getsizeof
from typing import Any
from urllib.parse import unquote

from cachetools import LRUCache
from datasette import Response
from markupsafe import Markup

from kb.store.queries import reading
from kb.web.copies.saving import bundle_view
from kb.web.hosting.access import Access
from kb.web.hosting.live_database import Lane, LiveDatabase
from kb.web.hosting.middleware import REMEMBERED
from kb.web.render import templating
from kb.web.request import Asked, Page, Reply, View, Visit
from kb.web.routes import respond
from kb.web.urls import Urls
from kb.web.views import assets, document, ruling, search

PLUGIN = "rulings-kb"
EDITOR = "kb.editor"  # the key in a request's scope
_QUICK = (ruling.ruling, search.search, search.suggestions)
_LARGE = 100_000  # characters


def _size(reply: Reply) -> int:
    return getsizeof(reply.body) + 1000


# Apart, so that no crawl can push out a copy that took many seconds to make.
_PAGES: LRUCache[Hashable, Reply] = LRUCache(32_000_000, _size)
_COPIES: LRUCache[Hashable, Reply] = LRUCache(128_000_000, _size)
_keeping = threading.Lock()


class Adapter:
    def __init__(self, datasette: Any, database: LiveDatabase) -> None:
        self._database, self._access = database, Access(datasette, database.name)
        self._public_url = (datasette.plugin_config(PLUGIN) or {}).get("public_url", "").rstrip("/")
        self._prefix = datasette.setting("base_url").rstrip("/")

    def handler(self, view: View) -> Callable[[Any], Awaitable[Any]]:
        lane: Lane = "copies" if view is bundle_view else "quick" if view in _QUICK else "pages"

        async def handle(request: Any) -> Any:
            if view is not assets.static and not await self._access.may_view(request.actor, view is document.original):
                return Response.text("You may not view this site.", status=403)
            if request.method not in ("GET", "HEAD"):
                return Response.text("This site is read-only.", status=405, headers={"allow": "GET, HEAD"})
            asked, build = self._asked(request), self._database.build
            whole = (request.path, request.query_string, asked.urls, asked.remembered, asked.editor)
            # A saved copy is the same whoever asks, so that no query string or cookie can force another.
            key = (build.catalogue.build, asked.parts["game"] if view is bundle_view else whole)
            reply = await build.run(lane, lambda connection: _reply(connection, view, asked, key))
            return Response(reply.body, reply.status, dict(reply.headers), reply.content_type)

        return handle

    async def frame(self, request: Any) -> dict[str, Markup]:
        """The site's head and header, for Datasette's own pages. The header names games, so it obeys the rules too."""
        asked = Asked(self._urls(request), remembered=request.scope.get(REMEMBERED, ""))
        parts = ("head", "header") if await self._access.may_view(request.actor) else ("head",)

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


def _reply(connection: sqlite3.Connection, view: View, asked: Asked, key: Hashable) -> Reply:
    kept = _COPIES if view is bundle_view else _PAGES
    with _keeping:
        if reply := kept.get(key):
            return reply
    with reading(connection) as reader:
        reply = respond(reader, view, asked)
    # A link on a busy forum brings many to one page, whereas few type the same query.
    is_worth_it = len(reply.body) > _LARGE or not asked.parameters
    if is_worth_it and reply.status == 200 and "cache-control" not in reply.headers:
        with _keeping, suppress(ValueError):  # if it is larger than all the room
            kept[key] = reply
    return reply
