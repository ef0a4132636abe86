"""Stars, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.driver import go, ready


@pytest.fixture(scope="module")
def site(starter):
    with starter.serving() as address:
        yield address


@pytest.fixture
def moved(phone, site):
    """An id that leads to another ruling, as one does between a digest and its original, with a star on it."""
    page = ready(phone(site))
    row = page.request.get("kb/redirects.json?_shape=array&_size=1").json()[0]
    kept = json.dumps([{"id": row["id"], "title": "Its old title", "source": "Its old source"}])
    page.evaluate("kept => localStorage.setItem('rulings-kb:/:starred', kept)", kept)
    return page, row["ruling"]


def test_the_list_follows_a_ruling_to_its_new_id(moved):
    page, ruling = moved
    link = go(page, "starred").locator("[data-shelf=starred] a")
    expect(link).not_to_contain_text("Its old")
    assert link.get_attribute("href").endswith(f"/r/{ruling}")


def test_the_new_ruling_has_the_star_and_the_list_can_remove_it(moved):
    page, ruling = moved
    expect(go(page, f"r/{ruling}").locator("[data-star]")).to_have_attribute("aria-pressed", "true")
    go(page, "starred").get_by_role("button", name="Remove the star from").click()
    expect(page.get_by_text("Nothing is starred yet")).to_be_focused()
    expect(go(page, f"r/{ruling}").locator("[data-star]")).to_have_attribute("aria-pressed", "false")
