"""Rank one game's entries for a query, and judge how sure the first is."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from kb.errors import KbError
from kb.index import embed
from kb.model import RULING_KINDS
from kb.search.corpus import Corpus
from kb.search.evidence import Evidence, Mask, gather
from kb.search.filters import field_names, narrow
from kb.search.query import parse_query
from kb.search.understand import Understood, understand
from kb.search.weights import LIMITS, WITH_MODEL, WORDS_ALONE, Test, Weights
from kb.store.queries import Reader

Confidence = Literal["answer", "likely", "none"]


class Ranked(NamedTuple):
    entry: int
    paragraph: int  # where its best passage begins
    kind: str
    score: float = 0.0
    cosine: float = 0.0
    share: float = 1.0
    subjects: float = 1.0
    question_length: int = 0


@dataclass(frozen=True)
class Ranking:
    corpus: Corpus
    query: Understood
    ranked: list[Ranked]
    weights: Weights

    def confidence(self, first: Ranked | None) -> Confidence:
        """`first` may come from further down, once a filter has been applied; then it is no sure answer."""
        # Holding every word is enough, even where the model sees no sense in a bare name or number.
        if first is None or not (first.share > LIMITS.every_word or self._passes(first, self.weights.likely)):
            return "none"
        # Whatever the sum: not a near tie, nor a ruling on only one side of "A against B".
        covers_subjects = first.subjects > LIMITS.half
        stands_out = self._lead(first) >= LIMITS.least_lead and covers_subjects and first.kind in RULING_KINDS
        stands_out = stands_out and not self._misses_the_point(first) and not self._is_special_case(first)
        return "answer" if stands_out and self._passes(first, self.weights.card) else "likely"

    def _misses_the_point(self, first: Ranked) -> bool:
        """A short query that turns on a word which no document uses."""
        needs = self.query.needs
        is_unheard_of = any(need.term not in self.corpus.holding and not need.others for need in needs)
        return len(needs) <= LIMITS.few_words and first.share < LIMITS.half and is_unheard_of

    def _is_special_case(self, first: Ranked) -> bool:
        """A few words ask about the general rule. A far longer question that holds them asks something else."""
        asked = len(self.query.needs)
        is_far_longer = first.question_length > LIMITS.far_longer * asked
        return asked <= LIMITS.few_words and is_far_longer and self._lead(first) < LIMITS.clear_lead

    def _lead(self, first: Ranked) -> float:
        second = self.ranked[1].score if len(self.ranked) > 1 else 0
        return min(LIMITS.most_lead, first.score - second) if first is self.ranked[0] else 0

    def _passes(self, first: Ranked, test: Test) -> bool:
        length = math.log(max(1, min(LIMITS.most_words, len(self.query.needs))))
        own = test.cosine * first.cosine + test.share * first.share + test.subjects * first.subjects
        return own + test.lead * self._lead(first) + test.length * length >= test.needs


def model_for(reader: Reader) -> embed.Model | None:
    """The model that made this database's vectors, if it is here and not turned off."""
    catalogue = reader.catalogue
    if not any(map(catalogue.has_vectors, catalogue.games)):
        return None
    return _model_named(catalogue.model, embed.setting(), catalogue.build)


@cache
def _model_named(name: str, setting: str, build: str) -> embed.Model | None:
    """A model that was missing is looked for again with each build."""
    try:
        model = embed.load_model(download=False)
    except (embed.ModelUnavailableError, KbError):
        return None
    return model if model and model.name == name else None


def rank(
    reader: Reader, corpus: Corpus, typed: str, allowed: Mask, model: embed.Model | None, played: int | None = None
) -> Ranking:
    """`played` is the position of the edition on the table."""
    parsed = parse_query(typed, field_names(corpus.game))
    text, allowed = narrow(reader.db, corpus, parsed, allowed)
    query = understand(text, corpus, model.knows if model else lambda word: False)
    weights = WITH_MODEL if model else WORDS_ALONE
    if not query.needs:
        return Ranking(corpus, query, _listed(corpus, allowed) if parsed.fields else [], weights)
    evidence = gather(reader.db, corpus, query, model.embed(query.meaning) if model else None, allowed, played)
    return Ranking(corpus, query, _ranked(corpus, evidence, weights), weights)


def _ranked(corpus: Corpus, evidence: Evidence, weights: Weights) -> list[Ranked]:
    measures, rows = evidence.measures, evidence.rows
    scores = np.sum([getattr(weights, name) * values for name, values in measures.items()], axis=0)
    cosines = np.maximum(measures["meaning"], measures["gist"])
    columns = (
        corpus.entries[rows],
        corpus.paragraphs[rows],
        corpus.kinds[rows],
        scores.round(LIMITS.decimals),
        cosines,
        measures["share"],
        evidence.subjects_held,
        corpus.question_lengths[rows],
    )
    passages = sorted(map(Ranked, *(column.tolist() for column in columns)), key=lambda passage: -passage.score)
    best: dict[int, Ranked] = {}
    for passage in passages:
        if len(best) >= LIMITS.always_kept and passage.score < passages[0].score - LIMITS.trailing:
            break
        best.setdefault(passage.entry, passage)
    return list(best.values())


def _listed(corpus: Corpus, allowed: Mask) -> list[Ranked]:
    """A query of fields alone, such as "page:62", has nothing to rank by: keep the documents' order."""
    rows = np.flatnonzero(allowed & (corpus.paragraphs == 0))
    return [Ranked(int(corpus.entries[row]), 0, str(corpus.kinds[row])) for row in rows]
