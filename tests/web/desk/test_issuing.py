"""Draft, propose, comment, publish, correct and withdraw."""

import re

import pytest

from tests.desk import BARGE, TODAY, Browser


def correct(browser, ruling, button="Publish", **fields):
    browser.open("/desk/new", correct=ruling)
    return browser.press(button, **fields)


def test_an_author_proposes_the_team_comments_and_an_editor_publishes(desk):
    draft = desk.author.write("Propose", question="May a barge sail at night?", source="June meeting").url
    assert "Publish" not in [b.strip() for b in re.findall(r"<button[^>]*>([^<]*)", desk.author.reply.text)]
    assert "at night" not in Browser(desk).get("/search?q=barge+night").text.partition("<main")[2].replace(
        "barge night", ""
    )
    colleague = desk.person("Bea", "author")
    colleague.open(draft)
    colleague.press("Comment", comment="Say <b>which</b> fog.", answer="Overwritten")
    assert colleague.submit(draft, **BARGE, do="save", revision="1").status_code == 403
    desk.editor.open("/desk")
    assert "Proposed, for an editor to publish 1 May a barge sail at night?" in desk.editor.sees
    assert "Say &lt;b&gt;which&lt;/b&gt; fog." in desk.editor.open(draft).text
    address, fields = desk.editor.form("Publish")
    ruling, again = (desk.editor.post(address, data=fields).url.params["published"] for _ in range(2))
    found = Browser(desk).ruling(ruling)
    assert (again, found["answer"], found["citation"]) == (
        ruling,
        "No. It must anchor until the fog lifts.",
        "June meeting",
    )
    assert (found["document_title"], found["authority"], found["date"]) == ("Harbour Committee", "official", TODAY)
    assert [subject["name"] for subject in found["subjects"]] == ["Salt Barge", "Dawn Ferry"]
    assert desk.editor.finds("barge at night")[0] == ruling
    assert found["errata"] == []  # both cards have older ones
    assert "question: May a barge sail at night?" in (desk.sources / f"harbour/issued/{ruling}.ruling.yml").read_text()
    desk.editor.open("/desk/log")
    assert re.search("Edna: Published a ruling.*Bea: Commented on a draft.*Arun: Proposed a ruling", desk.editor.sees)
    assert desk.editor.sees.count("Published a ruling") == 1


def test_a_correction_needs_a_reason_keeps_the_files_comments_and_a_withdrawal_keeps_the_link(desk):
    ruling = desk.editor.publish(question="May a ferry ram a pier?", answer="Yes.\r\n\r\n- by day\r\n- in calm water")
    path = desk.sources / f"harbour/issued/{ruling}.ruling.yml"
    path.write_text(f"# Agreed 5 to 2\n{path.read_text()}")
    pinned = re.search(rf"{ruling}@\w+", desk.editor.get(f"/r/{ruling}").text)[0]
    assert "Reason: tell readers why" in correct(desk.editor, ruling, answer="No.").text
    assert "Nothing but the reason" in correct(desk.editor, ruling, reason="None").text
    correct(desk.editor, ruling, answer="No.", reason="The designer says so.")
    assert (desk.editor.ruling(ruling)["answer"], desk.editor.ruling(pinned)["verdict"]) == ("No.", "yes")
    assert path.read_text().startswith("# Agreed 5 to 2\n")
    assert "Withdrawn." in correct(desk.editor, ruling, withdrawn="on", reason="Piers are gone.").text
    assert (desk.editor.ruling(ruling)["status"], ruling in desk.editor.finds("ram a pier")) == ("withdrawn", False)
    correct(desk.editor, ruling, reason="Piers are back.")
    assert desk.editor.ruling(ruling)["status"] == "current"


