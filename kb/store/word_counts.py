"""Read a game's counts of terms and words from the database, unless this process has just written them."""

import sqlite3
from dataclasses import dataclass
from weakref import WeakValueDictionary

from pydantic_core import from_json

from kb.model.search_index import Words


@dataclass(frozen=True, eq=False)
class WordCounts:
    terms: dict[str, int]  # how many entries hold each search term
    words: Words


held: WeakValueDictionary[str, WordCounts] = WeakValueDictionary()  # by the game's revision


def word_counts(db: sqlite3.Connection, game: str, revision: str) -> WordCounts:
    if found := held.get(revision):
        return found
    query = "SELECT entries, uses, languages, names FROM words JOIN terms USING (game) WHERE game = ?"
    terms, *words = (from_json(text, cache_strings=False) for text in db.execute(query, [game]).fetchone())
    return WordCounts(terms, Words(*words))
