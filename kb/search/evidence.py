"""Gather the passages that might answer a query, and measure each in every way that ranking weighs."""

import sqlite3
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from kb.index.encoder import Vector
from kb.search.corpus import Corpus
from kb.search.measures import Measures, Wording
from kb.search.understand import Understood
from kb.search.weights import LIMITS

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Candidate:
    row: int  # of the corpus
    measures: Measures


def gather(
    db: sqlite3.Connection, corpus: Corpus, query: Understood, vector: Vector | None, allowed: Mask, played: int | None
) -> list[Candidate]:
    """The best passages by words and by meaning, and a named card's own text, each with its measures."""
    by_words = _by_words(db, corpus, query, allowed)
    rows = list(dict.fromkeys([*list(by_words)[: LIMITS.by_words], *_definitions(corpus, query, allowed)]))
    if vector is not None and corpus.meanings is not None and corpus.gists is not None:
        cosines = corpus.meanings @ vector
        most = LIMITS.by_meaning
        nearest = np.argpartition(np.where(allowed, -cosines, np.inf), min(most, len(allowed) - 1))[:most]
        rows = list(dict.fromkeys([*rows, *nearest[allowed[nearest]].tolist()]))
        meanings, gists = cosines[rows], _best_gists(corpus.gists, corpus.gist_starts, rows, vector)
    else:
        meanings = gists = np.zeros(len(rows), dtype=np.float32)
    best_bm25 = max(by_words.values(), default=1.0)
    editions = np.maximum(corpus.editions[rows] == query.edition, (corpus.editions[rows] == played) / 2)
    wording = Wording(corpus, query)
    candidates = []
    for row, edition, meaning, gist in zip(rows, editions.tolist(), meanings.tolist(), gists.tolist(), strict=True):
        measures = {"words": by_words.get(row, 0.0) / best_bm25, "edition": edition, "meaning": meaning, "gist": gist}
        candidates.append(Candidate(row, measures | wording.measures(row, int(corpus.entries[row]))))
    return candidates


def _definitions(corpus: Corpus, query: Understood, allowed: Mask) -> list[int]:
    """The rows that define the query's subjects. Hundreds of rulings on a card might otherwise crowd out its text."""
    rows = (row for subject in sorted(query.subjects) for row in corpus.definitions.get(subject, ()))
    return [row for row in rows if allowed[row]]


def _best_gists(gists: Vector, starts: list[int], rows: list[int], vector: Vector) -> Vector:
    """For each passage, the highest cosine of its question or of any of its sentences."""
    cosines = gists[[at for row in rows for at in range(starts[row], starts[row + 1])]] @ vector
    firsts = [0, *accumulate(starts[row + 1] - starts[row] for row in rows[:-1])]
    return np.maximum.reduceat(cosines, firsts) if rows else cosines


def _by_words(db: sqlite3.Connection, corpus: Corpus, query: Understood, allowed: Mask) -> dict[int, float]:
    """The BM25 scores of the best passages, by row, best first."""
    scores = corpus.postings.scores(db, query.terms) * allowed
    rows, most = np.flatnonzero(scores > 0), LIMITS.by_words * 3
    if len(rows) > most:
        # Keep all that tie for the last place, so that the stable sort below decides among them.
        rows = rows[scores[rows] >= np.partition(scores[rows], -most)[-most]]
    rows = rows[np.argsort(-scores[rows], kind="stable")][:most]
    return dict(zip(rows.tolist(), scores[rows].tolist(), strict=True))
