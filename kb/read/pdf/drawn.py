"""The level lines that are drawn on a page, and the boxes that its annotations strike out."""

import ctypes
import math
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, raw

_THICKEST = 5  # points
_TOUCHING = 1  # points
_MOST_SEGMENTS = 6  # of a line or a rectangle; a path with more is a picture
_DEEPEST = 4  # forms within forms


class Box(NamedTuple):
    """`y` is its middle, and grows down the page."""

    y: float
    left: float
    right: float
    height: float


def level_lines(page: Any) -> list[Box]:
    """From the top down. Pieces that touch are one line, since borders are often drawn a cell at a time."""
    objects = (raw.FPDFPage_GetObject(page.raw, at) for at in range(raw.FPDFPage_CountObjects(page.raw)))
    pieces = sorted(piece for piece in _pieces(objects, PdfMatrix(), 0) if math.isfinite(sum(piece)))
    lines: list[Box] = []
    for _, level in groupby(pieces, key=lambda piece: round(piece.y * 2)):
        first, *others = sorted(level, key=lambda piece: piece.left)
        lines.append(first)
        for piece in others:
            if piece.left - lines[-1].right < _TOUCHING:
                lines[-1] = lines[-1]._replace(right=max(piece.right, lines[-1].right))
            else:
                lines.append(piece)
    return sorted(lines)


def _pieces(objects: Iterator[Any], matrix: Any, depth: int) -> Iterator[Box]:
    bounds = [ctypes.c_float() for _ in range(4)]
    fills, strokes, own = ctypes.c_int(), ctypes.c_int(), raw.FS_MATRIX()
    for item in objects:
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST and raw.FPDFPageObj_GetMatrix(item, own):
            inner = (raw.FPDFFormObj_GetObject(item, at) for at in range(raw.FPDFFormObj_CountObjects(item)))
            yield from _pieces(inner, PdfMatrix.from_raw(own).multiply(matrix), depth + 1)
        if kind != raw.FPDF_PAGEOBJ_PATH or raw.FPDFPath_CountSegments(item) > _MOST_SEGMENTS:
            continue
        if not (raw.FPDFPageObj_GetBounds(item, *bounds) and raw.FPDFPath_GetDrawMode(item, fills, strokes)):
            continue
        edges = [bound.value for bound in bounds]
        left, bottom, right, top = matrix.on_rect(*edges) if depth else edges
        if right - left < 2 * min(top - bottom, _THICKEST) or not _is_inked(item, bool(strokes.value)):
            continue
        if top - bottom <= _THICKEST:
            yield Box(-(top + bottom) / 2, left, right, top - bottom)
        elif strokes.value:  # a frame, such as a cell's
            yield from (Box(-y, left, right, top - bottom) for y in (top, bottom))


def _is_inked(path: Any, is_stroked: bool) -> bool:
    """A clear or a white line is mostly there to hide something else."""
    colour = [ctypes.c_uint() for _ in range(4)]
    read = raw.FPDFPageObj_GetStrokeColor if is_stroked else raw.FPDFPageObj_GetFillColor
    return bool(read(path, *colour)) and colour[3].value > 64 and min(part.value for part in colour[:3]) < 240


def strike_annotations(page: Any) -> Iterator[Box]:
    """One box for each line of text that is marked."""
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        note = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            is_hidden = raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_HIDDEN
            if raw.FPDFAnnot_GetSubtype(note) != raw.FPDF_ANNOT_STRIKEOUT or is_hidden:
                continue
            for at in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                if raw.FPDFAnnot_GetAttachmentPoints(note, at, quad):
                    xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                    yield Box(-(max(ys) + min(ys)) / 2, min(xs), max(xs), max(ys) - min(ys))
        finally:
            raw.FPDFPage_CloseAnnot(note)
