"""Rows to records: find the header, and read the rows below it as people lay them out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from kb.read.limits import MOST_CELLS, MOST_COLUMNS, check_count
from kb.read.tabular import cards
from kb.read.tabular.column_names import NAMING, WORDED, Column, column, holds_rulings
from kb.read.tabular.records import Record
from kb.read.tabular.sheets import Sheet

MOST_ROWS_ABOVE_HEADER = 50
_LONGEST_BAND = 60  # characters


@dataclass(frozen=True)
class Row:
    cells: Sequence[str]
    line: int = 0
    end_line: int = 0

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    def cell(self, at: int) -> str:
        return self.cells[at].strip() if at < len(self.cells) else ""


def header_strength(row: Row) -> int:
    """How many kinds of column it names. A title such as "Rulings" names one, and so loses to the real header."""
    if len(row.filled) > MOST_COLUMNS:
        return 0
    columns = {column(cell) for cell in row.filled} - {"other"}
    is_card_list = cards.is_card([(cell, "") for cell in row.filled])
    return len(columns) + is_card_list if is_card_list or holds_rulings(columns) else 0


def find_header(rows: Sequence[Row]) -> int | None:
    top = rows[:MOST_ROWS_ABOVE_HEADER]
    check_count(max((len(row.filled) for row in top), default=0), MOST_COLUMNS, "columns")
    at = max(range(len(top)), key=lambda at: (header_strength(top[at]), len(top[at].filled) > 1), default=None)
    if at is None or not header_strength(top[at]):
        return None
    is_title = len(top[at].filled) == 1 and at + 1 < len(top) and len(top[at + 1].filled) > 1
    return None if is_title else at


def likely_header(rows: Sequence[Row]) -> list[str]:
    """The names to show to someone whose columns were not recognised."""
    return max((row.filled for row in rows[:MOST_ROWS_ABOVE_HEADER]), key=len, default=[])


def read_grid(rows: Sequence[Row], headings: tuple[str, ...] = ()) -> Sheet | None:
    """The rows must not be blank. None if none of them is a header."""
    if (at := find_header(rows)) is None:
        return None
    above = [Record((("", " ".join(row.filled)),), (), row.line, row.end_line) for row in rows[:at]]
    records = [record for header, body in _parts(rows[at:]) for record in _records(header, body, headings)]
    return Sheet(records, above[0].cells[0][1] if above else "", above[1:])


def _parts(rows: Sequence[Row]) -> list[tuple[Row, list[Row]]]:
    """A header may be repeated, or another table may begin below the first."""
    parts: list[tuple[Row, list[Row]]] = []
    names: list[str] = []
    for row in rows:
        if not parts or row.filled == names or header_strength(row) == len(row.filled) > 1:
            parts.append((row, []))
            names = row.filled
        else:
            parts[-1][1].append(row)
    return parts


def _records(header: Row, body: list[Row], headings: tuple[str, ...]) -> list[Record]:
    check_count(len(header.cells) * len(body), MOST_CELLS, "cells")
    is_card_list = cards.is_card([(name, "") for name in header.cells])
    # In a card list an empty cell is empty, and does not mean "as above".
    columns: list[Column] = ["subject" if is_card_list else column(name) for name in header.cells]
    records: list[Record] = []
    further: dict[int, list[Row]] = {}
    band: tuple[str, ...] = ()
    for row, shown in zip(
        body, (row.cells for row in body) if is_card_list else _filled_down(body, columns), strict=True
    ):
        if _is_band(row, columns):
            band = (row.filled[0],)
        elif records and _continues(row, columns):
            further.setdefault(len(records) - 1, []).append(row)
        elif any(map(str.isalnum, "".join(row.cells))):  # not just a ruled line
            pairs = zip_longest(header.cells, shown, fillvalue="")
            named = tuple((name, text) for name, text in pairs if text.strip() or is_card_list)
            records.append(Record(named, (*headings, *band), row.line, row.end_line))
    return [_continued(record, further[at]) if at in further else record for at, record in enumerate(records)]


def _only_column(row: Row, columns: list[Column]) -> Column | None:
    filled = [at for at, cell in enumerate(row.cells) if cell.strip()]
    return columns[filled[0]] if len(filled) == 1 and filled[0] < len(columns) else None


def _is_band(row: Row, columns: list[Column]) -> bool:
    """A few words alone at the start of a row head the rows below."""
    text = row.cell(0)
    if len(columns) < 2 or row.filled != [text] or len(text) > _LONGEST_BAND or text.endswith((".", "?", "!")):
        return False
    return columns[0] not in WORDED - {"question"} and (columns[0] not in NAMING or text.isupper())


def _continues(row: Row, columns: list[Column]) -> bool:
    """An answer with nothing beside it is a further paragraph of the one above."""
    return "question" in columns and _only_column(row, columns) == "answer"


def _continued(record: Record, rows: list[Row]) -> Record:
    answered = any(column(name) == "answer" for name, _ in record.cells)
    rest = ("" if answered else "Answer", "\n\n".join(row.filled[0] for row in rows))
    return replace(record, cells=(*record.cells, rest), end_line=rows[-1].end_line)


def _filled_down(body: list[Row], columns: list[Column]) -> Iterator[list[str]]:
    """A blank heading means "as above", unless its column repeats a name when it means that."""
    carried = {
        at: ""
        for at, kind in enumerate(columns)
        if kind in NAMING and not any(row.cell(at) and row.cell(at) == below.cell(at) for row, below in pairwise(body))
    }
    # Sections come first, because a new section ends the subject above it.
    order = sorted(carried, key=lambda at: columns[at] != "section")
    sections = [at for at, kind in enumerate(columns) if kind == "section"]
    above = Row(())
    for row in body:
        shown = [*row.cells, *[""] * (len(columns) - len(row.cells))]
        has_changed = any(row.cell(at) not in ("", above.cell(at)) for at in sections if at not in carried)
        for at in order:
            shown[at] = row.cell(at) or ("" if has_changed and columns[at] != "section" else carried[at])
            has_changed = has_changed or shown[at] != carried[at]
            carried[at] = "" if _is_band(row, columns) else shown[at]
        above = row
        yield shown
