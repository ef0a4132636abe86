"""Bring a database up to date with a game, writing only the rows that differ."""

import hashlib
import json
import marshal
import re
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from operator import itemgetter
from pathlib import Path

from kb.memo import Memo
from kb.model import Document, Edition, Entry, Game, Subject
from kb.model.search_index import SearchIndex, VersionIndex
from kb.model.settings import Settings
from kb.store import subjects, vectors, word_counts
from kb.store.file import replacing
from kb.store.rows import Row, Rows, game_rows, subject_rows, version_rows
from kb.store.schema import (
    GAME_TABLES,
    KEYS_A_VERSION,
    SUBJECT_TABLES,
    TABLES,
    VERSION_TABLES,
    create_indexes,
    create_tables,
)
from kb.store.subjects import StoredSubjects
from kb.store.word_counts import WordCounts

_WORD = re.compile(r"\b(?!0[sg])\w+")  # the search term of a subject or of some synonyms is only a hash


@contextmanager
def writing(path: Path, from_nothing: bool = False) -> Iterator["RowWriter"]:
    """Yield a writer on a copy of the database, which takes the file's place once all is written."""
    with replacing(path, as_copy=not from_nothing) as db, db.atomic():
        if from_nothing:
            create_tables(db)
            db.execute("INSERT INTO build VALUES (?, '', NULL, '{}')", [uuid.uuid4().hex])
        writer = RowWriter(db.conn, from_nothing)
        yield writer
        if from_nothing:
            create_indexes(db)  # which is quicker than keeping them up as the rows arrive
        writer.erase_removed_text()


