"""Who is answered, and how the endpoint is set up."""

import asyncio
import json
import threading

import httpx
import pytest
from nacl.signing import SigningKey

from kb.web.discord import interactions
from kb.web.hosting import discord_endpoint
from tests.web.discord.driver import PATH, PUBLIC_KEY, PUBLIC_URL, Discord, Reply, command, settings_file, signed

PING = b'{"type": 1}'


@pytest.fixture(scope="module")
def discord(club):
    return Discord(club, game="lanternfall", edition="1")


def test_it_is_off_until_it_is_set_up(club):
    assert club.get(PATH).status_code == 404
    assert asyncio.run(club.datasette.client.post(PATH, content=PING, headers=signed(PING))).status_code == 404


def test_a_ping_is_answered_and_only_by_post(discord):
    assert discord.post(PING).json() == {"type": 1}
    assert asyncio.run(discord.datasette.client.get(PATH)).status_code == 405


@pytest.mark.parametrize(
    "headers",
    [
        lambda body: {},
        lambda body: signed(body, SigningKey.generate()),
        lambda body: signed(body + b" "),
        lambda body: signed(body, age=3600),
        lambda body: signed(body, age=-3600),
        lambda body: {**signed(body), "x-signature-timestamp": signed(body, age=5)["x-signature-timestamp"]},
        lambda body: {**signed(body), "x-signature-timestamp": b"\xff"},
        lambda body: {**signed(body), "x-signature-ed25519": "not hex"},
        lambda body: {**signed(body), "x-signature-ed25519": "abcd"},
        lambda body: {**signed(body), "x-signature-ed25519": "00" * 64},
        lambda body: {"x-signature-ed25519": signed(body)["x-signature-ed25519"]},
    ],
)
def test_a_bad_signature_gets_401(discord, headers):
    for body in (PING, json.dumps(command("Dogged")).encode()):
        response = discord.post(body, headers(body))
        assert response.status_code == 401
        assert "Dogged" not in response.text


def test_a_large_body_is_refused_before_it_is_all_read(discord):
    sent = []

    async def chunks():
        for _ in range(1000):
            sent.append(1)
            yield b" " * 10_000

    assert discord.post(chunks(), {}).status_code == 413
    assert len(sent) < 30


@pytest.mark.parametrize(
    "body",
    [b"", b"\xff", b"[]", b"{}", b"[" * 9000, b'{"type": 99}', b'{"type": 2, "data": {"options": 7}}',
     b'{"type": 2, "data": {"name": "\\ud800"}}'],
    ids=range(8),
)  # fmt: skip
def test_a_signed_body_that_is_no_interaction_gets_400(discord, body):
    assert discord.post(body).status_code == 400


@pytest.mark.parametrize(
    ("interaction", "told"),
    [
        ({"type": 2, "data": {"name": "roll", "options": [{"name": "dice", "value": 2}]}}, "answers only /ruling"),
        ({"type": 2, "data": {"name": "ruling"}}, "Type a question"),
        ({"type": 3}, "Type a question"),
        (command(7), "Type a question"),
        (command("  "), "Type a question"),
        (command("fog " * 200), "at most 400 characters"),
    ],
)
def test_what_cannot_be_answered_is_said_to_the_asker_alone(discord, interaction, told):
    reply = Reply(discord.send(interaction))
    assert reply.is_private
    assert told in reply.text


def test_a_slow_reply_says_so_in_time_and_the_next_is_whole(discord, monkeypatch):
    loaded, respond = threading.Event(), interactions.respond
    with monkeypatch.context() as slow:
        slow.setattr(discord_endpoint, "DEADLINE", 0.01)
        slow.setattr(interactions, "respond", lambda *args: loaded.wait() and respond(*args))
        try:
            reply, choices = discord.ask("Dogged"), discord.suggest("Dog")
        finally:
            loaded.set()
    assert reply.is_private
    assert reply.says("still loading", PUBLIC_URL)
    assert choices == {}
    assert discord.ask("Dogged").says("until the round ends")


