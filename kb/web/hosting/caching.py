"""Give each response an ETag and a Cache-Control header, and compress it."""

import asyncio
import gzip
import hashlib
import re

from cachetools import LRUCache

from kb.web.hosting.asgi import Message, Scope, Send, headers_of

# A browser revalidates each time, and so sees a new build at once. A CDN may be a minute behind.
_SHARED, _PERSONAL = "public, max-age=0, s-maxage=60", "private, no-cache"
_TEXT = re.compile(r"text/|[^;]*(?:json|xml|javascript)")
_TAKES_GZIP = re.compile(
    r"""
    \b gzip \b
    (?! \s* ; \s* q=0 (?:\.0*)? \s* (?:,|$) )  # "q=0" refuses it
    """,
    re.VERBOSE,
)
_SMALL, _LARGE = 500, 100_000  # bytes. A small body is not compressed, and a large one's gzip is cached
_compressed: LRUCache[str, bytes] = LRUCache(16_000_000, getsizeof=len)


def cacheable(scope: Scope, send: Send, is_personal: bool) -> Send:
    """Wrap `send` to add the headers and compress the body. A streamed response is passed on unchanged."""
    start: Message = {}

    async def finishing(message: Message) -> None:
        nonlocal start
        if message["type"] == "http.response.start":
            start = message
            return
        if start and not message.get("more_body") and start["status"] == 200 and scope["method"] in ("GET", "HEAD"):
            start, message = await _finished(headers_of(scope), start, message.get("body", b""), is_personal)
        if start:
            await send(start)
            start = {}
        await send(message)

    return finishing


async def _finished(
    request_headers: dict[str, str], start: Message, body: bytes, is_personal: bool
) -> tuple[Message, Message]:
    view_headers = headers_of(start)
    # Weak, because the compressed and the plain form share it.
    tag = f'W/"{hashlib.sha256(body).hexdigest()[:24]}"'
    is_public_asset = view_headers.get("cache-control", "").startswith("public")
    added = {"etag": tag, "vary": "Accept-Encoding" if is_public_asset else "Accept-Encoding, Cookie, Authorization"}
    if "Origin" in view_headers.get("vary", ""):
        added["vary"] += ", Origin"
    if not is_public_asset and "no-store" not in view_headers.get("cache-control", ""):
        added["cache-control"] = _PERSONAL if is_personal else _SHARED
    status = 304 if tag[2:] in request_headers.get("if-none-match", "") else 200
    is_text = _TEXT.match(view_headers.get("content-type", "")) and "content-encoding" not in view_headers
    if (
        status == 200
        and is_text
        and len(body) > _SMALL
        and _TAKES_GZIP.search(request_headers.get("accept-encoding", ""))
    ):
        body, added["content-encoding"] = await _gzipped(body, tag), "gzip"
    if status == 200:
        added["content-length"] = str(len(body))
    else:
        body = b""
    kept = [
        (name, value) for name, value in start["headers"] if name.decode().lower() not in (*added, "content-length")
    ]
    headers = [*kept, *((name.encode(), value.encode()) for name, value in added.items())]
    return {**start, "status": status, "headers": headers}, {"type": "http.response.body", "body": body}


async def _gzipped(body: bytes, tag: str) -> bytes:
    if len(body) < _LARGE:
        return gzip.compress(body, 1, mtime=0)
    if (packed := _compressed.get(tag)) is None:
        packed = await asyncio.to_thread(gzip.compress, body, 6, mtime=0)
        if len(packed) < _compressed.maxsize:
            _compressed[tag] = packed
    return packed
