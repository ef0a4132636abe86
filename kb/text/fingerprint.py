"""Hash and compare texts, so that a wording is recognised after reformatting or small edits."""

import hashlib
import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from kb.text.normalise import WORD, fold, words

_NOT_LETTERS = dict.fromkeys(code for code in range(128) if not chr(code).isalnum())
_SIGN = re.compile(r"[<>≤≥%]")
_BETWEEN_DIGITS = re.compile(r"[.,/-](?<=\d.) ?(?=\d)")
_PLUS = re.compile(r"\+(?:(?=\d)|(?<=\d\+))")
_MINUS = re.compile(r"-(?<![\w)]-)(?=\d)")


def short_hash(text: str, length: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


@lru_cache(maxsize=16384)  # a fix leaves most of its document's entries as they were
def wording_hash(text: str, length: int = 12) -> str:
    """A hash that rewrapping and typography leave alone. Signs count: +1 is not -1, nor 1.5 the same as 15."""
    return short_hash(letters(_SIGN.sub(lambda sign: f"x{ord(sign[0])}x", text)), length)


def content_hash(text: str) -> str:
    """Like `wording_hash`, for a whole document. It also ignores a few letters that an encoding may have lost."""
    spelled = letters(text.replace("<", "xlessx").replace(">", "xmorex"))
    latin = spelled.encode("ascii", "ignore").decode()
    return short_hash(latin if len(latin) >= 0.9 * len(spelled) else spelled, 12)


def letters(text: str) -> str:
    """Only the text's letters and digits, folded, with arithmetic signs and number separators written as letters."""
    folded = _BETWEEN_DIGITS.sub("x", _PLUS.sub("plus", _MINUS.sub("minus", fold(text))))
    return folded.translate(_NOT_LETTERS) if folded.isascii() else "".join(WORD.findall(folded))


@lru_cache(maxsize=4096)
def _features(text: str) -> frozenset[str]:
    found = words(text)
    return frozenset([*found, *map(" ".join, pairwise(found))])


def likeness(one: str, other: str) -> float:
    """The share of their words and word pairs that two texts have in common."""
    first, second = _features(one), _features(other)
    return len(first & second) / max(1, len(first | second))


def sketch(text: str, size: int) -> tuple[int, ...]:
    """A MinHash sketch: the smallest hashes of a text's words and word pairs. It allows comparing, but not reading."""
    return tuple(sorted(feature_hashes(text))[:size])


def feature_hashes(text: str) -> set[int]:
    return {zlib.crc32(feature.encode()) for feature in _features(text)}


def resemblance(one: Sequence[int], other: Sequence[int], size: int) -> float:
    """`likeness`, estimated from two sketches of that size."""
    smallest = sorted({*one, *other})[:size]
    return len(set(one).intersection(other, smallest)) / len(smallest) if smallest else 0.0
