"""Whether a cell's text has the colour of its fill."""

import re
from typing import Any

from openpyxl.styles.colors import COLOR_INDEX

from kb.read.colours import BLACK, WHITE, Rgb, are_alike, from_hex, tinted

_THEME_ORDER = "lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink".split()
_OWN_COLOUR = re.compile(r"\[(?:black|blue|cyan|green|magenta|red|white|yellow|color)", re.IGNORECASE)


class CellColours:
    def __init__(self, theme: dict[str, Rgb], book: Any, sheet_xml: bytes) -> None:
        self._theme = [theme.get(name) for name in _THEME_ORDER]
        self._palette = list(book._colors or COLOR_INDEX)
        self._has_fills = bool(book._fills)  # a program that writes bare styles may list none
        # A rule may recolour any cell. A table's style or a picture shows where a cell has no fill.
        self._has_rules = b"conditionalFormatting" in sheet_xml
        self._unfilled = None if re.search(rb"[<:](?:tablePart|picture) ", sheet_xml) else WHITE

    def is_lost(self, font: Any, cell: Any) -> bool:
        if self._has_rules or not self._has_fills:
            return False
        if cell.fill.tagname != "patternFill" or _OWN_COLOUR.search(cell.number_format or ""):
            return False
        pattern = cell.fill.patternType
        fill = self._unfilled if pattern is None else self._rgb(cell.fill.fgColor) if pattern == "solid" else None
        return are_alike(self._rgb(font.color) if font.color else BLACK, fill)

    def _rgb(self, colour: Any) -> Rgb | None:
        """None for an automatic or a system colour."""
        if colour.type == "theme" and 0 <= colour.theme < len(self._theme):
            return tinted(self._theme[colour.theme], colour.tint)
        if colour.type == "indexed" and 0 <= colour.indexed < len(self._palette):
            return from_hex(self._palette[colour.indexed][-6:])
        return tinted(from_hex(colour.rgb[-6:]), colour.tint) if colour.type == "rgb" else None
