"""A change costs what it touches, and leaves the rest as it was."""

import shutil
import sqlite3
from contextlib import closing
from itertools import count

import pytest
import yaml

from kb.curate import subjects
from kb.link.annotate import Annotator
from kb.memo import Memo
from kb.pipeline import build, load_document
from kb.pipeline.watch import Watcher
from kb.read.lists import reading as list_reading
from kb.search import corpus, version_passages
from kb.store import file, rows, writing
from kb.store.copy_ahead import copying_ahead, staging_path
from kb.store.queries import reading
from kb.web.hosting import adapter
from tests.driver import Scratch, faq
from tests.forking import exit_code_of
from tests.volunteer import Volunteer

BOATS = faq(("Can a barge be towed?", "Yes, unless it uses Deep Ballast."), heading="Boats")
TRADE = faq(("Is salt taxed?", "Only in port."), ("Is wool taxed?", "Never."), heading="Trade")
KITES = faq(("Do kites fly in rain?", "No."), ("Is a kite taxed?", "Twice."))


@pytest.fixture
def two_games(library):
    for name, text in {"tide/boats.md": BOATS, "tide/trade.md": TRADE, "kite/faq.md": KITES}.items():
        library.drop(name, text)
    return library


@pytest.fixture
def spy(monkeypatch):
    """Returns a list that is given what `noted` makes of each call's arguments."""

    def on(owner, name, noted):
        calls, real = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: (calls.append(noted(*args)), real(*args))[1])
        return calls

    return on


def select(library, query):
    with closing(sqlite3.connect(library.db)) as db:
        return db.execute(query).fetchall()


def test_a_game_that_has_not_changed_is_left_alone_and_still_reported(two_games, spy):
    stale = "{kind: skip, old: absent, reason: It is an advertisement.}"
    two_games.drop("tide/pack.yml", f"format: 2\ndocuments: {{boats: {{corrections: {{x: {stale}}}}}}}\n")
    first = two_games.ok("build")
    assert "'absent' matches 0 times" in first.stderr
    read = spy(load_document, "load", lambda name, content: name)
    linked = spy(build, "link_game", lambda game, inventory: game.id)
    two_games.drop("kite/faq.md", KITES.replace("Twice", "Once"))
    second = two_games.ok("build")
    assert (set(read), linked) == ({"faq.md"}, ["kite"])
    assert second.stderr == first.stderr
    assert [line.split() for line in second.stdout.splitlines() if "Tide" in line] == [
        line.split() for line in first.stdout.splitlines() if "Tide" in line
    ]


