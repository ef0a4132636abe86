import httpx
import pytest

from kb.following import fetch
from tests.publisher import publishing, tide_faq


@pytest.fixture
def publisher():
    with publishing() as server:
        yield server


@pytest.fixture
def web(publisher, monkeypatch):
    """The publisher, standing in for every host. A request's `Host` header says which one was meant."""

    class ToPublisher(httpx.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            url = httpx.URL(publisher.root).copy_with(raw_path=request.url.raw_path)
            return await super().handle_async_request(httpx.Request("GET", url, headers=request.headers))

    client = httpx.AsyncClient
    monkeypatch.setattr(httpx, "AsyncClient", lambda **given: client(**given, transport=ToPublisher()))
    return publisher


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(fetch, "FIRST_PAUSE", 0.01)


@pytest.fixture(autouse=True)
def _in_march(calendar):
    calendar.day = "2026-03-02"


@pytest.fixture
def address(library, publisher, calendar):
    """Of the document `tide faq-1`, which was added a week ago."""
    url = publisher.publish(tide_faq("Version 1, 1 March 2026"))
    library.ok("add", url, "--game", "tide", "--edition", "1", "--title", "FAQ")
    library.build()
    calendar.day = "2026-03-09"
    return url
