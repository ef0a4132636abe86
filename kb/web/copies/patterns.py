"""Write a Python regular expression as JavaScript's, so that a browser uses the server's own patterns.

JavaScript's `\\w`, `\\d` and `\\b` know only ASCII, and it has no verbose mode.
"""

import re

_MEMBERS = {r"\w": r"\p{L}\p{N}_", r"\d": r"\p{Nd}", r"\s": r"\t-\r\x1c-\x1f\x85\p{Z}"}
_WORD = "[" + _MEMBERS[r"\w"] + "]"
_BOUNDARY = f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))"
_PART = re.compile(
    r"""
    \[\^?\]?(?:\\.|[^\]\\])*\]   # a character class
    | \\.                        # an escape
    | \(\?P<                     # the start of a named group
    | \(\?[^:=!<]                # the start of a group that JavaScript lacks
    | .                          # any other character
    """,
    re.DOTALL | re.VERBOSE,
)
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_SAME_ESCAPES = "fnrtvux"


def for_browser(pattern: re.Pattern[str]) -> dict[str, str]:
    """Translate a pattern into the arguments of `new RegExp`. Syntax that has no translation raises `ValueError`."""
    if pattern.flags & ~(re.UNICODE | re.VERBOSE | re.IGNORECASE):
        raise ValueError(f"A browser can't be given the flags of {pattern!r}")
    parts = _PART.findall(pattern.pattern)
    if pattern.flags & re.VERBOSE:
        if "#" in parts:
            raise ValueError(f"A browser can't be given the comments of {pattern!r}")
        parts = [part for part in parts if not part.isspace()]
    flags = "giu" if pattern.flags & re.IGNORECASE else "gu"
    return {"source": "".join(map(_translated, parts)), "flags": flags}


def _translated(part: str) -> str:
    if part == "(?P<":
        return "(?<"
    if part.startswith("(?"):
        raise ValueError(f"A browser can't be given {part}")
    if part.startswith("["):
        return _character_class(part)
    if part == r"\b":
        return _BOUNDARY
    if part in _MEMBERS:
        return f"[{_MEMBERS[part]}]"
    if part.lower() in _MEMBERS:
        return f"[^{_MEMBERS[part.lower()]}]"
    return _members(part)


def _character_class(written: str) -> str:
    inside = written[1:-1]
    # "[^\W_]" is a word character that is not "_". JavaScript can't nest one negated class in another.
    if inside.startswith(r"^\W"):
        excepted = inside.removeprefix(r"^\W")
        return f"(?:(?![{_members(excepted)}]){_WORD})"
    return f"[{_members(inside)}]"


def _members(written: str) -> str:
    return _ESCAPE.sub(lambda found: _escape(found[0]), written)


def _escape(written: str) -> str:
    character = written[1]
    if written in _MEMBERS:
        return _MEMBERS[written]
    if character in _SAME_ESCAPES:
        return written
    if character.isalnum():
        raise ValueError(f"A browser can't be given {written}")
    # JavaScript refuses most of the escapes that `re.escape` writes.
    return f"\\u{{{ord(character):x}}}"
