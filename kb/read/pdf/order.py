"""A document's lines in reading order: tables of questions by rows, and the rest by columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kb.read.pdf.columns import Line, as_column, in_reading_order
from kb.read.pdf.drawn import DrawnBox
from kb.read.pdf.question_tables import question_rows
from kb.read.pdf.runs import Run


def lines_of(runs: Sequence[Run], rules: Sequence[Sequence[DrawnBox]]) -> Iterator[Line]:
    """`runs` are in order down the pages, and `rules` are each page's level lines.

    A row of questions is read whole where it begins, and its header not at all.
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
