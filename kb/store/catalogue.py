"""The catalogue: one build's games, editions, documents and subjects, held in memory."""

import json
import sqlite3
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import groupby
from operator import ior
from typing import Any
from weakref import WeakValueDictionary

from kb.errors import KbError
from kb.model import Document, Edition, Game, Subject
from kb.model.documents import as_on
from kb.model.legality import Ban, BanList, Legality
from kb.model.settings import Settings
from kb.model.subject_names import Names
from kb.store.document_rows import document_from
from kb.store.schema import KEYS_A_VERSION, TABLES
from kb.store.subjects import StoredSubjects, stored_subjects
from kb.text.fingerprint import short_hash


@dataclass(frozen=True, eq=False)
class StoredGame:
    """One game's part of a catalogue. It is reused for every build that leaves the game unchanged."""

    revision: str  # it changes with any of the game's rows, and when a coming version's day arrives
    game: Game  # its documents have no content or entries: those stay in the database
    documents: dict[int, Document]  # by number, in the game's order
    books: frozenset[int]  # the numbers of the rulebooks and card lists
    is_embedded: bool  # none of its texts waits for a vector
    later_layouts: dict[int, list[tuple[str, str]]]  # by entry, each with its first day, in order
    subjects: StoredSubjects

    @cached_property
    def numbers(self) -> dict[int, int]:
        """Each document's number, by its `id()`."""
        return {id(document): number for number, document in self.documents.items()}


