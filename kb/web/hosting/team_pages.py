"""Answer the judges' addresses. Datasette has checked the CSRF token, and knows the actor."""

import sqlite3
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any

from datasette import Response as DatasetteResponse
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from kb.errors import KbError
from kb.store.queries import reading
from kb.team.judges import InvitationError
from kb.team.store import StoreError, TeamStore
from kb.web.hosting.access import Access
from kb.web.hosting.adapter import Adapter
from kb.web.hosting.judges import judging_of
from kb.web.hosting.live_database import LiveDatabase
from kb.web.request import Page, Request, RequestContext, Response, error_page
from kb.web.routes import respond
from kb.web.team.roles import COOKIE, Role
from kb.web.team.routes import MANAGE_TEAM, RECORD_CALL, ROUTES
from kb.web.team.task import TeamStep, TeamTask

WRONG_INVITATIONS = RateLimitItemPerMinute(10)  # from one address
POSTS = RateLimitItemPerMinute(60)  # by one judge
_Methods = Mapping[str, tuple[TeamStep, str | None]]


class _RefusedError(Exception):
    def __init__(self, status: int, message: str, headers: Mapping[str, str] = {}) -> None:
        super().__init__(message)
        self.status, self.headers = status, dict(headers)


class TeamPages:
    def __init__(self, datasette: Any, database: LiveDatabase, store: TeamStore) -> None:
        self._datasette, self._database, self._store = datasette, database, store
        self._adapter, self._access = Adapter(datasette, database), Access(datasette, database.name)
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def routes(self) -> list[tuple[str, Callable[[Any], Awaitable[Any]]]]:
        return [(pattern, self._handler(methods)) for pattern, methods in ROUTES]

    def _handler(self, methods: _Methods) -> Callable[[Any], Awaitable[Any]]:
        async def handle(request: Any) -> Any:
            if not await self._access.may_view(request.actor):
                return DatasetteResponse.text("You may not view this site.", status=403)
            own = self._adapter.request(request)
            try:
                response = await self._step(request, own, methods)
            except KbError as error:
                response = await self._refusal(own, _RefusedError(503, str(error)))
            except _RefusedError as error:
                response = await self._refusal(own, error)
            headers = {**response.headers, "cache-control": "no-store"}
            return DatasetteResponse(response.body, response.status, headers, response.content_type)

        return handle

    async def _step(self, request: Any, own: Request, methods: _Methods) -> Response:
        event = f"{own.parts['game']}/{own.parts['event']}"
        judging = await judging_of(self._datasette, self._store, request)
        if not (team := judging.team(event)):
            raise _RefusedError(404, "This event has not been opened to judges.")
        method = "GET" if request.method == "HEAD" else request.method
        if method not in methods:
            raise _RefusedError(405, "Use the page’s buttons.", {"allow": ", ".join(methods)})
        step, permission = methods[method]
        role = judging.role(event) or Role(event, "", None, may_record=False, may_manage=False)
        client = str((request.scope.get("client") or [""])[0])
        if permission:
            _check_permission(judging.role(event), permission, team.is_open)
            if method == "POST" and not self._limiter.hit(POSTS, event, str(role.judge)):
                raise _too_many("You have sent too much in one minute. Wait, and send it again.")
        elif not self._limiter.test(WRONG_INVITATIONS, client):
            raise _too_many("Too many wrong invitations have come from this address. Wait a minute.")
        form = await _form(request) if method == "POST" else {}

        def view(context: RequestContext) -> Page | Response:
            context.event()  # before anything is written: it may have been deleted
            try:
                return step(TeamTask(context, judging, team, role, form, request.cookies.get(COOKIE)))
            except InvitationError as error:
                self._limiter.hit(WRONG_INVITATIONS, client)
                return error_page(403, str(error))
            except StoreError as error:
                return error_page(503, str(error))

        return await self._respond(own, view)

    async def _refusal(self, own: Request, error: _RefusedError) -> Response:
        page = replace(error_page(error.status, str(error)), headers=error.headers)
        return await self._respond(own, lambda context: page)

    async def _respond(self, own: Request, view: Callable[[RequestContext], Page | Response]) -> Response:
        def work(connection: sqlite3.Connection) -> Response:
            with reading(connection) as reader:
                return respond(reader, view, own)

        return await self._database.build.run("team", work)


def _check_permission(role: Role | None, permission: str, is_open: bool) -> None:
    if not is_open and (not role or permission == RECORD_CALL):
        raise _RefusedError(403, "This event is closed to judges.")
    if not role or (permission == RECORD_CALL and not role.may_record):
        raise _RefusedError(403, "You are not signed in as a judge of this event. Ask the head judge to invite you.")
    if permission == MANAGE_TEAM and not role.may_manage:
        raise _RefusedError(403, "That is for the head judge.")


def _too_many(message: str) -> _RefusedError:
    return _RefusedError(429, message, {"retry-after": "60"})


async def _form(request: Any) -> dict[str, str]:
    try:
        return dict(await request.post_vars())
    except UnicodeDecodeError as error:
        raise _RefusedError(400, "The form did not arrive whole. Send it again.") from error
