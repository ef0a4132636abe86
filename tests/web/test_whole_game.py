"""Cards, numbered rules and amended text, as a judge meets them on the site."""

import re

import pytest

from tests.driver import HARBOUR, words_of

BARGE = "/s/harbour-card-salt-barge"
PUT_TOGETHER = "Put together by us"


def rule(game, number):
    return next(entry for entry in game.entries() if entry["number"] == number and entry["status"] != "superseded")


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def unfolded(game, path, **parameters):
    """What a reader sees without a tap."""
    html = game.get(path, **parameters).text
    html = re.sub(r"</summary>.*?</details>", "", html[html.index("<main") :], flags=re.DOTALL)
    return words_of(html)


def test_a_cards_page_has_its_text_and_stats_then_errata_then_rulings_newest_first(harbour):
    page = unfolded(harbour, BARGE)
    assert in_order(page, "Ship", "carries four crates", "Cost", "Errata 1", "30 November 2025", "2 March 2025")
    assert "three crates" not in page


def test_a_card_that_another_cards_ruling_names_lists_it(harbour):
    assert in_order(harbour.page("/s/harbour-card-harbour-light"), "Its rulings", "Named elsewhere", "still guides it")


def test_a_cards_own_text_is_not_counted_as_a_ruling(harbour):
    listed = {card["name"]: card for card in harbour.get("/g/harbour/card.json").json()["subjects"]}
    assert (listed["The Deep"]["rulings"], listed["Harbour Light"]["rulings"]) == (0, 1)
    assert "No ruling of its own" in harbour.page("/s/harbour-card-the-deep/card")


def test_a_small_card_shows_the_text_as_amended(harbour):
    small = harbour.page(f"{BARGE}/card")
    assert "As amended" in small
    assert "carries four crates" in small


def test_a_term_has_its_definition_on_top(harbour):
    subject = harbour.entry("Stopped on a shoal")["subject"]["id"]
    assert in_order(harbour.page(f"/s/{subject}"), "Stopped on a shoal", "Against another")


@pytest.mark.parametrize(
    ("typed", "number"), [("1.2.2", "1.2.2"), ("1.2.2B", "1.2.2b"), ("1.2.2.", "1.2.2"), ("2.1", "2.1.1")]
)
def test_a_number_leads_to_its_rule(harbour, typed, number):
    assert harbour.get(f"/g/harbour/rule/{typed}").headers["location"] == f"/r/{rule(harbour, number)['id']}"


def test_a_number_that_no_rule_has_is_told_so(harbour):
    reply = harbour.get("/g/harbour/rule/9.9.9")
    assert reply.status_code == 404
    assert "has a rule 9.9.9" in reply.text


def test_a_number_that_two_books_have_shows_both(library):
    library.add((HARBOUR / "rules.md").read_text("utf-8"), title="Rules")
    floor = (
        "# 1. Conduct\n\n## 1.1. Time\n\n1.1.1. A round lasts an hour.\n\n1.1.2. Be punctual.\n\n1.1.3. Stay seated.\n"
    )
    library.add(floor, title="Floor")
    library.build()
    page = library.page("/g/tide/rule/1.1.1")
    assert "A round lasts an hour" in page
    assert "The tide is high or low" in page


def test_a_rules_page_has_its_parent_sub_rules_neighbours_and_citations(harbour):
    parent, child = rule(harbour, "1.2.2"), rule(harbour, "1.2.2b")
    assert in_order(
        harbour.page(f"/r/{parent['id']}"), "runs aground", "one damage", "towed off", "Previous Rule 1.2.1"
    )
    assert in_order(
        harbour.page(f"/r/{child['id']}"), "Part of rule 1.2.2", "towed off", "Rule 1.2.2a", "Cited by 2.1.1b"
    )
    citing = harbour.entry("speed up a Salt Barge")["id"]
    assert harbour.get(f"/r/{rule(harbour, '1.2.1')['id']}.json").json()["cited_by"] == [citing]


def test_a_rules_number_is_in_its_title_preview_and_quotes(harbour):
    path = f"/r/{rule(harbour, '1.2.2a')['id']}"
    html = harbour.get(path).text
    assert "<title>1.2.2a " in html
    assert 'property="og:title" content="1.2.2a ' in html
    assert all("2a" in quote for quote in harbour.get(f"{path}.json").json()["quotes"].values())


