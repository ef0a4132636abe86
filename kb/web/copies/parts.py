"""Cut a game's copy into parts, so that a browser can show progress and resume a download.

A part's name is its number and the hash of its bytes. `static/worker/downloading.js` checks each part against its
name and joins those of one list, so it can never mix two versions.
"""

import hashlib
import json
import re
from collections.abc import Iterator

from kb.web.copies.snapshot import BINARY, JSON, TEXT, File
from kb.web.request import Response

_SIZE = 50_000  # bytes
_NUMBER = re.compile(r"[0-9]{1,6}(?=-)")


def files(game: str, copy: Response) -> Iterator[File]:
    """The parts and their list, for a static site."""
    parts = _all_parts(copy)
    for name, part in parts.items():
        yield f"/offline/{game}/parts/{name}.bin", Response(part, content_type=BINARY)
    yield f"/offline/{game}/copy.json", _list(parts)


def pick(copy: Response, name: str | None) -> Response:
    """The part of that name, or with no name the list of parts."""
    if name is None:
        return _list(_all_parts(copy))
    if number := _NUMBER.match(name):
        found, part = _part(_bytes(copy), int(number[0]))
        if part and found == name:
            return Response(part, content_type=BINARY)
    return Response("The game’s present copy has no such part.", 404, TEXT)


def _list(parts: dict[str, bytes]) -> Response:
    return Response(json.dumps({"parts": list(parts)}), content_type=JSON)


def _all_parts(copy: Response) -> dict[str, bytes]:
    whole = _bytes(copy)
    parts = (_part(whole, number) for number in range(len(whole) // _SIZE + 1))
    return {name: part for name, part in parts if part}


def _part(whole: bytes, number: int) -> tuple[str, bytes]:
    part = whole[number * _SIZE : (number + 1) * _SIZE]
    return f"{number}-{hashlib.sha256(part).hexdigest()[:16]}", part


def _bytes(copy: Response) -> bytes:
    return copy.body.encode() if isinstance(copy.body, str) else copy.body
