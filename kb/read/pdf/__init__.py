"""Read a PDF: characters into lines, lines into reading order, and those into tables and paragraphs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kb.errors import KbError
from kb.model import Block
from kb.read.contents import Contents
from kb.read.left_out import PICTURE_LABEL
from kb.read.pdf.blocks import as_blocks, with_bookmarks
from kb.read.pdf.columns import Line, as_column, in_reading_order
from kb.read.pdf.drawn import DrawnBox
from kb.read.pdf.grids import with_tables
from kb.read.pdf.margins import margin_runs, picture_labels, printed_numbers
from kb.read.pdf.pages import PdfPage, read_pages
from kb.read.pdf.paragraphs import BodyLayout, body_type, line_spacing, paragraphs
from kb.read.pdf.question_tables import question_rows
from kb.read.pdf.runs import Run
from kb.text.hyphens import Spelling
from kb.text.styled import Styled

_FEWEST_LETTERS = 10  # on an average page. With fewer, the file is a scan


def load(content: bytes) -> Contents:
    return Contents(read_pdf(content))


def read_pdf(content: bytes) -> list[Block]:
    pages, bookmarks, extras = read_pages(content)
    runs = [run for page in pages for run in sorted(page.runs, key=lambda run: run.y)]
    if sum(sum(map(str.isalpha, run.text)) for run in runs) < _FEWEST_LETTERS * len(pages):
        raise KbError("it is a scan, with no text in it. Run it through OCR first.")
    size, face = body_type(runs)
    margins = margin_runs(pages, size)
    labels = picture_labels(pages, size) - margins
    body = [run for run in runs if run not in margins and run not in labels]
    lines = list(_ordered_lines(body, [page.lines for page in pages]))
    pieces = paragraphs(with_tables(lines), BodyLayout(size, face, line_spacing(lines)))
    spelling = Spelling((line.run.text for line in lines), is_typeset=True)
    blocks = [*with_bookmarks(list(as_blocks(pieces, spelling)), bookmarks), *_markup_blocks(pages, margins, labels)]
    printed = printed_numbers(margins)
    return [
        replace(block, line=number, end_line=number, printed_page=printed.get(block.page, 0))
        for number, block in enumerate([*blocks, *extras], 1)
    ]


def _markup_blocks(pages: Sequence[PdfPage], margins: set[Run], labels: set[Run]) -> Iterator[Block]:
    """Blocks that account for what is not body text: headers, footers, picture labels, and hidden or struck text."""
    for number, page in enumerate(pages, 1):
        for run in page.runs:
            if run in margins or run in labels:
                reason = PICTURE_LABEL if run in labels else ""
                yield Block("markup", run.content, 0, 0, page=number, left_out=reason)
        for text, reason in page.left_out:
            yield Block("markup", Styled.of(text), 0, 0, page=number, left_out=reason)


def _ordered_lines(runs: Sequence[Run], rules: Sequence[Sequence[DrawnBox]]) -> Iterator[Line]:
    """The lines in reading order: tables of questions row by row, without their headers, and the rest by columns.

    `runs` are in order down the pages, and `rules` are each page's drawn horizontal lines.
    """
    rows = question_rows(runs, rules)
    row_of = {run: row for row in rows for run in (*row.left, *row.right)}
    if rows:
        row_of |= {run: row_of[half] for run in runs for half in run.halves if half in row_of}
    waiting = {row for row in rows if not row.is_header}
    for (row, page), group in groupby(runs, key=lambda run: (row_of.get(run), run.page)):
        if row is None:
            yield from in_reading_order(list(group), rules[page - 1])
        elif row in waiting:
            waiting.remove(row)
            yield from (replace(line, cell="question") for line in as_column(row.left))
            yield from (replace(line, cell="answer") for line in as_column(row.right))
