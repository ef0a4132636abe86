"""Give each reply an ETag, say who may keep it, and compress it."""

import asyncio
import gzip
import hashlib
import re

from cachetools import LRUCache

from kb.web.hosting.asgi import Message, Scope, Send, headers_of

# A browser asks each time, and so sees a new build at once. A CDN may be a minute behind.
_SHARED, _PERSONAL = "public, max-age=0, s-maxage=60", "private, no-cache"
_TEXT = re.compile(r"text/|[^;]*(?:json|xml|javascript)")
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))")
_SMALL, _LARGE = 500, 100_000  # bytes: not worth compressing, and worth doing only once
_compressed: LRUCache[str, bytes] = LRUCache(16_000_000, getsizeof=len)


def cacheable(scope: Scope, send: Send, is_personal: bool) -> Send:
    """A reply that comes in pieces is passed on as it is."""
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


async def _finished(asked: dict[str, str], start: Message, body: bytes, is_personal: bool) -> tuple[Message, Message]:
    given = headers_of(start)
    # Weak, because the compressed and the plain form share it.
    tag = f'W/"{hashlib.sha256(body).hexdigest()[:24]}"'
    is_public_asset = given.get("cache-control", "").startswith("public")
    own = {"etag": tag, "vary": "Accept-Encoding" if is_public_asset else "Accept-Encoding, Cookie, Authorization"}
    if "Origin" in given.get("vary", ""):
        own["vary"] += ", Origin"
    if not is_public_asset and "no-store" not in given.get("cache-control", ""):
        own["cache-control"] = _PERSONAL if is_personal else _SHARED
    status = 304 if tag[2:] in asked.get("if-none-match", "") else 200
    is_text = _TEXT.match(given.get("content-type", "")) and "content-encoding" not in given
    if status == 200 and is_text and len(body) > _SMALL and _TAKES_GZIP.search(asked.get("accept-encoding", "")):
        body, own["content-encoding"] = await _gzipped(body, tag), "gzip"
    own |= {"content-length": str(len(body))} if status == 200 else {}
    kept = [(name, value) for name, value in start["headers"] if name.decode().lower() not in (*own, "content-length")]
    headers = [*kept, *((name.encode(), value.encode()) for name, value in own.items())]
    return {**start, "status": status, "headers": headers}, {
        "type": "http.response.body",
        "body": body * (status == 200),
    }


async def _gzipped(body: bytes, tag: str) -> bytes:
    if len(body) < _LARGE:
        return gzip.compress(body, 1, mtime=0)
    if (packed := _compressed.get(tag)) is None:
        packed = await asyncio.to_thread(gzip.compress, body, 6, mtime=0)
        if len(packed) < _compressed.maxsize:
            _compressed[tag] = packed
    return packed
