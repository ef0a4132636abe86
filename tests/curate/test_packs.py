"""Game packs: their mistakes, their corrections, and the starter library that ships."""

import shutil
import subprocess

import pytest

from kb.library.folder import STARTER, Library
from tests.driver import ROOT, Scratch, faq


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: Tide", "format: missing"),
        ("format: 4", "this release reads format 3, not 4. Upgrade"),
        ("format: 1\nnmae: Tide", "nmae: not a known key"),
        ("format: 1\nname: A\nname: B", "line 3: name is given twice"),
        ("format: 1\nname: [unclosed", "line"),
        ("format: 1\nsubjects: {skill: {row: {also: [Oar]}}}", "subjects.skill.row.name: missing"),
        ("format: 1\nsubjects: {skill: {row: {name: Row, also: Oar}}}", "subjects.skill.row.also: must be a list"),
        ("format: 1\nsubjects: {spells: {row: {name: Row}}}", "subjects.spells: not a kind of subject. Use spell"),
        (
            "format: 1\nsubjects: {skill: {a: {name: Row}, b: {name: Oar, also: [ROW]}}}",
            "subjects.skill.b: 'ROW' already names",
        ),
        ("format: 1\neditions: {'2': {rulebook: '1'}}", "editions.2.rulebook: 1 is not one of"),
        ("format: 1\ndocuments: {faq: {date: 2020-13-01}}", "documents.faq.date: '2020-13-01' is not a date"),
        (
            "format: 1\ndocuments: {faq: {corrections: {a: {kind: wording, old: x, new: y}}}}",
            "corrections.a: a correction needs a `reason`",
        ),
        ("format: 1\nchanges: {1...2: {}}", "changes.1...2: must be two of the pack's editions"),
    ],
)
def test_a_mistake_names_its_file_and_key(library, text, message):
    library.drop("tide/fine.yml", "format: 1\nsynonyms: {boat: [ship]}")
    path = library.drop("tide/wrong.yml", text)
    error = library.fails("build")
    assert f"{path}: " in error
    assert message in error


def test_a_librarys_pack_overlays_the_built_in_one_key_by_key(library):
    built_in = Library(library.sources).packs()["confrontation"].subjects["skill"]
    library.drop("confrontation/mine.yml", "format: 1\nsubjects: {skill: {fierce: {name: Furious}, scout: null}}")
    skills = Library(library.sources).packs()["confrontation"].subjects["skill"]
    assert (skills["fierce"].name, skills["fierce"].also) == ("Furious", built_in["fierce"].also)
    assert skills.keys() == built_in.keys() - {"scout"}


def test_a_correction_changes_the_reading_and_not_the_text(lanternfall):
    entry = lanternfall.entry("loses his nerve")
    assert "is leaking" in entry["text"]
    assert entry["reading"] == entry["text"].replace("is leaking", "flees")
    assert (entry["section"], entry["subject"]["name"]) == (["Movement", "Leak"], "Fleeing")
    page = lanternfall.page(f"/r/{entry['id']}")
    assert page.index("nerve flees") < page.index("see the original") < page.index("nerve is leaking")


def test_a_gloss_a_misprint_and_a_caveat(lanternfall):
    assert lanternfall.entry("sirène")["reading"].endswith("Only by a mermaid.")
    erratum = lanternfall.entry("phase ends")
    assert (erratum["section"][-1], erratum["title"]) == ("Dogged", "D0GG+D (p. 31)")
    assert lanternfall.entry("Walls block")["caveats"] == ["Low walls may be an exception.", "Machine-translated."]


def corrected(library, text, **corrections):
    library.drop("tide/faq.md", text)
    listed = ", ".join(f"{name}: {{{fields}, reason: Why.}}" for name, fields in corrections.items())
    library.drop(
        "tide/pack.yml",
        f"format: 1\nsubjects: {{topic: {{oars: {{name: Oars}}}}}}\ndocuments: {{faq: {{corrections: {{{listed}}}}}}}",
    )
    return library.ok("build").stderr


def test_a_correction_must_match_exactly_once(library):
    warnings = corrected(
        library,
        faq(("Is a bot a bot?", "Yes.")),
        twice="kind: wording, old: bot, new: boat",
        never="kind: wording, old: oar, new: x",
    )
    assert "pack.yml: documents.faq.corrections.twice: not applied, because 'bot' matches 2 times" in warnings
    assert "corrections.never: not applied, because 'oar' matches 0 times" in warnings
    assert library.entries()[0]["reading"] is None


def test_a_correction_for_another_version_is_left_alone(library):
    assert not corrected(
        library, faq(("Is a bot dry?", "Yes.")), old="kind: wording, old: bot, new: boat, version: '7'"
    )
    assert library.entries()[0]["reading"] is None


