"""Which characters of a page its reader can't see: covered, clipped, off the page, or without contrast or ink."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from pypdfium2 import raw

from kb.read.pdf.glyphs import Glyph
from kb.read.pdf.objects import PageObject, Rect, address, upright
from kb.read.pdf.rendering import Canvas, differences, is_flat
from kb.read.pdf.suspects import MOST_PAIRS, covering_annotations, overlaps, suspects

_MOST_LAYERS = 4  # of text printed over other text
_MOST_OF_WORD = 0.7


def hidden(page: Any, text_page: Any, objects: Sequence[PageObject], glyphs: Sequence[Glyph]) -> set[int]:
    """Their places among the glyphs."""
    places: dict[int, list[int]] = defaultdict(list)  # by the address of their text object
    for at, glyph in enumerate(glyphs):
        if glyph.type.size:
            places[glyph.owner].append(at)
    if not places:
        return set()
    ocr = _ocr_layer(page, objects, glyphs, places)
    scanned = {address(item.handle) for item in ocr}
    doubtful = [item for item in suspects(page, objects) if address(item.handle) not in scanned]
    ink = _Ink(page, text_page, glyphs, places)
    blank = ink.missing(doubtful, objects) | ink.blotted_out(ocr, objects)
    return _off_page(glyphs, page.get_bbox()) | _whole_words(blank, glyphs)


class _Ink:
    """Asks the renderer which glyphs show nothing."""

    def __init__(self, page: Any, text_page: Any, glyphs: Sequence[Glyph], places: dict[int, list[int]]) -> None:
        self._page, self._text_page, self._glyphs, self._places = page, text_page, glyphs, places

    def missing(self, doubtful: Sequence[PageObject], objects: Sequence[PageObject]) -> set[int]:
        """The glyphs that change nothing, whether they are taken off the page or put on it alone."""
        texts = [item for item in doubtful if address(item.handle) in self._places]
        if not texts:
            return set()
        # pdfium gives no glyphs for text that is printed again in the same place, so it goes with its first printing.
        repeats = [
            item for item in objects if item.kind == raw.FPDF_PAGEOBJ_TEXT and address(item.handle) not in self._places
        ]
        canvas = Canvas(self._page, [item.bounds for item in texts])
        whole, bare = canvas.render(), canvas.render([*texts, *repeats])
        layers = _layers(texts, canvas)
        if len(layers) == 1:
            return self._unchanged(texts, canvas, differences(whole, bare))
        blank: set[int] = set()
        for layer in layers:
            unchanged = self._unchanged(layer, canvas, differences(whole, canvas.render([*layer, *repeats])))
            if unchanged:  # it may only lie under another printing of itself
                others = [item for other in layers if other is not layer for item in other]
                blank |= unchanged & self._unchanged(layer, canvas, differences(bare, canvas.render(others)))
        return blank

    def blotted_out(self, ocr: Sequence[PageObject], objects: Sequence[PageObject]) -> set[int]:
        """The OCR text whose place on the scan is under a plain box."""
        if not ocr:
            return set()
        boxes = [item.bounds for item in objects if item.is_plain_path] + list(covering_annotations(self._page))
        texts = _touching(ocr, boxes)
        if not texts:
            return set()
        canvas = Canvas(self._page, [item.bounds for item in texts])
        pixels = canvas.render()
        return {at for at, box in self._boxes(texts, is_loose=True) if is_flat(pixels[canvas.place(_middle(box))])}

    def _unchanged(self, texts: Sequence[PageObject], canvas: Canvas, changed: Any) -> set[int]:
        bodies = ((at, _above_baseline(box, self._glyphs[at])) for at, box in self._boxes(texts))
        return {at for at, body in bodies if not changed[canvas.place(body)].any()}

    def _boxes(self, texts: Sequence[PageObject], is_loose: bool = False) -> Iterator[tuple[int, Rect]]:
        for item in texts:
            for at in self._places[address(item.handle)]:
                yield at, self._text_page.get_charbox(self._glyphs[at].char_index, loose=is_loose)


def _layers(texts: Sequence[PageObject], canvas: Canvas) -> list[list[PageObject]]:
    """Groups within which no text overlaps, so that new words over a white box don't vouch for the old ones."""
    depths = np.zeros(canvas.shape, np.uint8)
    layers: dict[int, list[PageObject]] = defaultdict(list)
    for item in texts:
        depth = min(int(depths[canvas.place(_middle(item.bounds))].max(initial=0)), _MOST_LAYERS - 1)
        depths[canvas.place(item.bounds)] = depth + 1
        layers[depth].append(item)
    return list(layers.values())


def _above_baseline(box: Rect, glyph: Glyph) -> Rect:
    """The tail of a "g" may stick out from under a box."""
    left, bottom, right, top = upright(box, glyph.type.turn)
    bottom = max(bottom, min(-glyph.y + 1, (bottom + top) / 2))
    return upright((left, bottom, right, top), -glyph.type.turn % 4)


def _middle(rect: Rect) -> Rect:
    """Without its edges, where neighbouring letters and lines reach in."""
    left, bottom, right, top = rect
    edge = min(right - left, top - bottom) / 3
    return left + edge, bottom + edge, right - edge, top - edge


def _ocr_layer(
    page: Any, objects: Sequence[PageObject], glyphs: Sequence[Glyph], places: dict[int, list[int]]
) -> list[PageObject]:
    """Text that stands for a scan's words: most of the page's, either without ink on a picture or under the scan."""
    texts = [(at, item) for at, item in enumerate(objects) if address(item.handle) in places]
    scans = (at for at, item in enumerate(objects) if item.kind == raw.FPDF_PAGEOBJ_IMAGE and _fills(page, item))
    last_scan = max(scans, default=-1)
    unseen = [item for at, item in texts if at < last_scan or not glyphs[places[address(item.handle)][0]].type.is_inked]
    if 2 * sum(len(places[address(item.handle)]) for item in unseen) < sum(map(len, places.values())):
        return []
    # Letters that were turned into outlines are pictures too.
    pictures = [item.bounds for item in objects if item.kind != raw.FPDF_PAGEOBJ_TEXT and not item.is_plain_path]
    return _touching(unseen, pictures)


def _touching(texts: Sequence[PageObject], rects: Sequence[Rect]) -> list[PageObject]:
    if len(texts) * len(rects) > MOST_PAIRS:
        return list(texts)
    return [
        text for text, row in zip(texts, overlaps([text.bounds for text in texts], rects), strict=True) if row.any()
    ]


def _fills(page: Any, picture: PageObject) -> bool:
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
    """A word stays whole if enough of it shows: a picture may clip its end, and a font may lack a letter."""
    found: set[int] = set()
    if not blank:
        return found
    for _, group in groupby(range(len(glyphs)), lambda at: (glyphs[at].type, round(glyphs[at].y))):
        word = list(group)
        if len(blank.intersection(word)) >= _MOST_OF_WORD * len(word):
            found.update(word)
    return found
