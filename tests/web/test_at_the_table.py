"""A judge's tasks in a real browser, on the live site and on the static one."""

import gzip
import io

import pytest
import zxingcpp
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from tests.driver import follow, go, ready

DOGGED, EYE = "lanternfall-skill-dogged", "lanternfall-skill-hawks-eye"
# A link inside a sentence takes its size from the sentence.
SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, summary, select, input:not([type=checkbox])")]
  .filter((control) => control.checkVisibility() && !control.matches(".skip"))
  .filter((control) => getComputedStyle(control).display !== "inline")
  .filter((control) => control.getBoundingClientRect().height < 43.5).map((control) => control.outerHTML)"""


@pytest.fixture(scope="module", params=["live", "static"])
def site(request, club):
    with club.hosted(request.param) as address:
        yield address


@pytest.fixture(scope="module")
def every_kind_of_page(club):
    rulings = [club.entry(words)["id"] for words in ("be healed", "round ends", "douse")]
    return [
        *("", "search", "starred", "offline", "briefing", "between"),
        *(f"search?game=lanternfall&q={query}" for query in ("brass+horn+underwater", "lamp", "zeppelin")),
        *(f"r/{ruling}" for ruling in rulings),
        f"r/{rulings[0]}#show",
        f"s/{DOGGED}",
        f"between?a={DOGGED}&b={EYE}",
        "briefing?play=lanternfall/2&a_list=Ferrymen:+Dogged",
        f"briefing?play=lanternfall/2&a={DOGGED}&b={EYE}&b_unknown=Ferrymen",
        *(f"g/lanternfall{below}" for below in ("", "/skill", "/errata", "/index", "/glossary")),
        *("d/lanternfall/first", "p/lanternfall/2/31", "diff/lanternfall/1...2", "diff/lanternfall/2@1...2@2"),
        f"diff/lanternfall/2@1...2@2/{club.entry('thrown', version='2')['id']}",
        *("e/lanternfall/summer", "e/lanternfall/summer/poster"),
    ]


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 1280)])
def test_every_kind_of_page_fits_and_is_accessible(phone, site, every_kind_of_page, scheme, width):
    page, axe, faults = phone(site, "", width, color_scheme=scheme), Axe(), []
    is_live = not site.endswith("/club")
    own = ["kb", "kb/entries", "kb/entries/10000000", "kb/rulings_about?name=dogged", "nothing"] if is_live else []
    for path in (*every_kind_of_page, *own):
        found = axe.run(go(page, path)).response["violations"]
        faults += [(path, v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]
        faults += [(path, "scrolls sideways")] * (page.evaluate("document.documentElement.scrollWidth") > width)
        faults += [(path, small) for small in page.evaluate(SMALL_TARGETS) if not path.startswith("kb")]
        faults += [(path, "failed")] * page.locator("[role=alert]").count()
    assert faults == []
    phone.errors[:] = [error for error in phone.errors if not error.endswith("/nothing")]


def test_a_first_visit_to_a_ruling_is_small_and_asks_no_other_host(phone, whole_browser, site, club):
    page, requests = phone(site, "about:blank", browser=whole_browser), []
    page.on("requestfinished", lambda request: requests.append(request))
    go(page, f"r/{club.entry('be healed')['id']}").wait_for_load_state("networkidle")
    # As a host sends them: the tests' static one compresses nothing.
    bodies = sum(len(gzip.compress(request.response().body())) for request in requests if request.response().ok)
    assert bodies + sum(request.sizes()["responseHeadersSize"] for request in requests) < 40_000
    assert all(request.url.startswith(site) for request in requests)
    assert page.evaluate("navigator.serviceWorker.controller") is None


def test_the_keyboard_alone_searches_stars_and_shows_the_players(phone, site):
    page = ready(phone(site, "search?game=lanternfall&edition=1", 1280))

    def press(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent.trim()") == name:
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {name}")

    page.keyboard.press("/")
    page.keyboard.type("brass horn underwater")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    with page.expect_navigation():
        ready(page).locator(".entry a.open").first.press("Enter")
    ready(page)
    press("Show the players")
    expect(ready(page).get_by_role("img", name="QR code")).to_be_visible()
    expect(page.locator("header.site")).to_be_hidden()
    expect(page.locator(".source")).to_contain_text("Lanternfall FAQ")
    assert page.locator(".question").evaluate("e => parseFloat(getComputedStyle(e).fontSize)") > 30
    page.keyboard.press("Escape")
    expect(page.locator("header.site")).to_be_visible()
    press("Star")
    go(page, "starred")
    for shelf in ("starred", "recent"):
        expect(page.locator(f"[data-shelf={shelf}] a")).to_contain_text("Can it be blown underwater?")
    follow(page, page.locator("[data-shelf=starred] a")).get_by_role("button", name="Star", pressed=True).click()
    expect(go(page, "starred").get_by_text("Nothing is starred yet")).to_be_visible()


def test_a_page_shows_the_edition_that_was_last_picked(phone, site, club):
    page = ready(phone(site))
    page.get_by_label("Game and edition").select_option("lanternfall/2")
    expect(go(page, f"r/{club.entry('on a wagon')['id']}").locator(".card")).to_contain_text("Not confirmed for 2")
    expect(page.get_by_label("Game and edition")).to_have_value("lanternfall/2")
    expect(go(page, "?edition=1").locator("h1")).to_have_text("Find the ruling")
    expect(go(page, f"r/{club.entry('on a wagon')['id']}?edition=1").locator(".card")).not_to_contain_text("confirmed")


def test_an_events_link_sets_the_phone_until_it_leaves(phone, site, club):
    page, thrown = ready(phone(site, "e/lanternfall/summer")), f"r/{club.entry('thrown', version='1')['id']}"
    page.get_by_label("Search the rulings").fill("does rain put out a lamp")
    follow(page, page.get_by_role("button", name="Search"))
    expect(page.locator(".entry").first).to_contain_text("House ruling, not official")
    expect(page.locator(".entry").nth(1)).to_contain_text("Overridden at this event")
    expect(go(page, thrown).locator(".card > .answer")).to_contain_text("Yes")
    expect(page.locator("[data-at]")).to_be_visible()
    follow(page, page.get_by_role("link", name="Leave"))
    expect(go(page, thrown).locator(".card > .answer")).to_contain_text("No")
    expect(page.locator("[data-at]")).to_be_hidden()


def test_a_briefing_is_confirmed_remembers_a_troops_skills_and_prints(phone, site):
    page = phone(site, "about:blank")

    def paste(text):
        go(page, "briefing?game=lanternfall").locator("main [name=play]").select_option("lanternfall/2")
        page.locator("textarea[name=a_list]").fill(text)
        page.locator("input[name=b_list]").fill("Hawk's eye (skill)")
        page.keyboard.press("Enter")
        return follow(page, page.get_by_role("button", name="Check the lists")).get_by_label("Skills of Ferrymen")

    paste("3 Ferrymen 45 pts\nStubborn\nHorn").fill("Relentless, Juggling")
    expect(page.locator("textarea[name=a_list]")).to_have_value("3 Ferrymen 45 pts\nStubborn\nHorn")
    page.get_by_label("Leave out Stubborn").check()
    page.get_by_label("Did you mean Brass Horn").check()
    follow(page, page.get_by_role("button", name="Check again"))
    follow(page, page.get_by_role("button", name="Make the briefing"))
    follow(page, page.get_by_role("link", name="The address of this briefing")).emulate_media(media="print")
    expect(page.locator(".item > h3 a")).to_have_text(["Dogged", "Brass Horn", "Hawk's eye"])
    expect(page.locator("[data-list=meetings] .numbered")).to_have_count(2)
    expect(page.locator("[data-list=a-unchecked]")).to_have_text("Ferrymen; Juggling")
    expect(page.get_by_text("This is no all-clear")).to_be_visible()
    expect(page.locator("header.site")).to_be_hidden()
    page.emulate_media(media="screen")
    expect(paste("Ferrymen x5 75")).to_have_value("Relentless, Juggling")


def test_a_printed_briefing_has_the_rulings_that_only_name_an_item(phone, site, club):
    page = ready(phone(site, f"briefing?play=lanternfall/2&a={DOGGED}"))
    naming = page.locator(f"[id='{club.entry('Walls block')['id']}']").get_by_text("Walls block")
    expect(naming).to_be_hidden()
    page.emulate_media(media="print")
    expect(naming).to_be_visible()
    expect(page.locator(".sheet .sources")).to_contain_text("Machine-translated.")


def test_the_site_can_be_installed(phone, whole_browser, site):
    session = (page := ready(phone(site, browser=whole_browser))).context.new_cdp_session(page)
    errors = {error["errorId"] for error in session.send("Page.getInstallabilityErrors")["installabilityErrors"]}
    assert errors <= {"in-incognito"}
    assert session.send("Page.getAppManifest")["errors"] == []


def test_a_ruling_is_read_and_shown_without_javascript(phone, site, club):
    page = phone(site, f"r/{club.entry('be healed')['id']}", java_script_enabled=False)
    page.get_by_role("link", name="Show the players").click()
    expect(page.locator("header.site")).to_be_hidden()
    expect(page.locator(".card > .answer")).to_contain_text("Yes, but")


def test_each_qr_code_scans_to_its_link_even_in_the_dark(phone, site, club):
    page, thrown = phone(site, color_scheme="dark"), club.entry("thrown", version="1")["id"]
    # The poster's link is that of the event, whose cut-off pins the ruling's to version 1.
    for path, link in (("e/lanternfall/summer/poster", "e/lanternfall/summer"), (f"r/{thrown}#show", f"r/{thrown}@1")):
        code = go(page, path).get_by_role("img", name="QR code")
        code.scroll_into_view_if_needed()
        code.evaluate("image => image.decode?.()")
        (scanned,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(code.screenshot())))
        assert scanned.text.rstrip("/") == f"{site}/{link}"
        go(page, "e/lanternfall/summer")
