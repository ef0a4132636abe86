"""An issued ruling takes the place of those that it overrides, at every table, for as long as it is in force."""

import re

from kb.web.discord.play_context import PlayContext
from kb.web.discord.replies import reply
from kb.web.urls import Urls
from tests.issued.team import RAMMING, reader_of

QUERY = "ram a pier at full speed"
EVENT_WORDS = re.compile("this event|house ruling|one event|Elsewhere", re.IGNORECASE)


def everywhere(team, ruling):
    library = team.library
    with reader_of(library) as reader:
        table = PlayContext(reader, reader.catalogue.games["tide"], None, Urls(origin="https://example.org"))
        discord = str(reply(table, f"/r/{ruling}").as_json())
    return {
        "page": library.page(f"/r/{ruling}"),
        "quote": team.json(f"/r/{ruling}")["quotes"]["text"],
        "subject": library.page("/s/tide-card-ferry"),
        "search": library.page("/search", q=QUERY, game="tide"),
        "briefing": library.page("/briefing", game="tide", edition="1", a="Ferry", b="Barge")
        .partition("Each item")[2]
        .partition("Each item")[2],
        "terminal": " ".join(library.ok("search", QUERY).stdout.split()),
        "discord": discord,
    }


def test_it_replaces_a_ruling_everywhere_in_true_words(team):
    old = team.official
    team.issue("ram", **RAMMING, overrides=f"https://example.org/r/{old}@1")
    assert team.found(QUERY)[:2] == ["tide-ram", old]
    assert team.json(f"/r/{old}")["overridden_by"] == ["tide-ram"]
    for place, words in everywhere(team, old).items():
        assert "Replaced by a ruling of Harbour Council" in words, place
        assert words.index("stops beside") < words.index("Yes, at full speed"), place
        assert not EVENT_WORDS.search(words), place
    assert "The ruling that it replaces" in team.library.page("/r/tide-ram")
    preview = re.search(r'og:description" content="([^"]*)', team.library.get(f"/r/{old}").text)[1]
    assert preview.startswith("Replaced by")
    assert "full speed" not in preview


def test_only_from_its_day_and_until_it_is_withdrawn(team):
    old = team.official
    team.issue("ram", **RAMMING, overrides=old, date="2026-07-10")
    team.event(cut_off="2026-07-05")
    assert (team.found(QUERY)[0], "tide-ram" in team.found(QUERY)) == (old, False)
    assert "This will be replaced on 10 July 2026" in team.library.page(f"/r/{old}")
    assert "The ruling that it will replace" in team.library.page("/r/tide-ram")
    team.calendar.day = "2026-07-10"
    assert team.found(QUERY)[0] == "tide-ram"
    assert team.found(QUERY, event="tide/cup")[0] == team.found(QUERY, as_of="2026-07-09")[0] == old
    team.calendar.day = "2026-07-20"
    team.issue("ram", withdrawn=True)
    assert (team.found(QUERY)[0], team.json(f"/r/{old}")["overridden_by"]) == (old, [])
    assert team.found(QUERY, as_of="2026-07-15")[0] == "tide-ram"


def test_a_community_ruling_never_hides_the_official_text(team):
    team.write("first", text="Ramming is banned.", overrides=team.official, authority="community")
    team.issue("ram", **RAMMING, overrides="tide-first", authority="community")
    shown = everywhere(team, "tide-ram") | {"faq": team.library.page("/g/tide/rulings")}
    for place, words in (shown | {"feed": team.feed()[0]["content"]}).items():
        assert "Departs from the official text" in words, place
        assert re.search("The official text.*Yes, at full speed", words, re.DOTALL), place
        assert "Community, not official" in words, place
    assert "departs from the official text" in team.library.get("/r/tide-ram").text


def test_the_last_of_a_chain_holds_and_an_events_call_comes_before_it(team):
    old = team.official
    team.write("first", text="It bounces off.", overrides=old)
    team.issue("second", text="It sinks.", overrides="tide-first")
    assert team.found(QUERY)[:2] == ["tide-second", old]
    assert team.json("/r/tide-second")["subject"]["name"] == "Ferry"
    assert [own["id"] for own in team.json("/g/tide/rulings")["rulings"]] == ["tide-second"]
    assert (
        team.event(rulings=[{"date": "2026-07-01", "text": "It floats.", "overrides": "tide-second"}]).count("no ") == 0
    )
    call = team.library.entry("floats")
    assert call["subject"]["name"] == "Ferry"
    assert team.found(QUERY, event="tide/cup")[:3] == [call["id"], "tide-second", old]
    assert "Overridden at Cup only" in team.library.page("/r/tide-second")


def test_what_can_replace_nothing_is_warned_of(team):
    team.event(rulings=[{"date": "2026-07-01", "text": "It floats."}])
    call = team.library.entry("floats")["id"]
    team.write("a", text="One.", overrides="tide-b", see=call)
    warnings = team.issue("b", text="Two.", overrides=["tide-a", "tide-none", call])
    assert all(words in warnings for words in ("would replace itself", "no ruling tide-none", f"{call} is a call"))
    assert "see:" not in warnings
    assert [team.json(f"/r/{own}")["overridden_by"] for own in ("tide-a", "tide-b", call)] == [[], [], []]
    assert team.json("/r/tide-a")["see"] == [call]


def test_a_later_editions_ruling_replaces_nothing_in_an_earlier_one(team):
    team.library.add("Q: Do oars float?\n\nA: Yes.\n", edition="2", title="Second")
    team.issue("ram", **RAMMING, overrides=team.official, edition="2")
    assert team.found(QUERY, edition="1")[0] == team.official
    assert team.found(QUERY, edition="2")[0] == "tide-ram"
    assert "tide-ram" not in team.library.get("/diff/tide/1...2.json").text
