"""Private text is planted in every place that can hold it. No stranger may find it, by any route or in any copy."""

import io
import shutil
import zipfile
from contextlib import closing

import pytest
from openpyxl.comments import Comment

from kb.pipeline import load_document
from kb.read import load, read
from kb.store.file import connect
from tests.crawl import crawl
from tests.driver import Scratch, faq, unpacked
from tests.publisher import publishing
from tests.read.test_docx import paragraph, run, saved, with_body
from tests.read.test_formats import column, pdf_of
from tests.read.test_tabular import workbook
from tests.volunteer import Volunteer

MARKER = "zqsecret"  # one word in lower case, as the search index would have it
OARS = faq(("Do oars float?", "Yes."), ("Is a bucket a weapon?", "No."))


def docx_with_secrets():
    deleted = f'<w:del w:id="1" w:author="Ann"><w:r><w:delText> {MARKER}</w:delText></w:r></w:del>'
    answer = run("A: Yes, with a lamp.") + run(f" {MARKER}", "<w:vanish/>") + deleted
    document = with_body(paragraph(run("Q: Can a boat sail at night?")) + paragraph(answer))
    document.add_comment(document.paragraphs[-1].runs[0], MARKER)
    return saved(document)


def xlsx_with_secrets():
    def hide(book):
        book["Draft"].sheet_state = "hidden"
        book["Nets"].row_dimensions[3].hidden = True
        book["Nets"]["A2"].comment = Comment(MARKER, "Ann")

    header = ["Question", "Answer"]
    return workbook(hide, Nets=[header, ["Do nets rot?", "Yes."], ["Why?", MARKER]], Draft=[header, ["How?", MARKER]])


def pdf_with_secrets():
    lines = column(50, 100, "Q: May a wagon reverse?", "A: No, it must turn round first.")
    return pdf_of([*lines, (-300, 100, MARKER)])


FILES = {
    "lamps.docx": docx_with_secrets,
    "nets.xlsx": xlsx_with_secrets,
    "wagons.pdf": pdf_with_secrets,
    "tolls.html": lambda: f"<p>Q: Who pays a toll?</p><p>A: All. <span hidden>{MARKER}</span></p><!-- {MARKER} -->",
    "inns.md": lambda: faq(("Is an inn safe?", f"Always. ~~{MARKER}~~")) + f"<!-- {MARKER} -->",
    "omitted.md": lambda: faq(("Is salt dear?", "No."), ("Is the Kraken banned?", MARKER)),
    "skipped.md": lambda: faq(("Is wool warm?", f"Yes.\n\nTell nobody: {MARKER}.")),
    "cup.event.yml": lambda: f"format: 1\n# {MARKER}\nname: Cup\ngame: tide\n",
    "pack.yml": lambda: (
        f"""format: 2  # {MARKER}
documents:
  omitted: {{corrections: {{a: {{kind: omit, old: {MARKER}, reason: {MARKER}}}}}}}
  skipped: {{corrections: {{a: {{kind: skip, old: Tell nobody, reason: {MARKER}}}}}}}
"""
    ),
}


def holds_marker(content):
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as packed:
            return any(holds_marker(packed.read(name)) for name in packed.namelist())
    if content.startswith(b"%PDF-"):
        return any(MARKER in block.text for block in read("file.pdf", content))
    return MARKER.encode() in content.lower()


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    library = Scratch(tmp_path_factory.mktemp("planted"))
    for name, make in FILES.items():
        assert holds_marker(library.drop(f"tide/{name}", make()).read_bytes())
    library.drop("tide/clean.md", OARS)
    with publishing() as publisher:
        address = publisher.publish(faq(("Do gulls steal?", "Often.")), f"/s/{MARKER}/{MARKER}.md")
        library.ok("add", address, "--game", "tide", "--title", "Gulls")
    library.ok("add", library.file(faq(("Who won?", MARKER)), "draft.md"), "--game", "tide", "--title", "Draft")
    library.ok("remove", "tide", "draft", "--yes")
    library.build()
    library.build()  # this one reads from the cache
    return library


