"""Group the open questions that ask the same, so that one answer closes them all."""

from collections.abc import Sequence
from typing import NamedTuple

from kb.index.embed import Vector
from kb.search.corpus import corpus_of
from kb.search.query import LONGEST
from kb.search.ranking import model_for
from kb.search.understand import understand
from kb.store.queries import Reader
from kb.team.asking import Asked
from kb.team.matching import meaning_of

# Strict, because a player who is wrongly grouped may get another's answer. A missed group costs one more press.
_SHARED_WORDS = 0.7  # of the two questions' telling words, by weight
_SAME_MEANING, _SHARED_WITH_MEANING = 0.85, 0.4


class _Read(NamedTuple):
    asked: Asked
    weights: dict[str, float]  # of its telling words
    meaning: Vector | None


def grouped(reader: Reader, questions: Sequence[Asked]) -> list[list[Asked]]:
    """The largest group first, and of equals the oldest. Each question is compared with the first of a group."""
    groups: list[list[_Read]] = []
    for own in (_read(reader, asked) for asked in questions):
        if group := next((group for group in groups if _ask_the_same(group[0], own)), None):
            group.append(own)
        else:
            groups.append([own])
    return [[own.asked for own in group] for group in sorted(groups, key=len, reverse=True)]


def _read(reader: Reader, asked: Asked) -> _Read:
    if asked.game not in reader.catalogue.games:
        return _Read(asked, {}, None)
    query, model = understand(asked.question[:LONGEST], corpus_of(reader, asked.game)), model_for(reader)
    weights = {min([need.term, *need.others]): need.weight for need in query.needs}
    return _Read(asked, weights, meaning_of(model, asked.question) if model else None)


def _ask_the_same(one: _Read, other: _Read) -> bool:
    shared = one.weights.keys() & other.weights.keys()
    if not shared or (one.asked.game, one.asked.edition) != (other.asked.game, other.asked.edition):
        return False
    share = sum(one.weights[word] for word in shared) / sum((one.weights | other.weights).values())
    means_the_same = (
        one.meaning is not None and other.meaning is not None and one.meaning @ other.meaning >= _SAME_MEANING
    )
    return share >= (_SHARED_WITH_MEANING if means_the_same else _SHARED_WORDS)
