"""One game's search data in memory: passages, term statistics, names and vectors. Cached until the game changes."""

import json
import math
import sqlite3
import threading
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import accumulate, chain
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from kb.index.aliases import Aliases, glossary, known_by_initials, spelled_out, subject_names, synonyms
from kb.index.encoder import Vector, stack
from kb.index.terms import is_word
from kb.memo import Memo
from kb.model import Document, Game, Subject
from kb.model.kinds import TOPIC
from kb.search.english import is_english
from kb.search.postings import Postings
from kb.search.rule_numbers import NumberedRule
from kb.search.version_passages import VersionPassages, passages_by_version
from kb.store.catalogue import StoredGame
from kb.store.queries import Reader
from kb.store.word_counts import word_counts
from kb.text.languages import ENGLISH, primary, stem, stop_words
from kb.text.normalise import STOP_WORDS, words

ASIDE_KINDS = ("index", "note", "term")
SHORTEST_STEM, LONGEST_ENDING = 4, 3  # letters
_corpora: WeakKeyDictionary[StoredGame, "Corpus"] = WeakKeyDictionary()
_memos: LRUCache[str, Memo] = LRUCache(16)  # by game
_loading = threading.Lock()


@dataclass(frozen=True, eq=False)
class Corpus:
    """A game's passages as columns, with one row for each passage. The rows of one entry are consecutive."""

    game: Game
    postings: Postings
    entries: NDArray[np.int64]
    documents: NDArray[np.int64]
    paragraphs: NDArray[np.int64]
    kinds: NDArray[np.str_]
    kind_names: Sequence[str]  # the same, for reading one row at a time
    editions: NDArray[np.int64]  # positions in the game's order of editions
    texts: Sequence[str]  # " heading terms | body terms "
    asked: Sequence[int]  # how many of the body's first terms are its question
    size: int  # in entries
    entry_counts: dict[str, int]  # by term, how many entries contain it
    words: dict[str, int]  # by word, how often it is used
    languages: tuple[str, ...]  # the commonest first
    word_languages: dict[str, str]  # empty where the game has only one
    name_words: frozenset[str]
    synonyms: Aliases
    names: Aliases
    plain_names: list[tuple[str, Subject, str]]  # each subject's names, after their folded words
    definitions: dict[str, list[int]]  # by subject, the rows of its card or its glossary entry
    numbered: list[NumberedRule]
    repeats: dict[int, list[int]]  # by entry, the entries of its document that have the same text
    meanings: Vector | None
    gists: Vector | None  # several rows for a passage, from its place in `gist_starts` to the next one's
    gist_starts: list[int]
    _question_weights: dict[tuple[int, str], float] = field(default_factory=dict)
    _common: dict[str, frozenset[str]] = field(default_factory=dict)

    def weight(self, term: str) -> float:
        """Inverse document frequency, from near 0 up to 1 for a word that no entry has, in a library of any size."""
        return math.log((self.size + 1) / (self.entry_counts.get(term, 0) + 0.5)) / math.log((self.size + 1) / 0.5)

    def term(self, word: str, language: str) -> str:
        """The search term for a word: its stem.

        A browser has only an English stemmer. So that both sides agree, an unknown word of another language is
        shortened letter by letter until it is a known term.
        """
        if language == ENGLISH or word in self.words or word in stop_words(language) or not word.isalpha():
            return stem(word, language)
        shortest = max(SHORTEST_STEM, len(word) - LONGEST_ENDING)
        cuts = (word[:length] for length in range(len(word), shortest - 1, -1))
        return next((cut for cut in cuts if cut in self.entry_counts), word)

    def common_terms(self, language: str) -> frozenset[str]:
        """The stems of a language's stop words."""
        if language not in self._common:
            self._common[language] = frozenset(stem(word, language) for word in stop_words(language))
        return self._common[language]

    def question(self, row: int) -> list[str]:
        """The terms of the passage's question, in order."""
        return self.texts[row].partition("|")[2].split()[: self.asked[row]]

    def question_weight(self, row: int, language: str) -> float:
        """The summed weight of the words of a passage's question, without stop words."""
        if (row, language) not in self._question_weights:
            content_terms = sorted(set(self.question(row)) - self.common_terms(language))
            self._question_weights[row, language] = sum(map(self.weight, filter(is_word, content_terms)))
        return self._question_weights[row, language]

    def rows_of(self, entry: int) -> range:
        first, end = np.searchsorted(self.entries, [entry, entry + 1], sorter=self._rows_by_entry).tolist()
        return range(self._rows_by_entry[first], self._rows_by_entry[end - 1] + 1) if first < end else range(0)

    def entry_text(self, entry: int) -> str:
        """The texts of all of an entry's passages, joined."""
        return "".join(self.texts[row] for row in self.rows_of(entry))

    def in_force(self, reader: Reader) -> NDArray[np.bool_]:
        """A mask of the passages whose document is in force for this reader."""
        wanted = np.zeros(max(reader.catalogue.documents) + 1, dtype=bool)
        wanted[reader.in_force] = True
        return wanted[self.documents]

    @cached_property
    def _rows_by_entry(self) -> NDArray[np.intp]:
        return np.argsort(self.entries, kind="stable")

    @cached_property
    def has_siblings(self) -> list[bool]:
        """For each passage, whether its entry has other passages."""
        same_as_next = self.entries[:-1] == self.entries[1:]
        return list((np.append(same_as_next, False) | np.append(False, same_as_next)).tolist())

    @cached_property
    def topics(self) -> set[str]:
        return {subject.id for subject in self.game.subjects if subject.kind == TOPIC}

    @cached_property
    def asides(self) -> NDArray[np.bool_]:
        """A mask of the passages that are not rulings: index lines, notes and glossary terms."""
        return np.isin(self.kinds, ASIDE_KINDS)

    @cached_property
    def by_frequency(self) -> list[str]:
        return sorted(self.words, key=lambda word: (-self.words[word], word))


