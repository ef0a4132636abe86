"""One term's BM25 score in each of a game's passages that has it.

FTS5 takes a tenth of a second over a word that most of a large game's passages have, so a build stores those scores.
"""

import sqlite3

import numpy as np
from numpy.typing import NDArray

COMMON = 400  # entries that hold a term: below this, FTS5 needs under a millisecond
_POSTING = np.dtype([("row", "<i4"), ("score", "<f4")])
_OF_TERM = """
    SELECT rowid - :first, -bm25(passages_fts) FROM passages_fts
    WHERE passages_fts MATCH :term AND rowid >= :first AND rowid < :first + :count"""


def term_scores(db: sqlite3.Connection, term: str, first: int, count: int) -> NDArray[np.void]:
    """`first` is the number of the game's first passage, and rows count from there."""
    stored = db.execute("SELECT scores FROM term_scores WHERE first_passage = ? AND term = ?", [first, term]).fetchone()
    if stored:
        return np.frombuffer(stored[0], _POSTING)
    return np.fromiter(db.execute(_OF_TERM, {"term": f'"{term}"', "first": first, "count": count}), _POSTING)


def store_common_terms(db: sqlite3.Connection) -> None:
    spans = "SELECT min(p.number), count(*) FROM passages p JOIN entries e ON e.number = entry WHERE game = ?"
    for (game,) in db.execute("SELECT DISTINCT game FROM terms WHERE entries >= ?", [COMMON]).fetchall():
        first, count = db.execute(spans, [game]).fetchone()
        for (term,) in db.execute("SELECT term FROM terms WHERE game = ? AND entries >= ?", [game, COMMON]).fetchall():
            scores = term_scores(db, term, first, count).tobytes()
            db.execute("INSERT INTO term_scores VALUES (?, ?, ?)", [first, term, scores])
