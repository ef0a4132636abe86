"""The tables. `metadata.yml` describes them for people. Anyone may download them, so they hold only what is public."""

import sqlite3
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from sqlite_utils import Database

FORMAT = 13
# "RuKB" in the file's header, so that a build never overwrites somebody else's database.
APPLICATION_ID = 0x52754B42
# A version of a document keeps its number for as long as it is stored. The keys of its entries and passages are that
# number times this, plus their place in it. So no change to one version gives a row of another a new key.
KEYS_A_VERSION = 10_000_000

# Which rows of a table belong to one game, to some subjects, or to one version.
_OF_GAME = "game = :game"
_OF_SUBJECTS = "subject IN (SELECT value FROM json_each(:subjects))"
_OF_VERSION = "document = :document"
_OF_ENTRIES = "entry BETWEEN :first AND :last"
_BY_KEY = "number BETWEEN :first AND :last"


@dataclass(frozen=True)
class SqlTable:
    scope: str
    columns: dict[str, type]
    pk: str | None = None
    refers: dict[str, str] = field(default_factory=dict)  # column to table
    indexes: tuple[tuple[str, ...], ...] = ()
    is_ordered: bool = True  # readers rely on the order in which its rows were written
    searched: tuple[str, ...] = ()  # the columns of its full-text index
    tokenizer: str = ""


def _text(names: str) -> dict[str, type]:
    return dict.fromkeys(names.split(), str)


