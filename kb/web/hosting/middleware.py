"""The ASGI middleware for all requests, including Datasette's: security headers, cookies, caching and limits."""

import re
from urllib.parse import unquote

from datasette.utils import tilde_encode

from kb.text import spreadsheet
from kb.web.hosting import caching
from kb.web.hosting.asgi import App, Message, Receive, Scope, Send, headers_of, send_text
from kb.web.hosting.live_database import LiveDatabase
from kb.web.hosting.side_loop import on_side_loop
from kb.web.playing import COOKIE
from kb.web.policy import ANY_MAY_FRAME, HEADERS

REMEMBERED = "kb.remembered"  # the scope's key for the value of the "playing" cookie
LONGEST_ADDRESS = 40_000  # bytes: room for two army lists
_OUR_COOKIE = re.compile(rf"(?:^|;)\s*{COOKIE}=([^;]*)".encode())
# Paths such as //host and /\host, which a browser would read as another host in a redirect.
_LOOKS_LIKE_A_HOST = re.compile(r"^/[\s\x00-\x1f]*[/\\]|\\")
_SECURITY = [(name.encode(), value.encode()) for name, value in HEADERS.items()]


class Gate:
    def __init__(self, app: App, database: LiveDatabase) -> None:
        self._app, self._database = app, database
        # Cookies are dropped here, so that a signed-in browser may cache assets, and a frame is the same for everyone.
        self._cookieless = re.compile(rf"(?:/|{re.escape(database.ds.setting('base_url'))})(?:static/|embed(?:/|$))")
        route = tilde_encode(database.route)
        self._tables = (f"/{route}/", f"{database.ds.setting('base_url')}{route}/")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        send = _with_security_headers(send)
        if len(scope["path"]) + len(scope["query_string"]) > LONGEST_ADDRESS:
            return await send_text(send, 414, f"An address may have at most {LONGEST_ADDRESS:,} characters.")
        if _LOOKS_LIKE_A_HOST.search(scope["path"]):
            return await send_text(send, 404, "There is nothing at that address.")
        if self._cookieless.match(scope["path"]):
            scope = _with_cookies(scope, b"")
        scope = _with_cookie_apart(scope)
        send = caching.cacheable(scope, send, is_personal=bool(scope[REMEMBERED]))
        if scope["path"].endswith(".csv"):
            send = _csv_without_formulas(send)
        with self._database.pinned():
            if scope["path"].startswith(self._tables):
                return await on_side_loop(self._app, scope, receive, send)
            return await self._app(scope, receive, send)


def _with_security_headers(send: Send) -> Send:
    async def secured(message: Message) -> None:
        if message["type"] == "http.response.start":
            present = {name for name, _ in message["headers"]}
            if ANY_MAY_FRAME in headers_of(message).get("content-security-policy", ""):
                present.add(b"x-frame-options")
            message = {
                **message,
                "headers": [*message["headers"], *(pair for pair in _SECURITY if pair[0] not in present)],
            }
        await send(message)

    return secured


def _with_cookie_apart(scope: Scope) -> Scope:
    """Move the "playing" cookie to the scope. Datasette takes any cookie for a login, and would forbid caching."""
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


def _csv_without_formulas(send: Send) -> Send:
    """Escape the cells of Datasette's CSV that a spreadsheet would run as formulas. Each message has whole rows."""
    is_csv = False

    async def sending(message: Message) -> None:
        nonlocal is_csv
        is_csv = message["status"] == 200 if "status" in message else is_csv
        if is_csv and message.get("body"):
            message = {**message, "body": spreadsheet.formula_safe(message["body"].decode()).encode()}
        await send(message)

    return sending
