"""Find the text on a page that may be invisible. Rendering is slow, so only this text is rendered to make sure."""

import ctypes
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from kb.read.colours import WHITE, Rgb, are_alike
from kb.read.pdf.objects import RECTANGLE_SEGMENTS, PageObject, Rect, annotations, colour_of, draw_mode

_THINNEST_COVER = 3  # points; anything thinner is a rule
_MOST_PAIRS = 20_000_000  # of text and shapes. With more, it is quicker to render
_COVERING_ANNOTATIONS = (
    raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_POLYGON, raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_LINE,
    raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_REDACT,
)  # fmt: skip


class _Shape(NamedTuple):
    """Something that could cover text or lie behind it."""

    order: int  # of painting
    bounds: Rect
    colour: Rgb | None = None
    is_solid: bool = False  # it fills its bounds, so that what was painted there before doesn't matter


def suspects(page: Any, objects: Sequence[PageObject]) -> list[PageObject]:
    """Text with something painted over it, with a like colour behind it, or that is painted in an unusual way."""
    texts = {order: item for order, item in enumerate(objects) if item.kind == raw.FPDF_PAGEOBJ_TEXT}
    shapes = [_Shape(-1, page.get_bbox(), WHITE), *_shapes(objects)]
    shapes += [_Shape(len(objects), rect) for rect in covering_annotations(page)]
    if not texts or len(texts) * len(shapes) > _MOST_PAIRS:
        return list(texts.values())
    rows = _overlaps([text.bounds for text in texts.values()], [shape.bounds for shape in shapes])
    return [
        text
        for (order, text), row in zip(texts.items(), rows, strict=True)
        if _is_unusual(text) or _may_be_invisible(order, text, [shapes[at] for at in np.flatnonzero(row)])
    ]


def _may_be_invisible(order: int, text: PageObject, shapes: Sequence[_Shape]) -> bool:
    """Whether a shape is painted over the text, or one of its colour shows behind it."""
    ink = _colour(text)
    for shape in reversed(shapes):
        if shape.order > order or are_alike(ink, shape.colour):
            return True
        if shape.is_solid and _contains(shape.bounds, text.bounds):
            break
    return False


def _contains(outer: Rect, inner: Rect) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and outer[2] >= inner[2] and outer[3] >= inner[3]


def touching(items: Sequence[PageObject], rects: Sequence[Rect]) -> list[PageObject]:
    """The items that overlap any of the rectangles, or all of them if there are too many to compare."""
    if len(items) * len(rects) > _MOST_PAIRS:
        return list(items)
    rows = _overlaps([item.bounds for item in items], rects)
    return [item for item, row in zip(items, rows, strict=True) if row.any()]


def _overlaps(rows: Sequence[Rect], columns: Sequence[Rect]) -> NDArray[np.bool_]:
    """For each pair of rectangles, whether they overlap."""
    left, bottom, right, top = np.array(rows).reshape(-1, 4).T[:, :, np.newaxis]
    others = np.array(columns).reshape(-1, 4).T
    found: NDArray[np.bool_] = (left < others[2]) & (right > others[0]) & (bottom < others[3]) & (top > others[1])
    return found


def covering_annotations(page: Any) -> Iterator[Rect]:
    rect = raw.FS_RECTF()
    for note in annotations(page):
        if raw.FPDFAnnot_GetSubtype(note) in _COVERING_ANNOTATIONS and raw.FPDFAnnot_GetRect(note, rect):
            xs, ys = (rect.left, rect.right), (rect.bottom, rect.top)
            yield min(xs), min(ys), max(xs), max(ys)


def _shapes(objects: Sequence[PageObject]) -> Iterator[_Shape]:
    for order, item in enumerate(objects):
        left, bottom, right, top = item.bounds
        if item.kind == raw.FPDF_PAGEOBJ_TEXT or min(right - left, top - bottom) < _THINNEST_COVER:
            continue
        if item.kind != raw.FPDF_PAGEOBJ_PATH:
            yield _Shape(order, item.bounds, is_solid=True)
        elif draw_mode(item.handle)[0]:
            is_solid = item.is_plain_path and not raw.FPDFPageObj_HasTransparency(item.handle)
            yield _Shape(order, item.bounds, _colour(item), is_solid)
        elif _stroke_width(item) >= _THINNEST_COVER:
            yield _Shape(order, item.bounds, _colour(item, is_stroke=True))


def _colour(item: PageObject, is_stroke: bool = False) -> Rgb | None:
    colour = colour_of(item.handle, is_stroke)
    return colour[:3] if colour else None


def _stroke_width(path: PageObject) -> float:
    width, matrix = ctypes.c_float(), raw.FS_MATRIX()
    raw.FPDFPageObj_GetStrokeWidth(path.handle, width)
    raw.FPDFPageObj_GetMatrix(path.handle, matrix)
    return float(width.value * abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5)


def _is_unusual(text: PageObject) -> bool:
    """Whether text is painted in a way that may hide it. Any form may be in a hidden layer: pdfium doesn't say."""
    return bool(
        text.is_in_form
        or raw.FPDFTextObj_GetTextRenderMode(text.handle) != raw.FPDF_TEXTRENDERMODE_FILL
        or raw.FPDFPageObj_HasTransparency(text.handle)
        or _may_be_clipped(text)
        or _is_in_layer(text)
    )


def _may_be_clipped(text: PageObject) -> bool:
    clip = raw.FPDFPageObj_GetClipPath(text.handle)
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        count = raw.FPDFClipPath_CountPathSegments(clip, path)
        corners = set()
        for segment in range(count if count <= RECTANGLE_SEGMENTS else 0):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, segment), x, y)
            corners.add((x.value, y.value))
        xs, ys = {x for x, _ in corners}, {y for _, y in corners}
        is_rectangle = (len(corners), len(xs), len(ys)) == (4, 2, 2)
        if not is_rectangle or not _contains((min(xs), min(ys), max(xs), max(ys)), text.bounds):
            return True
    return False


def _is_in_layer(text: PageObject) -> bool:
    name, length = (raw.FPDF_WCHAR * 3)(), ctypes.c_ulong()
    for index in range(raw.FPDFPageObj_CountMarks(text.handle)):
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(text.handle, index), name, 2 * len(name), length)
        if bytes(name).decode("utf-16-le", errors="ignore") == "OC\0":
            return True
    return False
