"""A table saved as text, with commas, semicolons, tabs or bars between its cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from kb.errors import KbError
from kb.model import Block
from kb.read.limits import MOST_CELLS, MOST_LINES, check_count
from kb.read.tabular.column_names import unrecognised
from kb.read.tabular.grid import MOST_ROWS_ABOVE_HEADER, Row, find_header, header_strength, likely_header, read_grid
from kb.read.tabular.sheets import sheet_blocks
from kb.read.tabular.unread import named_cells, unread_blocks

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([^\n"])"?[,;\t ]*(?=\n)', re.IGNORECASE)
_RULED = re.compile(r"[-=:+ ]*")


def read_csv(text: str) -> list[Block]:
    rows = csv_rows(text)
    table = read_grid(rows)
    blocks = sheet_blocks(table) if table else []
    return blocks + unread_blocks(named_cells(rows), blocks)


def csv_rows(text: str) -> list[Row]:
    check_count(text.count("\n"), MOST_LINES, "lines")
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda candidate: _fit(text, candidate))
    check_count(text.count(separator), MOST_CELLS, "cells")
    rows = _all_rows(text, separator)
    if (header := find_header(rows)) is None:
        raise unrecognised(likely_header(rows))
    _check_widths(rows[header:], separator)
    return rows


def _fit(text: str, separator: str) -> tuple[int, int]:
    """The right separator shows the best header, or failing that the widest first row."""
    top: list[Row] = []
    with suppress(KbError):
        top += islice(_rows(text, separator, strict=False), MOST_ROWS_ABOVE_HEADER)
    return max(map(header_strength, top), default=0), len(top[0].cells) if top else 0


def _all_rows(text: str, separator: str) -> list[Row]:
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


def _rows(text: str, separator: str, strict: bool = True, quoted: bool = True) -> Iterator[Row]:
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
                yield Row(cells, line, reader.line_num)
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise KbError(f"line {line} has a cell of more than {csv.field_size_limit():,} characters.") from error
        raise KbError(f"it is cut short, or a quotation mark is out of place, in the row at line {line}.") from error


def _check_widths(rows: list[Row], separator: str) -> None:
    """A separator in an unquoted cell would push half a question into the answer."""
    width = 0
    for row in rows:
        width = len(row.cells) if not width or header_strength(row) > 1 else width
        if any(cell.strip() for cell in row.cells[width:]):
            raise KbError(
                f"line {row.line} has more cells than the header has names. "
                f"Name every column, and put quotation marks round a cell that holds {separator!r}."
            )
