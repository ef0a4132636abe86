"""Rebuild a running site's database whenever its library changes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kb.errors import KbError
from kb.library.folder import DEFAULT, Library
from kb.memo import Memo
from kb.pipeline.build import Built, build_library, is_stale, last_changed_game, stamp
from kb.pipeline.embed_later import embedding_in_background
from kb.pipeline.progress import Progress, ProgressLines
from kb.pipeline.waking import Job, running_on_changes
from kb.store.copy_ahead import copying_ahead
from kb.text.dates import today

# Seconds without a change before a build. A file that is being copied in may pause, and publishing can't be undone.
_SETTLING_TIME = 2
_AFTER_A_BUILD = 0.5  # seconds before the library is looked at again
# The library's stamp, and the day, which may be the first of a coming version. Or else no stamp, and the reason.
_State = tuple[str, str]


class Watcher:
    def __init__(
        self, sources: Path | None, db: Path, say: Callable[[str], None], allow_withdrawals: bool = False
    ) -> None:
        self.db = db
        self.failure: str | None = None  # why the site is behind the library
        self.bad_files: list[str] = []  # what the last build left out
        # Held by whoever reads documents in this process, since PDFium can't be used from two threads at once.
        self.turn = threading.RLock()
        self._sources, self._say, self._allow_withdrawals = sources, say, allow_withdrawals
        self._tried: _State | None = None
        self._memo = Memo()
        self._seen, self._settled_at, self._busy_until = ("", ""), 0.0, 0.0
        self._refreshed = threading.Event()  # wakes the embedder

    @property
    def folder(self) -> Path:
        """The user's own library, which may not exist yet."""
        return self._sources or DEFAULT

    def library(self) -> Library:
        """Looked up each time, because a new `sources/` takes the place of the starter library."""
        return Library.at(self._sources, self._memo)

    def refresh(self) -> None:
        """Rebuild, unless the library is unchanged since the last attempt."""
        with self.turn:
            if (state := self._state()) == self._tried:
                return
            self._tried = state
            try:
                self._rebuild(state[0])
            except Exception as error:  # whatever it was, the old site stays up and the watch goes on
                self.record_failure(error)
            else:
                self.failure, self._busy_until = None, time.monotonic() + _AFTER_A_BUILD
                self._refreshed.set()

    def warm_up(self) -> None:
        """Fill the memo, so that the first save after a restart is as quick as the later ones.

        Only the game that changed last is done, since each takes the memory of its build.
        """
        with self.turn, suppress(KbError, OSError):  # the next real build reports the error
            library = self.library()
            if not is_stale(library, self.db) and (game := last_changed_game(self.db)):
                build_library(library, self.db, Progress(), self._allow_withdrawals, embed_later=True, redo=game)

    def record_build(self, built: Built) -> None:
        """Record a finished build and report its bad files, which are not tried again until the library changes."""
        self._tried, self.bad_files = (built.stamp, today()), built.bad_files
        if built.bad_files:
            self._say(built.complaint)

    def record_failure(self, error: Exception) -> None:
        """Record and report a failed build, which is not tried again until the library changes."""
        self._tried = self._tried or self._state()
        self.failure = str(error) if isinstance(error, KbError | OSError) else repr(error)
        self._say(f"The site could not be rebuilt, and stays as it was.\n{self.failure}")

    @contextmanager
    def watching(self, *jobs: Job) -> Iterator[None]:
        """Follow the library. The other `jobs` also run whenever a file in it changes."""
        with (
            copying_ahead(self.db),
            running_on_changes(self.folder, [self._refresh_if_settled, *jobs], self._say),
            embedding_in_background(self.db, self._say, self._refreshed),
        ):
            yield

    def _refresh_if_settled(self) -> float | None:
        """Rebuild once a changed library has stopped changing. Until then, return the seconds still to wait."""
        # A save wakes this job with each file that it writes. Listing the library would slow it, or the next page.
        if time.monotonic() < self._busy_until or not self.turn.acquire(blocking=False):
            return _AFTER_A_BUILD
        self.turn.release()
        state, now = self._state(), time.monotonic()
        if state != self._seen:
            self._seen, self._settled_at = state, now + _SETTLING_TIME
        if state == self._tried:
            return None
        if now < self._settled_at:
            return self._settled_at - now
        self.refresh()
        return None

    def _state(self) -> _State:
        try:
            return stamp(self.library()), today()
        except (KbError, OSError) as error:
            return "", str(error)

    def _rebuild(self, its_stamp: str) -> None:
        library, progress = self.library(), ProgressLines(self._say)
        if not is_stale(library, self.db, its_stamp):
            self.bad_files = []
            return
        self.record_build(build_library(library, self.db, progress, self._allow_withdrawals, embed_later=True))
        self._say("The library changed, and the site is rebuilt.")
