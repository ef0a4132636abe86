"""Detect a truncated file by the structure of its file format. Plain prose has none, so its ending is not judged."""

import io
import zipfile
from pathlib import Path

from kb.errors import KbError
from kb.read.formats import HTML, PDF, format_of_name
from kb.read.limits import MOST_BYTES
from kb.read.unpacking import ZIP

_PDF_TAIL = 2_048  # a PDF's end mark lies within this many bytes of its end
_UNFILLED = bytes(16)  # some programs give a file its whole size first, and fill it in later
_PAGE_END = b"</html>"


def is_truncated(content: bytes) -> bool:
    """Whether this is a truncated PDF or Office file. Truncated JSON is refused later, when it is read."""
    if PDF.has_signature(content):
        return b"%%EOF" not in content.rstrip(b"\0")[-_PDF_TAIL:]
    return content.startswith(ZIP) and not zipfile.is_zipfile(io.BytesIO(content))


def check_is_whole(path: Path, version_before: Path | None) -> None:
    """Raise `KbError` for a truncated file. PDFium and the HTML parser would read half a file without complaint."""
    if path.stat().st_size > MOST_BYTES:
        return  # reading it names the limit
    content, file_format = path.read_bytes(), format_of_name(path.name)
    if is_truncated(content):
        is_cut = True
    elif file_format is HTML and version_before and _PAGE_END in version_before.read_bytes().lower():
        is_cut = b"<html" in content.lower() and _PAGE_END not in content.lower()
    else:
        is_cut = bool(file_format) and content.endswith(_UNFILLED)
    if is_cut:
        raise KbError(f"{path}: it is cut short. Copy it in again or, if it is whole, add it with `kb add`.")
