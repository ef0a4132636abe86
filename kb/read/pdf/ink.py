"""Which glyphs leave no ink when their page is rendered."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from pypdfium2 import raw

from kb.read.colours import FAINTEST
from kb.read.pdf.glyphs import Glyph
from kb.read.pdf.objects import PageObject, Rect, address, upright
from kb.read.pdf.rendering import Canvas, Pixels, differences, is_flat
from kb.read.pdf.suspects import covering_annotations, touching

_MOST_LAYERS = 4  # of text printed over other text
_SOLID_SIZE = 8  # points. The strokes of smaller type are thinner than a pixel, and so come out paler


class Ink:
    """`places` gives the glyphs of each text object, by its address."""

    def __init__(self, page: Any, text_page: Any, glyphs: Sequence[Glyph], places: dict[int, list[int]]) -> None:
        self._page, self._text_page, self._glyphs, self._places = page, text_page, glyphs, places

    def missing(self, doubtful: Sequence[PageObject], objects: Sequence[PageObject]) -> set[int]:
        """Text that seems to show in part is tried again, since that ink may have been a neighbour's."""
        blank = self._without_effect(doubtful, objects)
        partly_shown = self._partly_shown(blank, doubtful)
        return blank | self._without_effect(partly_shown, objects)

    def _partly_shown(self, blank: set[int], objects: Sequence[PageObject]) -> list[PageObject]:
        owners = {self._glyphs[at].owner for at in blank}
        mixed = {owner for owner in owners if not blank.issuperset(self._places[owner])}
        return [item for item in objects if address(item.handle) in mixed]

    def _without_effect(self, doubtful: Sequence[PageObject], objects: Sequence[PageObject]) -> set[int]:
        """The glyphs that change nothing, whether they are taken off the page or put on it alone."""
        texts = [item for item in doubtful if address(item.handle) in self._places]
        if not texts:
            return set()
        # pdfium gives no glyphs for text that is printed again in the same place, so it goes with its first printing.
        repeats = [
            item for item in objects if item.kind == raw.FPDF_PAGEOBJ_TEXT and address(item.handle) not in self._places
        ]
        bounds = [item.bounds for item in texts]
        canvas = Canvas(self._page, bounds)
        # Decoding pictures takes most of the time, so those that lie elsewhere are not drawn.
        pictures = [item for item in objects if item.kind == raw.FPDF_PAGEOBJ_IMAGE]
        near = {address(item.handle) for item in touching(pictures, bounds)}
        far = [item for item in pictures if address(item.handle) not in near]
        whole, bare = canvas.render(far), canvas.render([*far, *texts, *repeats])
        layers = _layers(texts, canvas)
        if len(layers) == 1:
            return self._unchanged(texts, canvas, differences(whole, bare))
        blank: set[int] = set()
        for layer in layers:
            unchanged = self._unchanged(layer, canvas, differences(whole, canvas.render([*far, *layer, *repeats])))
            if unchanged:  # it may only lie under another printing of itself
                others = far + [item for other in layers if other is not layer for item in other]
                blank |= unchanged & self._unchanged(layer, canvas, differences(bare, canvas.render(others)))
        return blank

    def pictured(self, blank: set[int], objects: Sequence[PageObject]) -> set[int]:
        """Where a line runs on under a picture that has detail there, the picture may well show its words.

        Flattening a page's transparency turns patches of it into pictures, text and all.
        """
        pictures = [item.bounds for item in objects if item.kind == raw.FPDF_PAGEOBJ_IMAGE]
        lines = touching(self._partly_shown(blank, objects), pictures)
        if not lines:
            return set()
        canvas = Canvas(self._page, [item.bounds for item in lines])
        pixels = canvas.render([item for item in objects if item.kind == raw.FPDF_PAGEOBJ_TEXT])
        boxes = ((at, box) for at, box in self._boxes(lines) if at in blank)
        return {at for at, box in boxes if not is_flat(pixels[canvas.place(_above_baseline(box, self._glyphs[at]))])}

    def blotted_out(self, ocr: Sequence[PageObject], objects: Sequence[PageObject]) -> set[int]:
        """The OCR text whose place on the scan is under a plain box."""
        if not ocr:
            return set()
        boxes = [item.bounds for item in objects if item.is_plain_path] + list(covering_annotations(self._page))
        texts = touching(ocr, boxes)
        if not texts:
            return set()
        canvas = Canvas(self._page, [item.bounds for item in texts])
        pixels = canvas.render()
        return {at for at, box in self._boxes(texts, is_loose=True) if is_flat(pixels[canvas.place(_middle(box))])}

    def _unchanged(self, texts: Sequence[PageObject], canvas: Canvas, changes: Pixels) -> set[int]:
        found = set()
        for at, box in self._boxes(texts):
            glyph = self._glyphs[at]
            faintest = FAINTEST * min(1, glyph.type.size / _SOLID_SIZE) ** 2
            # A glyph has no shape if its font is neither in the file nor installed.
            has_shape = min(box[2] - box[0], box[3] - box[1]) > glyph.type.size / 50
            if has_shape and changes[canvas.place(_above_baseline(box, glyph))].max(initial=0) <= faintest:
                found.add(at)
        return found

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
    if not glyph.text.isalnum():
        return box
    left, bottom, right, top = upright(box, glyph.type.turn)
    bottom = max(bottom, min(-glyph.y + 1, (bottom + top) / 2))
    return upright((left, bottom, right, top), -glyph.type.turn % 4)


def _middle(rect: Rect) -> Rect:
    """Without its edges, where neighbouring letters and lines reach in."""
    left, bottom, right, top = rect
    edge = min(right - left, top - bottom) / 3
    return left + edge, bottom + edge, right - edge, top - edge
