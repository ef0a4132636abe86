"""Put a page's text in reading order by its position, since a file may store it in any order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from statistics import median
from typing import Literal

from kb.read.pdf.drawn import DrawnBox
from kb.read.pdf.runs import Run, joined

_NARROWEST_COLUMN = 95  # points; the columns of a table are mostly narrower
_NARROWEST_GUTTER = 4  # points
_LONG_RUN = 20  # characters
_SPANNING = 0.2  # the share of lines that may cross a gutter, as titles do
_RULE_REACH = 60  # points that a drawn line must reach into both columns to end them
_CLEAR_SPACE = 1.8  # times the font size, between baselines, for a horizontal cut
_FEWEST_CHART_ROWS = 4
_EVEN = 1.25  # times the usual step from one value of a chart to the next
_MOST_CUTS = 24  # one inside another


@dataclass(frozen=True, eq=False)
class TextColumn:
    """The left and right edges of a column's text."""

    left: float
    right: float


@dataclass(frozen=True)
class Line:
    run: Run
    column: TextColumn
    cell: Literal["question", "answer"] | None = None  # its side, in a table of questions and answers
    is_aside: bool = False  # a cost or the like, at the far end of a title's line


def in_reading_order(runs: Sequence[Run], rules: Sequence[DrawnBox]) -> list[Line]:
    """One page's lines, column by column. `rules` are the horizontal lines drawn on the page."""
    columns = _columns(sorted(runs, key=lambda run: run.y), rules, None, 0)
    return [line for column in columns for line in as_column(column)]


def as_column(runs: Sequence[Run]) -> list[Line]:
    """The lines of one column, or of one cell, which may go on over the page."""
    column = TextColumn(min(run.left for run in runs), max(run.right for run in runs))
    return [Line(run, column) for _, page in groupby(runs, key=lambda run: run.page) for run in _lines(list(page))]


def _columns(runs: list[Run], rules: Sequence[DrawnBox], outer: float | None, depth: int) -> list[list[Run]]:
    """Split runs into columns at a gutter, recursively, left before right. `outer` is the enclosing part's gutter."""
    if len(runs) < 2 or depth > _MOST_CUTS:
        return [runs] if runs else []
    gutter = _gutter(runs) or outer
    # The parts of a page may each have their own columns.
    if cut := _horizontal_cut(runs, gutter):
        return [*_columns(runs[:cut], rules, gutter, depth + 1), *_columns(runs[cut:], rules, gutter, depth + 1)]
    if gutter is None:
        return [runs]
    columns: list[list[Run]] = []
    for is_across, band in _bands(runs, rules, gutter):
        left, right = [run for run in band if run.left < gutter], [run for run in band if run.left >= gutter]
        if is_across or band[-1].y - band[0].y < 1 or _is_one_table(left, right):
            columns.append(band)
        else:
            columns += [*_columns(left, rules, None, depth + 1), *_columns(right, rules, None, depth + 1)]
    return columns


def _horizontal_cut(runs: list[Run], gutter: float | None) -> int:
    """The index at which to cut the page across, or 0. It is at the widest space above text that crosses the gutter."""
    if gutter is None and not _has_text_side_by_side(runs):
        return 0
    spaces = [
        (run.y - before.y, at)
        for at, (before, run) in enumerate(pairwise(runs), 1)
        if run.y - before.y > _CLEAR_SPACE * min(run.size, before.size)
        and (gutter is None or run.left < gutter < run.right)
    ]
    return max(spaces)[1] if spaces else 0


def _has_text_side_by_side(runs: list[Run]) -> bool:
    long = [run for run in runs if len(run.content) >= _LONG_RUN]
    beside = (a.right < b.left or b.right < a.left for a, b in pairwise(long) if b.y - a.y < a.size)
    return sum(beside) > 2


def _is_one_table(left: list[Run], right: list[Run]) -> bool:
    """Whether two sides of a gutter are one table: the right has short cells on the same baselines as the left."""
    if len(right) < 2 or any(len(run.content) >= _LONG_RUN for run in right):
        return False
    return sum(any(abs(run.y - other.y) < 2 for other in left) for run in right) >= 0.7 * len(right)


