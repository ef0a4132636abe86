"""Read a page's characters from pdfium, each with its position, font and style."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from statistics import median
from typing import Any, NamedTuple

from pypdfium2 import raw

from kb.read.pdf.objects import address
from kb.text.decode import tidy
from kb.text.styled import BOLD, ITALIC

_LINE_END_HYPHEN = "\x02\ufffe\u00ad"  # how pdfium marks one, and the soft hyphen
_SLANT = 0.15  # an upright font that leans this much stands in for an italic
_UNINKED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_BOLD = re.compile(r"bold|black|heavy|demi|[-,]bd", re.IGNORECASE)
_ITALIC = re.compile(r"(?i:italic|oblique|kursiv)|It$")
_STYLE_ENDING = re.compile(r"[-,].*|(?:Bold|Italic|Oblique|PS|MT)+$")
_ITALIC_FLAG = 0x40
_BOLD_STROKE = 0.098  # times the type size: text faces measure 0.05 to 0.085, and their bolds 0.085 to 0.13
_MEASURED_LETTERS = "etnsrhETNSRH"


class _Font(NamedTuple):
    face: str
    style: int


class Type(NamedTuple):
    """How a character is set: its font, colour and direction."""

    size: float
    face: str
    colour: str
    style: int
    turn: int  # quarter turns from upright
    is_inked: bool = True  # false for invisible text, such as a scan's OCR layer
    tilt: float = 0  # radians from that turn


class Glyph(NamedTuple):
    """One character. `y` is its baseline, and grows down the page. A space has `NO_TYPE`, whose size is 0."""

    text: str
    left: float
    right: float
    y: float
    type: Type
    char_index: int = 0  # in pdfium's text page
    owner: int = 0  # the address of its text object


NO_TYPE = Type(0, "", "", 0, 0)
_SPACE = Glyph(" ", 0, 0, 0, NO_TYPE)


def read_glyphs(text: Any) -> Iterator[Glyph]:
    handle, box, x, y = text.raw, raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    types: dict[int, Type] = {}
    fonts: dict[int, _Font] = {}
    for index in range(text.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if character.isspace():
            yield _SPACE
            continue
        if not (item := raw.FPDFText_GetTextObject(handle, index)):
            continue
        owner = address(item)
        if owner not in types:
            types[owner] = _type(handle, index, item, fonts)
        glyph_type = types[owner]
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        left, right, down = _upright(glyph_type.turn, box, x.value, y.value)
        if glyph_type.size and math.isfinite(left + right + down):
            yield Glyph(_normalised(character), left, right, down, glyph_type, index, owner)


def _type(handle: Any, index: int, item: Any, fonts: dict[int, _Font]) -> Type:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    width = math.hypot(matrix.a, matrix.b)
    font_handle = raw.FPDFTextObj_GetFont(item)
    if not (font_handle and width):
        return NO_TYPE
    height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / width
    # The font's own size is often 1, and the matrix scales it.
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * height
    if not math.isfinite(size):
        return NO_TYPE
    font_key = address(font_handle)
    if font_key not in fonts:
        fonts[font_key] = _read_font(font_handle)
    face, style = fonts[font_key]
    mode = raw.FPDFTextObj_GetTextRenderMode(item)
    if mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE:
        style |= BOLD
    if matrix.a * matrix.c + matrix.b * matrix.d > _SLANT * width * height:
        style |= ITALIC
    parts = [ctypes.c_uint() for _ in range(4)]
    has_colour = raw.FPDFText_GetFillColor(handle, index, *parts)
    colour = "#" + "".join(f"{part.value:02x}" for part in parts[:3])
    is_clear = has_colour and parts[3].value == 0 and mode == raw.FPDF_TEXTRENDERMODE_FILL
    is_mirrored = matrix.a < 0 < matrix.d and not matrix.b  # flipped as an ornament, but still a letter of its line
    angle = 0 if is_mirrored else math.atan2(matrix.b, matrix.a)
    turn = round(angle / (math.pi / 2))
    is_inked = mode not in _UNINKED and not is_clear
    tilt = round(angle - turn * math.pi / 2, 3)
    return Type(max(1.0, round(size, 1)), face, colour, style, turn % 4, is_inked, tilt)


def straightened(glyphs: list[Glyph]) -> list[Glyph]:
    """Rotate a page that is set or scanned at a slight angle, or its lines would run into each other."""
    tilts = Counter(glyph.type.tilt for glyph in glyphs if glyph.type.size)
    tilt = max(tilts, key=tilts.__getitem__, default=0)
    if not tilt:
        return glyphs
    slope, pivot = math.tan(tilt), next(glyph for glyph in glyphs if glyph.type.size and glyph.type.tilt == tilt)

    def level(glyph: Glyph) -> Glyph:
        shift, y = (pivot.y - glyph.y) * slope, glyph.y + (glyph.left - pivot.left) * slope
        return glyph._replace(left=glyph.left + shift, right=glyph.right + shift, y=round(y, 1))

    return [level(glyph) if glyph.type.size and glyph.type.tilt == tilt else glyph for glyph in glyphs]


def _upright(turn: int, box: Any, x: float, y: float) -> tuple[float, float, float]:
    """Left, right and baseline, with the page turned so that the character stands upright."""
    if turn == 0:
        return box.left, box.right, -y
    if turn == 1:
        return box.bottom, box.top, x
    if turn == 2:
        return -box.right, -box.left, y
    return -box.top, -box.bottom, -x


@lru_cache(maxsize=4096)
def _normalised(character: str) -> str:
    if character in _LINE_END_HYPHEN:
        return "-"
    if character in "\uf0b7\uf0a7":  # Word's bullets, from a symbol font
        return "•"
    return unicodedata.normalize("NFKC", character) if "\ufb00" <= character <= "\ufb06" else tidy(character)


def _read_font(handle: Any) -> _Font:
    buffer = ctypes.create_string_buffer(128)
    raw.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
    name = buffer.value.decode("latin-1").rpartition("+")[2]
    is_bold = _BOLD.search(name) or (raw.FPDFFont_GetIsEmbedded(handle) == 1 and _stroke_width(handle) >= _BOLD_STROKE)
    is_italic = _ITALIC.search(name) or max(0, raw.FPDFFont_GetFlags(handle)) & _ITALIC_FLAG
    face = _STYLE_ENDING.sub("", _STYLE_ENDING.sub("", name))
    return _Font(face, BOLD * bool(is_bold) | ITALIC * bool(is_italic))


def _stroke_width(font: Any) -> float:
    """How thick a font's letters are. Names can mislead: each weight of a variable font is called "Regular"."""
    widths = [width for letter in _MEASURED_LETTERS if (width := _mean_width(font, letter))]
    # Letters that the font lacks are all drawn as the same box, so repeated widths don't count.
    distinct = [width for width in widths if widths.count(width) == 1]
    return median(distinct) if len(distinct) > 1 else 0


def _mean_width(font: Any, letter: str) -> float:
    """A letter's mean stroke width: twice the area of its outline, divided by the outline's length."""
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
