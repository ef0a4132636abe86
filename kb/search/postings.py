"""BM25 over one game's passages, from the full-text index's record of where each term is used.

FTS5's own `bm25` weighs a term by the passages of every game, so a change to one game would reorder another's results.
BM25 is a sum over terms, so each term is scored once and kept. All together take 8 bytes for each word of a passage.
"""

import math
import sqlite3
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

K1, B = 1.2, 0.75
_LEAST_IDF = 1e-6  # for a term that half of the passages hold
_POSTING = np.dtype([("row", "<i4"), ("score", "<f4")])
_USES = "SELECT coalesce(group_concat(doc), '') FROM passages_fts_uses WHERE term = ?"


class Postings:
    def __init__(self, keys: NDArray[np.int64], lengths: NDArray[np.int64]) -> None:
        """Take each passage's database key and its number of terms. A passage's index in these arrays is its row."""
        self.lengths, self.average_length = lengths, float(lengths.mean())
        self._rows_by_key = np.argsort(keys)
        self._keys = keys[self._rows_by_key]
        self._kept: dict[str, NDArray[np.void]] = {}

    def scores(self, db: sqlite3.Connection, terms: Iterable[str]) -> NDArray[np.float64]:
        """The BM25 score of every passage for these terms."""
        total = np.zeros(len(self.lengths))
        for found in (self.of(db, term) for term in terms):
            np.add.at(total, found["row"], found["score"].astype(np.float64))  # quicker than +=
        return total

    def shares(self, db: sqlite3.Connection, weights: Mapping[str, float]) -> NDArray[np.float64]:
        """For every passage, the fraction of the terms' total weight that it contains."""
        total, whole = np.zeros(len(self.lengths)), sum(weights.values())
        for term, weight in weights.items():
            total[self.of(db, term)["row"]] += weight / whole
        return total

    def inverse_frequency(self, passages: int) -> float:
        """The inverse document frequency of a term that occurs in this many passages."""
        return max(_LEAST_IDF, math.log((len(self.lengths) - passages + 0.5) / (passages + 0.5)))

    def of(self, db: sqlite3.Connection, term: str) -> NDArray[np.void]:
        """The rows that contain a term, with its score in each. Cached: only the game's terms are asked for."""
        if term not in self._kept:
            rows, uses = self._uses(db, term)
            saturation = uses + K1 * (1 - B + B * self.lengths[rows] / self.average_length)
            found = np.empty(len(rows), _POSTING)
            found["row"], found["score"] = rows, self.inverse_frequency(len(rows)) * uses * (K1 + 1) / saturation
            self._kept[term] = found
        return self._kept[term]

    def _uses(self, db: sqlite3.Connection, term: str) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The rows that hold a term, and how often. One string is far quicker to fetch than a row for each use."""
        (listed,) = db.execute(_USES, [term]).fetchone()
        keys, uses = np.unique(np.fromstring(listed, np.int64, sep=","), return_counts=True)
        places = np.searchsorted(self._keys, keys) % len(self._keys)
        is_ours = self._keys[places] == keys
        return self._rows_by_key[places[is_ours]], uses[is_ours]
