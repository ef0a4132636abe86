"""Open a PDF, and take from each page what its reader sees."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from kb.errors import CutShortError, KbError
from kb.read.limits import MOST_PAGES, MOST_TEXT, check_size
from kb.read.pdf.drawn import Box, level_lines, strike_annotations
from kb.read.pdf.glyphs import Glyph, read_glyphs, straightened
from kb.read.pdf.runs import Run, as_runs
from kb.read.pdf.struck import Letter, struck

PDFIUM = threading.Lock()  # it is not safe on two threads at once


class LeftOut(NamedTuple):
    text: str
    reason: str


class Bookmark(NamedTuple):
    title: str
    page: int
    level: int  # from 1


@dataclass(frozen=True)
class Page:
    runs: list[Run]
    top: float
    height: float
    lines: list[Box]  # the level ones that are drawn on it
    left_out: list[LeftOut]


def read_pages(content: bytes) -> tuple[list[Page], list[Bookmark]]:
    with PDFIUM:
        try:
            with pypdfium2.PdfDocument(content) as pdf:
                if len(pdf) > MOST_PAGES:
                    raise KbError(f"it has more than the limit of {MOST_PAGES:,} pages.")
                pages, size = [], 0
                for number, page in enumerate(pdf, 1):
                    text = page.get_textpage()
                    check_size(size := size + text.count_chars(), MOST_TEXT)
                    pages.append(_page(page, list(read_glyphs(text)), number))
                    page.close()
                return pages, list(_bookmarks(pdf))
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise KbError("it is encrypted. Save a copy without its password.") from error
            kind = CutShortError if content.startswith(b"%PDF-") else KbError
            raise kind("it is cut short or damaged, or is not a PDF.") from error


def _page(page: Any, glyphs: list[Glyph], number: int) -> Page:
    lines = level_lines(page)
    hidden = _hidden(glyphs, page.get_bbox())
    crossed = _struck(glyphs, lines, sorted(strike_annotations(page))) - hidden
    left_out = [*_passages(glyphs, hidden, "hidden text"), *_passages(glyphs, crossed, "struck-out text")]
    # A struck character keeps its place, or the hole might be taken for a gutter.
    seen = [glyph._replace(text="") if at in crossed else glyph for at, glyph in enumerate(glyphs) if at not in hidden]
    return Page(as_runs(straightened(seen), number), -page.get_bbox()[3], page.get_height(), lines, left_out)


def _hidden(glyphs: list[Glyph], page_box: tuple[float, float, float, float]) -> set[int]:
    """Off the page, or printed without ink. On a scan all the text is without ink, and stands for the picture."""
    left, bottom, right, top = page_box
    inked = [(at, glyph) for at, glyph in enumerate(glyphs) if glyph.type.size]
    invisible = {at for at, glyph in inked if not glyph.type.is_visible}
    outside = {
        at
        for at, glyph in inked
        if not glyph.type.turn and (glyph.right < left or glyph.left > right or not bottom <= -glyph.y <= top)
    }
    return outside | invisible if len(invisible) < len(inked) / 2 else outside


def _struck(glyphs: list[Glyph], lines: list[Box], annotations: list[Box]) -> set[int]:
    if not lines and not annotations:
        return set()
    letters = (
        Letter((glyph.left + glyph.right) / 2, glyph.left, glyph.right, glyph.y, glyph.type.size, at)
        for at, glyph in enumerate(glyphs)
        if glyph.type.size and not glyph.type.turn
    )
    return struck(letters, lines, annotations)


def _passages(glyphs: list[Glyph], places: set[int], reason: str) -> Iterator[LeftOut]:
    if not places:
        return
    for is_gone, group in groupby(enumerate(glyphs), lambda pair: pair[0] in places or not pair[1].type.size):
        if is_gone and (words := "".join(glyph.text for _, glyph in group).split()):
            yield LeftOut(" ".join(words), reason)


def _bookmarks(pdf: Any) -> Iterator[Bookmark]:
    for bookmark in pdf.get_toc():
        target = bookmark.get_dest()
        index = target.get_index() if target else None
        if index is not None:
            yield Bookmark(_title(bookmark.raw), index + 1, bookmark.level + 1)


def _title(bookmark: Any) -> str:
    """pypdfium2's own method fails on a title that is not valid UTF-16."""
    buffer = (raw.FPDF_WCHAR * 256)()
    raw.FPDFBookmark_GetTitle(bookmark, buffer, 2 * len(buffer))
    return bytes(buffer).decode("utf-16-le", errors="ignore").rstrip("\0")
