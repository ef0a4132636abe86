"""What stands for a version in an address."""

import re

_UNSAFE = re.compile(r"[^\w.+,'() -]+|\.{2,}")
_FILE_ENDING = re.compile(r"\.(?=[A-Za-z]{2,}$)")
_MARKED = re.compile(r"(.+)(~[0-9a-f]{6})")


def as_pin(label: str) -> str:
    """The label as part of an address, and of a file's name on any system. Empty if nothing of it can be used."""
    safe = _UNSAFE.sub("-", label).strip(". -")
    return _FILE_ENDING.sub("-", safe)  # "/r/ID@1.json" is the JSON of version 1


def text_mark(text_hash: str) -> str:
    """What follows the version in the pinned link of a ruling's second or later text. No pin has a tilde."""
    return f"~{text_hash[:6]}"


def split_pin(pin: str) -> tuple[str, str]:
    """The version, and the mark if there is one."""
    marked = _MARKED.fullmatch(pin)
    return (marked[1], marked[2]) if marked else (pin, "")