@pytest.mark.parametrize(
    "rules",
    [
        lambda allow: {"allow": allow},
        lambda allow: {"databases": {"kb": {"allow": allow}}},
        lambda allow: {"databases": {"kb": {"tables": {"entries": {"allow": allow}}}}},
    ],
)
def test_a_private_site_answers_only_the_servers_that_it_allows(club, rules):
    discord = Discord(club, rules({"id": "*", "discord_server": ["7"]}), game="lanternfall")
    assert discord.post(PING).json() == {"type": 1}
    assert discord.ask("Dogged", server="7").says("phase ends")
    for server in ("8", None):
        reply = discord.ask("Dogged", server)
        assert reply.is_private
        assert reply.text == "These rulings are private, and may not be shown here."
        assert discord.suggest("Dog", server) == {}


def test_each_server_has_its_game_and_edition_and_the_rest_have_the_default(club):
    servers = {20: {"game": "Lanternfall", "edition": 2}, 30: {}}
    discord = Discord(club, servers=servers, game="lanternfall", edition=1)
    assert discord.ask("Dogged", "20").says("Lanternfall 2", "phase ends")
    assert discord.ask("Dogged", "30").says("All games")
    for server in ("10", None):
        assert "phase ends" not in discord.ask("Dogged", server).text


@pytest.mark.parametrize(
    ("playing", "told"),
    [
        ({"game": "chess"}, "There is no game 'chess' here. The games are: lanternfall"),
        ({"game": "lanternfall", "edition": 9}, "has no edition '9' here. Its editions are: 1, 2"),
        ({"game": "lanternfall", "event": "winter"}, "has no event 'winter'"),
    ],
)
def test_a_setting_that_the_library_lacks_is_named(club, playing, told):
    discord = Discord(club, **playing)
    reply = discord.ask("Dogged")
    assert reply.is_private
    assert reply.says("correct its Discord settings", told)
    assert discord.suggest("Dog") == {}


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"format": 2}, "Upgrade rulings-kb"),
        ({"public_key": "a.secret.token"}, "public_key: must be the application's public key"),
        ({"token": "a.secret.token"}, "token: not a known key"),
        ({"servers": {"Our club": {}}}, "servers.Our club: must be a server's id"),
        ({"default": {"edition": 1}}, "needs a `game`"),
        ({"default": {"game": "g", "edition": 1, "event": "e"}}, "leave out `edition`"),
    ],
)
def test_a_mistake_in_the_settings_stops_the_server(club, tmp_path, monkeypatch, settings, told):
    monkeypatch.setenv("KB_DISCORD_SETTINGS", str(settings_file(tmp_path, **settings)))
    said = club.fails("serve", "--port", "0", "--public-url", PUBLIC_URL)
    assert told in said
    assert "secret" not in said


def test_the_server_needs_the_file_and_a_public_address(club, tmp_path, monkeypatch):
    monkeypatch.setenv("KB_DISCORD_SETTINGS", str(tmp_path / "discord.yml"))
    assert "discord.yml, which can't be read" in club.fails("serve", "--port", "0")
    settings_file(tmp_path)
    assert "Give --public-url" in club.fails("serve", "--port", "0")


def test_kb_serve_answers_whether_a_proxy_keeps_or_strips_the_sub_path(club, tmp_path, monkeypatch):
    monkeypatch.setenv("KB_DISCORD_SETTINGS", str(settings_file(tmp_path, public_key=PUBLIC_KEY.upper())))
    body = json.dumps(command("Dogged")).encode()
    with club.serving("--public-url", PUBLIC_URL) as address, httpx.Client(trust_env=False, timeout=60) as client:
        for path in (PATH, f"/rulings{PATH}"):
            reply = Reply(client.post(address + path, content=body, headers=signed(body)).json())
            assert reply.links
            assert all(link.startswith(PUBLIC_URL) for link in reply.links)
            assert client.post(address + path, content=body).status_code == 401
