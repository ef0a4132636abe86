"""BM25 from the full-text index, a term at a time.

FTS5 scores every passage that holds any word of a query, and most of that time goes on the same few common words. BM25
is a sum over terms, so each term is scored once and kept. All of them together take 8 bytes for each word of a passage.
"""

import math
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from kb.store.term_scores import term_scores

K1, B = 1.2, 0.75  # fixed in FTS5
_LEAST_IDF = 1e-6  # what FTS5 gives a term that half of the passages hold


@dataclass(frozen=True)
class Postings:
    first: int  # the number of the game's first passage
    count: int
    _kept: dict[str, NDArray[np.void]] = field(default_factory=dict)

    def scores(self, db: sqlite3.Connection, terms: Iterable[str]) -> NDArray[np.float64]:
        """One for each passage."""
        total = np.zeros(self.count)
        for found in (self._of(db, term) for term in terms):
            np.add.at(total, found["row"], found["score"].astype(np.float64))  # quicker than +=
        return total

    def shares(self, db: sqlite3.Connection, weights: Mapping[str, float]) -> NDArray[np.float64]:
        """How much of these terms each passage holds."""
        total, whole = np.zeros(self.count), sum(weights.values())
        for term, weight in weights.items():
            total[self._of(db, term)["row"]] += weight / whole
        return total

    def _of(self, db: sqlite3.Connection, term: str) -> NDArray[np.void]:
        """Only the game's own terms are asked for, which bounds what is kept."""
        if term not in self._kept:
            self._kept[term] = term_scores(db, term, self.first, self.count)
        return self._kept[term]


def inverse_frequencies(db: sqlite3.Connection, terms: Iterable[str]) -> dict[str, float]:
    """As FTS5's BM25 has them: over the passages of every game."""
    (total,) = db.execute("SELECT count(*) FROM passages").fetchone()
    found = {}
    for term in terms:
        (holding,) = db.execute(
            "SELECT count(*) FROM passages_fts WHERE passages_fts MATCH ?", [f'"{term}"']
        ).fetchone()
        idf = math.log((total - holding + 0.5) / (holding + 0.5))
        found[term] = idf if idf > 0 else _LEAST_IDF
    return found


def average_length(db: sqlite3.Connection) -> float:
    """In terms, over the passages of every game."""
    lengths = [len(text.split()) for (text,) in db.execute("SELECT heading || ' ' || body FROM passages")]
    return sum(lengths) / len(lengths)
