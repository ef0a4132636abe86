"""A Word document is read as it prints."""

import io

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.shared import Pt, RGBColor

from kb.model import Look
from tests.read.seen import emphasis, left_out, rows, texts, visible

NAMESPACE = docx.oxml.ns.nsdecls("w")


def saved(document):
    document.save(content := io.BytesIO())
    return content.getvalue()


def extend(element, xml):
    element.extend(list(docx.oxml.parse_xml(f"<w:x {NAMESPACE}>{xml}</w:x>")))


def with_body(xml, styles="", numbering=""):
    document = docx.Document()
    extend(document.element.body, xml)
    extend(document.styles.element, styles)
    extend(document.part.numbering_part.element, numbering)
    return document


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def derived_style(document, kind, **font):
    base, style = (document.styles.add_style(f"{name} {kind.name}", kind) for name in ("Base", "Derived"))
    style.base_style = base
    for name, value in font.items():
        setattr(base.font, name, value)
    return style


@pytest.mark.parametrize(
    ("setting", "reason"),
    [("strike", "struck-out text"), ("double_strike", "struck-out text"), ("hidden", "hidden text")],
)
def test_text_is_left_out_directly_or_through_a_style(setting, reason):
    document = docx.Document()
    first = document.add_paragraph("No, ")
    setattr(first.add_run("never ").font, setting, True)
    first.add_run("it ")
    first.add_run("sinks or ", derived_style(document, WD_STYLE_TYPE.CHARACTER, **{setting: True}))
    first.add_run("waits.")
    second = document.add_paragraph("Old. ", derived_style(document, WD_STYLE_TYPE.PARAGRAPH, **{setting: True}))
    setattr(second.add_run("New.").font, setting, False)
    assert texts("a.docx", saved(document)) == ["No, it waits.", "New."]
    assert left_out("a.docx", saved(document)) == [(reason, "never"), (reason, "sinks or"), (reason, "Old.")]


def test_tracked_changes_are_accepted_and_deletions_reported():
    deleted = "<w:del><w:r><w:delText>may cross</w:delText></w:r></w:del>"
    body = paragraph(run("It ") + deleted, "<w:rPr><w:del/></w:rPr>")
    body += paragraph(
        f"<w:ins>{run('waits')}</w:ins><w:moveFrom>{run('soon')}</w:moveFrom><w:moveTo>{run('.')}</w:moveTo>"
    )
    body += f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph(run('Barge'))}</w:tc></w:tr></w:tbl>"
    content = saved(with_body(body))
    assert texts("a.docx", content) == ["It waits."]
    assert left_out("a.docx", content) == [("tracked deletion", text) for text in ("may cross", "soon", "Barge")]


def test_a_comment_is_reported_at_its_paragraph():
    document = docx.Document()
    document.add_comment(document.add_paragraph("No.").runs, "Ask Ada.")
    document.add_paragraph("Yes.")
    assert (texts("a.docx", saved(document)), left_out("a.docx", saved(document))) == (
        ["No.", "Yes."],
        [("comment", "Ask Ada.")],
    )


def test_styles_give_emphasis_and_look():
    document = docx.Document()
    style = derived_style(document, WD_STYLE_TYPE.PARAGRAPH, bold=True, size=Pt(15), name="Gill Sans")
    style.font.color.rgb, style.paragraph_format.alignment = RGBColor(200, 0, 0), WD_ALIGN_PARAGRAPH.CENTER
    line = document.add_paragraph("Night crossings ", style)
    line.add_run("by ").bold = False
    line.add_run("ferry", "Emphasis").font.size = Pt(9)
    assert emphasis("a.docx", saved(document)) == [("bold", "Night crossings"), ("both", "ferry")]
    assert visible("a.docx", saved(document))[0].look == Look(15, "Gill Sans", "#c80000", is_centred=True)


