"""The version of a game's copy: a hash of what its pages are made from, so an unrelated build doesn't change it."""

import hashlib
from dataclasses import replace
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

from kb.model import Game
from kb.store.catalogue import StoredGame
from kb.store.pictures import icons_made_from
from kb.store.queries import Reader
from kb.text.fingerprint import short_hash

# No query selects a row's key, which depends on the order in which the library grew. Other tables derive from these.
_IN_ORDER = "JOIN documents d ON d.number = document WHERE d.game = ? ORDER BY position"
_SOURCES = (
    f"SELECT layout, subject FROM entries e JOIN layouts ON entry = e.number {_IN_ORDER}, entry",
    f"SELECT layout FROM former_entries f {_IN_ORDER}, f.rowid",
    f"SELECT s.line, s.end_line, rule FROM skipped_lines s {_IN_ORDER}, s.rowid",
    """SELECT old, new, document, type, subject, summary, reversed, role, ruling
       FROM changes LEFT JOIN change_rulings ON change = number WHERE game = ? ORDER BY number, role, ruling""",
    "SELECT id, ruling FROM redirects WHERE game = ? ORDER BY id",
)
_CODE = (".py", ".yml", ".html", ".xml", ".js", ".css", ".svg")
_known: WeakKeyDictionary[StoredGame, str] = WeakKeyDictionary()


def version_of(reader: Reader, game: Game) -> str:
    stored = reader.catalogue.stored[game.id]
    if stored not in _known:
        # The model chooses the related rulings.
        model = reader.catalogue.model if reader.catalogue.has_vectors(game.id) else None
        digest = hashlib.sha256(repr((_release(), model, _without_check_days(game))).encode())
        for query in _SOURCES:
            for row in reader.db.execute(query, [game.id]):
                digest.update(repr(tuple(row)).encode())
        _known[stored] = digest.hexdigest()[:16]
    return short_hash(_known[stored] + reader.catalogue.settings.model_dump_json() + icons_made_from(reader.db), 16)


def _without_check_days(game: Game) -> Game:
    """Blank the days on which followed documents were checked, so that a mere check makes no phone download again."""
    documents = (replace(d, followed=replace(d.followed, checked="")) if d.followed else d for d in game.documents)
    return replace(game, documents=tuple(documents))


@cache
def _release() -> str:
    """A hash of the program's own files, since an upgrade changes the pages without a new build."""
    files = (path for path in Path(__file__).parents[2].rglob("*") if path.suffix in _CODE)
    return short_hash("".join(path.read_text("utf-8") for path in sorted(files)), 16)
