"""A workbook is read as it opens."""

import io
import zipfile

from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from tests.read.seen import left_out, texts
from tests.read.test_tabular import entries, placed, rewritten, workbook


def test_struck_cells_and_runs_are_left_out():
    def strike(book):
        book.active["A2"] = CellRichText("It holds ", TextBlock(InlineFont(strike=True), "four "), "five.")
        book.active["A4"] = CellRichText("It sails. ", TextBlock(InlineFont(), "It rows."))
        book.active["A3"].font = book.active["A4"].font = Font(strike=True)

    content = workbook(strike, Boats=[["Ruling"], [""], ["It sinks."]])
    assert texts("faq.xlsx", content) == ["It holds five.", "It rows."]
    assert left_out("faq.xlsx", content) == [
        ("struck-out text", text) for text in ("Boats, A2: four", "Boats, A3: It sinks.", "Boats, A4: It sails.")
    ]


def test_struck_runs_are_left_out_of_shared_strings_as_excel_saves_them():
    content = rewritten(workbook(Boats=[["Ruling"], [0]]), b't="n"', b't="s"')
    listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    runs = '<r><rPr><strike/></rPr><t>Yes.</t></r><r><t>No.</t></r><r><rPr><strike val="0"/></rPr><t> Never.</t></r>'
    with zipfile.ZipFile(saved := io.BytesIO(rewritten(content, b"</Types>", listed.encode())), "a") as archive:
        archive.writestr("xl/sharedStrings.xml", f'<sst xmlns="{SHEET_MAIN_NS}"><si>{runs}</si></sst>')
    assert texts("faq.xlsx", saved.getvalue()) == ["No. Never."]


def test_hidden_rows_columns_and_sheets_and_comments_are_left_out():
    def hide(book):
        book["Boats"].row_dimensions[3].hidden = True
        book["Boats"].column_dimensions.group("B", "C", hidden=True)
        book["Boats"]["A2"].comment = Comment("Ask Ada.", "Bo")
        book["Boats"]["D2"].number_format = ";;;"
        book["Drafts"].sheet_state = "veryHidden"

    boats = [["Ruling", "Judge", None, "Note"], ["It floats.", None, "Ada", "Unsure"], ["It flies."]]
    content = workbook(hide, Boats=boats, Drafts=[["Ruling"], ["It dives."]])
    assert texts("faq.xlsx", content) == ["It floats."]
    assert left_out("faq.xlsx", content) == [
        ("hidden text", "Boats, D2: Unsure"),
        ("hidden row", "Boats, row 3: It flies."),
        ("hidden column", "Boats, column B: Judge"),
        ("hidden column", "Boats, column C: Ada"),
        ("comment", "Boats, A2: Ask Ada."),
        ("hidden sheet", "Drafts: Ruling It dives."),
    ]


def test_a_name_that_is_left_out_does_not_file_its_rulings_under_the_one_above():
    def hide(book):
        book.active.row_dimensions[3].hidden = True
        book.active["A6"].font = Font(strike=True)

    table = [
        ["Card", "Ruling"],
        ["Ferry", "One."],
        ["Raft", "Two."],
        [None, "Three."],
        ["Punt", "Four."],
        ["Ark", "Five."],
    ]
    assert placed(entries(workbook(hide, Sheet1=table), "faq.xlsx")) == [
        ("Ferry", "One."),
        ("General", "Three."),
        ("Punt", "Four."),
        ("General", "Five."),
    ]


def test_a_merged_cell_still_shows_when_its_first_row_is_hidden():
    def hide(book):
        book.active.merge_cells("A2:A3")
        book.active.row_dimensions[2].hidden = True

    content = workbook(hide, Sheet1=[["Card", "Ruling"], ["Ferry", "One."], [None, "Two."]])
    assert placed(entries(content, "faq.xlsx")) == [("Ferry", "Two.")]
