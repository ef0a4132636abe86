"""The small facts of one build, held in memory: games, editions, documents and subjects."""

import json
import sqlite3
from collections import defaultdict
from dataclasses import dataclass, replace

from kb.model import Document, Edition, Game, Subject


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Its documents have no content or entries: those stay in the database."""

    build: str
    model: str | None
    games: dict[str, Game]
    documents: dict[int, Document]
    subjects: dict[str, Subject]

    @classmethod
    def load(cls, db: sqlite3.Connection) -> "Catalogue":
        build, model = db.execute("SELECT id, model FROM build").fetchone()
        documents, subjects = _documents(db), _subjects(db)
        games = {
            game: Game(
                game,
                name,
                editions=tuple(
                    Edition(edition, _edition_name(book))
                    for edition, book in db.execute("SELECT name, rulebook FROM editions WHERE game = ? ORDER BY position", [game])
                ),
                kinds=dict(db.execute("SELECT kind, label FROM kinds WHERE game = ? ORDER BY rowid", [game])),
                documents=tuple(document for document in documents.values() if document.game == game),
                subjects=tuple(subject for subject in subjects.values() if subject.game == game),
                synonyms=tuple(tuple(json.loads(row[0])) for row in db.execute("SELECT words FROM synonyms WHERE game = ?", [game])),
            )
            for game, name in db.execute("SELECT id, name FROM games ORDER BY name").fetchall()
        }
        return cls(build, model, games, documents, subjects)

    def number_of(self, document: Document) -> int:
        return next(number for number, other in self.documents.items() if other is document)


def _edition_name(edition_id: str) -> str:
    return edition_id.partition("/")[2]


def _documents(db: sqlite3.Connection) -> dict[int, Document]:
    query = "SELECT number, game, key, edition, title, file_name, hash, version, date, authority, restates, caveats, latest FROM documents"
    return {
        number: Document(
            game, key, _edition_name(edition), title, file_name, b"", content_hash, version, date, authority,
            restates=restates, caveats=tuple(json.loads(caveats)), latest=bool(latest),
        )
        for number, game, key, edition, title, file_name, content_hash, version, date, authority, restates, caveats, latest in db.execute(query)
    }  # fmt: skip


def _subjects(db: sqlite3.Connection) -> dict[str, Subject]:
    listed: dict[tuple[str, str], tuple[str, ...]] = defaultdict(tuple)
    for subject, use, value in db.execute("SELECT subject, use, name FROM names UNION ALL SELECT subject, 'owner', owner FROM owners"):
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
