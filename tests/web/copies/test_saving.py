"""A save that is slow, cut off, or overtaken by a new version."""

import json
import threading
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests import firefox
from tests.driver import ROOT, Scratch, faq, go, joined, ready
from tests.judges import eventually
from tests.relay import relaying

SAVED = "Saved for offline. Up to date"
SLOW = {"timeout": 60_000}
STORED_PARTS = """async () => {
  const keys = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
  return keys.flat().map(({ url }) => new URL(url).pathname).filter((path) => path.includes("/parts/"));
}"""


def publish(library, answer):
    """A game whose copy has several parts."""
    others = ((f"May crate {n} be lifted?", f"{answer} Only at depth {n}. " + "Rest — first. " * 60) for n in range(40))
    library.drop("tide/faq.md", faq(("Do oars float?", answer), *others))
    library.build()
    library.ok("site", library.root / "www/club")
    return library


@pytest.fixture(scope="module")
def tide(tmp_path_factory):
    return publish(Scratch(tmp_path_factory.mktemp("tide")), "Yes.")


@contextmanager
def relayed(library, kind="static"):
    with library.hosted(kind) as site, relaying(site) as relay:
        yield relay


class Gate:
    """Lets `free` parts through. The next waits until `open` is called, or else meets with `trouble`."""

    def __init__(self, relay, trouble=None, free=2):
        self.passed, self.trouble, self.free, self.opened = [], trouble, free, threading.Event()
        self.open, relay.meddle = self.opened.set, self.meddle

    def meddle(self, path):
        if "/parts/" not in path:
            return None
        if len(self.passed) >= self.free and not self.opened.is_set():
            if self.trouble:
                return self.trouble(path)
            self.opened.wait(120)
        self.passed.append(path)
        return None

    def sent_the_first_two_once(self):
        return [self.passed.count(path) for path in self.passed[:2]] == [1, 1]


def no_signal(path):
    raise ConnectionError


def login_page(path):
    return b"<h1>Log in to the Wi-Fi</h1>"


def press_save(phone, relay):
    page = ready(phone(relay.address, "offline/" if "club" in relay.address else "offline"))
    page.get_by_role("button", name="Save Tide for offline").click()
    return page


def expect_two_parts(page):
    expect(page.get_by_role("progressbar", name="Saving Tide")).to_have_attribute("value", "2", **SLOW)


def expect_answer_offline(page, relay, answer):
    before, relay.meddle = relay.meddle, no_signal
    expect(go(page, "search/?q=oars").locator(".answer").first).to_contain_text(answer, **SLOW)
    relay.meddle = before


def test_a_server_sends_only_the_parts_that_it_lists(tide):
    first, second, *_ = tide.get("/offline/tide/copy.json").json()["parts"]
    assert json.loads(tide.copy("tide"))["version"] == tide.get("/offline/tide.json").json()["version"]
    for name in (f"0-{second[2:]}", f"999-{first[2:]}", f"-1-{first[2:]}", "0", "9" * 5000 + "-", "%C2%B2-"):
        assert tide.get(f"/offline/tide/parts/{name}.bin").status_code == 404, name
    assert tide.get(f"/offline/kite/parts/{first}.bin").status_code == 404


@pytest.mark.parametrize(
    ("kind", "trouble", "reason"), [("live", no_signal, "can’t be reached"), ("static", login_page, "not the copy")]
)
def test_a_save_that_fails_says_so_and_continues_with_the_parts_that_it_lacks(phone, tide, kind, trouble, reason):
    with relayed(tide, kind) as relay:
        gate = Gate(relay, trouble)
        page = press_save(phone, relay)
        expect(page.locator(".save")).to_contain_text("Not saved yet: it stopped at", **SLOW)
        expect(page.locator(".save")).to_contain_text(reason)
        gate.open()
        page.get_by_role("button", name="Continue saving").click()
        expect(page.locator(".save")).to_contain_text(SAVED, **SLOW)
        expect(page.get_by_role("button", name="Remove")).to_be_focused()
        assert gate.sent_the_first_two_once()
        assert page.evaluate(STORED_PARTS) == []
        expect_answer_offline(page, relay, "Yes")


