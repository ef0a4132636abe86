"""What stands for a version in an address."""

import re

_UNSAFE = re.compile(r"[^\w.+,'() -]+|\.{2,}")
_FILE_ENDING = re.compile(r"\.(?=[A-Za-z]{2,}$)")


def as_pin(label: str) -> str:
    """The label as part of an address, and of a file's name on any system. Empty if nothing of it can be used."""
    safe = _UNSAFE.sub("-", label).strip(". -")
    return _FILE_ENDING.sub("-", safe)  # "/r/ID@1.json" is the JSON of version 1
