"""The database's schema: each table's record (see `tables.py`), key and indexes, and how to create them.

`metadata.yml` describes the tables for people. Anyone may download them, so they hold only what is public.
"""

import sqlite3
from dataclasses import dataclass
from graphlib import TopologicalSorter
from types import NoneType
from typing import NamedTuple, get_args

from sqlite_utils import Database

from kb.store import tables

FORMAT = 13
# "RuKB" in the file's header, so that a build never overwrites somebody else's database.
APPLICATION_ID = 0x52754B42
# A version of a document keeps its number for as long as it is stored. The keys of its entries and passages are that
# number times this, plus their place in it. So no change to one version gives a row of another a new key.
KEYS_A_VERSION = 10_000_000

# Which rows of a table belong to one game, to some subjects, or to one version.
_OF_GAME = "game = :game"
_OF_CHANGES = "change IN (SELECT number FROM changes WHERE game = :game)"
_OF_SUBJECTS = "subject IN (SELECT value FROM json_each(:subjects))"
_BY_SUBJECT_ID = "id IN (SELECT value FROM json_each(:subjects))"
_OF_VERSION = "document = :document"
_OF_ENTRIES = "entry BETWEEN :first AND :last"
_BY_KEY = "number BETWEEN :first AND :last"


@dataclass(frozen=True)
class SqlTable:
    record: type[NamedTuple]
    scope: str = ""  # the SQL condition for the rows that are written together
    pk: str | None = None
    indexes: tuple[tuple[str, ...], ...] = ()
    is_ordered: bool = True  # readers rely on the order in which its rows were written
    searched: tuple[str, ...] = ()  # the columns of its full-text index
    tokenizer: str = ""

    @property
    def columns(self) -> tuple[str, ...]:
        return self.record._fields


