"""Files on Google Docs and Drive, with a stand-in for Google."""

import io

import openpyxl
import pytest

from kb.following import download
from tests.following.test_adding import TABLE, listed, pdf, word_file
from tests.publisher import RULINGS, in_turn, reply

SHEET = "https://docs.google.com/spreadsheets/d/1a/edit#gid=5"
CONFIRMATION = """<html><title>Virenscan</title><form action="https://{}/download">
<input type=submit value=Weiter><input type=hidden name=id value=1a><input type=hidden name=confirm value=t></form>"""


def test_a_google_doc_is_exported_and_another_export_of_it_is_no_change(library, web):
    exports = [word_file(author="a"), word_file(author="b"), word_file("No.")]
    offer = 'attachment; filename="Tide FAQ.docx"'
    web.answer("/document/d/1secretid/export", reply(status=307, location="https://files.example/abc"))
    web.answer("/abc", in_turn(*(reply(export, content_disposition=offer) for export in exports)))
    library.ok("add", "https://docs.google.com/document/d/1secretid/edit?usp=sharing", "--game", "tide")
    assert web.requests[0].path == "/document/d/1secretid/export?format=docx"
    assert "Unchanged: Tide FAQ" in library.ok("update").stdout
    assert "1 answer flipped" in library.ok("update").stdout
    library.build()
    assert b"1secretid" not in library.db.read_bytes()


@pytest.mark.parametrize("sheet_name", ["Sheet1", "Errata"])
def test_a_sheet_that_was_followed_as_csv_keeps_its_links_and_loses_its_hidden_row(
    library, web, monkeypatch, sheet_name
):
    offer = f'attachment; filename="Tide - {sheet_name}.csv"'
    web.publish(TABLE + "Is this a draft?,Yes.\n", "/csv", content_disposition=offer)
    with monkeypatch.context() as before:
        before.setattr(download, "file_address", lambda address: "https://docs.google.com/csv")
        library.ok("add", SHEET, "--game", "tide")
    links = {entry["id"] for entry in library.build() if "draft" not in entry["text"]}

    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.title = sheet_name
    for row in (("Question", "Answer"), *RULINGS.items(), ("Is this a draft?", "Yes.")):
        book.active.append(row)
    book.active.row_dimensions[book.active.max_row].hidden = True
    book.save(saved)
    web.publish(saved.getvalue(), "/spreadsheets/d/1a/export", content_disposition='attachment; filename="Tide.xlsx"')
    library.ok("update")
    assert web.requests[-1].path.endswith("?format=xlsx&gid=5")
    assert {entry["id"] for entry in library.current()} == links
    assert len({(row["document"], row["title"]) for row in listed(library)}) == 1


def test_a_large_file_on_drive_is_confirmed_but_only_with_google(library, web):
    shared = "https://drive.google.com/file/d/1a/view"
    web.answer("/uc", reply(CONFIRMATION.format("elsewhere.example")))
    assert "--anyway" in library.fails("add", shared, "--game", "tide")
    web.answer("/uc", reply(CONFIRMATION.format("drive.usercontent.google.com")))
    web.publish(pdf(), "/download", content_disposition="attachment; filename=Tide.pdf")
    assert "Added Tide.pdf" in library.ok("add", shared, "--game", "tide").stdout
    asked = [request.headers["host"] + request.path for request in web.requests if "/download" in request.path]
    assert asked == ["drive.usercontent.google.com/download?id=1a&confirm=t"]
