"""A page on another origin, with a framed ruling and pop-ups, from a server and from static files."""

from contextlib import contextmanager
from html import escape

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks import chromium
from tests.driver import go
from tests.web.embedding.conftest import NASTY

FIRST_HEIGHT = "160px"  # of a pop-up's frame, in popups.js
POST = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Forum</title><link rel="icon" href="data:,"><main><h1>A thread</h1>
<p>See <a id="pier" href="{site}/r/harbour-pier">this ruling</a>,
<a id="rule" href="{site}/g/harbour/rule/1.2.1">the rule</a>
and <a id="home" href="{site}/g/harbour">the game</a>.</p>
<p id="names">[[dawn ferry]], [[Eole's Box]], [[Salt Barge]], [[Kite -1]], [[Nothing]], [[{nasty}]]</p>
<div id="alone"><code>[[Dawn Ferry]]</code><textarea aria-label="Reply">[[Dawn Ferry]]</textarea>
<div contenteditable><p>[[Dawn Ferry]]</p></div></div>{more}</main>
<script async {attributes} src="{site}/static/embed/popups.js"></script>"""


@contextmanager
def static_host(port, allows_others):
    def end_headers(handler):
        if allows_others:  # as GitHub Pages does
            handler.send_header("Access-Control-Allow-Origin", "*")
        chromium.SimpleHTTPRequestHandler.end_headers(handler)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chromium._Files, "end_headers", end_headers)
        with port.hosted("static") as address:
            yield address


@pytest.fixture(scope="module", params=["live", "static"])
def site(request, port):
    with port.hosted("live") if request.param == "live" else static_host(port, allows_others=True) as address:
        yield address


@pytest.fixture
def forum(phone, tmp_path):
    with chromium.hosting(tmp_path) as address:

        def open_post(site, more="", attributes="crossorigin", host="localhost", **options):
            post = POST.format(site=site, more=more, attributes=attributes, nasty=escape(NASTY))
            (tmp_path / "post.html").write_text(post, "utf-8")
            page = phone(address.replace("127.0.0.1", host), "post.html", **options)
            expect(page.locator("#pier")).to_have_attribute("aria-haspopup", "dialog")
            return page

        yield open_post


def popup(page):
    return page.frame_locator("[role=dialog] iframe").locator("main")


def test_shares_snippet_shows_the_ruling_and_its_links_open_outside(site, port, phone, forum):
    ours = go(phone(site), f"r/{port.entry('full speed', version='2')['id']}")
    ours.get_by_label("Share as").select_option("frame")
    ours.get_by_role("button", name="Share").click()
    page = forum(site, ours.get_by_label("To paste").input_value(), width=1280)
    frame = page.frame_locator("iframe")
    for words in ("Replaced by a ruling of Harbour Council", "No. It stops.", "Yes, at full speed.", "Harbour 1 · FAQ"):
        expect(frame.locator("main")).to_contain_text(words)
    expect(frame.locator("button, form, .history")).to_have_count(0)
    height = frame.locator("html").evaluate("page => Math.ceil(page.getBoundingClientRect().height)")
    expect(page.locator("iframe")).to_have_css("height", f"{height}px")
    with page.context.expect_page() as opened:
        frame.locator(".holding h2 a").click()
    expect(opened.value.locator("header.site")).to_be_visible()
    assert "/r/harbour-pier" in opened.value.url


def test_a_mouse_hovers_for_a_pop_up_and_no_cookie_is_sent_or_set(site, forum):
    # Cookies ignore the port, so here the forum and the site share them.
    cookie = {"name": "playing", "value": "harbour%2F1%2Fcup", "url": site.removesuffix("/club")}
    page = forum(site, host="127.0.0.1", width=1280)
    page.context.add_cookies([cookie])
    requests = []
    page.on("request", lambda request: request.url.startswith(site) and requests.append(request))
    page.reload()
    expect(page.locator("#names a")).to_have_count(2)
    page.hover("#rule")
    expect(popup(page)).to_contain_text("A ship moves as many spaces as its speed")
    assert len(requests) > 4
    assert [request.url for request in requests if "cookie" in request.all_headers()] == []
    assert [known["name"] for known in page.context.cookies()] == ["playing"]
    page.hover("#home")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.click("#pier")
    expect(page.locator("header.site")).to_be_visible()


def test_names_become_links_only_where_they_are_sure_and_in_later_posts_too(site, forum):
    page = forum(site, has_touch=True)
    expect(page.locator("#names a")).to_have_text(["dawn ferry", "Eole's Box"])
    expect(page.locator("#names")).to_contain_text(f"[[Salt Barge]], [[Kite -1]], [[Nothing]], [[{NASTY}]]")
    page.evaluate(
        "document.querySelector('main').insertAdjacentHTML('beforeend', '<p id=later>And [[Harbour Light]]?')"
    )
    page.tap("#later a")
    expect(popup(page)).to_contain_text("Look at the top card of the tide deck")
    box = page.get_by_role("dialog").bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= 360
    assert 0 <= box["y"] < box["y"] + box["height"] <= 740
    page.get_by_role("button", name="Close").tap()
    expect(page.locator("[role=dialog], #alone a, img")).to_have_count(0)
    page = forum(site, attributes='crossorigin data-game="harbour"')
    expect(page.locator("#names a")).to_have_text(["dawn ferry", "Salt Barge"])


def test_a_keyboard_opens_it_reads_it_and_comes_back(site, forum):
    page = forum(site)
    page.focus("#pier")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="this ruling")).to_be_focused()
    expect(page.locator("#pier")).to_have_attribute("aria-expanded", "true")
    expect(popup(page)).to_contain_text("No. It stops.")
    assert Axe().run(page, options={"iframes": False}).violations_count == 0
    # The frame reports Escape only after the page has greeted it, and it answers the greeting with its height.
    expect(page.locator("[role=dialog] iframe")).not_to_have_css("height", FIRST_HEIGHT)
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Close")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("[role=dialog] iframe")).to_be_focused()
    # Playwright would wait for ever for the frame that this removes to confirm a real key.
    escape_key = "new KeyboardEvent('keydown', {key: 'Escape', bubbles: true})"
    popup(page).evaluate(f"main => addEventListener('message', e => e.data === 1 && main.dispatchEvent({escape_key}))")
    page.evaluate("frames[0].postMessage(1, '*')")
    expect(page.locator("#pier")).to_be_focused()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_files_give_the_frames_that_the_server_gives(port, public_files, phone):
    oars, wagon = port.entry("oars float", version="2")["id"], port.entry("Walls block")["id"]
    asked = [f"/r/{oars}", f"/r/{oars}@1", "/s/harbour-card-salt-barge", "/g/harbour/rule/2.1.1"]
    asked += [f"/r/{wagon}&edition=2", "/s/lanternfall-skill-dogged&edition=1", "/r/../search"]
    asked.append(f"/r/{next(public_files.glob('r/harbour-pier@*/index.html')).parent.name}")  # a short page
    with port.hosted("live") as live, port.hosted("static") as files:
        served, page = phone(live), phone(files)
        for query in asked:
            served.goto(f"embed/?of={query}")
            page.goto(f"embed/?of={query}")
            expect(page.locator("main")).to_have_text(served.locator("main").text_content())
        page.clock.set_fixed_time("2099-01-02T12:00Z")
        page.goto(f"embed/?of=/r/{oars}")
        expect(page.locator(".entry.card")).to_contain_text("Only in brine.")
    assert [error for error in phone.errors if "404" not in error] == []
    phone.errors.clear()


def test_a_host_that_sends_no_cors_header_still_gives_links_their_pop_ups(port, phone, forum):
    with static_host(port, allows_others=False) as files:
        page = forum(files, attributes="", width=1280)
        page.hover("#pier")
        expect(popup(page)).to_contain_text("No. It stops.")
        expect(page.locator("#names a")).to_have_count(0)
    assert all("names.json" in error for error in phone.errors)
    phone.errors.clear()
