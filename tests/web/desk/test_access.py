"""Each route that writes, against each role, a stranger and someone who was revoked."""

import re
from itertools import count

import pytest

from kb.web.hosting.team_pages import ROUTES
from tests.desk import BARGE, Browser
from tests.driver import faq

ROLES = {
    "owner": ("owner", None),
    "editor": ("editor", "harbour"),
    "editor of another game": ("editor", "lanternfall"),
    "author": ("author", None),
    "author of another game": ("author", "lanternfall"),
    "judge": ("judge", None),
    "revoked": ("owner", None),
}
EVERYONE = {*ROLES, "stranger"}
OWNER, EDITORS = {"owner"}, {"owner", "editor"}
AUTHORS, SIGNED_IN = EDITORS | {"author"}, set(ROLES) - {"revoked"}
DOCUMENT, EVENT = "/edit/library/harbour/rules-1", "/edit/events/harbour/cup"
RULING = {**BARGE, "date": "2026-07-01"}
# An allowed visitor gets 200, or 400 if the form is incomplete on purpose. Others get 403, and change nothing.
WRITES = [
    ("/join/{code}", {}, EVERYONE),
    ("/e/harbour/cup/join/{code}", {}, EVERYONE),
    ("/sign-in", {"code": "{code}"}, EVERYONE),
    ("/join/wrong", {}, set()),
    ("/ask", {"play": "harbour/1", "question": "Why {n}?"}, EVERYONE),
    ("/desk/drafts/{n}", {**RULING, "do": "propose"}, AUTHORS),
    ("/desk/drafts/{draft}", {"do": "comment", "comment": "Yes {n}", **RULING, "revision": "1"}, AUTHORS),
    ("/desk/drafts/{draft}", {"do": "discard", "confirmed": "yes", "revision": "1"}, EDITORS),
    ("/desk/drafts/{n}/publish", RULING, EDITORS),
    ("/desk/drafts/{draft}/publish", {**RULING, "play": "lanternfall/1", "about": "", "revision": "1"}, OWNER),
    ("/desk/preview", RULING, AUTHORS),
    ("/desk/questions", {"game": "harbour", "asked-1": "on", "do": "reopen"}, EDITORS),
    ("/desk/also-asked/{ruling}", {"questions": "Why {n}?"}, EDITORS),
    ("/desk/account", {}, SIGNED_IN),
    ("/desk/people", {"name": "Guest {n}", "role": "owner"}, OWNER),
    ("/desk/settings", {"name": "Team {n}", "asking": "on"}, OWNER),
    ("/desk/settings", {"webhook": "", "disconnect": "yes"}, OWNER),
    ("/edit", {}, EDITORS | {"editor of another game"}),
    ("/edit/undo", {"publication": "harbour.rules-1.0."}, EDITORS),
    ("/edit/library/harbour", {"name": "Harbour"}, EDITORS),
    (DOCUMENT, {"authority": "nobody's"}, EDITORS),
    ("/edit/library/harbour/cards-1/fields", {}, EDITORS),
    (f"{DOCUMENT}/reading", {}, EDITORS),
    (f"{DOCUMENT}/remove", {"version": "none"}, EDITORS),
    (f"{DOCUMENT}/purge", {}, EDITORS),
    (f"{DOCUMENT}/restore", {}, EDITORS),
    ("/edit/events", {"play": "harbour/1"}, EDITORS),
    (EVENT, {}, EDITORS),
    (f"{EVENT}/hall", {}, EDITORS),
    ("/edit/{upload}", {}, EDITORS),
    ("/edit/{upload}/place", {}, EDITORS),
    ("/edit/{upload}/fields", {}, EDITORS),
    ("/edit/{upload}/preview", {}, EDITORS),
    ("/edit/{upload}/discard", {}, EDITORS),
    ("/edit/{upload}/publish", {}, EDITORS),
    ("/e/harbour/cup/calls", {"question": "Why {n}?", "answer": "So."}, EDITORS | {"judge"}),
    ("/e/harbour/cup/log", {"dismiss": "1"}, EDITORS),
    ("/e/harbour/cup/team", {"approval": "needed"}, EDITORS),
    ("/e/harbour/cup/invite", {"name": "Guest {n}"}, EDITORS),
    ("/e/harbour/cup/sign-out", {}, EDITORS | {"judge"}),
]
PAGES = {
    **dict.fromkeys(["/desk/people", "/desk/settings"], OWNER),
    **dict.fromkeys([DOCUMENT, EVENT, "/edit/{upload}/preview", "/desk/also-asked/{ruling}"], EDITORS),
    **dict.fromkeys(["/desk/drafts/{draft}", "/desk/new?replace={ruling}"], AUTHORS),
}
_numbers = count(1)


