"""The Discord channel that is told what is new. Its address is a secret: it is never shown again, or logged."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from kb.errors import KbError
from kb.team.store import TeamStore

# Only the end is kept, so the server can be made to post to no other host.
_ADDRESS = re.compile(
    r"https://(?:\w+\.)?discord(?:app)?\.com/api(?:/v\d+)?/webhooks/(\d+/[\w-]+(?:\?thread_id=\d+)?)", re.ASCII
)


@dataclass(frozen=True)
class Webhook:
    address: str  # below Discord's /webhooks/
    failure: str | None  # why the last post did not arrive


def find(store: TeamStore) -> Webhook | None:
    return next((Webhook(**row) for row in store.rows("SELECT * FROM webhook")), None)


def connect(store: TeamStore, pasted: str, old_news: Iterable[str]) -> None:
    """`old_news` has the keys of all that has happened so far, which the channel is not told."""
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
