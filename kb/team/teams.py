"""Open an event to judges, and close it."""

import sqlite3
from dataclasses import dataclass

from kb.errors import KbError
from kb.team import people
from kb.team.store import TeamStore


@dataclass(frozen=True)
class Team:
    event: str  # GAME/EVENT
    site: str  # the address at which phones reach the site
    is_in_hall: bool  # `kb serve --edit` itself listens at that address, on the hall's network
    is_open: bool
    needs_approval: bool
    failure: str | None  # why calls could not be written to the event's file


def all_teams(store: TeamStore) -> tuple[Team, ...]:
    return tuple(Team(**row) for row in store.rows("SELECT * FROM teams ORDER BY event"))


def team_of(store: TeamStore, event: str) -> Team:
    for team in all_teams(store):
        if team.event == event:
            return team
    raise KbError(f"{event} has not been opened to judges.")


def open_event(store: TeamStore, event: str, site: str, is_in_hall: bool = False) -> None:
    """Open an event to judges. A reopened event keeps its judges and its log."""
    with store.writing() as db:
        db.execute(
            """INSERT INTO teams (event, site, is_in_hall, is_open) VALUES (?, ?, ?, 1)
            ON CONFLICT (event) DO UPDATE SET site = excluded.site, is_in_hall = excluded.is_in_hall, is_open = 1""",
            [event, site, is_in_hall],
        )


def close_event(store: TeamStore, event: str) -> None:
    team_of(store, event)
    with store.writing() as db:
        db.execute("UPDATE teams SET is_open = 0 WHERE event = ?", [event])
        db.execute("DELETE FROM invitations WHERE event = ?", [event])


def forget(store: TeamStore, event: str) -> None:
    """Delete all the records of an event."""
    with store.writing() as db:
        for row in db.execute("SELECT person FROM roles WHERE scope = ?", [event]).fetchall():
            people.take_role(db, row["person"], event)
        for table in ("teams", "calls", "questions"):
            db.execute(f"DELETE FROM {table} WHERE event = ?", [event])


def set_approval(store: TeamStore, event: str, is_needed: bool) -> None:
    """Set whether new calls need the head judge's approval. Calls that are already waiting still need it."""
    with store.writing() as db:
        db.execute("UPDATE teams SET needs_approval = ? WHERE event = ?", [is_needed, event])


def set_failure(store: TeamStore, event: str, failure: str | None) -> None:
    with store.writing() as db:
        db.execute("UPDATE teams SET failure = ? WHERE event = ?", [failure, event])


def open_team(db: sqlite3.Connection, event: str) -> Team:
    """The team of an open event. It is read inside the caller's transaction, so no write lands after closing."""
    row = db.execute("SELECT * FROM teams WHERE event = ? AND is_open", [event]).fetchone()
    if not row:
        raise KbError("This event is not open to judges.")
    return Team(**row)
