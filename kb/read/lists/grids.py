"""Turn rows of cells into tables. The header is found by how it differs from the rows below it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from kb.read.limits import MOST_CELLS, MOST_COLUMNS, check_count
from kb.read.lists.field_names import suggestion
from kb.read.lists.records import VALUE, Record, Table
from kb.read.lists.shapes import shape

MOST_ROWS_ABOVE_HEADER = 50
_ROWS_COMPARED = 30


@dataclass(frozen=True)
class SheetRow:
    cells: Sequence[str]
    line: int = 0
    end_line: int = 0

    @cached_property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    def cell(self, at: int) -> str:
        return self.cells[at].strip() if at < len(self.cells) else ""


def grid_tables(rows: Sequence[SheetRow], name: str = "") -> list[Table]:
    """The tables in a sheet's non-blank rows. A header may be repeated, or another table may begin below the first."""
    if not rows:
        return []
    check_count(max(len(row.filled) for row in rows), MOST_COLUMNS, "columns")
    start, has_header = find_start(rows)
    above = [Record({VALUE: (" ".join(row.filled),)}, {}, row.line, row.end_line) for row in rows[:start]]
    parts = [(rows[start] if has_header else SheetRow(()), list[SheetRow]())]
    for row in rows[start + has_header :]:
        if is_known_header(row) and row.filled != parts[-1][0].filled:
            parts.append((row, []))
        elif row.filled != parts[-1][0].filled:
            parts[-1][1].append(row)
    return [_table(header, body, name, () if at else above) for at, (header, body) in enumerate(parts) if body]


def find_start(rows: Sequence[SheetRow]) -> tuple[int, bool]:
    """The index of the table's first row, below any title, and whether that row is a header."""
    top = rows[:MOST_ROWS_ABOVE_HEADER]
    widths = sorted(len(row.filled) for row in top)
    usual = widths[len(widths) * 3 // 4]
    wide = [at for at, row in enumerate(top) if len(row.filled) >= max(0.6 * usual, min(2, usual))]
    # A row of groups such as "Stats" may stand over the header, and a "Version: 2" over both.
    scores = {at: _header_score(top[at], rows[at + 1 : at + 1 + _ROWS_COMPARED]) for at in wide[:3]}
    best = max(scores, key=scores.__getitem__)
    # Most tables have a header, so it takes evidence to say that this one has none.
    return (best, True) if scores[best] >= 0 and rows[best + 1 :] else (wide[0], False)


def is_known_header(row: SheetRow) -> bool:
    return len(row.filled) > 1 and all(len(cell) > 2 and suggestion(cell) for cell in row.filled)


def _header_score(row: SheetRow, below: Sequence[SheetRow]) -> float:
    return sum(_cell_score(row.cell(at), [other.cell(at) for other in below]) for at in range(len(row.cells)))


def _cell_score(cell: str, column: Sequence[str]) -> float:
    """Above 0 if the cell looks like the name of the column below it, and below 0 if it looks like one more value."""
    values = list(filter(None, column))
    if not cell:
        return -0.5 if values else 0
    cell_shape, others = shape(cell), Counter(map(shape, values))
    if cell_shape in ("number", "code", "flag") and cell_shape in others:
        return -0.25  # a column may be called "1"
    if cell_shape in ("address", "id", "date", "sentence") or values.count(cell) > 1:
        return -2
    differs = others[cell_shape] * 2 < len(values) or len(set(values)) * 2 < len(values)
    return bool(suggestion(cell)) + differs


def _table(header: SheetRow, body: Sequence[SheetRow], name: str, above: Sequence[Record]) -> Table:
    width = max(len(row.cells) for row in (header, *body))
    check_count(max(len(header.filled), *(len(row.filled) for row in body)) * len(body), MOST_CELLS, "cells")
    names = list(_names(header, width))
    records = []
    for row in body:
        values: dict[str, tuple[str, ...]] = {
            field: (cell.strip(),) for field, cell in zip(names, row.cells, strict=False) if cell.strip()
        }
        if any(map(str.isalnum, "".join(row.cells))):  # not just a ruled line
            records.append(Record(values, {}, row.line, row.end_line))
    return Table(records, name, names, above)


def _names(header: SheetRow, width: int) -> Iterator[str]:
    uses = Counter[str]()
    for at in range(width):
        name = " ".join(header.cell(at).split()) or f"Column {at + 1}"
        uses[name] += 1
        yield name if uses[name] == 1 else f"{name} ({uses[name]})"
