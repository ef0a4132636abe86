"""An issued erratum changes the passages that it names, from its day, and no others."""

import pytest


def amended(team, words, **parameters):
    ruling = team.library.entry(words, team=None, operation=None)["id"]
    return team.json(f"/r/{ruling}", **parameters)["amended_text"]


def test_it_is_applied_to_each_card_from_its_day_until_it_is_withdrawn(team):
    said = {"old": "four crates", "new": "**three** crates", "text": "A misprint.", "about": ["Ferry", "Barge"]}
    team.issue("crates", **said, date="2026-07-10")
    assert amended(team, "be rammed") is None
    team.calendar.day = "2026-07-10"
    assert amended(team, "be rammed") == "Barge cannot be rammed. It carries three crates."
    assert amended(team, "docks").endswith("three crates.")
    assert amended(team, "docks", as_of="2026-07-09") is None
    assert "Old wording: “four crates” New wording: “three crates” A misprint." in team.library.page("/r/tide-crates")
    assert "Before four crates After three crates" in team.library.page("/g/tide/errata")
    team.calendar.day = "2026-07-20"
    team.issue("crates", new="five crates", reason="Miscounted.")
    assert amended(team, "docks").endswith("five crates.")
    assert "five" not in team.library.page("/s/tide-card-ferry", as_of="2026-07-15")
    team.issue("crates", withdrawn=True)
    assert amended(team, "docks") is None


def test_it_changes_or_deletes_words_of_a_rule_and_says_whose_change_that_is(team):
    team.write("a", old="It may not reverse.", rules="1.2.1", authority="community")
    team.issue("b", old="one space", new="two spaces", rules="1.2.1", about="Pilot")
    assert amended(team, "as many spaces").endswith("It must move at least two spaces.")
    assert amended(team, "ignore shoals") is None
    page = team.library.page(f"/r/{team.json('/r/tide-a')['amends'][0]}")
    assert "Amended by Harbour Council (community, not official)" in page
    assert "Delete: “It may not reverse.”" in page


@pytest.mark.parametrize(
    "said",
    [
        {"new": "It carries nothing."},
        {"old": "six crates", "new": "two"},
        {"old": "our crates", "new": "my crates"},
        {"old": "four crates", "new": "- a crate\n- a barrel"},
        {"old": "four crates", "new": "no crates", "date": "2025-01-01"},
    ],
)
def test_in_doubt_it_is_only_shown_beside_its_card(team, said):
    team.issue("doubt", about="Ferry", **said)
    assert (amended(team, "docks"), team.json("/r/tide-doubt")["placement"]) == (None, "placed")
    assert "We have not applied it" in team.library.page(f"/r/{team.json('/r/tide-doubt')['amends'][0]}")


def test_words_that_stand_twice_or_on_a_card_that_it_does_not_name_are_left(team):
    team.write("twice", old="ship", new="boat", rules="2.1.1")
    team.issue("astray", old="four crates", new="no crates", about="Fery", overrides=team.official)
    assert [entry["id"] for entry in team.library.entries() if entry["amended_text"]] == []


def test_an_erratum_that_is_replaced_is_no_longer_applied(team):
    team.issue("first", old="two cards", new="one card", about="Ferry")
    team.calendar.day = "2026-07-05"
    team.issue("second", old="two cards", new="three cards", about="Ferry", overrides="tide-first")
    assert amended(team, "docks").startswith("When Ferry docks, draw three cards.")
    assert "Replaced by: Ferry" in team.library.page("/g/tide/errata")
    card = team.library.entry("docks")["id"]
    for words in (team.json(f"/r/{card}")["quotes"]["text"], team.library.page("/s/tide-card-ferry")):
        assert "In place of the erratum" in words
        assert "has replaced this erratum" in words
        assert "read the two together" not in words
