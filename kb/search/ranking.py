"""Rank one game's entries for a query, and judge how sure the first is."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from kb import embed
from kb.errors import KbError
from kb.search.corpus import Corpus
from kb.search.evidence import Evidence, Mask, gather
from kb.search.filters import field_names, narrow
from kb.search.query import parse_query
from kb.search.understand import Understood, understand
from kb.search.weights import WITH_MODEL, WORDS_ALONE, Weights
from kb.store.reader import Reader

Confidence = Literal["answer", "likely", "none"]
_ALWAYS_KEPT = 10
_TRAILING = 7  # past the first ten, an entry this far behind the best score is no result


@dataclass(frozen=True, slots=True)
class Ranked:
    entry: int
    paragraph: int  # where its best passage begins
    kind: str
    score: float = 0.0
    fit: float = 0.0
    is_whole: bool = False  # it is a ruling, and names most of the subjects that the query does


@dataclass(frozen=True)
class Ranking:
    corpus: Corpus
    query: Understood
    ranked: list[Ranked]
    weights: Weights

    def confidence(self, first: Ranked | None) -> Confidence:
        """`first` may come from further down, once a filter has been applied; then it is no sure answer."""
        weights = self.weights
        if first is None or first.fit < weights.likely:
            return "none"
        lead = self.ranked[0].score - (self.ranked[1].score if len(self.ranked) > 1 else 0)
        stands_out = first.fit >= weights.card_fit and lead >= weights.card_lead
        is_sure = stands_out and first.fit + weights.lead_in_fit * lead >= weights.sure
        return "answer" if is_sure and first.is_whole and first is self.ranked[0] else "likely"


def model_for(reader: Reader) -> embed.Model | None:
    """The model that made this database's vectors, if it is here and not turned off."""
    return _model_named(reader.catalogue.model, embed.setting()) if reader.catalogue.model else None


@cache
def _model_named(name: str, setting: str) -> embed.Model | None:
    try:
        model = embed.load_model(download=False)
    except (embed.ModelUnavailableError, KbError):
        return None
    return model if model and model.name == name else None


def rank(reader: Reader, corpus: Corpus, typed: str, allowed: Mask, model: embed.Model | None) -> Ranking:
    parsed = parse_query(typed, field_names(corpus.game))
    text, allowed = narrow(reader.db, corpus, parsed, allowed)
    query = understand(text, corpus, model.knows if model else lambda word: False)
    weights = WITH_MODEL if model else WORDS_ALONE
    if not query.needs:
        return Ranking(corpus, query, _listed(corpus, allowed, weights) if parsed.fields else [], weights)
    evidence = gather(reader.db, corpus, query, model.embed(query.meaning) if model else None, allowed)
    return Ranking(corpus, query, _ranked(corpus, evidence, weights), weights)


def _ranked(corpus: Corpus, evidence: Evidence, weights: Weights) -> list[Ranked]:
    measures, rows = evidence.measures, evidence.rows
    scores = np.sum([getattr(weights, name) * values for name, values in measures.items()], axis=0)
    cosines = np.maximum(measures["meaning"], measures["gist"])
    # Holding every word is enough to be likely, even where the model sees no sense in a bare name or number.
    fits = np.maximum(cosines + weights.share_in_fit * measures["share"], weights.likely * (measures["share"] > 0.99))
    whole = (evidence.subjects_held > 0.5) & (measures["aside"] == 0)
    best: dict[int, Ranked] = {}
    for at in np.argsort(-scores, kind="stable").tolist():
        if len(best) >= _ALWAYS_KEPT and scores[at] < scores.max() - _TRAILING:
            break
        row = rows[at]
        if (entry := int(corpus.entries[row])) not in best:
            best[entry] = Ranked(
                entry, int(corpus.paragraphs[row]), str(corpus.kinds[row]), scores[at], fits[at], whole[at]
            )
    return list(best.values())


def _listed(corpus: Corpus, allowed: Mask, weights: Weights) -> list[Ranked]:
    """A query of fields alone, such as "page:62", has nothing to rank by: keep the documents' order."""
    rows = np.flatnonzero(allowed & (corpus.paragraphs == 0))
    return [Ranked(int(corpus.entries[row]), 0, str(corpus.kinds[row]), fit=weights.likely) for row in rows]
