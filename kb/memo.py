"""An in-memory cache of build steps, so that a server repeats only the steps whose inputs have changed.

A step is a pure function. `memo.call(name, step, *inputs)` runs it, unless the last call with that step and name had
equal inputs. There is one slot for each step and name, and a new result overwrites the old one. So `name` only tells
apart the uses of one step (one for each document, say), and is "" if the step runs once a build.

`call`, `using` and `on_version` cache a whole result. `each` and `on_entries` cache one result for each item. `total`
and `grouped` update a sum or an index by the items that changed. All rest on `put` and `get`.

Callers must follow two rules. Whatever a step reads besides its inputs must be returned by `reads`, or the result goes
stale. And no input or result may be mutated afterwards, since the cache holds the objects themselves.
"""

from collections import Counter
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
Counts = Mapping[str, int] | Sequence[str]  # counts by word, or words that each count once
_MOST_GAMES = 3  # games that keep a memo. Each takes about as much memory as its build did
_ID = attrgetter("id")
# The name under which results for one version of a document are cached.
version_slot: Callable[[Document], Hashable] = attrgetter("key", "content_hash", "version", "withdrawn")


class Memo:
    """Cached results by name, each stored with the values that it depends on.

    Those values are compared with `==`, and never hashed. That is cheap: containers compare their items by identity
    first, and a cached step returns the same object as last time, so the next step's comparison ends at once.
    """

    def __init__(self, is_enabled: bool = True, base: "Memo | None" = None) -> None:
        """With `is_enabled` false nothing is cached. A result that is missing here is looked for in `base`."""
        self.is_enabled, self._base = is_enabled, base
        self._games: LRUCache[str, Memo] = LRUCache(_MOST_GAMES)
        self._results: dict[Hashable, tuple[object, Any]] = {}

    def for_game(self, name: str) -> "Memo":
        """The separate memo of the game `name`. Only the most recently used games keep theirs, to limit memory."""
        return self._games.setdefault(name, Memo()) if self.is_enabled else self

    def chain(self, names: Sequence[str]) -> list["Memo"]:
        """A chain of memos, one for each name: the first falls back on this one, and each other on the one before.

        A game is linked again for each day on which a coming version starts, and most of that repeats the day before.
        The memos are reused at the next call, and those of names that are no longer given are dropped.
        """
        last: dict[str, Memo] = self.get(Memo, ()) or {}
        memos, base = {}, self
        for name in names:
            memo = memos[name] = last.get(name) or Memo()
            memo._base, base = base, memo
        self.put(Memo, (), memos)
        return list(memos.values())

    def put(self, name: Hashable, depends_on: object, result: object) -> None:
        """Store a result under `name`, in place of the last one."""
        if self.is_enabled:
            self._results[name] = depends_on, result

    def get(self, name: Hashable, depends_on: object) -> Any:
        """The result stored under `name`, here or in the base memo, if its `depends_on` was equal. Otherwise None."""
        depended_on, result = self._results.get(name, (None, None))
        if depended_on == depends_on:
            return result
        return self._base and self._base.get(name, depends_on)

    def call(
        self, name: Hashable, step: Callable[[*Inputs], T], *inputs: *Inputs, reads: Callable[[], object] = tuple
    ) -> T:
        """Return `step(*inputs)`, from the cache if the last call with this step and name had equal inputs.

        `reads` returns whatever else the result depends on, such as a file's state, or what a closure or a method reads
        from outside its arguments. It is compared as the inputs are.
        """
        if not self.is_enabled:
            return step(*inputs)
        key, depends_on = (step.__module__, step.__qualname__, name), (inputs, reads())
        # The result is wrapped in a tuple, so that an empty one or None still counts as a hit.
        found: tuple[T] = self.get(key, depends_on) or (step(*inputs),)
        self._results[key] = depends_on, found  # on a hit too, so that the next comparison is by identity
        return found[0]

    def using(self, step: Callable[[*Inputs, "Memo"], T], *inputs: *Inputs) -> T:
        """Like `call`, for a step whose last argument is this memo, with which it caches its own smaller steps."""

        def with_memo(*inputs: *Inputs) -> T:
            return step(*inputs, self)

        return self.call((step.__module__, step.__qualname__), with_memo, *inputs)

    def intern(self, name: str, value: T) -> T:
        """Return the previous object of this name if it equals `value`, and otherwise `value`.

        A large value is thus compared in full once, and the many steps that depend on it compare it by identity.
        """
        return self.call(name, _itself, value)

    def on_version(
        self,
        step: Callable[[Document, *Inputs], T],
        version: Document,
        *inputs: *Inputs,
        reads: Callable[[], object] = tuple,
    ) -> T:
        """Like `call`, for a step on one version of a document. Each version has its own slot."""
        return self.for_version(version).call(version_slot(version), step, version, *inputs, reads=reads)

    def for_version(self, version: Document) -> "Memo":
        """The memo to use for this version: none for an event, which gets a new version at each judge's call."""
        return NO_MEMO if version.event else self

    def each(
        self,
        name: Hashable,
        step: Callable[[Item], T],
        items: Sequence[Item],
        reads: Callable[[], object] = tuple,
        key: Callable[[Item], Hashable] = _ID,
    ) -> list[T]:
        """Return `step(item)` for each item, reusing the last call's result for each item that is unchanged.

        `key` only finds the previous item to compare with, so it need not be unique. If `reads` returns something else
        than last time, every item is done again.
        """
        if not self.is_enabled:
            return list(map(step, items))
        slot, depends_on = (list, step.__module__, step.__qualname__, name), (reads(),)
        last: tuple[dict[Hashable, int], Sequence[Item], list[T]] = self.get(slot, depends_on) or ({}, (), [])
        old_positions, old_items, old_results = last
        keys = list(map(key, items))
        results = [
            old_results[at] if at is not None and (old_items[at] is item or old_items[at] == item) else step(item)
            for item, at in zip(items, map(old_positions.get, keys), strict=True)
        ]
        self.put(slot, depends_on, (dict(zip(keys, range(len(keys)), strict=True)), items, results))
        return results

    def on_entries(self, step: Callable[[Entry], T], version: Document, reads: Callable[[], object] = tuple) -> list[T]:
        """Like `each`, for the entries of one version of a document."""
        return self.for_version(version).each(version_slot(version), step, version.entries, reads)

    def intern_each(self, name: str, items: Sequence[T]) -> list[T]:
        """Like `intern`, for each of some records that have an `id`, so that `grouped` recognises them."""
        return self.each(name, _itself, items)

    def total(self, name: Hashable, items: Iterable[Counts]) -> Counter[str]:
        """Add up the items into one counter.

        It starts from the last total of this name, adds the new items and subtracts those that have gone. Items are
        recognised by identity, so they should be the results of cached steps.
        """
        last, added, removed, items_by_id = self._since_last((Counter, name), items)
        if last is not None and not (added or removed):
            total: Counter[str] = last
        else:
            total = Counter(last)
            for part in added:
                total.update(part)
            for part in removed:
                total.subtract(part)
                for emptied in [word for word in part if not total[word]]:
                    del total[emptied]
        self.put((Counter, name), (), (items_by_id, total))
        return total

    def grouped(
        self, name: Hashable, items: Iterable[Item], mapping: Callable[[Item], Mapping[Key, T]]
    ) -> dict[Key, tuple[T, ...]]:
        """Merge the `mapping` of each item into one index, from each key to all its values, in no particular order.

        Like `total`, it updates the last result of this name by the items that were added or removed.
        """
        last, added, removed, items_by_id = self._since_last((dict, name), items)
        groups: dict[Key, tuple[T, ...]] = dict(last or {})
        touched: dict[Key, list[T]] = {}

        def values_at(key: Key) -> list[T]:
            if key not in touched:
                touched[key] = list(groups.pop(key, ()))
            return touched[key]

        for item in added:
            for key, value in mapping(item).items():
                values_at(key).append(value)
        for item in removed:
            for key, value in mapping(item).items():
                values_at(key).remove(value)
        groups.update((key, tuple(values)) for key, values in touched.items() if values)
        self.put((dict, name), (), (items_by_id, groups))
        return groups

    def _since_last(self, name: Hashable, items: Iterable[T]) -> tuple[Any, list[T], list[T], dict[int, T]]:
        """Return the last result, the items added since, the items removed since, and all the items by `id()`.

        The caller stores the last of these with its result. That keeps the items alive, so their ids are not reused.
        """
        listed = list(items)
        new = by_identity(listed)
        if len(new) < len(listed):  # an item that is given twice counts twice, so its repeats are copied
            again = [copy(new[key]) for key, times in Counter(map(id, listed)).items() for _ in range(times - 1)]
            new |= by_identity(again)
        old, last = self.get(name, ()) or ({}, None)
        return last, [new[key] for key in new.keys() - old.keys()], [old[key] for key in old.keys() - new.keys()], new


def by_identity(items: Sequence[T]) -> dict[int, T]:
    return dict(zip(map(id, items), items, strict=True))


def _itself(value: T) -> T:
    return value


NO_MEMO = Memo(is_enabled=False)  # caches nothing: for a process that builds only once
