"""Copy the database for its next write while nobody is waiting. A large one takes longer to copy than to change.

No reader ever opens the copy, and it is used only if the database is still the very file that it was made from.
"""

import os
import shutil
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_State = tuple[int, int, int]
_CHUNK = 1 << 20
_DELAY = 1  # seconds before a copy starts. It would slow the rest of the save, and the page that follows
_is_wanted = threading.Event()  # cuts that short
_copies: dict[Path, Future[tuple[_State, _State]] | None] = {}  # by database, in a process that makes them
_copier = ThreadPoolExecutor(1, "kb-copier")


def staging_path(path: Path) -> Path:
    path = path.resolve()
    return path.with_name(path.name + ".new")


@contextmanager
def copying_ahead(path: Path) -> Iterator[None]:
    """While this is open, as in a server, each write to the database leaves a copy ready for the next."""
    path = path.resolve()
    _copies[path] = None
    try:
        yield
    finally:
        if _is_ready(path, _copies.pop(path, None)):
            staging_path(path).unlink(missing_ok=True)


def begin(path: Path) -> None:
    """Start a copy, under the database's lock. Both files are opened now, so a later writer may replace either."""
    if path in _copies:
        with suppress(OSError):  # the next write reports the error
            files = path.open("rb"), staging_path(path).open("xb")
            _is_wanted.clear()
            _copies[path] = _copier.submit(_copy, *files)


def take(path: Path) -> bool:
    """Wait for the copy, under the database's lock. Returns whether the staging file is whole and up to date."""
    if copy := _copies.get(path):
        _copies[path] = None
    return _is_ready(path, copy)


def _is_ready(path: Path, copy: Future[tuple[_State, _State]] | None) -> bool:
    _is_wanted.set()
    with suppress(OSError):
        return copy is not None and copy.result() == (_state(path.stat()), _state(staging_path(path).stat()))
    return False


def _copy(source: BinaryIO, staged: BinaryIO) -> tuple[_State, _State]:
    with source, staged:
        _is_wanted.wait(_DELAY)
        before = _state(os.fstat(source.fileno()))
        shutil.copyfileobj(source, staged, _CHUNK)
        staged.flush()
        os.fsync(staged.fileno())
        return before, _state(os.fstat(staged.fileno()))


def _state(state: os.stat_result) -> _State:
    return state.st_ino, state.st_size, state.st_mtime_ns
