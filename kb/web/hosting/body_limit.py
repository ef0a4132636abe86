"""Read a request's body before Datasette does, to limit its size and take out any uploaded file.

Datasette's CSRF check reads a whole form from anyone, and fails on one that has a file.
"""

import io
from collections.abc import Callable
from urllib.parse import urlencode

from python_multipart import parse_form
from python_multipart.multipart import Field, File

from kb.web.hosting.asgi import FILE, App, Message, Receive, Scope, Send, body_of, headers_of, send_text

MAX_BODY = 256_000  # bytes. It must allow a Discord button press, which comes with its whole message
TOO_LARGE = f"A request may have at most {MAX_BODY:,} bytes."
INCOMPLETE = "The form did not arrive whole. Send it again."


class BodyLimit:
    def __init__(self, app: App, largest_file: Callable[[Scope], int]) -> None:
        """`largest_file` returns how many bytes this sender may upload to this address, or 0."""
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
            scope, body = _without_file(scope, body)
        except ValueError:
            return await send_text(send, 400, INCOMPLETE)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)


def _without_file(scope: Scope, body: bytes) -> tuple[Scope, bytes]:
    """Make a multipart form an ordinary one, moving its file to the scope. Raises ValueError if it is malformed."""
    content_type = headers_of(scope).get("content-type", "")
    if not content_type.startswith("multipart/form-data"):
        return scope, body
    fields: list[Field] = []
    files: list[File] = []
    try:
        parse_form({"Content-Type": content_type.encode("latin-1")}, io.BytesIO(body), fields.append, files.append)
        for file in files[:1]:
            file.file_object.seek(0)
            scope = {**scope, FILE: ((file.file_name or b"").decode(errors="replace"), file.file_object.read())}
    finally:
        for file in files:
            file.close()
    headers = [header for header in scope["headers"] if header[0] not in (b"content-type", b"content-length")]
    headers.append((b"content-type", b"application/x-www-form-urlencoded"))
    return {**scope, "headers": headers}, urlencode([(f.field_name or b"", f.value or b"") for f in fields]).encode()