@dataclass(frozen=True, eq=False)
class Catalogue:
    build: str  # it changes with each build that changes a game, and with `since`
    since: str  # the latest day on which a coming version has come into force since the build, or ""
    model: str | None
    settings: Settings
    stored: dict[str, StoredGame]  # in the order of their ids

    @classmethod
    def on(cls, db: sqlite3.Connection, day: str) -> "Catalogue":
        """The catalogue as of this day. One object is shared for as long as anyone holds it."""
        build, model, settings, since = db.execute(
            f"SELECT id, model, settings, ({_LAST_STARTED}) FROM build", [day]
        ).fetchone()
        name = f"{build}-{since}" if since else build
        if not (catalogue := _held.get(name)):
            query = f"SELECT game, revision, ({_LAST_STARTED} AND game = r.game) FROM game_revisions r ORDER BY game"
            stored = {row[0]: _stored_game(db, *row) for row in db.execute(query, [day]).fetchall()}
            catalogue = _held[name] = cls(name, since or "", model, Settings.model_validate_json(settings), stored)
        return catalogue

    @cached_property
    def games(self) -> dict[str, Game]:
        """The games by id, in the order of their names."""
        return {game.id: game for game in sorted((part.game for part in self.stored.values()), key=lambda g: g.name)}

    @cached_property
    def documents(self) -> dict[int, Document]:
        """The documents by number, in their proper order, which is not that of the numbers."""
        return {number: document for part in self.stored.values() for number, document in part.documents.items()}

    @cached_property
    def subjects(self) -> dict[str, Subject]:
        return reduce(ior, (part.subjects.by_id for part in self.stored.values()), {})

    @cached_property
    def positions(self) -> dict[int, int]:
        """Each document's place in that order, by its number."""
        return {number: position for position, number in enumerate(self.documents)}

    @cached_property
    def menu(self) -> str:
        """A hash of what any page may show of every game: its name, editions and events; and of the settings."""
        shown = [
            (game.id, game.name, game.playable_editions, [(d.title, d.edition, d.event) for d in game.events.values()])
            for game in self.games.values()
            if not game.is_withdrawn
        ]
        return short_hash(ascii([shown, self.settings]), 16)

    def order_of(self, entry: int) -> tuple[int, int]:
        """A sort key that puts the numbers of entries in the order of the documents, and of their text."""
        return self.positions[entry // KEYS_A_VERSION], entry

    def revision(self, game: str) -> str:
        return self.stored[game].revision

    def revision_of(self, document: Document) -> tuple[str, int]:
        """A cache key for results that are worked out from one version."""
        return self.revision(document.game), self.number_of(document)

    def has_vectors(self, game: str) -> bool:
        return self.model is not None and self.stored[game].is_embedded

    def subject(self, wanted: str) -> Subject | None:
        """The subject with this id. An id includes a kind, which may change, so an old id is matched by its name."""
        if wanted in self.subjects:
            return self.subjects[wanted]
        renamed = [subject for subject in self.subjects.values() if self._had_id(subject, wanted)]
        # "miracle-long-fog" is Long Fog before it is Fog.
        longest = max((len(subject.id) - len(subject.kind) for subject in renamed), default=0)
        best = [subject for subject in renamed if len(subject.id) - len(subject.kind) == longest]
        return best[0] if len(best) == 1 else None

    def _had_id(self, subject: Subject, wanted: str) -> bool:
        key = subject.id.removeprefix(f"{subject.game}-{subject.kind}")
        if not (wanted.startswith(f"{subject.game}-") and wanted.endswith(key)):
            return False
        kind = wanted[len(subject.game) + 1 : -len(key)]
        # In "topic-long-bow" the kind is not "topic-long".
        return kind.count("-") < 2 and not any(kind.startswith(f"{known}-") for known in self.games[subject.game].kinds)

    def game(self, game: str) -> Game:
        if game not in self.games:
            raise KbError(f"There is no game {game!r} here. The games are: {', '.join(self.games) or 'none yet'}.")
        return self.games[game]

    def event(self, address: str) -> Document:
        """The event whose address is GAME/EVENT."""
        game, _, key = address.partition("/")
        if game not in self.games or key not in self.games[game].events:
            raise KbError(f"There is no event {address!r} here. An event is written GAME/EVENT, as in its address.")
        return self.games[game].events[key]

    @cached_property
    def names(self) -> dict[str, Names]:
        return {game: part.subjects.names for game, part in self.stored.items()}

    @cached_property
    def unembedded(self) -> frozenset[str]:
        """The games that still lack some of their vectors."""
        return frozenset(game for game, part in self.stored.items() if not part.is_embedded)

    def is_book(self, document: Document) -> bool:
        return self.number_of(document) in self.stored[document.game].books

    def number_of(self, document: Document) -> int:
        return self.stored[document.game].numbers[id(document)]


_OF_A_DOCUMENT = [column for column in TABLES["documents"].columns if column != "position"]
_LAST_STARTED = """
    SELECT max(first_day) FROM (
        SELECT game, first_day FROM documents WHERE is_coming UNION ALL SELECT game, day FROM ban_lists WHERE is_coming
    ) WHERE first_day <= ?"""
_held: WeakValueDictionary[str, Catalogue] = WeakValueDictionary()
_held_games: WeakValueDictionary[str, StoredGame] = WeakValueDictionary()


def _stored_game(db: sqlite3.Connection, game: str, revision: str, since: str | None) -> StoredGame:
    revision = f"{revision}-{since}" if since else revision
    if held := _held_games.get(revision):
        return held

    def rows(query: str) -> list[Any]:
        return db.execute(query, [game]).fetchall()

    documents = _documents(db, game)
    if since:
        histories = groupby(documents.values(), lambda document: document.key)
        versions = [version for _, history in histories for version in as_on(since, list(history))]
        documents = dict(zip(documents, versions, strict=True))
    subjects = stored_subjects(db, game)
    editions = rows("SELECT name, rulebook FROM editions WHERE game = ? ORDER BY position")
    kinds = rows("SELECT kind, label, owns FROM kinds WHERE game = ? ORDER BY rowid")
    record = Game(
        game,
        name=rows("SELECT name FROM games WHERE id = ?")[0][0],
        editions=tuple(Edition(edition, _edition_name(book)) for edition, book in editions),
        kinds={kind: label for kind, label, _ in kinds},
        owner_kind=next((kind for kind, _, owns in kinds if owns), ""),
        documents=tuple(documents.values()),
        subjects=subjects.listed,
        synonyms=tuple(tuple(json.loads(words)) for (words,) in rows("SELECT words FROM synonyms WHERE game = ?")),
        legality=Legality(
            tuple(Ban(*row[1:]) for row in rows("SELECT * FROM legality WHERE game = ? ORDER BY rowid")),
            tuple(BanList(*row[1:]) for row in rows("SELECT * FROM ban_lists WHERE game = ? ORDER BY rowid")),
        ),
    )
    books = frozenset(number for (number,) in rows("SELECT number FROM documents WHERE game = ? AND is_book"))
    is_embedded = not rows("SELECT 1 FROM unembedded WHERE game = ? LIMIT 1")
    later_layouts: dict[int, list[tuple[str, str]]] = {}
    later = "SELECT entry, day, layout FROM later_layouts JOIN entries ON number = entry WHERE +game = ? ORDER BY day"
    for entry, day, layout in rows(later):
        later_layouts.setdefault(entry, []).append((day, layout))
    stored = StoredGame(revision, record, documents, books, is_embedded, later_layouts, subjects)
    _held_games[revision] = stored
    return stored


def _edition_name(edition_id: str) -> str:
    return edition_id.partition("/")[2]


def _documents(db: sqlite3.Connection, game: str) -> dict[int, Document]:
    rows = db.execute(f"SELECT {', '.join(_OF_A_DOCUMENT)} FROM documents WHERE game = ? ORDER BY position", [game])
    return {row[0]: _document(tuple(row)) for row in rows}


@lru_cache(maxsize=20_000)  # each issued ruling is a document, and a build changes few of them
def _document(values: tuple[Any, ...]) -> Document:
    return document_from(dict(zip(_OF_A_DOCUMENT, values, strict=True)))
