"""A file that is caught half written, under its final name, fails no build and enters no history."""

import csv
import io
import json

import docx
import pytest

from tests.driver import faq
from tests.read.test_formats import column, pdf_of
from tests.read.test_tabular import workbook
from tests.volunteer import Volunteer

THINGS = ["ladle", "sieve", "kettle", "skewer", "platter", "crêpe pan"]
EVENT = "format: 1\nname: Bake-off\ngame: tide\nrulings:\n  - {text: A dropped pie is lost., date: 2026-05-03}\n"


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
    cuts = [whole[: len(whole) * tenths // 10] for tenths in (0, 3, 4, 5, 6)]
    return [*cuts, cuts[-1].ljust(len(whole), b"\0")]


@pytest.mark.parametrize("ending", FORMATS)
def test_half_of_the_next_version_leaves_the_last_on_the_site(library, ending):
    name, whole = f"tide/faq.{ending}", FORMATS[ending](rulings("No"))
    library.drop(name, FORMATS[ending](rulings("Yes")))
    before, kept = library.build(), archived(library)
    for part in parts_of(whole):
        library.drop(name, part)
        warning = library.ok("build").stderr
        assert f"faq.{ending}" in warning
        assert "not read until the rest is there" in warning
        assert (library.entries(), archived(library)) == (before, kept)
    library.drop(name, whole)
    assert library.ok("build").stderr == ""
    assert answers(library) == [("Yes", "superseded"), ("No", "current")]


@pytest.mark.parametrize("ending", FORMATS)
def test_half_of_a_new_document_holds_up_no_other_and_leaves_no_version(library, ending):
    whole = FORMATS[ending](rulings("Yes"))
    library.drop("tide/market.md", faq(("When is the market open?", "At dawn.")))
    library.drop(f"tide/faq.{ending}", whole[: len(whole) // 2 - 5])
    assert any("market" in entry["text"] for entry in library.build())
    library.drop(f"tide/faq.{ending}", whole)
    assert {entry["status"] for entry in library.build()} == {"current"}
    assert answers(library) == [("Yes", "current")]


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("faq.txt", "Q: Été? A: Déjà à".encode()[:-1]),
        ("faq.md", b"# Kitchen F"),
        ("faq.json", b'[{"question": "Why?", "answer": "So.", "checked": tr'),
        ("faq.html", b"<!doctype html><html><head><style>p {}</style>"),
        ("faq.pdf", b"%PDF-1.4\n1 0 obj<</Linearized 1/L 9000>>endobj\nstartxref\n0\n%%EOF\n2 0 obj"),
        ("cup.event.yml", b""),
    ],
)
def test_a_new_file_that_has_hardly_begun_enters_no_history(library, name, part):
    library.drop(f"tide/{name}", part)
    assert "not read until the rest is there" in library.ok("build").stderr
    assert archived(library) == {}


def test_a_version_that_ends_after_its_first_rulings_waits_unless_that_is_meant(library):
    library.drop("tide/faq.md", faq(*rulings("Yes")))
    before = library.build()
    library.drop("tide/faq.md", faq(*rulings("No")[:2]))
    assert "--allow-withdrawals" in library.ok("build").stderr
    assert library.entries() == before
    library.build("--allow-withdrawals")
    assert len(library.current()) == 2


def test_an_event_that_is_being_saved_keeps_its_calls(library):
    library.drop("tide/faq.md", faq(*rulings("Yes")))
    library.drop("tide/cup.event.yml", EVENT)
    before = library.build()
    library.drop("tide/cup.event.yml", "")
    assert library.build() == before


def test_a_document_can_be_removed_while_its_file_is_half_there(library):
    library.drop("tide/faq.pdf", as_pdf(rulings("Yes")))
    library.build()
    half = library.drop("tide/faq.pdf", as_pdf(rulings("No"))[:500])
    library.ok("remove", "tide", "faq", "--yes")
    assert (half.exists(), library.current()) == (False, [])


def test_purging_an_older_version_leaves_the_file_that_is_waited_for(library):
    for number, answer in enumerate(("Yes", "No"), 1):
        library.drop("tide/faq.md", f"# Kitchen FAQ\n\nVersion {number}\n\n{faq(*rulings(answer))}")
        library.build()
    waiting = library.drop("tide/faq.md", f"# Kitchen FAQ\n\nVersion 3\n\n{faq(*rulings('Seldom')[:3])}")
    library.ok("purge", "tide", "faq@1", "--yes")
    assert "Seldom" in waiting.read_text()
    assert answers(library) == [("No", "current")]


def test_the_editing_pages_name_a_file_that_is_waited_for(library):
    half = library.drop("tide/faq.pdf", as_pdf(rulings("Yes"))[:500])
    volunteer = Volunteer(library, library.sources)
    for page in ("/edit", "/edit/library"):
        volunteer.send("GET", page)
        assert "tide/faq.pdf seems to be only half there" in volunteer.sees
    half.write_bytes(as_pdf(rulings("Yes")))
    volunteer.send("GET", "/edit")
    assert "half there" not in volunteer.sees


def test_a_pdf_without_its_end_mark_is_published_only_when_it_is_added(library):
    unmarked = as_pdf(rulings("Yes")).replace(b"%%EOF", b"")
    dropped = library.drop("tide/faq.pdf", unmarked)
    assert "`kb add`" in library.ok("build").stderr
    library.ok("add", dropped.rename(library.root / "faq.pdf"), "--game", "tide")
    assert len(library.build()) == len(THINGS)


def test_an_added_file_that_was_cut_short_since_is_an_error(library):
    (path := library.root / "faq.json").write_bytes(FORMATS["json"](rulings("Yes")))
    library.ok("add", path, "--game", "tide")
    (stored,) = library.sources.glob("tide/documents/*/*/faq.json")
    stored.write_bytes(stored.read_bytes()[:100])
    assert "it is cut short" in library.fails("build")
