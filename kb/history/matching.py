"""Pair a version's entries with the ledger's rows. The embedding model has no say in it."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from kb.history.recut import new_places
from kb.model import Entry, LedgerRow
from kb.text.fingerprint import likeness, resemblance, sketch
from kb.text.normalise import singular, words

SKETCH_SIZE = 16
# How alike two wordings must be to be one ruling.
_SAME_HEADING, _OTHER_HEADING = 0.4, 0.7
_SAME_PLACE = 0.5  # of the telling words of the shorter text
_COMMON = 50  # a word that this many entries share pairs none of them
# "Can this spell be cast twice?" is another question under every heading.
_LEANS_ON_HEADING = re.compile(r"\b(?:this|these|it|its)\b", re.IGNORECASE)


def entry_sketch(entry: Entry) -> tuple[int, ...]:
    return tuple(sorted({value >> 16 for value in sketch(entry.wording, SKETCH_SIZE)}))


class Matcher:
    """Surest evidence first, and no id twice. `earlier` has the last entry of each id that is still on file."""

    def __init__(
        self,
        entries: Sequence[Entry],
        entry_rows: Sequence[LedgerRow],
        ledger: Sequence[LedgerRow],
        earlier: Mapping[str, Entry],
    ) -> None:
        self._entries, self._entry_rows, self._ledger, self._earlier = entries, entry_rows, ledger, earlier
        self._headings = {entry_row.heading for entry_row in entry_rows}
        self._ids: dict[int, str] = {}
        self._used: set[str] = set()

    def match(self) -> dict[int, str]:
        if not self._entry_rows:
            return {}
        own_version = [row for row in self._ledger if row.version == self._entry_rows[0].version]
        self._pair_equal(own_version, lambda entry_row: (entry_row.heading, entry_row.text))
        if len(self._ids) == len(self._entry_rows) or not self._ledger:
            return self._ids
        newest = [row for row in self._ledger if row.version == self._ledger[-1].version]
        last_seen = list({**{row.id: row for row in newest}, **{row.id: row for row in self._ledger}}.values())
        self._pair_equal(own_version, lambda entry_row: entry_row.text)
        self._pair_equal(last_seen, lambda entry_row: (entry_row.heading, entry_row.text))
        self._pair_equal(last_seen, lambda entry_row: entry_row.question and (entry_row.heading, entry_row.question))
        self._pair_equal(last_seen, lambda entry_row: entry_row.kind == "card" and entry_row.heading)
        self._pair_equal(last_seen, lambda entry_row: entry_row.text, self._may_have_moved)
        self._pair_equal(last_seen, lambda entry_row: entry_row.question, self._may_have_moved)
        self._pair_recut(own_version)
        recut = {row.id for row in own_version}  # what is left of these leads to the entry that has its words
        self._pair_alike([row for row in last_seen if row.id not in self._used and row.id not in recut])
        self._pair_by_place(newest)
        return self._ids

    def _open(self) -> Iterator[tuple[int, LedgerRow]]:
        return ((index, entry_row) for index, entry_row in enumerate(self._entry_rows) if index not in self._ids)

    def _pair(self, index: int, row: LedgerRow) -> None:
        if index not in self._ids and row.id not in self._used:
            self._ids[index] = row.id
            self._used.add(row.id)

    def _pair_equal(
        self,
        rows: Sequence[LedgerRow],
        key: Callable[[LedgerRow], Hashable],
        allowed: Callable[[int, LedgerRow], bool] = lambda index, row: True,
    ) -> None:
        waiting: dict[Hashable, deque[LedgerRow]] = defaultdict(deque)
        for row in rows:
            if row.id not in self._used and key(row):
                waiting[key(row)].append(row)
        for index, entry_row in self._open():
            queue = waiting[key(entry_row)]
            if queue and allowed(index, queue[0]):
                self._pair(index, queue.popleft())

    def _may_have_moved(self, index: int, row: LedgerRow) -> bool:
        """The old heading is gone, so it was renamed; or the entry makes sense wherever it stands."""
        question = self._entries[index].part("question") or ""
        return row.heading not in self._headings or not _LEANS_ON_HEADING.search(question)

    def _likeness(self, index: int, row: LedgerRow) -> float:
        entry = self._entries[index]
        if row.id in self._earlier:
            return likeness(entry.wording, self._earlier[row.id].wording)
        return resemblance(entry_sketch(entry), row.sketch, SKETCH_SIZE)

    def _pair_recut(self, rows: Sequence[LedgerRow]) -> None:
        """The same version, cut differently by a better parser: an id stays with the words that it began on."""
        for row, index in new_places(rows, self._entries, self._used):
            self._pair(index, row)

    def _pair_alike(self, rows: Sequence[LedgerRow]) -> None:
        postings: dict[Hashable, list[int]] = defaultdict(list)
        for position, row in enumerate(rows):
            for value in row.sketch:
                postings[value].append(position)
                postings[row.heading, value].append(position)
        candidates = []
        for index, entry_row in self._open() if rows else ():
            keys = [key for value in entry_sketch(self._entries[index]) for key in (value, (entry_row.heading, value))]
            shared = Counter(position for key in keys if len(postings[key]) < _COMMON for position in postings[key])
            for position, _ in shared.most_common(8):
                alike, stayed = self._likeness(index, rows[position]), rows[position].heading == entry_row.heading
                if (
                    alike >= _SAME_HEADING
                    if stayed
                    else alike >= _OTHER_HEADING and self._may_have_moved(index, rows[position])
                ):
                    candidates.append((not stayed, -alike, index, position))
        for _, _, index, position in sorted(candidates):
            self._pair(index, rows[position])

    def _pair_by_place(self, rows: Sequence[LedgerRow]) -> None:
        """A ruling rewritten from end to end is known by its place: the one open entry between two that are paired."""
        position = {row.id: at for at, row in enumerate(rows)} | {"start": -1, "end": len(rows)}
        ids = {**self._ids, -1: "start", len(self._entry_rows): "end"}
        for index, entry_row in list(self._open()):
            before, after = (position.get(ids.get(index + step, "")) for step in (-1, 1))
            if before is not None and after == before + 2:
                row = rows[before + 1]
                was = self._earlier.get(row.id)
                if (
                    was
                    and (row.heading, row.kind) == (entry_row.heading, entry_row.kind)
                    and _is_rewriting(was, self._entries[index])
                ):
                    self._pair(index, row)


def _is_rewriting(old: Entry, new: Entry) -> bool:
    """Whether two entries are about the same things, in whatever order. "Can a" and "Yes" show nothing."""
    before, after = ({singular(word) for word in words(entry.wording) if len(word) > 3} for entry in (old, new))
    return len(before & after) >= max(2, _SAME_PLACE * min(len(before), len(after)))
