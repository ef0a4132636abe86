"""Open a PDF, and take the visible text from each page."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from kb.errors import KbError
from kb.model import Block
from kb.read.left_out import HIDDEN, STRUCK
from kb.read.limits import MOST_PAGES, MOST_TEXT, check_size
from kb.read.pdf.drawn import DrawnBox, horizontal_lines, strike_annotations
from kb.read.pdf.extras import annotation_blocks, attachment_blocks, revision_blocks, text_lines, utf16
from kb.read.pdf.glyphs import Glyph, read_glyphs, straightened
from kb.read.pdf.hidden import hidden
from kb.read.pdf.objects import PageObject, page_objects
from kb.read.pdf.runs import Run, as_runs
from kb.read.pdf.struck import Letter, struck

PDFIUM = threading.Lock()  # pdfium is not thread-safe


class LeftOut(NamedTuple):
    text: str
    reason: str


class Bookmark(NamedTuple):
    title: str
    page: int
    level: int  # from 1


@dataclass(frozen=True)
class PdfPage:
    runs: list[Run]
    top: float
    height: float
    lines: list[DrawnBox]  # the horizontal lines drawn on it
    left_out: list[LeftOut]


def read_pages(content: bytes) -> tuple[list[PdfPage], list[Bookmark], list[Block]]:
    """The pages, the bookmarks, and left-out blocks for what the file holds besides its pages' text."""
    with PDFIUM:
        try:
            with pypdfium2.PdfDocument(content) as pdf:
                if len(pdf) > MOST_PAGES:
                    raise KbError(f"it has more than the limit of {MOST_PAGES:,} pages.")
                pages, size, extras, lines = [], 0, list[Block](), set[str]()
                for number, page in enumerate(pdf, 1):
                    text = page.get_textpage()
                    check_size(size := size + text.count_chars(), MOST_TEXT)
                    extras += (replace(block, page=number) for block in annotation_blocks(page))
                    lines.update(text_lines(text))
                    pages.append(_page(page, text, number))
                    page.close()
                extras += (*attachment_blocks(pdf), *revision_blocks(pdf, content, lines))
                return pages, list(_bookmarks(pdf)), extras
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise KbError("it is encrypted. Save a copy without its password.") from error
            raise KbError("it is cut short or damaged, or is not a PDF.") from error


def _page(page: Any, text: Any, number: int) -> PdfPage:
    glyphs, objects = list(read_glyphs(text)), page_objects(page)
    lines = horizontal_lines(objects, 0)
    unseen = hidden(page, text, objects, glyphs)
    crossed = _struck(page, objects, glyphs, lines) - unseen
    # A struck character keeps its place, or the hole might be taken for a gutter.
    seen = [glyph._replace(text="") if at in crossed else glyph for at, glyph in enumerate(glyphs) if at not in unseen]
    left_out = [*_passages(glyphs, unseen, HIDDEN), *_passages(glyphs, crossed, STRUCK)]
    return PdfPage(as_runs(straightened(seen), number), -page.get_bbox()[3], page.get_height(), lines, left_out)


def _struck(page: Any, objects: list[PageObject], glyphs: list[Glyph], upright_lines: list[DrawnBox]) -> set[int]:
    found: set[int] = set()
    for turn in {glyph.type.turn for glyph in glyphs}:
        lines = horizontal_lines(objects, turn) if turn else upright_lines
        marks = sorted(strike_annotations(page, turn))
        letters = (
            Letter((glyph.left + glyph.right) / 2, glyph.left, glyph.right, glyph.y, glyph.type.size, at)
            for at, glyph in enumerate(glyphs)
            if glyph.type.size and glyph.type.turn == turn
        )
        if lines or marks:
            found |= struck(letters, lines, marks)
    return found


def _passages(glyphs: list[Glyph], places: set[int], reason: str) -> Iterator[LeftOut]:
    """The text of each stretch of glyphs at these indexes."""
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
            # pypdfium2's own method fails on a title that is not valid UTF-16.
            yield Bookmark(utf16(raw.FPDFBookmark_GetTitle, bookmark.raw), index + 1, bookmark.level + 1)
