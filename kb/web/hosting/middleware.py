"""What every request and reply passes through, Datasette's own among them."""

import re
from urllib.parse import unquote

from datasette.utils import tilde_encode

from kb.web.hosting import caching, csv_safety
from kb.web.hosting.asgi import App, Message, Receive, Scope, Send, headers_of, send_text
from kb.web.hosting.live_database import LiveDatabase
from kb.web.hosting.side_loop import on_side_loop
from kb.web.playing import COOKIE
from kb.web.policy import ANY_MAY_FRAME, HEADERS

REMEMBERED = "kb.remembered"  # the key in a request's scope
LONGEST_ADDRESS = 40_000  # bytes: room for two army lists
_OUR_COOKIE = re.compile(rf"(?:^|;)\s*{COOKIE}=([^;]*)".encode())
# A browser reads each of these at the start of a redirect as another host.
_ELSEWHERE = re.compile(r"^/[\s\x00-\x1f]*[/\\]|\\")
_SECURITY = [(name.encode(), value.encode()) for name, value in HEADERS.items()]


class Gate:
    def __init__(self, app: App, database: LiveDatabase) -> None:
        self._app, self._database = app, database
        # A signed-in judge's browser may then keep the assets too, and a frame is the same for everyone.
        self._cookieless = re.compile(rf"(?:/|{re.escape(database.ds.setting('base_url'))})(?:static/|embed(?:/|$))")
        route = tilde_encode(database.route)
        self._tables = (f"/{route}/", f"{database.ds.setting('base_url')}{route}/")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        send = _secured(send)
        if len(scope["path"]) + len(scope["query_string"]) > LONGEST_ADDRESS:
            return await send_text(send, 414, f"An address may have at most {LONGEST_ADDRESS:,} characters.")
        if _ELSEWHERE.search(scope["path"]):
            return await send_text(send, 404, "There is nothing at that address.")
        if self._cookieless.match(scope["path"]):
            scope = _with_cookies(scope, b"")
        scope = _with_cookie_apart(scope)
        send = caching.cacheable(scope, send, is_personal=bool(scope[REMEMBERED]))
        if scope["path"].endswith(".csv"):
            send = csv_safety.formula_safe(send)
        with self._database.pinned():
            if scope["path"].startswith(self._tables):
                return await on_side_loop(self._app, scope, receive, send)
            return await self._app(scope, receive, send)


def _secured(send: Send) -> Send:
    async def secured(message: Message) -> None:
        if message["type"] == "http.response.start":
            own = {name for name, _ in message["headers"]}
            if ANY_MAY_FRAME in headers_of(message).get("content-security-policy", ""):
                own.add(b"x-frame-options")
            message = {**message, "headers": [*message["headers"], *(pair for pair in _SECURITY if pair[0] not in own)]}
        await send(message)

    return secured


def _with_cookie_apart(scope: Scope) -> Scope:
    """Datasette takes any cookie for a login, and would forbid a judge's browser to keep even the style sheet."""
    cookies = b";".join(value for name, value in scope["headers"] if name == b"cookie")
    if not (ours := _OUR_COOKIE.search(cookies)):
        return {**scope, REMEMBERED: ""}
    rest = _OUR_COOKIE.sub(b"", cookies).strip(b"; ")
    return {**_with_cookies(scope, rest), REMEMBERED: unquote(ours[1].decode("latin-1"))}


def _with_cookies(scope: Scope, cookies: bytes) -> Scope:
    headers = [header for header in scope["headers"] if header[0] != b"cookie"]
    if cookies:
        headers.append((b"cookie", cookies))
    return {**scope, "headers": headers}
