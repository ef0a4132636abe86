"""A ruling's life, as its page, What's new, the feed and Discord tell it."""

import re

import pytest

from kb.rulings.news import news_without_rulings, with_rulings
from kb.web.discord.news import announcement
from kb.web.urls import Urls
from tests.issued.team import RAMMING, Team, reader_of


def announced(team):
    with reader_of(team.library) as reader:
        items = with_rulings(reader, news_without_rulings(reader, "tide"))
        assert len({item.key for item in items}) == len(items)
        return [(item, announcement(reader, Urls(origin="https://example.org"), item)) for item in items]


def test_a_correction_and_a_withdrawal_keep_every_link_and_give_their_reasons(team):
    library = team.library
    team.issue("ram", **RAMMING)
    team.calendar.day = "2026-07-05"
    team.issue("ram", answer="Yes, slowly.", reason="We misread the card.")
    first, second = (f"/r/tide-ram@{own['pin']}" for own in team.json("/r/tide-ram")["history"])
    assert "Corrected on 5 July 2026. Reason: We misread the card." in library.page("/r/tide-ram")
    assert re.search("Corrected since, on 5 July 2026.*stops beside", library.page(first))
    diff = re.search(r'href="(/diff/[^"]+)"', library.get("/r/tide-ram").text)[1]
    assert re.search("answer flipped.*of 1 July 2026.*of 5 July 2026.*Reason: We misread", library.page(diff))
    assert f'href="{diff}"' in library.get("/new").text
    team.calendar.day = "2026-07-09"
    team.issue("ram", withdrawn=True, reason="The card was reprinted.")
    notice = "Withdrawn by Harbour Council on 9 July 2026. This is its last text. Reason: The card was reprinted."
    assert all(
        notice in library.page(path) and "Yes, slowly." in library.page(path) for path in ("/r/tide-ram", second)
    )
    assert team.json("/r/tide-ram")["withdrawal"] == {"day": "2026-07-09", "reason": "The card was reprinted."}
    assert [what for _, what, _ in team.news()] == ["withdrawn", "corrected", "issued"]
    assert re.search("9 July 2026 Withdrawn.*reprinted.*5 July 2026 Corrected.*misread", library.page("/g/tide/new"))
    assert [own["title"].partition(":")[0] for own in team.feed()[:3]] == ["Withdrawn", "Corrected", "Issued"]
    assert "slowly" not in str(team.feed()) + str([body for _, body in announced(team)])
    assert ("tide-ram" in team.found("ram pier"), team.json("/g/tide/rulings")["rulings"]) == (False, [])
    team.issue("ram", withdrawn=None, reason=None)
    assert (team.news()[0], team.json("/r/tide-ram")["status"]) == (("2026-07-09", "issued", False), "current")


def test_a_coming_ruling_is_announced_and_counts_on_its_day_with_no_build(team):
    team.issue("ram", **RAMMING, about="Barge", date="2026-08-01")
    before, (item, body) = team.feed()[0], announced(team)[0]
    assert "Coming. This ruling counts from 1 August 2026." in team.library.page("/r/tide-ram")
    assert "Coming on 1 August 2026" in team.library.page("/new")
    assert before["title"].startswith("Coming, from 1 August 2026")
    assert body["content"].startswith("**Coming, from 1 August 2026**")
    lists = ("/s/tide-card-barge", "/g/tide/rulings", "/search?q=ram+pier&game=tide")
    assert not any("stops beside" in team.library.page(path) for path in lists)
    team.calendar.day = "2026-08-01"
    after = team.feed()[0]
    assert (after["id"], after["updated"][:10], after["title"][:6]) == (before["id"], "2026-08-01", "Issued")
    assert announced(team)[0][0].key != item.key
    assert all("stops beside" in team.library.page(path) for path in lists)


