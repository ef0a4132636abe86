"""Find where an old entry's words are, now that a better reader or parser cuts the same file another way."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence

from kb.model import Document, Entry, LedgerRow
from kb.text.fingerprint import feature_hashes

_WHOLE = 0.8  # of a row's sketch, for one entry to hold that row


def redirects(documents: Sequence[Document], ledgers: Mapping[str, Sequence[LedgerRow]]) -> dict[str, str]:
    """From each id that a version no longer has, to the entry in which its words begin: as ID@PIN, and also as ID if
    no version has it."""
    held = {entry.id for document in documents for entry in document.entries}
    by_version: dict[tuple[str, str], set[str]] = defaultdict(set)
    for document in documents:
        by_version[document.key, document.content_hash].update(entry.id for entry in document.entries)
    found: dict[str, str] = {}
    for document in (document for document in documents if document.content and not document.event):
        pins = dict.fromkeys([document.label, document.content_hash, *document.pins])
        rows = [row for row in ledgers.get(document.key, ()) if row.version in pins]
        for row, at in new_places(rows, document.entries, by_version[document.key, document.content_hash]):
            target = document.entries[at]
            found |= {f"{row.id}@{pin}": f"{target.id}@{document.label}{target.pin_mark}" for pin in pins}
            if row.id not in held:
                found[row.id] = target.id
    return found


def new_places(
    rows: Sequence[LedgerRow], entries: Sequence[Entry], placed: Container[str]
) -> list[tuple[LedgerRow, int]]:
    """Each row whose id is not yet `placed`, with the position of its entry. All are of one version."""
    if not entries or all(row.id in placed for row in rows):
        return []
    holders: dict[int, list[int]] = defaultdict(list)
    for at, entry in enumerate(entries):
        for value in {value >> 16 for value in feature_hashes(entry.wording)}:
            holders[value].append(at)
    found = []
    for cut in _cuts(rows):
        whole = {row: _holding(row, holders) for row in cut}
        # A PDF's "lines" count its paragraphs, so they shift when its reader changes.
        shifts = [(row.line, entries[at[0]].line - row.line) for row, at in whole.items() if len(at) == 1]
        for row in (row for row in cut if row.id not in placed):
            line = row.line + _shift_at(row.line, shifts)
            choices = whole[row] or _around(row, holders, entries)
            found.append((row, min(choices, key=lambda at: _distance(entries[at], line))))
    return found


def _cuts(rows: Sequence[LedgerRow]) -> list[list[LedgerRow]]:
    """A ledger is only added to, so each cutting of a version starts again from its top."""
    cuts: list[list[LedgerRow]] = []
    for row in rows:
        if not cuts or row.line < cuts[-1][-1].line:
            cuts.append([])
        cuts[-1].append(row)
    return cuts


def _holding(row: LedgerRow, holders: Mapping[int, list[int]]) -> list[int]:
    shared = Counter(at for value in row.sketch for at in holders.get(value, ()))
    most = max(shared.values(), default=0)
    return [at for at, count in shared.items() if count == most >= _WHOLE * len(row.sketch)]


def _around(row: LedgerRow, holders: Mapping[int, list[int]], entries: Sequence[Entry]) -> Sequence[int]:
    """For a row that was split: it begins no later than the first of its rare words."""
    rare = sorted(holders[value][0] for value in row.sketch if len(holders.get(value, ())) == 1)
    if not rare:
        return range(len(entries))
    # One may be a chance likeness, far from the others.
    reach = 2 * (row.end_line - row.line + 1)
    first = next(at for at in rare if entries[rare[len(rare) // 2]].line - entries[at].end_line <= reach)
    return [at for at in range(first + 1) if entries[first].line - entries[at].end_line <= reach]


def _shift_at(line: int, shifts: Sequence[tuple[int, int]]) -> int:
    at = bisect_left(shifts, (line,))
    return min(shifts[max(0, at - 1) : at + 1], key=lambda shift: abs(shift[0] - line), default=(0, 0))[1]


def _distance(entry: Entry, line: int) -> float:
    """A line between two entries is a heading, and goes with the one after it."""
    if line > entry.end_line:
        return line - entry.end_line + 2.5
    return max(0, entry.line - line)
