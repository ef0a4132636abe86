"""Correcting what a document is said to be: its old addresses hold, and a label or date can be taken away."""

import shutil

import pytest

from tests.driver import faq
from tests.volunteer import Volunteer

ERRATUM = "## Errata\n\nPage 12: replace “two oars” with “three oars”.\n\n"
EVENT = "format: 1\nname: Regatta\ngame: tide\nedition: 1\nrulings:\n  - {text: Row., date: 2026-05-03}\n"
PAGE = "/edit/library/tide/faq-1"


def boats(answer):
    pairs = [("Does a Diver float?", answer), ("Who bails?", "The lowest."), ("Is rain wet?", "Always.")]
    return f"## Skills\n\n### Diver\n\n{faq(*pairs)}{ERRATUM}"


@pytest.fixture
def tide(library):
    library.add(boats("Yes."), "1", "--date", "2026-01-01")
    library.add(boats("No."), "2", "--date", "2026-06-01")
    library.add("## Skills\n\n### Diver\n\n" + faq(("Can a Diver lift a crate?", "Yes.")), edition="2", title="New")
    for calls in ("", "  - {text: Bail., date: 2026-05-04}\n"):
        library.drop("regatta.event.yml", EVENT.replace("Row.", "Row on." if calls else "Row.") + calls)
        library.build()
    return library


def said_at(library, paths):
    """The ids that each page's JSON gives."""
    replies = {path: library.get(f"{path}.json") for path in paths}
    assert {path: reply.status_code for path, reply in replies.items()} == dict.fromkeys(paths, 200)
    pages = {path: reply.json() for path, reply in replies.items()}
    rows = {path: page.get("changes", page.get("entries", [page])) for path, page in pages.items()}
    return {path: [row["id"] for row in own] for path, own in rows.items()}


def addresses(library):
    flipped = library.entry("float", version="2")["id"]
    return ["/diff/tide/1@1...1@2", f"/diff/tide/1@1...1@2/{flipped}", "/diff/tide/1...2", "/p/tide/1/12"]


def lose_the_archive(library):
    shutil.rmtree(library.sources / "_archive")
    library.build()


@pytest.mark.parametrize("then", [lambda library: None, lose_the_archive], ids=["as it is", "recovered"])
def test_addresses_with_a_corrected_edition_and_label_still_answer(tide, then):
    before = said_at(tide, addresses(tide))
    assert all(before.values())
    tide.ok("describe", "tide", "faq-1", "--edition", "1.5")
    between = said_at(tide, ["/diff/tide/1.5...2", "/p/tide/1.5/12"])
    tide.ok("describe", "tide", "faq-1", "--edition", "1 revised")
    tide.ok("describe", "tide", "faq-1@1", "--version", "0.9")
    then(tide)
    assert said_at(tide, [*before, *between]) == before | between
    assert [entry["version"] for entry in tide.entries() if "float" in entry["text"]] == ["0.9", "2"]
    assert tide.get("/search.json", q="float", game="tide", edition="1").json()["results"][0]["edition"] == "1 revised"
    assert tide.get("/s/tide-skill-diver", edition="1.5").status_code == 200
    assert 'value="tide/1"' not in tide.get("/").text
    assert 'value="tide/1 revised"' in tide.get("/").text
    tide.ok("site", tide.root / "www")
    assert [path for path in before | between if not (tide.root / f"www{path}/index.html").exists()] == []


def test_the_diff_of_two_editions_follows_a_correction_that_changes_their_order(tide):
    tide.ok("describe", "tide", "faq-1", "--edition", "3")
    assert [tide.get("/diff/tide/1...2.json").json()[side] for side in ("old", "new")] == ["2", "3"]


def test_they_answer_when_another_document_keeps_the_old_edition(tide):
    for version, answer in (("1", "Yes."), ("2", "Never.")):
        tide.add(faq(("Do nets tear?", answer), ("Is salt dear?", "No.")), version, title="Nets")
    tide.build()
    nets, (whole, row, *_) = tide.entry("Never")["id"], addresses(tide)
    tide.ok("describe", "tide", "faq-1", "--edition", "1.5", "--yes")
    flipped = row.rpartition("/")[2]
    assert said_at(tide, [whole, row]) == {whole: [nets], row: [flipped]}
    assert [change["id"] for change in tide.get(f"{whole}.json", document="faq-1").json()["changes"]] == [flipped]
    assert tide.get("/p/tide/1/12").status_code == 200


def test_a_games_addresses_follow_its_only_document_into_another_game(library):
    library.drop("river/nets.md", faq(("Do nets tear?", "No.")))
    for number, answer in enumerate(("Yes.", "No."), 1):
        library.drop("tide/faq.md", f"# Boat FAQ\n\nVersion {number}\n\n{boats(answer)}")
        library.build()
    paths = ["/diff/tide/unstated@1...unstated@2", "/p/tide/unstated/12", "/d/tide/faq"]
    before = said_at(library, paths)
    (library.sources / "tide/faq.md").rename(library.sources / "river/faq.md")
    assert {entry["game"] for entry in library.build()} == {"river"}
    assert said_at(library, paths) == before
    assert library.get("/s/tide-skill-diver.json").json()["id"] == "river-skill-diver"
    library.ok("site", library.root / "www")
    paths += ["/s/tide-skill-diver", "/g/tide"]
    assert [path for path in paths if not (library.root / f"www{path}/index.html").exists()] == []


@pytest.mark.parametrize("then", [lambda library: None, lose_the_archive], ids=["as it is", "recovered"])
def test_a_date_and_a_label_are_cleared_and_given_again(tide, then):
    ruling = tide.entry("float", version="2")["id"]
    tide.ok("describe", "tide", "faq-1", "--clear", "date", "--clear", "version")
    then(tide)
    assert [tide.ruling(f"{ruling}@2")[name] for name in ("date", "version", "status")] == [None, None, "current"]
    assert "edition 1, undated" in tide.ok("list").stdout
    assert tide.ruling(f"{ruling}@1")["date"] == "2026-01-01"
    tide.ok("describe", "tide", "faq-1", "--date", "2026-06-02")
    assert [tide.ruling(ruling)[name] for name in ("date", "version")] == ["2026-06-02", None]


def test_a_date_that_was_read_from_the_text_or_a_pack_is_cleared_too(library):
    library.drop("tide/faq.md", "# Boat FAQ\n\nVersion 1, 4 March 2026\n\n" + boats("Yes."))
    assert {entry["date"] for entry in library.build()} == {"2026-03-04"}
    library.drop("tide/pack.yml", "format: 1\ndocuments: {faq: {date: 2026-03-05}}")
    library.ok("describe", "tide", "faq", "--clear", "date")
    library.db.unlink()
    assert {entry["date"] for entry in library.build()} == {None}


def test_an_emptied_field_clears_it_and_the_other_form_clears_nothing(tide):
    volunteer = Volunteer(tide, tide.sources)
    volunteer.post(PAGE, title="Answers", edition="1", authority="official")
    assert tide.entry("float", status="current")["date"] == "2026-06-01"
    volunteer.post(PAGE, of="2", version="2", date="")
    assert [tide.entry("float", status="current")[name] for name in ("date", "version")] == [None, "2"]


def test_a_date_cannot_be_both_given_and_cleared(tide):
    assert "not both" in tide.fails("describe", "tide", "faq-1", "--date", "2026-06-02", "--clear", "date")
