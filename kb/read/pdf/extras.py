"""Report the words that a PDF holds outside its pages' text: comments, form fields, attachments and old revisions."""

import ctypes
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import pypdfium2
from pypdfium2 import raw

from kb.model import Block
from kb.read.left_out import ATTACHMENT, COMMENT, EARLIER_REVISION, FORM_FIELD, left_out
from kb.read.limits import MOST_PAGES
from kb.read.pdf.objects import annotations

# A link's text only describes it, and a pop-up repeats the comment that it belongs to.
_NO_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_MOST_REVISIONS = 10


def annotation_blocks(page: Any) -> Iterator[Block]:
    for note in annotations(page):
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind == raw.FPDF_ANNOT_FILEATTACHMENT:
            yield from left_out(ATTACHMENT, _string(note, b"Contents") or "unnamed")
        elif kind == raw.FPDF_ANNOT_WIDGET:
            if (value := _string(note, b"V")) != "Off":  # a box that is not ticked
                yield from left_out(FORM_FIELD, value)
        elif kind not in _NO_COMMENTS:
            yield from left_out(COMMENT, _string(note, b"Contents") or _string(note, b"RC"))


def attachment_blocks(pdf: Any) -> Iterator[Block]:
    for index in range(pdf.count_attachments()):
        attachment = raw.FPDFDoc_GetAttachment(pdf.raw, index)
        yield from left_out(ATTACHMENT, utf16(raw.FPDFAttachment_GetName, attachment) or "unnamed")


def revision_blocks(pdf: Any, content: bytes, lines: set[str]) -> Iterator[Block]:
    """Report the text of earlier revisions that is not among the current `lines`.

    An editor may save by appending to the file, which then keeps what was deleted.
    """
    ends = (ctypes.c_uint * raw.FPDF_GetTrailerEnds(pdf.raw, None, 0))()
    raw.FPDF_GetTrailerEnds(pdf.raw, ends, len(ends))
    deleted: dict[str, None] = {}
    for end in ends[:-1][:_MOST_REVISIONS]:
        # The first part of a linearised file is not a revision, and does not open.
        with suppress(pypdfium2.PdfiumError), pypdfium2.PdfDocument(content[:end]) as earlier:
            for index in range(min(len(earlier), MOST_PAGES)):
                with closing(earlier[index]) as page:
                    deleted |= dict.fromkeys(line for line in text_lines(page.get_textpage()) if line not in lines)
    yield from left_out(EARLIER_REVISION, " ".join(deleted))


def text_lines(text_page: Any) -> list[str]:
    return str(text_page.get_text_range()).splitlines()


def _string(annotation: Any, key: bytes) -> str:
    return utf16(raw.FPDFAnnot_GetStringValue, annotation, key)


def utf16(read: Any, *arguments: Any) -> str:
    """Call a pdfium function that fills a buffer with UTF-16 and returns its size, and decode the result."""
    size = read(*arguments, None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2))()
    read(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", errors="ignore").rstrip("\0")
