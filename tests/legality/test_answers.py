"""What pages, search, the briefing, the news and the desk make of ban lists."""

import sqlite3
from contextlib import closing

import pytest

from kb.errors import KbError
from kb.library.files import as_yaml
from kb.store.queries import reading
from kb.team import ruling_form
from kb.web.discord.play_context import PlayContext
from kb.web.discord.replies import reply
from kb.web.urls import Urls
from tests.driver import words_of
from tests.legality.lists import CARDS, SPRING, SUMMER, add, rows, with_lists

BRIEFING = "briefing?event=tide/cup&game=tide&edition=1&a=Dawn+Ferry&a=Kraken&b=Fog+Bank"
ANSWERS = {
    "is salt barge banned?": "Salt Barge Banned Open Sea Since 1 March 2026, by Spring list.",
    "is Forbidden Reef legal in open sea": "Forbidden Reef Restricted Open Sea",
    "is fog bank legal": "Fog Bank Not on the list Open Sea A card that is not on a list may still be outside",
    "is Oda, the Pilot banned": "Not on the list Open Sea Coming: banned from 1 September 2026, by Autumn list.",
    "is salt barge banned in duel": "No list here is of the format that you named.",
    "banned in open sea": "Banned 09999 (in no card list here) Since 1 June 2026, by Summer list. Banned Salt Barge",
    "is:restricted": "Open Sea Restricted Forbidden Reef",
}


@pytest.fixture
def tide(library, calendar):
    return with_lists(library)


def test_a_card_shows_its_status_and_history_and_is_never_called_legal(tide):
    assert "Banned in Open Sea" in tide.page("/search", q="docks draw two cards")
    ferry = tide.page("/s/tide-card-dawn-ferry")
    assert "Not on the list: Open Sea" in ferry
    assert "Banned in Open Sea from 1 March 2026 until 1 June 2026, by Spring list." in ferry
    assert "legal" not in ferry.lower()
    assert "Since 1 March 2026" in tide.page("/s/tide-card-dawn-ferry", as_of="2026-04-01")


def test_a_list_is_not_among_the_rulings_that_name_a_card(library, calendar):
    add(library, "cards.json", CARDS, "Cards")
    add(library, "spring.json", {**SPRING, "banned": ["Salt Barge", "Dawn Ferry"]}, "Spring list")
    add(library, "summer.json", {**SUMMER, "banned": ["Salt Barge"]}, "Summer list")
    library.build()
    ferry = library.page("/s/tide-card-dawn-ferry")
    assert "Not on the list: Open Sea" in ferry
    assert "Named elsewhere" not in ferry


def test_a_banned_card_is_marked_in_the_a_to_z_and_among_suggestions(tide):
    assert "Salt Barge Banned in Open Sea" in tide.page("/g/tide/card")
    assert tide.get("/suggest.json", q="salt ba").json()["subjects"][0]["marks"] == ["banned in Open Sea"]


def test_a_coming_ban_needs_no_build_on_its_day(tide, calendar):
    assert "To be banned in Open Sea from 1 September 2026" in tide.page("/s/tide-card-oda-the-pilot")
    assert "Coming ban list, from 1 September 2026 Open Sea: 1 banned" in tide.page("/g/tide/new")
    calendar.day = "2026-09-01"
    assert "Since 1 September 2026, by Autumn list." in tide.page("/s/tide-card-oda-the-pilot")
    assert "Off the list: Dawn Ferry" in tide.get("/g/tide/changes.atom").text


def test_a_format_has_its_list_of_any_day(tide):
    assert "Coming on 1 September 2026" in tide.page("/g/tide/format/open-sea")
    found = tide.get("/g/tide/format/open-sea.json", day="2026-04-15").json()
    assert [card["name"] for card in found["cards"]] == ["Dawn Ferry", "Salt Barge"]
    assert "Off the list Dawn Ferry" in tide.page("/g/tide/format/open-sea/2026-09-01", since="2026-03-01")
    assert tide.get("/g/tide/format/open-sea", day="soon").status_code == 400
    assert tide.get("/g/tide/format/duel").status_code == 404


def test_search_and_discord_answer_from_the_lists(tide):
    for query, expected in ANSWERS.items():
        assert expected in tide.page("/search", q=query)
    assert tide.search("can a banned boat carry a passenger")["legality"] == []
    assert [hit["title"] for hit in tide.search("is:banned deck")["results"]] == ["Salt Barge"]
    with closing(sqlite3.connect(tide.db)) as db, reading(db) as reader:
        table = PlayContext(reader, reader.catalogue.games["tide"], None, Urls(origin="https://club.example"))
        assert "Open Sea: banned. Since 1 March 2026" in reply(table, "is salt barge banned").as_json()["content"]


def check_briefing(said):
    assert "Bans in Open Sea on 1 April 2026 First deck Banned Dawn Ferry" in said
    assert "Could not check: Kraken" in said
    assert "Not checked: the number of copies" in said


def test_the_briefing_checks_decks_by_the_list_of_the_cut_off(tide):
    check_briefing(words_of(tide.get(f"/{BRIEFING}").text))


def test_a_team_bans_and_releases_from_the_desks_form(tide):
    def issue(**fields):
        typed = {"play": "tide/1", "kind": "legality", "why": "It wins too often.", "date": "2026-06-20", **fields}
        with closing(sqlite3.connect(tide.db)) as db, reading(db) as reader:
            ruling = ruling_form.ruling_from(reader, typed, repr(fields), None)
            assert ruling_form.ruling_from(reader, ruling_form.to_correct(ruling), "", ruling) == ruling
        tide.drop(f"tide/{ruling.id}.ruling.yml", as_yaml(1, ruling.model_dump(mode="json", exclude_defaults=True)))

    issue(legality="banned", about="Fog Bank", play_format="open sea")
    issue(legality="released", about="Salt Barge")
    found = rows(tide)
    assert found["Fog Bank"] == [("Open Sea", "banned", "2026-06-20", None)]
    # The autumn list is later than the team's word, and names it again.
    assert [row[2:] for row in found["Salt Barge"]] == [("2026-03-01", "2026-06-20"), ("2026-09-01", None)]
    assert "Banned in Open Sea. It wins too often." in tide.page("/s/tide-card-fog-bank")
    with pytest.raises(KbError, match="is not on any list"):
        issue(legality="released", about="Dawn Ferry")
    with pytest.raises(KbError, match="Limit"):
        issue(legality="restricted", about="Dawn Ferry")


def test_the_terminal_does_not_deny_a_question_that_a_list_has_answered(tide):
    query = "what is banned"
    assert tide.search(query)["confidence"] == "none"
    printed = tide.ok("search", query).stdout
    assert "Open Sea" in printed
    assert "No clear match" not in printed