@pytest.fixture(scope="module")
def club(desk):
    desk.ok("team open", "harbour/cup", "--public-url", desk.public)
    Browser(desk).ask("Does a secret question float?")
    desk.ruling = desk.owner.finds("salt barge")[0]
    return desk


def visitor(club, who):
    if who == "stranger":
        return Browser(club)
    name = f"{who} {next(_numbers)}"
    browser = club.person(name, *ROLES[who])
    if who == "revoked":
        club.ok("people revoke", name)
    return browser


def things(club, wanted):
    """Those that a row names, each made afresh by a colleague."""
    made = {"n": next(_numbers), "ruling": club.ruling}
    if "{code}" in wanted:
        made["code"] = club.invitation(f"Invited {made['n']}").rpartition("/")[2]
    if "{draft}" in wanted:
        made["draft"] = visitor(club, "author").write("Save", date=RULING["date"]).url.path.rpartition("/")[2]
    if "{upload}" in wanted:
        editor = visitor(club, "editor")
        token = {"csrftoken": editor.cookies["ds_csrftoken"]}
        editor.reply = editor.post("/edit", data=token, files={"file": ("faq.md", faq((f"Is it {made['n']}?", "No.")))})
        made["upload"] = editor.reply.url.path.rpartition("/")[2]
        editor.press("Continue", game="Harbour", edition="1", title=f"FAQ {made['n']}")
        editor.press("Show", place="add")
    return made


def stored(club):
    """All but what the server changes by itself."""
    tables = "people roles invitations drafts comments asked activity teams".split()
    files = {
        path: content for path, content in club.files().items() if "cup" not in str(path.relative_to(club.sources))
    }
    uploads = {path: path.read_bytes() for path in club.root.glob("kb.db.private/uploads/*")}
    return files, uploads, club.sql("SELECT id FROM calls"), [club.sql(f"SELECT * FROM {table}") for table in tables]


def test_the_table_has_every_writing_route():
    paths = [re.sub(r"\{\w+\}", "1", path) for path, _, _ in WRITES]
    writing = [pattern for pattern, methods in ROUTES if "POST" in methods]
    assert [pattern for pattern in writing if not any(re.match(pattern, path) for path in paths)] == []


@pytest.mark.parametrize(("path", "fields", "allowed"), WRITES, ids=[f"{w[0]} {w[1].get('do', '')}" for w in WRITES])
def test_each_writing_route_against_each_visitor(club, path, fields, allowed):
    def attempt(browser, made):
        return browser.submit(path.format(**made), **{name: value.format(**made) for name, value in fields.items()})

    refused = {who: visitor(club, who) for who in EVERYONE - allowed}
    made = things(club, f"{path} {fields}")
    before = stored(club)
    assert {who: attempt(browser, made).status_code for who, browser in refused.items()} == dict.fromkeys(refused, 403)
    assert stored(club) == before
    for who in allowed:
        assert attempt(visitor(club, who), things(club, f"{path} {fields}")).status_code in (200, 400), who


def test_who_may_read_what(club):
    made = things(club, "{draft} {upload}")
    for who in EVERYONE:
        browser = visitor(club, who)
        replies = {path: browser.get(path.format(**made)) for path in PAGES}
        assert {path: reply.status_code for path, reply in replies.items()} == {
            path: 200 if who in allowed else 403 for path, allowed in PAGES.items()
        }, who
        assert all("no-store" in reply.headers["cache-control"] for reply in replies.values())
        assert ("secret question" in browser.get("/desk/questions").text) == (who in AUTHORS)
        assert ("towed through fog" in browser.get("/desk").text) == (who in AUTHORS)