def test_no_route_has_it(planted):
    pages, dead = crawl(planted.get)
    documents = planted.get("/g/tide.json").json()["documents"]
    with closing(connect(planted.db)) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    paths = [
        *pages,
        *(f"{path}.json" for path in pages),
        *(
            f"/d/tide/{document['key']}{pin}/original"
            for document in documents
            for pin in ("", f"@{document['label']}")
        ),
        *(f"/kb/{table}.json?_size=max" for table in tables),
        *("/kb.db", "/kb.db.cache", "/suggest.json?q=zqsec", "/search.json?q=zqsecrit"),
    ]
    assert (dead, len(documents)) == ([], 11)
    assert [path for path in paths if holds_marker(planted.get(path).content)] == []
    assert not holds_marker(planted.copy("tide"))


def test_neither_the_database_nor_a_static_site_has_it(planted):
    planted.ok("site", planted.root / "www")
    files = [planted.db, *(path for path in (planted.root / "www").rglob("*") if path.is_file())]
    assert planted.root / "www/offline/tide/copy.json" in files
    assert [path for path in files if holds_marker(path.read_bytes())] == []
    packed = unpacked(planted.root / "www")
    assert b"wagon" in packed
    assert not holds_marker(packed)


def test_only_a_file_that_holds_nothing_more_is_offered(planted):
    documents = planted.get("/g/tide.json").json()["documents"]
    offered = [d["key"] for d in documents if planted.get(f"/d/tide/{d['key']}/original").status_code == 200]
    assert offered == ["clean", "gulls"]
    assert planted.get(f"/r/{planted.entry('wagon')['id']}/page.webp").status_code == 404


def test_a_lost_archive_gets_back_the_files_that_are_not_offered(library):
    for answer in ("Yes.", "No."):
        library.drop("tide/faq.md", OARS.replace("Yes.", answer) + f"<!-- {MARKER} -->")
        before = library.build()
    shutil.rmtree(library.sources / "_archive")
    assert library.build() == before


def test_whoever_adds_a_file_is_told_and_may_offer_it(library):
    text = f"{OARS}<!-- {MARKER} -->"
    assert (
        "will not offer FAQ-1.md for download, because it holds more than is published: comment"
        in library.add(text).stderr
    )
    library.build()
    library.ok("describe", "tide", "faq-1", "--original", "offer")
    assert library.get("/d/tide/faq-1/original").text == text
    library.add(text.replace("Yes.", "No."), "2")
    library.build()
    assert [library.get(f"/d/tide/faq-1@{pin}/original").status_code for pin in "12"] == [200, 404]


def test_the_editing_pages_say_so_too_and_can_withhold_any_file(library):
    volunteer = Volunteer(library, library.sources)
    volunteer.prepare(OARS)
    assert "will not be offered" not in volunteer.sees
    volunteer.fix("bucket", "omit")
    assert "will not be offered for download, because it holds more than is published" in volunteer.sees
    volunteer.publish()
    for choice, status in (("offer", 200), ("withhold", 404)):
        volunteer.send("GET", "/edit/library/tide/faq-1")
        volunteer.post("/edit/library/tide/faq-1", original=volunteer.value("original"))
        assert (choice, library.get("/d/tide/faq-1/original").status_code) == (choice, status)


def test_a_page_links_to_the_publisher_in_place_of_the_file(library):
    with publishing() as publisher:
        address = publisher.publish(f"{OARS}<!-- {MARKER} -->")
        library.ok("add", address, "--game", "tide", "--title", "FAQ", "--public-address")
    library.build()
    assert f'<a href="{address}" rel="noreferrer">The original is at' in library.get("/d/tide/faq").text


@pytest.mark.parametrize("taken_out", ["faq-1", "faq-1@1"])
def test_a_removed_documents_file_is_not_offered(library, taken_out):
    library.add(OARS)
    library.build()
    library.ok("remove", "tide", taken_out, "--yes")
    assert library.get("/d/tide/faq-1@1/original").status_code == 404
    assert OARS.encode() not in library.db.read_bytes()
    library.ok("restore", "tide", taken_out)
    assert library.get("/d/tide/faq-1@1/original").text == OARS


def test_a_pinned_link_loses_the_hidden_words_that_an_older_reader_published(library, monkeypatch):
    library.add(f"Q: Do oars float?\n\nA: Yes. ~~{MARKER}~~\n")
    with monkeypatch.context() as patch:
        patch.setattr(load_document, "load", lambda name, content: load(name, content.replace(b"~~", b"")))
        (oars,) = library.build()
    assert MARKER in oars["text"]
    library.db.unlink()
    library.build()
    assert library.ruling(f"{oars['id']}@1")["answer"] == "Yes."
    assert not holds_marker(library.db.read_bytes())
