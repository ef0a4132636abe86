"""Match a version's entries with those of other versions, so that they inherit ids. No embedding model is used."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from kb.history.wording import leans_on_heading, numbered_name
from kb.model import Entry, LedgerRow
from kb.text.fingerprint import likeness, resemblance, sketch
from kb.text.normalise import singular, words

SKETCH_SIZE = 16
# How alike two wordings must be to count as one ruling, under the same heading and under another.
_SAME_HEADING, _OTHER_HEADING = 0.4, 0.7
_REWRITTEN = 0.5  # a rewritten text keeps this share of the shorter text's longer words
_COMMON = 50  # a key that this many entries share is too common to match by


def entry_sketch(entry: Entry) -> tuple[int, ...]:
    """The sketch that the ledger stores for an entry. Its hashes are cut to 16 bits."""
    return tuple(sorted({value >> 16 for value in sketch(entry.wording, SKETCH_SIZE)}))


@dataclass(frozen=True)
class KnownEntry:
    """An entry's ledger row, with its text if the archive has it."""

    row: LedgerRow
    entry: Entry | None
    name: str  # its `numbered_name`


class Matcher:
    """Pairs entries with candidates in passes, strongest evidence first, and uses no id twice.

    `order` has the ids of the previous version, as it now reads.
    """

    def __init__(
        self,
        entries: Sequence[Entry],
        entry_rows: Sequence[LedgerRow],
        candidates: Sequence[KnownEntry],
        order: Sequence[str],
    ) -> None:
        self._entries, self._candidates, self._order = entries, candidates, order
        self._new = [
            KnownEntry(row, entry, numbered_name(entry)) for row, entry in zip(entry_rows, entries, strict=True)
        ]
        self._old_headings = {old.row.heading for old in candidates}
        self._new_headings = {row.heading for row in entry_rows}
        self._position = {ruling: at for at, ruling in enumerate(order)}
        self._ids: dict[int, str] = {}
        self._used: set[str] = set()

    def match(self, known: Mapping[int, str]) -> dict[int, str]:
        """The ids by entry index, including those that are `known` already."""
        self._ids, self._used = dict(known), set(known.values())
        self._pair_equal(lambda one: (one.row.heading, one.row.text))
        self._pair_equal(lambda one: one.row.question and (one.row.heading, one.row.question))
        self._pair_equal(lambda one: one.row.kind == "card" and one.row.heading)
        self._pair_equal(lambda one: one.name and (one.name, one.row.text))
        self._pair_equal(lambda one: one.row.text)
        self._pair_equal(lambda one: one.row.question)
        self._pair_alike()
        self._pair_by_name()
        self._pair_by_place()
        return self._ids

    def _unpaired(self) -> Iterator[tuple[int, KnownEntry]]:
        return ((index, new) for index, new in enumerate(self._new) if index not in self._ids)

    def _unused(self) -> list[KnownEntry]:
        return [old for old in self._candidates if old.row.id not in self._used]

    def _pair(self, index: int, old: KnownEntry) -> None:
        if index not in self._ids and old.row.id not in self._used:
            self._ids[index] = old.row.id
            self._used.add(old.row.id)

    def _pair_equal(self, key: Callable[[KnownEntry], Hashable]) -> None:
        waiting: dict[Hashable, list[KnownEntry]] = defaultdict(list)
        for old in self._unused():
            if key(old):
                waiting[key(old)].append(old)
        for index, new in self._unpaired() if waiting else ():
            equal = waiting[key(new)]
            for old in equal[:_COMMON]:
                if old.row.id in self._used:
                    equal.remove(old)
                elif self._can_be_same(index, old):
                    self._pair(index, old)
                    break

    def _has_same_heading(self, index: int, old: KnownEntry) -> bool:
        """Whether both have the same heading or numbered name. A fix may have turned a name into a heading, or back."""
        new = self._new[index]
        return new.row.heading == old.row.heading or bool(old.name and old.name == new.name)

    def _can_be_same(self, index: int, old: KnownEntry) -> bool:
        """Whether similar words can mean the same ruling here. They may not under another heading or number."""
        if self._is_other_number(self._new[index].name, old.name):
            return False
        if self._has_same_heading(index, old) or not leans_on_heading(self._entries[index]):
            return True
        # It takes two of these three signs to show that the heading was only renamed or fixed.
        old_heading_is_gone = old.row.heading not in self._new_headings
        heading_is_new = self._new[index].row.heading not in self._old_headings
        return old_heading_is_gone + heading_is_new + self._follows_same_entry(index, old) >= 2

    def _is_other_number(self, new: str, old: str) -> bool:
        """Whether the only entry on, say, "Item 12" has gone and one on "Item 57" has appeared.

        Those are different things. A mere renumbering would have reused the numbers.
        """
        if not (new and old) or [w for w in new.split() if w.isalpha()] != [w for w in old.split() if w.isalpha()]:
            return False
        before, after = self._name_counts
        return (before[old], after[old], before[new], after[new]) == (1, 0, 0, 1)

    @cached_property
    def _name_counts(self) -> tuple[Counter[str], Counter[str]]:
        """How many entries had each numbered name, and how many have it now."""
        named = {(old.name, old.row.id) for old in self._candidates}
        return Counter(name for name, _ in named), Counter(new.name for new in self._new)

    def _follows_same_entry(self, index: int, old: KnownEntry) -> bool:
        """Whether the nearest paired entry above it is the same in both versions."""
        if old.row.id not in self._position:
            return False
        above_new = (self._ids.get(at) for at in reversed(range(index)))
        above_old = (self._order[at] for at in reversed(range(self._position[old.row.id])))
        nearest_new = next((ruling for ruling in above_new if ruling in self._position), None)
        nearest_old = next((ruling for ruling in above_old if ruling in self._used), None)
        return nearest_new == nearest_old

    def _pair_alike(self) -> None:
        """Pair entries with similar wording, best match first. An index of sketches picks the few worth comparing."""
        unused = self._unused()
        postings: dict[Hashable, list[int]] = defaultdict(list)
        for position, old in enumerate(unused):
            for key in _search_keys(old):
                postings[key].append(position)
        found = []
        for index, new in self._unpaired() if unused else ():
            keys = (key for key in _search_keys(new) if len(postings[key]) < _COMMON)
            for position, _ in Counter(position for key in keys for position in postings[key]).most_common(8):
                old, same_heading = unused[position], self._has_same_heading(index, unused[position])
                whole, beginning = _likeness(self._entries[index], old)
                least = _SAME_HEADING if same_heading else _OTHER_HEADING
                is_alike = beginning >= least or (whole >= least and not self._begins_elsewhere(index, old))
                if is_alike and self._can_be_same(index, old):
                    # When an entry was split, its first part keeps the id, and not its longest.
                    found.append((not same_heading, beginning < least, -whole, index, position))
        for *_, index, position in sorted(found):
            self._pair(index, unused[position])

    def _begins_elsewhere(self, index: int, old: KnownEntry) -> bool:
        """Whether the old entry's first paragraph is now in exactly one other entry. If so, its id belongs there."""
        holders = self._paragraphs.get(old.entry.paragraphs[0].content.text, ()) if old.entry else ()
        return len(holders) == 1 and index not in holders

    @cached_property
    def _paragraphs(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for index, entry in enumerate(self._entries):
            for paragraph in entry.paragraphs:
                holders[paragraph.content.text].append(index)
        return holders

    def _pair_by_name(self) -> None:
        """Pair the only entry under a name in each version, even if it has grown or shrunk too much to be similar."""
        before, after = defaultdict(list), Counter(new.name or new.row.heading for new in self._new)
        for old in self._candidates:
            before[old.name or old.row.heading].append(old)
        for index, new in list(self._unpaired()):
            named = before[new.name or new.row.heading]
            if after[new.name or new.row.heading] == len({old.row.id for old in named}) == 1:
                old, entry = named[0], self._entries[index]
                if old.entry and _is_rewriting(old.entry.paragraphs[0].content.text, entry.paragraphs[0].content.text):
                    self._pair(index, old)

    def _pair_by_place(self) -> None:
        """Pair a fully rewritten entry by position: the only unpaired one between the same two paired entries."""
        position = self._position | {"start": -1, "end": len(self._order)}
        ids = {**self._ids, -1: "start", len(self._entries): "end"}
        cuts: dict[str, list[KnownEntry]] = defaultdict(list)
        for old in self._unused():
            cuts[old.row.id].append(old)
        for index, _ in list(self._unpaired()):
            before, after = (position.get(ids.get(index + step, "")) for step in (-1, 1))
            for old in cuts[self._order[before + 1]] if before is not None and after == before + 2 else ():
                is_rewriting = old.entry and _is_rewriting(old.entry.wording, self._entries[index].wording)
                same_heading = self._has_same_heading(index, old) and not self._begins_elsewhere(index, old)
                if is_rewriting and same_heading and self._can_be_same(index, old):
                    self._pair(index, old)


def _search_keys(one: KnownEntry) -> list[Hashable]:
    """Two entries are compared only if they share one of these keys.

    The first paragraph adds keys of its own, so that a split or a join is found.
    """
    values = set(one.row.sketch or (entry_sketch(one.entry) if one.entry else ()))
    if one.entry:
        values.update(value >> 16 for value in sketch(one.entry.paragraphs[0].content.text, SKETCH_SIZE))
    return [key for value in sorted(values) for key in (value, (one.row.heading, value))]


def _likeness(entry: Entry, old: KnownEntry) -> tuple[float, float]:
    """The likeness of the whole texts, and of their beginnings: as many paragraphs as the shorter one has."""
    if not old.entry:
        estimate = resemblance(entry_sketch(entry), old.row.sketch, SKETCH_SIZE)
        return estimate, estimate
    shared = min(len(entry.paragraphs), len(old.entry.paragraphs))
    beginnings = ("\n".join(p.content.text for p in one.paragraphs[:shared]) for one in (entry, old.entry))
    return likeness(entry.wording, old.entry.wording), likeness(*beginnings)


def _is_rewriting(old: str, new: str) -> bool:
    """Whether two texts share enough words, in any order. Short words such as "can" and "yes" don't count."""
    before, after = ({singular(word) for word in words(text) if len(word) > 3} for text in (old, new))
    return len(before & after) >= max(2, _REWRITTEN * min(len(before), len(after)))
