"""PDF, DOCX and HTML, on files that the tests make; and what a document says of itself."""

import io
import zipfile

import docx
import pytest
from click.testing import CliRunner
from fpdf import FPDF
from PIL import Image

from kb.cli import main
from kb.errors import KbError
from kb.read import limits, read
from tests.driver import faq


def pdf_of(*pages, size="A4", password=None):
    """Each page is a list of (x, y, text), with a font style and a size after those if they are wanted."""
    pdf = FPDF(unit="pt", format=size)
    if password:
        pdf.set_encryption(owner_password=password, user_password=password)
    for page in pages:
        pdf.add_page()
        for x, y, text, *font in page:
            pdf.set_font("Helvetica", *(font or [""]), *([10] * (len(font) < 2)))
            pdf.text(x, y, text)
    return bytes(pdf.output())


def column(x, y, *lines):
    """Lines 12 points apart. An empty one is a gap between paragraphs."""
    rows = [line if isinstance(line, tuple) else (line,) for line in lines]
    return [(x, y + 12 * at, *row) for at, row in enumerate(rows) if row[0]]


def pairs(library, name, content):
    library.drop(f"tide/{name}", content)
    return [(entry["question"], entry["answer"]) for entry in library.build() if entry["kind"] == "question"]


LEFT = [
    "Q: May a wagon reverse when the road",
    "behind it is clear?",
    "A: No, it must turn round first.",
    "",
    "Q: May a mule swim across a river",
    "with its load?",
]
RIGHT = [
    "A: Yes, at half of its usual speed.",
    "",
    "Q: Who pays the toll at a bridge?",
    "A: The driver of the first wagon.",
]
PAIRS = [
    ("May a wagon reverse when the road behind it is clear?", "No, it must turn round first."),
    ("May a mule swim across a river with its load?", "Yes, at half of its usual speed."),
    ("Who pays the toll at a bridge?", "The driver of the first wagon."),
]


@pytest.mark.parametrize(
    "stored",
    [list, reversed, lambda runs: sorted(runs, key=lambda run: run[1])],
    ids=["in order", "backwards", "row by row"],
)
def test_columns_are_read_by_where_they_lie(library, stored):
    title = (150, 70, "Wagons and Mules: the Official FAQ, Version 2.1", "B", 16)
    page = [title, *column(50, 110, *LEFT), *column(310, 110, *RIGHT)]
    assert pairs(library, "faq.pdf", pdf_of(list(stored(page)))) == PAIRS
    assert library.entries()[0]["version"] == "2.1"


def test_a_two_page_spread_has_four_columns(library):
    page = [
        *column(900, 100, *RIGHT[2:]),
        *column(640, 100, *RIGHT[:1]),
        *column(310, 100, *LEFT[4:]),
        *column(50, 100, *LEFT[:3]),
    ]
    assert pairs(library, "faq.pdf", pdf_of(page, size=(1190, 842))) == PAIRS


def test_a_question_crosses_a_page_with_its_header_and_number(library):
    def page(number, *lines):
        return [(50, 30, "Wagon League FAQ"), *column(50, 100, *lines), (290, 810, str(number))]

    content = pdf_of(page(1, *LEFT[:5]), page(2, *LEFT[5:], *RIGHT))
    assert pairs(library, "faq.pdf", content) == PAIRS
    entries = library.entries()
    assert [(entry["page"], entry["line"]) for entry in entries] == [(1, None), (1, None), (2, None)]
    address = f"/d/tide/faq@{library.get('/d/tide/faq.json').json()['label']}/original"
    assert f'href="{address}#page=2"' in library.get(f"/r/{entries[2]['id']}").text
    assert library.get(address).content == content


