"""A bad file is named and fails the command. Its document keeps its last good version, and all else is published."""

import csv
import io
import json
import threading
import time

import docx
import pytest

import kb
from kb.pipeline import load_document
from kb.read import load
from tests.driver import faq
from tests.read.test_formats import column, pdf_of
from tests.read.test_tabular import workbook
from tests.volunteer import Volunteer

THINGS = ["ladle", "sieve", "kettle", "skewer", "platter", "crêpe pan"]
EVENT = "format: 1\nname: Bake-off\ngame: tide\nrulings:\n" + "".join(
    f"  - date: 2026-05-03\n    text: A dropped {dish} is lost, unless it lands on a plate.\n"
    for dish in ("pie", "flan", "loaf")
)
MARKET = faq(("When is the market open?", "At dawn."))


def rulings(answer):
    return [(f"Does the {thing} float?", f"{answer}, when the {thing} is dry.") for thing in THINGS]


def as_pdf(pairs):
    return pdf_of(column(50, 100, *(line for q, a in pairs for line in (f"Q: {q}", f"A: {a}", ""))))


def as_docx(pairs):
    document = docx.Document()
    for line in faq(*pairs).split("\n\n"):
        document.add_paragraph(line)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def as_csv(pairs):
    csv.writer(saved := io.StringIO()).writerows([("Question", "Answer"), *pairs])
    return saved.getvalue().encode()


def as_html(pairs):
    body = "".join(f"<p>Q: {q}</p>\n<p>A: {a}</p>\n" for q, a in pairs)
    return f'<!doctype html>\n<html><head><meta charset="utf-8"></head>\n<body>\n{body}</body></html>\n'.encode()


FORMATS = {
    "pdf": as_pdf,
    "docx": as_docx,
    "xlsx": lambda pairs: workbook(Sheet1=[["Question", "Answer"], *pairs]),
    "json": lambda pairs: json.dumps([{"question": q, "answer": a, "checked": True} for q, a in pairs]).encode(),
    "csv": as_csv,
    "html": as_html,
    "md": lambda pairs: f"# Kitchen FAQ\n\n{faq(*pairs)}".encode(),
}


def archived(library):
    return {path: content for path, content in library.files().items() if "_archive" in path.parts}


def answers(library):
    return [(entry["answer"].split(",")[0], entry["status"]) for entry in library.entries() if "ladle" in entry["text"]]


