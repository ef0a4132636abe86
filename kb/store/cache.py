"""The build cache: a private SQLite file beside the database. It is never served, and may be deleted.

It holds what each game was last built from, with that build's warnings; each file as it was parsed; and the originals
that the site does not offer, for recovering a lost archive. All may have text that was left out of the site, so none
may be in the database.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from kb.errors import KbError
from kb.model import Document, entry_json
from kb.store.copy_ahead import staging_path

Readings = Callable[[str], str | None]  # from the hash of all that a reading depends on, to the document as JSON
_SCHEMA = """
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS readings (hash TEXT PRIMARY KEY, game TEXT, key TEXT, document TEXT);
    CREATE TABLE IF NOT EXISTS files (version TEXT PRIMARY KEY, game TEXT, content BLOB);
    CREATE TABLE IF NOT EXISTS games (game TEXT PRIMARY KEY, report TEXT);
    CREATE TABLE IF NOT EXISTS written (state TEXT, settings TEXT);"""


def cache_path(db: Path) -> Path:
    return db.with_name(db.name + ".cache")


def version_key(document: Document) -> str:
    return f"{document.game}/{document.key}/{document.content_hash}"


def stored_readings(db: Path) -> Readings:
    return lambda key: _pairs(db, "SELECT hash, document FROM readings WHERE hash = ?", key).get(key)


def stored_files(db: Path) -> dict[str, bytes]:
    """The originals that the site does not offer, by `version_key`."""
    return _pairs(db, "SELECT version, content FROM files")


def settings_of(db: Path) -> str | None:
    """The last build's settings. None if anything else has touched the database since, so a build must start afresh."""
    return _pairs(db, "SELECT state, settings FROM written").get(_state(db)) if db.exists() else None


def stored_reports(db: Path) -> dict[str, str]:
    """The report of each game's last build."""
    return _pairs(db, "SELECT game, report FROM games")


class CacheWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def keep_reports(self, reports: Mapping[str, str]) -> None:
        """Store the report of every game, and delete all that is cached of any other game."""
        self._db.execute("DELETE FROM games")
        self._db.executemany("INSERT INTO games VALUES (?, ?)", reports.items())
        for table in ("readings", "files"):
            self._db.execute(f"DELETE FROM {table} WHERE game NOT IN (SELECT game FROM games)")

    def keep_readings(self, game: str, key: str, readings: Mapping[str, Document]) -> None:
        """Replace the parsed versions of one document."""
        held = {row[0] for row in self._db.execute("SELECT hash FROM readings WHERE game = ? AND key = ?", [game, key])}
        self._db.executemany("DELETE FROM readings WHERE hash = ?", zip(held - readings.keys()))
        new = ((name, game, key, entry_json.dump_document(readings[name])) for name in readings.keys() - held)
        self._db.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?)", new)

    def keep_files(self, game: str, documents: Iterable[Document]) -> None:
        """Replace the game's cached originals with those of these documents that the site does not offer."""
        files = {version_key(d): d.content for d in documents if d.content and not d.is_offered}
        held = {version for (version,) in self._db.execute("SELECT version FROM files WHERE game = ?", [game])}
        self._db.executemany("DELETE FROM files WHERE version = ?", zip(held - files.keys()))
        new = ((version, game, files[version]) for version in files.keys() - held)
        self._db.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", new)


@contextmanager
def keeping(db: Path, settings: str, from_nothing: bool = False) -> Iterator[CacheWriter]:
    """Write the cache, just after the database. After a kill between the two, the next build starts from nothing."""
    if from_nothing:
        discard(db)
    try:
        with closing(sqlite3.connect(cache_path(db))) as connection:
            connection.executescript(_SCHEMA)
            with connection:
                yield CacheWriter(connection)
                connection.execute("DELETE FROM written")
                connection.execute("INSERT INTO written VALUES (?, ?)", [_state(db), settings])
    except sqlite3.DatabaseError as error:
        discard(db)
        raise KbError(f"{db} is written, but {cache_path(db)} can't be: {error}.") from error


def discard(db: Path) -> None:
    """Delete the cache, and whatever a killed build left of it or of the database."""
    cache = cache_path(db)
    for path in (cache, cache.with_name(cache.name + "-journal"), staging_path(db)):
        path.unlink(missing_ok=True)


def _state(db: Path) -> str:
    state = db.stat()
    return f"{state.st_size} {state.st_mtime_ns}"


def _pairs(db: Path, query: str, *values: str) -> dict[str, Any]:
    """A query's two columns as a dict. It is empty if the cache is missing or damaged, or the database was deleted."""
    if not (db.exists() and cache_path(db).exists()):
        return {}
    try:
        # Not read-only, so that SQLite can roll back what a killed build began.
        with closing(sqlite3.connect(cache_path(db))) as connection:
            return dict(connection.execute(query, values))
    except sqlite3.DatabaseError:
        return {}
