"""A PDF: its characters into lines, the lines into reading order, and those into paragraphs."""

from kb.errors import KbError
from kb.model import Block
from kb.read.pdf.columns import in_reading_order
from kb.read.pdf.glyphs import read_pages
from kb.read.pdf.margins import furniture
from kb.read.pdf.paragraphs import paragraphs

_FEWEST_LETTERS = 10  # on an average page


def read_pdf(content: bytes) -> list[Block]:
    pages = read_pages(content)
    if sum(c.isalpha() for page in pages for run in page.runs for c in run.content.text) < _FEWEST_LETTERS * len(pages):
        raise KbError("it is a scan, with no text in it. Run it through OCR first.")
    aside = furniture(pages)
    lines = [line for page in pages for line in in_reading_order([run for run in page.runs if run not in aside])]
    return paragraphs(lines, [run for page in pages for run in page.runs if run in aside])
