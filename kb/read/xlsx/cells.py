"""A cell's text as the spreadsheet shows it, and the parts of it that are struck out or invisible."""

import datetime
import re
from collections.abc import Iterator
from typing import Any

from openpyxl.cell.rich_text import TextBlock
from openpyxl.styles.colors import COLOR_INDEX

from kb.read.colours import BLACK, WHITE, Rgb, are_alike, from_hex, tinted
from kb.read.left_out import HIDDEN, SAME_COLOUR, STRUCK

_FIXED_DIGITS = re.compile(r"(?P<whole>0{1,20})(?:\.(?P<decimals>0{1,20}))?(?P<percent>%?)")  # such as 000 or 0.0%
_ESCAPE = re.compile(r"_x(00[01][\dA-F])_")  # how Excel stores a control character
_SHOWS_NOTHING = ";;;"
_THEME_ORDER = "lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink".split()
_COLOUR_IN_FORMAT = re.compile(r"\[(?:black|blue|cyan|green|magenta|red|white|yellow|color)", re.IGNORECASE)


class CellColours:
    def __init__(self, theme: dict[str, Rgb], book: Any, sheet_xml: bytes) -> None:
        self._theme = [theme.get(name) for name in _THEME_ORDER]
        self._palette = list(book._colors or COLOR_INDEX)
        self._has_fills = bool(book._fills)  # a program that writes bare styles may list none
        # Conditional formatting may recolour any cell. A table's style or a picture shows where a cell has no fill.
        self._has_rules = b"conditionalFormatting" in sheet_xml
        self._unfilled = None if re.search(rb"[<:](?:tablePart|picture) ", sheet_xml) else WHITE

    def is_invisible(self, font: Any, cell: Any) -> bool:
        """Whether text in this font surely has the colour of the cell's fill."""
        if self._has_rules or not self._has_fills:
            return False
        if cell.fill.tagname != "patternFill" or _COLOUR_IN_FORMAT.search(cell.number_format or ""):
            return False
        pattern = cell.fill.patternType
        if pattern not in (None, "solid"):
            return False
        fill = self._unfilled if pattern is None else self._rgb(cell.fill.fgColor)
        return are_alike(self._rgb(font.color) if font.color else BLACK, fill)

    def _rgb(self, colour: Any) -> Rgb | None:
        """None for an automatic or a system colour."""
        if colour.type == "theme" and 0 <= colour.theme < len(self._theme):
            return tinted(self._theme[colour.theme], colour.tint)
        if colour.type == "indexed" and 0 <= colour.indexed < len(self._palette):
            return from_hex(self._palette[colour.indexed][-6:])
        return tinted(from_hex(colour.rgb[-6:]), colour.tint) if colour.type == "rgb" else None


def runs(cell: Any, paint: CellColours) -> Iterator[tuple[str, str]]:
    """Each run of a cell's text, with the reason for leaving it out, or ""."""
    if cell.value is None:
        return
    for piece in cell.value if isinstance(cell.value, list | tuple) else [cell.value]:
        # A run with a font of its own takes nothing from the cell's.
        font, value = (piece.font, piece.text) if isinstance(piece, TextBlock) else (cell.font, piece)
        if cell.number_format == _SHOWS_NOTHING:
            reason = HIDDEN
        elif font.strike:
            reason = STRUCK
        else:
            reason = SAME_COLOUR if paint.is_invisible(font, cell) else ""
        yield _text(value, cell.number_format or ""), reason


def _text(value: object, number_format: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case datetime.datetime():
            return value.isoformat(" ", "minutes").removesuffix(" 00:00")
        case int() | float():
            return _number(value, number_format)
        case _:
            return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), str(value))


def _number(value: float, number_format: str) -> str:
    """A number in its cell's format: card 007 and rule 3.10 are stored as 7 and 3.1."""
    if not (digits := _FIXED_DIGITS.fullmatch(number_format)):
        return f"{value:.15g}"
    whole, decimals, percent = digits.groups("")
    width = len(whole) + len(decimals) + bool(decimals)
    return f"{value * (100 if percent else 1):0{width}.{len(decimals)}f}{percent}"
