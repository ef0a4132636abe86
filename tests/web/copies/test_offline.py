"""A saved game with its server stopped, and a browser's pages against the server's."""

import os
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from benchmarks.chromium import hosting
from kb.web.copies import saving
from tests.driver import client_of, faq, follow, go, ready

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def save(page, game):
    go(page, "offline").locator(f"[data-save={game}] button").first.click()
    expect(page.locator(f"[data-save={game}]")).to_contain_text("Up to date as of just now", timeout=60_000)


@contextmanager
def copy_of_tide(phone, library, is_saved, **options):
    """A page of the static site; or, if `is_saved`, of a saved copy whose host has stopped."""
    with library.hosted("static") as site:
        page = phone(site, **options)
        if not is_saved:
            yield page
            return
        save(page, "tide")
    yield page
    phone.errors.clear()  # of the requests that the stopped host did not answer


def work_at_the_table(page, site, width):
    def fits():
        assert ready(page).evaluate("document.documentElement.scrollWidth") <= width

    go(page, "").get_by_label("Game and edition").select_option("lanternfall/1")
    page.get_by_label("Search the rulings").fill("can a relentles model be healed")
    follow(page, page.get_by_role("button", name="Search"))
    fits()
    expect(page.locator(".repaired")).to_contain_text("relentless")
    follow(page, page.locator(".entry a.open").first)
    fits()
    expect(page.locator(".card")).to_contain_text("only before he is slain")
    page.get_by_label("Share as").select_option("markdown")
    page.get_by_role("button", name="Share").click()
    expect(page.locator(".copied")).to_contain_text("Copied")
    assert f"<{site}/r/lanternfall-dogged-" in page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("link", name="Show the players").click()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    page.get_by_role("link", name="Close").click()
    page.get_by_role("link", name="Mend", exact=True).click()
    follow(page, page.get_by_role("dialog").get_by_role("link", name="All on Mend"))
    fits()
    follow(page, page.locator("ol.titles a", has_text="Dogged"))
    expect(page.locator("h1")).to_have_text("Mend against Dogged")
    expect(page.locator("main > .entry")).to_have_count(2)
    follow(page, page.get_by_role("link", name="Games"))
    follow(page, page.locator(".tiles a", has_text="Lanternfall"))
    follow(page, page.get_by_role("link", name="What changed from 1 to 2"))
    fits()
    expect(page.locator("main")).to_contain_text("He leaves when the phase ends")


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("kind", ["live", "static"])
def test_the_same_work_is_done_with_the_server_running_and_stopped(phone, club, kind, width):
    with club.hosted(kind) as site:
        page = phone(site, "", width, permissions=CLIPBOARD)
        work_at_the_table(page, site, width)
        save(page, "lanternfall")
        expect(page.locator(".is-offline")).to_have_count(0)
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    work_at_the_table(page, site, width)
    expect(page.locator(".is-offline")).to_contain_text("Your copy was up to date just now")
    expect(go(page, "briefing?game=lanternfall&edition=2&a=Dogged").locator(".item")).to_contain_text("phase ends")
    go(page, "e/lanternfall/summer")
    expect(go(page, f"r/{club.entry('thrown', version='1')['id']}").locator(".card > .answer")).to_contain_text("Yes")
    expect(go(page, "g/skyrace").locator("h1")).to_have_text("Not in your saved copy")
    assert phone.errors == []
    expect(go(page, "search?q=fog&game=all").locator("main")).to_contain_text("not saved on this device: skyrace")
    phone.errors.clear()  # the browser logs the one file that it could not get


def keep_date(path):
    """As some deployments do. The host then answers "not modified" for a file that has changed."""
    os.utime(path, (1_000_000_000, 1_000_000_000))


@pytest.fixture
def publish(library):
    def publish(answer, game="tide"):
        library.drop(f"{game}/faq.md", faq(("Do oars float?", answer)))
        library.build()
        library.ok("site", library.root / "www")
        keep_date(library.root / f"www/offline/{game}.json")
        return library.root / "www"

    return publish


