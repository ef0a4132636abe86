"""List the objects that a page paints, in order, and its annotations."""

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, raw

_DEEPEST = 15  # forms within forms
RECTANGLE_SEGMENTS = 6

Rect = tuple[float, float, float, float]  # left, bottom, right and top, before the page is rotated


class PageObject(NamedTuple):
    handle: Any
    kind: int
    bounds: Rect
    is_in_form: bool

    @property
    def is_plain_path(self) -> bool:
        """A line or a rectangle. A path with more segments is a drawing."""
        return bool(
            self.kind == raw.FPDF_PAGEOBJ_PATH and raw.FPDFPath_CountSegments(self.handle) <= RECTANGLE_SEGMENTS
        )


def page_objects(page: Any) -> list[PageObject]:
    """Text, paths, pictures and gradients, with those of each form XObject in its place."""
    handles = (raw.FPDFPage_GetObject(page.raw, at) for at in range(raw.FPDFPage_CountObjects(page.raw)))
    return list(_objects(handles, PdfMatrix(), 0))


def _objects(handles: Iterator[Any], matrix: Any, depth: int) -> Iterator[PageObject]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    form_matrix = raw.FS_MATRIX()
    for handle in handles:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            if raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top):
                bounds = left.value, bottom.value, right.value, top.value
                yield PageObject(handle, kind, matrix.on_rect(*bounds) if depth else bounds, depth > 0)
        elif depth < _DEEPEST and raw.FPDFPageObj_GetMatrix(handle, form_matrix):
            inner = (raw.FPDFFormObj_GetObject(handle, at) for at in range(raw.FPDFFormObj_CountObjects(handle)))
            yield from _objects(inner, PdfMatrix.from_raw(form_matrix).multiply(matrix), depth + 1)


def address(handle: Any) -> int:
    """A key for a pdfium object, since pdfium returns a new pointer for it each time."""
    return ctypes.addressof(handle.contents)


def colour_of(handle: Any, is_stroke: bool = False) -> tuple[int, int, int, int] | None:
    """Red, green, blue and opacity, from 0 to 255."""
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    read = raw.FPDFPageObj_GetStrokeColor if is_stroke else raw.FPDFPageObj_GetFillColor
    return (red.value, green.value, blue.value, alpha.value) if read(handle, red, green, blue, alpha) else None


def draw_mode(path: Any) -> tuple[bool, bool]:
    """Whether a path is filled, and whether it is stroked."""
    fills, strokes = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fills, strokes)
    return bool(fills.value), bool(strokes.value)


def annotations(page: Any) -> Iterator[Any]:
    """The page's annotations. Each handle is valid only until the next is asked for."""
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            yield annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def upright(rect: Rect, turn: int) -> Rect:
    """Rotate a rectangle with its page, so that text at this many quarter turns stands upright."""
    left, bottom, right, top = rect
    for _ in range(turn):
        left, bottom, right, top = bottom, -right, top, -left
    return left, bottom, right, top