def test_a_text_that_was_replaced_or_withdrawn_before_its_day_never_counts(team):
    team.issue("ram", **RAMMING, date="2026-08-01")
    first = team.json("/r/tide-ram")["history"][0]["pin"]
    team.issue("ram", answer="Only at dawn.")
    assert "Never in force" in team.library.page(f"/r/tide-ram@{first}")
    assert team.news() == [("2026-08-01", "issued", True)]
    team.issue("ram", withdrawn=True, reason="Not needed.")
    team.calendar.day = "2026-08-02"
    assert re.search("Never in force.*Reason: Not needed.*Only at dawn", team.library.page("/r/tide-ram"))
    assert (team.news(), "tide-ram" in team.found("ram pier")) == ([("2026-07-01", "withdrawn", False)], False)


def test_a_deleted_file_keeps_its_link(team):
    team.issue("ram", **RAMMING)
    team.write("ram").unlink()
    team.library.build()
    assert re.search("no longer in the library.*stops beside", team.library.page("/r/tide-ram"))
    assert (team.news(), "tide-ram" in team.found("ram pier")) == ([], False)


@pytest.mark.parametrize("length", [1, 400])
def test_discord_gets_the_whole_ruling_or_none_of_it_and_no_mention(team, length):
    team.issue("long", text="@everyone must *row* at dawn. " * length + "Unless it rains.", reason="*" * 3000)
    (_, body), *documents = announced(team)
    assert body["allowed_mentions"] == {"parse": []}
    assert len(body["content"]) <= 2000
    assert ("must row" in str(body), "Unless it rains" in str(body)) == (length == 1, length == 1)
    assert "https://example.org/r/tide-long" in str(body)
    assert "@everyone" not in str(body)
    assert all("**New document**" in own["content"] and "/d/tide/" in own["content"] for _, own in documents)


def test_many_rulings_flood_nothing(team):
    library = team.library
    for number in range(120):
        team.write(f"n{number}", text=f"Crate {number} is heavy.", about="Ferry")
    team.event()
    assert len(team.json("/g/tide")["documents"]) == 4
    assert not any(word in library.page("/e/tide/cup") for word in ("Crate", "Council"))
    assert library.page("/g/tide").count("Council") == 6
    assert library.page("/").count("Council") <= 5
    assert library.page("/briefing", game="tide", edition="1", a="Ferry", b="Barge").count("issued rulings") == 1
    pages = [team.json(f"/g/tide/rulings/page/{number}")["rulings"] for number in (1, 2)]
    assert (
        len({own["id"] for page in pages for own in page}) == library.page("/g/tide/rulings/all").count("heavy") == 120
    )
    assert len(team.json("/g/tide/new")["items"]) + len(team.json("/g/tide/new/page/2")["items"]) == 123
    assert library.get("/d/tide/tide-n1").headers["location"] == "/r/tide-n1"
    assert "Council" not in library.page("/diff/tide/1...1") + library.get("/diff/tide/1@x...1").text


def test_a_game_with_only_issued_rulings(library, calendar, tmp_path):
    team = Team(library, calendar)
    team.issue("ram", **RAMMING, about="Ferry")
    team.event()
    assert team.found("ram a pier") == ["tide-ram"]
    for path in ("/", "/new", "/g/tide/rulings", "/r/tide-ram"):
        assert "Can a Ferry ram a pier?" in library.page(path)
    assert "rulings that count here" in library.page("/e/tide/cup")
    library.ok("site", tmp_path / "site")
    assert not (tmp_path / "site/d/tide/tide-ram").exists()
    assert "stops beside" in (tmp_path / "site/g/tide/changes.atom").read_text()


def test_a_kind_of_subject_keeps_its_address(team):
    team.library.drop("tide/pack.yml", "format: 3\nkinds:\n  rulings: {name: Edicts}\n")
    team.issue("ram", **RAMMING)
    assert "Edicts" in team.library.page("/g/tide/rulings")
    assert 'href="/g/tide/rulings/page/1"' in team.library.get("/g/tide").text
    assert "stops beside" in team.library.page("/g/tide/rulings/page/1")
