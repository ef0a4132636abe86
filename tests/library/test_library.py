"""Adding, recognising and building documents, and what happens when something is wrong."""

import shutil
import sqlite3
import subprocess
import sys
import textwrap
import threading

import pytest

from kb.library.folder import Library
from kb.library.identify import SKETCH_SIZE
from kb.pipeline import parse_cache
from kb.read import read
from kb.text.fingerprint import content_hash, sketch
from tests.driver import KB, LANTERNFALL, ROOT, Scratch, faq

ROWING = faq(
    ("May one rower turn a boat?", "Yes."), ("Do oars float?", "No, they’re lost – all of them."), heading="Rowing"
)
FIRST = (LANTERNFALL / "lanternfall" / "first.md").read_text("utf-8")


def teach(library, extra=""):
    """Give the library a pack that knows FIRST by its content."""
    text = "\n".join(f"{block.marker} {block.text}" for block in read("first.md", FIRST.encode()))
    values = " ".join(f"{value:x}" for value in sketch(text, SKETCH_SIZE))
    known = (
        f"{{title: Known, edition: '1.10', date: 2020-03-01, hash: '{content_hash(text)}', sketch: {values}{extra}}}"
    )
    library.drop("lanternfall/pack.yml", f"format: 1\ndocuments:\n  known: {known}\n")


def test_an_empty_folder_is_a_library(library):
    assert library.build() == []
    assert "This library is empty" in library.page("/")
    assert library.search("anything") == {
        "confidence": "none",
        "results": [],
        "searched_for": None,
        "no_such_rule": None,
        "missing": [],
        "legality": [],
        "facets": {"game": {}, "kind": {}},
    }


def test_add_records_what_a_document_is(library):
    library.add(ROWING, "2b", "--date", "2021-05-06", "--authority", "house", game="Tide & Time", edition="1.10")
    entry = library.build()[0]
    assert [entry[name] for name in ("game", "edition", "version", "date", "authority", "document")] == [
        "tide-time", "1.10", "2b", "2021-05-06", "house", "FAQ-2b.md",
    ]  # fmt: skip


def test_a_dropped_file_takes_its_game_from_its_folder_or_its_name(library):
    library.drop("Sky Race.txt", ROWING)
    library.drop("tide/notes/extra.md", ROWING)
    library.drop("Thumbs.db", b"\0\1")
    assert {(entry["game"], entry["edition"]) for entry in library.build()} == {
        ("sky-race", "unstated"),
        ("tide", "unstated"),
    }


def test_the_closing_table_says_what_each_document_gave(library):
    library.add(ROWING, title="[bold]Boats")
    assert "Tide 1 [bold]Boats, version 1 2" in " ".join(library.ok("build").stdout.split())


def rewrapped(text):
    return "\n".join(textwrap.fill(line, 60) for line in text.split("\n"))


@pytest.mark.parametrize(
    "saved",
    [
        FIRST.replace("\n", "\r\n").encode("utf-8-sig"),
        FIRST.replace("\n", "\r").encode(),
        FIRST.encode("utf-16"),
        FIRST.encode("utf-16-be"),
        FIRST.encode("cp1252"),
        FIRST.replace("’", "'").replace(" the ", "\u00a0the ").encode(),
        rewrapped(FIRST).encode(),
        FIRST.replace("Two embers", "\x1b[1mTwo embers\x1b[0m").encode(),
    ],
    ids=["crlf-bom", "cr", "utf-16", "utf-16-unmarked", "windows-1252", "typography", "rewrapped", "colours"],
)
def test_a_resaved_document_is_recognised_and_keeps_its_ids(tmp_path, saved):
    results = []
    for name, content in (("clean", FIRST.encode()), ("resaved", saved)):
        library = Scratch(tmp_path / name)
        teach(library)
        library.drop(f"{name}.txt", content)
        results.append(
            [(e["id"], e["game"], e["edition"], e["date"], e["text"].replace("’", "'")) for e in library.build()]
        )
    assert results[0] == results[1]
    assert results[0][0][1:4] == ("lanternfall", "1.10", "2020-03-01")


def test_an_edited_copy_is_recognised_but_not_given_the_date(library):
    teach(library)
    library.drop("copy.txt", FIRST.replace("Two embers", "Nine embers"))
    assert {(entry["game"], entry["date"]) for entry in library.build()} == {("lanternfall", None)}


def test_a_named_game_wins_over_recognition(library):
    teach(library, ", corrections: {one: {kind: wording, old: is leaking, new: flees, reason: Why.}}")
    library.ok("add", library.file(FIRST), "--game", "other")
    assert {(entry["game"], entry["reading"]) for entry in library.build()} == {("other", None)}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b" \n", "it is empty"),
        ("photo.txt", b"\x89PNG\r\n\x1a\n\0\0\0", "binary"),
        ("bad.json", b'[{"question": "Why?",, "answer": "So."}]', "line 1, column 22 is not valid JSON"),
        ("other.pdf", b"It is no PDF at all.", "not a PDF"),
        ("rules.xyz", b"Q: Why? A: So.", ".xyz files can't be read"),
        ("titles.md", b"# One\n\n## Two\n", "no text to make a ruling of"),
    ],
)
def test_a_bad_document_fails_the_build_and_leaves_the_database_whole(library, name, content, cause):
    library.add(ROWING)
    before = library.build()
    library.drop(name, content)
    message = library.fails("build")
    assert name in message
    assert cause in message
    assert library.entries() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--date", "01/02/2024"], "--date: '01/02/2024' is not a date"),
        (["--edition", "../up"], "--edition"),
        (["--edition", "a@b"], "--edition: must not hold '@'"),
        (["--game", "tide", "--edition", "1", "--title", "Again"], "already in the library"),
    ],
)
def test_a_refused_add_leaves_the_library_untouched(library, options, cause):
    library.add(ROWING)
    before = library.files()
    assert cause in library.fails("add", library.file(ROWING), *options)
    assert library.files() == before


