"""Text in the colour of its background is left out of Word files, pages and workbooks. Where unsure, it stays."""

import json

import pytest
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Color, Font, PatternFill

from tests.read.seen import left_out, texts
from tests.read.test_docx import paragraph, run, saved, with_body
from tests.read.test_tabular import rewritten, workbook

LOST = [("text in the colour of its background", "never")]
WHITE, BLACK = '<w:color w:val="FFFFFF"/>', '<w:color w:val="000000"/>'
STYLES = f"""
    <w:style w:type="character" w:styleId="Pale"><w:rPr>{WHITE}</w:rPr></w:style>
    <w:style w:type="paragraph" w:styleId="Banner"><w:pPr><w:shd w:val="clear" w:fill="000000"/></w:pPr></w:style>
    <w:style w:type="table" w:styleId="Headed"><w:tblStylePr w:type="firstRow"><w:rPr>{WHITE}</w:rPr>
    <w:tcPr><w:shd w:val="clear" w:fill="000000"/></w:tcPr></w:tblStylePr></w:style>"""
HEADED = '<w:tblStyle w:val="Headed"/>'


def shading(fill, pattern="clear"):
    return f'<w:shd w:val="{pattern}" w:color="auto" w:fill="{fill}"/>'


def never(run_properties, paragraph_properties=""):
    return paragraph(run("never", run_properties), paragraph_properties)


def table(*cells, properties="", cell_properties=""):
    rows = "".join(f"<w:tr><w:tc><w:tcPr>{cell_properties}</w:tcPr>{cell}</w:tc></w:tr>" for cell in cells)
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr>{rows}</w:tbl>"


def text_box(content, fill):
    shape = f"<w:wsp><w:spPr>{fill}</w:spPr><w:txbx><w:txbxContent>{content}</w:txbxContent></w:txbx></w:wsp>"
    return paragraph(f"<w:r><w:rPr>{WHITE}</w:rPr><w:drawing>{shape}</w:drawing></w:r>")


def solid(colour):
    return f'<w:solidFill><w:srgbClr w:val="{colour}"/></w:solidFill>'


WORD_CASES = {
    "white": (never(WHITE), LOST),
    "nearly white": (never('<w:color w:val="FAFAFA"/>'), LOST),
    "white by a style": (never('<w:rStyle w:val="Pale"/>'), LOST),
    "white by the theme": (never('<w:color w:val="000000" w:themeColor="background1"/>'), LOST),
    "the theme's white, darkened": (never('<w:color w:themeColor="background1" w:themeShade="80"/>'), []),
    "white with a shadow": (never(WHITE + "<w:shadow/>"), []),
    "black on a black highlight": (never(BLACK + '<w:highlight w:val="black"/>'), LOST),
    "automatic on a black highlight": (never('<w:highlight w:val="black"/>'), LOST),
    "white on a dark highlight": (never(WHITE + '<w:highlight w:val="darkBlue"/>'), []),
    "black on run shading": (never(BLACK + shading("000000")), LOST),
    "automatic on dark shading": (never(shading("000000")), []),
    "white on a pattern": (never(WHITE + shading("FFFFFF", "pct50")), []),
    "white on a banner": (never(WHITE, '<w:pStyle w:val="Banner"/>'), []),
    "black on a banner": (never(BLACK, '<w:pStyle w:val="Banner"/>'), LOST),
    "white in a dark cell": (table(never(WHITE), cell_properties=shading("203040")), []),
    "black in a black table": (table(never(BLACK), properties=shading("000000")), LOST),
    "white in a styled first row": (table(never(WHITE), properties=HEADED), []),
    "white by the style of the first row": (table(never(""), properties=HEADED), []),
    "white below a styled first row": (table(paragraph(""), never(WHITE), properties=HEADED), LOST),
    "white with that row turned off": (table(never(WHITE), properties=HEADED + '<w:tblLook w:val="0000"/>'), LOST),
    "white in a dark box": (text_box(never(WHITE), solid("203040")), []),
    "white in a white box": (text_box(never(WHITE), solid("FFFFFF")), LOST),
    "white in a box with no fill": (text_box(never(WHITE), "<w:noFill/>"), []),
    "white near a picture behind the text": (
        paragraph('<w:r><w:drawing><w:anchor behindDoc="1"/></w:drawing></w:r>') + never(WHITE),
        [],
    ),
}


@pytest.mark.parametrize("case", WORD_CASES)
def test_in_a_word_file(case):
    body, reported = WORD_CASES[case]
    content = saved(with_body(body, STYLES))
    assert (texts("a.docx", content), left_out("a.docx", content)) == ([] if reported else ["never"], reported)


def test_a_word_file_with_a_dark_page():
    content = saved(with_body(paragraph(run("It sails", WHITE) + run(" never", BLACK))))
    content = rewritten(content, b"<w:body>", b'<w:background w:color="000000"/><w:body>')
    assert (texts("a.docx", content), left_out("a.docx", content)) == (["It sails"], LOST)


