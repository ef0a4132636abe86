"""Search learns the wordings that a team keeps."""

from tests.issued.team import RAMMING

SPOKEN = "does the ferry pay when it bumps the dock"


def test_a_kept_wording_finds_its_ruling_first_and_is_not_shown_as_its_words(team):
    long = "".join(f"On leg {leg} each boat keeps to its own lane and its own sail.\n\n" for leg in range(14))
    team.issue("lanes", text=long)
    assert "tide-lanes" not in team.found(SPOKEN)
    team.keep("tide-lanes", SPOKEN, "Ferry toll?")
    assert team.found(f"{SPOKEN.title()}?")[0] == team.found("ferry toll")[0] == "tide-lanes"
    assert team.found("ferry toll at night")[0] != "tide-lanes"
    page = team.library.page("/search", q=SPOKEN, game="tide")
    assert "Part of a longer text" not in page
    assert "bumps" not in page
    assert team.json("/briefing", game="tide", edition="1", a="bumps", b="Pilot")["in_text"] == {}
    assert SPOKEN in team.library.page("/r/tide-lanes").partition("Also asked as")[2]
    assert team.json("/r/tide-lanes")["also_asked"] == [SPOKEN, "Ferry toll?"]


def test_a_wording_kept_for_a_replaced_ruling_leads_to_the_one_that_holds(team):
    team.keep(team.official, SPOKEN)
    assert team.found(SPOKEN)[0] == team.official
    team.issue("ram", **RAMMING, overrides=team.official)
    assert team.found(SPOKEN)[:2] == ["tide-ram", team.official]


def test_only_the_whole_wording_is_a_best_match(model, team):
    team.issue("gale", question="May a Pilot steer in a gale?", answer="No.")
    team.keep("tide-gale", "can my helmsman drive through a thunderstorm", "is sailing blindfolded allowed")
    whole = team.library.search("Can my helmsman drive through a thunderstorm?")
    assert (whole["confidence"], whole["results"][0]["id"]) == ("answer", "tide-gale")
    for mixture in ("may a Pilot steer blindfolded in a gale", "can my helmsman drive"):
        assert team.library.search(mixture)["confidence"] != "answer"
