"""The activity log of who did what. It names rulings by id, and never quotes a player."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from kb.team.store import TeamStore, timestamp


@dataclass(frozen=True)
class Activity:
    id: int
    made: str
    name: str
    game: str  # empty for a change to the site's people or settings
    what: str
    ruling: str


def note(db: sqlite3.Connection, name: str, what: str, game: str = "", ruling: str = "") -> None:
    row = [timestamp(), name, game, what, ruling]
    db.execute("INSERT INTO activity (made, name, game, what, ruling) VALUES (?, ?, ?, ?, ?)", row)


def newest_first(store: TeamStore, may_see: Callable[[str], bool]) -> list[Activity]:
    """The log's rows for the games that `may_see` accepts."""
    return [Activity(**row) for row in store.rows("SELECT * FROM activity ORDER BY id DESC") if may_see(row["game"])]
