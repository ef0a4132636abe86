"""Handle every route that may write: those of the desk, the editing pages and the judges' pages.

By this point Datasette has checked the CSRF token and identified the actor.
"""

import sqlite3
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from ipaddress import ip_network
from typing import Any

from datasette import Response as DatasetteResponse
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from kb.errors import KbError
from kb.store.queries import Reader
from kb.team.roles import OF_EVENT, OF_SITE
from kb.team.sign_ins import NEEDS_HTTPS
from kb.team.store import StoreError
from kb.web.desk import routes as desk_routes
from kb.web.edit import routes as edit_routes
from kb.web.hosting.access import Access
from kb.web.hosting.actors import judging_of, visitor_of
from kb.web.hosting.adapter import Adapter
from kb.web.hosting.asgi import FILE
from kb.web.hosting.body_limit import INCOMPLETE
from kb.web.hosting.live_database import LiveDatabase
from kb.web.hosting.local import why_not_local
from kb.web.render import templating
from kb.web.request import NotFoundError, Page, Request, RequestContext, Response, error_page
from kb.web.routes import respond
from kb.web.task import ANYONE, SIGNED_IN, Desk, RefusedError, Sent, Step, Task
from kb.web.team import routes as judges_routes
from kb.web.visitor import Visitor

ROUTES = [*judges_routes.ROUTES, *desk_routes.ROUTES, *edit_routes.ROUTES]
# Rate limits. The first two count a person's posts. The others count a step's `count_attempt` calls, by IP address.
LIMITS = {
    "posts": (parse("60/minute"), "You have sent too much in one minute. Wait, and send it again."),
    "typing": (parse("300/minute"), "You have sent too much in one minute. Wait, and send it again."),
    "guesses": (parse("10/minute"), "Too many wrong invitations have come from this address. Wait a minute."),
    "questions": (parse("5/hour"), "Too many questions have come from this address. Go back, and send it in an hour."),
}


class TeamPages:
    def __init__(self, datasette: Any, database: LiveDatabase, desk: Desk) -> None:
        self._datasette, self._database, self._desk = datasette, database, desk
        self._adapter, self._access = Adapter(datasette, database), Access(datasette, database.name)
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def routes(self) -> list[tuple[str, Callable[[Any], Awaitable[Any]]]]:
        return [(pattern, self._handler(methods)) for pattern, methods in ROUTES]

    def _handler(self, methods: Mapping[str, Step]) -> Callable[[Any], Awaitable[Any]]:
        async def handle(request: Any) -> Any:
            if not await self._access.may_view(request.actor):
                return DatasetteResponse.text("You may not view this site.", status=403)
            visitor = await visitor_of(self._datasette, request.actor)
            our_request = self._adapter.request(request, visitor)
            try:
                response = await self._answer(request, our_request, visitor, methods)
            except (KbError, OSError) as error:
                response = await self._refusal(our_request, error)
            headers = {**response.headers, "cache-control": "no-store"}
            return DatasetteResponse(response.body, response.status, headers, response.content_type)

        return handle

    async def _answer(
        self, request: Any, our_request: Request, visitor: Visitor, methods: Mapping[str, Step]
    ) -> Response:
        method = "GET" if request.method == "HEAD" else request.method
        step = methods.get(method) or next(iter(methods.values()))
        self._check_allowed(request, our_request, visitor, step.needs)
        if method not in methods:
            raise RefusedError(405, "Use the page’s buttons.", {"allow": ", ".join(methods)})
        # A form from another site comes without cookies, and Datasette skips its CSRF check for those.
        if method == "POST" and request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            raise RefusedError(403, "That is only possible from this site’s own pages.")
        count_attempt = self._check_rate_limit(request, visitor, step, method)
        if step.needs in OF_EVENT:
            our_request = replace(our_request, judging=await judging_of(self._datasette, self._desk, request))
        sent, build = await _read_form(request), self._database.build

        def work(connection: sqlite3.Connection) -> Response:
            # No read transaction is opened, since a step may rebuild the site. This build's file never changes.
            context = RequestContext(our_request, Reader(connection, build.catalogue), our_request.urls)
            task = Task(self._desk, context, visitor, sent, request.scope["csrftoken"], count_attempt)
            with self._desk.watcher.turn if step.lane == "library" else nullcontext():
                page = step.run(task)
            return _response(page, context)

        return await build.run(step.lane, work)

    def _check_allowed(self, request: Any, our_request: Request, visitor: Visitor, needs: str) -> None:
        """Refuse a visitor who lacks the permission. An event's steps check their own, to say if it is closed."""
        if needs in (ANYONE, *OF_EVENT) or (needs == SIGNED_IN and visitor.sign_in):
            return
        if needs in OF_SITE and visitor.may(needs, our_request.parts.get("game")):
            return
        if self._desk.hall:
            raise RefusedError(403, why_not_local(request.scope) or "This computer needs no sign-in.")
        if not self._desk.is_staffed:
            raise NotFoundError("There is nothing at that address.")
        if not self._desk.is_secure:
            raise RefusedError(403, NEEDS_HTTPS)
        if visitor.sign_in:
            raise RefusedError(403, "Your role does not allow that.")
        raise RefusedError(403, "This page is for the rules team, and you are not signed in.")

    def _check_rate_limit(self, request: Any, visitor: Visitor, step: Step, method: str) -> Callable[[], None]:
        """Refuse a request that is over its rate limit. Return a function that counts one more attempt."""
        limit, message = LIMITS[step.limit]
        if step.limit in ("guesses", "questions"):
            key = _client_address(request)
            is_within = self._limiter.test(limit, step.limit, key)
        else:
            key = str(visitor.person)
            is_within = method != "POST" or not visitor.person or self._limiter.hit(limit, step.limit, key)
        if not is_within:
            raise RefusedError(429, message, {"retry-after": str(limit.get_expiry())})

        def count_attempt() -> None:
            self._limiter.hit(limit, step.limit, key)

        return count_attempt

    async def _refusal(self, our_request: Request, error: Exception) -> Response:
        if isinstance(error, RefusedError):
            page = replace(error_page(error.status, str(error)), headers=error.headers)
            if error.status == 403:
                page = replace(page, template="desk/refused.html")
        elif isinstance(error, NotFoundError):
            page = error_page(404, str(error))
        else:
            page = error_page(503 if isinstance(error, StoreError) else 400, str(error))
        build = self._database.build

        def work(connection: sqlite3.Connection) -> Response:
            return respond(
                Reader(connection, build.catalogue), lambda context: page, replace(our_request, parts={}, parameters={})
            )

        return await build.run("team", work)


def _response(page: Page | Response, context: RequestContext) -> Response:
    if isinstance(page, Response):
        return page
    return Response(templating.render(page, context), page.status, page.content_type, page.headers)


def _client_address(request: Any) -> str:
    """The IP address that rate limits count by, which uvicorn takes from a proxy's X-Forwarded-For.

    For IPv6 it is the /64 network, since one household has all of that.
    """
    address = str((request.scope.get("client") or [""])[0])
    try:
        return str(ip_network(f"{address}/64", strict=False)) if ":" in address and "." not in address else address
    except ValueError:
        return ""


async def _read_form(request: Any) -> Sent:
    try:
        fields = await request.post_vars() if request.method == "POST" else {}
    except UnicodeDecodeError as error:
        raise RefusedError(400, INCOMPLETE) from error
    file_name, content = request.scope.get(FILE, ("", b""))
    return Sent(fields, file_name, content, request.cookies, request.headers)
