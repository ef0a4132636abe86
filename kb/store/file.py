"""The database file: open it, lock it, replace it, and read what a rebuild can reuse from the old one."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from filelock import FileLock
from sqlite_utils import Database

from kb.errors import KbError
from kb.store import copy_ahead, vectors
from kb.store.copy_ahead import staging_path
from kb.store.schema import APPLICATION_ID, FORMAT, format_of
from kb.text.dates import today

_BUSY_TIMEOUT = 60  # seconds that a reader waits for a build to be copied in


def connect(path: Path) -> sqlite3.Connection:
    """Open the database for reading, by one thread at a time. It must be of this release's format."""
    if not path.is_file():
        raise KbError(f"There is no database at {path}. Run `kb build` first.")
    connection = read_only(path)
    if format_of(connection) != FORMAT:
        connection.close()
        raise KbError(f"{path} is not a database that this release built. Run `kb build`.")
    return connection


def read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(read_only_uri(path.resolve()), timeout=_BUSY_TIMEOUT, uri=True, check_same_thread=False)


def read_only_uri(path: PurePath) -> str:
    """The SQLite URI of an absolute path.

    For a Windows share, `Path.as_uri` gives file://server/share, which SQLite refuses. It takes file:////server/share.
    """
    written = path.as_posix()
    if not written.startswith("/"):  # it begins with a drive's letter
        written = f"/{written}"
    return f"file://{quote(os.fsencode(written), safe='/:')}?mode=ro"


def built_from(path: Path) -> str | None:
    """The stamp of the library that the database was built from."""
    return _read_pairs(path, "SELECT 'stamp', stamp FROM build").get("stamp")


def has_version_come(path: Path) -> bool:
    """Whether a version that was dated in the future at the last build has come into force."""
    return any(day <= today() for day in _read_pairs(path, "SELECT first_day, 1 FROM documents WHERE is_coming"))


def stored_vectors(path: Path, model: str) -> dict[str, bytes]:
    """The model's vectors by hash, from a database of any format, so that an upgrade need not embed again."""
    try:
        with closing(read_only(path)) as connection:
            return dict(connection.execute("SELECT hash, vector FROM vectors, build WHERE build.model = ?", [model]))
    except sqlite3.DatabaseError:
        return {}


def unembedded(path: Path) -> vectors.Waiting:
    return _if_readable(path, vectors.waiting)


def _read_pairs(path: Path, query: str) -> dict[str, Any]:
    return _if_readable(path, lambda connection: dict(connection.execute(query)))


def _if_readable(path: Path, read: Callable[[sqlite3.Connection], dict[str, Any]]) -> dict[str, Any]:
    """What `read` returns, or {} if the database is missing, damaged or of another format."""
    try:
        with closing(connect(path)) as connection:
            return read(connection)
    except (KbError, sqlite3.DatabaseError):
        return {}


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the lock for writing the database. Refuse a file at this path that a build did not make."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(path.name + ".lock")):
        if path.exists() and path.stat().st_size:
            with path.open("rb") as file:
                # SQLite's header has the application id in bytes 68 to 71.
                if file.read(72)[68:] != APPLICATION_ID.to_bytes(4):
                    raise KbError(f"{path} is not a rulings database. Move it, or name another file with --db.")
        yield


@contextmanager
def replacing(path: Path, as_copy: bool) -> Iterator[Database]:
    """A copy of the database, or an empty one, that takes the file's place if anything is written to it.

    Copying the bytes takes a fraction of a percent of a build, and a server does it ahead. In return no reader ever
    waits for a writer, a request keeps the file that it began on, and the file is always whole for whoever copies it.
    """
    path, staged = path.resolve(), staging_path(path)
    try:
        if not (copy_ahead.take(path) and as_copy):
            staged.unlink(missing_ok=True)
            if as_copy:
                _copy(path, staged)
        with closing(Database(staged)) as db:
            db.execute("PRAGMA journal_mode = MEMORY")  # a half-written staging file is simply thrown away
            db.execute("PRAGMA secure_delete = ON")
            yield db
            has_changed = db.conn.total_changes > 0
        if has_changed:
            _publish(staged, path)
    except sqlite3.OperationalError as error:
        raise _not_written(path, error) from error
    finally:
        staged.unlink(missing_ok=True)
    copy_ahead.begin(path)


def _copy(path: Path, staged: Path) -> None:
    try:
        shutil.copyfile(path, staged)
    except OSError as error:
        raise _not_written(path, error.strerror) from error


def _not_written(path: Path, cause: object) -> KbError:
    return KbError(f"{path} can't be written, and stays as it was: {cause}.")


def _publish(staged: Path, path: Path) -> None:
    """Put the staged file in the database's place. A rename is atomic, and keeps no reader waiting."""
    if path.exists():
        shutil.copymode(path, staged)
    try:
        staged.replace(path)
    except OSError:
        # Windows won't replace a file that a server has open, nor will a container one that is mounted alone.
        with closing(sqlite3.connect(staged)) as source, closing(sqlite3.connect(path, timeout=_BUSY_TIMEOUT)) as live:
            source.backup(live)
    else:
        path.with_name(path.name + "-journal").unlink(missing_ok=True)  # it would be played back into the new file
