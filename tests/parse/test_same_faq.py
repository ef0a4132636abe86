"""One FAQ gives the same entries, whatever its labels, its heading styles and its format."""

import io
from html import escape

import docx
from docx.shared import Pt
from fpdf import FPDF
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.parse import parse
from kb.read import read

NOUNS = "wagon mule ferry lantern bridge anchor banner drum ladder barrel sledge raft".split()
CHAPTERS = ["Road Travel", "River Travel", "Night Marches"]
LABELS = [("Q: ", "A: "), ("P: ", "R: "), ("Query: ", "Ruling: "), ("Q. ", "A. "), ("Vraag: ", "Antwoord: "), None]


@st.composite
def faqs(draw):
    """Chapters of sections of questions, each with its chapter, section, question and answer."""
    nouns, rows = iter(draw(st.permutations(NOUNS))), []
    for chapter in CHAPTERS[: draw(st.integers(2, 3))]:
        for noun in [next(nouns) for _ in range(2)]:
            for number in range(draw(st.integers(1, 2))):
                tail = " It must then wait for one whole round, and pay the toll again." * draw(st.integers(0, 3))
                question = f"May a {noun} cross at gate {number} while it is loaded?"
                rows.append((chapter, f"Heavy {noun.title()}", question, f"Only if the {noun} is empty.{tail}"))
    return rows


def lines(rows, labels):
    """Each with its heading level or 0, and whether it is a bold question."""
    before = ("", "")
    for chapter, section, question, answer in rows:
        yield from [(1, chapter, False)] * (chapter != before[0])
        yield from [(2, section, False)] * (section != before[1])
        yield 0, (labels[0] if labels else "") + question, not labels
        yield 0, (labels[1] if labels else "") + answer, False
        before = chapter, section


def markdown(found, style):
    marks = {
        "marked": {1: "# {}", 2: "## {}"},
        "larger": {1: "## {}", 2: "#### {}"},
        "capitals": {1: "**{}**", 2: "**{}**"},
    }[style]
    texts = (
        marks.get(level, "**{}**" if bold else "{}").format(cased(text, level, style)) for level, text, bold in found
    )
    return "faq.md", "\n\n".join(texts).encode()


def html(found, style):
    def element(level, text, bold):
        if level and style == "marked":
            return f"<h{level + 1}>{text}</h{level + 1}>"
        return f'<p style="font-size:{size(level, style)}pt;font-weight:{700 if level or bold else 400}">{text}</p>'

    return "faq.html", "".join(element(lv, escape(cased(text, lv, style)), bold) for lv, text, bold in found).encode()


def word(found, style):
    document = docx.Document()
    for level, text, bold in found:
        if level and style == "marked":
            document.add_heading(text, level)
        else:
            run = document.add_paragraph().add_run(cased(text, level, style))
            run.bold, run.font.size = bool(level or bold), Pt(size(level, style))
    document.save(saved := io.BytesIO())
    return "faq.docx", saved.getvalue()


def pdf(found, style):
    file = FPDF(unit="pt", format=(330, 2400))
    file.add_page()
    for level, text, bold in found:
        is_bold = bold or (level and style != "marked")
        file.set_font("Times" if level and style == "marked" else "Helvetica", "B" * bool(is_bold), size(level, style))
        file.multi_cell(0, 1.2 * size(level, style), cased(text, level, style), align="L", new_x="LMARGIN")
        file.ln(7)
    return "faq.pdf", bytes(file.output())


def size(level, style):
    return 10 if style == "capitals" else {0: 10, 1: 18, 2: 13}[level]


def cased(text, level, style):
    return text.upper() if (level, style) == (1, "capitals") else text


@settings(max_examples=60)
@given(
    faqs(),
    st.sampled_from(LABELS),
    st.sampled_from([markdown, html, word, pdf]),
    st.sampled_from(["marked", "larger", "capitals"]),
)
def test_the_entries_are_the_same(rows, labels, write, style):
    parsed = parse(read(*write(list(lines(rows, labels)), style)))
    found = [(*(h.name for h in e.headings), e.part("question"), e.part("answer")) for e in parsed.entries]
    assert found == rows
    assert [entry.named[0].name for entry in parsed.entries] == [row[1] for row in rows]
    assert not any(doubt.is_serious for doubt in parsed.doubts)
