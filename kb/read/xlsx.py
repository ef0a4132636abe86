"""An Excel workbook: every sheet that has a column of rulings."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

import openpyxl
from openpyxl.utils import column_index_from_string

from kb.errors import KbError
from kb.model import Block
from kb.read.limits import MOST_TEXT, check_office_file, check_size
from kb.read.tabular.column_names import is_container, is_errata, unrecognised
from kb.read.tabular.grid import Row, check_cells, likely_header, read_grid
from kb.read.tabular.records import Sheet, sheet_blocks

_ROW_COST = 4  # in cells, for an empty row

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_DIGITS = re.compile(r"(0{1,20})(?:\.(0{1,20}))?(%?)")
_ESCAPE = re.compile(r"_x(00[01][\dA-F])_")  # how Excel stores a control character


def read_xlsx(content: bytes) -> list[Block]:
    check_office_file(content, "XLSX")
    sheets = _sheets(content)
    tables = {name: table for name, rows in sheets.items() if (table := read_grid(rows))}
    if not tables:
        raise unrecognised(name for rows in sheets.values() for name in likely_header(rows))
    return sheet_blocks(_joined(tables))


def _joined(tables: dict[str, Sheet]) -> Sheet:
    """A sheet's name is a heading if it tells sheets apart, or says that they hold errata."""
    first, *others = tables.values()
    records = []
    for name, table in tables.items():
        above = (name,) if is_errata(name) or (others and not is_container(name)) else ()
        records += [replace(record, headings=(*above, *record.headings)) for record in table.records]
    if not others:
        return replace(first, records=records)
    return Sheet(records, preface=[record for table in tables.values() for record in table.front])


def _sheets(content: bytes) -> dict[str, list[Row]]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no text
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
            with closing(book):
                budget = _Budget()
                return {sheet.title: list(_rows(sheet, budget)) for sheet in book.worksheets}
    except KbError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML and zip readers raise
        raise KbError("it is damaged, or not an Excel workbook.") from error


class _Budget:
    def __init__(self) -> None:
        self._cells = self._characters = 0

    def spend(self, cells: list[str]) -> None:
        self._cells += max(len(cells), _ROW_COST)
        self._characters += sum(map(len, cells))
        check_size(self._characters, MOST_TEXT)
        check_cells(self._cells)


def _rows(sheet: Any, budget: _Budget) -> Iterator[Row]:
    # In read-only mode, openpyxl tells neither of merged cells nor of formulas without a value.
    with sheet._get_source() as source:
        xml = source.read()
    if formula := _UNCALCULATED.search(xml):
        raise KbError(
            f"cell {formula[1].decode()} of “{sheet.title}” has a formula but no value. "
            "Open it in a spreadsheet program, and save it again."
        )
    merges = _merges(xml)
    sheet.reset_dimensions()  # some programs record the wrong size
    spanning: dict[int, tuple[int, str]] = {}  # by column: the last row of a merged cell, and its text
    for number, cells in enumerate(sheet.iter_rows(), 1):
        shown = [_shown(cell) for cell in cells]
        is_blank = not "".join(shown).strip()
        spanning = {at: span for at, span in spanning.items() if span[0] >= number}
        for at, (_, text) in spanning.items():
            shown += [""] * (at + 1 - len(shown))
            shown[at] = text
        spanning |= {at: (last, shown[at]) for at, last in merges.get(number, ()) if at < len(shown)}
        budget.spend(shown)
        if not is_blank:
            yield Row(shown)


def _merges(xml: bytes) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each merged cell."""
    merges: dict[int, list[tuple[int, int]]] = {}
    for letters, first, last in _MERGED.findall(xml):
        merges.setdefault(int(first), []).append((column_index_from_string(letters.decode()) - 1, int(last)))
    return merges


def _shown(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case datetime.datetime():
            return value.isoformat(" ", "minutes").removesuffix(" 00:00")
        case int() | float():
            return _number(value, cell.number_format or "")
        case _:
            return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), str(value))


def _number(value: float, number_format: str) -> str:
    """Card 007 and rule 3.10 are stored as 7 and 3.1."""
    if not (digits := _DIGITS.fullmatch(number_format)):
        return f"{value:.15g}"
    whole, decimals, percent = digits.groups("")
    width = len(whole) + len(decimals) + bool(decimals)
    return f"{value * (100 if percent else 1):0{width}.{len(decimals)}f}{percent}"
