"""The service worker's modules, as the one script that a browser gets."""

import re
from collections import Counter

from playwright.sync_api import expect

from tests.driver import ROOT, Scratch, faq, go, ready

DECLARED = re.compile(r"^(?:export )?(?:async )?(?:function\*?|class|const|let) (\w+)", re.MULTILINE)


def test_the_script_declares_each_name_of_each_module_once(library: Scratch) -> None:
    """A second function with one name would silently replace the first."""
    library.drop("tide/faq.md", faq(("Do oars float?", "Yes.")))
    library.build()
    modules = "\n".join(path.read_text("utf-8") for path in (ROOT / "kb/web/static/worker").glob("*.js"))
    declared = Counter(DECLARED.findall(library.get("/service-worker.js").text))
    assert declared == dict.fromkeys(DECLARED.findall(modules), 1)
    assert "handleMessage" in declared


def test_a_game_saved_from_a_server_under_a_sub_path_answers_without_it(phone, library: Scratch) -> None:
    library.drop("tide/faq.md", faq(("Do oars float?", "Yes.")))
    library.build()
    with library.serving("--public-url", "https://example.org/club") as address:
        page = ready(phone(f"{address}/club", "offline"))
        page.get_by_role("button", name="Save Tide for offline").click()
        expect(page.locator(".save")).to_contain_text("Saved for offline. Up to date", timeout=60_000)
    expect(go(page, "search?q=oars").locator(".answer").first).to_contain_text("Yes", timeout=60_000)
    expect(page.locator(".is-offline")).to_be_visible()
