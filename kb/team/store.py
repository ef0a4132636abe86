"""The team's records: a small SQLite file in the library, which is never served, built from or put in git."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from kb.errors import KbError
from kb.library.files import check_format
from kb.team.schema import FORMAT, STEPS


def make_private(folder: Path) -> Path:
    """Create a folder that only its owner can open, with its own .gitignore to keep it out of git."""
    folder.mkdir(mode=0o700, exist_ok=True)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder


@dataclass(frozen=True)
class TeamStore:
    library: Path

    @property
    def path(self) -> Path:
        return self.library / ".team" / "team.db"

    def rows(self, query: str, *values: object) -> list[dict[str, Any]]:
        """Run a query. It returns no rows if the file has not been created yet."""
        if not self.path.exists():
            return []
        with self._connected() as db:
            return [dict(row) for row in db.execute(query, values)]

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Open a write transaction. Other threads and processes wait for it to end."""
        make_private(self.path.parent)
        with self._connected() as db, db:
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA secure_delete = ON")  # or deleted words would stay in the file's free pages
            db.execute("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=10, isolation_level=None)) as db:
                db.row_factory = sqlite3.Row
                if self._format(db) < FORMAT:
                    self._upgrade(db)
                yield db
        except sqlite3.DatabaseError as error:
            raise StoreError(f"The team’s records in {self.path.parent.name}/ can’t be used: {error}.") from error

    def _format(self, db: sqlite3.Connection) -> int:
        found: int = db.execute("PRAGMA user_version").fetchone()[0]
        if found:
            check_format(Path(self.path.parent.name, self.path.name), str(found), FORMAT)
        return found

    def _upgrade(self, db: sqlite3.Connection) -> None:
        """Run the missing migrations in one transaction.

        The format is read again inside it, since another process may have upgraded first.
        """
        db.create_function("casefold", 1, str.casefold)
        with db:
            db.execute("BEGIN IMMEDIATE")
            for statement in "".join(STEPS[self._format(db) :]).split(";"):
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {FORMAT}")


class StoreError(KbError):
    """The store can't be used. The request is not at fault, so it is worth sending again."""


def timestamp(moment: datetime | None = None) -> str:
    """An ISO timestamp in the server's time zone, which decides a house ruling's date."""
    return (moment or datetime.now()).astimezone().isoformat(timespec="seconds")
