"""The tables. `metadata.yml` describes them for people."""

import sqlite3
from dataclasses import dataclass, field

from sqlite_utils import Database

FORMAT = 2
# "RuKB" in the file's header, so that a build never overwrites somebody else's database.
APPLICATION_ID = 0x52754B42


@dataclass(frozen=True)
class Table:
    columns: dict[str, type]
    pk: str | None = None
    refers: dict[str, str] = field(default_factory=dict)  # column to table
    indexes: tuple[tuple[str, ...], ...] = ()


def _text(names: str) -> dict[str, type]:
    return dict.fromkeys(names.split(), str)


TABLES = {
    "games": Table(_text("id name"), "id"),
    "editions": Table(
        {**_text("id game name rulebook"), "position": int}, "id", {"game": "games", "rulebook": "editions"}
    ),
    "documents": Table(
        {
            "number": int,
            **_text("title game edition version date authority file_name key hash restates caveats seen"),
            "has_lines": int,
            "latest": int,
            **_text("event cut_off"),
        },
        "number",
        {"game": "games", "edition": "editions"},
    ),
    "kinds": Table(_text("game kind label"), refers={"game": "games"}),
    "subjects": Table({**_text("id name game kind"), "unverified": int}, "id", {"game": "games"}),
    "names": Table(_text("subject name use"), refers={"subject": "subjects"}, indexes=(("subject",),)),
    "owners": Table(_text("subject owner"), refers={"subject": "subjects", "owner": "subjects"}),
    "entries": Table(
        {
            "number": int,
            **_text("id kind game edition"),
            "document": int,
            **_text("subject title rule_number question answer verdict text reading operation status section citation"),
            "line": int,
            "end_line": int,
            "page": int,
        },
        "number",
        {"game": "games", "edition": "editions", "document": "documents", "subject": "subjects"},
        (("id",), ("document",), ("game", "kind")),
    ),
    "links": Table(
        {"entry": int, **_text("subject relation text")},
        refers={"entry": "entries", "subject": "subjects"},
        indexes=(("entry", "subject"), ("subject", "relation", "entry")),
    ),
    "pointers": Table({"entry": int, "ruling": str}, refers={"entry": "entries"}, indexes=(("ruling",),)),
    "pages": Table(
        {"entry": int, "rulebook": str, "page": int},
        refers={"entry": "entries", "rulebook": "editions"},
        indexes=(("rulebook", "page"),),
    ),
    "errata": Table(
        {"erratum": int, **_text("game edition subject operation old_wording new_wording")},
        refers={"erratum": "entries", "game": "games", "edition": "editions", "subject": "subjects"},
    ),
    "changes": Table(
        {"number": int, **_text("game old new document type subject summary"), "reversed": int},
        "number",
        {"game": "games", "subject": "subjects"},
        (("game", "old", "new"),),
    ),
    "change_rulings": Table(
        {"change": int, **_text("role ruling")}, refers={"change": "changes"}, indexes=(("change",), ("ruling",))
    ),
    "redirects": Table(_text("id ruling"), "id"),
    "skipped_lines": Table(
        {"document": int, "line": int, "end_line": int, "rule": str}, refers={"document": "documents"}
    ),
    "synonyms": Table(_text("game words"), refers={"game": "games"}),
    "files": Table({"document": int, "content": bytes}, "document", {"document": "documents"}),
    "layouts": Table({"entry": int, "layout": str}, "entry", {"entry": "entries"}),
    "passages": Table(
        {"number": int, "entry": int, "paragraph": int, **_text("heading body meaning gists")},
        "number",
        {"entry": "entries"},
        (("entry",),),
    ),
    "terms": Table({"game": str, "term": str, "entries": int}, refers={"game": "games"}, indexes=(("game",),)),
    "words": Table({"game": str, "word": str, "uses": int}, refers={"game": "games"}, indexes=(("game",),)),
    "vectors": Table({"hash": str, "vector": bytes}, "hash"),
    "readings": Table(_text("hash document"), "hash"),
    "build": Table(_text("id stamp model")),
}


def format_of(connection: sqlite3.Connection) -> int | None:
    """None if this is not one of our databases."""
    try:
        mark, found = (
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
    except sqlite3.DatabaseError:
        return None
    return found if mark == APPLICATION_ID else None


def create_tables(db: Database) -> None:
    db.execute(f"PRAGMA user_version = {FORMAT}")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    for name, table in TABLES.items():
        keys = [(column, other, TABLES[other].pk or "") for column, other in table.refers.items()]
        db.table(name).create(table.columns, pk=table.pk, foreign_keys=keys)


def create_indexes(db: Database) -> None:
    for name, table in TABLES.items():
        for columns in table.indexes:
            db.table(name).create_index(columns)
    # For Datasette's own search box. The site searches passages, whose terms are already normalised and stemmed.
    db.table("entries").enable_fts(["title", "text", "reading"], tokenize="porter unicode61")
    db.table("passages").enable_fts(["heading", "body"], tokenize="ascii")
