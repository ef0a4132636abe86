"""Read a game's subjects from the database, unless this process holds them already."""

import json
import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary

from kb.model import Subject
from kb.model.subject_names import Names
from kb.store.schema import TABLES


@dataclass(frozen=True, eq=False)
class StoredSubjects:
    """A game's subjects. One object is reused for every build that leaves them unchanged."""

    listed: tuple[Subject, ...]

    @cached_property
    def by_id(self) -> dict[str, Subject]:
        return {subject.id: subject for subject in self.listed}

    @cached_property
    def names(self) -> Names:
        return Names(self.listed)


held: WeakValueDictionary[str, StoredSubjects] = WeakValueDictionary()  # by revision


def stored_subjects(db: sqlite3.Connection, game: str) -> StoredSubjects:
    if not (row := db.execute("SELECT revision FROM subject_revisions WHERE game = ?", [game]).fetchone()):
        return StoredSubjects(())
    found = held[row[0]] = held.get(row[0]) or StoredSubjects(_read(db, game))
    return found


def _read(db: sqlite3.Connection, game: str) -> tuple[Subject, ...]:
    (ids,) = db.execute("SELECT ids FROM subject_revisions WHERE game = ?", [game]).fetchone()
    listed: dict[tuple[str, str], tuple[str, ...]] = defaultdict(tuple)
    for query in (
        f"SELECT subject, use, name FROM names WHERE use != 'main' AND {TABLES['names'].scope} ORDER BY rowid",
        f"SELECT subject, 'owner', owner FROM owners WHERE {TABLES['owners'].scope} ORDER BY rowid",
    ):
        for subject, use, value in db.execute(query, {"subjects": ids}):
            listed[subject, use] += (value,)
    query = "SELECT id, kind, name, unverified FROM subjects WHERE game = ?"
    found = {
        id_: Subject(
            id_,
            game,
            kind,
            name,
            also=listed[id_, "also"],
            words=listed[id_, "word"],
            search=listed[id_, "search"],
            unverified=bool(unverified),
            owners=listed[id_, "owner"],
        )
        for id_, kind, name, unverified in db.execute(query, [game])
    }
    return tuple(found[id_] for id_ in json.loads(ids))