# A table comes before any that its scope is selected from, since they are brought up to date in this order.
GAME_TABLES = {
    "games": SqlTable("id = :game", _text("id name"), "id"),
    "editions": SqlTable(
        _OF_GAME, {**_text("id game name rulebook"), "position": int}, "id", {"game": "games", "rulebook": "editions"}
    ),
    "documents": SqlTable(
        _OF_GAME,
        {
            "number": int,
            **_text("title game edition version date authority file_name key hash restates caveats seen"),
            "has_lines": int,
            "is_book": int,
            "latest": int,
            **_text("event cut_off pins withdrawn language address checked"),
            "was_at_address": int,
            "date_is_fetched": int,
            "former_editions": str,
            "is_offered": int,
            **_text("arrived first_day"),
            "is_coming": int,
            "position": int,
            "is_issued": int,
            "reason": str,
            "play_format": str,
        },
        "number",
        {"game": "games", "edition": "editions"},
        is_ordered=False,
    ),
    "kinds": SqlTable(_OF_GAME, {**_text("game kind label"), "owns": int}, refers={"game": "games"}),
    "change_rulings": SqlTable(
        "change IN (SELECT number FROM changes WHERE game = :game)",
        {"change": int, **_text("role ruling")},
        refers={"change": "changes"},
        indexes=(("change",), ("ruling",)),
    ),
    "changes": SqlTable(
        _OF_GAME,
        {"number": int, **_text("game old new document type subject summary"), "reversed": int},
        "number",
        {"game": "games", "subject": "subjects"},
        (("game", "old", "new"),),
        is_ordered=False,
    ),
    "redirects": SqlTable(_OF_GAME, _text("id ruling game"), refers={"game": "games"}, indexes=(("id",), ("ruling",))),
    "legality": SqlTable(
        _OF_GAME,
        _text("game subject name format status first_day until detail source document"),
        refers={"game": "games", "subject": "subjects"},
        indexes=(("game",),),
    ),
    "ban_lists": SqlTable(
        _OF_GAME, {**_text("game format day name document version"), "is_coming": int}, refers={"game": "games"}
    ),
    "synonyms": SqlTable(_OF_GAME, _text("game words"), refers={"game": "games"}),
    # Each value is JSON, in no order. Any change to a game alters some counts, and search reads them all.
    "terms": SqlTable(_OF_GAME, _text("game entries"), "game", {"game": "games"}),
    "words": SqlTable(_OF_GAME, _text("game uses languages names"), "game", {"game": "games"}),
}
SUBJECT_TABLES = {
    "names": SqlTable(_OF_SUBJECTS, _text("subject name use"), refers={"subject": "subjects"}, indexes=(("subject",),)),
    "owners": SqlTable(
        _OF_SUBJECTS,
        _text("subject owner"),
        refers={"subject": "subjects", "owner": "subjects"},
        indexes=(("subject",),),
    ),
    "subjects": SqlTable(
        "id IN (SELECT value FROM json_each(:subjects))",
        {**_text("id name game kind"), "unverified": int},
        "id",
        {"game": "games"},
        (("game",),),
    ),
}
VERSION_TABLES = {
    "entries": SqlTable(
        _BY_KEY,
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
        is_ordered=False,
        # For Datasette's own search box. The site searches passages, whose terms are already normalised and stemmed.
        searched=("title", "text", "reading"),
        tokenizer="porter unicode61",
    ),
    "links": SqlTable(
        _OF_ENTRIES,
        {"entry": int, **_text("subject relation text")},
        refers={"entry": "entries", "subject": "subjects"},
        indexes=(("entry", "subject"), ("subject", "relation", "entry")),
    ),
    "topics": SqlTable(
        _OF_ENTRIES,
        {"entry": int, **_text("subject relation")},
        refers={"entry": "entries", "subject": "subjects"},
        indexes=(("entry",), ("subject", "relation", "entry")),
    ),
    "pointers": SqlTable(
        _OF_ENTRIES, {"entry": int, "ruling": str}, refers={"entry": "entries"}, indexes=(("entry",), ("ruling",))
    ),
    "pages": SqlTable(
        _OF_ENTRIES,
        {"entry": int, "rulebook": str, "page": int},
        refers={"entry": "entries", "rulebook": "editions"},
        indexes=(("entry",), ("rulebook", "page")),
    ),
    "printed_pages": SqlTable(
        _OF_ENTRIES,
        {"entry": int, "rulebook": str, "page": int},
        refers={"entry": "entries", "rulebook": "editions"},
        indexes=(("entry",), ("rulebook", "page")),
    ),
    "rule_numbers": SqlTable(
        _OF_VERSION,
        {"entry": int, "document": int, **_text("number parent key")},
        refers={"entry": "entries", "document": "documents"},
        indexes=(("document", "key"), ("document", "parent")),
    ),
    "card_fields": SqlTable(
        _OF_ENTRIES,
        {"entry": int, **_text("label value"), "is_type": int},
        refers={"entry": "entries"},
        indexes=(("entry",), ("label", "entry"), ("is_type", "entry")),
    ),
    "errata": SqlTable(
        "erratum BETWEEN :first AND :last",
        {"erratum": int, **_text("game edition subject operation old_wording new_wording")},
        refers={"erratum": "entries", "game": "games", "edition": "editions", "subject": "subjects"},
    ),
    "skipped_lines": SqlTable(
        _OF_VERSION, {"document": int, "line": int, "end_line": int, "rule": str}, refers={"document": "documents"}
    ),
    "files": SqlTable(_OF_VERSION, {"document": int, "content": bytes}, "document", {"document": "documents"}),
    "layouts": SqlTable(_OF_ENTRIES, {"entry": int, "layout": str}, "entry", {"entry": "entries"}, is_ordered=False),
    "later_layouts": SqlTable(_OF_ENTRIES, {"entry": int, **_text("day layout")}, refers={"entry": "entries"}),
    "former_entries": SqlTable(
        _OF_VERSION, {"document": int, **_text("id mark layout")}, refers={"document": "documents"}, indexes=(("id",),)
    ),
    "passages": SqlTable(
        _BY_KEY,
        {"number": int, "entry": int, "paragraph": int, **_text("heading body meaning gists"), "asked": int},
        "number",
        {"entry": "entries"},
        (("entry",),),
        is_ordered=False,
        searched=("heading", "body"),
        tokenizer="ascii",
    ),
}
TABLES = {
    **GAME_TABLES,
    **SUBJECT_TABLES,
    **VERSION_TABLES,
    "vectors": SqlTable("", {"hash": str, "vector": bytes}, "hash"),
    "unembedded": SqlTable("", _text("game hash text"), indexes=(("game", "hash"),)),
    # A revision changes whenever any of the rows do, so whatever was worked out from them can be kept until then.
    "game_revisions": SqlTable("", _text("game revision"), "game"),
    "subject_revisions": SqlTable("", _text("game revision ids"), "game"),  # with the subjects' order, as JSON
    "version_revisions": SqlTable("", {"document": int, "revision": str}, "document"),
    "icons": SqlTable("", {**_text("name made_from"), "content": bytes}, "name"),
    "build": SqlTable("", _text("id stamp model settings")),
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
    referred_to = {name: set(table.refers.values()) - {name} for name, table in TABLES.items()}
    for name in TopologicalSorter(referred_to).static_order():
        table = TABLES[name]
        keys = [(column, other, TABLES[other].pk or "") for column, other in table.refers.items()]
        db.table(name).create(table.columns, pk=table.pk, foreign_keys=keys)


def create_indexes(db: Database) -> None:
    for name, table in TABLES.items():
        for columns in table.indexes:
            db.table(name).create_index(columns)
        if table.searched:
            db.table(name).enable_fts(table.searched, tokenize=table.tokenizer)
    db.execute("CREATE VIRTUAL TABLE passages_fts_uses USING fts5vocab(passages_fts, instance)")
