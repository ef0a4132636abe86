"""Apply a table's style to each cell. A style may shade the first row, every other row and the like."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from kb.read.docx.paint import CLEAR, UNKNOWN, topmost
from kb.read.docx.styles import Properties, Styles, number, value

_LOOK_FLAGS = ("firstRow", "lastRow", "firstColumn", "lastColumn", "noHBand", "noVBand")  # from bit 5 up
_DEFAULT_LOOK = 0x04A0


class TableStyle:
    def __init__(self, styles: Styles, table: Element, rows: int) -> None:
        key = value(table, "tblPr/tblStyle")
        self._palette, self._rows = styles.palette, rows
        self._chain, self._text = styles.chain(key)[::-1], styles.resolved(key)
        holders = [*self._chain, table]
        self._shading = self._last_shading(holders, "tblPr/shd")
        self._flags = _look_flags(table.find("tblPr/tblLook"))
        self._band_rows, self._band_columns = (
            max(1, *(number(value(holder, f"tblPr/tblStyle{kind}BandSize"), 1) for holder in holders))
            for kind in ("Row", "Col")
        )
        self._by_regions: dict[tuple[str, ...], tuple[Properties, str]] = {}

    def row_shading(self, row: Element) -> str:
        return topmost(self._last_shading([row], "tblPrEx/shd"), self._shading)

    def of_cell(self, cell: Element, row: int, column: int, columns: int) -> tuple[Properties, str]:
        """A cell's text properties and its shading. Rows and columns count from 0."""
        regions = tuple(self._regions(row, column, columns))
        if regions not in self._by_regions:
            self._by_regions[regions] = self._of_regions(regions)
        text, styled = self._by_regions[regions]
        if (shading := cell.find("tcPr/shd")) is None:
            return text, styled
        direct = self._palette.shading(shading)
        # Programs differ on whether a cell's clear shading cancels that of its style.
        return text, UNKNOWN if direct == CLEAR and styled != CLEAR else direct

    def _of_regions(self, regions: tuple[str, ...]) -> tuple[Properties, str]:
        paths = (f"tblStylePr[@type='{region}']" for region in regions)
        parts = [part for path in paths for style in self._chain for part in style.findall(path)]
        text = dict(self._text)
        for part in parts:
            text |= self._palette.of_text(part.find("rPr"))
        return text, self._last_shading([*self._chain, *parts], "tcPr/shd")

    def _regions(self, row: int, column: int, columns: int) -> Iterator[str]:
        """The regions of the style that apply to a cell, weakest first."""
        has_header, has_first_column = "firstRow" in self._flags, "firstColumn" in self._flags
        top, bottom = has_header and row == 0, "lastRow" in self._flags and row == self._rows - 1
        left, right = has_first_column and column == 0, "lastColumn" in self._flags and column == columns - 1
        yield "wholeTable"
        if "noVBand" not in self._flags and not (left or right):
            yield f"band{(column - has_first_column) // self._band_columns % 2 + 1}Vert"
        if "noHBand" not in self._flags and not (top or bottom):
            yield f"band{(row - has_header) // self._band_rows % 2 + 1}Horz"
        edges = {"firstCol": left, "lastCol": right, "firstRow": top, "lastRow": bottom}
        edges |= {"nwCell": top and left, "neCell": top and right}
        edges |= {"swCell": bottom and left, "seCell": bottom and right}
        yield from (region for region, holds in edges.items() if holds)

    def _last_shading(self, holders: list[Element], path: str) -> str:
        stated = [shading for holder in holders for shading in holder.findall(path)]
        return self._palette.shading(stated[-1] if stated else None)


def _look_flags(look: Element | None) -> set[str]:
    """The options of a <w:tblLook>. They are attributes, or in older files the bits of one number."""
    stated = {} if look is None else look.attrib
    digits = stated.get("val", "")
    bits = int(digits, 16) if re.fullmatch("[0-9A-Fa-f]{1,4}", digits) else _DEFAULT_LOOK
    values = {name: stated.get(name, str(bits >> at & 1)) for at, name in enumerate(_LOOK_FLAGS, 5)}
    return {name for name, flag in values.items() if flag in ("1", "true", "on")}
