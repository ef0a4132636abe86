"""Read the documents of a database of any format, so that a lost archive can be recovered from them."""

import sqlite3
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from kb.model import Document, Entry, entry_json
from kb.store import cache
from kb.store.document_rows import document_from
from kb.store.file import read_only
from kb.store.schema import format_of

_FIRST_WITH_FORMER_ENTRIES = 8  # of the database's formats


def document_keys(path: Path) -> dict[tuple[str, str], bool]:
    """Whether each document has entries, by game and key. An unchanged digest needs no archive, and is left out."""
    query = """
        SELECT d.game, d.key, max(EXISTS (SELECT 1 FROM entries WHERE document = d.number)) FROM documents d
        WHERE file_name NOT LIKE '%.ruling.yml'
        GROUP BY 1, 2 HAVING max(restates IS NULL OR NOT latest)"""
    with suppress(sqlite3.DatabaseError), closing(read_only(path)) as db:
        if format_of(db):
            return {(game, key): bool(has_entries) for game, key, has_entries in db.execute(query)}
    return {}


def issued_keys(path: Path) -> list[tuple[str, str]]:
    """Each issued ruling's game and id."""
    with suppress(sqlite3.DatabaseError), closing(read_only(path)) as db:
        if format_of(db):
            return db.execute("SELECT DISTINCT game, key FROM documents WHERE is_issued").fetchall()
    return []


def documents(path: Path) -> tuple[list[Document], dict[str, str]]:
    """Each version with its file and entries, and the redirects."""
    with suppress(sqlite3.DatabaseError, ValidationError), closing(read_only(path)) as db:
        entries = _by_document(db, "SELECT document, layout FROM entries JOIN layouts ON entry = number ORDER BY entry")
        former = {}
        if (format_of(db) or 0) >= _FIRST_WITH_FORMER_ENTRIES:
            former = _by_document(db, "SELECT document, layout FROM former_entries ORDER BY rowid")
        redirects = dict(db.execute("SELECT id, ruling FROM redirects"))
        private_files = cache.stored_files(path)
        found = []
        for row in _document_rows(db):
            document, number = document_from(row), row["number"]
            content = row["content"] or private_files.get(cache.version_key(document), b"")
            found.append(
                replace(
                    document, content=content, entries=entries.get(number, ()), former_entries=former.get(number, ())
                )
            )
        return found, redirects
    return [], {}


def _document_rows(db: sqlite3.Connection) -> list[dict[str, Any]]:
    """In order, each with its file. An older database was in the order of its numbers, and offered every file."""
    db.row_factory = sqlite3.Row
    stored = db.execute("SELECT * FROM documents LEFT JOIN files ON document = number")
    rows = [{"position": row["number"], "is_offered": True, **row} for row in stored]
    return sorted(rows, key=lambda row: row["position"])


def _by_document(db: sqlite3.Connection, query: str) -> dict[int, tuple[Entry, ...]]:
    entries = defaultdict(list)
    for number, layout in db.execute(query):
        entries[number].append(entry_json.load(layout))
    return {number: tuple(listed) for number, listed in entries.items()}
