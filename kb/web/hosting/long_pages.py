"""Have the long pages made by a second process.

Python runs one thread at a time. Beside a thread that makes a long page, a ruling would wait its turn at every query.
"""

import asyncio
import re
from collections.abc import Callable
from contextlib import closing
from urllib.parse import parse_qs

from kb.search.answer import SearchRequest
from kb.web.hosting.asgi import App, Receive, Scope, Send

# What a judge or a monitor asks for, and whose cost does not grow with the library. All else is passed on.
_SHORT = re.compile(
    r"/(?:r/[^/]+(?:/qr\.svg)?|s/[^/]+/card|static/.+|health|search(?:\.json)?|suggest\.json|[^/]+\.(?:db|js|webmanifest))?"
)
_OF_JUDGES = re.compile(r"/e/[^/]+/[^/]+/.+")  # their rate limits are counted in one process
_NOT_PASSED_ON = (b"connection", b"content-length", b"transfer-encoding", b"upgrade", b"x-forwarded-proto")
_CHUNK = 1 << 18


class LongPages:
    """`port` gives the second process's port on loopback, or None while it is not running."""

    def __init__(self, app: App, prefix: str, port: Callable[[], int | None]) -> None:
        self._app, self._prefix, self._port = app, prefix, port

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_passed_on = scope["type"] == "http" and scope["method"] == "GET" and not self._is_short(scope)
        port = self._port() if is_passed_on else None
        if not (port and await _relayed(port, scope, send)):
            await self._app(scope, receive, send)

    def _is_short(self, scope: Scope) -> bool:
        limits = parse_qs(scope["query_string"].decode("latin-1")).get("limit", ())
        if any(limit != str(SearchRequest.limit) for limit in limits):
            return False
        # A proxy may keep the site's sub-path or strip it.
        paths = (scope["path"], scope["path"].removeprefix(self._prefix))
        return any(_SHORT.fullmatch(path) or _OF_JUDGES.fullmatch(path) for path in paths)


async def _relayed(port: int, scope: Scope, send: Send) -> bool:
    """False if no reply began, and nothing was sent."""
    try:
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=_CHUNK)
    except OSError:
        return False
    with closing(writer):
        try:
            writer.write(_request(scope))
            status_line, *lines = (await reader.readuntil(b"\r\n\r\n")).strip().split(b"\r\n")
        except (OSError, asyncio.IncompleteReadError):
            return False
        fields = (line.partition(b": ") for line in lines)
        headers = [(name, value) for name, _, value in fields if name.lower() not in (b"connection", b"date")]
        await send({"type": "http.response.start", "status": int(status_line.split()[1]), "headers": headers})
        while chunk := await reader.read(_CHUNK):
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body", "body": b""})
    return True


def _request(scope: Scope) -> bytes:
    """In HTTP/1.0, where a reply is never in chunks and ends with its connection."""
    target = scope["raw_path"] + (b"?" + scope["query_string"] if scope["query_string"] else b"")
    headers = [(name, value) for name, value in scope["headers"] if name not in _NOT_PASSED_ON]
    headers.append((b"x-forwarded-proto", scope["scheme"].encode()))
    return b"\r\n".join([b"GET %b HTTP/1.0" % target, *(b"%b: %b" % header for header in headers), b"", b""])
