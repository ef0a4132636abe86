"""Struck-out text and tables of questions in PDFs, on files that the tests make."""

import pytest
from fpdf import FPDF

from kb.read.pdf import read_pdf

OLD = "Yes, at any time."
ROWS = [
    ("May a wagon reverse when the road behind it is clear for the whole of its length?", "No."),
    ("May a mule swim?", "Yes, if it carries nothing. A laden mule has to look for a ford, or wait for the ferry."),
    ("Does a ferry sail by night, or in a storm that began in the turn before?", "It sails by night. " * 6 + "Only."),
    ("Is a ford a road?", "Only in summer."),
]


def blank():
    pdf = FPDF(unit="pt")
    pdf.add_page()
    pdf.set_font("Helvetica", size=10)
    return pdf


def blocks(pdf):
    return [(block.kind, block.text) for block in read_pdf(bytes(pdf.output())) if block.kind != "markup"]


def amended():
    """With where the old words begin, and their width."""
    pdf = blank()
    pdf.text(50, 100, f"A: {OLD} No, never again.")
    return pdf, 50 + pdf.get_string_width("A: "), pdf.get_string_width(OLD)


@pytest.mark.parametrize("way", ["line", "rectangle", "annotation"])
def test_struck_words_are_left_out(way):
    pdf, x, width = amended()
    if way == "line":
        pdf.line(x, 97, x + width, 97)
    elif way == "rectangle":
        pdf.rect(x, 97, width, 0.5, "F")
    else:
        top, bottom = pdf.h - 91, pdf.h - 102
        pdf.add_text_markup_annotation("StrikeOut", "", [x, top, x + width, top, x, bottom, x + width, bottom])
    assert blocks(pdf) == [("paragraph", "A: No, never again.")]


@pytest.mark.parametrize(
    ("y", "beyond", "height", "grey"),
    [(101, 0, 0.5, 0), (91, 0, 0.5, 0), (97, 150, 0.5, 0), (95, 0, 4, 200), (97, 0, 0.5, 255)],
    ids=["underline", "overline", "ornament", "highlight", "white"],
)
def test_other_lines_remove_nothing(y, beyond, height, grey):
    pdf, x, width = amended()
    pdf.set_fill_color(grey)
    pdf.rect(x, y, width + beyond, height, "F")
    assert OLD in blocks(pdf)[0][1]


def table(rows, **options):
    pdf = blank()
    with pdf.table([("Question", "Answer"), *rows], text_align="LEFT", **options):
        pass
    return pdf


def paired(rows):
    return [block for row in rows for block in zip(("question", "answer"), row, strict=True)]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"v_align": "TOP", "col_widths": (2, 3)},
        {"borders_layout": "NONE", "v_align": "TOP"},
        {"borders_layout": "NONE", "line_height": 12, "padding": 5},
        {"borders_layout": "SINGLE_TOP_LINE", "v_align": "TOP", "line_height": 12},
    ],
)
@pytest.mark.parametrize("times", [1, 15])
def test_a_table_of_questions_is_read_by_rows(options, times):
    # Lines that recur at the same height would be running headers, so no two pages are alike.
    rows = [tuple(cell.replace(" ", f"{chr(97 + n)} ") for cell in row) for n in range(times) for row in ROWS]
    assert blocks(table(rows, **options)) == paired(rows)


def test_a_cell_may_hold_two_questions():
    rows = [("May a mule bray?\nMay it kick?", "It may bray.\nIt may not kick."), *ROWS]
    assert blocks(table(rows))[0] == ("question", "May a mule bray? May it kick?")


def test_a_row_may_break_across_pages():
    pdf = blank()
    for y, left, right in [(700, *ROWS[3]), (712, "May a wagon cross a", "Yes, but only at half")]:
        pdf.text(50, y, left)
        pdf.text(300, y, right)
    pdf.add_page()
    for y, left, right in [(60, "frozen river?", "speed."), (72, "May it stop there?", "No.")]:
        pdf.text(50, y, left)
        pdf.text(300, y, right)
    broken = ("May a wagon cross a frozen river?", "Yes, but only at half speed.")
    assert blocks(pdf) == paired([ROWS[3], broken, ("May it stop there?", "No.")])


def test_two_columns_of_a_page_are_no_table():
    pdf = blank()
    left = ["May a wagon reverse on a road?", "No, it must turn round first.", "May a mule swim across a river?"]
    right = ["Yes, if it carries nothing at all.", "Does the ferry sail by night?", "Only under a full moon, it does."]
    for x, lines in ((50, left), (300, right)):
        for at, line in enumerate(lines):
            pdf.text(x, 100 + 24 * at, line)
    assert blocks(pdf) == [("paragraph", line) for line in left + right]


def test_a_full_line_is_parted_from_the_next_cell():
    pdf = blank()
    rows = [("May it stop?", "No."), ("May a wagon cross a frozen river?", "Yes."), ROWS[3]]
    for at, (left, right) in enumerate(rows):
        pdf.text(50, 100 + 14 * at, left)
        pdf.text(56 + pdf.get_string_width(rows[1][0]), 100 + 14 * at, right)
    assert blocks(pdf) == paired(rows)


def test_text_around_a_table_keeps_its_place():
    pdf = blank()
    note = "These rulings hold in every season, and on every road that the map shows, paved or not."
    for _ in range(2):
        pdf.multi_cell(0, 30, note, new_x="LMARGIN")
        with pdf.table(ROWS, first_row_as_headings=False, text_align="LEFT"):
            pass
    assert blocks(pdf) == [("paragraph", note), *paired(ROWS)] * 2
