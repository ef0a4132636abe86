"""Put a page's text in reading order by where it lies, since a file may store it in any order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise
from typing import Literal

from kb.read.pdf.glyphs import Run
from kb.text.styled import Styled

_NARROWEST_COLUMN = 95  # points; the columns of a table are mostly narrower
_LONG_RUN = 20  # characters
_SPANNING = 0.2  # the share of lines that may cross a gutter, as titles do
_CELL_GAP = 1.3  # times the type size
_DEEPEST = 8


@dataclass(frozen=True)
class Line:
    run: Run
    column: int  # lines of one column share it
    margin: float  # the right edge of that column's text
    cell: Literal["question", "answer"] | None = None  # in a table of those


def in_reading_order(runs: Sequence[Run]) -> list[Line]:
    return [
        Line(run, number, max(run.right for run in column))
        for number, column in enumerate(_columns(sorted(runs, key=lambda run: run.y), 0))
        for run in _rows(column)
    ]


def as_column(runs: Sequence[Run]) -> list[Line]:
    """The lines of one cell, which may go on over the page."""
    margin = max(run.right for run in runs)
    return [Line(run, 0, margin) for _, page in groupby(runs, key=lambda run: run.page) for run in _rows(list(page))]


def _columns(runs: list[Run], depth: int) -> list[list[Run]]:
    """Cut at a gutter, left before right. A line across the gutter ends one band of columns and begins the next."""
    gutter = _gutter(runs) if depth < _DEEPEST else None
    if gutter is None:
        return [runs] if runs else []
    columns: list[list[Run]] = []
    band: list[Run] = []
    across: list[Run] = []
    for run in (*runs, None):
        # The short last line of a wide paragraph crosses nothing, but belongs with it.
        goes_on = (
            run
            and across
            and not band
            and run.y - across[-1].y < 1.4 * run.size
            and run.size == across[-1].size
            and run.left < gutter
        )
        if run and not (goes_on and _is_alone(run, runs)) and not run.left < gutter < run.right:
            columns, across = [*columns, *([across] if across else [])], []
            band.append(run)
            continue
        for side in ([r for r in band if r.left < gutter], [r for r in band if r.left >= gutter]):
            columns += _columns(side, depth + 1)
        band, across = [], [*across, *([run] if run else [])]
    return [*columns, *([across] if across else [])]


def _is_alone(run: Run, runs: Sequence[Run]) -> bool:
    return sum(abs(other.y - run.y) < run.size / 2 for other in runs) == 1


def _gutter(runs: Sequence[Run]) -> float | None:
    """The place that the fewest lines cross, with running text on both sides of it."""
    long = [run for run in runs if len(run.content) >= _LONG_RUN]
    if len(long) < 2:
        return None
    first, last = min(run.right for run in long), max(run.left for run in long)
    low, high = min(run.left for run in runs) + _NARROWEST_COLUMN, max(run.right for run in runs) - _NARROWEST_COLUMN
    edges = sorted([*((run.left, 1) for run in runs), *((run.right, -1) for run in runs)])
    crossing = accumulate(step for _, step in edges)
    gaps = [
        (count, x - following, (x + following) / 2)
        for (x, _), (following, _), count in zip(edges, edges[1:], crossing, strict=False)
        if following - x >= 4 and following >= max(first, low) and x <= min(last, high)
    ]
    if not gaps:
        return None
    count, _, gutter = min(gaps)
    beside = min(sum(run.right <= gutter for run in runs), sum(run.left >= gutter for run in runs))
    return gutter if count <= _SPANNING * len(runs) and count <= beside else None


def _rows(column: Sequence[Run]) -> list[Run]:
    """Runs on one baseline are one line."""
    rows: list[list[Run]] = []
    for run in column:
        if rows and run.y - rows[-1][0].y < max(run.size, rows[-1][0].size) / 2:
            rows[-1].append(run)
        else:
            rows.append([run])
    return [_joined(sorted(row, key=lambda run: run.left)) for row in rows]


def _joined(row: Sequence[Run]) -> Run:
    gaps = [(run.left - before.right) / run.size for before, run in pairwise(row)]
    # Justified text has one wide gap, or several of one width. Any others are the cells of a table.
    is_table = sum(gap > _CELL_GAP for gap in gaps) > 1 and max(gaps) - min(gaps) > 0.1
    parts = [row[0].content]
    for gap, run in zip(gaps, row[1:], strict=True):
        parts += [
            Styled.of("\t" if is_table and gap > _CELL_GAP else " " * (gap > 1 / 8), parts[-1].styles[-1]),
            run.content,
        ]
    return replace(
        max(row, key=lambda run: len(run.content)), content=Styled.join(parts), left=row[0].left, right=row[-1].right
    )
