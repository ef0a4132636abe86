"""Call a view from Datasette: check access, convert the request and the response, and cache pages."""

import asyncio
import sqlite3
import threading
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from sys import getsizeof
from typing import Any, NamedTuple
from urllib.parse import unquote

from cachetools import LRUCache
from datasette import Response as DatasetteResponse
from markupsafe import Markup

from kb.errors import KbError
from kb.store.catalogue import Catalogue
from kb.store.queries import reading
from kb.web.copies import parts
from kb.web.copies.saving import bundle_key, bundle_view
from kb.web.hosting import cross_origin
from kb.web.hosting.access import Access
from kb.web.hosting.actors import desk_of, judging_of, visitor_of
from kb.web.hosting.asgi import PLUGIN
from kb.web.hosting.live_database import Lane, LiveDatabase
from kb.web.hosting.middleware import REMEMBERED
from kb.web.policy import HEADERS
from kb.web.render import templating
from kb.web.request import Page, Request, RequestContext, Response, View
from kb.web.routes import ROUTES, respond
from kb.web.team.judging import Judging
from kb.web.urls import Urls
from kb.web.views import assets, document, embedding, event, housekeeping, ruling, search
from kb.web.views.pictures import with_picture_hosts
from kb.web.visitor import Visitor

_SEARCHING = (ruling.ruling, search.search, search.suggestions)
_QUICK = (*_SEARCHING, housekeeping.health, assets.static)
_WITH_CALLS = (ruling.ruling, search.search, event.event, event.poster, event.code)
_POLICY = "content-security-policy"
_PUBLIC = {view for _, view in ROUTES}  # the other views serve a saved copy, or a 404
_LARGE = 100_000  # characters


class _CachedResponse(NamedTuple):
    response: Response
    made_from: object


def _size(entry: _CachedResponse) -> int:
    return getsizeof(entry.response.body) + 1000


# Two caches, so that a crawler can't evict a saved copy that took many seconds to make.
_PAGES: LRUCache[Hashable, _CachedResponse] = LRUCache(32_000_000, _size)
_COPIES: LRUCache[Hashable, _CachedResponse] = LRUCache(128_000_000, _size)
_cache_lock = threading.Lock()


