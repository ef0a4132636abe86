"""Render part of a page with and without some of its text, to see where that text leaves ink."""

import math
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import PdfBitmap, raw

from kb.read.colours import FAINTEST
from kb.read.pdf.objects import PageObject, Rect

_SCALE = 2  # pixels to a point
_LONGEST_SIDE = 3000  # pixels, whatever size a page says that it has

Pixels = NDArray[np.uint8]


class Canvas:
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
        return _from(rows, self._rows.start), _from(columns, self._columns.start)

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


def differences(one: Pixels, other: Pixels) -> Pixels:
    """For each channel of each pixel."""
    return np.maximum(one, other) - np.minimum(one, other)


def is_flat(pixels: Pixels) -> bool:
    return bool(not pixels.size or differences(pixels, pixels[0, 0]).max() <= FAINTEST)


def _from(span: slice, origin: int) -> slice:
    return slice(max(span.start - origin, 0), max(span.stop - origin, 0))


def _set_active(objects: Sequence[PageObject], is_active: bool) -> None:
    for item in objects:
        raw.FPDFPageObj_SetIsActive(item.handle, is_active)
