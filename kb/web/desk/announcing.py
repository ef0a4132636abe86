"""Post what is new to the site's Discord channel: each item once, the oldest first."""

import time
from contextlib import closing
from pathlib import Path

import httpx

from kb.rulings.news import NewsItem, news_without_rulings, with_rulings
from kb.store.file import connect
from kb.store.queries import Reader, reading
from kb.team import webhook
from kb.team.store import TeamStore
from kb.web.discord import registration
from kb.web.discord.messages import Json
from kb.web.discord.news import announcement
from kb.web.urls import Urls

_TIMEOUT, _BETWEEN_POSTS, _AFTER_FAILURE = 20, 2, 120  # seconds. Discord allows a channel about 30 posts a minute
_GONE = "Discord no longer has that webhook. Make a new one, and paste its address here."


def all_news(reader: Reader) -> list[NewsItem]:
    """The news of every game, oldest first, with its rulings not yet loaded."""
    items = (item for game in reader.catalogue.games for item in reversed(news_without_rulings(reader, game)))
    # A new file may hold years of ban lists. Leave out the changes from before its date, or before it was added.
    items = (item for item in items if not item.change or item.day >= min(item.document.seen, item.document.date or ""))
    return sorted(items, key=lambda item: (item.is_coming, item.day))


class Announcer:
    def __init__(self, store: TeamStore, db: Path, public_url: str) -> None:
        self._store, self._db, self._urls = store, db, Urls(origin=public_url.rstrip("/"))
        self._not_before = 0.0
        self._nothing_new_in = ""  # the last build in which all was announced
        self._address = ""

    def announce(self) -> float | None:
        """Post one item. Returns the seconds until the next may be posted."""
        if not (hook := webhook.find(self._store)):
            return None
        if hook.address == self._address and (pause := self._not_before - time.monotonic()) > 0:
            return pause
        self._address = hook.address
        if not (due := self._next()):
            return None
        pause = self._post(hook.address, *due)
        self._not_before = time.monotonic() + pause
        return pause

    def _next(self) -> tuple[str, Json] | None:
        with closing(connect(self._db)) as connection, reading(connection) as reader:
            if reader.catalogue.build == self._nothing_new_in:
                return None
            announced = webhook.announced(self._store)
            for item in with_rulings(reader, [item for item in all_news(reader) if item.key not in announced][:1]):
                return item.key, announcement(reader, self._urls, item)
            self._nothing_new_in = reader.catalogue.build
            return None

    def _post(self, address: str, key: str, message: Json) -> float:
        """Post a message, and return the seconds to wait. An error's text is not stored: it may quote the address."""
        try:
            with httpx.Client(timeout=_TIMEOUT) as client:
                reply = client.post(f"{registration.API}/webhooks/{address}", json=message)
        except httpx.HTTPError:
            webhook.note_failure(self._store, "Discord could not be reached. The site will try again.")
            return _AFTER_FAILURE
        status = reply.status_code
        if status == httpx.codes.TOO_MANY_REQUESTS:
            retry_after = reply.headers.get("retry-after", "")
            return max(_BETWEEN_POSTS, int(retry_after)) if retry_after.isdecimal() else _AFTER_FAILURE
        # A message that Discord rejects counts as sent, so that it does not hold up the rest.
        if reply.is_success or status == httpx.codes.BAD_REQUEST:
            webhook.note_sent(self._store, key)
        if reply.is_success:
            return _BETWEEN_POSTS
        is_gone = status in (httpx.codes.UNAUTHORIZED, httpx.codes.NOT_FOUND)
        webhook.note_failure(self._store, _GONE if is_gone else f"Discord answered {status} to the last post.")
        return _AFTER_FAILURE
