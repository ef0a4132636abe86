"""Find the glyphs that leave no ink, by rendering their page with and without them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import PdfBitmap, raw

from kb.read.colours import LEAST_CONTRAST
from kb.read.pdf.glyphs import Glyph
from kb.read.pdf.objects import PageObject, Rect, address, upright
from kb.read.pdf.suspects import covering_annotations, touching

_MOST_LAYERS = 4  # of text printed over other text
_SOLID_SIZE = 8  # points. The strokes of smaller type are thinner than a pixel, and so come out paler
_SCALE = 2  # pixels to a point
_LONGEST_SIDE = 3000  # pixels, whatever size a page says that it has

Pixels = NDArray[np.uint8]


class _Canvas:
    """The part of a page that holds these rectangles, drawn as if the page were not rotated."""

    def __init__(self, page: Any, rects: Sequence[Rect]) -> None:
        self._page = page
        self._page_left, page_bottom, page_right, self._page_top = page.get_bbox()
        width, height = page_right - self._page_left, self._page_top - page_bottom
        self._scale = min(_SCALE, _LONGEST_SIDE / max(width, height, 1))
        self._page_size = round(width * self._scale), round(height * self._scale)
        lefts, bottoms, rights, tops = zip(*rects, strict=True)
        self._rows, self._columns = self._on_page((min(lefts), min(bottoms), max(rights), max(tops)))
        self.shape = max(self._rows.stop - self._rows.start, 1), max(self._columns.stop - self._columns.start, 1)

    def place(self, rect: Rect) -> tuple[slice, slice]:
        """The rows and columns of a rectangle's pixels."""
        rows, columns = self._on_page(rect)
        return _relative_to(rows, self._rows.start), _relative_to(columns, self._columns.start)

    def render(self, without: Sequence[PageObject] = ()) -> Pixels:
        height, width = self.shape
        unrotate = -self._page.get_rotation() // 90 % 4
        with closing(PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRx)) as bitmap:
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
            _set_active(without, False)
            origin = -self._columns.start, -self._rows.start
            raw.FPDF_RenderPageBitmap(bitmap.raw, self._page.raw, *origin, *self._page_size, unrotate, raw.FPDF_ANNOT)
            _set_active(without, True)
            return np.array(bitmap.to_numpy(), np.uint8)

    def _on_page(self, rect: Rect) -> tuple[slice, slice]:
        left, bottom, right, top = rect
        width, height = self._page_size
        rows = self._pixels(self._page_top - top, self._page_top - bottom, height)
        return rows, self._pixels(left - self._page_left, right - self._page_left, width)

    def _pixels(self, start: float, end: float, size: int) -> slice:
        first, last = min(size, max(0, start * self._scale)), min(size, max(0, end * self._scale))
        return slice(math.floor(first), math.ceil(last))


def _differences(one: Pixels, other: Pixels) -> Pixels:
    """The absolute difference in each channel of each pixel."""
    return np.maximum(one, other) - np.minimum(one, other)


def _is_flat(pixels: Pixels) -> bool:
    """Whether the pixels are all of one colour."""
    return bool(not pixels.size or _differences(pixels, pixels[0, 0]).max() <= LEAST_CONTRAST)


def _relative_to(span: slice, origin: int) -> slice:
    return slice(max(span.start - origin, 0), max(span.stop - origin, 0))


def _set_active(objects: Sequence[PageObject], is_active: bool) -> None:
    for item in objects:
        raw.FPDFPageObj_SetIsActive(item.handle, is_active)


