"""A library of each format that was ever released opens whole, with the same links."""

import json
import shutil

import pytest

import kb
from tests.driver import ROOT, faq
from tests.volunteer import Volunteer

STORED = ROOT / "tests/fixtures/stored"


def opened(library, number):
    shutil.copytree(STORED / number, library.sources, dirs_exist_ok=True)
    assert kb.build(library.sources, library.db) == []
    return library.entries()


@pytest.mark.parametrize("number", sorted(path.stem for path in STORED.glob("*.json")))
def test_a_stored_library_opens_with_the_same_links_and_loses_no_file(library, number):
    entries = opened(library, number)
    assert [[e["id"], e["status"], e["text"]] for e in entries] == json.loads((STORED / f"{number}.json").read_text())
    for path in filter(lambda path: path.is_file(), (STORED / number).rglob("*")):
        assert (library.sources / path.relative_to(STORED / number)).read_bytes() == path.read_bytes()
    added = {path.relative_to(library.sources) for path in library.files()}
    assert {path.parts[0] for path in added if not (STORED / number / path).exists()} <= {"_archive"}
    assert library.build() == entries


def test_stored_texts_keep_their_pinned_links_and_notes_their_corrections(library):
    (moored,) = [entry for entry in opened(library, "texts-1") if "moored" in entry["text"]]
    assert (moored["text"], moored["edition"], moored["date"]) == ("A moored boat pays one shell.", "2", None)
    first = library.ruling(f"{moored['id']}@1")
    assert first["text"] == "A moored boat pays one shell.\nUnless its anchor holds.\nBoat\tShells\nRaft\t1"
    assert (first["section"], first["tables"]) == (["Harbour"], [[["Boat", "Shells"], ["Raft", "1"]]])
    assert "<strong>Unless</strong>" in library.get(f"/r/{moored['id']}@1").text
    assert library.ruling(first["corrected_to"])["text"] == moored["text"]
    assert library.get("/s/tide-topic-harbour", edition="1").status_code == 200


def test_stored_choices_of_roles_originals_and_addresses_hold(library):
    assert [entry["fields"] for entry in opened(library, "3") if entry["kind"] == "card"] == [{}, {}]
    assert library.get("/d/tide/boats/original").status_code == 200
    assert library.get("/d/tide/faq.json").json()["followed"]["address"].endswith(".md")


def test_a_library_of_format_1_can_be_added_to_and_its_publication_undone(library):
    opened(library, "1")
    volunteer = Volunteer(library, library.sources)
    volunteer.add(
        faq(("Do oars float?", "Some."), ("Who bails first?", "All."), heading="Boats"), "replace:faq-1", version="3"
    )
    volunteer.post("/edit/events/tide/regatta", answer="Hats stay on.", date="2026-03-03")
    assert library.ruling("tide-boats-jms3")["answer"] == "Some."
    volunteer.undo()
    volunteer.undo()
    assert [library.ruling(f"tide-boats-jms3{pin}")["answer"] for pin in ("", "@2", "@3")] == ["Yes.", "No.", "Some."]
    assert library.ruling("tide-vessels-bd7d@1e859f8a9feb")["status"] == "current"


def test_a_label_that_format_1_gave_to_a_reissue_stays_with_it(library):
    for number, answer in ((1, "Yes."), (2, "No.")):
        folder = f"_archive/tide/documents/faq/{number}"
        library.drop(f"{folder}/faq.md", faq(("Do oars float?", answer)))
        about = f"format: 1\ngame: tide\ndocument: faq\nfile: faq.md\nhash: abc{number}\nversion: 1\norder: {number}"
        library.drop(f"{folder}/about.yml", about)
    library.drop("tide/faq.md", faq(("Do oars float?", "No.")))
    ruling = library.build()[0]["id"]
    assert [library.ruling(f"{ruling}@{pin}")["answer"] for pin in ("1", "abc1")] == ["No.", "Yes."]


def test_stored_calls_keep_what_they_were_made_on_and_what_they_replace(library):
    official, first, second = opened(library, "event-2")
    assert (first["see"], second["overrides"]) == ([official["id"]], [first["id"]])


def test_stored_issued_rulings_keep_their_pins_reasons_and_wordings(library):
    opened(library, "ruling-1")
    ruling = library.ruling("tide-oars")
    assert [(row["pin"], row["reason"]) for row in ruling["history"]] == [
        ("6433da8b847d", None),
        ("48d055ca0b78", "Tried it."),
    ]
    assert (ruling["team"], ruling["also_asked"]) == ("Harbour Council", ["will my paddle sink"])
    assert library.ruling("tide-hats")["withdrawal"] == {"day": "2026-03-05", "reason": "Not needed."}
