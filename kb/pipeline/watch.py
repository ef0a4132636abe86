"""Keep a running site's database up with its library."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.errors import KbError
from kb.library.folder import DEFAULT, Library
from kb.pipeline.build import build_library, is_stale, stamp
from kb.pipeline.progress import ProgressLines
from kb.pipeline.vectors import embedding_in_background

_INTERVAL = 0.5  # seconds between looks at the library


class Watcher:
    def __init__(
        self, sources: Path | None, db: Path, say: Callable[[str], None], allow_withdrawals: bool = False
    ) -> None:
        self.db = db
        self.failure: str | None = None  # why the site is behind the library
        # Held by whoever reads documents in this process, since PDFium can't be used from two threads at once.
        self.turn = threading.RLock()
        self._sources, self._say, self._allow_withdrawals = sources, say, allow_withdrawals
        self._tried: str | None = None

    @property
    def folder(self) -> Path:
        """The user's own library, which may not exist yet."""
        return self._sources or DEFAULT

    def library(self) -> Library:
        """Looked up each time, because a new `sources/` takes the place of the starter library."""
        return Library.at(self._sources)

    def refresh(self, is_unattended: bool = False) -> None:
        """Rebuild, unless the library is as it was at the last attempt."""
        with self.turn:
            if (state := self._state()) == self._tried:
                return
            self._tried = state
            try:
                self._rebuild(is_unattended)
            except Exception as error:  # whatever it was, the old site stays up and the watch goes on
                self.has_failed(error)
            else:
                self.failure = None

    def has_failed(self, error: Exception) -> None:
        """Tell why the site is behind, and don't try again until the library changes."""
        self._tried = self._tried or self._state()
        self.failure = str(error) if isinstance(error, KbError | OSError) else repr(error)
        self._say(f"The site could not be rebuilt, and stays as it was.\n{self.failure}")

    @contextmanager
    def watching(self) -> Iterator[None]:
        stop = threading.Event()
        # A build's writes are atomic, so stopping the server need not wait for one.
        threading.Thread(target=self._watch, args=[stop], name="watcher", daemon=True).start()
        try:
            with embedding_in_background(self.db, self._say):
                yield
        finally:
            stop.set()

    def _watch(self, stop: threading.Event) -> None:
        last = None
        while not stop.wait(_INTERVAL):
            before, last = last, self._state()
            # A file that is still being copied in looks different each time.
            if last == before != self._tried:
                self.refresh(is_unattended=True)

    def _state(self) -> str:
        try:
            return stamp(self.library())
        except (KbError, OSError) as error:
            return str(error)

    def _rebuild(self, is_unattended: bool) -> None:
        library, progress = self.library(), ProgressLines(self._say)
        if is_stale(library, self.db):
            build_library(library, self.db, progress, self._allow_withdrawals, is_unattended, embed_later=True)
            self._say("The library changed, and the site is rebuilt.")
