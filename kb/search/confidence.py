"""Judge the first result: the best match ("answer"), the top of a list ("likely"), or no clear match ("none").

Similar words don't prove that a ruling answers a question. So a result is the best match only for a reason that can be
checked: the query is its number or its name, or it is a question that has every telling word of the query.
"""

import math
from typing import Literal

from kb.search.corpus import Corpus
from kb.search.measures import is_kept_wording
from kb.search.ranking import Ranked, Ranking
from kb.search.understand import Need, Understood
from kb.search.weights import LIMITS
from kb.text.languages import ENGLISH

Confidence = Literal["answer", "likely", "none"]


def confidence(ranking: Ranking, first: Ranked | None) -> Confidence:
    """How well `first` matches. If a filter has removed the results above it, it is never the best match."""
    if first is None or ranking.absent_rule:
        return "none"
    if not first.measures:
        return "answer" if _is_the_cited_rule(ranking, first) else "likely"
    if not _is_a_match(ranking, first):
        return "none"
    is_best = _is_the_named_thing(ranking, first) or (ranking.has_model and _asks_the_same(ranking, first))
    return "answer" if is_best and _lead(ranking, first) >= LIMITS.least_lead else "likely"


def has_match(ranking: Ranking) -> bool:
    """Whether the first result matches well enough to head a list."""
    if not ranking.ranked:
        return False
    first = ranking.ranked[0]
    return not first.measures or _is_a_match(ranking, first)


def missing_words(corpus: Corpus, query: Understood, entry: int) -> list[Need]:
    """The query's telling words that the entry does not have, even as a synonym."""
    text = corpus.entry_text(entry)
    return [need for need in query.needs if not need.is_in(text)]


def _is_the_cited_rule(ranking: Ranking, first: Ranked) -> bool:
    """Whether it is the only rule with the query's number. Two books of one edition may each have one."""
    corpus = ranking.corpus
    edition = corpus.editions[first.row]
    rivals = [entry for entry in ranking.cited or () if corpus.editions[corpus.rows_of(entry)[0]] == edition]
    return rivals == [first.entry]


def _is_the_named_thing(ranking: Ranking, first: Ranked) -> bool:
    """Whether it defines the card or term that the query names. Not if a rule also defines a card's name."""
    is_defined_too = any(other.kind == "rule" and other.measures["defines"] for other in ranking.ranked)
    return bool(first.measures["own_text"]) and not (first.kind == "card" and is_defined_too)


def _asks_the_same(ranking: Ranking, first: Ranked) -> bool:
    """Whether it is a question that has every telling word of the query, counting its heading and answer."""
    query, corpus = ranking.query, ranking.corpus
    question = corpus.question(first.row)
    # A player's wording that the rules team kept must match as a whole: not in part, and not mixed with another.
    if is_kept_wording(corpus, first.row):
        return bool(first.measures["kept"]) and not _swaps_the_roles(query, question)
    own_words = "".join(corpus.texts[row] for row in corpus.rows_of(first.entry) if not is_kept_wording(corpus, row))
    if not question or query.wants_definition or not all(need.is_in(own_words) for need in query.needs):
        return False
    # A short query asks about the general rule. A far longer question with the same words may ask something else.
    is_narrower = len(query.needs) <= LIMITS.few_words and len(question) > LIMITS.far_longer * len(query.needs)
    if is_narrower and _lead(ranking, first) < LIMITS.most_lead:
        return False
    return not _swaps_the_roles(query, question)


def _swaps_the_roles(query: Understood, question: list[str]) -> bool:
    """Whether three words come in reverse order: "can a boat tow a raft" is not "can a raft tow a boat"."""
    if len(query.sequence) == len(query.needs):
        return False  # keywords come in any order
    places = [question.index(need.term) for need in query.needs if question.count(need.term) == 1]
    for middle, place in enumerate(places):
        if any(other > place for other in places[:middle]) and any(other < place for other in places[middle + 1 :]):
            return True
    return False


def is_plain_match(first: Ranked) -> bool:
    """Whether it has every telling word. That is enough, since the model scores a bare name or number badly."""
    return first.measures["share"] > LIMITS.every_word


def _is_a_match(ranking: Ranking, first: Ranked) -> bool:
    has_enough_words = first.measures["entry_share"] >= LIMITS.least_share
    # The model and the fitted test know only English, and would reject most queries in another language.
    if ranking.query.language != ENGLISH:
        return has_enough_words
    if not (has_enough_words or ranking.has_model):
        return False
    return is_plain_match(first) or ranking.weights.likely.passes(signs(ranking, first))


def signs(ranking: Ranking, first: Ranked) -> dict[str, float]:
    """The values that `weights.Test` weighs, by name."""
    missing = missing_words(ranking.corpus, ranking.query, first.entry)
    return first.measures | {
        "lead": _lead(ranking, first),
        "query_length": math.log(min(LIMITS.most_words, len(ranking.query.needs))),
        "rarest_missing": max((need.weight for need in missing), default=0),
        "lacks_a_name": any(need.is_name or need.is_number for need in missing),
    }


def _lead(ranking: Ranking, first: Ranked) -> float:
    """How far its score is ahead of the second result's, up to a limit."""
    if first is not ranking.ranked[0]:
        return 0
    if len(ranking.ranked) == 1:
        return LIMITS.most_lead
    return min(LIMITS.most_lead, first.score - ranking.ranked[1].score)