class Ink:
    """Tests one page's text by rendering it. `places` has the glyph indexes of each text object, by its address."""

    def __init__(self, page: Any, text_page: Any, glyphs: Sequence[Glyph], places: dict[int, list[int]]) -> None:
        self._page, self._text_page, self._glyphs, self._places = page, text_page, glyphs, places

    def invisible(self, doubtful: Sequence[PageObject], objects: Sequence[PageObject]) -> set[int]:
        """The glyphs that leave no ink. Partly visible text is tested again, since its ink may be a neighbour's."""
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
        canvas = _Canvas(self._page, bounds)
        # Decoding pictures takes most of the time, so those that lie elsewhere are not drawn.
        pictures = [item for item in objects if item.kind == raw.FPDF_PAGEOBJ_IMAGE]
        near = {address(item.handle) for item in touching(pictures, bounds)}
        far = [item for item in pictures if address(item.handle) not in near]
        whole, bare = canvas.render(far), canvas.render([*far, *texts, *repeats])
        layers = _layers(texts, canvas)
        if len(layers) == 1:
            return self._unchanged(texts, canvas, _differences(whole, bare))
        blank: set[int] = set()
        for layer in layers:
            unchanged = self._unchanged(layer, canvas, _differences(whole, canvas.render([*far, *layer, *repeats])))
            if unchanged:  # it may only lie under another printing of itself
                others = far + [item for other in layers if other is not layer for item in other]
                blank |= unchanged & self._unchanged(layer, canvas, _differences(bare, canvas.render(others)))
        return blank

    def shown_by_picture(self, blank: set[int], objects: Sequence[PageObject]) -> set[int]:
        """The blank glyphs that a picture probably shows: their line runs on under it, and it has detail there.

        Flattening a page's transparency turns patches of it into pictures, text and all.
        """
        pictures = [item.bounds for item in objects if item.kind == raw.FPDF_PAGEOBJ_IMAGE]
        lines = touching(self._partly_shown(blank, objects), pictures)
        if not lines:
            return set()
        canvas = _Canvas(self._page, [item.bounds for item in lines])
        pixels = canvas.render([item for item in objects if item.kind == raw.FPDF_PAGEOBJ_TEXT])
        boxes = ((at, box) for at, box in self._boxes(lines) if at in blank)
        return {at for at, box in boxes if not _is_flat(pixels[canvas.place(_above_baseline(box, self._glyphs[at]))])}

    def blotted_out(self, ocr: Sequence[PageObject], objects: Sequence[PageObject]) -> set[int]:
        """The OCR glyphs whose place on the scan is covered by a plain box."""
        if not ocr:
            return set()
        boxes = [item.bounds for item in objects if item.is_plain_path] + list(covering_annotations(self._page))
        texts = touching(ocr, boxes)
        if not texts:
            return set()
        canvas = _Canvas(self._page, [item.bounds for item in texts])
        pixels = canvas.render()
        return {at for at, box in self._boxes(texts, is_loose=True) if _is_flat(pixels[canvas.place(_middle(box))])}

    def _unchanged(self, texts: Sequence[PageObject], canvas: _Canvas, changes: Pixels) -> set[int]:
        found = set()
        for at, box in self._boxes(texts):
            glyph = self._glyphs[at]
            faintest = LEAST_CONTRAST * min(1, glyph.type.size / _SOLID_SIZE) ** 2
            # A glyph has no shape if its font is neither in the file nor installed.
            has_shape = min(box[2] - box[0], box[3] - box[1]) > glyph.type.size / 50
            if has_shape and changes[canvas.place(_above_baseline(box, glyph))].max(initial=0) <= faintest:
                found.add(at)
        return found

    def _boxes(self, texts: Sequence[PageObject], is_loose: bool = False) -> Iterator[tuple[int, Rect]]:
        for item in texts:
            for at in self._places[address(item.handle)]:
                yield at, self._text_page.get_charbox(self._glyphs[at].char_index, loose=is_loose)


def _layers(texts: Sequence[PageObject], canvas: _Canvas) -> list[list[PageObject]]:
    """Split text into groups without overlaps, or new words over a white box would make the old ones seem visible."""
    depths = np.zeros(canvas.shape, np.uint8)
    layers: dict[int, list[PageObject]] = defaultdict(list)
    for item in texts:
        depth = min(int(depths[canvas.place(_middle(item.bounds))].max(initial=0)), _MOST_LAYERS - 1)
        depths[canvas.place(item.bounds)] = depth + 1
        layers[depth].append(item)
    return list(layers.values())


def _above_baseline(box: Rect, glyph: Glyph) -> Rect:
    """A letter's box without its descender, since the tail of a "g" may stick out from under a cover."""
    if not glyph.text.isalnum():
        return box
    left, bottom, right, top = upright(box, glyph.type.turn)
    bottom = max(bottom, min(-glyph.y + 1, (bottom + top) / 2))
    return upright((left, bottom, right, top), -glyph.type.turn % 4)


def _middle(rect: Rect) -> Rect:
    """A rectangle without its edges, where neighbouring letters and lines reach in."""
    left, bottom, right, top = rect
    edge = min(right - left, top - bottom) / 3
    return left + edge, bottom + edge, right - edge, top - edge
