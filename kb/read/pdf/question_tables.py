"""Find tables with questions on the left and answers on the right, which are read by rows and not by columns."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from kb.read.lists.field_names import suggestion
from kb.read.pdf.drawn import DrawnBox
from kb.read.pdf.runs import Run
from kb.text.markers import KNOWN_MARKERS

_QUESTION_END = re.compile(r"\?[\"'”’») ]*(?:\([^()]*\))?$")
_SENTENCE_END = re.compile(r"[.!?][\"'”’») ]*$")
_LEAST_PAIRS = 0.7  # the share of rows that must look like a question and its answer
_LOOSER = 1.22  # times the distance between the lines of a cell, for a new row
_MOST_GUTTERS = 12
_GUTTER_MARGIN = 2  # points from the gutter to the answers
_QUESTIONS_IN_A_CELL = 2.5  # on average; with more, the rows were not told apart


@dataclass(frozen=True, eq=False)
class QuestionRow:
    """A question's cell and its answer's. Each cell's runs are in order down the pages."""

    left: list[Run]
    right: list[Run]

    @property
    def is_header(self) -> bool:
        return suggestion(_text(self.left)) == "question" and suggestion(_text(self.right)) in ("answer", "ruling")

    @property
    def has_question(self) -> bool:
        return bool(_QUESTION_END.search(_text(self.left)))


# Given the row so far, its last run and the next run: whether that run begins a new row.
_BeginsRow = Callable[[QuestionRow, Run, Run], bool]


def question_rows(runs: Sequence[Run], borders: Sequence[Sequence[DrawnBox]]) -> list[QuestionRow]:
    """The rows of all such tables. `runs` are in order down the pages, and `borders` are each page's drawn lines."""
    found: list[QuestionRow] = []
    taken: set[Run] = set()
    for gutter in _gutters(runs):
        parted = (part for run in runs for part in ([run] if run in taken else _split_at_gutter(run, gutter)))
        stretches = groupby(parted, key=lambda run: run in taken or run.left < gutter < run.right)
        tables = [_table(list(stretch), gutter, borders) for is_across, stretch in stretches if not is_across]
        # One row proves nothing, unless it has a header or a longer table has the same columns.
        if any(len(table) > 1 for table in tables):
            found += [row for table in tables for row in table]
            taken = {run for row in found for run in (*row.left, *row.right)}
            taken |= {run for run in runs if not taken.isdisjoint(run.halves)}
    return found


def _split_at_gutter(run: Run, gutter: float) -> Sequence[Run]:
    """Split a run in two at the gutter. A full line may come so near the next cell that both were read as one run."""
    is_two = run.halves and run.halves[0].right < gutter <= run.halves[1].left < gutter + 2 * _GUTTER_MARGIN
    return run.halves if is_two else [run]


def _gutters(runs: Sequence[Run]) -> list[float]:
    """Candidate gutters: just before the places where lines most often begin, to the right of a question."""
    starts = Counter[int]()
    for _, grouped in groupby(runs, key=lambda run: run.page):
        page = list(grouped)
        if ends := [run.right for run in page if _QUESTION_END.search(run.text)]:
            first = min(ends)
            starts.update(round(run.left) for run in page if run.left > first)
    return [x - _GUTTER_MARGIN for x, count in starts.most_common(_MOST_GUTTERS) if count > 1]