def test_the_second_to_change_a_draft_is_told_and_loses_nothing(desk):
    draft = desk.author.write("Save", question="May a barge fly?").url
    desk.editor.open(draft)
    desk.author.press("Save", answer="Only downwards.")
    assert desk.editor.press("Publish", answer="Never.").status_code == 409
    assert "Arun changed this draft" in desk.editor.sees
    assert ("Answer: Only downwards." in desk.editor.sees, desk.editor.form("Publish")[1]["answer"]) == (True, "Never.")
    ruling = desk.editor.press("Publish").url.params["published"]
    assert desk.author.press("Save", answer="Only upwards.").status_code == 409
    fields = desk.author.form("Propose")[1]
    assert (fields["answer"], fields["corrects"], desk.editor.ruling(ruling)["answer"]) == (
        "Only upwards.",
        ruling,
        "Never.",
    )


def test_a_comment_on_an_older_page_undoes_no_change_and_a_ruling_counts_from_its_publishing(desk):
    draft = desk.author.write("Propose", question="May a barge skate?").url
    desk.editor.open(draft)
    desk.author.press("Save", answer="Only on ice.")
    assert desk.editor.press("Comment", comment="Fine.").status_code == 200
    desk.turn_to("2026-07-03")
    found = desk.editor.ruling(desk.editor.press("Publish").url.params["published"])
    assert (found["answer"], found["date"]) == ("Only on ice.", "2026-07-03")


def test_a_correction_says_that_it_would_restore_a_ruling_that_was_withdrawn_meanwhile(desk):
    ruling = desk.editor.publish(question="May a barge sing?")
    desk.owner.open("/desk/new", correct=ruling)
    correct(desk.editor, ruling, withdrawn="on", reason="It is wrong.")
    assert desk.owner.press("Publish", answer="Typo.", reason="A typo.").status_code == 409
    assert ("This ruling is withdrawn." in desk.owner.sees, "Reason: It is wrong." in desk.owner.sees) == (True, True)


def test_saving_while_a_draft_is_being_published_begins_a_correction_and_no_second_ruling(desk):
    desk.editor.open(desk.author.write("Propose", question="May a barge hum?").url)
    ruling = desk.editor.press("Publish").url.params["published"]
    desk.sql(f"UPDATE drafts SET status = 'publishing' WHERE ruling = '{ruling}'")
    assert desk.author.press("Save", answer="Softly.").status_code == 409
    assert desk.author.form("Propose")[1]["corrects"] == ruling
    desk.sql(f"UPDATE drafts SET status = 'published' WHERE ruling = '{ruling}'")


def test_the_second_to_correct_a_ruling_is_told_and_loses_nothing(desk):
    ruling = desk.editor.publish(question="May a barge dive?")
    desk.owner.open("/desk/new", correct=ruling)
    correct(desk.editor, ruling, answer="Once.", reason="First.")
    assert desk.owner.press("Publish", answer="Twice.", reason="Second.").status_code == 409
    assert ("Answer: Once." in desk.owner.sees, desk.owner.ruling(ruling)["answer"]) == (True, "Once.")
    desk.owner.press("Publish")
    assert desk.owner.ruling(ruling)["answer"] == "Twice."


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"answer": " "}, "Answer: it is empty"),
        ({"answer": "a" * 8001}, "Answer: at most 8,000"),
        ({"play": ""}, "Game: choose"),
        ({"play": "harbour/9"}, "has no edition"),
        ({"about": "Salt Barge, Dawn Ferry"}, "Put a semicolon between names"),
        ({"rules": "9.9.9"}, "has a rule 9.9.9"),
        ({"overrides": "harbour-nothing"}, "no standing ruling harbour-nothing"),
        ({"date": "soon"}, "not a date"),
        ({"kind": "erratum"}, "needs its old wording"),
        ({"kind": "erratum", "new": "Two.", "about": ""}, "needs the card or the rule"),
    ],
)
def test_a_mistake_is_named_and_the_words_are_kept(desk, fields, message):
    before = desk.issued_files()
    assert desk.editor.write("Publish", source="Kept <here>", **fields).status_code == 400
    assert (message in desk.editor.sees, desk.editor.form("Publish")[1]["source"]) == (True, "Kept <here>")
    assert desk.issued_files() == before