def corpus_of(reader: Reader, game: str) -> Corpus:
    stored = reader.catalogue.stored[game]
    if stored not in _corpora:
        with _loading:  # a large one takes seconds and hundreds of megabytes, so a second thread waits for it
            _corpora[stored] = _corpora.get(stored) or _load(reader, stored.game, _memos.setdefault(game, Memo()))
    return _corpora[stored]


def _load(reader: Reader, game: Game, memo: Memo) -> Corpus:
    """Build a game's corpus. Only the versions that have changed since its last corpus are read from the database."""
    db, versions = reader.db, reader.catalogue.stored[game.id].documents
    parts = passages_by_version(db, versions, memo)
    counts = word_counts(db, game.id, reader.catalogue.revision(game.id))
    uses, word_languages, name_words = counts.words
    languages = _languages(versions.values(), parts)
    nicknames = _nicknames(game, uses, memo)
    has_vectors = reader.catalogue.has_vectors(game.id)
    positions = {f"{game.id}/{edition.name}": at for at, edition in enumerate(game.editions)}
    gists = list(chain(*(part.gists for part in parts))) if has_vectors else []
    vectors = partial(_vectors, db, memo, reader.catalogue.model)
    return Corpus(
        game=game,
        postings=Postings(np.concatenate([p.keys for p in parts]), np.concatenate([p.lengths for p in parts])),
        entries=np.concatenate([part.entries for part in parts]),
        documents=np.repeat(list(versions), [len(part.texts) for part in parts]),
        paragraphs=np.concatenate([part.paragraphs for part in parts]),
        kinds=np.concatenate([part.kinds for part in parts]),
        kind_names=list(chain(*(part.kind_names for part in parts))),
        editions=np.concatenate([part.edition_positions(positions) for part in parts]),
        texts=list(chain(*(part.texts for part in parts))),
        asked=list(chain(*(part.asked for part in parts))),
        size=len(memo.total("ids", (part.ids for part in parts))),
        entry_counts=counts.terms,
        words={word: 0 for names in nicknames.values() for word in words(" ".join(names))} | uses,
        languages=languages,
        word_languages=dict(sorted(word_languages.items())) if languages[1:] else {},
        name_words=frozenset(name_words),
        synonyms=synonyms(
            game, glossary(ruling.entry for ruling in Reader(db, reader.catalogue).of_kind(game.id, "term"))
        ),
        names=memo.using(subject_names, game.subjects, nicknames),
        plain_names=memo.using(_plain_names, game.subjects),
        definitions=_definitions(parts),
        # Rules come before the questions and errata that are numbered too.
        numbered=[*chain(*(part.rules for part in parts)), *chain(*(part.others_numbered for part in parts))],
        repeats=_repeats(db, parts),
        meanings=vectors("meanings", list(chain(*(part.meanings for part in parts)))) if has_vectors else None,
        gists=vectors("gists", " ".join(gists).split()) if has_vectors else None,
        gist_starts=[0, *accumulate(hashes.count(" ") + 1 for hashes in gists)],
    )


