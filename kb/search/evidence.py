"""Gather the passages that might answer a query, and measure each in every way that ranking weighs."""

import json
import sqlite3
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kb.embed import Vector
from kb.search.corpus import Corpus
from kb.search.terms import subject_term
from kb.search.understand import Understood

BY_WORDS, BY_MEANING = 60, 30  # candidates that each way of ranking puts forward
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Evidence:
    """`rows` are rows of the corpus, and each measure has a value for each."""

    rows: NDArray[np.int64]
    measures: dict[str, NDArray[np.float64]]  # by the names of their weights
    subjects_held: NDArray[np.float64]  # the share that it has of the subjects that the query names


def gather(db: sqlite3.Connection, corpus: Corpus, query: Understood, vector: Vector | None, allowed: Mask) -> Evidence:
    by_words = _by_words(db, corpus, query, allowed)
    meaning = gist = np.zeros(len(allowed), dtype=np.float32)
    nearest: list[int] = []
    if vector is not None and corpus.vectors is not None:
        cosines = corpus.vectors @ vector
        meaning, gist = cosines[corpus.meanings], np.maximum.reduceat(cosines[corpus.gists], corpus.gist_starts)
        distance = np.where(allowed, -(meaning + gist), np.inf)
        nearest = [
            row
            for row in np.argpartition(distance, min(BY_MEANING, len(distance) - 1))[:BY_MEANING].tolist()
            if allowed[row]
        ]
    rows = np.array(list(dict.fromkeys([*list(by_words)[:BY_WORDS], *nearest])), dtype=np.int64)
    best = max(by_words.values(), default=1.0)
    share, heading, subject, subjects_held = _overlap(db, corpus, query, rows.tolist())
    measures = {
        "words": np.array([by_words.get(row, 0.0) / best for row in rows.tolist()]),
        "share": share,
        "heading": heading,
        "subject": subject,
        "edition": (corpus.editions[rows] == query.edition).astype(np.float64),
        "aside": corpus.asides[rows].astype(np.float64),
        "meaning": meaning[rows].astype(np.float64),
        "gist": gist[rows].astype(np.float64),
    }
    return Evidence(rows, measures, subjects_held)


def _by_words(db: sqlite3.Connection, corpus: Corpus, query: Understood, allowed: Mask) -> dict[int, float]:
    """BM25, best first."""
    found: dict[int, float] = {}
    if not query.terms:
        return found
    sql = """
        SELECT rowid, -bm25(passages_fts) AS score FROM passages_fts
        WHERE passages_fts MATCH ? AND rowid BETWEEN ? AND ? ORDER BY score DESC LIMIT ?"""
    any_term = " OR ".join(f'"{term}"' for term in query.terms)
    limit = BY_WORDS * 4 if allowed.all() else -1
    for number, score in db.execute(sql, [any_term, corpus.first, corpus.first + len(allowed) - 1, limit]):
        if allowed[number - corpus.first]:
            found[number - corpus.first] = score
            if len(found) == BY_WORDS * 4:
                break
    return found


@lru_cache(maxsize=4096)
def _contents(heading: str, body: str) -> tuple[frozenset[str], frozenset[str]]:
    return frozenset(heading.split()), frozenset(f"{heading} {body}".split())


def _overlap(db: sqlite3.Connection, corpus: Corpus, query: Understood, rows: list[int]) -> NDArray[np.float64]:
    sql = "SELECT heading, body FROM json_each(?) JOIN passages ON number = value ORDER BY json_each.key"
    total = sum(need.weight for need in query.needs)
    needs = [(need.others | {need.term}, need.weight / total) for need in query.needs]
    named = {subject_term(subject) for subject in query.subjects}
    values = []
    for heading, body in db.execute(sql, [json.dumps([row + corpus.first for row in rows])]):
        above, anywhere = _contents(heading, body)
        met = [(terms, weight) for terms, weight in needs if not anywhere.isdisjoint(terms)]
        share, in_heading = sum(w for _, w in met), sum(w for terms, w in met if not above.isdisjoint(terms))
        values.append(
            (share, in_heading, not named.isdisjoint(above), len(named & anywhere) / len(named) if named else 1)
        )
    return np.array(values, dtype=np.float64).reshape(-1, 4).T
