"""Group the open questions that ask the same, so that one answer closes them all."""

from collections.abc import Sequence
from typing import NamedTuple

from kb.index.embed import Vector
from kb.search.corpus import corpus_of
from kb.search.query import LONGEST
from kb.search.ranking import model_for
from kb.search.understand import understand
from kb.store.queries import Reader
from kb.team.asking import PlayerQuestion
from kb.team.matching import meaning_of

# Either makes two questions alike. Neither makes them the same: "at low tide" and "at high tide" pass both.
_SHARED_WORDS = 0.6  # of the two questions' telling words, by weight
_CLOSE_MEANING = 0.85


class QuestionGroup(NamedTuple):
    same: list[PlayerQuestion]  # they have the same telling words, in the same order
    alike: list[PlayerQuestion]  # an editor has to say whether they ask the same

    @property
    def questions(self) -> list[PlayerQuestion]:
        return [*self.same, *self.alike]


class _Read(NamedTuple):
    asked: PlayerQuestion
    weights: dict[str, float]  # of its telling words
    meaning: Vector | None
    about: object  # its game and edition, and the subjects that it names


def grouped(reader: Reader, questions: Sequence[PlayerQuestion]) -> list[QuestionGroup]:
    """The largest group first, and of equals the oldest. Each question is compared with the first of a group."""
    groups: list[tuple[_Read, QuestionGroup]] = []
    for own in (_read(reader, asked) for asked in questions):
        if found := next((pair for pair in groups if _are_alike(pair[0], own)), None):
            first, group = found
            (group.same if list(first.weights) == list(own.weights) else group.alike).append(own.asked)
        else:
            groups.append((own, QuestionGroup([own.asked], [])))
    return sorted((group for _, group in groups), key=lambda group: len(group.questions), reverse=True)


def _read(reader: Reader, asked: PlayerQuestion) -> _Read:
    if asked.game not in reader.catalogue.games:
        return _Read(asked, {}, None, None)
    query, model = understand(asked.question[:LONGEST], corpus_of(reader, asked.game)), model_for(reader)
    weights = {min([need.term, *need.others]): need.weight for need in query.needs}
    meaning = meaning_of(model, asked.question) if model else None
    return _Read(asked, weights, meaning, (asked.game, asked.edition, query.subjects))


def _are_alike(one: _Read, other: _Read) -> bool:
    if one.about != other.about or not (shared := one.weights.keys() & other.weights.keys()):
        return False
    if sum(one.weights[word] for word in shared) >= _SHARED_WORDS * sum((one.weights | other.weights).values()):
        return True
    return one.meaning is not None and other.meaning is not None and bool(one.meaning @ other.meaning >= _CLOSE_MEANING)
