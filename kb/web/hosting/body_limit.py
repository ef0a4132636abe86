"""Refuse a large request before Datasette reads it: its CSRF check takes in a whole form, from anyone."""

from kb.web.hosting.asgi import App, Message, Receive, Scope, Send, body_of, headers_of, send_text

MAX_BODY = 256_000  # bytes: a press of a button on Discord comes with its whole message
TOO_LARGE = f"A request may have at most {MAX_BODY:,} bytes."


class BodyLimit:
    def __init__(self, app: App) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in ("GET", "HEAD"):
            return await self._app(scope, receive, send)
        try:
            body = await body_of(headers_of(scope), receive, MAX_BODY)
        except ConnectionError:
            return None
        if body is None:
            return await send_text(send, 413, TOO_LARGE)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)
