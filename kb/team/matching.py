"""Find the calls that match a search. They are few, so each is compared with the query, with no index."""

from collections.abc import Sequence
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from kb.index.encoder import Model, Vector
from kb.search.answer import Answer
from kb.search.corpus import Corpus
from kb.search.ranking import Ranking
from kb.search.understand import understand
from kb.team.calls import MOST_CALLS, Call

MOST_SHOWN = 5
# The thresholds are low: a call is shown whole and never as the best match, so an extra one does little harm.
_LEAST_SHARE = 0.5  # of the query's keywords, by weight
_LEAST_LIKENESS = 0.5  # the cosine similarity of the query and the call's question
_CLOSE = 1.4  # a close match scores this many times either threshold


class Matches(NamedTuple):
    close: list[Call]  # the best first
    loose: list[Call]  # weaker matches, which should not push the documents' rulings off the screen


def matching(calls: Sequence[Call], found: Answer, ranking: Ranking, model: Model | None) -> Matches:
    """Sort the matching calls into close and loose.

    A call that overrides a result, or was made on the first result, is close whatever its words.
    """
    scores = {call: _score(call, ranking, model) for call in calls}
    alike = sorted((call for call in reversed(calls) if scores[call] >= 1), key=lambda call: -scores[call])[:MOST_SHOWN]
    if found.confidence == "none":
        return Matches(alike, [])
    shown = [hit.ruling.id for hit in found.hits]
    on_results = [call for call in calls if call.ruling in (shown if call.overrides else shown[:1])]
    close = list(dict.fromkeys([*(call for call in alike if scores[call] >= _CLOSE), *on_results]))
    return Matches(close, [call for call in alike if call not in close])


def _score(call: Call, ranking: Ranking, model: Model | None) -> float:
    """How well the call matches the query, by words or by meaning. A score of 1 or more is a match."""
    needs = ranking.query.needs
    if not needs:
        return 0
    terms = _terms(ranking.corpus, f"{call.question}\n{call.answer}")
    share = sum(need.weight for need in needs if need.is_in(terms)) / sum(need.weight for need in needs)
    likeness = 0.0
    if model:
        likeness = float(meaning_of(model, ranking.query.meaning) @ meaning_of(model, call.question))
    return max(share / _LEAST_SHARE, likeness / _LEAST_LIKENESS)


# The key has the game's id instead of the corpus, which would keep an old build in memory.
@cached(LRUCache(MOST_CALLS), key=lambda corpus, text: (corpus.game.id, text), lock=Lock())
def _terms(corpus: Corpus, text: str) -> str:
    """A text's search terms. It is parsed as a query, to get the same names, synonyms and spelling corrections."""
    query = understand(text, corpus)
    return f" {' '.join([*query.sequence, *query.terms])} "


@lru_cache(maxsize=MOST_CALLS)
def meaning_of(model: Model, text: str) -> Vector:
    return model.embed(text)
