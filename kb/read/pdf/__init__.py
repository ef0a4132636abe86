"""A PDF: its characters into lines, the lines into reading order, and those into paragraphs."""

from kb.errors import KbError
from kb.model import Block
from kb.read.pdf.glyphs import read_pages
from kb.read.pdf.margins import furniture
from kb.read.pdf.order import lines_of
from kb.read.pdf.paragraphs import paragraphs
from kb.read.pdf.tables import question_rows

_FEWEST_LETTERS = 10  # on an average page


def read_pdf(content: bytes) -> list[Block]:
    pages = read_pages(content)
    if sum(c.isalpha() for page in pages for run in page.runs for c in run.content.text) < _FEWEST_LETTERS * len(pages):
        raise KbError("it is a scan, with no text in it. Run it through OCR first.")
    aside = furniture(pages)
    runs = [run for page in pages for run in sorted(page.runs, key=lambda run: run.y) if run not in aside]
    lines = list(lines_of(runs, question_rows(runs, [page.lines for page in pages])))
    return paragraphs(lines, [run for page in pages for run in page.runs if run in aside])
