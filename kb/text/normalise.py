"""Normalise words and names. The index, queries, the linker and ids all use these functions, so they agree."""

import hashlib
import re
import unicodedata
from functools import lru_cache

SLUG = re.compile(r"[a-z][a-z\d]*(?:[_-][a-z\d]+)*")  # a name as programs write it: "code_gate"
_REPLACED = {
    "œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d",
    "’": "'", "‘": "'", "ʼ": "'", "´": "'", "′": "'",
    "“": '"', "”": '"', "„": '"', "«": '"', "»": '"', "″": '"',
    "‐": "-", "‑": "-", "‒": "-", "–": "-", "—": "-", "−": "-",
}  # fmt: skip
# Chinese and Japanese put no space between words. Most of their words have two characters.
UNSPACED = r"\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff"
UNSPACED_PAIR = re.compile(rf"[{UNSPACED}]{{2}}")
WORD = re.compile(r"[^\W_]+")
STOP_WORDS = frozenset(
    """a about all also am an and any are as at be been being but by can could did do does doing for from get gets got
    had has have he her him his how i if in into is it its just may me might must my of on or our s she should so some
    than that the their them then there these they this those to us was we were what when where which who whose why
    will with would you your im ive youre theyre thats theres hes whats happens happen allowed able vs versus""".split()
)
# The size of caches that are keyed by a name. A cache smaller than a game's list of names would never be hit.
MOST_NAMES = 200_000
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


class _Folding(dict[int, str]):
    """A table for `str.translate` that works out each character the first time it is met."""

    def __missing__(self, code: int) -> str:
        character = chr(code).casefold()
        parts = _REPLACED.get(character) or unicodedata.normalize("NFKD", character)
        self[code] = "".join(_REPLACED.get(c, c) for c in parts if unicodedata.category(c) not in ("Mn", "Cf")).lower()
        return self[code]


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Lower case, without accents, ligatures, curly quotes, odd hyphens or invisible characters."""
    return text.lower() if text.isascii() else _NOT_ASCII.sub(lambda odd: odd[0].translate(_FOLDING), text).lower()


def words(text: str) -> list[str]:
    return WORD.findall(fold(text))


def padded_words(text: str) -> str:
    """The text's words with a space on each side, so that a substring search matches only whole words."""
    return f" {' '.join(words(text))} "


@lru_cache(maxsize=MOST_NAMES)
def name_key(name: str) -> str:
    """A key that all spellings of a name share: "Hawk’s eye/X" and "hawk's-eye" give the same one."""
    return "".join(words(re.sub(r"/ ?X$", "", name)))


@lru_cache(maxsize=65536)
def singular(word: str) -> str:
    """The word, folded and without a plural or possessive ending. It is a key for matching, and may be no real word."""
    word = fold(word).removesuffix("'s").replace("'", "")
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    # "Axes" may be the plural of "Ax" or of "Axe", and "Zombies" has just become "zomby".
    if word.endswith(("xe", "che", "she", "sse")):
        return word[:-1]
    return word[:-2] + "y" if word.endswith("ie") else word


def slug(text: str) -> str:
    """ASCII words joined by hyphens. Text in another script gets a hash, so that it too has an address."""
    plain = "-".join(re.findall(r"[a-z0-9]+", fold(text).replace("'", "")))[:60].strip("-")
    return plain or hashlib.sha256(text.encode()).hexdigest()[:8]


def natural_order(label: str) -> list[tuple[int, str]]:
    """A sort key that puts 9 before 10, and 3 before 3.5."""
    return [
        (int(part), "") if part.isdecimal() else (-1, part) for part in re.findall(r"\d{1,18}|[^\W\d]+", fold(label))
    ]
