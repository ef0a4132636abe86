"""A publisher's web server, on loopback."""

import hashlib
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.driver import faq

RULINGS = {
    "Do oars float?": "Yes.",
    "May a raft carry a horse?": "No.",
    "Does fog hide a lighthouse?": "Only from boats that are more than six squares away.",
    "Can a ferry turn in a lock?": "No, it must leave the way that it faces.",
    "Who moves first at high tide?": "The player with fewer boats.",
    "Is a bucket a weapon?": "Only in the hands of the cook.",
}


def tide_faq(cover="", oars="Yes.", more=()):
    pairs = {**RULINGS, "Do oars float?": oars}
    return f"# Tide FAQ\n\n{cover}\n\n" + faq(*pairs.items(), *more, heading="Boats")


def reply(content=b"", status=200, length=True, **headers):
    """A handler that gives this. Without `length`, only the closed connection says where it ends."""
    body = content.encode() if isinstance(content, str) else content

    def answer(request):
        request.send_response(status)
        for name, value in (({"content_length": len(body)} if length else {}) | headers).items():
            request.send_header(name.replace("_", "-"), str(value))
        request.end_headers()
        request.wfile.write(body)

    return answer


def in_turn(*handlers):
    """A handler that gives each of these once, and then the last one always."""
    waiting = list(handlers)
    return lambda request: (waiting.pop(0) if waiting[1:] else waiting[0])(request)


class Publisher(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes, self.requests, self.statuses = {}, [], []
        self.fallback = reply(status=404)
        self.closing = threading.Event()

    @property
    def root(self):
        return f"http://127.0.0.1:{self.server_port}"

    def answer(self, path, handler):
        self.routes[path.partition("?")[0]] = handler
        return self.root + path

    def publish(self, content, path="/faq.md", **headers):
        """With an ETag, and a 304 for whoever has it."""
        etag = f'"{hashlib.sha256(repr(content).encode()).hexdigest()[:12]}"'

        def answer(request):
            is_held = request.headers["if-none-match"] == etag
            (reply(status=304) if is_held else reply(content, etag=etag, **headers))(request)

        return self.answer(path, answer)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        with suppress(ConnectionError):  # the client has had enough
            self.server.routes.get(self.path.partition("?")[0], self.server.fallback)(self)

    def log_request(self, code, size=None):
        self.server.statuses.append(code)


@contextmanager
def publishing():
    with Publisher() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