def parts_of(whole):
    """As a copy leaves it: empty, cut, or at its full size with the rest still blank."""
    cuts = [whole[: len(whole) * tenths // 10] for tenths in (0, 3, 4)]
    return [*cuts, cuts[-1].ljust(len(whole), b"\0")]


@pytest.fixture
def kitchen(library):
    library.drop("tide/faq.md", faq(*rulings("Yes")))
    library.drop("tide/cup.event.yml", EVENT)
    library.build()
    return library


@pytest.mark.parametrize("ending", FORMATS)
def test_half_of_the_next_version_leaves_the_last_on_the_site(library, ending):
    name, whole = f"tide/faq.{ending}", FORMATS[ending](rulings("No"))
    library.drop(name, FORMATS[ending](rulings("Yes")))
    before, kept = library.build(), archived(library)
    for part in parts_of(whole):
        library.drop(name, part)
        assert f"faq.{ending}" in library.fails("build")
        assert (library.entries(), archived(library)) == (before, kept)
    library.drop(name, whole)
    assert "Error" not in library.ok("build").stderr
    assert answers(library) == [("Yes", "superseded"), ("No", "current")]


BAD_FILES = {
    "tide/errata.pdf": "%PDF-1.4\nnot a PDF at all\n%%EOF\n",
    "tide/cards.json": '{"a": [1,,]}',
    "tide/book.epub": "It has a format that is not read.",
    "tide/faq.md": MARKET.replace("market", "inn"),
    "tide/cup.event.yml": EVENT[: EVENT.index(", unless")],
    "tide/gala.event.yml": "format: 1\nname: Gala\ngame: tide\nedition: 9\n",
    "fair.event.yml": "format: 1\nname: Fair\ngame: tidd\n",
    "tide/pack.yml": "format: 1\nname: [",
    "tide/documents/faq/1-00000000/about.yml": "format: 9",
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_one_bad_file_stops_nothing_else(kitchen, name):
    before = kitchen.entries()
    kitchen.drop(name, BAD_FILES[name])
    kitchen.drop("river/market.md", MARKET)
    assert name.rpartition("/")[2] in kitchen.fails("build")
    assert kitchen.entries() == [kitchen.entry("market"), *before]
    assert name.rpartition("/")[2] in kitchen.fails("check", "--sources", kitchen.sources)
    kitchen.ok("rename", "river", "Delta")
    assert (kitchen.sources / name).read_text() == BAD_FILES[name]


def test_python_raises_a_bad_file_once_the_rest_is_published(kitchen):
    kitchen.drop("tide/cards.json", "[1,,]")
    kitchen.drop("river/market.md", MARKET)
    with pytest.raises(kb.KbError, match=r"cards\.json"):
        kb.build(kitchen.sources, kitchen.db)
    assert kitchen.entry("market")["status"] == "current"


def test_a_file_that_breaks_a_reader_is_a_bad_file(kitchen, monkeypatch):
    monkeypatch.setattr(load_document, "load", lambda name, content: [][0] if "odd" in name else load(name, content))
    kitchen.drop("tide/odd.md", MARKET)
    assert "odd.md: it can't be read (IndexError" in kitchen.fails("build")
    assert answers(kitchen) == [("Yes", "current")]


def test_a_bad_pack_leaves_the_last_good_one_and_lets_no_new_text_past(kitchen):
    pack = "format: 2\nname: Tidewater\n"
    pack += "documents:\n  market:\n    corrections:\n      a: {kind: omit, old: Kraken, reason: x}\n"
    kitchen.drop("tide/pack.yml", pack.partition("documents")[0])
    kitchen.build()
    kitchen.drop("tide/pack.yml", pack + "nmae: x\n")
    kitchen.drop("tide/market.md", MARKET + faq(("Is the Kraken sold?", "Soon.")))
    assert "market.md waits until its game's pack is mended" in kitchen.fails("build")
    assert kitchen.get("/g/tide.json").json()["name"] == "Tidewater"
    kitchen.drop("tide/pack.yml", pack)
    assert [entry["answer"] for entry in kitchen.build() if entry["document"] == "market.md"] == ["At dawn."]


def test_a_damaged_ledger_still_stops_the_build(kitchen):
    before = kitchen.entries()
    kitchen.ledger("faq")[0].write_text("# rulings-kb ledger, format 1\nnonsense\n")
    kitchen.drop("river/market.md", MARKET)
    assert "Restore the file from a backup" in kitchen.fails("build")
    assert kitchen.entries() == before


def test_files_that_are_no_documents_are_passed_over(kitchen):
    names = ["Box.JPG", "map.webp", "logo.svg", "intro.mp4", "forum.url", "shop.webloc", "Icon\r", "@eaDir/faq.md"]
    for name in [*names, "faq.md:Zone.Identifier", "page_files/site.css", "page_files/advert.html"]:
        kitchen.drop(f"tide/{name}", b"\x00\x01")
    kitchen.drop("tide/page.html", as_html([("When is the market open?", "At dawn.")]))
    assert kitchen.ok("build").stderr == ""


@pytest.mark.parametrize("name", ["faq.md", "cup.event.yml"])
def test_a_large_withdrawal_is_published_when_it_is_meant(kitchen, name):
    kitchen.drop(f"tide/{name}", BAD_FILES[f"tide/{name}"])
    assert "--allow-withdrawals" in kitchen.fails("build")
    assert "withdrawn" in {entry["status"] for entry in kitchen.build("--allow-withdrawals")}
    kitchen.ok("build")


def test_the_editing_pages_name_a_bad_file_and_go_on_working(kitchen):
    half = kitchen.drop("tide/errata.pdf", as_pdf(rulings("Yes"))[:500])
    volunteer = Volunteer(kitchen, kitchen.sources)
    volunteer.add(MARKET, game="River")
    assert "1 file could not be published" in volunteer.sees
    assert "errata.pdf: it is cut short" in volunteer.sees
    assert kitchen.entry("market")["status"] == "current"
    volunteer.undo()
    assert kitchen.entry("market")["status"] == "withdrawn"
    half.unlink()
    volunteer.watcher.refresh()
    assert "could not be published" not in volunteer.send("GET", "/edit").text


def test_undo_does_not_claim_a_site_that_could_not_be_rebuilt(kitchen):
    volunteer = Volunteer(kitchen, kitchen.sources)
    volunteer.add(MARKET, game="River")
    kitchen.ledger("faq")[0].write_text("nonsense")
    volunteer.post("/edit/undo", publication=volunteer.value("publication"))
    assert "stays on the site until that can be rebuilt" in volunteer.sees
    assert "off the site" not in volunteer.sees


@pytest.mark.parametrize("place", ["{folder}/Spring FAQ (final).md", "{game}/moved.md"])
def test_a_file_that_was_added_stays_its_document_under_another_name(library, place):
    Volunteer(library, library.sources).add(faq(*rulings("Yes")), title="Kitchen")
    before = [(entry["id"], entry["document_title"], "current") for entry in library.entries()]
    (path,) = library.sources.glob("tide/documents/*/*/faq.md")
    path.rename(place.format(folder=path.parent, game=library.sources / "tide"))
    assert [(entry["id"], entry["document_title"], entry["status"]) for entry in library.build()] == before


def test_a_pdf_without_its_end_mark_is_published_only_when_it_is_added(library):
    unmarked = as_pdf(rulings("Yes")).replace(b"%%EOF", b"")
    dropped = library.drop("tide/faq.pdf", unmarked)
    assert "`kb add`" in library.fails("build")
    library.ok("add", dropped.rename(library.root / "faq.pdf"), "--game", "tide")
    assert len(library.build()) == len(THINGS)


def test_an_added_file_that_was_damaged_since_stays_on_the_site(library):
    (path := library.root / "faq.json").write_bytes(FORMATS["json"](rulings("Yes")))
    library.ok("add", path, "--game", "tide")
    before = library.build()
    (stored,) = library.sources.glob("tide/documents/*/*/faq.json")
    stored.write_bytes(stored.read_bytes()[:100])
    assert "it is cut short" in library.fails("build")
    assert library.entries() == before


def test_prose_is_never_judged_by_its_punctuation(library):
    text = f"# FAQ\n\nVersion 1.0\n\n{faq(*rulings('Yes'))}Q: Is a tray a shield?\n\nA: Yes"
    library.drop("tide/faq.md", text)
    tray = library.build()[-1]["id"]
    library.drop("tide/faq.md", f"{text} but only while the cook holds it up with both of his hands")
    library.build()
    assert library.ruling(f"{tray}@1.0")["answer"] == "Yes"
    assert library.ruling(tray)["answer"].endswith("both of his hands")


def test_a_build_waits_for_a_file_that_is_still_growing(library, monkeypatch):
    monkeypatch.setattr("kb.library.folder.SETTLING_TIME", 2)
    first, *others = (faq(pair) for pair in rulings("Yes"))
    path = library.drop("tide/faq.md", first)

    def write_the_rest():
        for text in others:
            time.sleep(0.2)
            with path.open("a") as file:
                file.write(text)

    (writer := threading.Thread(target=write_the_rest)).start()
    assert len(library.build()) == len(THINGS)
    writer.join()


def test_removing_a_document_keeps_the_unpublished_edit_in_its_place(kitchen):
    edit = kitchen.drop("tide/faq.md", MARKET)
    said = kitchen.ok("remove", "tide", "faq", "--yes").stdout
    (kept,) = [path for path, content in kitchen.files().items() if content == MARKET.encode()]
    assert str(kept) in said
    assert (edit.exists(), answers(kitchen)) == (False, [("Yes", "withdrawn")])


def test_removing_a_document_keeps_a_duplicate_that_has_comments(kitchen):
    kitchen.drop("tide/faq copy.md", faq(*rulings("Yes")) + "<!-- ask the cook -->\n")
    kitchen.ok("remove", "tide", "faq", "--yes")
    assert any(b"ask the cook" in content for content in kitchen.files().values())
