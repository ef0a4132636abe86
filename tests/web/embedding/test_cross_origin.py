"""Which replies another site may frame, and which its scripts may read."""

import asyncio

import pytest
from datasette.app import Datasette

from kb.web.copies import saving
from kb.web.hosting import team_pages
from kb.web.routes import ROUTES
from tests.crawl import crawl, example_of
from tests.driver import client_of
from tests.web.embedding.conftest import PUBLIC, published

ALLOWED = "access-control-allow-origin"
FORUM, LOCAL = {"origin": "https://forum.example"}, {"origin": "http://localhost:4000"}
PUBLIC_PATHS = [example_of(pattern) for pattern, _ in ROUTES]
OTHER_PATHS = [
    *(example_of(pattern) for pattern, _ in (*saving.ROUTES, *team_pages.ROUTES)),
    *("/kb", "/kb.db", "/kb.json", "/kb/entries.json", "/-/actor.json", "/discord/interactions", "/embed/x", "/x.json"),
    *("/desk/names.json", "/e/harbour/cup/calls.json", "/offline/harbour/copy.json"),
]


def refuses_frames(reply):
    policy = reply.headers["content-security-policy"]
    return reply.headers.get("x-frame-options") == "DENY" and "frame-ancestors *" not in policy


@pytest.mark.slow
@pytest.mark.parametrize("options", [("--public-url", "https://example.org"), ("--edit",)])
def test_over_every_route_only_the_frame_may_be_framed_and_only_public_json_read(port, options):
    with port.serving(*options) as address, client_of(address) as client:
        replies = {path: client.get(path, headers=FORUM) for path in (*PUBLIC_PATHS, *OTHER_PATHS)}
        own = [client.get(path) for path in OTHER_PATHS]  # under --edit, as the owner
        from_this_computer = client.get("/.json", headers=LOCAL)
    assert [path for path, reply in replies.items() if not refuses_frames(reply)] == ["/embed/"]
    assert all(refuses_frames(reply) and ALLOWED not in reply.headers for reply in own)
    readable = {path for path, reply in replies.items() if ALLOWED in reply.headers and "/static/" not in path}
    is_public = "--edit" not in options
    assert readable == {path for path in PUBLIC_PATHS if is_public and path.endswith((".json", "/health"))}
    assert (ALLOWED in from_this_computer.headers) == is_public
    assert not any("access-control-allow-credentials" in reply.headers for reply in replies.values())


def test_every_linked_page_refuses_frames(lanternfall):
    def get(path):
        reply = lanternfall.get(path)
        assert refuses_frames(reply), path
        return reply

    assert len(crawl(get)[0]) > 100


def test_json_is_readable_after_a_redirect_a_refusal_a_check_and_a_preflight(public):
    tag = public.get("/r/harbour-pier.json").headers["etag"]
    replies = [
        public.get("/g/harbour/rule/1.2.1.json", FORUM),
        public.get("/search.json?limit=x", FORUM),
        public.get("/r/harbour-pier.json", {**FORUM, "if-none-match": tag}),
        asyncio.run(public.datasette.client.options("/r/harbour-pier.json", headers=FORUM)),
    ]
    assert [(reply.status_code, reply.headers[ALLOWED]) for reply in replies] == [
        (s, "*") for s in (302, 400, 304, 204)
    ]


@pytest.mark.parametrize("public_url", [None, "http://192.168.1.20:8001"])
def test_without_a_public_address_only_pages_on_this_computer_may_read(port, public_url):
    site = published(port, public_url)
    for origin in ("https://forum.example", "null", "http://localhost.example", "http://localhost:1.example"):
        assert ALLOWED not in site.get("/.json", {"origin": origin}).headers
    reply = site.get("/.json", LOCAL)
    assert (reply.headers[ALLOWED], "Origin" in reply.headers["vary"]) == (LOCAL["origin"], True)


def test_a_site_behind_allow_rules_is_neither_read_nor_framed_even_by_its_members(port):
    site = published(port)
    metadata = {"allow": {"id": "judge"}, "plugins": {"rulings-kb": {"public_url": PUBLIC}}}
    site.datasette = Datasette([str(port.db)], metadata=metadata)
    judge = {**FORUM, "cookie": "ds_actor=" + site.datasette.sign({"a": {"id": "judge"}}, "actor")}
    reply = site.get("/r/harbour-pier.json", judge)
    assert (reply.status_code, ALLOWED in reply.headers) == (200, False)
    assert site.get("/embed/?of=/r/harbour-pier", judge).status_code == 403
    for path in ("/embed/names.json", "/sitemap.xml", "/r/harbour-pier/oembed.json"):
        assert site.get(path).status_code == 403
