"""An English word list, and British and American spellings."""

import re
from collections.abc import Mapping
from functools import cache

from spellchecker import SpellChecker

# The dictionary gives this count to 100,000 very rare words. They are left out, as a browser has to fetch the list.
_RARE = 50
# British and American spellings: each pattern, and what may stand in its place.
VARIANTS = tuple(
    (re.compile(pattern), other)
    for pattern, other in (
        (r"(?<=\w{3})our(?=s?$|ed$|ing$|it|abl|m)", "or"),
        (r"(?<=\w{3})or(?=s?$|ed$|ing$|it|abl|m)", "our"),
        (r"(?<=\w{3})is(?=e[sdr]?$|ing$|ation)", "iz"),
        (r"(?<=\w{3})iz(?=e[sdr]?$|ing$|ation)", "is"),
        (r"(?<=\w{3})ence(?=s?$)", "ense"),
        (r"(?<=\w{3})ense(?=s?$)", "ence"),
        (r"(?<=\w{2}[tb])re(?=s?$)", "er"),
        (r"(?<=\w{2}[tb])er(?=s?$)", "re"),
    )
)


@cache
def dictionary() -> Mapping[str, int]:
    """How often each English word is used, the very rare ones included."""
    return SpellChecker(language="en").word_frequency.dictionary


@cache
def english_words() -> frozenset[str]:
    return frozenset(word for word, count in dictionary().items() if count > _RARE and word.isalpha())


def other_spellings(word: str) -> list[str]:
    """The word's possible British or American spellings. Most are not real words, so the caller must check."""
    return [pattern.sub(other, word) for pattern, other in VARIANTS if pattern.search(word)]


def is_english(word: str) -> bool:
    known = english_words()
    return word in known or any(other in known for other in other_spellings(word))
