"""What search holds in memory for one game of one build."""

import math
import sqlite3
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from kb.embed import Vector, stack
from kb.model import Game
from kb.search.aliases import Aliases, glossary, subject_names, synonyms
from kb.store.catalogue import Catalogue
from kb.store.reader import Reader

_corpora: WeakKeyDictionary[Catalogue, dict[str, "Corpus"]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Corpus:
    """Each array has one row a passage. A game's passages are numbered in one run, from `first`."""

    game: Game
    first: int
    entries: NDArray[np.int64]
    documents: NDArray[np.int64]
    paragraphs: NDArray[np.int64]
    kinds: NDArray[np.str_]
    editions: NDArray[np.int64]  # positions in the game's order of editions
    size: int  # in entries
    holding: dict[str, int]
    words: dict[str, int]
    synonyms: Aliases
    names: Aliases
    vectors: Vector | None  # each distinct text once
    meanings: NDArray[np.int64]  # this and `gists` are rows of `vectors`
    gists: NDArray[np.int64]  # several for a passage, from its place in `gist_starts`
    gist_starts: NDArray[np.int64]

    def weight(self, term: str) -> float:
        """Inverse document frequency, from near 0 up to 1 for a word that no entry has, in a library of any size."""
        return math.log((self.size + 1) / (self.holding.get(term, 0) + 0.5)) / math.log((self.size + 1) / 0.5)

    def in_force(self, reader: Reader) -> NDArray[np.bool_]:
        return np.isin(self.documents, reader.in_force)

    @cached_property
    def asides(self) -> NDArray[np.bool_]:
        """Passages that are no ruling."""
        return np.isin(self.kinds, ("index", "note", "term"))

    @cached_property
    def by_frequency(self) -> list[str]:
        return sorted(self.words, key=lambda word: (-self.words[word], word))


def corpus_of(reader: Reader, game: str) -> Corpus:
    loaded = _corpora.setdefault(reader.catalogue, {})
    if game not in loaded:
        loaded[game] = _load(reader, reader.catalogue.games[game])
    return loaded[game]


def _load(reader: Reader, game: Game) -> Corpus:
    db = reader.db
    query = """
        SELECT p.number, p.entry, e.id, e.document, p.paragraph, e.kind, editions.position, p.meaning, p.gists
        FROM entries e JOIN passages p ON p.entry = e.number JOIN editions ON editions.id = e.edition
        WHERE e.game = ? ORDER BY p.number"""
    numbers, entries, ids, documents, paragraphs, kinds, editions, meanings, gists = zip(
        *db.execute(query, [game.id]), strict=True
    )
    gist_keys = " ".join(gists).split()
    rows = {key: row for row, key in enumerate(dict.fromkeys([*meanings, *gist_keys]))}
    return Corpus(
        game=game,
        first=numbers[0],
        entries=np.array(entries),
        documents=np.array(documents),
        paragraphs=np.array(paragraphs),
        kinds=np.array(kinds),
        editions=np.array(editions),
        size=len(set(ids)),
        holding=dict(db.execute("SELECT term, entries FROM terms WHERE game = ?", [game.id])),
        words=dict(db.execute("SELECT word, uses FROM words WHERE game = ?", [game.id])),
        synonyms=synonyms(
            game, glossary(ruling.entry for ruling in Reader(db, reader.catalogue).of_kind(game.id, "term"))
        ),
        names=subject_names(game),
        vectors=_vectors(db, list(rows)) if reader.catalogue.model else None,
        meanings=np.array([rows[key] for key in meanings]),
        gists=np.array([rows[key] for key in gist_keys]),
        gist_starts=np.cumsum([0, *(own.count(" ") + 1 for own in gists[:-1])]),
    )


def _vectors(db: sqlite3.Connection, keys: list[str]) -> Vector:
    return stack(
        (db.execute("SELECT vector FROM vectors WHERE hash = ?", [key]).fetchone()[0] for key in keys), len(keys)
    )
