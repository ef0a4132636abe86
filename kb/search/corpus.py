"""What search holds in memory for one game of one build."""

import math
import sqlite3
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from kb.index.aliases import Aliases, glossary, subject_names, synonyms
from kb.index.embed import Vector, stack
from kb.model import Game, Subject
from kb.search.postings import Postings
from kb.store.catalogue import Catalogue
from kb.store.queries import Reader
from kb.text.normalise import words

ASIDE_KINDS = ("index", "note", "term")
_corpora: WeakKeyDictionary[Catalogue, dict[str, "Corpus"]] = WeakKeyDictionary()
_loading = threading.Lock()


@dataclass(frozen=True, eq=False)
class Corpus:
    """Each array has one row a passage."""

    game: Game
    postings: Postings
    entries: NDArray[np.int64]
    documents: NDArray[np.int64]
    paragraphs: NDArray[np.int64]
    kinds: NDArray[np.str_]
    editions: NDArray[np.int64]  # positions in the game's order of editions
    question_lengths: NDArray[np.int64]  # in words; 0 where the entry asks nothing
    texts: Sequence[str]  # " heading terms | body terms "
    size: int  # in entries
    holding: dict[str, int]
    words: dict[str, int]
    synonyms: Aliases
    names: Aliases
    meanings: Vector | None
    gists: Vector | None  # several rows for a passage, from its place in `gist_starts` to the next one's
    gist_starts: list[int]

    def weight(self, term: str) -> float:
        """Inverse document frequency, from near 0 up to 1 for a word that no entry has, in a library of any size."""
        return math.log((self.size + 1) / (self.holding.get(term, 0) + 0.5)) / math.log((self.size + 1) / 0.5)

    def in_force(self, reader: Reader) -> NDArray[np.bool_]:
        wanted = np.zeros(len(reader.catalogue.documents) + 1, dtype=bool)
        wanted[reader.in_force] = True
        return wanted[self.documents]

    @cached_property
    def asides(self) -> NDArray[np.bool_]:
        """Passages that are no ruling."""
        return np.isin(self.kinds, ASIDE_KINDS)

    @cached_property
    def plain_names(self) -> list[tuple[str, Subject, str]]:
        """Each name of each subject, after its folded words with a space before each."""
        return [(" " + " ".join(words(name)), s, name) for s in self.game.subjects for name in s.names]

    @cached_property
    def by_frequency(self) -> list[str]:
        return sorted(self.words, key=lambda word: (-self.words[word], word))


def corpus_of(reader: Reader, game: str) -> Corpus:
    loaded = _corpora.setdefault(reader.catalogue, {})
    if game not in loaded:
        with _loading:  # a large one takes seconds and hundreds of megabytes, so a second thread waits for it
            loaded[game] = loaded.get(game) or _load(reader, reader.catalogue.games[game])
    return loaded[game]


def _load(reader: Reader, game: Game) -> Corpus:
    db = reader.db
    query = """
        SELECT p.number, p.entry, e.id, e.document, p.paragraph, e.kind, editions.position, p.meaning, p.gists,
               coalesce(length(e.question) - length(replace(e.question, ' ', '')) + 1, 0),
               ' ' || p.heading || ' | ' || p.body || ' '
        FROM entries e JOIN passages p ON p.entry = e.number JOIN editions ON editions.id = e.edition
        WHERE e.game = ? ORDER BY p.number"""
    numbers, entries, ids, documents, paragraphs, kinds, editions, meanings, gists, lengths, texts = zip(
        *db.execute(query, [game.id]), strict=True
    )
    has_vectors = reader.catalogue.has_vectors(game.id)
    return Corpus(
        game=game,
        postings=Postings(numbers[0], len(numbers)),
        entries=np.array(entries),
        documents=np.array(documents),
        paragraphs=np.array(paragraphs),
        kinds=np.array(kinds),
        editions=np.array(editions),
        question_lengths=np.array(lengths),
        texts=texts,
        size=len(set(ids)),
        holding=dict(db.execute("SELECT term, entries FROM terms WHERE game = ?", [game.id])),
        words=dict(db.execute("SELECT word, uses FROM words WHERE game = ?", [game.id])),
        synonyms=synonyms(
            game, glossary(ruling.entry for ruling in Reader(db, reader.catalogue).of_kind(game.id, "term"))
        ),
        names=subject_names(game),
        meanings=_vectors(db, meanings) if has_vectors else None,
        gists=_vectors(db, " ".join(gists).split()) if has_vectors else None,
        gist_starts=[0, *accumulate(own.count(" ") + 1 for own in gists)],
    )


def _vectors(db: sqlite3.Connection, keys: Sequence[str]) -> Vector:
    return stack(
        (db.execute("SELECT vector FROM vectors WHERE hash = ?", [key]).fetchone()[0] for key in keys), len(keys)
    )
