"""Rulings that are still being written, and the team's comments on them."""

import json
import secrets
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from kb.errors import KbError
from kb.team.store import TeamStore, timestamp

# "publishing" lasts from the editor's decision until the ruling is on the site. A restarted server finishes the job.
Status = Literal["draft", "proposed", "publishing", "published", "discarded"]
OPEN: tuple[Status, ...] = ("draft", "proposed")
LONGEST_COMMENT = 4000


@dataclass(frozen=True)
class RulingDraft:
    id: str  # comes with the empty form, so that a form which is sent twice makes one draft
    game: str
    status: Status
    fields: Mapping[str, str]  # the form's fields, as typed
    revision: int
    author: int | None
    author_name: str
    changed_by: str
    changed: str
    ruling: str = ""  # the id of the published ruling
    record: str = ""  # that ruling as JSON, once an editor has decided to publish it

    @property
    def title(self) -> str:
        """The first filled field of the chosen kind of ruling."""
        kind = self.fields.get("kind", "question")
        names = {"question": ("question", "answer"), "erratum": ("new", "old")}.get(kind, ("text",))
        return next(filter(None, map(self.fields.get, names)), "")


@dataclass(frozen=True)
class Comment:
    name: str
    made: str
    text: str


class ChangedMeanwhileError(KbError):
    def __init__(self, stored: RulingDraft) -> None:
        done = {"draft": "changed", "proposed": "changed", "discarded": "discarded"}.get(stored.status, "published")
        super().__init__(f"{stored.changed_by} {done} this draft while you were writing, so yours is not saved yet.")
        self.stored = stored


def new_id() -> str:
    return secrets.token_hex(8)


def _draft(row: Mapping[str, Any]) -> RulingDraft:
    return RulingDraft(**{**row, "fields": json.loads(row["fields"])})


def find(store: TeamStore, draft: str) -> RulingDraft | None:
    return next(map(_draft, store.rows("SELECT * FROM drafts WHERE id = ?", draft)), None)


def with_status(store: TeamStore, *statuses: Status) -> list[RulingDraft]:
    """The drafts with any of these statuses, most recently changed first."""
    query = "SELECT * FROM drafts WHERE status IN (SELECT value FROM json_each(?)) ORDER BY changed DESC, rowid DESC"
    return list(map(_draft, store.rows(query, json.dumps(statuses))))


def save(db: sqlite3.Connection, draft: RulingDraft) -> bool:
    """Store a draft, and return whether anything changed.

    `draft.revision` is the revision that its writer last saw, so that no one else's edit is overwritten.
    """
    row = db.execute("SELECT * FROM drafts WHERE id = ?", [draft.id]).fetchone()
    stored = _draft(dict(row)) if row else None
    if stored and stored.fields == draft.fields:
        is_done = draft.status == "publishing" and stored.status == "published"
        if is_done or stored.status == draft.status:
            return False
    if stored and (stored.status not in OPEN or (stored.revision != draft.revision and stored.fields != draft.fields)):
        raise ChangedMeanwhileError(stored)
    revision = stored.revision + (stored.fields != draft.fields) if stored else 1
    db.execute(
        """INSERT INTO drafts VALUES (:id, :game, :status, :fields, :revision, :author, :author_name, :changed_by,
            :changed, :ruling, :record)
        ON CONFLICT (id) DO UPDATE SET game = :game, status = :status, fields = :fields, revision = :revision,
            changed_by = :changed_by, changed = :changed, ruling = :ruling, record = :record""",
        {**vars(draft), "fields": json.dumps(draft.fields), "revision": revision, "changed": timestamp()},
    )
    return True


def set_status(db: sqlite3.Connection, draft: str, status: Status, only_from: Status) -> bool:
    query = "UPDATE drafts SET status = ? WHERE id = ? AND status = ?"
    return bool(db.execute(query, [status, draft, only_from]).rowcount)


def discard(db: sqlite3.Connection, draft: RulingDraft, name: str) -> None:
    """Mark a draft as discarded, and erase its text and comments, which may quote a player."""
    row = db.execute("SELECT * FROM drafts WHERE id = ?", [draft.id]).fetchone()
    if row["status"] not in (*OPEN, "discarded") or row["revision"] != draft.revision:
        raise ChangedMeanwhileError(_draft(dict(row)))
    db.execute("UPDATE drafts SET status = 'discarded', fields = '{}', changed_by = ? WHERE id = ?", [name, draft.id])
    db.execute("DELETE FROM comments WHERE draft = ?", [draft.id])


def forget(store: TeamStore, ruling: str, with_corrections: bool) -> None:
    """Delete the drafts that became this ruling, with their comments, and optionally drafts that correct it."""
    became, corrects = "ruling = ?1 AND status = 'published'", "json_extract(fields, '$.corrects') = ?1"
    with store.writing() as db:
        db.execute(f"DELETE FROM drafts WHERE ({became}) OR (?2 AND {corrects})", [ruling, with_corrections])


def comment(db: sqlite3.Connection, draft: str, name: str, text: str) -> bool:
    """Add a comment. Return False if it repeats the writer's last one, as when a form is sent twice."""
    last = db.execute(
        "SELECT text FROM comments WHERE draft = ? AND name = ? ORDER BY id DESC", [draft, name]
    ).fetchone()
    if last and last["text"] == text:
        return False
    db.execute("INSERT INTO comments (draft, name, made, text) VALUES (?, ?, ?, ?)", [draft, name, timestamp(), text])
    return True


def comments_on(store: TeamStore, draft: str) -> list[Comment]:
    query = "SELECT name, made, text FROM comments WHERE draft = ? ORDER BY id"
    return [Comment(**row) for row in store.rows(query, draft)]
