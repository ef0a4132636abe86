"""Mend typing slips, with the library's own words."""

from collections.abc import Callable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kb.search.corpus import Corpus
from kb.search.terms import STOP_WORDS, stem

_SHORTEST, _LONGEST = 3, 30
_UNFINISHED = 5  # letters that are taken for the start of a longer word
_TWO_SLIPS = 8  # letters that a word needs before two slips are believable


def repair(word: str, corpus: Corpus, is_english: Callable[[str], bool]) -> str:
    """The word itself, unless neither the library nor the model knows it and one of the library's is close."""
    if not (_SHORTEST <= len(word) <= _LONGEST and word.isalpha()) or word in STOP_WORDS or word in corpus.words:
        return word
    if is_english(word) or (word.endswith("s") and is_english(word[:-1]) and word[-2] != "y"):
        return word
    slips = 2 if len(word) >= _TWO_SLIPS else 1
    near = process.extract(word, corpus.by_frequency, scorer=OSA.distance, score_cutoff=slips, limit=8)
    if stem(word) in corpus.holding:
        near = [match for match in near if stem(match[0]) == stem(word)]  # it may be a rare form of a known word
    elif len(word) <= _SHORTEST + 1:
        near = [match for match in near if len(match[0]) > _SHORTEST]  # any few letters are one slip from a short word
    elif not near and len(word) >= _UNFINISHED:
        return next((known for known in corpus.by_frequency if known.startswith(word)), word)
    # People seldom slip on the first letter, and most often leave one out. Then the commoner word wins.
    ranked = sorted(near, key=lambda match: (match[1], match[0][0] != word[0], len(match[0]) < len(word), match[2]))
    return ranked[0][0] if ranked else word
