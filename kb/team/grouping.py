"""Group the open questions that ask the same thing, so that one answer closes them all."""

from collections.abc import Sequence
from typing import NamedTuple

from kb.index.encoder import Vector
from kb.search.corpus import corpus_of
from kb.search.query import LONGEST
from kb.search.ranking import model_for
from kb.search.understand import understand
from kb.store.queries import Reader
from kb.team.asking import PlayerQuestion
from kb.team.matching import meaning_of

# Passing either threshold makes two questions alike, but not the same: "at low tide" and "at high tide" pass both.
_SHARED_WORDS = 0.6  # the share of the two questions' keywords that both have, by weight
_CLOSE_MEANING = 0.85  # the cosine similarity of their embeddings


class QuestionGroup(NamedTuple):
    same: list[PlayerQuestion]  # with the same keywords, in the same order
    alike: list[PlayerQuestion]  # similar ones, which an editor has to confirm

    @property
    def questions(self) -> list[PlayerQuestion]:
        return [*self.same, *self.alike]


class _ParsedQuestion(NamedTuple):
    asked: PlayerQuestion
    weights: dict[str, float]  # by keyword
    meaning: Vector | None
    about: object  # its game and edition, and the subjects that it names


def grouped(reader: Reader, questions: Sequence[PlayerQuestion]) -> list[QuestionGroup]:
    """Group the questions: the largest group first, then the oldest. Each is compared with a group's first question."""
    groups: list[tuple[_ParsedQuestion, QuestionGroup]] = []
    for parsed in (_parse(reader, asked) for asked in questions):
        if found := next((pair for pair in groups if _are_alike(pair[0], parsed)), None):
            first, group = found
            (group.same if list(first.weights) == list(parsed.weights) else group.alike).append(parsed.asked)
        else:
            groups.append((parsed, QuestionGroup([parsed.asked], [])))
    return sorted((group for _, group in groups), key=lambda group: len(group.questions), reverse=True)


def _parse(reader: Reader, asked: PlayerQuestion) -> _ParsedQuestion:
    if asked.game not in reader.catalogue.games:
        return _ParsedQuestion(asked, {}, None, None)
    query, model = understand(asked.question[:LONGEST], corpus_of(reader, asked.game)), model_for(reader)
    weights = {min([need.term, *need.others]): need.weight for need in query.needs}
    meaning = meaning_of(model, asked.question) if model else None
    return _ParsedQuestion(asked, weights, meaning, (asked.game, asked.edition, query.subjects))


def _are_alike(one: _ParsedQuestion, other: _ParsedQuestion) -> bool:
    if one.about != other.about or not (shared := one.weights.keys() & other.weights.keys()):
        return False
    if sum(one.weights[word] for word in shared) >= _SHARED_WORDS * sum((one.weights | other.weights).values()):
        return True
    return one.meaning is not None and other.meaning is not None and bool(one.meaning @ other.meaning >= _CLOSE_MEANING)
