"""Keep each step's result from one build to the next, so that a server repeats only the steps whose inputs changed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from operator import attrgetter
from typing import Any, TypeVar, TypeVarTuple

from cachetools import LRUCache

from kb.model import Document, Entry

T = TypeVar("T")
Item = TypeVar("Item")
Key = TypeVar("Key")
Inputs = TypeVarTuple("Inputs")
_MOST_PARTS = 3  # a game's part takes about as much memory as its build did
_ID = attrgetter("id")
name_of: Callable[[Document], Hashable] = attrgetter("key", "content_hash", "version", "withdrawn")


class Memo:
    """Results by name, each with all that it depends on.

    Those are compared for equality. Records are frozen and equality tries identity first, so whatever an earlier step
    reused is compared at once.
    """

    def __init__(self, keeps: bool = True, base: "Memo | None" = None) -> None:
        """It also gives the results of its `base`."""
        self.keeps, self._base = keeps, base
        self._parts: LRUCache[str, Memo] = LRUCache(_MOST_PARTS)
        self._results: dict[Hashable, tuple[object, Any]] = {}

    def part(self, name: str) -> "Memo":
        """That of one game. Only the last few that were asked for are kept."""
        return self._parts.setdefault(name, Memo()) if self.keeps else self

    def followed_by(self, names: Sequence[str]) -> list["Memo"]:
        """A memo for each name, which starts from the results of the one before it. Any others are forgotten."""
        last: dict[str, Memo] = self.kept(Memo, ()) or {}
        found, base = {}, self
        for name in names:
            own = found[name] = last.get(name) or Memo()
            own._base, base = base, own
        self.keep(Memo, (), found)
        return list(found.values())

    def keep(self, name: Hashable, depends_on: object, result: object) -> None:
        if self.keeps:
            self._results[name] = depends_on, result

    def kept(self, name: Hashable, depends_on: object) -> Any:
        """None, unless a result was kept under this name that depended on the same."""
        was, result = self._results.get(name, (None, None))
        if was == depends_on:
            return result
        return self._base and self._base.kept(name, depends_on)

    def call(
        self, name: Hashable, step: Callable[[*Inputs], T], *inputs: *Inputs, reads: Callable[[], object] = tuple
    ) -> T:
        """`step(*inputs)`, or the last result of that step under this name.

        `reads` gives whatever else the result depends on, such as a file's state or what a method reads of its object.
        """
        if not self.keeps:
            return step(*inputs)
        key, depends_on = (step.__module__, step.__qualname__, name), (inputs, reads())
        found: tuple[T] = self.kept(key, depends_on) or (step(*inputs),)
        self._results[key] = depends_on, found  # even if it was kept, so that the next comparison is by identity
        return found[0]

    def using(self, step: Callable[[*Inputs, "Memo"], T], *inputs: *Inputs) -> T:
        """`call` for a step that is also given this memo, for its own smaller steps."""

        def with_memo(*inputs: *Inputs) -> T:
            return step(*inputs, self)

        return self.call((step.__module__, step.__qualname__), with_memo, *inputs)

    def same(self, name: str, value: T) -> T:
        """The last value of this name if it is equal, so that the many steps which read it compare it at once."""
        return self.call(name, _itself, value)

    def on_version(
        self,
        step: Callable[[Document, *Inputs], T],
        version: Document,
        *inputs: *Inputs,
        reads: Callable[[], object] = tuple,
    ) -> T:
        """`call` for a step on one version of a document."""
        return self.of(version).call(name_of(version), step, version, *inputs, reads=reads)

    def of(self, version: Document) -> "Memo":
        """An event has a new version at each call, so nothing of it is kept."""
        return NO_MEMO if version.event else self

    def each(
        self,
        name: Hashable,
        step: Callable[[Item], T],
        items: Sequence[Item],
        reads: Callable[[], object] = tuple,
        key: Callable[[Item], Hashable] = _ID,
    ) -> list[T]:
        """`step` of each item, but for those that it was last given too. `key` only says where to look for one."""
        if not self.keeps:
            return list(map(step, items))
        own_name, depends_on = (list, step.__module__, step.__qualname__, name), (reads(),)
        last: tuple[dict[Hashable, int], Sequence[Item], list[T]] = self.kept(own_name, depends_on) or ({}, (), [])
        places, old_items, old_results = last
        keys = list(map(key, items))
        results = [
            old_results[at] if at is not None and (old_items[at] is item or old_items[at] == item) else step(item)
            for item, at in zip(items, map(places.get, keys), strict=True)
        ]
        self.keep(own_name, depends_on, (dict(zip(keys, range(len(keys)), strict=True)), items, results))
        return results

    def on_entries(self, step: Callable[[Entry], T], version: Document, reads: Callable[[], object] = tuple) -> list[T]:
        return self.of(version).each(name_of(version), step, version.entries, reads)

    def total(self, name: Hashable, parts: Iterable[Mapping[str, int] | Sequence[str]]) -> Counter[str]:
        """The sum of these counts or words, from the last one of this name."""
        last, arrived, left, held = self._since_last((Counter, name), parts)
        if last is not None and not (arrived or left):
            total: Counter[str] = last
        else:
            total = Counter(last)
            for part in arrived:
                total.update(part)
            for part in left:
                total.subtract(part)
                for emptied in [word for word in part if not total[word]]:
                    del total[emptied]
        self.keep((Counter, name), (), (held, total))
        return total

    def grouped(self, name: Hashable, parts: Iterable[Mapping[Key, T]]) -> dict[Key, tuple[T, ...]]:
        """By key, its values in all the parts, in no order. It starts from the last result of this name."""
        last, arrived, left, held = self._since_last((dict, name), parts)
        groups: dict[Key, tuple[T, ...]] = last or {}
        touched: dict[Key, list[T]] = defaultdict(list)
        for part in arrived:
            for key, value in part.items():
                touched[key].append(value)
        for key in set(touched).union(*left):
            touched[key] += groups.get(key, ())
        for part in left:
            for key, value in part.items():
                touched[key].remove(value)
        groups = groups | {key: tuple(values) for key, values in touched.items()}
        for key in (key for key, values in touched.items() if not values):
            del groups[key]
        self.keep((dict, name), (), (held, groups))
        return groups

    def _since_last(self, name: Hashable, parts: Iterable[T]) -> tuple[Any, list[T], list[T], dict[int, T]]:
        """The last result, the parts that have arrived and left since, and all that there now are.

        They are known by their identity. So none may change once it is given.
        """
        listed = list(parts)
        new = dict(zip(map(id, listed), listed, strict=True))
        if len(new) < len(listed):  # one that is given again is another part
            again = [copy(new[key]) for key, times in Counter(map(id, listed)).items() for _ in range(times - 1)]
            new |= {id(part): part for part in again}
        old, last = self.kept(name, ()) or ({}, None)
        return last, [new[key] for key in new.keys() - old.keys()], [old[key] for key in old.keys() - new.keys()], new


def _itself(value: T) -> T:
    return value


NO_MEMO = Memo(keeps=False)  # for a process that builds once