def test_fonts_give_questions_and_headings_and_hyphens_are_mended(library):
    lines = [
        ("Wagons", "B", 14),
        "",
        ("1) May a wagon reverse?", "B"),
        "No. Reversing would stop all other move-",
        "ment on a one-way road.",
    ]
    lines += ["", ("2) May it turn?", "B"), ("Yes.", "I")]
    assert pairs(library, "faq.pdf", pdf_of(column(50, 100, *lines))) == [
        ("May a wagon reverse?", "No. Reversing would stop all other movement on a one-way road."),
        ("May it turn?", "Yes."),
    ]
    assert library.entries()[0]["subject"]["name"] == "Wagons"


def word_document():
    document = docx.Document()
    document.add_heading("Wagons", 2)
    document.add_paragraph().add_run("May a wagon reverse?").bold = True
    run = "<w:r><w:t>, unless it is empty.</w:t></w:r>"
    inserted = f'<w:ins {docx.oxml.ns.nsdecls("w")} w:id="1" w:author="a">{run}</w:ins>'
    document.add_paragraph("No")._p.append(docx.oxml.parse_xml(inserted))
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Cart", "2"
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_word_document_keeps_its_tracked_insertions_and_tables(library):
    assert pairs(library, "faq.docx", word_document()) == [("May a wagon reverse?", "No, unless it is empty.\nCart\t2")]
    assert library.entries()[0]["section"] == ["Wagons"]


