"""Store the Discord webhook that news is posted to. Its address is a secret: it is never shown again, or logged."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from kb.errors import KbError
from kb.team.store import TeamStore

# Only the part after /webhooks/ is stored, so the server can't be made to post to another host.
_ADDRESS = re.compile(
    r"""
    https:// (?:\w+\.)? discord(?:app)?\.com /api (?:/v\d+)? /webhooks/
    ( \d+ / [\w-]+ (?:\?thread_id=\d+)? )  # the id, the token, and perhaps a thread
    """,
    re.ASCII | re.VERBOSE,
)


@dataclass(frozen=True)
class Webhook:
    address: str  # the part after Discord's /webhooks/
    failure: str | None  # why the last post did not arrive


def find(store: TeamStore) -> Webhook | None:
    return next((Webhook(**row) for row in store.rows("SELECT * FROM webhook")), None)


def connect(store: TeamStore, pasted: str, old_news: Iterable[str]) -> None:
    """Store a webhook. `old_news` has the keys of all the news so far, which is marked as already announced."""
    if not (found := _ADDRESS.fullmatch(pasted.strip())):
        raise KbError(
            "Webhook: paste the address that Discord gives, which begins with https://discord.com/api/webhooks/."
        )
    with store.writing() as db:
        db.execute("DELETE FROM webhook")
        db.execute("INSERT INTO webhook (address) VALUES (?)", [found[1]])
        db.executemany("INSERT OR IGNORE INTO announced VALUES (?)", zip(old_news))


def disconnect(store: TeamStore) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM webhook")


def announced(store: TeamStore) -> set[str]:
    return {row["item"] for row in store.rows("SELECT item FROM announced")}


def note_sent(store: TeamStore, item: str) -> None:
    with store.writing() as db:
        db.execute("INSERT OR IGNORE INTO announced VALUES (?)", [item])
        db.execute("UPDATE webhook SET failure = NULL")


def note_failure(store: TeamStore, failure: str) -> None:
    with store.writing() as db:
        db.execute("UPDATE webhook SET failure = ?", [failure])
