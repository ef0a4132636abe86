"""Find the horizontal lines drawn on a page, and the boxes that its annotations strike out."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from pypdfium2 import raw

from kb.read.pdf.objects import PageObject, annotations, colour_of, draw_mode, upright

_THICKEST = 5  # points
_TOUCHING = 1  # points


class DrawnBox(NamedTuple):
    """A horizontal line or box. `y` is its middle, and grows down the page."""

    y: float
    left: float
    right: float
    height: float


def horizontal_lines(objects: Sequence[PageObject], turn: int) -> list[DrawnBox]:
    """The lines that are horizontal for text at this many quarter turns, from the top down.

    Pieces that touch are one line, since borders are often drawn a cell at a time.
    """
    pieces = sorted(piece for piece in _pieces(objects, turn) if math.isfinite(sum(piece)))
    lines: list[DrawnBox] = []
    for _, level in groupby(pieces, key=lambda piece: round(piece.y * 2)):
        first, *others = sorted(level, key=lambda piece: piece.left)
        lines.append(first)
        for piece in others:
            if piece.left - lines[-1].right < _TOUCHING:
                lines[-1] = lines[-1]._replace(right=max(piece.right, lines[-1].right))
            else:
                lines.append(piece)
    return sorted(lines)


def _pieces(objects: Sequence[PageObject], turn: int) -> Iterator[DrawnBox]:
    for path in (item for item in objects if item.is_plain_path):
        left, bottom, right, top = upright(path.bounds, turn)
        _, is_stroked = draw_mode(path.handle)
        if right - left < 2 * min(top - bottom, _THICKEST) or not _is_visible(path, is_stroked):
            continue
        if top - bottom <= _THICKEST:
            yield DrawnBox(-(top + bottom) / 2, left, right, top - bottom)
        elif is_stroked:  # a frame, such as a cell's
            yield from (DrawnBox(-y, left, right, top - bottom) for y in (top, bottom))


def _is_visible(path: PageObject, is_stroked: bool) -> bool:
    """Whether a line shows. A transparent or white one is mostly there to hide something else."""
    colour = colour_of(path.handle, is_stroked)
    return colour is not None and colour[3] > 64 and min(colour[:3]) < 240


def strike_annotations(page: Any, turn: int) -> Iterator[DrawnBox]:
    """One box for each line of text that an annotation strikes out."""
    quad = raw.FS_QUADPOINTSF()
    for note in annotations(page):
        is_hidden = raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if raw.FPDFAnnot_GetSubtype(note) != raw.FPDF_ANNOT_STRIKEOUT or is_hidden:
            continue
        for at in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
            if raw.FPDFAnnot_GetAttachmentPoints(note, at, quad):
                xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                left, bottom, right, top = upright((min(xs), min(ys), max(xs), max(ys)), turn)
                yield DrawnBox(-(top + bottom) / 2, left, right, top - bottom)
