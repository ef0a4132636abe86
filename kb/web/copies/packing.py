"""Compress a text with zlib and base64, which makes a game's search data and saved copy several times smaller.

`static/copy/unpack.js` unpacks the search data, and `static/service-worker.js` the saved copy.
"""

import zlib
from base64 import b64encode


def packed(text: str) -> str:
    return b64encode(zlib.compress(text.encode())).decode()