PAGE = """<html><head><title>x</title><style>p {}</style></head><body>
<nav><a href="/">Home?</a></nav><script>alert("Q: no")</script>
<h2>Wagons</h2><p class="q">May it reverse</p>
<p class="a">No, <del>ever</del> unless it pays 1 <img alt="gold" src="gold.png">.</p>
<dl><dt>May it turn?</dt><dd><p>Yes:</p><ol><li>left</li><li>right</li></ol></dd></dl>
<details><summary>Who steers?</summary>The driver<br>or his mate.</details><footer>Cookies?</footer></body></html>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_saved_page_is_read_without_its_navigation_and_scripts(library, encoding):
    assert pairs(library, "faq.html", PAGE.encode(encoding)) == [
        ("May it reverse", "No, unless it pays 1 [gold]."),
        ("May it turn?", "Yes:\n1. left\n2. right"),
        ("Who steers?", "The driver or his mate."),
    ]
    assert len(library.entries()) == 3
    library.ok("describe", "tide", "faq", "--original", "offer")
    assert library.get("/d/tide/faq/original").headers["content-disposition"].startswith("attachment")


def scan():
    pdf = FPDF()
    pdf.add_page()
    pdf.image(Image.new("L", (50, 50)))
    return bytes(pdf.output())


def zip_of(size):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * size)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", lambda: b"", "it is empty"),
        ("a.pdf", lambda: pdf_of(column(50, 100, *LEFT))[:300], "cut short or damaged"),
        ("a.pdf", lambda: pdf_of(column(50, 100, *LEFT), password="x"), "encrypted"),
        ("a.pdf", scan, "a scan, with no text"),
        ("a.pdf", lambda: pdf_of(*[[]] * (limits.MOST_PAGES + 1)), "limit of 2,000 pages"),
        ("a.docx", lambda: word_document()[:900], "cut short"),
        ("a.docx", lambda: bytes.fromhex("d0cf11e0a1b11ae1") + bytes(99), "encrypted"),
        ("a.docx", lambda: zip_of(9), "not a Word document"),
        ("a.html", lambda: b"<div>" * 100_000 + b"deep", "nested more than 200"),
        ("a.html", lambda: b"<q>" * 300 + b"deep", "nested more than 200"),
        ("a.html", lambda: b"<script>only()</script>", "no text to make a ruling of"),
        ("a.txt", lambda: b"a" * (limits.MOST_TEXT + 1), "limit of 10 MB"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(library, name, make, cause):
    (path := library.root / name).write_bytes(make())
    message = library.fails("add", path, "--game", "tide")
    assert (name in message, cause in message, library.files()) == (True, True, {})


def test_a_file_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNPACKED", 1_000_000)
    with pytest.raises(KbError, match="unpacks to more than"):
        read("a.docx", zip_of(1_000_001))


@pytest.mark.parametrize(
    ("opening", "version", "date"),
    [
        ("Version 3.2, updated March 4th, 2021", "3.2", "2021-03-04"),
        ("v2 - 4 février 2021", "2", "2021-02-04"),
        ("Stand: 27.09.2016", None, "2016-09-27"),
        ("Last update: 2021-03-04", None, "2021-03-04"),
        ("Last update: 03/04/21", None, None),
    ],
)
def test_title_version_and_date_are_proposed_from_the_document(library, opening, version, date):
    library.ok(
        "add",
        library.file(f"# Wagon League FAQ\n\n{opening}\n\n" + faq(("Why?", "So."), heading="Wagons")),
        "--game",
        "tide",
    )
    entry = library.build()[-1]
    assert (entry["document_title"], entry["version"], entry["date"]) == ("Wagon League FAQ", version, date)


def test_a_cards_name_is_no_chapter_heading(library):
    library.drop("tide/cards.csv", "Card,Ruling\nIntroduction to Oars,It floats.\nMule (erratum: Hinny),It swims.\n")
    assert [entry["kind"] for entry in library.build()] == ["clarification"] * 2


def check(library, *files):
    return CliRunner().invoke(main, ["check", "--sources", *map(str, (library.sources, *files))]).stdout


def test_check_shows_how_a_file_was_read_and_writes_nothing(library):
    text = "# Wagon FAQ\n\nUpdated 03/04/21\n\nA .... 1\nB .... 2\nC .... 3\n\n"
    text += "## Wagons\n\nQ: Who steers?\n\nQ: Why?\n\nA: Because of the\n"
    library.drop("tide/faq.md", text)
    library.drop(
        "tide/pack.yml", "format: 1\ndocuments: {faq: {corrections: {old: {kind: unlink, old: gone, reason: Why.}}}}"
    )
    before = library.files()
    report = " ".join(check(library).split())
    for expected in (
        "2 notes, 1 question Reading: needs a look line 11: a question without an answer",
        "Outline: Wagons (2)",
        "line 3: its date could be 2021-03-04 or 2021-04-03",
        "line 15: the text seems to be cut off",
        "Left unread: line 5-7: table of contents",
        "corrections.old: not applied",
    ):
        assert expected in report
    assert library.files() == before
    assert not library.db.exists()


def test_check_gives_the_page_in_a_pdf(library):
    (path := library.root / "faq.pdf").write_bytes(pdf_of(column(50, 100, *LEFT[:3]), column(50, 100, *LEFT[4:])))
    assert "page 2, near “May a mule swim across a”: a question without an answer" in check(library, path)


def test_a_page_keeps_accordions_icons_and_lettered_steps_but_not_struck_words(library):
    page = """<main><button>Need help?</button><h3><button>May a mule swim?</button></h3>
        <p><span style="text-decoration: line-through">Yes.</span> No.</p>
        <details><summary>May a wagon ford?</summary><p>Yes.</p><footer>Unless it is loaded.</footer></details>
        <details><summary>What is the toll?</summary><ol type="a">
        <li>Pay 1<sup>1</sup>/<sub>2</sub> <i title="coin"></i></li><li>Or <svg aria-label="gem"></svg></li></ol>
        </details><footer>All rights reserved.</footer></main>"""
    assert pairs(library, "faq.html", page) == [
        ("May a mule swim?", "No."),
        ("May a wagon ford?", "Yes.\nUnless it is loaded."),
        ("What is the toll?", "a. Pay 1¹/₂ [coin]\nb. Or [gem]"),
    ]


def test_doubly_struck_words_in_a_word_file_are_left_out(library):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("Q: May a mule swim?")
    answer = document.add_paragraph("A: ")
    answer.add_run("Yes. ").font.double_strike = True
    answer.add_run("No.").font.double_strike = False
    document.save(saved)
    assert pairs(library, "faq.docx", saved.getvalue()) == [("May a mule swim?", "No.")]
