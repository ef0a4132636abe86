"""Where the teams are kept: a small SQLite file in the library, which is never served, built from or put in git."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from kb.errors import KbError
from kb.library.files import check_format

FORMAT = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS teams (
    event TEXT PRIMARY KEY,
    site TEXT NOT NULL,
    is_in_hall INTEGER NOT NULL,
    is_open INTEGER NOT NULL,
    needs_approval INTEGER NOT NULL DEFAULT 1,
    failure TEXT
);
CREATE TABLE IF NOT EXISTS judges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event TEXT NOT NULL,
    name TEXT NOT NULL,
    is_head INTEGER NOT NULL DEFAULT 0,
    invitation_hash TEXT UNIQUE,
    invited_as_head INTEGER NOT NULL DEFAULT 0,
    invited_until REAL NOT NULL DEFAULT 0,
    sign_in_hash TEXT,
    signed_in_until REAL NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS calls (
    id INTEGER PRIMARY KEY,
    event TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    judge TEXT NOT NULL,
    made TEXT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    at_table TEXT NOT NULL,
    in_round TEXT NOT NULL,
    ruling TEXT NOT NULL,
    overrides INTEGER NOT NULL,
    status TEXT NOT NULL,
    house_ruling TEXT,
    UNIQUE (event, fingerprint)
);
CREATE TABLE IF NOT EXISTS questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event TEXT NOT NULL,
    words TEXT NOT NULL,
    question TEXT NOT NULL,
    judge TEXT NOT NULL,
    asked TEXT NOT NULL,
    times INTEGER NOT NULL DEFAULT 1,
    UNIQUE (event, words)
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@dataclass(frozen=True)
class TeamStore:
    library: Path

    @property
    def path(self) -> Path:
        return self.library / ".team" / "team.db"

    def create(self) -> None:
        self.path.parent.mkdir(mode=0o700, exist_ok=True)
        # Its own rule keeps the folder out of git, wherever the library lies.
        (self.path.parent / ".gitignore").write_text("*\n", encoding="utf-8")
        with self._connected() as db:
            if not self._is_set_up(db):
                db.executescript(_SCHEMA)

    def rows(self, query: str, *values: object) -> list[dict[str, Any]]:
        """There are none until an event is first opened."""
        if not self.path.exists():
            return []
        with self._connected() as db:
            if not self._is_set_up(db):
                return []
            return [dict(row) for row in db.execute(query, values)]

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction. Another thread's or process's waits for it."""
        if not self.path.exists():
            raise KbError("No event of this library has been opened to judges.")
        with self._connected() as db, db:
            self._is_set_up(db)
            db.execute("BEGIN IMMEDIATE")
            yield db

    def forget(self, event: str) -> None:
        """Delete all that is kept of an event. Without a vacuum its words would stay in the file's free pages."""
        with self.writing() as db:
            for table in ("teams", "judges", "calls", "questions"):
                db.execute(f"DELETE FROM {table} WHERE event = ?", [event])
        with self._connected() as db:
            db.execute("VACUUM")

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=10, isolation_level=None)) as db:
                db.row_factory = sqlite3.Row
                yield db
        except sqlite3.DatabaseError as error:
            raise StoreError(f"The judges’ records in {self.path.parent.name}/ can’t be used: {error}.") from error

    def _is_set_up(self, db: sqlite3.Connection) -> bool:
        found = db.execute("PRAGMA user_version").fetchone()[0]
        if found:
            check_format(Path(self.path.parent.name, self.path.name), str(found), FORMAT)
        return bool(found)


class StoreError(KbError):
    """The fault is not in what was sent, so it is worth sending again."""


def timestamp(moment: datetime) -> str:
    """In the server's time zone, whose day is that of a house ruling."""
    return moment.astimezone().isoformat(timespec="seconds")
