"""A table saved as text, with commas, semicolons, tabs or bars between its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from kb.errors import KbError
from kb.read.limits import MOST_CELLS, MOST_LINES, check_count
from kb.read.lists.grids import MOST_ROWS_ABOVE_HEADER, SheetRow, find_start, is_known_header

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([^\n"])"?[,;\t ]*(?=\n)', re.IGNORECASE)
_RULED = re.compile(r"[-=:+ ]*")


def csv_rows(text: str) -> list[SheetRow]:
    check_count(text.count("\n"), MOST_LINES, "lines")
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda candidate: _fit(text, candidate))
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
    return width > 2 and count >= max(3, 0.8 * len(top)) and sum(len(row.filled) > 2 for row in top) * 2 > len(top)


def _top_rows(text: str, separator: str) -> list[SheetRow]:
    top: list[SheetRow] = []
    with suppress(KbError):
        top += islice(_rows(text, separator, strict=False), MOST_ROWS_ABOVE_HEADER)
    return top


def _usual_width(rows: list[SheetRow]) -> tuple[int, int]:
    """The commonest number of cells above one, and how many rows have it."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths.items(), key=lambda pair: pair[::-1], default=(1, 0))


def _fit(text: str, separator: str) -> tuple[bool, int, int]:
    """The right separator gives a header, and the same number of cells in the most rows."""
    top = _top_rows(text, separator)
    width, count = _usual_width(top)
    return any(map(is_known_header, top)), round(10 * count / max(1, len(top))), width


def _all_rows(text: str, separator: str) -> list[SheetRow]:
    try:
        return list(_rows(text, separator))
    except KbError:
        # Where tabs or bars part the cells, a program may quote none, and then a quotation mark is only text.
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
            if not _RULED.fullmatch("".join(cells).strip()):
                yield SheetRow(cells, line, reader.line_num)
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise KbError(f"line {line} has a cell of more than {csv.field_size_limit():,} characters.") from error
        raise KbError(f"it is cut short, or a quotation mark is out of place, in the row at line {line}.") from error


def _check_widths(rows: list[SheetRow], separator: str) -> None:
    """A separator in an unquoted cell would push half a question into the answer."""
    width = 0
    for row in rows:
        width = len(row.cells) if not width or is_known_header(row) else width
        if any(cell.strip() for cell in row.cells[width:]):
            raise KbError(
                f"line {row.line} has more cells than the header has names. "
                f"Name every column, and put quotation marks round a cell that holds {separator!r}."
            )