@pytest.mark.parametrize("is_tab_closed", [False, True])
def test_a_save_goes_on_by_itself_after_the_browser_ends_the_worker(phone, tide, is_tab_closed):
    with relayed(tide) as relay:
        gate = Gate(relay)
        page = press_save(phone, relay)
        expect_two_parts(page)
        if is_tab_closed:
            closed, page = page, page.context.new_page()
            closed.close()
        tools = page.context.new_cdp_session(page)
        tools.send("ServiceWorker.enable")
        tools.send("ServiceWorker.stopAllWorkers")
        if is_tab_closed:
            expect(go(page, "starred/").locator(".banners")).to_contain_text("Tide: Saving…", **SLOW)
            go(page, "offline/")
        gate.open()
        expect(page.locator(".save")).to_contain_text(SAVED, **SLOW)
        assert gate.sent_the_first_two_once()


def test_cancelling_a_save_leaves_nothing(phone, tide):
    with relayed(tide) as relay:
        gate = Gate(relay)
        page = press_save(phone, relay)
        expect_two_parts(page)
        assert page.evaluate(STORED_PARTS) == gate.passed
        page.get_by_role("button", name="Cancel").click()
        assert eventually(lambda: page.evaluate(STORED_PARTS) == [])
        gate.open()
        expect(go(page, "offline/").get_by_role("button", name="Save Tide for offline")).to_be_visible(**SLOW)
        expect(page.locator(".save [role=status]")).to_be_empty()


@pytest.mark.parametrize("kind", ["live", "static"])
def test_the_old_copy_answers_until_an_update_is_whole_although_the_game_changes_meanwhile(phone, library, kind):
    with relayed(publish(library, "Yes."), kind) as relay:
        page = press_save(phone, relay)
        expect(page.locator(".save")).to_contain_text(SAVED, **SLOW)
        gate = Gate(relay, no_signal)
        publish(library, "No.")
        page.reload()
        expect(page.locator(".save")).to_contain_text("The update failed", **SLOW)
        assert len(page.evaluate(STORED_PARTS)) == 2
        expect_answer_offline(page, relay, "Yes")
        expect(page.locator(".banners")).to_contain_text("Your copy of Tide is out of date", **SLOW)

        other = page.context.new_page()
        page.close()
        gate = Gate(relay, free=0)
        expect_two_parts(go(other, "offline/" if kind == "static" else "offline"))
        publish(library, "Only in brine.")
        gate.open()
        expect(other.locator(".save")).to_contain_text(SAVED, **SLOW)
        assert other.evaluate(STORED_PARTS) == []
        expect_answer_offline(other, relay, "Only in brine")


def test_a_copy_that_the_released_worker_saved_works_after_an_upgrade(phone, tide):
    parts = json.loads((tide.root / "www/club/offline/tide/copy.json").read_bytes())["parts"]
    released = {
        "/club/service-worker.js": (ROOT / "tests/fixtures/released-service-worker.txt").read_bytes(),
        "/club/offline/tide/copy.json": joined(
            (tide.root / f"www/club/offline/tide/parts/{name}.bin").read_bytes() for name in parts
        ),
    }
    with relayed(tide) as relay:
        relay.meddle = released.get
        page = press_save(phone, relay)
        expect(page.locator(".save")).to_contain_text(SAVED, **SLOW)
        relay.meddle = lambda path: no_signal(path) if "/offline/tide" in path else None
        page.evaluate("""async () => {
          const replaced = new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = resolve));
          await (await navigator.serviceWorker.ready).update();
          await replaced;
        }""")
        expect_answer_offline(page, relay, "Yes")
        expect(page.locator(".is-offline")).to_contain_text("Your copy was up to date", **SLOW)


@pytest.mark.slow
def test_firefox_finishes_a_save_that_outlasts_its_patience_with_a_worker(tide, tmp_path, lacking):
    """Firefox ends a worker after two timeouts, of 30 seconds each. Here they add up to 8 seconds."""
    if not firefox.installed():
        lacking("no Firefox on the PATH")
    impatient = {"dom.serviceWorkers.idle_timeout": 4000, "dom.serviceWorkers.idle_extended_timeout": 4000}

    def slowly(path):
        time.sleep(12 if path.endswith("/copy.json") else 1 if "/parts/" in path else 0)

    with (
        relayed(tide, "live") as relay,
        firefox.launched(tmp_path / "profile", relay.server_port, impatient) as browser,
    ):
        relay.meddle = slowly
        browser.navigate(f"{relay.address}/offline")
        row = browser.find_element("css selector", ".save:not([hidden])")
        row.find_element("css selector", "button").click()
        firefox.until(lambda: "aved" in row.text)
        assert SAVED in row.text
        relay.meddle = no_signal
        browser.navigate(f"{relay.address}/search?q=oars")
        browser.find_element("css selector", ".is-offline")
        assert "Yes" in browser.find_element("css selector", ".answer").text
