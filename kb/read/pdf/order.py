"""A document's lines in reading order: tables of questions by rows, and the rest by columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kb.read.pdf.columns import Line, as_column, in_reading_order
from kb.read.pdf.glyphs import Run
from kb.read.pdf.tables import Row


def lines_of(runs: Sequence[Run], rows: Sequence[Row]) -> Iterator[Line]:
    """`runs` are in order down the pages. A row is read whole where it begins, and a header not at all."""
    row_of = {run: row for row in rows for run in (*row.left, *row.right)}
    row_of |= {run: row_of[half] for run in runs for half in run.halves if half in row_of}
    waiting = {row for row in rows if not row.is_header}
    for (row, _), group in groupby(runs, key=lambda run: (row_of.get(run), run.page)):
        if row is None:
            yield from in_reading_order(list(group))
        elif row in waiting:
            waiting.remove(row)
            yield from (replace(line, cell="question") for line in as_column(row.left))
            yield from (replace(line, cell="answer") for line in as_column(row.right))
