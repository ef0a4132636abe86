"""Approved calls become the event's house rulings."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.editing import house
from kb.errors import KbError
from kb.library.changes import Changes
from kb.library.files import read_model
from kb.model.event_file import FORMAT, EventFile
from kb.model.written import WrittenRuling
from kb.pipeline.watch import Watcher
from kb.team import calls, questions, sign_ins, teams
from kb.team.filing import CallFiler
from kb.team.store import TeamStore
from kb.team.typed import paragraphs
from tests.driver import ROOT
from tests.judges import BRIDGE, EVENT, tournament
from tests.volunteer import Volunteer


@pytest.fixture
def cup(tmp_path):
    scratch = tournament(tmp_path)
    scratch.store = TeamStore(scratch.sources)
    teams.open_event(scratch.store, EVENT, "https://club.example")
    scratch.file_calls = CallFiler(scratch.store, Watcher(scratch.sources, scratch.db, lambda message: None)).file
    return scratch


def record(cup, is_head=True, **fields):
    return calls.record(cup.store, EVENT, "North", is_head, {**BRIDGE, **fields})


def published(cup):
    return [entry["answer"] for entry in cup.current() if entry["event"]]


def test_only_approved_calls_are_filed_and_without_their_judge(cup):
    record(cup)
    record(cup, is_head=False, answer="Perhaps.")
    cup.file_calls()
    assert published(cup) == ["No. The ropes snap."]
    assert "North" not in (cup.sources / "cup.event.yml").read_text()
    assert calls.to_file(cup.store) == []


def test_a_call_made_on_a_ruling_is_filed_under_its_subject(cup):
    source = cup.entry("blown underwater", edition="1")
    record(cup, ruling=source["id"])
    record(cup, ruling="no-such-ruling", overrides="on", answer="Only empty.")
    cup.file_calls()
    filed = cup.entry("ropes snap")
    assert (filed["subject"], filed["overrides"]) == (source["subject"], [])
    assert cup.entry("Only empty")["overrides"] == []


def test_filing_that_was_stopped_half_way_doubles_nothing(cup):
    call = record(cup)
    cup.file_calls()
    calls.set_house_rulings(cup.store, {call.id: None})
    cup.file_calls()
    assert len(published(cup)) == 1
    assert calls.calls_of(cup.store, EVENT)[0].house_ruling == cup.entry("ropes snap")["id"]


def test_a_call_that_two_judges_made_stays_until_both_are_withdrawn(cup):
    first, second = record(cup, table="1"), record(cup, table="2")
    cup.file_calls()
    link = cup.entry("ropes snap")["id"]
    for call, status, standing in ((first, "withdrawn", 1), (second, "withdrawn", 0), (first, "approved", 1)):
        calls.decide(cup.store, EVENT, call.id, status)
        cup.file_calls()
        assert len(published(cup)) == standing
    assert cup.entry("ropes snap", status="current")["id"] == link


def test_the_log_knows_a_call_that_was_corrected_in_the_editing_pages(cup):
    call = record(cup)
    cup.file_calls()
    (written,) = read_model(cup.sources / "cup.event.yml", FORMAT, EventFile).rulings
    said = {"ruling": house.mark(written), "date": call.day, "question": call.question, "answer": "Only if empty."}
    Volunteer(cup, cup.sources).post(f"/edit/events/{EVENT}", **said)
    assert ",corrected," in cup.ok("team log", EVENT).stdout
    calls.decide(cup.store, EVENT, call.id, "withdrawn")
    cup.file_calls()
    assert published(cup) == []


def test_another_bad_file_holds_up_no_call(cup):
    cup.drop("broken.event.yml", "format: 1\nname: [")
    record(cup)
    cup.file_calls()
    assert (len(published(cup)), teams.team_of(cup.store, EVENT).failure) == (1, None)


def test_an_event_whose_own_file_is_bad_loses_no_call(cup):
    (path,) = [p for p in cup.sources.rglob(f"{EVENT.partition('/')[2]}.event.yml") if "_archive" not in p.parts]
    whole = path.read_text()
    path.write_text("format: 1\nname: [")
    call = record(cup)
    cup.file_calls()
    assert path.name in teams.team_of(cup.store, EVENT).failure
    assert calls.standing(cup.store, EVENT, with_waiting=False) == [call]
    path.write_text(whole)
    cup.file_calls()
    assert (len(published(cup)), teams.team_of(cup.store, EVENT).failure) == (1, None)


def test_a_purged_events_calls_leave_the_judges_log_too(cup):
    record(cup, answer="Only a zqkraken may.")
    cup.file_calls()
    game, key = EVENT.split("/")
    cup.ok("purge", game, f"event-{key}", "--yes")
    assert [path for path in cup.root.rglob("*") if path.is_file() and b"zqkraken" in path.read_bytes()] == []


def test_records_of_format_1_open_whole(cup):
    cup.store.path.unlink()
    with closing(sqlite3.connect(cup.store.path)) as db:
        db.executescript((ROOT / "tests/fixtures/team-format-1.sql").read_text("utf-8"))
    (north,) = sign_ins.signed_in(cup.store, "secret", is_secure=True)
    assert (north.name, north.event, north.grants) == ("North", EVENT, (("judge", EVENT),))
    assert [asked.question for asked in questions.unanswered(cup.store, EVENT)] == ["juggling zebras"]
    assert ",North,7,2,Can a wagon cross a rope bridge?,No.,waiting," in cup.ok("team log", EVENT).stdout


def test_records_of_a_later_format_are_refused_by_name(cup):
    with closing(sqlite3.connect(cup.store.path)) as db:
        db.execute("PRAGMA user_version = 3")
    with pytest.raises(KbError, match="reads format 2, not 3"):
        record(cup)


@given(
    st.text(
        st.sampled_from("a \n\r\t#:-|>'\"\\&*!%\x85\u2028\ufeff\u00ad\u200d\u0301é😀\x7f\ufffe")
        | st.characters(codec="utf-8")
    )
)
def test_whatever_is_typed_is_read_back_from_the_file_the_same(tmp_path_factory, typed):
    text, path = paragraphs(f"{typed} x", "The call", 4000), tmp_path_factory.getbasetemp() / "typed.event.yml"
    path.write_text("format: 1\nname: Cup\ngame: tide\n")
    ruling = WrittenRuling(date="2026-01-01", question=text, answer=text)
    house._rewrite(path, lambda data, held: data.update(rulings=[house._as_written(ruling)]), Changes(path.parent))
    assert read_model(path, FORMAT, EventFile).rulings == (ruling,)


def test_a_call_without_see_has_the_mark_that_it_had_in_format_1():
    assert house.mark(WrittenRuling(date="2026-03-02", text="Row on.")) == "36ea3af82eef"