def _table(runs: list[Run], gutter: float, borders: Sequence[Sequence[DrawnBox]]) -> list[QuestionRow]:
    """Cut runs into rows in three ways, surest first: at borders, at gaps, and after each question."""
    sides = [run for run in runs if run.left < gutter], [run for run in runs if run.left >= gutter]
    if not all(sides):
        return []
    steps = [b.y - a.y for side in sides for a, b in pairwise(side) if a.page == b.page and b.y - a.y > 0.8 * b.size]
    leading = min(steps, default=0)

    def at_border(_: QuestionRow, last: Run, run: Run) -> bool:
        lines = borders[run.page - 1]
        between = lines[bisect_left(lines, (last.y,)) : bisect_left(lines, (run.y - run.size / 2,))]
        return any(line.left < gutter - 2 * run.size and line.right > gutter + run.size for line in between)

    def at_gap(_: QuestionRow, last: Run, run: Run) -> bool:
        return run.y - last.y > _LOOSER * leading

    def after_question(row: QuestionRow, last: Run, run: Run) -> bool:
        is_whole = bool(row.left) and bool(_QUESTION_END.search(row.left[-1].text))
        begins = run.left < gutter and run.y - last.y > run.size / 2 and not run.text[0].islower()
        return at_gap(row, last, run) or (begins and (is_whole or (len(row.left) == 1 and row.is_header)))

    ways = (at_border, at_gap, after_question)
    readings = [_checked(_joined_rows(_cut_into_rows(runs, gutter, way)), way is at_border) for way in ways]
    # The surest way wins, unless it misses many rows: a table may have borders only around it.
    most = max(map(len, readings))
    return next(rows for rows in readings if len(rows) >= 0.6 * most)


def _cut_into_rows(runs: Sequence[Run], gutter: float, begins_row: _BeginsRow) -> Iterator[QuestionRow]:
    row = QuestionRow([], [])
    for at, run in enumerate(runs):
        if at and (runs[at - 1].page != run.page or begins_row(row, runs[at - 1], run)):
            yield row
            row = QuestionRow([], [])
        (row.left if run.left < gutter else row.right).append(run)
    yield row


def _joined_rows(pieces: Iterator[QuestionRow]) -> list[QuestionRow]:
    """The rows that have both cells, each with what belongs to it after a gap or on the next page."""
    rows: list[QuestionRow] = []
    last = None
    for row in pieces:
        if row.is_header:
            rows.append(row)
        elif last and _continues(last, row):
            last.left.extend(row.left)
            last.right.extend(row.right)
        elif row.left and row.right:
            rows.append(last := row)
        else:
            last = None
    return rows


def _continues(last: QuestionRow, row: QuestionRow) -> bool:
    if not row.left:
        return True
    is_broken = not _SENTENCE_END.search(last.left[-1].text) or row.left[0].text[0].islower()
    return row.left[0].page == last.left[-1].page + 1 and is_broken


def _checked(rows: list[QuestionRow], has_borders: bool) -> list[QuestionRow]:
    """The rows, if they are a table of questions. Nothing, if they may as well be the two columns of a page."""
    body = [row for row in rows if not row.is_header]
    answered = sum(row.has_question and "?" not in _text(row.right) for row in body)
    if not body or answered < (0.5 if rows[0].is_header else _LEAST_PAIRS) * len(body):
        return []
    # A frame around each page is no border between rows.
    has_borders = has_borders and any(a.left[0].page == b.left[0].page for a, b in pairwise(rows))
    asked = sum(bool(_QUESTION_END.search(run.text)) for row in body for run in row.left)
    is_table = (
        asked <= _QUESTIONS_IN_A_CELL * len(body)
        and all(has_borders or _is_aligned(row) for row in body)
        and not any(KNOWN_MARKERS.opens_answer.match(run.text) for row in body for run in row.left)
        and sum(not row.right[0].text[0].islower() for row in body) >= _LEAST_PAIRS * len(body)
        and _is_one_column([run for row in body for run in row.left])
        and _is_one_column([run for row in body for run in row.right])
    )
    if not is_table:
        return []
    # A first row with no question is a header whose words we don't know.
    return rows if rows[0].has_question or rows[0].is_header else rows[1:]


def _is_aligned(row: QuestionRow) -> bool:
    """Whether a row's two cells are aligned at the top or in the middle."""
    top = row.left[0].y - row.right[0].y
    return min(abs(top), abs(top + row.left[-1].y - row.right[-1].y)) < row.left[0].size / 4


def _is_one_column(runs: list[Run]) -> bool:
    """Whether no gap runs down between the runs. A third column would be read into the sentences beside it."""
    ordered = sorted(runs, key=lambda run: run.left)
    reached = accumulate((run.right for run in ordered), max)
    return all(run.left - right < run.size / 2 for right, run in zip(reached, ordered[1:], strict=False))


def _text(cell: Sequence[Run]) -> str:
    return " ".join(run.text for run in cell)