def test_a_build_with_nothing_to_do_leaves_the_file(two_games):
    two_games.build()
    before = two_games.db.stat()
    two_games.build()
    assert (two_games.db.stat().st_ino, two_games.db.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_rows_keep_their_keys_when_others_come_before_them(two_games):
    two_games.build()
    keys = set(select(two_games, "SELECT number, id, document FROM entries"))
    two_games.drop("apple/faq.md", faq(("Is it ripe?", "Yes.")))
    two_games.drop("tide/anchors.md", faq(("Does an anchor drag?", "In sand.")))
    exported = [entry["document"] for entry in two_games.build()]
    assert keys < set(select(two_games, "SELECT number, id, document FROM entries"))
    assert exported == ["faq.md"] * 3 + ["anchors.md", "boats.md", "trade.md", "trade.md"]


def test_a_server_links_again_only_what_may_name_a_new_subject(two_games, spy):
    volunteer = Volunteer(two_games, two_games.sources)
    linked = spy(Annotator, "annotate", lambda annotator, document, corrections: document.key)
    written = spy(writing, "version_rows", lambda version, *_: version.key)
    two_games.drop("tide/skills.md", "## Skills\n\n### Deep Ballast\n\n" + faq(("Does it slow a ship?", "By one.")))
    volunteer.watcher.refresh()
    assert sorted(linked) == sorted(written) == ["boats", "skills"]
    assert two_games.entry("barge")["links"] == [{"text": "Deep Ballast", "subject": "tide-skill-deep-ballast"}]


def test_a_restarted_server_warms_up_the_largest_game_and_changes_nothing(two_games, spy):
    two_games.build()
    watcher, before = Watcher(two_games.sources, two_games.db, print), two_games.db.read_bytes()
    linked = spy(Annotator, "annotate", lambda annotator, document, corrections: document.key)
    watcher.warm_up()
    assert sorted(linked) == ["boats", "trade"]
    assert two_games.db.read_bytes() == before
    linked.clear()
    two_games.drop("tide/ropes.md", faq(("Does a rope fray?", "In a gale.")))
    watcher.refresh()
    assert linked == ["ropes"]


def test_warming_up_publishes_no_file_that_has_yet_to_settle(two_games):
    two_games.build()
    before = two_games.db.read_bytes()
    two_games.drop("tide/ropes.md", faq(("Does a rope fray?", "In a")))
    Watcher(two_games.sources, two_games.db, print).warm_up()
    assert two_games.db.read_bytes() == before


def test_a_call_costs_its_event_alone(two_games, spy):
    volunteer = Volunteer(two_games, two_games.sources)
    volunteer.post("/edit/events", name="Cup", play="tide/unstated")
    assert two_games.get("/search.json", q="salt", game="tide").json()["results"]
    read = spy(load_document, "load", lambda name, content: name)
    written = spy(writing, "version_rows", lambda version, *_: version.key)
    loaded = spy(version_passages, "_read", lambda db, number: number)
    volunteer.post("/edit/events/tide/cup", answer="Hats stay on.", date="2026-05-02")
    assert two_games.get("/search.json", q="hats", game="tide").json()["results"][0]["text"] == "Hats stay on."
    assert (read, set(written)) == ([], {"event-cup"})
    assert [(number,) for number in loaded] == select(two_games, "SELECT number FROM documents WHERE event NOTNULL")


def test_a_fix_costs_its_entry_and_its_new_subject_alone(two_games, spy):
    volunteer, page = Volunteer(two_games, two_games.sources), "/edit/library/tide/trade/reading"
    linked = spy(
        Annotator, "_linked", lambda annotator, document, finder, entry, *_: annotator._memo.is_enabled and entry.id
    )
    written = spy(rows, "_entry_rows", lambda key, entry, *_: entry.id)
    changed_subjects = spy(writing, "subject_rows", lambda changed: [subject.name for subject in changed])
    volunteer.post(page, entry=volunteer.marks("salt", page)[0], fix="subject", subject="Cargo", subject_kind="skill")
    fixed = two_games.entry("salt")
    assert [subject["name"] for subject in fixed["subjects"]] == ["Cargo"]
    # The page that follows a fix links the document for itself, with no memo.
    assert (set(filter(None, linked)), written, changed_subjects) == ({fixed["id"]}, [fixed["id"]], [["Cargo"]])


def test_a_fix_files_no_card_again_and_reads_no_list_again(two_games, spy):
    two_games.drop("tide/cards.csv", "Name,Cost,Text\nBarge,2,It carries salt.\nSkiff,1,It slips past any toll.\n")
    watcher = Watcher(two_games.sources, two_games.db, print)
    watcher.refresh()
    filed, read = spy(subjects, "Cards", lambda *_: 1), spy(list_reading, "read_tables", lambda *_: 1)

    def fix(**old_by_document):
        fixes = {
            key: {"corrections": {"x": {"kind": "caveat", "old": old, "new": "Ask a judge."}}}
            for key, old in old_by_document.items()
        }
        two_games.drop("tide/pack.yml", yaml.safe_dump({"format": 2, "documents": fixes}))
        watcher.refresh()

    fix(trade="Only in port")
    assert (two_games.entry("Only in port")["caveats"], filed, read) == (["Ask a judge."], [], [])
    for old in ("carries salt", "any toll"):
        fix(trade="Only in port", cards=old)
        assert two_games.entry(old)["caveats"] == ["Ask a judge."]
    assert read == [1]


def test_a_ruling_for_a_later_day_costs_itself_alone(two_games, calendar, spy):
    def issue(month):
        said = f"format: 1\nid: tide-r{month}\ngame: tide\nteam: Pilots\ndate: 2026-0{month}-01\ntext: Hats stay on.\n"
        two_games.drop(f"tide/r{month}.ruling.yml", said)
        volunteer.watcher.refresh()

    calendar.day = "2026-01-01"
    volunteer = Volunteer(two_games, two_games.sources)
    for month in (2, 3, 4, 6, 7):
        issue(month)
    linked = spy(Annotator, "annotate", lambda annotator, document, corrections: document.key)
    issue(5)
    assert set(linked) == {"tide-r5"}


def test_a_copy_made_ahead_is_used_only_if_nothing_has_been_written_since(two_games, spy):
    volunteer = Volunteer(two_games, two_games.sources)
    copied = spy(file, "_copy", lambda path, staged: path)

    def change(answer):
        two_games.drop("kite/faq.md", KITES.replace("Twice", answer))
        volunteer.watcher.refresh()
        assert two_games.entry(answer)["status"] == "current"

    with copying_ahead(two_games.db):
        change("Once")
        change("Thrice")
        assert len(copied) == 1
        two_games.drop("tide/trade.md", TRADE.replace("Never", "Always"))
        assert exit_code_of(KILLED_BUILD, -1, two_games.sources, two_games.db) == 0
        change("Seldom")
        assert len(copied) == 2
        assert two_games.entry("Always")["status"] == "current"
    assert not staging_path(two_games.db).exists()


def test_a_change_leaves_the_same_vectors_as_a_first_reading(two_games, model):
    def vectors():
        with closing(file.connect(two_games.db)) as db, reading(db) as reader:
            kept = corpus.corpus_of(reader, "tide")
            anew = corpus._load(reader, kept.game, Memo())
        return [(own.meanings.tolist(), own.gists.tolist()) for own in (kept, anew)]

    two_games.build()
    before, _ = vectors()
    two_games.drop("tide/trade.md", faq(("Is amber taxed?", "No.")) + TRADE)
    two_games.build()
    kept, anew = vectors()
    assert kept == anew != before


def test_another_games_pages_and_results_outlast_a_change_unless_the_menu_shows_it(two_games, spy):
    two_games.build()
    page = f"/r/{two_games.entry('salt')['id']}"
    shown, found = two_games.get(page).text, two_games.search("is wool taxed", "--game", "tide")
    made = spy(adapter, "respond", lambda reader, view, request: view.__name__)
    two_games.drop("kite/faq.md", KITES + faq(("Is a taxed tail taxed?", "It is taxed.")))
    two_games.build()
    assert (two_games.get(page).text, made) == (shown, [])
    assert two_games.search("is wool taxed", "--game", "tide") == found
    two_games.drop("kite/pack.yml", "format: 2\nname: High Kites\n")
    two_games.build()
    assert "High Kites" in two_games.get(page).text
    two_games.drop("tide/trade.md", TRADE.replace("Only in port", "Only at sea"))
    two_games.build()
    assert "Only at sea" in two_games.page(page)


def test_a_database_that_something_else_has_changed_is_built_from_nothing(two_games):
    entries = two_games.build()
    with closing(sqlite3.connect(two_games.db)) as db, db:
        db.execute("DELETE FROM entries WHERE game = 'kite'")
    assert two_games.build() == entries


def test_text_that_leaves_the_site_leaves_nothing_in_the_file(two_games, model):
    two_games.drop("zulu/faq.md", faq(("Who is Zzqhidden?", "Nobody may know.")))
    two_games.build()
    (meaning,), *_ = select(two_games, "SELECT meaning FROM passages WHERE body LIKE '%zzqhidden%'")
    assert meaning.encode() in two_games.db.read_bytes()
    with writing.writing(two_games.db) as writer:
        writer.remove_game("zulu")
    content = two_games.db.read_bytes().lower()
    assert b"qhidden" not in content
    assert meaning.encode() not in content
    assert "Only in port" in two_games.search("duty on sea salt")["results"][0]["text"]


# Ends the process with no cleaning up: before its Nth rename or, after its last, before the cache is written.
KILLED_BUILD = """
import os, sys, kb, kb.library.folder
kb.library.folder.SETTLING_TIME, renamed = 0, []
def kill(event, args):
    is_after_last = event == "sqlite3.connect" and renamed and renamed[-1].endswith("kb.db")
    if event == "os.rename" or is_after_last:
        if len(renamed) == int(sys.argv[1]):
            os._exit(9)
        renamed.append(str(args[1]) if event == "os.rename" else "")
sys.addaudithook(kill)
kb.build(*sys.argv[2:])
"""


def test_a_kill_at_any_write_shows_before_or_after_and_loses_nothing(two_games, tmp_path):
    before = two_games.build()
    after, seen = None, []
    for writes in count():
        killed = Scratch(tmp_path / f"killed-{writes}")
        shutil.copytree(two_games.sources, killed.sources, dirs_exist_ok=True)
        killed.build()
        killed.drop("tide/trade.md", TRADE.replace("Never", "Always") + faq(("Is amber taxed?", "No.")))
        status = exit_code_of(KILLED_BUILD, writes, killed.sources, killed.db)
        seen.append(killed.entries())
        after = after or killed.build()
        assert killed.build() == after != before
        if status == 0:
            break
        assert status == 9
    assert len(seen) > 4
    assert seen == [before] * (len(seen) - 2) + [after] * 2
