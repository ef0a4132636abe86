"""Find the characters of a page that can't be seen: covered, clipped, off the page, or without contrast or ink."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from pypdfium2 import raw

from kb.read.pdf.glyphs import Glyph
from kb.read.pdf.ink import Ink
from kb.read.pdf.objects import PageObject, Rect, address, upright
from kb.read.pdf.suspects import suspects, touching

_MOST_OF_WORD = 0.7  # a word is hidden if this share of its letters is


def hidden(page: Any, text_page: Any, objects: Sequence[PageObject], glyphs: Sequence[Glyph]) -> set[int]:
    """The indexes of the hidden glyphs."""
    places: dict[int, list[int]] = defaultdict(list)  # by the address of their text object
    for at, glyph in enumerate(glyphs):
        if glyph.type.size:
            places[glyph.owner].append(at)
    if not places:
        return set()
    ocr = _ocr_layer(page, objects, glyphs, places)
    scanned = {address(item.handle) for item in ocr}
    uninked = {owner for owner, indexes in places.items() if not glyphs[indexes[0]].type.is_inked} - scanned
    settled = scanned | uninked
    doubtful = [item for item in suspects(page, objects) if address(item.handle) not in settled]
    ink = Ink(page, text_page, glyphs, places)
    blank = ink.invisible(doubtful, objects)
    blank = (blank - ink.shown_by_picture(blank, objects)) | ink.blotted_out(ocr, objects)
    blank.update(at for owner in uninked for at in places[owner])
    return _off_page(glyphs, page.get_bbox()) | _whole_words(blank, glyphs)


def _ocr_layer(
    page: Any, objects: Sequence[PageObject], glyphs: Sequence[Glyph], places: dict[int, list[int]]
) -> list[PageObject]:
    """A scan's OCR text, if it is most of the page's text: invisible over a picture, or lying under the scan."""
    texts = [(at, item) for at, item in enumerate(objects) if address(item.handle) in places]
    scans = (at for at, item in enumerate(objects) if item.kind == raw.FPDF_PAGEOBJ_IMAGE and _fills_page(page, item))
    last_scan = max(scans, default=-1)
    unseen = [item for at, item in texts if at < last_scan or not glyphs[places[address(item.handle)][0]].type.is_inked]
    if 2 * sum(len(places[address(item.handle)]) for item in unseen) < sum(map(len, places.values())):
        return []
    # Letters that were turned into outlines are pictures too.
    pictures = [item.bounds for item in objects if item.kind != raw.FPDF_PAGEOBJ_TEXT and not item.is_plain_path]
    return touching(unseen, pictures)


def _fills_page(page: Any, picture: PageObject) -> bool:
    left, bottom, right, top = picture.bounds
    return bool((right - left) * (top - bottom) > 0.75 * page.get_width() * page.get_height())


def _off_page(glyphs: Sequence[Glyph], page_box: Rect) -> set[int]:
    boxes = [upright(page_box, turn) for turn in range(4)]
    found = set()
    for at, glyph in enumerate(glyphs):
        left, bottom, right, top = boxes[glyph.type.turn]
        if glyph.type.size and (glyph.right < left or glyph.left > right or not bottom <= -glyph.y <= top):
            found.add(at)
    return found


def _whole_words(blank: set[int], glyphs: Sequence[Glyph]) -> set[int]:
    """Hide whole words or nothing. A picture may clip a word's end, and a font may lack a letter."""
    found: set[int] = set()
    if not blank:
        return found
    for _, group in groupby(range(len(glyphs)), lambda at: (glyphs[at].type, round(glyphs[at].y))):
        word = list(group)
        if len(blank.intersection(word)) >= _MOST_OF_WORD * len(word):
            found.update(word)
    return found