class Adapter:
    def __init__(self, datasette: Any, database: LiveDatabase) -> None:
        self._database, self._access = database, Access(datasette, database.name)
        self._public_url = (datasette.plugin_config(PLUGIN) or {}).get("public_url", "").rstrip("/")
        self._prefix = datasette.setting("base_url").rstrip("/")
        self._datasette, self._desk = datasette, desk_of(datasette)

    def handler(self, view: View) -> Callable[[Any], Awaitable[Any]]:
        async def handle(request: Any) -> Any:
            actor = None if view is embedding.frame else request.actor  # a frame shows only what is public
            if view is not assets.static and not await self._access.may_view(actor, view is document.original):
                return DatasetteResponse.text("You may not view this site.", status=403)
            cors_headers = await self._cross_origin(request, view)
            if request.method == "OPTIONS" and "access-control-allow-origin" in cors_headers:
                return DatasetteResponse("", 204, cors_headers | cross_origin.PREFLIGHT)
            if request.method not in ("GET", "HEAD"):
                return DatasetteResponse.text("This site is read-only.", status=405, headers={"allow": "GET, HEAD"})
            judging = await self._judging(request) if view in _WITH_CALLS else None
            visitor = await visitor_of(self._datasette, actor)
            our_request, build = self.request(request, visitor, judging), self._database.build
            cache_key = (
                request.path,
                request.query_string,
                our_request.urls,
                our_request.remembered,
                our_request.editor,
                our_request.has_desk,
                judging and judging.teams,
            )
            response = await build.run(
                _lane(view, our_request),
                lambda connection: _cached_response(connection, build.catalogue, view, our_request, cache_key),
                view in _SEARCHING,
            )
            if view is bundle_view and response.status == 200:
                response = await asyncio.to_thread(parts.pick, response, our_request.parts.get("part"))
            headers, settings = response.headers | cors_headers, build.catalogue.settings
            if settings.picture_hosts:
                headers[_POLICY] = with_picture_hosts(headers.get(_POLICY, HEADERS[_POLICY]), settings)
            return DatasetteResponse(response.body, response.status, headers, response.content_type)

        return handle

    async def _cross_origin(self, request: Any, view: View) -> dict[str, str]:
        """The headers that let another site's script read the reply."""
        if view is assets.static:  # these are public, and a `crossorigin` script tag needs CORS
            return {"access-control-allow-origin": "*"}
        is_json = request.path.endswith(".json") or view is housekeeping.health
        if not (is_json and view in _PUBLIC and await self._access.may_view(None)):
            return {}
        is_editing = self._desk is not None and self._desk.hall is not None
        return cross_origin.headers_for(request.headers.get("origin", ""), self._public_url, is_editing)

    async def frame(self, request: Any) -> dict[str, Markup]:
        """The site's head and header, for Datasette's own pages. The header names games, so it needs permission."""
        our_request = Request(self._urls(request), remembered=request.scope.get(REMEMBERED, ""))
        parts = ["head", "site_name"]
        if await self._access.may_view(request.actor):
            parts += ["header", "site_footer"]

        def render(connection: sqlite3.Connection) -> dict[str, Markup]:
            with reading(connection) as reader:
                context, page = RequestContext(our_request, reader, our_request.urls), Page("", {}, dict)
                return {f"site_{part.removeprefix('site_')}": templating.frame(context, page, part) for part in parts}

        return await self._database.build.run("pages", render)

    def _urls(self, request: Any) -> Urls:
        origin = self._public_url or f"{request.scheme}://{request.host}{self._prefix}"
        return Urls(self._prefix, origin, self._database.route)

    async def _judging(self, request: Any) -> Judging | None:
        if not (self._desk and self._desk.store.path.exists()):
            return None
        try:
            return await judging_of(self._datasette, self._desk, request)
        except KbError:  # the judges' pages show the error, and the public pages still work
            return None

    def request(self, request: Any, visitor: Visitor, judging: Judging | None = None) -> Request:
        args = request.args
        repeated = {name: args.getlist(name) for name in args}
        return Request(
            urls=self._urls(request),
            parts={name: unquote(value) for name, value in request.url_vars.items() if value},
            parameters={name: values[0] for name, values in repeated.items()},
            repeated=repeated,
            remembered=request.scope.get(REMEMBERED, ""),
            as_json=request.path.endswith(".json"),
            editor=self._desk.editor(visitor) if self._desk else None,
            has_desk=self._desk is not None and self._desk.is_staffed,
            judging=judging,
        )


def _lane(view: View, request: Request) -> Lane:
    if view is bundle_view:
        return "copies"
    # A search with a `limit` may make a long page, which would keep every other request waiting.
    return "quick" if view in _QUICK and "limit" not in request.parameters else "pages"


def _cached_response(
    connection: sqlite3.Connection, catalogue: Catalogue, view: View, request: Request, key: Hashable
) -> Response:
    cache = _PAGES
    if view is bundle_view:
        # A saved copy's key ignores the query string and cookies, so that nobody can force it to be made again.
        with reading(connection) as reader:
            cache, key = _COPIES, bundle_key(reader, request.parts["game"])
    with _cache_lock:
        hit = cache.get(key)
    if hit and (cache is _COPIES or hit.made_from == _made_from(catalogue, hit.response.game)):
        return hit.response
    with reading(connection) as reader:
        response = respond(reader, view, request)
    # Small pages with parameters are not cached: many people follow one link, but few type the same query.
    is_worth_it = len(response.body) > _LARGE or not request.parameters or view is embedding.frame
    if is_worth_it and response.status == 200 and "cache-control" not in response.headers:
        with _cache_lock, suppress(ValueError):  # if it is larger than the whole cache
            cache[key] = _CachedResponse(response, _made_from(catalogue, response.game))
    return response


def _made_from(catalogue: Catalogue, game: str | None) -> object:
    """What a cached page depends on.

    One game's page shows other games only in the header's menu, so it survives their other changes.
    """
    return (catalogue.revision(game), catalogue.menu) if game in catalogue.stored else catalogue.build
