"""Read one worksheet's visible rows, and report what it hides."""

import io
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.worksheet._reader import WorkSheetParser

from kb.errors import KbError
from kb.model import Block
from kb.read.colours import Rgb
from kb.read.left_out import HIDDEN_COLUMN, HIDDEN_ROW, HIDDEN_SHEET, SAME_COLOUR, left_out
from kb.read.limits import MOST_LINES, Budget, check_count
from kb.read.lists.grids import SheetRow
from kb.read.xlsx.cells import CellColours, runs

# Fills a cell whose text is left out. It shows as nothing but, unlike a blank cell, does not mean "as above".
_GAP = "\u200b"
_MERGED = re.compile(rb'mergeCell ref="(?P<column>[A-Z]{1,3})(?P<first>\d{1,7}):[A-Z]{1,3}(?P<last>\d{1,7})"')
_UNCALCULATED = re.compile(
    rb"""<c[ ]r="(?P<address>\w+)" (?:[ ]s="\d+")? >
         <f>[^<]*</f>              # a formula
         (?:<v[ ]?/>|<v></v>)?     # with no value
         </c>""",
    re.VERBOSE,
)
_MOST_ROWS = 1_048_576  # Excel's own
_MOST_COLUMNS = 16_384


class SheetReader:
    """Reads a sheet with openpyxl's low-level parser.

    Its read-only sheets tell nothing of hidden rows, rich text or merged cells, and its others take far more memory.
    """

    def __init__(self, sheet: Any, theme: dict[str, Rgb], budget: Budget) -> None:
        self.unseen: list[Block] = []
        self._sheet, self._budget = sheet, budget
        with sheet._get_source() as source:
            self._xml: bytes = source.read()
        book = sheet.parent
        self._paint = CellColours(theme, book, self._xml)
        self._hidden_cells: dict[int, list[str]] = {}  # by column
        self._parser = WorkSheetParser(
            io.BytesIO(self._xml),
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
            rich_text=True,
        )

    def rows(self) -> list[SheetRow]:
        if self._sheet.sheet_state != "visible":
            texts = (self._whole_text(cells) for _, cells in self._cells())
            self._leave_out(HIDDEN_SHEET, "", " ".join(texts))
            return []
        if formula := _UNCALCULATED.search(self._xml):
            raise KbError(
                f"cell {formula['address'].decode()} of “{self._sheet.title}” has a formula but no value. "
                "Open it in a spreadsheet program, and save it again."
            )
        rows = list(self._visible_rows())
        for at, hidden in self._hidden_cells.items():
            self._leave_out(HIDDEN_COLUMN, f"column {get_column_letter(at + 1)}", " ".join(hidden))
        return rows

    def _visible_rows(self) -> Iterator[SheetRow]:
        merges = _merges(self._xml)
        spanning: dict[int, tuple[int, str]] = {}  # by column: the last row of a merged cell, and its text
        dropped: set[int] = set()  # the columns that were filled in the rows just left out
        hidden_columns: set[int] | None = None
        for number, cells in self._cells():
            if hidden_columns is None:
                hidden_columns = _hidden_columns(self._parser.column_dimensions)
            spanning = {at: span for at, span in spanning.items() if span[0] >= number}
            merged = merges.get(number, {})
            is_shown = not _is_hidden(self._parser.row_dimensions.pop(str(number), {}), "ht")
            if not is_shown:
                # A merged cell still shows in its other rows.
                gone = {at: cell for at, cell in cells.items() if at not in merged}
                self._leave_out(HIDDEN_ROW, f"row {number}", self._whole_text(gone))
                dropped.update(gone)
                cells = {at: cell for at, cell in cells.items() if at in merged}
            texts = self._texts(cells, hidden_columns)
            spanning |= {at: (last, texts[at]) for at, last in merged.items() if at in texts}
            if is_shown and any(text.strip(_GAP).strip() for text in texts.values()):
                yield self._row(texts | {at: text for at, (_, text) in spanning.items()}, dropped)
                dropped = set()
            else:
                dropped.update(at for at, text in texts.items() if text == _GAP)

    def _row(self, texts: dict[int, str], dropped: set[int]) -> SheetRow:
        """Build a row. A leading blank means "as above", so below a left-out row it is filled with `_GAP`."""
        first = min(at for at, text in texts.items() if text.strip())
        cells = [texts.get(at, "") for at in range(max(texts) + 1)]
        for at in dropped.intersection(range(first)):
            cells[at] = _GAP
        self._budget.spend(len(cells), sum(map(len, cells)))
        return SheetRow(cells)

    def _cells(self) -> Iterator[tuple[int, dict[int, Any]]]:
        """Each row's number, and its filled cells by column, from 0."""
        filled_rows = 0
        for number, parsed in self._parser.parse():
            check_count(number, _MOST_ROWS, "rows")
            filled = [cell for cell in parsed if cell["value"] is not None]
            filled_rows += bool(filled)
            check_count(filled_rows, MOST_LINES, "rows")
            yield number, {cell["column"] - 1: ReadOnlyCell(self._sheet, **cell) for cell in filled}

    def _texts(self, cells: dict[int, Any], hidden_columns: set[int]) -> dict[int, str]:
        texts = {}
        for at, cell in cells.items():
            if at in hidden_columns:
                self._hidden_cells.setdefault(at, []).append(self._whole_text({at: cell}))
            else:
                texts[at] = self._visible_text(cell)
        return texts

    def _visible_text(self, cell: Any) -> str:
        shown, has_lost_text = "", False
        for reason, group in groupby(runs(cell, self._paint), lambda run: run[1]):
            text = "".join(text for text, _ in group)
            if not reason:
                shown += text
                continue
            self._leave_out(reason, _address(cell), text)
            has_lost_text = has_lost_text or bool(text.strip())
            if text.endswith(" ") and (reason == SAME_COLOUR or text.startswith(" ")):
                shown += " "  # it kept two words apart
        return _GAP if has_lost_text and not shown.strip() else shown

    def _whole_text(self, cells: dict[int, Any]) -> str:
        texts = ["".join(text for text, _ in runs(cell, self._paint)) for cell in cells.values()]
        self._budget.spend(characters=sum(map(len, texts)))
        return " ".join(texts)

    def _leave_out(self, reason: str, place: str, text: str) -> None:
        """Report left-out text. A workbook has no line numbers, so the report begins with the sheet and the place."""
        if text.strip():
            self._budget.spend(characters=len(text))
            where = ", ".join(filter(None, (self._sheet.title, place)))
            self.unseen += left_out(reason, f"{where}: {text}")
            check_count(len(self.unseen), MOST_LINES, "hidden or struck-out cells")


def _address(cell: Any) -> str:
    return f"{get_column_letter(cell.column)}{cell.row}"


def _is_hidden(dimension: dict[str, str], size: str) -> bool:
    return dimension.get("hidden") in ("1", "true") or float(dimension.get(size, 1)) == 0


def _hidden_columns(dimensions: dict[str, dict[str, str]]) -> set[int]:
    hidden: set[int] = set()
    for columns in dimensions.values():
        if _is_hidden(columns, "width"):
            last = min(int(columns.get("max", columns["min"])), _MOST_COLUMNS)
            hidden.update(range(int(columns["min"]) - 1, last))
    return hidden


def _merges(xml: bytes) -> dict[int, dict[int, int]]:
    """The last row of each vertically merged cell, by its first row and its column."""
    merges: dict[int, dict[int, int]] = {}
    for letters, first, last in _MERGED.findall(xml):
        if int(last) > int(first):
            merges.setdefault(int(first), {})[column_index_from_string(letters.decode()) - 1] = int(last)
    return merges