def test_a_heading_is_known_by_its_outline_level_or_its_styles_name():
    styles = """<w:style w:styleId="A"><w:name w:val="Kapitel"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>
        <w:style w:styleId="B"><w:name w:val="Überschrift 2"/></w:style>
        <w:style w:styleId="C"><w:name w:val="Card"/><w:basedOn w:val="Heading3"/></w:style>
        <w:style w:styleId="D"><w:basedOn w:val="A"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr></w:style>
        <w:style w:styleId="E"><w:basedOn w:val="E"/></w:style>"""
    body = "".join(paragraph(run(key), f'<w:pStyle w:val="{key}"/>') for key in "ABCDE")
    body += paragraph(run("F"), '<w:outlineLvl w:val="3"/>')
    found = visible("a.docx", saved(with_body(body, styles)))
    assert [(block.text, block.level) for block in found if block.kind == "heading"] == [
        ("A", 1),
        ("B", 2),
        ("C", 3),
        ("F", 4),
    ]


def test_lists_are_numbered_as_word_numbers_them():
    def level(depth, kind, pattern, start=1):
        parts = f'<w:start w:val="{start}"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{pattern}"/>'
        return f'<w:lvl w:ilvl="{depth}">{parts}</w:lvl>'

    def item(text, key, depth=0):
        return paragraph(run(text), f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{key}"/></w:numPr>')

    levels = level(0, "decimal", "%1.", 4) + level(1, "lowerLetter", "%2)") + level(2, "decimal", "Q%3:")
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    numbering = f"""<w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>
        <w:num w:numId="91"><w:abstractNumId w:val="90"/></w:num>
        <w:num w:numId="92"><w:abstractNumId w:val="90"/>{restart}</w:num>"""
    body = item("Row", 91) + item("Left", 91, 1) + paragraph(run("Rest")) + item("Moor", 91) + item("Fore", 91, 1)
    document = with_body(body + item("Pay", 92) + item("Who?", 92, 2), numbering=numbering)
    extend(document.element.body, paragraph(run("Sink"), '<w:pStyle w:val="ListBullet"/>'))
    expected = ["4. Row", "a) Left", "Rest", "5. Moor", "a) Fore", "1. Pay", "Q1: Who?", "• Sink"]
    assert texts("a.docx", saved(document)) == expected


def test_cells_keep_their_columns():
    document = docx.Document()
    table = document.add_table(3, 4)
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Speed"
    table.cell(1, 0).merge(table.cell(2, 0)).text = "Ferry"
    table.cell(0, 3).text, table.cell(1, 3).text, table.cell(2, 1).text = "Note", "Slow\nbut safe.", "2"
    table.cell(1, 3).add_paragraph("Dry too.")
    extend(table._tbl, f'<w:tr><w:trPr><w:gridBefore w:val="2"/></w:trPr><w:tc>{paragraph(run("7"))}</w:tc></w:tr>')
    assert rows("a.docx", saved(document)) == [
        ["", "Speed", "", "Note"],
        ["Ferry", "", "", "Slow but safe. Dry too."],
        ["Ferry", "2", "", ""],
        ["", "", "7", ""],
    ]


def test_fields_symbols_text_boxes_and_footnotes_are_read_once():
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    field = f"{begin}<w:r><w:instrText>REF toll</w:instrText></w:r>{run('code')}{separate}{run('Pay 2')}{end}"
    box = f"<w:txbxContent>{paragraph(run('Boxed.'))}</w:txbxContent>"
    drawing = f"""<w:r><AlternateContent><Choice><w:drawing>{box}</w:drawing></Choice>
        <Fallback><w:pict>{box}</w:pict></Fallback></AlternateContent></w:r>"""
    signs = (
        '<w:r><w:sym w:font="Symbol" w:char="F0B4"/></w:r>' + run("3") + run("2", '<w:vertAlign w:val="superscript"/>')
    )
    document = with_body(paragraph(field + signs + '<w:r><w:footnoteReference w:id="7"/></w:r>' + drawing))
    notes = f'<w:footnotes {NAMESPACE}><w:footnote w:id="7">{paragraph(run("In coins."))}</w:footnote></w:footnotes>'
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    assert texts("a.docx", saved(document)) == ["Pay 2×3²[1]", "Boxed.", "1. In coins."]
