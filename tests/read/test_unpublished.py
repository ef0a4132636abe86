"""Words that a file holds and that are not published are reported. A file with none reports nothing."""

import io
import json
import zipfile

import docx
import pytest

from kb.read import read
from tests.read.seen import blocks, left_out
from tests.read.test_docx import paragraph, run, saved, with_body
from tests.read.test_tabular import workbook

UNREAD = "values that are in no entry"
PAGE = "<p>Can it sail?</p><p>Yes.</p>"
RULINGS = [["Question", "Answer"], ["Can it sail?", "Yes."]]


def with_parts(content, parts, links_of="", **links):
    """`links` gives the target of each relation of the part whose links are in the file `links_of`."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()} | parts
    if links:
        added = "".join(f'<Relationship Id="{kind}" Type="x/{kind}" Target="{to}"/>' for kind, to in links.items())
        old = files.get(links_of, b"<Relationships></Relationships>")
        files[links_of] = old.replace(b"</Relationships>", f"{added}</Relationships>".encode())
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
        for name, part in files.items():
            archive.writestr(name, part)
    return copy.getvalue()


@pytest.mark.parametrize(
    ("markup", "reported"),
    [
        ("<script>user = 'ada'</script><script>key = 7</script>", ("script", "user = 'ada' key = 7")),
        ("<template><p>Ask Ada.</p></template>", ("template", "Ask Ada.")),
        ('<input type="hidden" name="a" value="k3y">', ("form field", "k3y")),
    ],
)
@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_code_in_a_page_is_reported_and_moves_no_line(name, markup, reported):
    page = f"{PAGE}\n\n{markup}".replace("</script><", "</script>\n<")
    assert left_out(name, page) == [reported]
    assert [block for block in blocks(name, page) if block.kind != "markup"] == blocks(name, PAGE)


@pytest.mark.parametrize(
    ("markup", "reported"),
    [
        ("<!-- ask Ada --><nav><!-- and Bo --></nav>", ("comment", "ask Ada · and Bo")),
        ('<meta name="csrf-token" content="k3y">', ("hidden text", "csrf-token: k3y")),
        ("<nav>Home <p hidden>Signed in as Ada</p></nav>", ("hidden text", "Signed in as Ada")),
        ("<noscript>Ask Ada.</noscript>", ("hidden text", "Ask Ada.")),
        ("<textarea>Ask Ada.</textarea>", ("form field", "Ask Ada.")),
        ('<p style="height:0;overflow:hidden">Ask Ada.</p>', ("hidden text", "Ask Ada.")),
        ('<p style="font-size:1px">Ask Ada.</p>', ("hidden text", "Ask Ada.")),
        ('<p style="clip-path:inset(50%)">Ask Ada.</p>', ("hidden text", "Ask Ada.")),
        ('<p style="margin-left:-9999px">Ask Ada.</p>', ("hidden text", "Ask Ada.")),
    ],
)
def test_what_a_page_holds_beside_its_text_is_reported(markup, reported):
    assert left_out("a.html", f"<body>{markup}{PAGE}") == [reported]


def test_a_page_with_only_metadata_reports_nothing():
    head = """<title>Boats</title><meta name="author" content="Ada"><style>p{color:red}</style><script src="a.js">
        </script><script type="application/ld+json">{"author": "Ada"}</script><!--[if IE]>old<![endif]-->"""
    assert left_out("a.html", f'{head}<nav><a href="/">Home</a></nav>{PAGE}<input type="submit" value="Go">') == []


def test_markdown_reports_notes_in_front_matter_and_definitions():
    assert left_out("a.md", "---\ntitle: Boats\ndate: 2020-01-02\n---\nYes.") == []
    assert left_out("a.md", "---\ntitle: Boats\ntodo: ask Ada\n---\nYes.") == [("front matter", "todo: ask Ada")]
    assert left_out("a.md", "Yes.\n\n[note]: # 'Ask Ada.'") == [("comment", "Ask Ada.")]


def test_a_word_file_reports_what_its_headers_hide():
    document = docx.Document()
    document.add_paragraph("Yes.")
    section = document.sections[0]
    section.header.paragraphs[0].add_run("Boats")
    assert left_out("a.docx", saved(document)) == []
    section.footer.paragraphs[0].add_run("Ask Ada.").font.hidden = True
    section.first_page_header.paragraphs[0].add_run("Draft")
    assert sorted(left_out("a.docx", saved(document))) == [("hidden text", "Ask Ada."), ("hidden text", "Draft")]
    section.different_first_page_header_footer = True
    assert left_out("a.docx", saved(document)) == [("hidden text", "Ask Ada.")]


def test_a_word_file_reports_unused_notes_and_embedded_files():
    notes = '<footnotes><footnote id="2"><p><r><t>Ask Ada.</t></r></p></footnote></footnotes>'
    parts = {"word/notes.xml": notes, "word/embeddings/costs.xlsx": "x"}
    content = saved(with_body(paragraph(run("Yes."))))
    content = with_parts(content, parts, "word/_rels/document.xml.rels", footnotes="notes.xml")
    assert left_out("a.docx", content) == [("hidden text", "Ask Ada."), ("attached file", "costs.xlsx")]


def test_a_workbook_reports_other_sheets_threads_and_pivot_caches():
    assert left_out("a.xlsx", workbook(Boats=RULINGS, Empty=[])) == []
    parts = {
        "xl/threads.xml": '<a><threadedComment ref="B2"><text>Ask Ada.</text></threadedComment></a>',
        "xl/pivotCache/pivotCacheDefinition1.xml": '<a><s v="Bo"/><s v="Cy"/></a>',
    }
    content = workbook(Boats=RULINGS, Staff=[["Judge", "Fee"], ["Ada", 20]])
    content = with_parts(content, parts, "xl/worksheets/_rels/sheet1.xml.rels", threadedComment="../threads.xml")
    assert left_out("a.xlsx", content) == [
        (UNREAD, "Staff/Judge: Ada"),
        ("comment", "Boats, B2: Ask Ada."),
        ("stored copy of other data", "Bo Cy"),
    ]


def test_a_field_that_is_left_out_by_choice_is_reported_once():
    text = "Name,Card text,Image,Notes\nOar,Row twice.,oar.png,Too strong says Ada.\nSail,Draw a card.,sail.png,Cut it."
    assert left_out("a.csv", text) == []
    found = read("a.csv", text.encode(), {"Notes": "leave out"})
    assert [(b.left_out, b.text) for b in found if "Ada" in b.text] == [(UNREAD, "Notes: Too strong says Ada.")]


def test_a_mail_address_is_reported():
    cards = [{"name": "Oar", "oracle_text": "Row twice.", "review": {"by": "ada@example.org"}}]
    assert left_out("a.json", json.dumps(cards)) == [(UNREAD, "review/(value): ada@example.org")]


def test_values_that_are_reworded_or_are_only_metadata_are_not_reported():
    record = {"question": "Q: Can it sail?", "answer": "<p>Yes, by <a href='/day-rules'>day</a>.</p>", "type": "FAQ"}
    record |= {"date": "3 March 2020", "lang": "en", "verified": "true", "slug": "can-it-sail"}
    assert left_out("a.json", json.dumps([record])) == []
