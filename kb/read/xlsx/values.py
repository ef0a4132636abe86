"""A cell's value as the spreadsheet shows it."""

import datetime
import re
from collections.abc import Iterator
from typing import Any

from openpyxl.cell.rich_text import TextBlock

from kb.read.left_out import HIDDEN, SAME_COLOUR, STRUCK
from kb.read.xlsx.paint import CellColours

_DIGITS = re.compile(r"(0{1,20})(?:\.(0{1,20}))?(%?)")
_ESCAPE = re.compile(r"_x(00[01][\dA-F])_")  # how Excel stores a control character
_SHOWS_NOTHING = ";;;"


def runs(cell: Any, paint: CellColours) -> Iterator[tuple[str, str]]:
    """Each piece of its text, with the reason for leaving it out, if there is one."""
    if cell.value is None:
        return
    for piece in cell.value if isinstance(cell.value, list | tuple) else [cell.value]:
        # A run with a font of its own takes nothing from the cell's.
        font, value = (piece.font, piece.text) if isinstance(piece, TextBlock) else (cell.font, piece)
        reason = STRUCK if font.strike else SAME_COLOUR if paint.is_lost(font, cell) else ""
        yield _text(value, cell.number_format or ""), HIDDEN if cell.number_format == _SHOWS_NOTHING else reason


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
    """Card 007 and rule 3.10 are stored as 7 and 3.1."""
    if not (digits := _DIGITS.fullmatch(number_format)):
        return f"{value:.15g}"
    whole, decimals, percent = digits.groups("")
    width = len(whole) + len(decimals) + bool(decimals)
    return f"{value * (100 if percent else 1):0{width}.{len(decimals)}f}{percent}"
