"""A static site answers from ban lists as the server does."""

from playwright.sync_api import expect

from tests.driver import go, words_of
from tests.legality.lists import with_lists
from tests.legality.test_answers import ANSWERS, BRIEFING, check_briefing


def test_a_copy_answers_alike_and_goes_by_the_readers_day(library, calendar, phone):
    with with_lists(library).hosted("static") as site:
        page = phone(site)
        page.clock.set_fixed_time("2026-07-02T12:00Z")
        for query, expected in ANSWERS.items():
            assert expected in words_of(go(page, f"search?q={query}").locator("main").inner_html())
        expect(go(page, "search?q=is:banned deck").locator("main .entry h3")).to_have_text(["Salt Barge"])
        page.clock.set_fixed_time("2026-09-02T12:00Z")
        expect(go(page, "g/tide/format/open-sea").locator("main .bans").first).to_contain_text("Oda")
        expect(go(page, "search?q=is oda the pilot banned").locator(".from-lists .tag")).to_have_text("Banned")
        check_briefing(" ".join(go(page, BRIEFING).locator(".deck-check").inner_text().split()).replace("DECK", "deck"))
