"""Where published images are kept.

Cards' pictures lie in a folder beside the database, because each build copies the database. The site's icons are small,
and are in it.
"""

import sqlite3
import uuid
from collections.abc import Mapping
from pathlib import Path


def pictures_folder(db: Path) -> Path:
    """The folder of cards' pictures, with a subfolder for each game that has any."""
    return db.resolve().with_name(db.resolve().name + ".pictures")


def picture_file(db: sqlite3.Connection, game: str, name: str) -> Path:
    _, _, database_file = db.execute("PRAGMA database_list").fetchone()
    return pictures_folder(Path(database_file)) / game / name


def icon(db: sqlite3.Connection, name: str) -> bytes | None:
    row = db.execute("SELECT content FROM icons WHERE name = ?", [name]).fetchone()
    return row[0] if row else None


def icons_made_from(db: sqlite3.Connection) -> str:
    """A hash of the logo and the colour, or nothing if the site has no logo."""
    return str(db.execute("SELECT coalesce(max(made_from), '') FROM icons").fetchone()[0])


def set_icons(db: sqlite3.Connection, made_from: str, icons: Mapping[str, bytes]) -> None:
    db.execute("DELETE FROM icons")
    db.executemany("INSERT INTO icons VALUES (?, ?, ?)", [(name, made_from, icons[name]) for name in icons])
    db.execute("UPDATE build SET id = ?", [uuid.uuid4().hex])
