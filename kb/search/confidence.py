"""Judge how well the first result matches: as the best match, as the top of a list, or not well at all.

Likeness of words can't show that a ruling answers a question, so a result is singled out only for what can be checked:
its number, its name, or that it is one of the document's own questions and has every telling word of the query.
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
    """`first` may come from further down, once a filter has been applied; then it is not singled out."""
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
    """The query's telling words that the entry lacks, under any name."""
    text = corpus.entry_text(entry)
    return [need for need in query.needs if not need.is_in(text)]


def _is_the_cited_rule(ranking: Ranking, first: Ranked) -> bool:
    """Two books of one edition may each have a rule with that number."""
    corpus = ranking.corpus
    edition = corpus.editions[first.row]
    rivals = [entry for entry in ranking.cited or () if corpus.editions[corpus.rows_of(entry)[0]] == edition]
    return rivals == [first.entry]


def _is_the_named_thing(ranking: Ranking, first: Ranked) -> bool:
    """It is the text of the card or term that the query names. A card may share its name with a word of the rules."""
    is_defined_too = any(other.kind == "rule" and other.measures["defines"] for other in ranking.ranked)
    return bool(first.measures["own_text"]) and not (first.kind == "card" and is_defined_too)


def _asks_the_same(ranking: Ranking, first: Ranked) -> bool:
    """It is a question that has, with its heading and answer, every telling word of the query."""
    query, corpus = ranking.query, ranking.corpus
    question = corpus.question(first.row)
    # A rules team has vouched for a wording that it kept, but not for a part of it, or a mixture of several.
    if is_kept_wording(corpus, first.row):
        return bool(first.measures["kept"]) and not _swaps_the_roles(query, question)
    own_words = "".join(corpus.texts[row] for row in corpus.rows_of(first.entry) if not is_kept_wording(corpus, row))
    if not question or query.wants_definition or not all(need.is_in(own_words) for need in query.needs):
        return False
    # A few words ask about the general rule. A far longer question that holds them may ask something else.
    is_narrower = len(query.needs) <= LIMITS.few_words and len(question) > LIMITS.far_longer * len(query.needs)
    if is_narrower and _lead(ranking, first) < LIMITS.most_lead:
        return False
    return not _swaps_the_roles(query, question)


def _swaps_the_roles(query: Understood, question: list[str]) -> bool:
    """Three of the words are in reverse order: "can a boat tow a raft" is not the raft's question."""
    if len(query.sequence) == len(query.needs):
        return False  # keywords come in any order
    places = [question.index(need.term) for need in query.needs if question.count(need.term) == 1]
    for middle, place in enumerate(places):
        if any(other > place for other in places[:middle]) and any(other < place for other in places[middle + 1 :]):
            return True
    return False


def is_plain_match(first: Ranked) -> bool:
    """Holding every word is enough, even where the model sees no sense in a bare name or number."""
    return first.measures["share"] > LIMITS.every_word


def _is_a_match(ranking: Ranking, first: Ranked) -> bool:
    holds_some = first.measures["entry_share"] >= LIMITS.least_share
    # The model and the fitted test know only English, and would deny most queries in another language.
    if ranking.query.language != ENGLISH:
        return holds_some
    if not (holds_some or ranking.has_model):
        return False
    return is_plain_match(first) or ranking.weights.likely.passes(signs(ranking, first))


def signs(ranking: Ranking, first: Ranked) -> dict[str, float]:
    """What the test in `weights.py` weighs."""
    missing = missing_words(ranking.corpus, ranking.query, first.entry)
    return first.measures | {
        "lead": _lead(ranking, first),
        "query_length": math.log(min(LIMITS.most_words, len(ranking.query.needs))),
        "rarest_missing": max((need.weight for need in missing), default=0),
        "lacks_a_name": any(need.is_name or need.is_number for need in missing),
    }


def _lead(ranking: Ranking, first: Ranked) -> float:
    if first is not ranking.ranked[0]:
        return 0
    if len(ranking.ranked) == 1:
        return LIMITS.most_lead
    return min(LIMITS.most_lead, first.score - ranking.ranked[1].score)
