"""Players' questions to the rules team. Who asked is not stored, and a private link is stored only as a hash."""

import base64
import hashlib
import secrets
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from kb.errors import KbError
from kb.team.sign_ins import hashed
from kb.team.store import TeamStore, timestamp
from kb.team.typed import paragraphs

LONGEST_QUESTION = LONGEST_NOTE = 1000
MOST_OPEN, MOST_IN_AN_HOUR = 500, 100
KEPT_DAYS = 90  # after a question is closed
_COLUMNS = "id, game, edition, question, asked, closed, closed_by, ruling, note"


class QueueFullError(KbError):
    pass


@dataclass(frozen=True)
class PlayerQuestion:
    id: int
    game: str
    edition: str
    question: str
    asked: str
    closed: str | None
    closed_by: str | None
    ruling: str | None  # the id of its answer. A closed question without one was declined
    note: str | None


def new_key() -> str:
    return secrets.token_urlsafe(24)


def link_for(key: str, game: str, question: str) -> str:
    """Make the secret for a question's private link.

    `key` is random and comes with the form, so a form that is sent twice gives the same link.
    """
    seed = f"{key if len(key) >= 32 else new_key()} {game} {question}"
    return base64.urlsafe_b64encode(hashlib.sha256(seed.encode(errors="replace")).digest()[:18]).decode()


def checked(question: str) -> str:
    if not (question := paragraphs(question, "Your question", LONGEST_QUESTION)):
        raise KbError("Write your question first.")
    return question


def ask(store: TeamStore, link: str, game: str, edition: str, question: str) -> None:
    """Store a question. The limits are site-wide, because a visitor's IP address behind a proxy can't be trusted."""
    with store.writing() as db:
        if db.execute("SELECT count(*) FROM asked WHERE closed IS NULL").fetchone()[0] >= MOST_OPEN:
            raise QueueFullError("The rules team has too many open questions to take another. Try again in a few days.")
        in_last_hour = "SELECT count(*) FROM asked WHERE julianday(asked) > julianday('now', '-1 hour')"
        if db.execute(in_last_hour).fetchone()[0] >= MOST_IN_AN_HOUR:
            raise QueueFullError("The site has had too many questions in the last hour. Try again later.")
        row = [hashed(link), game, edition, question, timestamp()]
        db.execute("INSERT OR IGNORE INTO asked (hash, game, edition, question, asked) VALUES (?, ?, ?, ?, ?)", row)


def at_link(store: TeamStore, link: str) -> PlayerQuestion | None:
    rows = store.rows(f"SELECT {_COLUMNS} FROM asked WHERE hash = ?", hashed(link))
    return PlayerQuestion(**rows[0]) if rows else None


def all_asked(store: TeamStore) -> list[PlayerQuestion]:
    """Every question, oldest first."""
    return [PlayerQuestion(**row) for row in store.rows(f"SELECT {_COLUMNS} FROM asked ORDER BY id")]


def numbered(store: TeamStore, numbers: str, game: str) -> list[PlayerQuestion]:
    """The game's questions whose ids are in `numbers`, separated by spaces."""
    wanted = numbers.split()
    return [asked for asked in all_asked(store) if str(asked.id) in wanted and asked.game == game] if wanted else []


def close(db: sqlite3.Connection, questions: Iterable[int], name: str, ruling: str | None, note: str = "") -> int:
    """Close questions, and return how many were still open. One that is already closed keeps its answer."""
    query = "UPDATE asked SET closed = ?, closed_by = ?, ruling = ?, note = ? WHERE id = ? AND closed IS NULL"
    return db.executemany(query, [(timestamp(), name, ruling, note, question) for question in questions]).rowcount


def reopen(db: sqlite3.Connection, question: int) -> None:
    db.execute("UPDATE asked SET closed = NULL, closed_by = NULL, ruling = NULL, note = NULL WHERE id = ?", [question])


def delete_expired(store: TeamStore) -> None:
    """Delete the questions that were closed over KEPT_DAYS ago.

    It checks before it writes, because any write wakes the server's background jobs, including this one.
    """
    expired = "FROM asked WHERE julianday(closed) < julianday(?)"
    limit = timestamp(datetime.now() - timedelta(days=KEPT_DAYS))
    if store.rows(f"SELECT 1 {expired} LIMIT 1", limit):
        with store.writing() as db:
            # A draft that answered a question began as a copy of the player's words, so it is deleted too.
            answered = "instr(' ' || json_extract(fields, '$.answers') || ' ', ' ' || asked.id || ' ')"
            db.execute(
                f"DELETE FROM drafts WHERE status = 'published' AND EXISTS (SELECT 1 {expired} AND {answered})", [limit]
            )
            db.execute(f"DELETE {expired}", [limit])
