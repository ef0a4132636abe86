"""`kb discord register`, against a stand-in for Discord's API."""

import json
from functools import partial

import httpx
import pytest
from click.testing import CliRunner

from kb.cli import main
from kb.web.discord import registration
from tests.web.discord.driver import PUBLIC_KEY

TOKEN = "not.a-real.token"
APPLICATION = {"id": "42", "name": "Club rulings", "verify_key": PUBLIC_KEY, "flags": 0}


@pytest.fixture
def register(monkeypatch):
    def run(api, token=TOKEN):
        monkeypatch.setattr(registration, "API", "http://127.0.0.1/api")
        monkeypatch.setattr(httpx, "Client", partial(httpx.Client, transport=httpx.MockTransport(api)))
        result = CliRunner().invoke(main, ["discord", "register"], env={"KB_DISCORD_TOKEN": token})
        assert "a-real" not in result.output
        return result

    return run


def test_it_adds_the_one_command_and_leaves_the_others(register):
    requests = []

    def api(request):
        requests.append(request)
        return httpx.Response(200, json=APPLICATION) if request.method == "GET" else httpx.Response(201, json={})

    result = register(api, f"{TOKEN}\n")
    assert result.exit_code == 0
    assert all(words in result.stdout for words in ("Club rulings", PUBLIC_KEY, "client_id=42"))
    assert [(request.method, request.url.path) for request in requests] == [
        ("GET", "/api/applications/@me"),
        ("POST", "/api/applications/42/commands"),
    ]
    assert {request.headers["authorization"] for request in requests} == {f"Bot {TOKEN}"}
    command = json.loads(requests[1].content)
    (option,) = command["options"]
    assert (command["name"], option["name"], option["autocomplete"]) == ("ruling", "question", True)
    assert all(0 < len(described["description"]) <= 100 for described in (command, option))


@pytest.mark.parametrize(
    ("response", "told"),
    [
        (httpx.Response(401, json={"message": "401: Unauthorized"}), "does not accept the token in KB_DISCORD_TOKEN"),
        (httpx.Response(429, json={"message": "Slow down.", "retry_after": 6.5}), "Try again in 6.5 seconds"),
        (httpx.Response(429, text="<html>"), "Try again later"),
        (httpx.Response(400, json={"message": "Too many commands"}), "Discord answered 400: Too many commands"),
        (httpx.Response(502, text="<html>"), "Discord answered 502: Bad Gateway"),
    ],
)
def test_a_refusal_names_its_cause(register, response, told):
    result = register(lambda request: response if request.method == "POST" else httpx.Response(200, json=APPLICATION))
    assert (result.exit_code, result.stdout) == (1, "")
    assert told in result.stderr


def test_a_login_page_is_not_taken_for_discord(register):
    assert "not Discord's" in register(lambda request: httpx.Response(200, text="<html>Sign in")).stderr


@pytest.mark.parametrize("error", [httpx.ConnectError("No route to host"), httpx.ReadTimeout("")])
def test_no_network_is_said_plainly(register, error):
    def api(request):
        raise error

    assert "Can't reach Discord" in register(api).stderr


@pytest.mark.parametrize(("token", "told"), [(None, "Set KB_DISCORD_TOKEN"), (f"{TOKEN}\né", "no token has")])
def test_without_a_token_nothing_is_sent(register, token, told):
    assert told in register(lambda request: pytest.fail("a request was sent"), token).stderr
