"""A `Reader` that caches its queries, for making a copy: each page is made for every edition, from the same rulings."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar

from kb.model import Comparison, Subject
from kb.store.queries import Reader
from kb.store.ruling import Ruling

T = TypeVar("T")
Results = dict[Hashable, tuple[Any, bool]]  # each with whether it read a house ruling


@dataclass
class SharedResults:
    results: dict[Hashable, Results] = field(default_factory=dict)  # by the versions that are in force
    house_reads: int = 0  # if rendering a page doesn't raise this count, the page has no house ruling


@dataclass(frozen=True)
class RememberingReader(Reader):
    memory: SharedResults = field(default_factory=SharedResults)

    @cached_property
    def _results(self) -> Results:
        return self.memory.results.setdefault((self.as_of, id(self.event), self.catalogue), {})

    def at(self, as_of: str | None, event: str | None) -> Reader:
        return self.once(("at", as_of, event), lambda: Reader.at(self, as_of, event))

    def later(self, day: str) -> Reader:
        return self.once(("later", day), lambda: Reader.later(self, day))

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """Run `work` once for each key. A cached result that read a house ruling counts in `house_reads` each time."""
        memory, results = self.memory, self._results
        if (known := results.get(key)) is None:
            before = memory.house_reads
            known = results[key] = (work(), memory.house_reads > before)
        memory.house_reads += known[1]
        result: T = known[0]
        return result

    def once_each(
        self, key: Hashable, rulings: Sequence[Ruling], work: Callable[[Sequence[Ruling]], list[T]]
    ) -> list[T]:
        return [self.once((key, ruling.key), partial(work, [ruling]))[0] for ruling in rulings]

    def numbered(self, numbers: Iterable[int]) -> list[Ruling]:
        return [self.once(("numbered", number), partial(Reader.numbered, self, [number]))[0] for number in numbers]

    def in_order(self, query: str, *values: object) -> list[int]:
        return list(self.once((query, values), lambda: Reader.in_order(self, query, *values)))

    def neighbours(self, subject: str, limit: int) -> list[tuple[Subject, int]]:
        return list(self.once(("neighbours", subject, limit), lambda: Reader.neighbours(self, subject, limit)))

    def cited_pages(self, game: str, rulebook: str) -> list[int]:
        return list(self.once(("cited pages", game, rulebook), lambda: Reader.cited_pages(self, game, rulebook)))

    def _select(self, where: str, *values: object) -> Iterator[Ruling]:
        def select() -> list[Ruling]:
            found = list(Reader._select(self, where, *values))
            self.memory.house_reads += any(ruling.document.authority == "house" for ruling in found)
            return found

        return iter(self.once((where, values), select))

    def _changes(self, where: str, *values: object) -> list[Comparison]:
        return list(self.once((where, values), lambda: Reader._changes(self, where, *values)))
