"""Gather the passages that might answer a query, and measure each in every way that ranking weighs."""

import sqlite3
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from kb.index.embed import Vector
from kb.index.terms import subject_term
from kb.search.corpus import Corpus
from kb.search.understand import Understood
from kb.search.weights import LIMITS

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Evidence:
    """`rows` are rows of the corpus, and each measure has a value for each."""

    rows: list[int]
    measures: dict[str, NDArray[np.float64]]  # by the names of their weights
    subjects_held: NDArray[np.float64]  # the share that it has of the subjects that the query names


def gather(
    db: sqlite3.Connection, corpus: Corpus, query: Understood, vector: Vector | None, allowed: Mask, played: int | None
) -> Evidence:
    by_words = _by_words(db, corpus, query, allowed)
    rows = list(by_words)[: LIMITS.by_words]
    if vector is not None and corpus.meanings is not None and corpus.gists is not None:
        cosines = corpus.meanings @ vector
        most = LIMITS.by_meaning
        nearest = np.argpartition(np.where(allowed, -cosines, np.inf), min(most, len(allowed) - 1))[:most]
        rows = list(dict.fromkeys([*rows, *nearest[allowed[nearest]].tolist()]))
        meaning, gist = cosines[rows], _best_gists(corpus.gists, corpus.gist_starts, rows, vector)
    else:
        meaning = gist = np.zeros(len(rows), dtype=np.float32)
    best = max(by_words.values(), default=1.0)
    share, heading, subject, subjects_held = _overlap(corpus, query, rows)
    measures = {
        "words": np.array([by_words.get(row, 0.0) / best for row in rows]),
        "share": share,
        "heading": heading,
        "subject": subject,
        "edition": np.maximum(corpus.editions[rows] == query.edition, (corpus.editions[rows] == played) / 2),
        "aside": corpus.asides[rows].astype(np.float64),
        "meaning": meaning.astype(np.float64),
        "gist": gist.astype(np.float64),
    }
    return Evidence(rows, measures, subjects_held)


def _best_gists(gists: Vector, starts: list[int], rows: list[int], vector: Vector) -> Vector:
    cosines = gists[[at for row in rows for at in range(starts[row], starts[row + 1])]] @ vector
    firsts = [0, *accumulate(starts[row + 1] - starts[row] for row in rows[:-1])]
    return np.maximum.reduceat(cosines, firsts) if rows else cosines


def _by_words(db: sqlite3.Connection, corpus: Corpus, query: Understood, allowed: Mask) -> dict[int, float]:
    """BM25, best first."""
    scores = corpus.postings.scores(db, query.terms) * allowed
    rows, most = np.flatnonzero(scores), LIMITS.by_words * 3
    if len(rows) > most:
        # All that tie for the last place stay, so that the sort and not chance decides among them.
        rows = rows[scores[rows] >= np.partition(scores[rows], -most)[-most]]
    rows = rows[np.argsort(-scores[rows], kind="stable")][:most]
    return dict(zip(rows.tolist(), scores[rows].tolist(), strict=True))


def _overlap(corpus: Corpus, query: Understood, rows: list[int]) -> list[NDArray[np.float64]]:
    """For each row: its share of the query, its heading's share, whether it is under a subject that the query names,
    and its share of those subjects."""
    terms = [*query.terms, *map(subject_term, query.subjects)]
    sought, texts = [f" {term} " for term in [*terms, "|"]], [corpus.texts[row] for row in rows]
    places = np.array([text.find(term) for text in texts for term in sought]).reshape(len(rows), len(sought))
    anywhere = places[:, :-1] >= 0
    in_heading = anywhere & (places[:, :-1] < places[:, -1:])
    meets = np.array([term == need.term or term in need.others for term in terms for need in query.needs], dtype=bool)
    meets, weights = meets.reshape(len(terms), len(query.needs)), np.array([need.weight for need in query.needs])
    shares = [np.asarray((held @ meets) @ (weights / weights.sum())) for held in (anywhere, in_heading)]
    named = slice(len(query.terms), None)
    subjects = np.asarray(anywhere[:, named].mean(axis=1)) if query.subjects else np.ones(len(rows))
    return [*shares, np.asarray(in_heading[:, named].any(axis=1), dtype=np.float64), subjects]
