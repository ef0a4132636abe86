"""The parts of a query that rule passages in or out: phrases, -words and fields."""

import sqlite3
from collections.abc import Iterable

import numpy as np

from kb.index.terms import terms, words_in
from kb.model import Game
from kb.search.corpus import Corpus
from kb.search.evidence import Mask
from kb.search.query import Query
from kb.text.normalise import slug
from kb.text.page_refs import expand

KIND_SPELLINGS = {"errata": "erratum"}
LONGEST_PAGE_LIST = 20  # characters


def field_names(game: Game) -> list[str]:
    return [*game.kinds, "subject", "kind", "page"]


def narrow(db: sqlite3.Connection, corpus: Corpus, query: Query, allowed: Mask) -> tuple[str, Mask]:
    """The words to rank by, and the passages left. A field that names nothing we know is searched for as words."""
    text = query.text
    for phrase in filter(terms, query.phrases):
        allowed = allowed & _holding(db, corpus, phrase)
    for phrase in filter(terms, query.excluded):
        allowed = allowed & ~_holding(db, corpus, phrase)
    for name, value in query.fields:
        found = _field(db, corpus, name, value)
        allowed = allowed if found is None else allowed & found
        if found is None or name not in ("kind", "page"):
            text += f" {value}"
    return text.strip(), allowed


def _field(db: sqlite3.Connection, corpus: Corpus, name: str, value: str) -> Mask | None:
    if name == "page":
        pages = ",".join(map(str, expand(value[:LONGEST_PAGE_LIST])))
        return _of_entries(corpus, db.execute(f"SELECT entry FROM pages WHERE page IN ({pages})")) if pages else None
    if name == "kind":
        kind = KIND_SPELLINGS.get(slug(value), slug(value).removesuffix("s"))
        if kind not in corpus.game.kinds:
            return corpus.kinds == kind if kind in corpus.kinds else None
        query = """
            SELECT entry FROM links JOIN subjects s ON s.id = subject
            WHERE relation = 'under' AND s.kind = ? AND s.game = ?"""
        return _of_entries(corpus, db.execute(query, [kind, corpus.game.id]))
    named = {alias.subject for _, _, aliases in corpus.names.find(words_in(value)[0]) for alias in aliases}
    subjects = [s.id for s in corpus.game.subjects if s.id in named and name in ("subject", s.kind)]
    rows = (row for subject in subjects for row in db.execute("SELECT entry FROM links WHERE subject = ?", [subject]))
    return _of_entries(corpus, rows) if subjects else None


def _holding(db: sqlite3.Connection, corpus: Corpus, phrase: str) -> Mask:
    in_each_language = [
        '"' + " ".join(corpus.term(word, language) for word in words_in(phrase)[0]) + '"'
        for language in corpus.languages
    ]
    query = "SELECT entry FROM passages WHERE number IN (SELECT rowid FROM passages_fts WHERE passages_fts MATCH ?)"
    return _of_entries(corpus, db.execute(query, [" OR ".join(in_each_language)]))


def _of_entries(corpus: Corpus, rows: Iterable[tuple[int]]) -> Mask:
    return np.isin(corpus.entries, [row[0] for row in rows])
