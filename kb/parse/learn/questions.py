"""Learn how a document marks its questions: by its own labels, such as "P:" and "R:", or by a style."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from kb.model import Block
from kb.parse.profile import Profile, WayOfAsking
from kb.parse.rules.unmarked_questions import way_of_asking
from kb.text.markers import ANSWER_WORDS, LABEL, QUESTION_WORDS, Markers

_NUMBERED = re.compile(r"\d{1,3}[.)] ")
_AFTER_QUESTION = re.compile(r"\? (?=\w{1,14} ?:)")
_FEWEST_PAIRS = 3
_IN_TURN = 0.6  # of each label's uses must alternate with the other label
_FEWEST_PLAIN = 3  # questions with no label and no style
_RHETORICAL = 40  # prose may have one question in this many paragraphs


@dataclass
class _LabelUse:
    word: str
    asks: bool  # there is a question mark between it and the next label


def learn_labels(blocks: Sequence[Block], profile: Profile) -> Profile:
    """Find pairs of labels that alternate, where the first has a question mark far more often than the second."""
    uses = _label_uses(blocks)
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
            if first not in QUESTION_WORDS:
                questions.append(first)
            if second not in ANSWER_WORDS:
                answers.append(second)
    if not questions and not answers:
        return profile
    return replace(profile, markers=Markers(tuple(questions), tuple(answers)))


def _label_uses(blocks: Sequence[Block]) -> list[_LabelUse]:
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


def learn_ways_of_asking(blocks: Sequence[Block], profile: Profile) -> Profile:
    """Find the styles of questions that have no label.

    A document uses one or two, so a stray "?" in another is ignored.
    """
    counts = Counter(way for block in blocks if (way := way_of_asking(block, profile)))
    marked = sum(block.kind == "question" for block in blocks)
    most = max([marked, *counts.values()])

    def is_used(way: WayOfAsking, count: int) -> bool:
        is_frequent = count * _RHETORICAL >= len(blocks)
        if way == "plain":
            return count >= most and is_frequent and (count > marked or count > _FEWEST_PLAIN)
        return count * 4 >= most and (count > 1 or not marked) and (is_frequent or count > 5)

    return replace(profile, ways_of_asking=tuple(way for way, count in counts.most_common() if is_used(way, count)))
