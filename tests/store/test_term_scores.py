import sqlite3
from contextlib import closing

from kb.store import term_scores
from tests.driver import faq


def test_stored_scores_are_those_that_the_index_gives(library, monkeypatch):
    for game in ("kite", "tide"):
        library.drop(f"{game}/faq.md", faq(*((f"Does boat {at} float?", "It floats. " * at) for at in range(1, 9))))

    def scores():
        library.build()
        with closing(sqlite3.connect(library.db)) as db:
            (stored,) = db.execute("SELECT count(*) FROM term_scores").fetchone()
            return stored, [term_scores.term_scores(db, "float", first, 8).tolist() for first in (1, 9)]

    none, from_index = scores()
    monkeypatch.setattr(term_scores, "COMMON", 2)
    some, from_table = scores()
    assert none == 0 < some
    assert from_table == from_index
    assert [len(game) for game in from_index] == [8, 8]
