"""Report a build's progress and warnings. The base class is silent; the command line has a subclass with bars."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TypeVar

T = TypeVar("T")
LINE_EVERY = 5.0  # seconds


class Progress:
    def track(self, items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
        return items

    def warn(self, message: str) -> None:
        """Report something that the user should know, and that does not stop the build."""


class ProgressLines(Progress):
    """Reports progress as lines for a log. A stage that is over in a few seconds is not mentioned."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say

    def track(self, items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
        total = len(items) if isinstance(items, Sized) else total
        done, ended = 0, threading.Event()

        def tell() -> None:
            while not ended.wait(LINE_EVERY):
                self._say(f"{label}: {done:,} of {total:,} done" if total else f"{label}: {done:,} done")

        # On a timer, since one item may be a game that takes a minute.
        threading.Thread(target=tell, name="progress", daemon=True).start()
        try:
            for item in items:
                yield item
                done += 1
        finally:
            ended.set()

    def warn(self, message: str) -> None:
        self._say(f"Warning: {message}")
