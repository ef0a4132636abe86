"""Refuse a large request before Datasette reads it: its CSRF check takes in a whole form, from anyone."""

from collections.abc import Callable

from kb.read import limits
from kb.web.hosting.asgi import App, Message, Receive, Scope, Send, body_of, headers_of, send_text
from kb.web.hosting.file_forms import without_file

MAX_BODY = 256_000  # bytes: a press of a button on Discord comes with its whole message
TOO_LARGE = f"A request may have at most {MAX_BODY:,} bytes."
INCOMPLETE = "The form did not arrive whole. Send it again."


class BodyLimit:
    def __init__(self, app: App, is_upload: Callable[[Scope], bool]) -> None:
        """`is_upload` says whether a request is an editor's, to the address that takes a document."""
        self._app, self._is_upload = app, is_upload

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in ("GET", "HEAD"):
            return await self._app(scope, receive, send)
        most, too_large = MAX_BODY, TOO_LARGE
        if self._is_upload(scope):
            most += limits.MOST_BYTES
            too_large = f"The file is larger than the limit of {limits.MOST_BYTES // 1_000_000} MB."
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
