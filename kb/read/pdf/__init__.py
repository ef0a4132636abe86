"""A PDF: its characters into lines, the lines into reading order, and those into tables and paragraphs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kb.errors import KbError
from kb.model import Block
from kb.read.left_out import PICTURE_LABEL
from kb.read.pdf.blocks import as_blocks, with_bookmarks
from kb.read.pdf.grids import with_tables
from kb.read.pdf.margins import furniture, picture_labels
from kb.read.pdf.order import lines_of
from kb.read.pdf.page_numbers import printed_numbers
from kb.read.pdf.pages import PdfPage, read_pages
from kb.read.pdf.paragraphs import BodyLayout, body_type, leading, paragraphs
from kb.read.pdf.runs import Run
from kb.text.hyphens import Spelling
from kb.text.styled import Styled

_FEWEST_LETTERS = 10  # on an average page


def read_pdf(content: bytes) -> list[Block]:
    pages, bookmarks, extras = read_pages(content)
    runs = [run for page in pages for run in sorted(page.runs, key=lambda run: run.y)]
    if sum(sum(map(str.isalpha, run.text)) for run in runs) < _FEWEST_LETTERS * len(pages):
        raise KbError("it is a scan, with no text in it. Run it through OCR first.")
    size, face = body_type(runs)
    aside = furniture(pages, size)
    labels = picture_labels(pages, size) - aside
    lines = list(lines_of([run for run in runs if run not in aside and run not in labels], [p.lines for p in pages]))
    pieces = paragraphs(with_tables(lines), BodyLayout(size, face, leading(lines)))
    spelling = Spelling((line.run.text for line in lines), is_typeset=True)
    blocks = [*with_bookmarks(list(as_blocks(pieces, spelling)), bookmarks), *_not_text(pages, aside, labels)]
    printed = printed_numbers(aside)
    return [
        replace(block, line=number, end_line=number, printed_page=printed.get(block.page, 0))
        for number, block in enumerate([*blocks, *extras], 1)
    ]


def _not_text(pages: Sequence[PdfPage], aside: set[Run], labels: set[Run]) -> Iterator[Block]:
    for number, page in enumerate(pages, 1):
        for run in page.runs:
            if run in aside or run in labels:
                reason = PICTURE_LABEL if run in labels else ""
                yield Block("markup", run.content, 0, 0, page=number, left_out=reason)
        for text, reason in page.left_out:
            yield Block("markup", Styled.of(text), 0, 0, page=number, left_out=reason)
