"""A font's family, and whether it is bold or italic."""

import ctypes
import math
import re
from statistics import median
from typing import Any, NamedTuple

from pypdfium2 import raw

from kb.text.styled import BOLD, ITALIC

_BOLD = re.compile(r"bold|black|heavy|demi|[-,]bd", re.IGNORECASE)
_ITALIC = re.compile(r"(?i:italic|oblique|kursiv)|It$")
_STYLE_ENDING = re.compile(r"[-,].*|(?:Bold|Italic|Oblique|PS|MT)+$")
_ITALIC_FLAG = 0x40
_BOLD_STROKE = 0.098  # times the type size: text faces measure 0.05 to 0.085, and their bolds 0.085 to 0.13
_MEASURED_LETTERS = "etnsrhETNSRH"


class Font(NamedTuple):
    face: str
    style: int


def read_font(handle: Any) -> Font:
    buffer = ctypes.create_string_buffer(128)
    raw.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
    name = buffer.value.decode("latin-1").rpartition("+")[2]
    is_bold = _BOLD.search(name) or (raw.FPDFFont_GetIsEmbedded(handle) == 1 and _stroke(handle) >= _BOLD_STROKE)
    is_italic = _ITALIC.search(name) or max(0, raw.FPDFFont_GetFlags(handle)) & _ITALIC_FLAG
    face = _STYLE_ENDING.sub("", _STYLE_ENDING.sub("", name))
    return Font(face, BOLD * bool(is_bold) | ITALIC * bool(is_italic))


def _stroke(font: Any) -> float:
    """How thick its letters are. A name can't be relied on: each weight of a variable font is called "Regular"."""
    widths = [width for letter in _MEASURED_LETTERS if (width := _mean_width(font, letter))]
    # A letter that the file lacks is drawn as one and the same box.
    own = [width for width in widths if widths.count(width) == 1]
    return median(own) if len(own) > 1 else 0


def _mean_width(font: Any, letter: str) -> float:
    """Twice the area of its outline, divided by the outline's length."""
    path = raw.FPDFFont_GetGlyphPath(font, ord(letter), 1.0)
    x, y = ctypes.c_float(), ctypes.c_float()
    double_area, length, last = 0.0, 0.0, (0.0, 0.0)
    for index in range(raw.FPDFGlyphPath_CountGlyphSegments(path) if path else 0):
        segment = raw.FPDFGlyphPath_GetGlyphPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_MOVETO:
            double_area += last[0] * y.value - x.value * last[1]
            length += math.dist(last, (x.value, y.value))
        last = x.value, y.value
    return abs(double_area) / length if length else 0
