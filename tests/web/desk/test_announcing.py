"""A Discord channel, played by a stand-in, is told what is new."""

import json
from functools import partial
from types import SimpleNamespace

import httpx
import pytest

from kb.team.store import TeamStore
from kb.web.desk import announcing
from kb.web.discord import registration
from tests.desk import Browser

SECRET = "ZSECRET-token_1"
ADDRESS = f"https://discord.com/api/webhooks/42/{SECRET}"


@pytest.fixture
def channel(desk, monkeypatch, calendar):
    """The server stops while the channel is told, so that only this process ever posts, and only to the stand-in."""
    own = SimpleNamespace(posts=[], replies=[], now=0)

    def discord(request):
        reply = own.replies.pop(0) if own.replies else httpx.Response(204)
        if isinstance(reply, Exception):
            raise reply
        assert str(request.url) == f"http://127.0.0.1/api/webhooks/42/{SECRET}"
        own.posts += [json.loads(request.content)] if reply.is_success else []
        return reply

    def drain(announcer=None):
        announcer = announcer or announcing.Announcer(TeamStore(desk.sources), desk.db, desk.public)
        before = len(own.posts)
        while pause := announcer.announce():
            own.now += pause
        return [json.dumps(post, ensure_ascii=False) for post in own.posts[before:]]

    monkeypatch.setattr(registration, "API", "http://127.0.0.1/api")
    monkeypatch.setattr(announcing, "time", SimpleNamespace(monotonic=lambda: own.now))
    monkeypatch.setattr(httpx, "Client", partial(httpx.Client, transport=httpx.MockTransport(discord)))
    own.drain = drain
    return own


def connect(desk, address):
    desk.owner.open("/desk/settings")
    return desk.owner.press("Connect", webhook=address)


@pytest.mark.parametrize(
    "address",
    ["", "https://example.org/api/webhooks/1/a", "https://discord.com.example/api/webhooks/1/a", f"{ADDRESS}/../../x"],
)
def test_only_discords_own_address_is_taken(desk, address):
    assert (connect(desk, address).status_code, desk.sql("SELECT * FROM webhook")) == (400, [])
    assert SECRET not in desk.owner.reply.text


def test_each_item_is_posted_once_through_failures_and_the_address_stays_secret(desk, channel, calendar):
    old = desk.editor.publish(question="Is this old news?")
    assert "A channel is connected" in connect(desk, ADDRESS).text
    assert (
        SECRET
        not in desk.owner.reply.text + desk.owner.get("/desk/log").text + Browser(desk).get("/-/metadata.json").text
    )
    assert [path.name for path in desk.root.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()] == [
        "team.db"
    ]
    kept = desk.sql("SELECT address FROM webhook")[0][0]
    desk.owner.press("Disconnect")

    ruling = desk.editor.publish(question="May @everyone board?", date="2026-07-10")
    desk.editor.open("/desk/new", correct=old)
    desk.editor.press("Publish", withdrawn="on", reason="It was wrong.")
    desk.kill()
    desk.sql(f"INSERT INTO webhook (address) VALUES ('{kept}')")
    channel.replies += [
        httpx.ConnectError(ADDRESS),
        httpx.Response(429, headers={"retry-after": "7"}),
        httpx.Response(500),
    ]
    withdrawn, coming = channel.drain()
    assert ("Withdrawn" in withdrawn, "It was wrong" in withdrawn) == (True, True)
    assert ("Coming, from 10 July" in coming, f"{desk.public}/r/{ruling}" in coming) == (True, True)
    assert [post["allowed_mentions"] for post in channel.posts] == [{"parse": []}] * 2
    assert channel.drain() == []

    calendar.day = "2026-07-10"
    channel.replies.append(httpx.Response(404))
    announcer = announcing.Announcer(TeamStore(desk.sources), desk.db, desk.public)
    announcer.announce()
    assert "no longer has that webhook" in desk.sql("SELECT failure FROM webhook")[0][0]
    (issued,) = channel.drain(announcer)
    assert ("**Issued**" in issued, desk.sql("SELECT failure FROM webhook")) == (True, [(None,)])
