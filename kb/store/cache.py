"""A build's private file, beside the database. It is never served, and may be deleted.

It holds each file as it was parsed, for the next build, and the originals that the site does not offer, for recovering
a lost archive. Both include text that was left out, so neither may be in the database.
"""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from kb.model import Document
from kb.store.file import read_only, replacing, staging_path

_SCHEMA = """
    CREATE TABLE readings (hash TEXT PRIMARY KEY, document TEXT);
    CREATE TABLE files (version TEXT PRIMARY KEY, content BLOB);"""


def cache_path(db: Path) -> Path:
    return db.with_name(db.name + ".cache")


def version_key(document: Document) -> str:
    return f"{document.game}/{document.key}/{document.content_hash}"


def stored_readings(db: Path) -> dict[str, str]:
    return _pairs(db, "SELECT hash, document FROM readings")


def stored_files(db: Path) -> dict[str, bytes]:
    """By `version_key`."""
    return _pairs(db, "SELECT version, content FROM files")


def write(db: Path, readings: Mapping[str, str], documents: Iterable[Document]) -> None:
    files = {version_key(d): d.content for d in documents if d.content and not d.is_offered}
    with replacing(cache_path(db)) as cache:
        cache.executescript(_SCHEMA)
        with cache.atomic():
            cache.conn.executemany("INSERT INTO readings VALUES (?, ?)", readings.items())
            cache.conn.executemany("INSERT INTO files VALUES (?, ?)", files.items())


def discard(db: Path) -> None:
    """Delete the cache, and whatever a killed build left of it or of the database."""
    for path in (cache_path(db), staging_path(cache_path(db)), staging_path(db)):
        path.unlink(missing_ok=True)


def _pairs(db: Path, query: str) -> dict[str, Any]:
    """Nothing, if the cache is missing or damaged. Whoever deletes the database wants a build from nothing."""
    if not db.exists():
        return {}
    try:
        with closing(read_only(cache_path(db))) as connection:
            return dict(connection.execute(query))
    except sqlite3.DatabaseError:
        return {}
