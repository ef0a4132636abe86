"""Finding one's place in a long text, in a real browser, from a server and from static files."""

import pytest
from playwright.sync_api import expect

from tests.driver import follow, long_library, ready


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    return long_library(tmp_path_factory.mktemp("long"), rulings=5)


@pytest.fixture(scope="module", params=["live", "static"])
def site(request, long):
    with long.hosted(request.param) as address:
        yield address


def test_an_anchor_of_the_whole_document_lands_in_its_chapter(phone, site, long):
    ruling = long.entry("Does Squall sink")["id"]
    page = phone(site, f"d/tide/faq-1/#{ruling}")
    expect(page.locator(f"#{ruling}")).to_be_in_viewport()


def test_the_contents_are_filtered_down_to_a_spell(phone, site):
    page = ready(phone(site, "d/tide/faq-1/"))
    page.get_by_label("Filter the contents").fill("squall")
    follow(page, page.get_by_role("link", name="Squall", exact=True))
    expect(page.get_by_role("heading", name="Squall", exact=True)).to_be_in_viewport()


def test_the_players_see_the_matched_passage_and_close_returns_to_the_results(phone, site):
    page = ready(phone(site, "search/?game=tide&edition=1&q=anchor+chain+snaps+in+a+gale"))
    follow(page, page.get_by_role("link", name="Show the players"))
    expect(page.locator("#show .matched")).to_contain_text("anchor chain")
    expect(page.locator("#show .matched")).to_be_in_viewport()
    page.get_by_role("link", name="Close").click()
    expect(page.get_by_label("Search the rulings")).to_have_value("anchor chain snaps in a gale")


@pytest.mark.parametrize("kind", ["live", "static"])
def test_a_diff_has_a_line_for_each_change_which_its_anchor_unfolds(phone, club, kind):
    ruling = club.entry("thrown", version="2")["id"]
    with club.hosted(kind) as address:
        page = ready(phone(address, "diff/lanternfall/2@1...2@2/"))
        expect(page.locator(".change").first).to_contain_text("The answer flipped")
        expect(page.locator(".side:visible")).to_have_count(0)
        page.goto(f"{page.url}#{ruling}")
        expect(page.locator(".side:visible")).to_have_count(2)
        expect(page.get_by_role("link", name="Share")).to_be_visible()


def test_a_list_in_the_reader_runs_as_text(phone, library):
    library.add("## Sailing\n\n### Winds\n\nThere are two.\n\n- **Fair wind:** sail on.\n- **Foul wind:** row.\n")
    library.build()
    with library.hosted("live") as address:
        page = ready(phone(address, "d/tide/faq-1/"))
        item = page.get_by_role("listitem").filter(has_text="Fair wind")
        expect(item).to_have_css("display", "list-item")
