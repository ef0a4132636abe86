"""Know a file that was caught while it was being copied. Only text can be read at all in that state."""

import time
from pathlib import Path

_ENDINGS = tuple(ending.encode() for ending in ("\n", "\r", ".", "?", "!", ")", '"', "”", ">", "|", "]", "}", "。"))
_LONGEST_EDIT = 40  # bytes. Less than this may have been typed at the end of the last line
_LONGEST_PAUSE = 30  # seconds


def stops_short(content: bytes) -> bool:
    return not content.endswith(_ENDINGS)


def is_cut_from(part: bytes, whole: bytes) -> bool:
    """Whether `part` is the beginning of `whole`, and stops in the middle of a sentence."""
    return len(whole) - len(part) > _LONGEST_EDIT and stops_short(part) and whole.startswith(part)


def was_still_growing(copy: Path, whole: bytes) -> bool:
    """Whether this copy was archived a moment ago, and is only the beginning of what the file has now."""
    return time.time() - copy.stat().st_mtime < _LONGEST_PAUSE and whole.startswith(copy.read_bytes())