def test_one_version_label_names_one_file(library):
    library.add(ROWING)
    other = library.file(ROWING.replace("Yes.", "No."))
    assert "already has a version 1" in library.fails(
        "add", other, *"--game tide --edition 1 --title FAQ --version 1".split()
    )


def test_a_game_name_cannot_reach_outside_the_library(library):
    library.add(ROWING, game="../../etc")
    assert [path.name for path in library.sources.iterdir() if path.name != "_archive"] == ["etc"]


def test_a_build_writes_only_to_the_archive(library):
    library.drop("tide/faq.md", ROWING)
    before = library.files()
    library.build()
    assert {path: content for path, content in library.files().items() if "_archive" not in path.parts} == before


def test_a_read_only_library_builds_if_it_needs_no_new_id(library):
    from kb.errors import KbError
    from kb.pipeline.build import build_library
    from kb.pipeline.progress import Progress

    library.drop("tide/faq.md", ROWING)
    library.build()
    assert build_library(Library(library.sources, read_only=True), library.db, Progress())
    library.drop("tide/more.md", faq(("Is rain wet?", "Yes.")))
    with pytest.raises(KbError, match=r"more\.md needs new ids"):
        build_library(Library(library.sources, read_only=True), library.db, Progress())


def test_a_second_writer_waits_for_the_first(library):
    library.drop("tide/faq.md", ROWING)
    command = [KB, "build", "--sources", library.sources, "--db", library.db]
    builds = [
        threading.Thread(target=subprocess.run, args=[command], kwargs={"capture_output": True}) for _ in range(3)
    ]
    for step in (threading.Thread.start, threading.Thread.join):
        for build in builds:
            step(build)
    assert len(library.entries()) == 2
    assert [len(path.read_text().splitlines()) for path in library.ledger("faq")] == [4]


def test_somebody_elses_database_is_never_overwritten(library):
    with sqlite3.connect(library.db) as db:
        db.execute("CREATE TABLE accounts (name)")
    before = library.db.read_bytes()
    assert "is not a rulings database" in library.fails("build")
    assert library.db.read_bytes() == before


def test_the_database_has_sound_foreign_keys(lanternfall):
    db = sqlite3.connect(lanternfall.db)
    assert db.execute("PRAGMA foreign_key_check").fetchall() == []
    assert {row[2] for row in db.execute("PRAGMA foreign_key_list(entries)")} == {
        "games",
        "editions",
        "documents",
        "subjects",
    }


def test_with_no_library_the_starter_is_used_and_add_makes_one(tmp_path):
    def kb(*args):
        return subprocess.run(args, cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=True)

    assert Library.at(None).root.name == "sources"
    assert "Wrote kb.db" in kb(sys.executable, ROOT / "build.py").stdout
    assert not (tmp_path / "sources").exists()
    (tmp_path / "tide.md").write_text(ROWING, encoding="utf-8")
    assert "Created the library" in kb(KB, "add", "tide.md").stderr
    kb(KB, "build")
    assert len(kb(KB, "export").stdout.splitlines()) == 2


def test_a_terminal_that_lacks_a_letter_is_no_error(library, monkeypatch):
    library.add(ROWING, title="Œuvre")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = subprocess.run([KB, "build", "--sources", library.sources, "--db", library.db], capture_output=True)
    assert (done.returncode, b"?uvre" in done.stdout) == (0, True)


def test_help_does_not_import_the_model_or_datasette():
    code = "import sys, kb.cli; print([name for name in ('datasette', 'onnxruntime', 'numpy') if name in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_a_rebuild_reads_only_what_changed_and_gives_what_a_first_build_would(library, monkeypatch):
    shutil.copytree(LANTERNFALL, library.sources, dirs_exist_ok=True)
    for case in (ROOT / "tests/fixtures/parse").glob("*.txt"):
        library.drop(f"cases/{case.name}", case.read_bytes())
    library.build()
    read, read_document = [], parse_cache.read_document
    monkeypatch.setattr(
        parse_cache, "read_document", lambda s, *more: read.append(s.path.name) or read_document(s, *more)
    )
    library.drop("skyrace/more.md", faq(("Do balloons float?", "Yes.")))
    warned, entries = library.ok("build").stderr, library.entries()
    assert read == ["more.md"]
    page = library.get("/d/lanternfall/first").text
    library.db.unlink()
    assert (library.ok("build").stderr, library.entries()) == (warned, entries)
    assert library.get("/d/lanternfall/first").text == page
    pack = library.sources / "lanternfall/pack.yml"
    pack.write_text(pack.read_text("utf-8").replace("new: flees", "new: bolts"), "utf-8")
    assert any("bolts" in (entry["reading"] or "") for entry in library.build())
