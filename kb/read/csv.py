"""Read a table saved as text, with commas, semicolons, tabs or bars between its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from kb.errors import KbError
from kb.read.contents import Contents
from kb.read.limits import MOST_CELLS, MOST_LINES, MOST_LIST_TEXT, check_count, decode_within
from kb.read.lists.grids import MOST_ROWS_ABOVE_HEADER, SheetRow, find_start, grid_tables, is_known_header
from kb.read.lists.trees import Value

_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\n"])"?[,;\t ]*(?=\n)', re.IGNORECASE)  # Excel's first line: "sep=;"
_RULED_LINE = re.compile(r"[-=:+ ]*")


def load(content: bytes) -> Contents:
    return Contents([], grid_tables(_checked_rows(content)))


def values(content: bytes) -> list[Value]:
    return [[list(row.cells) for row in _checked_rows(content)]]


def _checked_rows(content: bytes) -> list[SheetRow]:
    text = decode_within(content, MOST_LIST_TEXT)
    check_count(text.count("\n"), MOST_LINES, "lines")
    if declared := _DECLARED_SEPARATOR.match(text):
        text = text[declared.end() :]
        separator = declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _separator_score(text, candidate))
    check_count(text.count(separator), MOST_CELLS, "cells")
    rows = _all_rows(text, separator)
    start, has_header = find_start(rows) if rows else (0, False)
    if has_header:
        _check_widths(rows[start:], separator)
    return rows


def is_tab_separated(text: str) -> bool:
    """Whether text is a table, whatever its file is called. Prose has tabs too, but not as many in every line."""
    top = _top_rows(text, "\t")
    width, count = _usual_width(top)
    is_mostly_filled = sum(len(row.filled) > 2 for row in top) * 2 > len(top)
    return width > 2 and count >= max(3, 0.8 * len(top)) and is_mostly_filled


def _top_rows(text: str, separator: str) -> list[SheetRow]:
    top: list[SheetRow] = []
    with suppress(KbError):
        top += islice(_rows(text, separator, strict=False), MOST_ROWS_ABOVE_HEADER)
    return top


def _usual_width(rows: list[SheetRow]) -> tuple[int, int]:
    """The commonest number of cells above one, and how many rows have it."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths.items(), key=lambda pair: pair[::-1], default=(1, 0))


def _separator_score(text: str, separator: str) -> tuple[bool, int, int]:
    """Rank a separator. The right one gives a known header, and the same number of cells in the most rows."""
    top = _top_rows(text, separator)
    width, count = _usual_width(top)
    return any(map(is_known_header, top)), round(10 * count / max(1, len(top))), width


def _all_rows(text: str, separator: str) -> list[SheetRow]:
    try:
        return list(_rows(text, separator))
    except KbError:
        # With tabs or bars, some programs quote no cell, and then a quotation mark is only text.
        if separator in "\t|":
            rows = list(_rows(text, separator, quoted=False))
            if not any(cell.count('"') % 2 and cell.startswith('"') for row in rows for cell in row.cells):
                return rows
        # Columns that were lined up by hand have spaces after their closing quotation marks.
        return list(_rows(re.sub(rf'" +(?={re.escape(separator)}|\n|$)', '"', text), separator))


def _rows(text: str, separator: str, strict: bool = True, quoted: bool = True) -> Iterator[SheetRow]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=separator != " ",
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            if not _RULED_LINE.fullmatch("".join(cells).strip()):
                yield SheetRow(cells, line, reader.line_num)
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise KbError(f"line {line} has a cell of more than {csv.field_size_limit():,} characters.") from error
        raise KbError(f"it is cut short, or a quotation mark is out of place, in the row at line {line}.") from error


def _check_widths(rows: list[SheetRow], separator: str) -> None:
    """Refuse a row wider than its header: an unquoted separator would push half a question into the answer."""
    width = 0
    for row in rows:
        width = len(row.cells) if not width or is_known_header(row) else width
        if any(cell.strip() for cell in row.cells[width:]):
            raise KbError(
                f"line {row.line} has more cells than the header has names. "
                f"Name every column, and put quotation marks round a cell that holds {separator!r}."
            )