def _languages(versions: Iterable[Document], parts: Sequence[VersionPassages]) -> tuple[str, ...]:
    passages = Counter[str]()
    for version, part in zip(versions, parts, strict=True):
        passages[primary(version.language)] += len(part.texts)
    return tuple(language for language, count in passages.most_common() if count)


def _nicknames(game: Game, known_words: Container[str], memo: Memo) -> dict[str, list[str]]:
    """By subject, other ways that players type its name, such as initials. Initials that spell a word are left out."""
    found = {subject: [name] for subject, name in memo.call("", spelled_out, game.subjects).items()}
    for subject, initials in memo.call("", known_by_initials, game.subjects).items():
        if not (initials in known_words or initials in STOP_WORDS or is_english(initials)):
            found.setdefault(subject, []).append(initials)
    return found


def _plain_names(subjects: Sequence[Subject], memo: Memo) -> list[tuple[str, Subject, str]]:
    return list(chain.from_iterable(memo.each("", _plain_names_of, subjects)))


def _plain_names_of(subject: Subject) -> list[tuple[str, Subject, str]]:
    """Each of a subject's names as (folded words, subject, name). Each folded word has a space before it."""
    return [(" " + " ".join(words(name)), subject, name) for name in subject.names]


def _definitions(parts: Sequence[VersionPassages]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for first, part in zip(accumulate((len(part.texts) for part in parts), initial=0), parts, strict=False):
        for row, subject in part.definitions:
            rows.setdefault(subject, []).append(first + row)
    return rows


def _repeats(db: sqlite3.Connection, parts: Sequence[VersionPassages]) -> dict[int, list[int]]:
    """Group the entries of a document that have identical text, except any that has an erratum or a house ruling."""
    alike = [group for part in parts for group in part.alike]
    query = "SELECT ruling FROM pointers WHERE ruling IN (SELECT value FROM json_each(?))"
    apart = {
        ruling for (ruling,) in db.execute(query, [json.dumps([ruling_id for group in alike for ruling_id in group])])
    }
    groups = (sorted(entry for ruling, entry in group.items() if ruling not in apart) for group in alike)
    return {entry: group for group in groups if len(group) > 1 for entry in group}


def _vectors(db: sqlite3.Connection, memo: Memo, model: str | None, name: str, keys: Sequence[str]) -> Vector:
    """A matrix of the vectors with these hashes. Rows are reused from the last matrix of this name where possible."""

    def read(wanted: Sequence[str]) -> Vector:
        rows = (db.execute("SELECT vector FROM vectors WHERE hash = ?", [key]).fetchone() for key in wanted)
        return stack((vector for (vector,) in rows), len(wanted))

    if kept := memo.get(name, [model]):
        rows, last = kept
        places = np.array([rows.get(key, -1) for key in keys], np.intp)
        matrix: Vector = last[places]
        if new := np.flatnonzero(places < 0).tolist():
            matrix[new] = read([keys[at] for at in new])
    else:
        matrix = read(keys)
    memo.put(name, [model], ({key: at for at, key in enumerate(keys)}, matrix))
    return matrix
