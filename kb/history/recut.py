"""Find an old entry's words in its own version, now that a fix or a better reader cuts the same file another way."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property

from kb.history.wording import opening, with_headings
from kb.model import Entry, LedgerRow
from kb.text.fingerprint import feature_hashes

_HELD = 0.5  # the share of a text's words and word pairs that a place must have, to be where that text is
_BEGUN = 0.8  # the same for its opening, which is short


class Recut:
    """`rows` are all that the ledger has of one version, and `entry_rows` those of its entries as they are now."""

    def __init__(
        self,
        entries: Sequence[Entry],
        entry_rows: Sequence[LedgerRow],
        rows: Sequence[LedgerRow],
        text_of: Callable[[LedgerRow], Entry | None],
    ) -> None:
        self._entries, self._entry_rows, self._rows, self._text_of = entries, entry_rows, rows, text_of

    def ids(self, first_texts: Mapping[str, Entry]) -> dict[int, str]:
        """The ids that entries keep, by their positions. `first_texts` are those that ids had in earlier versions."""
        ids: dict[int, str] = {}
        self._pair_equal(ids, lambda row: (row.heading, row.text, row.line))
        if len(ids) == len(self._entries):
            return ids
        if self._has_new_lines:
            self._pair_equal(ids, lambda row: (row.heading, row.text))
        # A card is known by its name, whatever is now taken for its text.
        self._pair_equal(ids, lambda row: row.heading if row.kind == "card" else id(row))
        used = set(ids.values())
        claims = []
        for order, row in enumerate(self.first_rows.values()):
            if row.id not in used and (parts := self.parts(row, first_texts.get(row.id))):
                # Of several that were joined, the one that the entry begins with keeps its id.
                distance = abs(self._entries[parts[0]].line - row.line - self._shifts[row])
                claims.append((distance, order, parts[0], row.id))
        for _, _, at, ruling in sorted(claims):
            ids.setdefault(at, ruling)
        return ids

    @cached_property
    def first_rows(self) -> dict[str, LedgerRow]:
        """By id. An id stays with the words that it was first given to, whatever was joined to them later."""
        first: dict[str, LedgerRow] = {}
        for row in self._rows:
            first.setdefault(row.id, row)
        return first

    def parts(self, row: LedgerRow, first_text: Entry | None = None) -> list[int]:
        """The positions of the entries that have this row's words, from the one where they begin. None may have them.

        Lines only say where to look. Without the row's text, its sketch stands for the words.
        """
        text = self._text_of(row)
        wanted = _hashes(text.wording) if text else set(row.sketch)
        line = row.line + self._shifts[row]
        parts = self._at_lines(line, line + row.end_line - row.line)
        if self._has_new_lines:
            opens_with = _hashes(opening(text)) if text else wanted
            beginning = self._elsewhere(opens_with, row, line)
            places = (parts, self._elsewhere(wanted, row, line), beginning)
            parts = max(places, key=lambda place: self._share(wanted, place))
            # Of a text that is now several entries, the longest need not be the first.
            if self._share(opens_with, parts) < _BEGUN <= self._share(opens_with, beginning):
                parts = [*beginning, *parts]
            if self._share(wanted, parts) < _HELD and self._share(opens_with, parts) < _BEGUN:
                return []
        for first in (_hashes(entry.paragraphs[0].content.text) for entry in (first_text, text) if entry):
            if begun := [at for at in parts if self._share(first, [at]) >= _BEGUN]:
                return [begun[0], *(at for at in parts if at != begun[0])]
        return parts if self._share(wanted, parts) >= _HELD else []

    def _pair_equal(self, ids: dict[int, str], key: Callable[[LedgerRow], Hashable]) -> None:
        waiting: dict[Hashable, deque[str]] = defaultdict(deque)
        for row in self._rows:
            waiting[key(row)].append(row.id)
        used = set(ids.values())
        for at, entry_row in enumerate(self._entry_rows):
            queue = waiting[key(entry_row)]
            while at not in ids and queue:
                if (ruling := queue.popleft()) not in used:
                    ids[at] = ruling
                    used.add(ruling)

    @cached_property
    def _shifts(self) -> dict[LedgerRow, int]:
        """How many lines each row has moved: as many as the last unchanged one above it.

        No fix moves a line. Rewrapping does, and so does a new reader of a PDF, whose "lines" count paragraphs.
        """
        lines = defaultdict(list)
        for entry_row in self._entry_rows:
            lines[entry_row.text].append(entry_row.line)
        bearers = Counter(text for text, _ in {(row.text, row.id) for row in self._rows})
        shifts, shift, last_line = {}, 0, 0
        for row in self._rows:
            if row.line < last_line:  # a ledger is only added to, so here begin the rows of a later cut
                shift = 0
            if len(lines[row.text]) == bearers[row.text] == 1:
                shift = lines[row.text][0] - row.line
            shifts[row], last_line = shift, row.line
        return shifts

    @cached_property
    def _has_new_lines(self) -> bool:
        """Whether rows may be far from their lines. Only an unchanged row can show that they are not."""
        texts = {entry_row.text for entry_row in self._entry_rows}
        return any(self._shifts.values()) or not any(row.text in texts for row in self._rows)

    def _at_lines(self, first: int, last: int) -> list[int]:
        """The entries with text on these lines; or else the next, which has them if they have become its heading."""
        start = bisect_left(self._entries, first, key=lambda entry: entry.end_line)
        stop = bisect_right(self._entries, last, key=lambda entry: entry.line)
        if start < stop:
            return list(range(start, stop))
        headings = self._entries[start].headings if start < len(self._entries) else ()
        return [start] if any(first <= heading.line <= last for heading in headings) else []

    def _elsewhere(self, wanted: set[int], row: LedgerRow, line: int) -> list[int]:
        """The entry that has most of these words. Of several, one under the same heading, and then the nearest."""
        shared = Counter(at for value in wanted for at in self._holders.get(value, ()))

        def place(at: int) -> tuple[int, bool, int]:
            return -shared[at], self._entry_rows[at].heading != row.heading, abs(self._entries[at].line - line)

        return sorted(shared, key=place)[:1]

    @cached_property
    def _holders(self) -> dict[int, list[int]]:
        holders = defaultdict(list)
        for at, entry in enumerate(self._entries):
            for value in _hashes(with_headings(entry)):
                holders[value].append(at)
        return holders

    def _share(self, wanted: set[int], place: Sequence[int]) -> float:
        held = _hashes("\n".join(with_headings(self._entries[at]) for at in place))
        return len(wanted & held) / max(1, len(wanted))


def _hashes(text: str) -> set[int]:
    """Of its words and word pairs, as short as those of a ledger's sketch."""
    return {value >> 16 for value in feature_hashes(text)}
