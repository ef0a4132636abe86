"""Runs of text with their place, size and style, from pdfium."""

import ctypes
import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from kb.errors import KbError
from kb.read.limits import MOST_PAGES, MOST_TEXT, check_size
from kb.read.pdf.drawn import Box, level_lines, strike_annotations
from kb.read.pdf.struck import Letter, struck
from kb.text.decode import tidy
from kb.text.styled import BOLD, ITALIC, Styled

_PDFIUM = threading.Lock()  # it is not safe on two threads at once
_BOLD = re.compile(r"bold|black|heavy|demi|[-,]bd", re.IGNORECASE)
_ITALIC = re.compile(r"(?i:italic|oblique|kursiv)|It$")
_LINE_END_HYPHEN = "\x02\ufffe"  # how pdfium marks one
_SPACES = re.compile(" {2,}")
_ODD_GAP = 0.45  # times the type size; a space is about 0.3
_APART = 0.9  # a gap of this many times the type size ends a run, since it may be a gutter


@dataclass(frozen=True, eq=False)
class Run:
    """Text on one baseline. `y` grows down the page."""

    content: Styled
    page: int
    left: float
    right: float
    y: float
    size: float
    font: str
    is_upright: bool = True
    halves: tuple["Run", ...] = ()  # on either side of one odd gap, which may part two cells


@dataclass(frozen=True)
class Page:
    runs: list[Run]
    height: float
    lines: list[Box]  # the level ones that are drawn on it


class _Glyph(NamedTuple):
    text: str
    turn: int  # quarter turns from upright
    left: float
    right: float
    y: float
    size: float
    font: str


def read_pages(content: bytes) -> list[Page]:
    with _PDFIUM:
        try:
            with pypdfium2.PdfDocument(content) as pdf:
                if len(pdf) > MOST_PAGES:
                    raise KbError(f"it has more than the limit of {MOST_PAGES:,} pages.")
                pages, size = [], 0
                for number, page in enumerate(pdf, 1):
                    text = page.get_textpage()
                    check_size(size := size + text.count_chars(), MOST_TEXT)
                    lines = level_lines(page)
                    glyphs = _unstruck(list(_glyphs(text)), lines, sorted(strike_annotations(page)))
                    pages.append(Page(_runs(glyphs, number), page.get_height(), lines))
                return pages
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise KbError("it is encrypted. Save a copy without its password.") from error
            raise KbError("it is cut short or damaged, or is not a PDF.") from error


def _glyphs(text: Any) -> Iterator[_Glyph]:
    handle, matrix, box, name = text.raw, raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    for index in range(text.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if character.isspace():
            yield _Glyph(" ", 0, 0, 0, 0, 0, "")
            continue
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
        # The font's own size is often 1, and the matrix scales it.
        size = raw.FPDFText_GetFontSize(handle, index) * math.hypot(matrix.c, matrix.d)
        if not math.isfinite(size + matrix.a + matrix.b + box.left + box.right + x.value + y.value):
            continue
        turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        left, right, down = (
            (box.left, box.right, -y.value),
            (box.bottom, box.top, x.value),
            (-box.right, -box.left, y.value),
            (-box.top, -box.bottom, -x.value),
        )[turn]
        yield _Glyph(
            _spelled(character), turn, left, right, down, max(1.0, round(size, 1)), name.value.decode("latin-1")
        )


@lru_cache(maxsize=4096)
def _spelled(character: str) -> str:
    if character in _LINE_END_HYPHEN:
        return "-"
    if character in "\uf0b7\uf0a7":  # Word's bullets, from a symbol font
        return "•"
    return unicodedata.normalize("NFKC", character) if "\ufb00" <= character <= "\ufb06" else tidy(character)


def _unstruck(glyphs: list[_Glyph], lines: list[Box], annotations: list[Box]) -> list[_Glyph]:
    """A struck character loses its text but keeps its place, or the hole might be taken for a gutter."""
    if not lines and not annotations:
        return glyphs
    letters = (
        Letter((glyph.left + glyph.right) / 2, glyph.left, glyph.right, glyph.y, glyph.size, at)
        for at, glyph in enumerate(glyphs)
        if glyph.size and not glyph.turn
    )
    gone = struck(letters, lines, annotations)
    return [glyph._replace(text="") if at in gone else glyph for at, glyph in enumerate(glyphs)]


def _runs(glyphs: list[_Glyph], number: int) -> list[Run]:
    groups: list[list[_Glyph]] = []
    last = None
    for glyph in glyphs:
        if not glyph.size:
            if groups and groups[-1][-1].size:
                groups[-1].append(glyph)
            continue
        if not (last and _follows(last, glyph)):
            groups.append([])
        groups[-1].append(last := glyph)
    upright = Counter(glyph.turn for glyph in glyphs if glyph.size).most_common(1)
    runs = [_with_halves(group, number, upright[0][0]) for group in groups]
    # Shadowed or outlined type is printed twice.
    distinct = {(run.content.text, round(run.left / 3), round(run.y / 3)): run for run in runs if run.content.text}
    return list(distinct.values())


def _follows(last: _Glyph, glyph: _Glyph) -> bool:
    size = max(last.size, glyph.size)
    return (
        last.turn == glyph.turn
        and abs(last.y - glyph.y) < size / 2
        and -size * 2 < glyph.left - last.right < size * _APART
    )


def _with_halves(glyphs: list[_Glyph], page: int, upright: int) -> Run:
    run = _run(glyphs, page, upright)
    inked = ((at, glyph) for at, glyph in enumerate(glyphs) if glyph.size)
    wide = [at for (_, before), (at, glyph) in pairwise(inked) if glyph.left - before.right > _ODD_GAP * run.size]
    if len(wide) != 1:
        return run
    halves = _run(glyphs[: wide[0]], page, upright), _run(glyphs[wide[0] :], page, upright)
    return replace(run, halves=halves) if all(half.content.text for half in halves) else run


def _run(glyphs: list[_Glyph], page: int, upright: int) -> Run:
    inked = [glyph for glyph in glyphs if glyph.size]
    styles, style = bytearray(), 0
    for glyph in glyphs:
        style = _style(glyph.font) if glyph.size else style
        styles += bytes([style]) * len(glyph.text)
    size, y = Counter((glyph.size, glyph.y) for glyph in inked).most_common(1)[0][0]
    font = Counter(glyph.font for glyph in inked).most_common(1)[0][0].rpartition("+")[2]
    content = Styled("".join(glyph.text for glyph in glyphs), bytes(styles)).strip()
    content = content if all(glyph.text for glyph in inked) else content.sub(_SPACES, " ")
    return Run(content, page, inked[0].left, inked[-1].right, y, size, font, inked[0].turn == upright)


@lru_cache(maxsize=1024)
def _style(font: str) -> int:
    return BOLD * bool(_BOLD.search(font)) | ITALIC * bool(_ITALIC.search(font))