def _bands(runs: list[Run], rules: Sequence[DrawnBox], gutter: float) -> Iterator[tuple[bool, list[Run]]]:
    """Split the page into horizontal bands, each with whether it is full width.

    Text or a drawn line across the gutter ends one band of columns, and begins the next.
    """
    dividers = [rule.y for rule in rules if rule.left + _RULE_REACH < gutter < rule.right - _RULE_REACH]
    across = _full_width_runs(runs, gutter)

    def band(run: Run) -> tuple[bool, int]:
        return (True, 0) if run in across else (False, sum(y < run.y for y in dividers))

    return ((is_across, list(group)) for (is_across, _), group in groupby(runs, band))


def _full_width_runs(runs: list[Run], gutter: float) -> set[Run]:
    """The runs that belong to neither column: those across the gutter, and the rest of their rows and paragraphs."""
    found = {run for run in runs if run.left < gutter < run.right}
    for crossing in list(found):
        # The rest of its line, such as the other cells of a row.
        found.update(run for run in runs if abs(run.y - crossing.y) < 0.2 and run.size == crossing.size)
    lines = [list(line) for _, line in groupby(runs, key=lambda run: round(run.y))]
    for is_chart, group in groupby(lines, lambda line: _is_chart_row(line, gutter)):
        rows = list(group)
        found.update(run for row in rows for run in row if is_chart and len(rows) >= _FEWEST_CHART_ROWS)
    for at, (before, line) in enumerate(pairwise(lines), 1):
        # The last line of a wide paragraph may cross nothing, but belongs with it.
        size = before[0].size
        goes_on = before[0] in found and line[0].y - before[0].y < 1.4 * size and all(r.size == size for r in line)
        is_last = at + 1 == len(lines) or lines[at + 1][0].y - line[0].y > 1.4 * size
        if goes_on and (is_last or _is_alone(line[0], runs)):
            found.update(line)
    return found


def _is_chart_row(line: Sequence[Run], gutter: float) -> bool:
    """Whether a line is short values at even steps, which carry on across the gutter."""
    if len(line) <= _FEWEST_CHART_ROWS or any(len(run.content) >= _LONG_RUN / 2 for run in line):
        return False
    middles = sorted((run.left + run.right) / 2 for run in line)
    steps = [(following - x, x < gutter < following) for x, following in pairwise(middles)]
    usual = median(step for step, _ in steps)
    return any(is_across and step < _EVEN * usual for step, is_across in steps)


def _is_alone(run: Run, runs: Sequence[Run]) -> bool:
    return sum(abs(other.y - run.y) < run.size / 2 for other in runs) == 1


def _gutter(runs: Sequence[Run]) -> float | None:
    """The x of the gap between two columns: where the fewest lines cross, with running text on both sides."""
    long = [run for run in runs if len(run.content) >= _LONG_RUN]
    if len(long) < 2:
        return None
    low = max(min(run.right for run in long), min(run.left for run in runs) + _NARROWEST_COLUMN)
    high = min(max(run.left for run in long), max(run.right for run in runs) - _NARROWEST_COLUMN)
    edges = sorted([*((run.left, 1) for run in runs), *((run.right, -1) for run in runs)])
    crossing = accumulate(step for _, step in edges)
    gaps = [
        (count, x - following, (x + following) / 2)
        for (x, _), (following, _), count in zip(edges, edges[1:], crossing, strict=False)
        if following - x >= _NARROWEST_GUTTER and following >= low and x <= high
    ]
    if not gaps:
        return None
    count, _, gutter = min(gaps)
    beside = min(sum(run.right <= gutter for run in runs), sum(run.left >= gutter for run in runs))
    return gutter if count <= _SPANNING * len(runs) and count <= beside else None


def _lines(column: Sequence[Run]) -> list[Run]:
    """Join the runs on each baseline into one line."""
    rows: list[list[Run]] = []
    for run in column:
        if rows and run.y - rows[-1][0].y < max(run.size, rows[-1][0].size) / 2:
            rows[-1].append(run)
        else:
            rows.append([run])
    return [joined(sorted(row, key=lambda run: run.left)) if len(row) > 1 else row[0] for row in rows]
