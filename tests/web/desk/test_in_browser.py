"""From a player's question to a ruling in force, in real browsers, on a public server behind HTTPS."""

import re
import subprocess

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.chromium import hosting
from tests.desk import Club
from tests.driver import ROOT, follow, go, ready
from tests.tls import https_proxy

QUESTION, ANSWER = "May a Salt Barge tow a Dawn Ferry through fog?", "No. Both must anchor until the fog lifts."
ASKED = "can my barge pull the ferry when it is foggy"


@pytest.fixture
def club(tmp_path):
    with https_proxy(lambda: own.port) as address:
        own = Club(tmp_path, f"{address}/rulings")
        with own.running():
            yield own


@pytest.fixture
def visit(club, phone):
    def open_page(path="", **options):
        return ready(phone(club.public, path, ignore_https_errors=True, service_workers="block", **options))

    return open_page


def press(page, name):
    return follow(
        page,
        page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).first,
    )


def owner_who_lets_players_ask(club, visit, **options):
    owner = press(visit(club.invitation("Olga"), **options), "Sign in as Olga")
    press(owner, "Settings").get_by_label("Name", exact=True).fill("Harbour Committee")
    owner.get_by_label("Players may ask").check()
    return press(owner, "Save")


def invite(owner, name, role):
    press(owner, "People").get_by_label("Name").fill(name)
    owner.locator("[name=role]").first.select_option(role)
    return press(owner, "Invite").get_by_label("Or paste this code").input_value()


def signed_in(visit, code):
    page = press(visit(), "Team sign-in")
    page.get_by_label("Paste your invitation").fill(code)
    return press(page, "Sign in")


def ask(player):
    go(player, f"search?q={ASKED}&game=harbour")
    return press(press(player, "Ask the rules team"), "Send the question")


def test_a_player_asks_an_author_drafts_an_editor_publishes_and_on_its_day_it_is_everywhere(club, visit, phone):
    owner = owner_who_lets_players_ask(club, visit)
    author, editor = (signed_in(visit, invite(owner, *who)) for who in (("Arun", "author"), ("Edna", "editor")))
    player = ask(visit())
    expect(player.locator("h1")).to_have_text("Your question is waiting")

    press(press(go(author, "desk"), "1 question from players"), "Write a new ruling")
    expect(author.get_by_role("textbox", name="Question", exact=True)).to_have_value(ASKED)
    author.get_by_role("textbox", name="Question", exact=True).fill(QUESTION)
    author.get_by_role("textbox", name="Answer", exact=True).fill(ANSWER.replace("anchor", "**anchor**"))
    for typed, name in (("sal", "Salt Barge"), ("daw", "Dawn Ferry")):
        author.get_by_role("textbox", name="About").press_sequentially(typed)
        author.get_by_role("button", name=name, exact=True).click()
    preview = author.get_by_label("Preview", exact=True)
    expect(preview).to_contain_text("Filed under Salt Barge; Dawn Ferry")
    expect(preview.locator(".card strong")).to_have_text("anchor")
    expect(preview).to_contain_text("Similar rulings")
    press(author, "Propose")

    follow(editor, go(editor, "desk").get_by_role("link", name=QUESTION))
    editor.get_by_label("Counts from").fill("2026-07-10")
    expect(press(editor, "Publish").get_by_role("status").first).to_contain_text("It counts from 10 July 2026")
    subprocess.run(club.command("site", club.root / "www" / "club", "--db", club.db), cwd=ROOT, check=True)

    def check_everywhere(page, is_in_force):
        for path in ("s/harbour-card-salt-barge", "s/harbour-card-dawn-ferry", "search?q=tow+through+fog&game=harbour"):
            entries = go(page, path).locator("main .entry")
            expect(entries.first).to_be_visible()
            expect(entries.filter(has_text=ANSWER)).to_have_count(int(is_in_force))

    def title_in_feed():
        titles = re.findall("<title>(.*)</title>", player.request.get("g/harbour/changes.atom").text())
        (title,) = [title for title in titles if QUESTION in title]
        return title

    expect(go(player, player.url).locator("main")).to_contain_text("Coming")
    check_everywhere(player, is_in_force=False)
    assert "Coming, from 10 July 2026" in title_in_feed()

    club.turn_to("2026-07-10")
    follow(player, press(go(player, ""), "Your questions").get_by_role("link", name=ASKED))
    expect(player.locator(".entry.card")).to_contain_text(ANSWER)
    expect(player.locator(".entry.card")).to_contain_text("Harbour Committee")
    expect(player.locator("main")).not_to_contain_text("Coming")
    check_everywhere(player, is_in_force=True)
    assert "Issued" in title_in_feed()
    expect(go(player, "new").locator("main")).to_contain_text(QUESTION)
    with hosting(club.root / "www") as address:
        static = phone(f"{address}/club")
        for day, is_in_force in (("2026-07-09", False), ("2026-07-10", True)):
            static.clock.set_fixed_time(f"{day}T12:00")
            check_everywhere(static, is_in_force)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_desks_pages_fit_a_phone_and_are_accessible(club, visit, scheme):
    options = {"color_scheme": scheme, "bypass_csp": True, "width": 320}
    owner = owner_who_lets_players_ask(club, visit, **options)
    private_link = ask(visit(**options)).url
    press(press(go(owner, "desk"), "1 question from players"), "Write a new ruling")
    owner.get_by_role("textbox", name="Answer", exact=True).fill("No. " + "Long" * 40)
    draft = press(owner, "Save").url
    pages = ["desk", "desk/questions", "desk/log", "desk/settings", "desk/people", "desk/account", "sign-in", "ask"]
    for path in (*pages, draft, private_link, club.invitation("Arun"), "search?q=fog&game=harbour"):
        go(owner, path)
        assert owner.evaluate("document.documentElement.scrollWidth") <= 320, path
        assert Axe().run(owner).response["violations"] == [], path
