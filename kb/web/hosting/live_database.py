"""The database under a running server. A build replaces the file, and each request keeps the one that it began on."""

import asyncio
import os
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Literal, TypeVar

from datasette.database import Database

from kb.errors import KbError
from kb.search.corpus import corpus_of
from kb.search.ranking import model_for
from kb.store.file import connect
from kb.store.queries import reading
from kb.text.dates import today

T = TypeVar("T")
# A lane is a thread pool for one kind of work, so slow work can't keep a judge waiting. "quick" runs on the event loop.
Lane = Literal["quick", "pages", "copies", "team", "desk", "library", "datasette"]
_THREADS: dict[Lane, int] = {"quick": 1, "pages": 2, "copies": 1, "team": 1, "desk": 2, "library": 1, "datasette": 3}
_EXECUTORS = {lane: ThreadPoolExecutor(threads, f"kb-{lane}") for lane, threads in _THREADS.items() if lane != "quick"}


def _identity(state: os.stat_result) -> tuple[int, int, int]:
    return state.st_ino, state.st_size, state.st_mtime_ns


def _warm_up(connection: sqlite3.Connection) -> None:
    with reading(connection) as reader:
        model_for(reader)
        for game in reader.catalogue.games:
            corpus_of(reader, game)


def _close_in_background(opened: ExitStack) -> None:
    """Closing a replaced file frees its disk space. For a large one that is slow, and would hold up every request."""
    threading.Thread(target=opened.close, name="kb-closer", daemon=True).start()


class Build:
    """One build of the database, held open. All connections are made at once, since the file may soon be replaced."""

    def __init__(self, path: Path, prepare_for_datasette: Callable[[sqlite3.Connection], None]) -> None:
        self._connections: dict[Lane, SimpleQueue[sqlite3.Connection]] = {lane: SimpleQueue() for lane in _THREADS}
        self._is_warm = False
        self._seeking = threading.Lock()
        with ExitStack() as opened:
            self._file = opened.enter_context(path.open("rb"))
            self.identity = _identity(os.fstat(self._file.fileno()))
            self.size = self.identity[1]
            for lane in (lane for lane, threads in _THREADS.items() for _ in range(threads)):
                connection = opened.enter_context(closing(connect(path)))
                self._connections[lane].put(connection)
                if lane == "datasette":
                    prepare_for_datasette(connection)
            with self._connection("pages") as connection, reading(connection) as reader:
                self.catalogue = reader.catalogue  # held, so that it is loaded only once
            self.is_consistent = _identity(path.stat()) == self.identity  # every connection has the same file
            weakref.finalize(self, _close_in_background, opened.pop_all()).atexit = False

    async def run(self, lane: Lane, work: Callable[[sqlite3.Connection], T], searches: bool = True) -> T:
        """Run `work` with a connection of this lane.

        Quick work that `searches` first waits, off the event loop, for the model and the indexes to load.
        """

        def connected() -> T:
            with self._connection(lane) as connection:
                return work(connection)

        if lane != "quick":
            return await asyncio.get_running_loop().run_in_executor(_EXECUTORS[lane], connected)
        if searches and not self._is_warm:
            await self.run("pages", _warm_up)
            self._is_warm = True
        # Handing a millisecond's work to a thread and back would add half to its time.
        return connected()

    def read(self, offset: int, size: int) -> bytes:
        with self._seeking:
            self._file.seek(offset)
            return self._file.read(size)

    @contextmanager
    def _connection(self, lane: Lane) -> Iterator[sqlite3.Connection]:
        connection = self._connections[lane].get()
        try:
            yield connection
        finally:
            self._connections[lane].put(connection)


class LiveDatabase(Database):  # type: ignore[misc]
    """A database that follows new builds. Datasette's own never reconnects, so it would keep reading the old file."""

    def __init__(self, datasette: Any, original: Any) -> None:
        super().__init__(datasette, original.path, original.is_mutable)
        datasette.remove_database(original.name)
        datasette.add_database(self, original.name, original.route)
        self._pinned: ContextVar[Build | None] = ContextVar("build", default=None)
        self._path = Path(original.path)
        self._latest = self._open()
        self._seen = self._latest.identity, today()

    @property
    def build(self) -> Build:
        return self._pinned.get() or self._latest

    @contextmanager
    def pinned(self) -> Iterator[None]:
        """Within this block, a request reads only from the build that is newest now."""
        # If the file is gone, damaged or of another release, the last good one goes on being served.
        with suppress(OSError, KbError, sqlite3.DatabaseError):
            # Also reopen on a new day, when a coming version may take effect.
            if (seen := (_identity(self._path.stat()), today())) != self._seen:
                self._latest = self._open()
                self._seen = seen
        token = self._pinned.set(self._latest)
        try:
            yield
        finally:
            self._pinned.reset(token)

    async def execute_fn(self, fn: Callable[[sqlite3.Connection], T]) -> T:
        return await self.build.run("datasette", fn)

    def _open(self) -> Build:
        while not (build := Build(self._path, lambda db: self.ds._prepare_connection(db, self.name))).is_consistent:
            pass  # it was replaced again while it was being opened
        return build
