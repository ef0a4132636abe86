"""Know a file that was caught while it was being copied."""

import io
import time
import zipfile
from contextlib import suppress
from pathlib import Path

from kb.errors import CutShortError
from kb.read import format_of_name
from kb.read.limits import MOST_BYTES

_ENDINGS = tuple(ending.encode() for ending in ("\n", "\r", ".", "?", "!", ")", '"', "”", ">", "|", "]", "}", "。"))
_LONGEST_EDIT = 40  # bytes. Less than this may have been typed at the end of the last line
_LONGEST_PAUSE = 30  # seconds
_PDF_TAIL = 2_048  # bytes in which its end mark lies
_UNFILLED = bytes(16)  # some programs give a file its whole size first, and fill it in later


def check_is_whole(path: Path) -> None:
    """Before it is read: PDFium and an HTML parser would make the best of half a file."""
    with suppress(OSError):  # reading it has the words for that
        if path.stat().st_size <= MOST_BYTES and _lacks_its_end(path.name, path.read_bytes()):
            raise CutShortError(f"{path}: it is {'cut short' if path.stat().st_size else 'empty'}.")


def is_part_of_pdf(content: bytes) -> bool:
    return content.startswith(b"%PDF-") and b"%%EOF" not in content.rstrip(b"\0")[-_PDF_TAIL:]


def is_open_page(content: bytes) -> bool:
    lower = content.lower()
    return (b"<html" in lower or lower.lstrip().startswith(b"<!doctype")) and b"</html>" not in lower


def stops_earlier(name: str, content: bytes, before: bytes) -> bool:
    """Whether a file's next version lacks the proper end that the one `before` had."""
    if format_of_name(name) == ".html":
        return is_open_page(content) and b"</html>" in before.lower()
    is_prose = format_of_name(name) in (".txt", ".md")
    return is_prose and len(content) < len(before) and stops_short(content) and not stops_short(before.rstrip())


def _lacks_its_end(name: str, content: bytes) -> bool:
    if content.startswith(b"%PDF-"):
        return is_part_of_pdf(content)
    if content.startswith(b"PK\x03\x04"):
        return not zipfile.is_zipfile(io.BytesIO(content))
    if format_of_name(name) == ".html" and is_open_page(content):
        # A page may leave out its closing tags, but still ends with some tag or sentence.
        return stops_short(content.rstrip(b" \t"))
    return not content or (content.endswith(_UNFILLED) and format_of_name(name) is not None)


def stops_short(content: bytes) -> bool:
    return not content.endswith(_ENDINGS)


def is_cut_from(part: bytes, whole: bytes) -> bool:
    """Whether `part` is the beginning of `whole`, and stops in the middle of a sentence or of a page."""
    if not whole.startswith(part):
        return False
    is_cut_page = is_open_page(part) and not is_open_page(whole)
    return is_cut_page or (len(whole) - len(part) > _LONGEST_EDIT and stops_short(part))


def was_still_growing(copy: Path, whole: bytes) -> bool:
    """Whether this copy was archived a moment ago, and is only the beginning of what the file has now."""
    return time.time() - copy.stat().st_mtime < _LONGEST_PAUSE and whole.startswith(copy.read_bytes())
