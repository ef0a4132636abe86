"""Who may write what."""

import re
import sqlite3
from contextlib import closing

import pytest

from kb.web.team.routes import ROUTES
from tests.judges import BRIDGE, EVENT, OTHER, Phone, player, signed_in, tournament

HERE = f"/e/{EVENT}"
EVERYONE = ("stranger", "player", "judge of another event", "revoked judge", "judge", "head judge")
HEAD, TEAM = {"head judge"}, {"judge", "head judge"}
WRITES = [
    ("calls", BRIDGE, TEAM),
    ("calls.json", BRIDGE, TEAM),
    ("log", {"approve": "{call}"}, HEAD),
    ("log", {"withdraw": "{call}"}, HEAD),
    ("log", {"dismiss": "{question}"}, HEAD),
    ("team", {"revoke": "{judge}"}, HEAD),
    ("team", {"device": "{device}"}, HEAD),
    ("team", {"approval": "at-once"}, HEAD),
    ("invite", {"name": "Guest", "head": "on"}, HEAD),
    ("sign-out", {}, TEAM),
    ("join/wrong", {}, set()),
]


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    scratch = tournament(tmp_path_factory.mktemp("cup"))
    with scratch.serving() as scratch.site:
        for event in (EVENT, OTHER):
            scratch.ok("team open", event, "--public-url", scratch.site)
        yield scratch


def sql(cup, query):
    with closing(sqlite3.connect(cup.sources / ".team/team.db")) as db, db:
        return db.execute(query).fetchall()


def stored(cup):
    """All but what filing changes by itself."""
    tables = ("teams", "roles", "invitations", "sign_ins", "questions")
    return [sql(cup, "SELECT id, status FROM calls"), *(sql(cup, f"SELECT * FROM {table}") for table in tables)]


def visitor(cup, who, number):
    name = f"{who} {number}"
    if who == "stranger":
        return Phone(cup.site, address=f"127.0.1.{number + 1}")
    if who == "player":
        return player(cup.site)
    if who == "judge of another event":
        return signed_in(cup, cup.site, name, "--head", event=OTHER)
    phone = signed_in(cup, cup.site, name, *(() if who == "judge" else ("--head",)))
    if who == "revoked judge":
        cup.ok("team revoke", EVENT, name)
    return phone


def test_the_table_has_every_writing_route():
    writing = [pattern for pattern, methods in ROUTES if "POST" in methods]
    assert [pattern for pattern in writing if not any(re.match(pattern, f"{HERE}/{w[0]}") for w in WRITES)] == []


@pytest.mark.parametrize("who", EVERYONE)
@pytest.mark.parametrize(("number", "write"), list(enumerate(WRITES)), ids=[f"{w[0]} {[*w[1]][:1]}" for w in WRITES])
def test_each_writing_route_against_each_visitor(cup, who, number, write):
    path, fields, allowed = write
    sql(cup, "UPDATE teams SET needs_approval = 1")
    colleague = signed_in(cup, cup.site, f"Colleague {who} {number}")
    colleague.finds(f"xylophone {who} {number}")
    ids = {
        "call": colleague.record(question=f"May {who} {number} pass?").json()["call"],
        "question": sql(cup, "SELECT max(id) FROM questions")[0][0],
        "device": sql(cup, "SELECT max(id) FROM sign_ins")[0][0],
        "judge": sql(cup, "SELECT max(id) FROM people")[0][0],
    }
    phone = visitor(cup, who, number)
    before = stored(cup)
    said = {name: value.format(**ids) for name, value in fields.items()}
    reply = phone.submit(f"{HERE}/{path}", key=f"{who} {number}", **said)
    assert (reply.status_code, stored(cup) != before) == ((200, True) if who in allowed else (403, False))


@pytest.mark.parametrize("who", EVERYONE)
def test_who_may_read_the_judges_pages(cup, who):
    phone = visitor(cup, who, 50)
    pages = {"calls": TEAM, "calls.json": TEAM, "log": HEAD, "log.csv": HEAD, "team": HEAD, "invite": HEAD}
    replies = {path: phone.get(f"{HERE}/{path}") for path in pages}
    assert {path: reply.status_code for path, reply in replies.items()} == {
        path: 200 if who in allowed else 403 for path, allowed in pages.items()
    }
    assert all("no-store" in reply.headers["cache-control"] for reply in replies.values())


def test_a_head_judge_can_write_nothing_else(cup):
    head = visitor(cup, "head judge", 60)
    assert head.submit("/search").status_code == head.submit(HERE).status_code == 405
    assert head.get("/kb", params={"sql": "select 1"}).status_code == 403
    stranger = signed_in(cup, cup.site, "Elsewhere", event=OTHER)
    call = stranger.record().json()["call"]
    before = stored(cup)
    assert head.submit(f"{HERE}/log", approve=call).status_code == 400
    head.submit(f"{HERE}/team", revoke=sql(cup, "SELECT max(id) FROM people")[0][0])
    assert stored(cup) == before


def test_a_post_from_another_site_is_refused(cup):
    judge = visitor(cup, "judge", 70)
    before = stored(cup)
    assert judge.post(f"{HERE}/calls", data=BRIDGE).status_code == 403
    assert judge.post(f"{HERE}/calls", data={**BRIDGE, "csrftoken": "guess"}).status_code == 403
    assert stored(cup) == before


def test_guessing_is_limited_by_address(cup):
    guesser, link = Phone(cup.site, address="127.0.2.1"), cup.ok("team invite", EVENT, "Late").stdout.strip()
    assert [guesser.get(f"{HERE}/join/{n}").status_code for n in range(12)] == [403] * 10 + [429] * 2
    assert guesser.get(link).headers["retry-after"] == "60"
    assert "signed in as Late" in re.sub("</?b>", "", Phone(cup.site, address="127.0.2.2").join(link).text)


def test_posting_is_limited_by_judge(cup):
    hasty, other = visitor(cup, "judge", 80), visitor(cup, "judge", 81)
    assert [hasty.submit(f"{HERE}/calls.json", **BRIDGE).status_code for _ in range(61)] == [200] * 60 + [429]
    assert other.record().status_code == 200


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"question": "q" * 2001}, "The question: at most 2,000 characters"),
        ({"answer": "a" * 4001}, "The call: at most 4,000 characters"),
        ({"table": "7" * 21}, "Table: at most 20 characters"),
        ({"answer": " \u200b\n"}, "say what was ruled"),
        ({"question": ""}, "say what was asked"),
    ],
)
def test_a_call_beyond_a_limit_is_refused_by_name_and_its_words_are_kept(cup, fields, message):
    judge = visitor(cup, "judge", 90)
    reply = judge.submit(f"{HERE}/calls", **{**BRIDGE, "round": "final", **fields})
    assert (reply.status_code, message in reply.text, 'value="final"' in reply.text) == (400, True, True)


def test_the_longest_call_fits_and_a_larger_request_is_not_read(cup):
    judge = visitor(cup, "judge", 100)
    assert judge.record(question="𠮷" * 2000, answer="𠮷" * 4000).status_code == 200
    assert judge.submit("/search", filler="x" * 256_000).status_code == 413
    assert judge.post(f"{HERE}/calls", content=iter([b"answer=", b"x" * 256_000])).status_code == 413
