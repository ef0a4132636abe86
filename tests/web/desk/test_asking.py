"""A player asks, and the team answers."""

import re

import pytest

from kb.team import asking
from tests.desk import Browser
from tests.judges import eventually


@pytest.fixture(autouse=True)
def _empty_queue(desk):
    desk.sql("DELETE FROM asked")


def test_an_existing_ruling_answers_all_who_ask_the_same_and_learns_their_words(desk):
    wordings = ("Does the warden lady hurry my salty scow?", "does the warden lady hurry a salty scow", "Who bails?")
    players = [Browser(desk) for _ in wordings]
    links = [player.ask(wording) for player, wording in zip(players, wordings, strict=True)]
    assert "Your question is waiting" in players[0].sees
    ruling, wording = desk.editor.finds("can Mirabel speed up a Salt Barge")[0], "Does the lady hurry my scow?"
    assert desk.editor.finds("lady hurry scow")[:1] != [ruling]
    desk.editor.open("/desk/questions")
    assert "3 open questions Harbour 1 · 2 players ask the same" in desk.editor.sees
    desk.editor.press("Answer with", link=f"{desk.public}/r/{ruling}", keep="on", wording=wording, note="See <this>.")
    assert "1 open question" in desk.editor.sees
    for link in links[:2]:
        players[0].open(link)
        assert re.search("has answered.*See <this>.*It is one of your ships", players[0].sees)
    assert "is waiting" in players[2].get(links[2]).text
    assert Browser(desk).finds("lady hurry scow")[0] == ruling
    desk.editor.open(f"/desk/also-asked/{ruling}")
    assert desk.editor.form("Save")[1]["questions"] == wording
    desk.editor.press("Save", questions="")
    assert (desk.editor.finds("lady hurry scow")[:1] != [ruling], list(desk.sources.rglob("*.asked.yml"))) == (True, [])


def test_the_queue_shows_the_nearest_rulings_and_declining_needs_a_word(desk):
    player = Browser(desk)
    link = player.ask("Do I gain the coins again when Harbour Light is rebuilt?")
    desk.editor.open("/desk/questions")
    desk.owner.open("/desk/questions")
    assert "Yes, each time that it is built" in desk.editor.sees
    assert "Say in a word why" in desk.editor.press("Decline").text
    assert "Pick the ruling" in desk.editor.press("Answer with").text
    desk.editor.press("Decline", note="Ask your judge.")
    assert desk.owner.press("Decline", note="My own word.").status_code == 400
    assert re.search("Edna has just closed.*My own word", desk.owner.sees)
    player.open(link)
    assert "They will not issue a ruling on it. A word from the team Ask your judge." in player.sees
    desk.owner.press("Open again")
    assert "is waiting" in player.get(link).text


def test_the_browser_remembers_its_questions_and_sending_twice_asks_once(desk):
    player = Browser(desk)
    player.open("/search", q="can a crate <sink>", game="harbour")
    address = re.search(r'href="/rulings(/ask\?[^"]*)"[^>]*>Ask the rules team', player.reply.text)[1]
    player.open(address.replace("&amp;", "&"))
    address, fields = player.form("Send")
    assert (fields["question"], fields["play"]) == ("can a crate <sink>", "harbour/1")
    assert player.post(address, data=fields).url == player.post(address, data=fields).url
    assert player.post(address, data={**fields, "question": "Another?"}).status_code == 200
    player.open("/ask")
    assert "Another? Waiting can a crate <sink> Waiting" in player.sees
    assert "crate" not in Browser(desk).get("/ask").text
    assert desk.sql("SELECT count(*) FROM asked") == [(2,)]
    assert player.get("/").headers["cache-control"].startswith("public")
    assert player.get("/ask/guess").status_code == 404


def test_nothing_that_a_player_typed_is_public_and_it_is_deleted_90_days_after_it_is_closed(desk):
    link = Browser(desk).ask("Is ZPRIVATE allowed?")
    desk.author.open("/desk/questions")
    desk.author.open(re.search(r'href="/rulings(/desk/new[^"]*)"', desk.author.reply.text)[1].replace("&amp;", "&"))
    desk.author.press("Propose", kind="statement", text="No mermaid is allowed.")
    desk.editor.open(desk.author.reply.url)
    assert "answers 1 player, who asked: Is ZPRIVATE allowed?" in desk.editor.sees
    desk.editor.press("Publish")
    assert "No mermaid is allowed." in Browser(desk).get(link).text

    def holders():
        return [path.name for path in desk.root.rglob("*") if path.is_file() and b"ZPRIVATE" in path.read_bytes()]

    assert holders() == ["team.db"]
    assert link.path.rpartition("/")[2].encode() not in (desk.sources / ".team/team.db").read_bytes()
    young = Browser(desk).ask("Closed a little later?")
    for question, days in (("Closed%", 89), ("%ZPRIVATE%", 91)):
        desk.sql(f"UPDATE asked SET closed = datetime('now', '-{days} days') WHERE question LIKE '{question}'")
    eventually(lambda: Browser(desk).get(link).status_code == 404)
    assert (holders(), Browser(desk).get(young).status_code) == ([], 200)


def test_length_rate_and_the_queue_are_limited_whatever_address_is_claimed(desk):
    def send(browser, question, **headers):
        return browser.post("/ask", data={"play": "harbour/1", "question": question}, headers=headers)

    hasty = Browser(desk)
    too_long = send(hasty, "q" * 1001)
    assert (too_long.status_code, "at most 1,000" in too_long.text, "q" * 1001 in too_long.text) == (400, True, True)
    assert [send(hasty, f"Why {n}?").status_code for n in range(6)] == [200] * 5 + [429]
    assert send(Browser(desk), "And I?").status_code == 200
    household = [send(hasty, f"How {n}?", **{"x-forwarded-for": f"2001:db8::{n}"}).status_code for n in range(6)]
    assert household == [200] * 5 + [429]

    def fill(rows, asked):
        desk.sql(f"""WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < {rows})
            INSERT INTO asked (hash, game, edition, question, asked)
            SELECT random(), 'harbour', '1', 'Why ' || i, datetime('now', '{asked}') FROM n""")
        return send(Browser(desk), "One more?")

    assert "in the last hour" in fill(asking.MOST_IN_AN_HOUR, "-1 minute").text
    full = fill(asking.MOST_OPEN, "-1 day")
    assert (full.status_code, "too many open questions" in full.text, "One more?" in full.text) == (429, True, True)


def test_when_asking_is_off_old_links_still_answer_and_a_static_site_has_the_owners_address(desk):
    player = Browser(desk)
    link = player.ask("Still there?")
    desk.owner.open("/desk/settings")
    assert "must be a whole address" in desk.owner.press("Save", ask_address="javascript:alert(1)").text
    desk.owner.press("Save", asking=None, ask_address="https://forum.example/rules")
    assert player.post("/ask", data={"play": "harbour/1", "question": "Now?"}).status_code == 404
    assert (player.get(link).status_code, Browser(desk).get("/ask").status_code) == (200, 404)
    desk.ok("site", desk.root / "www")
    assert 'href="https://forum.example/rules"' in (desk.root / "www/search/index.html").read_text("utf-8")