def test_white_spaces_and_breaks_still_part_words():
    runs = run("It") + run(" ", WHITE) + run("sails") + f"<w:r><w:rPr>{WHITE}</w:rPr><w:br/></w:r>" + run("Yes")
    content = saved(with_body(paragraph(runs)))
    assert (texts("a.docx", content), left_out("a.docx", content)) == (["It sails", "Yes"], [])


PAGE_CASES = [
    ("", '<span style="color:#fff">never</span>', LOST),
    ("", '<font color="FEFEFE">never</font>', LOST),
    ("", '<span style="color:transparent"><b>never</b></span>', LOST),
    ("", '<span style="color:rgba(0,0,0,.01)">never</span>', LOST),
    ("", '<span style="background:black">never</span>', LOST),
    ("div{background:#123} b{color:#123}", "<div><b>never</b></div>", LOST),
    ("", '<table bgcolor="navy"><tr><td><font color="navy">never</font></td></tr></table>', LOST),
    ("", '<div style="background:#123;color:#fff">never</div>', []),
    ("", '<div style="color:#fff"><b style="color:#000">never</b></div>', []),
    ("", '<div style="color:#fff"><b style="background:red">never</b></div>', []),
    ("", '<div style="color:#fff"><a href="x">never</a></div>', []),
    ("", '<div style="background:rgba(0,0,0,.5);color:#fff">never</div>', []),
    ("", '<div style="background:#fff url(sea.png);color:#fff">never</div>', []),
    ("", '<div style="background-image:linear-gradient(red,blue);color:#fff">never</div>', []),
    ("", '<div style="background:var(--sea);color:#fff">never</div>', []),
    ("", '<div style="position:absolute;color:#fff">never</div>', []),
    ("", '<div style="text-shadow:0 0 2px #000;color:#fff">never</div>', []),
    ("b{background:linear-gradient(red,blue);background-clip:text;color:transparent}", "<b>never</b>", []),
    (".x{background:#000} .x:hover{color:#fff}", '<span class="x">never</span>', []),
    (".x b{color:#fff} .x:hover b{color:#000}", '<span class="x"><b>never</b></span>', []),
    (".spoiler{background:#000}", '<span class="spoiler">never</span>', []),
    ("@import url(site.css);", '<span style="color:#fff">never</span>', []),
    ("@import url(site.css);", '<span style="color:#fff;background:#fff">never</span>', LOST),
    ("body{color:#fff}", "never", []),
    ("body{background:#000} p{color:#fff} b{color:#000}", "<b>never</b>", LOST),
]


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(("css", "markup", "reported"), PAGE_CASES)
def test_in_a_page(name, css, markup, reported):
    page = f"<style>{css}</style>\n\n{markup}" if css else markup
    assert (texts(name, page), left_out(name, page)) == ([] if reported else ["never"], reported)


def test_white_text_stays_where_a_style_sheet_or_the_surrounding_page_is_missing():
    white = '<span style="color:white">never</span>'
    assert texts("a.html", f'<link rel="stylesheet" href="site.css">{white}') == ["never"]
    assert texts("a.json", json.dumps([{"question": "When?", "answer": white}])) == ["When?", "never"]


@pytest.mark.parametrize(
    ("font", "fill", "has_rule", "is_lost"),
    [
        ("FFFFFF", None, False, True),
        (Color(theme=0), None, False, True),
        (Color(indexed=9), None, False, True),
        ("000000", Color(theme=1), False, True),
        ("FFFFFF", "203040", False, False),
        (Color(theme=0, tint=-0.5), None, False, False),
        ("FFFFFF", None, True, False),
    ],
)
def test_in_a_workbook(font, fill, has_rule, is_lost):
    def paint(book):
        book.active["A3"].font = Font(color=font)
        if fill:
            book.active["A3"].fill = PatternFill("solid", fgColor=fill)
        if has_rule:
            rule = CellIsRule(operator="notEqual", formula=["0"], fill=PatternFill(bgColor="000000"))
            book.active.conditional_formatting.add("A3", rule)

    content = workbook(paint, Boats=[["Ruling"], ["It sails."], ["It flies."]])
    assert ("It flies." not in texts("a.xlsx", content)) == is_lost
    assert left_out("a.xlsx", content) == [(LOST[0][0], "Boats, A3: It flies.")] * is_lost


def test_a_workbook_that_lists_no_fills_is_read():
    content = workbook(Boats=[["Ruling"], ["It sails."]])
    content = rewritten(rewritten(content, b"<fills", b"<!--"), b"</fills>", b"-->")
    content = rewritten(rewritten(content, b"<cellStyles", b"<!--"), b"</cellStyles>", b"-->")
    assert texts("a.xlsx", content) == ["It sails."]
