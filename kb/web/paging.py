"""Split a long list into pages that are small enough for a phone to load."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from kb.store.ruling import Ruling
from kb.web.request import NotFoundError

Item = TypeVar("Item")
_PAGE = 90_000  # bytes, as `weight` estimates them
_AROUND_A_RULING = 1200  # bytes of markup


@dataclass(frozen=True)
class Paged(Generic[Item]):
    pages: list[list[Item]]
    number: int  # from 1
    links: list[tuple[int, str]]

    @property
    def items(self) -> list[Item]:
        return self.pages[self.number - 1]


def weight(ruling: Ruling) -> int:
    """Estimate the bytes of a ruling's HTML. Links and marks roughly double its text."""
    return _AROUND_A_RULING + 2 * len(ruling.entry.text)


def paged(
    items: Iterable[Item], size: Callable[[Item], int], asked: str | None, address: Callable[[int], str]
) -> Paged[Item]:
    pages: list[list[Item]] = [[]]
    filled = 0
    for item in items:
        if filled >= _PAGE:
            pages.append([])
            filled = 0
        pages[-1].append(item)
        filled += size(item)
    numbers = range(1, len(pages) + 1)
    if asked and asked not in map(str, numbers):
        raise NotFoundError(f"This list has no such page. Its last is {len(pages)}.")
    return Paged(pages, int(asked or 1), [(number, address(number)) for number in numbers])


def page_parts(number: int) -> tuple[object, ...]:
    """The path segments that a page number adds to its list's address."""
    return ("page", number) if number > 1 else ()
