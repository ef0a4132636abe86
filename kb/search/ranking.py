"""Rank one game's entries for a query."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from kb.errors import KbError
from kb.index import embed
from kb.index.encoder import Model
from kb.rulings.card_fields import card_fields
from kb.search.corpus import Corpus
from kb.search.evidence import Candidate, Mask, gather
from kb.search.filters import field_names, narrow
from kb.search.measures import Measures
from kb.search.query import parse_query
from kb.search.rule_numbers import cited, neighbours, with_sub_rules
from kb.search.understand import Understood, understand
from kb.search.weights import LIMITS, WITH_MODEL, WORDS_ALONE, Weights
from kb.store.queries import Reader


@dataclass(frozen=True)
class Ranked:
    entry: int
    row: int  # the corpus row of its best passage
    paragraph: int  # the paragraph at which that passage begins
    kind: str
    score: float
    measures: Measures  # empty if it was found by a number or by fields alone


@dataclass(frozen=True)
class Ranking:
    corpus: Corpus
    query: Understood
    ranked: list[Ranked]
    weights: Weights
    candidates: list[Candidate] = field(default_factory=list)
    cited: list[int] | None = None  # if the query is a rule's number, the entries that have exactly that number
    has_model: bool = False
    absent_rule: str = ""  # the number that was asked for, if the results are only its neighbours


def model_for(reader: Reader) -> Model | None:
    """The model that made this database's vectors, if it is here and not turned off."""
    catalogue = reader.catalogue
    if not any(map(catalogue.has_vectors, catalogue.games)):
        return None
    return _model_named(catalogue.model, embed.setting(), catalogue.build)


@cache
def _model_named(name: str, setting: str, build: str) -> Model | None:
    """Load the model if it has this name. `setting` and `build` are cache keys, so each build looks for it again."""
    try:
        model = embed.load_model(download=False)
    except (embed.ModelUnavailableError, KbError):
        return None
    return model if model and model.name == name else None


def rank(
    reader: Reader, corpus: Corpus, typed: str, allowed: Mask, model: Model | None, played: int | None = None
) -> Ranking:
    """Rank the allowed passages' entries for the typed query. `played` is the position of the edition on the table."""
    fields = card_fields(reader, corpus.game.id) if ":" in typed else {}
    parsed = parse_query(typed, field_names(corpus.game, fields))
    text, allowed = narrow(reader.db, corpus, parsed, allowed, fields)
    query = understand(text, corpus)
    weights = WITH_MODEL if model else WORDS_ALONE
    if by_number := _by_number(corpus, query, typed, allowed, weights):
        return by_number
    if not query.needs:
        return Ranking(corpus, query, _listed(corpus, allowed) if parsed.fields else [], weights)
    candidates = gather(reader.db, corpus, query, model.embed(query.meaning) if model else None, allowed, played)
    return Ranking(
        corpus, query, by_score(corpus, candidates, weights), weights, candidates, has_model=model is not None
    )


def by_score(corpus: Corpus, candidates: list[Candidate], weights: Weights) -> list[Ranked]:
    """Score each entry by its best passage, best first. A ruling repeated under several subjects counts once."""
    scored = [(round(weights.score(c.measures), LIMITS.decimals), c) for c in candidates]
    scored.sort(key=lambda pair: -pair[0])
    best: dict[int, Ranked] = {}
    for score, candidate in scored:
        if len(best) >= LIMITS.always_kept and score < scored[0][0] - LIMITS.trailing:
            break
        entry = int(corpus.entries[candidate.row])
        first = corpus.repeats.get(entry, [entry])[0]
        if first not in best:
            best[first] = _ranked(corpus, candidate.row, score, candidate.measures)
    return list(best.values())


def nearest_rules(ranking: Ranking, typed: str, allowed: Mask) -> Ranking | None:
    """If the query is a rule's number that no book has, the rules before and after it."""
    corpus, citation = ranking.corpus, cited(typed)
    if not citation or ranking.cited is not None:
        return None
    rules = (rule for rule in corpus.numbered if allowed[corpus.rows_of(rule.entry)[0]])
    if not (near := neighbours(citation, rules)):
        return None
    ranked = [_ranked(corpus, corpus.rows_of(rule.entry)[0], 0, {}) for rule in near]
    return Ranking(corpus, ranking.query.without_words(), ranked, ranking.weights, absent_rule=citation.number)


def _by_number(corpus: Corpus, query: Understood, typed: str, allowed: Mask, weights: Weights) -> Ranking | None:
    """If the query is a rule's number, that rule and its sub-rules."""
    citation = cited(typed)
    # A card may be called "7".
    if not citation or (query.is_name and not citation.is_explicit):
        return None
    rules = [rule for rule in with_sub_rules(citation, corpus.numbered) if allowed[corpus.rows_of(rule.entry)[0]]]
    if not rules:
        return None
    # The newest edition first, since editions may give one number to different rules.
    rules.sort(key=lambda rule: -corpus.editions[corpus.rows_of(rule.entry)[0]])
    ranked = [_ranked(corpus, corpus.rows_of(rule.entry)[0], LIMITS.cited_score, {}) for rule in rules]
    exact = [rule.entry for rule in rules if rule.parts == citation.parts]
    return Ranking(corpus, query.without_words(), ranked, weights, cited=exact)


def _listed(corpus: Corpus, allowed: Mask) -> list[Ranked]:
    """The allowed entries in the documents' order, for a query such as "page:62" that has no words to rank by."""
    return [_ranked(corpus, row, 0, {}) for row in np.flatnonzero(allowed & (corpus.paragraphs == 0)).tolist()]


def _ranked(corpus: Corpus, row: int, score: float, measures: Measures) -> Ranked:
    return Ranked(int(corpus.entries[row]), row, int(corpus.paragraphs[row]), corpus.kind_names[row], score, measures)