class RowWriter:
    def __init__(self, db: sqlite3.Connection, from_nothing: bool) -> None:
        self.db, self._from_nothing = db, from_nothing
        # Above every number that is in use, so that none is given up and taken again within one build.
        self._free_numbers = count(db.execute("SELECT coalesce(max(number), 0) + 1 FROM documents").fetchone()[0])
        self._revisions: dict[int, str] = dict(db.execute("SELECT document, revision FROM version_revisions"))
        self._removed, self._added = Rows(list), Rows(list)  # of the tables that have a full-text index

    def games(self) -> list[str]:
        return [game for (game,) in self.db.execute("SELECT id FROM games")]

    def write_game(self, game: Game, index: SearchIndex, memo: Memo) -> None:
        changes = self.db.total_changes
        numbers = self._number_versions(game.id, game.documents)
        later: dict[int, list[tuple[str, Entry]]] = defaultdict(list)
        for coming in game.later_entries:
            later[coming.document].append((coming.day, coming.entry))
        for at, (version, number) in enumerate(zip(game.documents, numbers, strict=True)):
            inputs = (version, number, game.id, game.editions, index.versions[at], later[at], memo)
            # The memo knows what this process wrote last. Another may have written the database since.
            if memo.on_version(self._write_version, *inputs) != self._revisions.get(number):
                self._write_version(*inputs)
        # While the memo holds them, neither the next build nor the catalogue has to read them.
        memo.put(StoredSubjects, (), self._write_subjects(game.id, game.subjects))
        rows = game_rows(game, index, numbers, memo)
        for table in GAME_TABLES:
            self._sync(table, {"game": game.id}, rows[table])
        if self.db.total_changes != changes:
            counts = WordCounts(index.terms, index.words)
            word_counts.held[self._revise(game.id)] = counts
            memo.put(WordCounts, (), counts)  # so that it lasts until search asks for it

    def remove_game(self, game: str) -> None:
        self._number_versions(game, [])
        for table in GAME_TABLES:
            self._sync(table, {"game": game}, [])
        self._write_subjects(game, ())
        self._revise(game)
        for table in ("game_revisions", "subject_revisions"):
            self.db.execute(f"DELETE FROM {table} WHERE game = ?", [game])

    def add_vectors(self, model: str, made: Mapping[str, bytes]) -> None:
        self.set_model(model)
        for game in vectors.add(self.db, made):
            self._revise(game)

    def set_model(self, model: str | None) -> None:
        self.db.execute("UPDATE build SET model = ?1 WHERE model IS NOT ?1", [model])

    def set_settings(self, settings: Settings) -> None:
        as_json = settings.model_dump_json(exclude_defaults=True)
        self.db.execute("UPDATE build SET settings = ?1, id = ?2 WHERE settings != ?1", [as_json, uuid.uuid4().hex])

    def set_stamp(self, stamp: str) -> None:
        self.db.execute("UPDATE build SET stamp = ?1 WHERE stamp != ?1", [stamp])

    def erase_removed_text(self) -> None:
        """Erase removed text from the full-text indexes and the vectors, because anyone may download the file.

        FTS5 only marks a row as deleted until its index is merged, and a vector is shared by all passages of one text.
        Cleaning either takes longer as the library grows, so it is done only if some words are really gone.
        """
        for name, table in TABLES.items():
            if self._has_lost_words(name, table.searched):
                self.db.execute(f"INSERT INTO {name}_fts ({name}_fts) VALUES ('optimize')")
        if self._has_lost_words("passages", ("meaning", "gists")):
            for game in vectors.drop_unused(self.db):
                self._revise(game)

    def _has_lost_words(self, table: str, columns: Iterable[str]) -> bool:
        """Whether the removed rows had words in these columns that the added rows lack."""
        places = [TABLES[table].columns.index(column) for column in columns]
        old, new = ({str(row[at]) for row in rows[table] for at in places} for rows in (self._removed, self._added))
        lost = set(_WORD.findall(" ".join(old - new)))
        return bool(lost) and not lost.issubset(_WORD.findall(" ".join(new)))

    def _number_versions(self, game: str, versions: Sequence[Document]) -> list[int]:
        """Give each version its stored number, or a new one. Stored versions that are not among these are deleted."""
        stored: dict[tuple[str, str, bool], list[int]] = defaultdict(list)
        query = "SELECT number, key, hash, withdrawn FROM documents WHERE game = ? ORDER BY position"
        for number, key, content_hash, withdrawn in self.db.execute(query, [game]):
            stored[key, content_hash, withdrawn == "left out"].append(number)
        numbers = []
        for version in versions:
            same = stored[version.key, version.content_hash, version.withdrawn == "left out"]
            numbers.append(same.pop(0) if same else next(self._free_numbers))
        for gone in (number for left in stored.values() for number in left):
            self._sync_version(gone, Rows(list))
            self.db.execute("DELETE FROM version_revisions WHERE document = ?", [gone])
        return numbers

    def _write_subjects(self, game: str, listed: tuple[Subject, ...]) -> StoredSubjects:
        old, new = subjects.stored_subjects(self.db, game), StoredSubjects(listed)
        if old.listed == listed:
            return old
        changed = [
            subject for subject in listed if (was := old.by_id.get(subject.id)) is not subject and was != subject
        ]
        touched = [*(subject.id for subject in changed), *(old.by_id.keys() - new.by_id.keys())]
        rows = subject_rows(changed)
        for table in SUBJECT_TABLES:
            self._sync(table, {"subjects": json.dumps(touched)}, rows[table])
        revision, ids = uuid.uuid4().hex, json.dumps(list(new.by_id))
        self.db.execute("INSERT OR REPLACE INTO subject_revisions VALUES (?, ?, ?)", [game, revision, ids])
        subjects.held[revision] = new
        return new

    def _write_version(
        self,
        version: Document,
        number: int,
        game: str,
        editions: Sequence[Edition],
        index: VersionIndex,
        later: Sequence[tuple[str, Entry]],
        memo: Memo,
    ) -> str:
        """Write the version's rows, if they differ from the stored ones. Returns its revision."""
        rows = version_rows(version, number, game, editions, index, later, memo)
        revision = _revision(rows)
        if revision != self._revisions.get(number):
            self._sync_version(number, rows)
            self.db.execute("INSERT OR REPLACE INTO version_revisions VALUES (?, ?)", [number, revision])
            self._revisions[number] = revision
            vectors.wait_for(self.db, game, index.passages)
        return revision

    def _sync_version(self, number: int, rows: Rows) -> None:
        scope = {"document": number, "first": number * KEYS_A_VERSION, "last": (number + 1) * KEYS_A_VERSION - 1}
        for table in VERSION_TABLES:
            self._sync(table, scope, rows[table], is_new=number not in self._revisions)

    def _sync(self, name: str, scope: Mapping[str, object], rows: Sequence[Row], is_new: bool = False) -> None:
        """Make these the rows that the table has in this scope."""
        table = TABLES[name]
        query = f"SELECT rowid, * FROM {name} WHERE {table.scope} ORDER BY rowid"
        stored = {} if is_new or self._from_nothing else {row[0]: row[1:] for row in self.db.execute(query, scope)}
        if list(stored.values()) == rows:
            return
        kept = set() if table.is_ordered else set(stored.values()).intersection(rows)
        removed = {rowid: row for rowid, row in stored.items() if row not in kept}
        added = [row for row in rows if row not in kept] if kept else rows
        self.db.executemany(f"DELETE FROM {name} WHERE rowid = ?", zip(removed))
        self.db.executemany(f"INSERT INTO {name} VALUES ({_placeholders(table.columns)})", added)
        if table.searched and not self._from_nothing:
            self._update_text_index(name, removed.values(), added)

    def _update_text_index(self, name: str, removed: Collection[Row], added: Collection[Row]) -> None:
        """Update the full-text index. A row whose searched columns are unchanged stays in it as it is."""
        table = TABLES[name]
        key_and_text = itemgetter(0, *map(table.columns.index, table.searched))
        old, new = set(map(key_and_text, removed)), set(map(key_and_text, added))
        leaving, arriving = sorted(old - new, key=itemgetter(0)), sorted(new - old, key=itemgetter(0))
        columns, marks = ", ".join(["rowid", *table.searched]), _placeholders(["rowid", *table.searched])
        self.db.executemany(f"INSERT INTO {name}_fts ({name}_fts, {columns}) VALUES ('delete', {marks})", leaving)
        self.db.executemany(f"INSERT INTO {name}_fts ({columns}) VALUES ({marks})", arriving)
        self._removed[name] += removed
        self._added[name] += added

    def _revise(self, game: str) -> str:
        """Give the game a new revision, and return it."""
        revision = uuid.uuid4().hex
        self.db.execute("INSERT OR REPLACE INTO game_revisions VALUES (?, ?)", [game, revision])
        self.db.execute("UPDATE build SET id = ?", [uuid.uuid4().hex])
        return revision


def _revision(rows: Rows) -> str:
    """A hash of the rows. Version 2 of `marshal` is the last whose bytes depend on the values alone."""
    return hashlib.sha256(marshal.dumps([item for item in rows.items() if item[1]], 2)).hexdigest()[:16]


def _placeholders(columns: Iterable[str]) -> str:
    return ", ".join("?" for _ in columns)
