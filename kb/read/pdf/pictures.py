"""Make a picture of a passage as its publisher printed it."""

import io
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import pypdfium2
from PIL import Image

from kb.errors import KbError
from kb.read.pdf.locate import Box, Character, regions
from kb.read.pdf.pages import PDFIUM

_MOST_PASSAGE_PAGES = 4
_SCALE = 2.5  # pixels to a point
_LONGEST_SIDE = 3000  # pixels, whatever size a page says that it has
_MOST_CHARACTERS = 30_000  # on a page
_MARGIN = (7, 2)  # points beside a region, and above and below it
_GAP = 12  # pixels between two regions
_GAP_COLOUR = "#85859c"
_GRID = 100_000  # pdfium converts positions only to whole pixels, so it is given a very fine grid


def picture(content: bytes, page: int, heading: str, paragraphs: Sequence[str]) -> bytes:
    """A WebP of the passage that begins on that page, its parts one below another, or else of the whole page."""
    with PDFIUM:
        try:
            with pypdfium2.PdfDocument(content) as pdf:
                parts = _parts(pdf, page, _locate(pdf, page, heading, paragraphs))
        except pypdfium2.PdfiumError as error:
            raise KbError("That page of the PDF can't be drawn.") from error
    size = max(part.width for part in parts), sum(part.height + _GAP for part in parts) - _GAP
    sheet, top = Image.new("RGB", size, "white"), 0
    for part in parts:
        sheet.paste(part, (0, top))
        sheet.paste(_GAP_COLOUR, (0, top + part.height + _GAP // 3, sheet.width, top + part.height + 2 * _GAP // 3))
        top += part.height + _GAP
    sheet.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE * _MOST_PASSAGE_PAGES))
    written = io.BytesIO()
    sheet.save(written, "WEBP", quality=80, method=1)
    return written.getvalue()


def _locate(pdf: Any, first: int, heading: str, paragraphs: Sequence[str]) -> list[Box]:
    """The passage's boxes. A further page is read only if the passage does not end on those before it."""
    characters: list[Character] = []
    for number in range(first, min(first + _MOST_PASSAGE_PAGES, len(pdf) + 1)):
        with closing(pdf[number - 1]) as page:
            characters += _characters(page, number)
        if found := regions(characters, heading, paragraphs):
            return found
    return []


def _characters(page: Any, number: int) -> Iterator[Character]:
    """A page's characters, with their boxes in points on the page as it is cropped and rotated."""
    text, (width, height) = page.get_textpage(), page.get_size()
    places = pypdfium2.PdfPosConv(page, (0, 0, _GRID, _GRID, 0))
    for index in range(min(text.count_chars(), _MOST_CHARACTERS)):
        character = chr(min(pypdfium2.raw.FPDFText_GetUnicode(text.raw, index), 0x10FFFF))
        if character.isspace():
            continue
        left, bottom, right, top = text.get_charbox(index, loose=True)
        xs, ys = zip(places.to_bitmap(left, top), places.to_bitmap(right, bottom), strict=True)
        if min(xs) >= 0 and min(ys) >= 0 and max(xs) <= _GRID and max(ys) <= _GRID:
            across, down = width / _GRID, height / _GRID
            yield Character(character, Box(number, min(xs) * across, min(ys) * down, max(xs) * across, max(ys) * down))


def _parts(pdf: Any, first: int, boxes: Sequence[Box]) -> list[Image.Image]:
    drawn = {number: _render_page(pdf, number) for number in {box.page for box in boxes} or {first}}
    if not boxes:
        return [drawn[first][0]]
    parts = []
    beside, above = _MARGIN
    for box in boxes:
        image, scale = drawn[box.page]
        left, top = max(0, (box.left - beside) * scale), max(0, (box.top - above) * scale)
        right, bottom = min(image.width, (box.right + beside) * scale), min(image.height, (box.bottom + above) * scale)
        parts.append(image.crop((left, top, right, bottom)))
    return parts


def _render_page(pdf: Any, number: int) -> tuple[Image.Image, float]:
    """The page's image, and its scale in pixels to a point."""
    with closing(pdf[number - 1]) as page:
        scale = min(_SCALE, _LONGEST_SIDE / max(page.get_size()))
        # Closed here, while the lock is held, and not whenever it is collected.
        with closing(page.render(scale=scale)) as bitmap:
            return bitmap.to_pil().convert("RGB"), scale
