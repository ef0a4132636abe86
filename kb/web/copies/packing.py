"""A large text, compressed and still a text. `static/copy/unpack.js` reads it.

A game's search data and its saved copy are several times smaller so. `static/worker/downloading.js` reads the copy.
"""

import zlib
from base64 import b64encode


def packed(text: str) -> str:
    return b64encode(zlib.compress(text.encode())).decode()
