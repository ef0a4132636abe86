"""A document's own labels for a question and its answer, such as "P:" and "R:"."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from kb.model import Block
from kb.parse.profile import Profile
from kb.text.markers import ANSWER_WORDS, LABEL, QUESTION_WORDS, Markers

_NUMBERED = re.compile(r"\d{1,3}[.)] ")
_AFTER_QUESTION = re.compile(r"\? (?=\w{1,14} ?:)")
_FEWEST_PAIRS = 3
_IN_TURN = 0.6  # of each label's uses


@dataclass
class _LabelUse:
    word: str
    asks: bool  # there is a question mark between it and the next label


def learn_labels(blocks: Sequence[Block], profile: Profile) -> Profile:
    """Two labels that take turns, the first with a question mark far more often than the second."""
    uses = _uses(blocks)
    counts = Counter(use.word for use in uses)
    # A label that is used once or twice, such as "Note:", may stand between the two.
    uses = [use for use in uses if counts[use.word] >= 2]
    asking = Counter(use.word for use in uses if use.asks)
    questions, answers = list[str](), list[str]()
    for (first, second), count in Counter((a.word, b.word) for a, b in pairwise(uses)).most_common():
        is_known = first in QUESTION_WORDS or second in ANSWER_WORDS
        take_turns = count >= _FEWEST_PAIRS - is_known and count >= _IN_TURN * max(counts[first], counts[second])
        asks = asking[first] >= max(counts[first] / 2, 2 * asking[second] + 1)
        if take_turns and asks and first not in answers and second not in (*QUESTION_WORDS, *questions):
            questions += [first] * (first not in QUESTION_WORDS)
            answers += [second] * (second not in ANSWER_WORDS)
    if not questions and not answers:
        return profile
    return replace(profile, markers=Markers(tuple(questions), tuple(answers)))


def _uses(blocks: Sequence[Block]) -> list[_LabelUse]:
    uses: list[_LabelUse] = []
    for block in blocks:
        text = block.text
        number = _NUMBERED.match(text)
        inner = _AFTER_QUESTION.search(text) if "? " in text else None
        pieces = [text[: inner.end()], text[inner.end() :]] if inner else [text]
        for piece, start in zip(pieces, (number.end() if number else 0, 0), strict=False):
            if (label := LABEL.match(piece, start)) and not label[0][0].islower():
                uses.append(_LabelUse(label["word"] or label["letter"], asks=False))
            if uses and ("?" in piece or "？" in piece):
                uses[-1].asks = True
    return uses