def test_an_amended_rule_reads_as_it_does_today_and_says_who_put_it_together(harbour):
    path = f"/r/{rule(harbour, '1.2.1')['id']}"
    seen = unfolded(harbour, path)
    assert "as its speed. It may not reverse" in seen
    assert PUT_TOGETHER in seen
    assert "at least one space" not in seen
    assert in_order(harbour.page(path), "As printed", "at least one space", "Delete the second sentence")
    quote = harbour.get(f"{path}.json").json()["quotes"]["text"]
    assert in_order(quote, "as its speed. It may not reverse", PUT_TOGETHER, "Delete the second sentence")


def test_before_the_erratum_came_out_the_rule_reads_as_printed(harbour):
    earlier = harbour.page(f"/r/{rule(harbour, '1.2.1')['id']}", as_of="2025-08-31")
    assert "It must move at least one space" in earlier
    assert PUT_TOGETHER not in earlier


def test_the_reader_shows_the_book_as_amended_as_printed_and_as_of_a_day(harbour):
    book = "/d/harbour/rules-1"
    assert "errata to 2 passages" in unfolded(harbour, book)
    assert "at least one space" not in unfolded(harbour, book)
    assert "at least one space" in unfolded(harbour, book, text="printed")
    assert "at least one space" in unfolded(harbour, book, as_of="2025-08-31")


def test_a_printing_that_has_the_correction_says_so(harbour):
    page = unfolded(harbour, "/s/harbour-card-dawn-ferry")
    assert "This printing already has the correction" in page
    assert PUT_TOGETHER not in page


def test_a_vague_erratum_stands_beside_its_passage(harbour):
    page = unfolded(harbour, f"/r/{rule(harbour, '1.1.1')['id']}")
    assert in_order(page, "The tide is high or low", "We have not applied it", "less often than we meant")


def test_only_a_ruling_that_is_older_than_the_erratum_says_so(harbour):
    older, newer = harbour.entry("speed up a Salt Barge"), harbour.entry("lost in the deep water")
    assert "Older than the erratum" in harbour.page(f"/r/{older['id']}")
    assert "Older than the erratum" not in harbour.page(f"/r/{newer['id']}")


def test_a_rule_that_an_erratum_only_cites_has_no_erratum(library):
    library.add((HARBOUR / "rules.md").read_text("utf-8"), title="Rules")
    library.add("# Errata\n\n### Rule 1.2.1\n\nAdd at the end: “Towing is in rule 2.1.1.”\n", title="Errata")
    library.build()
    cited = library.get(f"/r/{rule(library, '2.1.1')['id']}.json").json()
    assert (cited["errata"], cited["status"], len(cited["cited_by"])) == ([], "current", 1)


def test_an_erratum_that_was_reworded_since_is_shown_beside_its_passage_on_an_earlier_day(library):
    sheet = "# Errata\n\n### Rule 2.1.1b\n\nReplace “1[coin] a round” with “{}[coin] a round”.\n"
    library.add((HARBOUR / "rules.md").read_text("utf-8"), title="Rules")
    library.add(sheet.format(2), "1", "--date", "2025-01-01", title="Errata")
    library.add(sheet.format(3), "2", "--date", "2025-06-01", title="Errata")
    library.build()
    earlier = library.get(f"/r/{rule(library, '2.1.1b')['id']}.json", as_of="2025-03-01").json()
    assert earlier["amended_text"] is None
    assert "2[coin] a round" in earlier["quotes"]["text"]
    assert "3[coin]" not in earlier["quotes"]["text"]


def test_a_briefing_opens_each_card_with_its_text(harbour):
    items = harbour.get("/briefing.json", game="harbour", edition="1", a="Salt Barge").json()["items"]
    assert [entry["kind"] for entry in items[0]["rulings"]][:2] == ["card", "erratum"]


def test_only_a_card_game_sets_one_card_against_another(harbour, lanternfall):
    for library, game, title in (
        (harbour, "harbour", "One card against another"),
        (lanternfall, "lanternfall", "One rule against another"),
    ):
        assert title in library.page(f"/g/{game}")
        assert title in library.page("/between", game=game)


def test_editions_are_compared_by_their_cards_as_amended(library):
    library.add_harbour()
    cards = (
        (HARBOUR / "cards.json").read_text("utf-8").replace("three crates", "four crates").replace("Sink a", "Raise a")
    )
    library.ok("add", library.file(cards, "cards.json"), "--game", "harbour", "--edition", "2", "--title", "Cards")
    library.build()
    changed = [row["subject"] for row in library.diff("1", "2", "harbour") if row["type"] == "changed"]
    assert changed == ["harbour-card-the-deep"]
