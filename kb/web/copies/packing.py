"""Make a game's search data and saved copy several times smaller: store each distinct line once, and compress."""

import zlib
from base64 import b64encode
from collections import defaultdict
from itertools import count

from pydantic_core import to_json


def compressed(data: object) -> bytes:
    """Encode data as JSON and zlib. `static/worker/downloading.js` undoes it."""
    return zlib.compress(to_json(data))


def packed(data: object) -> str:
    """The same in base64, since a saved copy holds only text. `static/copy/unpack.js` undoes it."""
    return b64encode(compressed(data)).decode()


class Lines:
    """Stores many pages as one list of distinct lines. Pages share most lines, but too far apart for zlib to notice."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)

    def pack(self, text: str) -> list[int]:
        """Return the text as the numbers of its lines, adding any new ones to the list."""
        return list(map(self._numbers.__getitem__, text.split("\n")))

    def as_json(self) -> list[str]:
        return list(self._numbers)