def test_corrections_that_recut_and_refile(library):
    text = faq(("Do they float?", "Yes.\n\nPrinted in Bree.\n\nPages are those of the small book."))
    fixes = {
        "a": "kind: skip, old: Printed in",
        "b": "kind: split, old: Pages are",
        "c": "kind: kind, old: small book, new: note",
    }
    (warning,) = corrected(library, text, **fixes, d="kind: subject, old: they float, new: topic/oars").splitlines()
    assert "will not offer faq.md" in warning
    question, note = library.entries()
    assert (question["answer"], question["subject"]["name"], note["kind"]) == ("Yes.", "Oars", "note")
    assert library.get("/d/tide/faq.json").json()["skipped"] == [{"line": 5, "end_line": 5, "rule": "pack correction"}]


def test_the_starter_needs_no_new_id_and_no_warning(starter):
    assert not list((starter.sources / "_archive").glob("*/ledger/*"))
    assert starter.ok("build").stderr == ""


def test_each_digest_entry_names_what_it_restates_and_answers_to_its_link(starter):
    entries = starter.entries()
    redirects = starter.get("/kb/redirects.json", _shape="array", _size="max").json()
    assert len(entries) >= 150
    assert {entry["authority"] for entry in entries} == {"digest"}
    assert all("line " in entry["citation"] for entry in entries)
    assert {entry["subject"]["kind"] for entry in entries} >= {
        "skill",
        "spell",
        "miracle",
        "artefact",
        "special-ability",
        "equipment",
        "experience-card",
        "fighter",
        "topic",
    }
    assert len(redirects) >= 150
    assert starter.get(f"/r/{redirects[0]['id']}").headers["location"] == f"/r/{redirects[0]['ruling']}"
    assert "This is a digest" in starter.page("/")


def test_the_starter_has_every_edition_change(starter):
    changes = [change for change in starter.diff("2", "3.5", "confrontation") if change["new"]]
    assert len(changes) == 15
    assert sum(bool(change["old"]) for change in changes) == 9
    assert all(change["summary"] for change in changes)


def test_the_packs_name_only_ids_that_their_ledgers_have(library):
    built_in = Library(library.sources)
    for game, pack in built_in.packs().items():
        known = {row.id for rows in built_in.ledgers(game).values() for row in rows}
        for change in (change for changes in pack.changes.values() for change in changes.values()):
            assert {*(change.old or ()), *change.not_old, *(change.affects or ())} <= known


def test_an_original_takes_its_digests_place_and_links(tmp_path):
    original = faq(("Do oars float?", "Nay, they sink."), ("Do sails burn?", "Aye."), heading="Boats")
    library = Scratch(tmp_path)
    library.drop("tide/faq.md", original)
    sails = library.build()[1]["id"]
    known_hash = library.get("/d/tide/faq.json").json()["label"]
    library.drop(
        "tide/pack.yml", f"format: 1\ndocuments: {{faq: {{hash: '{known_hash}', digest: digest/faq.digest.md}}}}"
    )
    library.drop(
        "tide/digest/faq.digest.md", "## Boats\n\nQ: Can a sail catch fire?\n\nA: Yes.\n\nSource: Boats, line 9.\n"
    )
    (library.sources / "tide/faq.md").unlink()
    library.build()
    (digest,) = library.current()
    assert library.ruling(sails)["status"] == "withdrawn"
    elsewhere = Scratch(tmp_path / "elsewhere")  # it has the pack and its ledger, and never had the original
    shutil.copytree(library.sources / "tide", elsewhere.sources / "tide")
    shutil.copytree(library.sources / "_archive/tide/ledger", elsewhere.sources / "tide/ledger")
    elsewhere.build()
    assert elsewhere.get(f"/r/{sails}").headers["location"] == f"/r/{digest['id']}"
    library.drop("anything.txt", original)
    assert {entry["authority"] for entry in library.build()} == {"official"}
    assert library.get(f"/r/{digest['id']}").headers["location"] == f"/r/{sails}"
    assert "This is a digest" not in library.page("/")


def test_digests_load_only_from_the_library_itself(library):
    library.drop("warhammer/mine.md", faq(("May a cart charge?", "No.")))
    assert [entry["authority"] for entry in library.build()] == ["official"]


@pytest.mark.parametrize(
    "path",
    [
        "faq.txt",
        "mine.yml",
        "new/faq.md",
        "_archive/new/ledger/faq.tsv",
        "new/documents/faq/1/about.yml",
        "warhammer/digest/x.md",
    ],
)
def test_git_ignores_what_users_put_in_the_library(tmp_path, path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    (tmp_path / ".gitignore").write_bytes((ROOT / ".gitignore").read_bytes())
    asked = [f"sources/{path}", *(str(own.relative_to(ROOT)) for own in STARTER.glob("*/pack.yml"))]
    assert (
        subprocess.run(["git", "check-ignore", *asked], cwd=tmp_path, capture_output=True, text=True).stdout.split()
        == asked[:1]
    )