# Tables are updated in this order, so a table comes before any table that its scope selects from.
GAME_TABLES = {
    "games": SqlTable(tables.GameRow, "id = :game", pk="id"),
    "editions": SqlTable(tables.EditionRow, _OF_GAME, pk="id"),
    "documents": SqlTable(tables.DocumentRow, _OF_GAME, pk="number", is_ordered=False),
    "kinds": SqlTable(tables.KindRow, _OF_GAME),
    "change_rulings": SqlTable(tables.ChangeRulingRow, _OF_CHANGES, indexes=(("change",), ("ruling",))),
    "changes": SqlTable(tables.ChangeRow, _OF_GAME, pk="number", indexes=(("game", "old", "new"),), is_ordered=False),
    "redirects": SqlTable(tables.RedirectRow, _OF_GAME, indexes=(("id",), ("ruling",))),
    "legality": SqlTable(tables.BanRow, _OF_GAME, indexes=(("game",),)),
    "ban_lists": SqlTable(tables.BanListRow, _OF_GAME),
    "synonyms": SqlTable(tables.SynonymRow, _OF_GAME),
    "terms": SqlTable(tables.TermsRow, _OF_GAME, pk="game"),
    "words": SqlTable(tables.WordsRow, _OF_GAME, pk="game"),
}
SUBJECT_TABLES = {
    "names": SqlTable(tables.NameRow, _OF_SUBJECTS, indexes=(("subject",),)),
    "owners": SqlTable(tables.OwnerRow, _OF_SUBJECTS, indexes=(("subject",),)),
    "subjects": SqlTable(tables.SubjectRow, _BY_SUBJECT_ID, pk="id", indexes=(("game",),)),
}
VERSION_TABLES = {
    "entries": SqlTable(
        tables.EntryRow,
        _BY_KEY,
        pk="number",
        indexes=(("id",), ("document",), ("game", "kind")),
        is_ordered=False,
        # For Datasette's own search box. The site searches passages, whose terms are already normalised and stemmed.
        searched=("title", "text", "reading"),
        tokenizer="porter unicode61",
    ),
    "links": SqlTable(tables.LinkRow, _OF_ENTRIES, indexes=(("entry", "subject"), ("subject", "relation", "entry"))),
    "topics": SqlTable(tables.TopicRow, _OF_ENTRIES, indexes=(("entry",), ("subject", "relation", "entry"))),
    "pointers": SqlTable(tables.PointerRow, _OF_ENTRIES, indexes=(("entry",), ("ruling",))),
    "pages": SqlTable(tables.CitedPageRow, _OF_ENTRIES, indexes=(("entry",), ("rulebook", "page"))),
    "printed_pages": SqlTable(tables.PrintedPageRow, _OF_ENTRIES, indexes=(("entry",), ("rulebook", "page"))),
    "rule_numbers": SqlTable(tables.RuleNumberRow, _OF_VERSION, indexes=(("document", "key"), ("document", "parent"))),
    "card_fields": SqlTable(
        tables.CardFieldRow, _OF_ENTRIES, indexes=(("entry",), ("label", "entry"), ("is_type", "entry"))
    ),
    "errata": SqlTable(tables.ErratumRow, "erratum BETWEEN :first AND :last"),
    "skipped_lines": SqlTable(tables.SkipRow, _OF_VERSION),
    "files": SqlTable(tables.FileRow, _OF_VERSION, pk="document"),
    "layouts": SqlTable(tables.LayoutRow, _OF_ENTRIES, pk="entry", is_ordered=False),
    "later_layouts": SqlTable(tables.LaterLayoutRow, _OF_ENTRIES),
    "former_entries": SqlTable(tables.FormerEntryRow, _OF_VERSION, indexes=(("id",),)),
    "passages": SqlTable(
        tables.PassageRow,
        _BY_KEY,
        pk="number",
        indexes=(("entry",),),
        is_ordered=False,
        searched=("heading", "body"),
        tokenizer="ascii",
    ),
}
TABLES = {
    **GAME_TABLES,
    **SUBJECT_TABLES,
    **VERSION_TABLES,
    "vectors": SqlTable(tables.VectorRow, pk="hash"),
    "unembedded": SqlTable(tables.UnembeddedRow, indexes=(("game", "hash"),)),
    # A revision changes whenever any of its rows do, so whatever was worked out from them can be cached until then.
    "game_revisions": SqlTable(tables.GameRevisionRow, pk="game"),
    "subject_revisions": SqlTable(tables.SubjectRevisionRow, pk="game"),
    "version_revisions": SqlTable(tables.VersionRevisionRow, pk="document"),
    "icons": SqlTable(tables.IconRow, pk="name"),
    "build": SqlTable(tables.BuildRow),
}


def format_of(connection: sqlite3.Connection) -> int | None:
    """The database's format number, or None if it is not one of ours."""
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
    columns = {name: _columns_of(table.record) for name, table in TABLES.items()}
    referred_to = {name: {column.refers_to for column in columns[name]} - {"", name} for name in TABLES}
    for name in TopologicalSorter(referred_to).static_order():
        types = {column.name: column.type for column in columns[name]}
        keys = [(c.name, c.refers_to, TABLES[c.refers_to].pk or "") for c in columns[name] if c.refers_to]
        db.table(name).create(types, pk=TABLES[name].pk, foreign_keys=keys)


class _SqlColumn(NamedTuple):
    name: str
    type: type
    refers_to: str  # a table, if the column is a foreign key


def _columns_of(record: type[NamedTuple]) -> list[_SqlColumn]:
    columns = []
    for name, annotation in record.__annotations__.items():
        if NoneType in get_args(annotation):  # as in `str | None`
            annotation = get_args(annotation)[0]
        plain_type, refers_to = get_args(annotation) or (annotation, "")  # as in `Annotated[str, "games"]`
        columns.append(_SqlColumn(name, plain_type, refers_to))
    return columns


def create_indexes(db: Database) -> None:
    for name, table in TABLES.items():
        for columns in table.indexes:
            db.table(name).create_index(columns)
        if table.searched:
            db.table(name).enable_fts(table.searched, tokenize=table.tokenizer)
    db.execute("CREATE VIRTUAL TABLE passages_fts_uses USING fts5vocab(passages_fts, instance)")
