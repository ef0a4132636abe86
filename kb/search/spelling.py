"""Correct typing slips in a query, to words that the library has."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kb.search.corpus import Corpus
from kb.text.languages import stem
from kb.text.normalise import STOP_WORDS

ENDING = re.compile(r"(?<=\w{4})(?:s|ed|ing|ers?|able)$")


@dataclass(frozen=True)
class SpellingLimits:
    shortest: int = 3  # letters of a word that may be mended
    longest: int = 30
    two_slips: int = 8  # letters that a word needs before two slips are believable
    candidates: int = 8


SPELLING = SpellingLimits()


def repair(word: str, corpus: Corpus, is_english: Callable[[str], bool]) -> str:
    """The library's nearest word, if this one is neither English nor the library's. Otherwise the word itself."""
    shortest, longest = SPELLING.shortest, SPELLING.longest
    if not (shortest <= len(word) <= longest and word.isalpha()) or word in STOP_WORDS or word in corpus.words:
        return word
    if is_english(word) or _is_inflected(word, is_english):
        return word
    slips = 2 if len(word) >= SPELLING.two_slips else 1
    near = process.extract(
        word, corpus.by_frequency, scorer=OSA.distance, score_cutoff=slips, limit=SPELLING.candidates
    )
    if stem(word) in corpus.entry_counts:
        near = [match for match in near if stem(match[0]) == stem(word)]  # it may be a rare form of a known word
    elif len(word) <= shortest + 1:
        near = [match for match in near if len(match[0]) > shortest]  # any few letters are one slip from a short word
    # Prefer to complete a word: "freq" is short for "frequency", and is not a slip for "free".
    completions = (known for known in corpus.by_frequency if known.startswith(word))
    if (
        len(word) > shortest
        and stem(word) not in corpus.entry_counts
        and all(len(match[0]) <= len(word) for match in near)
    ):
        near = [(known, 1, 0) for known in islice(completions, 1)] or near
    ranked = sorted(near, key=lambda match: (match[1], _oddness(word, match[0]), match[2]))
    return ranked[0][0] if ranked else word


def _is_inflected(word: str, is_english: Callable[[str], bool]) -> bool:
    """Whether it is an English word plus an ending. "Armys" still counts as a slip."""
    base = ENDING.sub("", word)
    if base == word or word.endswith("ys"):
        return False
    return is_english(base) or (word != f"{base}s" and is_english(f"{base}e"))


def _oddness(typed: str, meant: str) -> int:
    """How unlikely the slip is. People most often leave out a letter or swap two, and seldom get the first wrong."""
    if len(meant) > len(typed) or sorted(meant) == sorted(typed):
        slip = 0
    elif len(meant) == len(typed):
        slip = 1  # a wrong letter
    else:
        slip = 2  # an extra letter
    return slip + 3 * (meant[0] != typed[0])
