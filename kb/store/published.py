"""What a database published, whichever release built it. A lost archive is made again from this."""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from kb.model import Document, Entry
from kb.store import cache, entry_json
from kb.store.catalogue import followed_in
from kb.store.file import read_only
from kb.store.schema import format_of

_AS_STORED = ("game", "key", "title", "file_name", "version", "date", "authority", "restates")
_FIRST_WITH_FORMER_ENTRIES = 8  # of the database's formats


def document_keys(path: Path) -> dict[tuple[str, str], int]:
    """Each document's game and key, and how many entries it has. A digest that is as it came needs no archive."""
    query = """
        SELECT d.game, d.key, sum((SELECT count(*) FROM entries WHERE document = d.number)) FROM documents d
        WHERE file_name NOT LIKE '%.ruling.yml'
        GROUP BY 1, 2 HAVING max(restates IS NULL OR NOT latest)"""
    with suppress(sqlite3.DatabaseError), closing(read_only(path)) as db:
        if format_of(db):
            return {(game, key): entries for game, key, entries in db.execute(query)}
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
        entries = defaultdict(list)
        for number, layout in db.execute(
            "SELECT document, layout FROM entries JOIN layouts ON entry = number ORDER BY entry"
        ):
            entries[number].append(entry_json.load(layout))
        redirects = dict(db.execute("SELECT id, ruling FROM redirects"))
        former = defaultdict(list)
        if (format_of(db) or 0) >= _FIRST_WITH_FORMER_ENTRIES:
            for number, layout in db.execute("SELECT document, layout FROM former_entries ORDER BY rowid"):
                former[number].append(entry_json.load(layout))
        db.row_factory = sqlite3.Row
        rows = list(map(dict, db.execute("SELECT * FROM documents LEFT JOIN files ON document = number")))
        rows.sort(key=lambda row: row.get("position", row["number"]))
        found = [_document(row, entries[row["number"]], former[row["number"]]) for row in rows]
        private = cache.stored_files(path)
        return [replace(d, content=d.content or private.get(cache.version_key(d), b"")) for d in found], redirects
    return [], {}


def _document(row: dict[str, Any], entries: list[Entry], former_entries: list[Entry]) -> Document:
    return Document(
        **{name: row[name] for name in _AS_STORED},
        edition=row["edition"].partition("/")[2],
        content=row["content"],
        content_hash=row["hash"],
        entries=tuple(entries),
        former_entries=tuple(former_entries),
        pins=tuple(json.loads(row.get("pins", "[]"))),
        former_editions=tuple(json.loads(row.get("former_editions", "[]"))),
        withdrawn=row.get("withdrawn"),
        followed=followed_in(row),
        date_is_fetched=bool(row.get("date_is_fetched")),
        arrived=row.get("arrived"),
        is_offered=bool(row.get("is_offered", True)),
        is_issued=bool(row.get("is_issued")),
    )
