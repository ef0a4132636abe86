"""ASGI types and helpers, for the code that wraps Datasette."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from datasette import Response

Scope = dict[str, Any]
Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Scope, Receive, Send], Awaitable[None]]

PLUGIN = "rulings-kb"  # our key in Datasette's metadata
FILE = "kb.file"  # the scope's key for an uploaded file


def headers_of(message: Message) -> dict[str, str]:
    """The headers of a request's scope, or of a response's start message."""
    return {name.decode("latin-1").lower(): value.decode("latin-1") for name, value in message["headers"]}


async def body_of(headers: Mapping[str, str], receive: Receive, most: int) -> bytes | None:
    """Read a request's body. Return None as soon as it is known to exceed `most` bytes."""
    announced, body = int(headers.get("content-length", 0)), bytearray()
    while max(announced, len(body)) <= most:
        message = await receive()
        if message["type"] != "http.request":
            raise ConnectionError("The sender went away.")
        body += message.get("body", b"")
        if not message.get("more_body") and len(body) <= most:
            return bytes(body)
    return None


async def send_text(send: Send, status: int, text: str) -> None:
    await Response.text(text, status).asgi_send(send)
