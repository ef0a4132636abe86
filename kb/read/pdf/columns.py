"""Put a page's text in reading order by where it lies, since a file may store it in any order."""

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
_RULE_REACH = 60  # points into both columns, for a drawn line to end them
_CLEAR_SPACE = 1.8  # times the type size, between baselines
_FEWEST_CHART_ROWS = 4
_EVEN = 1.25  # times the usual step from one value of a chart to the next
_DEEPEST = 24


@dataclass(frozen=True, eq=False)
class TextColumn:
    """The edges of its text."""

    left: float
    right: float


@dataclass(frozen=True)
class Line:
    run: Run
    column: TextColumn
    cell: Literal["question", "answer"] | None = None  # in a table of those
    is_aside: bool = False  # a cost or the like, at the far end of a title's line


def in_reading_order(runs: Sequence[Run], rules: Sequence[DrawnBox]) -> list[Line]:
    """`rules` are the level lines that are drawn on the page."""
    columns = _columns(sorted(runs, key=lambda run: run.y), rules, None, 0)
    return [line for column in columns for line in as_column(column)]


def as_column(runs: Sequence[Run]) -> list[Line]:
    """The lines of one column, or of one cell, which may go on over the page."""
    column = TextColumn(min(run.left for run in runs), max(run.right for run in runs))
    return [Line(run, column) for _, page in groupby(runs, key=lambda run: run.page) for run in _lines(list(page))]


def _columns(runs: list[Run], rules: Sequence[DrawnBox], outer: float | None, depth: int) -> list[list[Run]]:
    """Cut at a gutter, left before right. `outer` is the gutter of the page around these runs."""
    if len(runs) < 2 or depth > _DEEPEST:
        return [runs] if runs else []
    gutter = _gutter(runs) or outer
    # The parts of a page may each have their own columns.
    if cut := _clear_space(runs, gutter):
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


def _clear_space(runs: list[Run], gutter: float | None) -> int:
    """Where to cut the page from side to side: at the widest space above text that crosses the gutter."""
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
    """Short cells on shared baselines are rows, though a gutter runs between them."""
    if len(right) < 2 or any(len(run.content) >= _LONG_RUN for run in right):
        return False
    return sum(any(abs(run.y - other.y) < 2 for other in left) for run in right) >= 0.7 * len(right)


def _bands(runs: list[Run], rules: Sequence[DrawnBox], gutter: float) -> Iterator[tuple[bool, list[Run]]]:
    """Text or a drawn line across the gutter ends one band of columns, and begins the next."""
    dividers = [rule.y for rule in rules if rule.left + _RULE_REACH < gutter < rule.right - _RULE_REACH]
    across = _across(runs, gutter)

    def band(run: Run) -> tuple[bool, int]:
        return (True, 0) if run in across else (False, sum(y < run.y for y in dividers))

    return ((is_across, list(group)) for (is_across, _), group in groupby(runs, band))


def _across(runs: list[Run], gutter: float) -> set[Run]:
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
    """Short values at even steps, which take no notice of the gutter."""
    if len(line) <= _FEWEST_CHART_ROWS or any(len(run.content) >= _LONG_RUN / 2 for run in line):
        return False
    middles = sorted((run.left + run.right) / 2 for run in line)
    steps = [(following - x, x < gutter < following) for x, following in pairwise(middles)]
    usual = median(step for step, _ in steps)
    return any(is_across and step < _EVEN * usual for step, is_across in steps)


def _is_alone(run: Run, runs: Sequence[Run]) -> bool:
    return sum(abs(other.y - run.y) < run.size / 2 for other in runs) == 1


def _gutter(runs: Sequence[Run]) -> float | None:
    """The place that the fewest lines cross, with running text on both sides of it."""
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
    """Runs on one baseline are one line."""
    rows: list[list[Run]] = []
    for run in column:
        if rows and run.y - rows[-1][0].y < max(run.size, rows[-1][0].size) / 2:
            rows[-1].append(run)
        else:
            rows.append([run])
    return [joined(sorted(row, key=lambda run: run.left)) if len(row) > 1 else row[0] for row in rows]
