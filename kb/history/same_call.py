"""Whether a house ruling that was edited by hand is still the same call."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

from kb.history.wording import leans_on_heading
from kb.model import Entry
from kb.text.normalise import STOP_WORDS, singular, words
from kb.text.sentences import sentence_spans

# A correction may turn a call round. "Isn't" is the words "isn" and "t".
_NEGATIONS = frozenset("no not never cannot t isn aren don doesn won mustn".split())
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS)}
_SHORTEST_SLIP = 5  # letters


def is_same_matter(old: Entry, new: Entry) -> bool:
    """Words may be added or taken out, but none replaced: a horse on a ladder is not a dwarf on a ladder."""
    if leans_on_heading(new) and old.named and new.named and not set(old.named) & set(new.named):
        return False
    shorter, longer = sorted((_matter(old), _matter(new)), key=len)
    return 2 * len(shorter) >= len(longer) and _is_within(shorter, longer)


def _matter(call: Entry) -> list[str]:
    """The telling words of its question, or else of its first sentence."""
    start, end = next(sentence_spans(call.paragraphs[0].content.text))
    said = words(call.part("question") or call.wording[start:end])
    telling = [word for word in said if word not in STOP_WORDS and word not in _NEGATIONS]
    return [_DIGITS.get(word) or singular(word) for word in telling or said]


def _is_within(shorter: Sequence[str], longer: Sequence[str]) -> bool:
    """Whether all its words are in the longer, in the same order."""
    rest = iter(longer)
    return all(any(_is_same_word(word, other) for other in rest) for word in shorter)


def _is_same_word(one: str, other: str) -> bool:
    """A slip drops a letter or swaps some. A changed letter may make another word: "horse" and "house"."""
    may_be_slip = one[0] == other[0] and one.isalpha() and max(len(one), len(other)) >= _SHORTEST_SLIP
    return one == other or (may_be_slip and (Indel.distance(one, other) == 1 or sorted(one) == sorted(other)))
