"""Character sets, busy servers and proxies."""

import os
import socketserver
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler

import pytest

from kb.following import fetch
from tests.driver import faq
from tests.publisher import in_turn, reply, tide_faq

TEXT = faq(("How far?", "2½”"))
PAGE = "<html><meta charset=koi8-r><p>Q: How far?</p><p>A: 2½”</p></html>"


@pytest.mark.parametrize(
    ("content", "content_type"),
    [
        (TEXT.encode("cp1252"), "text/plain; charset=windows-1252"),
        (TEXT.encode("cp1252"), 'text/plain; charset="ISO-8859-1"'),
        (TEXT.encode("utf-16-le"), "text/plain; charset=utf-16le"),
        (TEXT.encode("utf-8-sig"), "text/plain; charset=windows-1252"),
        (TEXT.encode("utf-16"), "text/plain; charset=windows-1252"),
        (TEXT.encode(), "text/plain; charset=unheard-of"),
        (PAGE.encode("cp1252"), "text/html; charset=windows-1252"),
        (PAGE.encode(), "text/html; charset=utf-8"),
        ('[{"question": "How far?", "answer": "2½”"}]'.encode("cp1252"), "application/json; charset=cp1252"),
    ],
    ids=range(9),
)
def test_the_stored_file_reads_as_the_header_said(library, publisher, content, content_type):
    library.ok("add", publisher.publish(content, "/faq", content_type=content_type), "--game", "tide")
    assert [entry["answer"] for entry in library.build()] == ["2½”"]


def test_a_file_that_reads_rightly_by_itself_keeps_its_bytes(library, publisher):
    library.ok("add", publisher.publish(TEXT, content_type="text/plain; charset=utf-8"), "--game", "tide")
    assert TEXT.encode() in library.files().values()


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize(("retry_after", "pause"), [("7", 7), ("a date", 60), ("soon", 0)])
def test_a_busy_server_is_asked_again_when_it_says(library, publisher, monkeypatch, status, retry_after, pause):
    pauses = []

    async def sleep(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(fetch.asyncio, "sleep", sleep)
    header = formatdate(time.time() + pause, usegmt=True) if retry_after == "a date" else retry_after
    url = publisher.answer("/faq.md", in_turn(reply(status=status, retry_after=header), reply(tide_faq())))
    library.ok("add", url, "--game", "tide")
    assert publisher.statuses == [status, 200]
    assert pause * 0.7 <= sum(pauses) <= pause + 1


def test_a_server_that_stays_busy_is_left_alone(library, publisher):
    assert "429" in library.fails("add", publisher.answer("/faq.md", reply(status=429, retry_after=0)))
    assert len(publisher.requests) == fetch.MOST_TRIES


@pytest.fixture
def use_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return lambda setting: monkeypatch.setenv("all_proxy", setting)


class Socks(BaseHTTPRequestHandler):
    """A SOCKS 5 proxy that answers the request itself."""

    def handle(self):
        self.rfile.read(3)  # the greeting
        self.wfile.write(self.server.greeting)
        if self.rfile.read(10):  # the IPv4 address to connect to
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            super().handle()

    def do_GET(self):
        reply(tide_faq())(self)

    def log_message(self, *_):
        pass


@pytest.mark.parametrize(
    ("scheme", "greeting", "said"),
    [
        ("socks5", b"\5\0", "Added faq.md"),
        ("socks5h", b"\5\0", "Added faq.md"),
        ("socks5", b"\5\xff", "the proxy did not pass the request on"),
        ("socks5", b"HTTP/1.0 400", "the proxy did not pass the request on"),
    ],
)
def test_a_socks_proxy(library, publisher, use_proxy, scheme, greeting, said):
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.greeting = greeting
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        use_proxy(f"{scheme}://127.0.0.1:{proxy.server_address[1]}")
        assert said in library.run("add", f"{publisher.root}/faq.md", "--game", "tide").output
    assert publisher.requests == []


@pytest.mark.parametrize(
    "setting", ["socks4://me:hush@127.0.0.1:1", "http://127.0.0.1:x", "127.0.0.1:99999", "http://"]
)
def test_a_proxy_setting_that_cannot_work_is_named(library, publisher, use_proxy, setting):
    use_proxy(setting)
    message = library.fails("add", publisher.publish(tide_faq()))
    assert "the proxy setting can't be used" in message
    assert "hush" not in message
