"""What search knows of English: its words, their other spellings, and their opposites."""

import re
from functools import cache

from spellchecker import SpellChecker

from kb.text.languages import stem

# The dictionary gives this count to 100,000 words that its texts hardly have. A browser has to fetch the list.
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
# The words on one side of a bar turn a question on the other side into its reverse.
_OPPOSITE_WORDS = """
    succeed success successful pass hit | fail failure miss unsuccessful
    before prior earlier | after later
    friend friendly ally allied own | enemy opponent opposing
    win winner | lose loser
    gain keep retain | lose
    increase raise add bonus | reduce decrease lower subtract penalty
    more higher highest most maximum | less fewer lower lowest least minimum
    start begin beginning first | end last
    inside within | outside beyond
    enter | leave exit
    front | rear behind
    above | below
    hidden invisible | visible revealed
    same | different another
    allow permit | forbid ban prevent
    apply | ignore
    voluntarily voluntary optional | forced compulsory mandatory
"""


@cache
def opposites() -> dict[str, frozenset[str]]:
    """By stem."""
    found: dict[str, frozenset[str]] = {}
    for line in _OPPOSITE_WORDS.strip().splitlines():
        one, other = (frozenset(map(stem, side.split())) for side in line.split("|"))
        for side, opposite in ((one, other), (other, one)):
            for term in side:
                found[term] = found.get(term, frozenset()) | opposite
    return found


@cache
def english_words() -> frozenset[str]:
    uses = SpellChecker(language="en").word_frequency.dictionary
    return frozenset(word for word, count in uses.items() if count > _RARE and word.isalpha())


def other_spellings(word: str) -> list[str]:
    """How it might be spelt across the Atlantic. Most of these are no words: look for them in the documents."""
    return [pattern.sub(other, word) for pattern, other in VARIANTS if pattern.search(word)]


def is_english(word: str) -> bool:
    known = english_words()
    return word in known or any(other in known for other in other_spellings(word))
