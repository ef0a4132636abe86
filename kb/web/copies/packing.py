"""Make a game's search data and saved copy several times smaller: store each distinct line once, and compress."""

import zlib
from base64 import b64encode


def packed(text: str) -> str:
    """Compress a text with zlib and base64. `static/copy/unpack.js` and `static/worker/downloading.js` undo it."""
    return b64encode(zlib.compress(text.encode())).decode()


class Lines:
    """Stores many pages as one list of distinct lines. Pages share most lines, but too far apart for zlib to notice."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def pack(self, text: str) -> list[int]:
        """Return the text as the numbers of its lines, adding any new ones to the list."""
        return [self._numbers.setdefault(line, len(self._numbers)) for line in text.split("\n")]

    def as_json(self) -> list[str]:
        return list(self._numbers)
