"""Refuse a large request before Datasette reads it: its CSRF check takes in a whole form, from anyone."""

from collections.abc import Callable

from kb.web.hosting.asgi import App, Message, Receive, Scope, Send, body_of, headers_of, send_text
from kb.web.hosting.file_forms import without_file

MAX_BODY = 256_000  # bytes: a press of a button on Discord comes with its whole message
TOO_LARGE = f"A request may have at most {MAX_BODY:,} bytes."
INCOMPLETE = "The form did not arrive whole. Send it again."


class BodyLimit:
    def __init__(self, app: App, largest_file: Callable[[Scope], int]) -> None:
        """`largest_file` gives the bytes that a request's sender may upload to its address, or 0."""
        self._app, self._largest_file = app, largest_file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in ("GET", "HEAD"):
            return await self._app(scope, receive, send)
        most, too_large = MAX_BODY, TOO_LARGE
        if largest := self._largest_file(scope):
            most += largest
            too_large = f"The file is larger than the limit of {largest // 1_000_000} MB."
        try:
            body = await body_of(headers_of(scope), receive, most)
        except ConnectionError:
            return None
        if body is None:
            return await send_text(send, 413, too_large)
        try:
            scope, body = without_file(scope, body)
        except ValueError:
            return await send_text(send, 400, INCOMPLETE)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)
