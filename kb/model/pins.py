"""Pins: the names of a document's versions in addresses, as the "2" in /r/ID@2."""

import re
from collections.abc import Iterable
from itertools import chain, count

_UNSAFE = re.compile(r"[^\w.+,'() -]+|\.{2,}")
_FILE_ENDING = re.compile(r"\.(?=[A-Za-z]{2,}$)")
_MARKED = re.compile(r"(.+)(~[0-9a-f]{6})")


def as_pin(label: str) -> str:
    """The label as part of an address, and of a file's name on any system. Empty if nothing of it can be used."""
    safe = _UNSAFE.sub("-", label).strip(". -")
    return _FILE_ENDING.sub("-", safe)  # "/r/ID@1.json" is the JSON of version 1


def pins_for(label: str, content_hash: str, taken: Iterable[str]) -> list[str]:
    """The pins for a version with this label, the usual one first. If the label is taken, its hash sets it apart."""
    folded = {pin.casefold() for pin in taken}
    pin = as_pin(label) or content_hash
    if pin.casefold() not in folded:
        return [pin, label]
    with_hash = f"{pin}-{content_hash[:4]}"
    candidates = chain([with_hash], (f"{with_hash}-{number}" for number in count(2)))
    return [next(candidate for candidate in candidates if candidate not in folded)]


def text_mark(text_hash: str) -> str:
    """What follows the version in the pinned link of a ruling's second or later text. No pin has a tilde."""
    return f"~{text_hash[:6]}"


def split_pin(pin: str) -> tuple[str, str]:
    """Split "2~1a2b3c" into the version and the text's mark, which may be empty."""
    marked = _MARKED.fullmatch(pin)
    return (marked[1], marked[2]) if marked else (pin, "")
