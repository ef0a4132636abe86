"""Refuse a large request before Datasette reads it: its CSRF check takes in a whole form, from anyone."""

from kb.web.hosting.asgi import App, Receive, Scope, Send, headers_of, send_text

LARGEST_BODY = 100_000  # bytes: room for the longest call in any script


class BodyLimit:
    def __init__(self, app: App) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            headers = headers_of(scope)
            # The server holds a sender to the length that it states.
            if "transfer-encoding" in headers:
                return await send_text(send, 411, "A request must state its length.")
            if int(headers.get("content-length", 0)) > LARGEST_BODY:
                return await send_text(send, 413, f"A request may have at most {LARGEST_BODY:,} bytes.")
        return await self._app(scope, receive, send)
