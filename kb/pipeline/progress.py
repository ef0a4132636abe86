"""How a build tells of its progress. This one says nothing; the command line has one that does."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


class Progress:
    def track(self, items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
        return items

    def warn(self, message: str) -> None:
        """Something that the user should know, and that does not stop the build."""