def test_an_erratum_is_previewed_on_its_rule_and_applied(desk):
    erratum = {
        "kind": "erratum",
        "old": "one other ship",
        "new": "two other ships",
        "about": "",
        "rules": "2.1.1",
    }
    desk.editor.write("Preview", **erratum)
    assert "A ship may tow two other ships that" in desk.editor.sees
    desk.editor.press("Preview", old="nine other ships")
    assert "not applied" in desk.editor.sees
    desk.editor.publish(**erratum)
    assert "two other ships" in desk.editor.get("/g/harbour/rule/2.1.1.json").json()["amended_text"]


def test_the_preview_has_the_markdown_as_text_and_similar_rulings_even_those_to_come(desk):
    desk.editor.publish(question="May a lighthouse be towed?", answer="Never at all.", date="2026-12-01")
    typed = {**BARGE, "question": "Can I tow a lighthouse?", "answer": "**Yes** <script>x</script>", "date": TODAY}
    html = desk.author.submit("/desk/preview", **typed).text
    assert ("<strong>Yes</strong>" in html, "<script" in html, "Harbour Committee" in html) == (True, False, True)
    assert "Never at all." in html.partition("Similar rulings")[2]


def test_names_and_rule_numbers_are_completed(desk):
    def offered(**asked):
        return desk.author.get("/desk/names.json", params={"game": "harbour", **asked}).json()

    assert (offered(q="ferr"), offered(q="zzz")) == (["Dawn Ferry"], [])
    assert offered(q="1.2.2", of="rules") == ["1.2.2", "1.2.2a", "1.2.2b"]


def test_a_call_is_raised_to_a_standing_ruling(desk):
    replaced = desk.editor.finds("can Mirabel speed up a Salt Barge")[0]
    desk.editor.open("/edit/events/harbour/cup")
    said = {
        "question": "Does Mirabel hasten 2*D6*3 barges?",
        "answer": "No.",
        "about": "Salt Barge",
        "overrides": replaced,
    }
    desk.editor.press("Publish the ruling", **said)
    call = desk.entry("Mirabel hasten")["id"]
    assert f"raise={call}" in desk.author.get(f"/r/{call}").text
    desk.editor.open("/desk/new", **{"raise": call})
    found = desk.editor.ruling(desk.editor.press("Publish").url.params["published"])
    assert (found["question"], found["event"], found["authority"]) == (said["question"], None, "official")
    assert (found["overrides"], found["citation"]) == ([replaced], "First called at Harbour Cup")


def test_a_draft_and_an_open_form_outlast_a_restart(desk):
    draft = desk.author.write("Save", question="Does a barge rust?").url
    desk.editor.open("/desk/new")
    desk.kill()
    desk.start()
    assert "Does a barge rust?" in desk.author.open(draft).text
    assert "Published." in desk.editor.press("Publish", **BARGE | {"question": "Does a ferry rust?"}).text
    desk.author.press("Discard")
    desk.author.press("Discard")
    assert desk.author.get(draft).status_code == 404
    assert b"barge rust" not in (desk.sources / ".team/team.db").read_bytes()


def test_a_purge_takes_the_rulings_words_from_its_drafts_too(desk):
    ruling = desk.editor.publish(question="Does ZPURGED sail?")
    correct(desk.author, ruling, "Save", reason="Not sure.")
    desk.ok("purge", "harbour", ruling, "--yes")
    assert b"ZPURGED" not in (desk.sources / ".team/team.db").read_bytes()


def test_an_editor_bans_a_card_and_withdrawing_the_ruling_lifts_the_ban(desk):
    said = {"kind": "legality", "legality": "banned", "play_format": "Open", "why": "It wins too often."}
    ruling = desk.editor.write("Publish", **said, about="Salt Barge").url.params["published"]
    answer = reads(desk, "/search?q=is+salt+barge+banned")
    assert re.search(r"Banned Open Since \d July 2026, by Harbour Committee\.", answer)
    correct(desk.editor, ruling, withdrawn="on", reason="It was a slip.")
    assert "Banned 1" not in reads(desk, "/g/harbour/format/open")


def reads(desk, path):
    visitor = Browser(desk)
    visitor.open(path)
    return visitor.sees
