"""Keep a version's ids when a fix, or a better reader, cuts the same file into different entries."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property

from kb.history.wording import opening, with_headings
from kb.model import Entry, LedgerRow
from kb.text.fingerprint import feature_hashes

_CONTAINS = 0.5  # some entries contain a text if they have this share of its words and word pairs
_CONTAINS_OPENING = 0.8  # the same for a text's opening, which is short


def pair_equal_rows(
    rows: Sequence[LedgerRow], known: Sequence[LedgerRow], ids: dict[int, str], key: Callable[[LedgerRow], Hashable]
) -> None:
    """Give each row that is not yet in `ids`, by its index, the first unused id of a known row with the same key."""
    waiting: dict[Hashable, deque[str]] = defaultdict(deque)
    for row in known:
        waiting[key(row)].append(row.id)
    used = set(ids.values())
    for at, row in enumerate(rows):
        queue = waiting[key(row)]
        while at not in ids and queue:
            if (ruling := queue.popleft()) not in used:
                ids[at] = ruling
                used.add(ruling)


class Recut:
    """Finds the words of a version's ledger rows among its entries as they are now cut.

    `rows` are all of the version's rows in the ledger. `entry_rows` are the rows of its present entries.
    """

    def __init__(
        self,
        entries: Sequence[Entry],
        entry_rows: Sequence[LedgerRow],
        rows: Sequence[LedgerRow],
        text_of: Callable[[LedgerRow], Entry | None],
    ) -> None:
        self._entries, self._entry_rows, self._rows, self._text_of = entries, entry_rows, rows, text_of

    def ids(self, first_texts: Mapping[str, Entry]) -> dict[int, str]:
        """The ids that entries keep, by entry index. `first_texts` are the ids' texts in earlier versions."""
        ids: dict[int, str] = {}
        pair_equal_rows(self._entry_rows, self._rows, ids, lambda row: (row.heading, row.text, row.line))
        if len(ids) == len(self._entries):
            return ids
        if self._lines_may_have_moved:
            pair_equal_rows(self._entry_rows, self._rows, ids, lambda row: (row.heading, row.text))
        # A card is matched by its name alone, since the field that is read as its text may have changed.
        pair_equal_rows(self._entry_rows, self._rows, ids, lambda row: row.heading if row.kind == "card" else id(row))
        used = set(ids.values())
        claims = []
        for order, row in enumerate(self.first_rows.values()):
            if row.id not in used and (parts := self.parts(row, first_texts.get(row.id))):
                # When several entries were joined, the result keeps the id of the one that it begins with.
                distance = abs(self._entries[parts[0]].line - row.line - self._shifts[row])
                claims.append((distance, order, parts[0], row.id))
        for _, _, at, ruling in sorted(claims):
            ids.setdefault(at, ruling)
        return ids

    @cached_property
    def first_rows(self) -> dict[str, LedgerRow]:
        """Each id's first row. An id stays with the words that it was first given to, whatever was joined on later."""
        first: dict[str, LedgerRow] = {}
        for row in self._rows:
            first.setdefault(row.id, row)
        return first

    def parts(self, row: LedgerRow, first_text: Entry | None = None) -> list[int]:
        """The indexes of the entries that now have this row's words, starting with the one where they begin.

        The list may be empty. Line numbers only say where to look first. If the row's text is not archived, its sketch
        is used instead.
        """
        text = self._text_of(row)
        wanted = _hashes(text.wording) if text else set(row.sketch)
        line = row.line + self._shifts[row]
        parts = self._at_lines(line, line + row.end_line - row.line)
        if self._lines_may_have_moved:
            opens_with = _hashes(opening(text)) if text else wanted
            beginning = self._best_anywhere(opens_with, row, line)
            places = (parts, self._best_anywhere(wanted, row, line), beginning)
            parts = max(places, key=lambda place: self._share(wanted, place))
            # If the text was split, the entry with most of its words need not be the one where it begins.
            if self._share(opens_with, parts) < _CONTAINS_OPENING <= self._share(opens_with, beginning):
                parts = [*beginning, *parts]
            if self._share(wanted, parts) < _CONTAINS and self._share(opens_with, parts) < _CONTAINS_OPENING:
                return []
        for first in (_hashes(entry.paragraphs[0].content.text) for entry in (first_text, text) if entry):
            if begun := [at for at in parts if self._share(first, [at]) >= _CONTAINS_OPENING]:
                return [begun[0], *(at for at in parts if at != begun[0])]
        return parts if self._share(wanted, parts) >= _CONTAINS else []

    @cached_property
    def _shifts(self) -> dict[LedgerRow, int]:
        """How many lines each row has moved, taken from the nearest unchanged row above it.

        A fix never moves a line. Rewrapping does, and so does a new PDF reader, whose "lines" count paragraphs.
        """
        lines = defaultdict(list)
        for entry_row in self._entry_rows:
            lines[entry_row.text].append(entry_row.line)
        ids_per_text = Counter(text for text, _ in {(row.text, row.id) for row in self._rows})
        shifts, shift, last_line = {}, 0, 0
        for row in self._rows:
            if row.line < last_line:  # the ledger is append-only, so the rows of a later cut begin here
                shift = 0
            if len(lines[row.text]) == ids_per_text[row.text] == 1:
                shift = lines[row.text][0] - row.line
            shifts[row], last_line = shift, row.line
        return shifts

    @cached_property
    def _lines_may_have_moved(self) -> bool:
        """Whether line numbers are unreliable: some row has moved, or none is unchanged to show that they have not."""
        texts = {entry_row.text for entry_row in self._entry_rows}
        return any(self._shifts.values()) or not any(row.text in texts for row in self._rows)

    def _at_lines(self, first: int, last: int) -> list[int]:
        """The entries with text on these lines, or else the next entry if the lines have become its heading."""
        start = bisect_left(self._entries, first, key=lambda entry: entry.end_line)
        stop = bisect_right(self._entries, last, key=lambda entry: entry.line)
        if start < stop:
            return list(range(start, stop))
        headings = self._entries[start].headings if start < len(self._entries) else ()
        return [start] if any(first <= heading.line <= last for heading in headings) else []

    def _best_anywhere(self, wanted: set[int], row: LedgerRow, line: int) -> list[int]:
        """The entry that has most of these words. Ties go to one under the same heading, and then to the nearest."""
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
    """The hashes of a text's words and word pairs, cut to 16 bits like those of a ledger's sketch."""
    return {value >> 16 for value in feature_hashes(text)}
