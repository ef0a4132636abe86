"""The small facts of one build, held in memory: games, editions, documents and subjects."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any
from weakref import WeakValueDictionary

from kb.errors import KbError
from kb.model import Document, Edition, Event, Followed, Game, Subject
from kb.model.documents import as_on
from kb.model.subject_names import Names


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Its documents have no content or entries: those stay in the database."""

    build: str  # it changes with each build, and with `since`
    since: str  # the first day of the last version that has come since the build, or nothing
    model: str | None
    games: dict[str, Game]
    documents: dict[int, Document]
    subjects: dict[str, Subject]
    books: frozenset[int]  # the numbers of the rulebooks and card lists
    unembedded: frozenset[str]  # the games that still lack some of their vectors
    later_layouts: dict[int, list[tuple[str, str]]]  # by entry, each with its first day, in order

    @classmethod
    def on(cls, db: sqlite3.Connection, day: str) -> "Catalogue":
        """Shared for as long as anyone holds it."""
        query = "SELECT id, (SELECT max(first_day) FROM documents WHERE is_coming AND first_day <= ?) FROM build"
        build, since = db.execute(query, [day]).fetchone()
        name = f"{build}-{since}" if since else build
        if not (catalogue := _held.get(name)):
            catalogue = _held[name] = cls._load(db, name, since or "")
        return catalogue

    @classmethod
    def _load(cls, db: sqlite3.Connection, build: str, since: str) -> "Catalogue":
        (model,) = db.execute("SELECT model FROM build").fetchone()
        documents, subjects = _documents(db), _subjects(db)
        if since:
            histories = groupby(documents.values(), lambda document: (document.game, document.key))
            versions = [version for _, history in histories for version in as_on(since, list(history))]
            documents = dict(zip(documents, versions, strict=True))
        games = {
            game: Game(
                game,
                name,
                editions=tuple(
                    Edition(edition, _edition_name(book))
                    for edition, book in db.execute(
                        "SELECT name, rulebook FROM editions WHERE game = ? ORDER BY position", [game]
                    )
                ),
                kinds=dict(db.execute("SELECT kind, label FROM kinds WHERE game = ? ORDER BY rowid", [game])),
                owner_kind=dict(db.execute("SELECT game, kind FROM kinds WHERE owns")).get(game, ""),
                documents=tuple(document for document in documents.values() if document.game == game),
                subjects=tuple(subject for subject in subjects.values() if subject.game == game),
                synonyms=tuple(
                    tuple(json.loads(row[0])) for row in db.execute("SELECT words FROM synonyms WHERE game = ?", [game])
                ),
            )
            for game, name in db.execute("SELECT id, name FROM games ORDER BY name").fetchall()
        }
        books = frozenset(number for (number,) in db.execute("SELECT number FROM documents WHERE is_book"))
        unembedded = frozenset(game for (game,) in db.execute("SELECT DISTINCT game FROM unembedded"))
        later_layouts: dict[int, list[tuple[str, str]]] = {}
        for entry, day, layout in db.execute("SELECT entry, day, layout FROM later_layouts ORDER BY day"):
            later_layouts.setdefault(entry, []).append((day, layout))
        return cls(build, since, model, games, documents, subjects, books, unembedded, later_layouts)

    def has_vectors(self, game: str) -> bool:
        return self.model is not None and game not in self.unembedded

    def subject(self, wanted: str) -> Subject | None:
        """An id holds a kind, which a better reading or a pack may change. An old id finds the one of that name."""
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
        """`address` is GAME/EVENT."""
        game, _, key = address.partition("/")
        if game not in self.games or key not in self.games[game].events:
            raise KbError(f"There is no event {address!r} here. An event is written GAME/EVENT, as in its address.")
        return self.games[game].events[key]

    @cached_property
    def names(self) -> dict[str, Names]:
        return {game.id: Names(game.subjects) for game in self.games.values()}

    def is_book(self, document: Document) -> bool:
        return self.number_of(document) in self.books

    def number_of(self, document: Document) -> int:
        return next(number for number, other in self.documents.items() if other is document)


_held: WeakValueDictionary[str, Catalogue] = WeakValueDictionary()


def _edition_name(edition_id: str) -> str:
    return edition_id.partition("/")[2]


def followed_in(row: Mapping[str, Any]) -> Followed | None:
    """From a row of `documents`. Earlier formats lack the columns."""
    if not row.get("address"):
        return None
    return Followed(row["address"], row["checked"], bool(row["was_at_address"]))


def _documents(db: sqlite3.Connection) -> dict[int, Document]:
    cursor = db.execute("SELECT * FROM documents")
    rows = (dict(zip((column[0] for column in cursor.description), row, strict=True)) for row in cursor)
    return {
        row["number"]: Document(
            **{
                name: row[name]
                for name in ("game", "key", "title", "file_name", "version", "date", "authority", "restates", "seen")
            },
            edition=_edition_name(row["edition"]),
            content=b"",
            content_hash=row["hash"],
            caveats=tuple(json.loads(row["caveats"])),
            event=Event(row["event"], row["cut_off"]) if row["event"] else None,
            has_lines=bool(row["has_lines"]),
            latest=bool(row["latest"]),
            pins=tuple(json.loads(row["pins"])),
            former_editions=tuple(json.loads(row["former_editions"])),
            withdrawn=row["withdrawn"],
            language=row["language"],
            followed=followed_in(row),
            date_is_fetched=bool(row["date_is_fetched"]),
            is_offered=bool(row["is_offered"]),
            arrived=row["arrived"],
            is_coming=bool(row["is_coming"]),
        )
        for row in rows
    }


def _subjects(db: sqlite3.Connection) -> dict[str, Subject]:
    listed: dict[tuple[str, str], tuple[str, ...]] = defaultdict(tuple)
    for subject, use, value in db.execute(
        "SELECT subject, use, name FROM names UNION ALL SELECT subject, 'owner', owner FROM owners"
    ):
        listed[subject, use] += (value,)
    return {
        id_: replace(
            Subject(id_, game, kind, name, unverified=bool(unverified)),
            also=listed[id_, "also"],
            words=listed[id_, "word"],
            search=listed[id_, "search"],
            owners=listed[id_, "owner"],
        )
        for id_, game, kind, name, unverified in db.execute("SELECT id, game, kind, name, unverified FROM subjects")
    }