def test_a_copy_that_is_known_to_be_behind_says_so_until_it_is_updated_and_reloaded(phone, publish):
    www = publish("Yes.")
    with hosting(www) as site:
        page = phone(site)
        save(page, "tide")
        publish("No.")
        good = (www / "offline/tide/copy.json").read_bytes()
        (www / "offline/tide/copy.json").write_text("<h1>Log in to the hall’s Wi-Fi</h1>")
        row = go(page, "offline/").locator("[data-save]")
        expect(row).to_contain_text("newer version. The update failed", timeout=60_000)
    expect(go(page, "search?q=oars").locator(".answer")).to_contain_text("Yes")
    expect(page.locator(".banners")).to_contain_text("Your copy of Tide is out of date")
    expect(page.locator(".banners")).not_to_contain_text("up to date")
    expect(page.locator(".banners")).to_contain_text("The site can’t be reached", timeout=60_000)
    (www / "offline/tide/copy.json").write_bytes(good)
    keep_date(www / "offline/tide/copy.json")
    with hosting(www, int(site.rpartition(":")[2])):
        page.get_by_role("button", name="Try again").click()
        expect(page.locator(".banners")).to_contain_text("A newer version is saved", timeout=60_000)
    page.clock.set_fixed_time("2099-01-01")
    expect(follow(page, page.get_by_role("button", name="Reload")).locator(".answer")).to_contain_text("No")
    expect(page.locator(".copy-state")).to_contain_text("days ago")


def test_removing_a_copy_asks_first(phone, publish):
    with hosting(publish("Yes.")) as site:
        page = phone(site)
        save(page, "tide")
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("button", name="Remove").click()
        expect(go(page, "offline/").locator("[data-save]")).to_contain_text("Saved for offline")
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Remove").click()
        expect(page.get_by_role("button", name="Save")).to_be_visible()


def test_a_game_too_large_to_save_is_refused_at_once(club, monkeypatch):
    monkeypatch.setattr(saving, "MOST_RENDERINGS", 10)
    assert "too large to save" in club.ok("site", club.root / "small").stderr
    assert not (club.root / "small/offline/lanternfall/copy.json").exists()
    assert (club.root / "small/offline/skyrace/copy.json").exists()


@pytest.fixture(scope="module")
def both(club):
    with (
        club.hosted("live") as live,
        club.hosted("static") as static,
        client_of(live) as client,
    ):
        yield client, static


@pytest.mark.parametrize(
    "asked",
    [
        "between?a=lanternfall-skill-dogged&b=Hawk’s eye&edition=1",
        "between?game=lanternfall&a=Relentless&b=Haste (spell)",
        "briefing?play=lanternfall/2&a=2 x Ferrymen (Relentless/2, hawks eye) - 45 pts&b=Oda the Loud; Stuborn, Haste",
        "briefing?play=lanternfall/2&a=Stubborn&b=Lamps",
        "briefing?play=lanternfall/2&a=Oda x2 78 pts MOV 10 INI 3 with Haste (spell)&b=2 Wagons 30, eye hawk's",
        "briefing?play=lanternfall/2&a_list=Horn 5%0AMand%0ABrass, Wagon%0ASpells: Night&b_list=IMP 20, Stuborn",
        "briefing?event=lanternfall/summer&a=Axe of the Dogged, Mend&b=Lamps",
        "briefing?play=lanternfall/1&a_list=Oda the Loud (Dogged)%0ABargees&b_list=Total: 300 points",
    ],
)
def test_a_browser_puts_together_the_page_that_the_server_would(phone, both, asked):
    def said(site):
        text = ready(phone(site, asked)).locator("main").inner_text()
        return " ".join(text.removeprefix("Lanternfall").removesuffix("The address of this pair").split())

    assert said(both[1]) == said(str(both[0].base_url).rstrip("/"))


def test_a_copy_suggests_as_you_type_and_admits_what_it_cannot_do(phone, both):
    page = ready(phone(both[1], "search/?game=lanternfall&as_of=2020-01-01"))
    expect(page.get_by_role("alert")).to_contain_text("can’t go back to 2020-01-01")
    page.get_by_label("Search the rulings").press_sequentially("relen")
    expect(page.locator("#suggestions li").first).to_contain_text("Dogged (Relentless)")
    expect(go(page, "search/?q=fog&game=lanternfall&edition=9").get_by_role("alert")).to_contain_text("no edition “9”")
    plain = phone(both[1], "search/?q=fog", java_script_enabled=False)
    expect(plain.get_by_role("link", name="Lanternfall FAQ")).to_be_visible()


@pytest.mark.parametrize("kind", ["live", "static"])
def test_without_the_model_no_question_is_singled_out(phone, library, kind):
    special = (
        "Does a hidden smuggler who rams a burning barge at night and then fails his nerve test give himself away?"
    )
    others = [("Does a smuggler pay the toll?", "Never."), ("Does ramming break an oar?", "On a 1.")]
    library.add(faq((special, "No."), *others, *((f"Who owns buoy {n}?", "The pilot.") for n in range(20))))
    library.build()
    with library.hosted(kind) as site:
        for query in ("can a smuggler be rammed", "hidden smuggler rams burning barge"):
            page = phone(site, f"search/?q={query}")
            expect(page.locator(".entry").first).to_contain_text(special)
            expect(page.locator("h1")).to_have_class("state is-likely")
