"""Give each entry its permanent id: the one the ledger has for it, or a new one."""

import hashlib
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from kb.model import Document, Entry, Trace
from kb.text import resemblance, sketch, slug, wording_hash

SKETCH_SIZE = 16
_SAME_HEADING, _OTHER_HEADING = 0.4, 0.7  # how alike two wordings must be to be one ruling
_COMMON = 50  # a word that this many entries share pairs none of them
# No vowels, so that a suffix never spells a word.
_ALPHABET = "23456789bcdfghjkmnpqrstvwxz"
# "Can this spell be cast twice?" is another question under every heading.
_LEANS_ON_HEADING = re.compile(r"\b(?:this|these|it|its)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Identified:
    document: Document
    new_rows: tuple[Trace, ...]
    minted: int


def identify_entries(document: Document, ledger: Sequence[Trace], taken: set[str]) -> Identified:
    """`taken` is every id that the game has ever had, and gains the new ones."""
    traces = [_trace(entry, document.content_hash) for entry in document.entries]
    ids = _Matcher(document.entries, traces, ledger).match()
    minted = len(traces) - len(ids)
    for index, entry in enumerate(document.entries):
        if index not in ids:
            ids[index] = _mint(document, entry, traces[index], taken)
    recorded = {(row.id, row.heading, row.text) for row in ledger if row.version == document.content_hash}
    new_rows = (
        replace(trace, id=ids[index], sketch=_sketch(document.entries[index]))
        for index, trace in enumerate(traces)
        if (ids[index], trace.heading, trace.text) not in recorded
    )
    entries = tuple(replace(entry, id=ids[index]) for index, entry in enumerate(document.entries))
    return Identified(replace(document, entries=entries), tuple(new_rows), minted)


def _trace(entry: Entry, version: str) -> Trace:
    heading = " ".join([*(named.name for named in entry.named), *(h.name for h in entry.headings[-1:])])
    question = entry.part("question")
    asked = wording_hash(question, 8) if question else ""
    return Trace("", version, entry.line, entry.end_line, entry.kind, wording_hash(heading, 6), asked, wording_hash(entry.text, 10), ())


def _sketch(entry: Entry) -> tuple[int, ...]:
    return tuple(sorted({value >> 16 for value in sketch(entry.text, SKETCH_SIZE)}))


def _mint(document: Document, entry: Entry, trace: Trace, taken: set[str]) -> str:
    name = (entry.named[0].name if entry.named else entry.title) or entry.kind
    stem = "-".join([document.game, *[word for word in slug(name).split("-") if word not in ("the", "of", "a")][:3]])
    seed = f"{document.game} {document.key} {trace.heading} {trace.text}".encode()
    while True:
        seed = hashlib.sha256(seed).digest()
        minted = f"{stem}-{''.join(_ALPHABET[byte % len(_ALPHABET)] for byte in seed[:4])}"
        if minted not in taken:
            taken.add(minted)
            return minted


class _Matcher:
    """Pairs entries with ledger rows, surest evidence first. No id is given twice."""

    def __init__(self, entries: Sequence[Entry], traces: Sequence[Trace], ledger: Sequence[Trace]) -> None:
        self._entries, self._traces, self._ledger = entries, traces, ledger
        self._headings = {trace.heading for trace in traces}
        self._ids: dict[int, str] = {}
        self._used: set[str] = set()

    def match(self) -> dict[int, str]:
        version = self._traces[0].version if self._traces else ""
        newest = self._ledger[-1].version if self._ledger else ""
        last_seen = sorted({row.id: row for row in self._ledger}.values(), key=lambda row: row.version != newest)
        self._pair_equal([row for row in self._ledger if row.version == version], lambda t: (t.heading, t.text))
        self._pair_equal(last_seen, lambda t: (t.heading, t.text))
        self._pair_equal(last_seen, lambda t: (t.heading, t.question) if t.question else None)
        self._pair_equal(last_seen, lambda t: t.text, self._may_have_moved)
        self._pair_alike([row for row in last_seen if row.id not in self._used])
        return self._ids

    def _open(self) -> Iterator[tuple[int, Trace]]:
        return ((index, trace) for index, trace in enumerate(self._traces) if index not in self._ids)

    def _pair(self, index: int, row: Trace) -> None:
        if index not in self._ids and row.id not in self._used:
            self._ids[index] = row.id
            self._used.add(row.id)

    def _pair_equal(
        self,
        rows: Sequence[Trace],
        key: Callable[[Trace], Hashable],
        allowed: Callable[[int, Trace], bool] = lambda index, row: True,
    ) -> None:
        waiting: dict[Hashable, deque[Trace]] = defaultdict(deque)
        for row in rows:
            if row.id not in self._used and key(row):
                waiting[key(row)].append(row)
        for index, trace in self._open():
            queue = waiting[key(trace)]
            if queue and allowed(index, queue[0]):
                self._pair(index, queue.popleft())

    def _may_have_moved(self, index: int, row: Trace) -> bool:
        """The old heading is gone, so it was renamed; or the entry makes sense wherever it stands."""
        question = self._entries[index].part("question") or ""
        return row.heading not in self._headings or not _LEANS_ON_HEADING.search(question)

    def _pair_alike(self, rows: Sequence[Trace]) -> None:
        postings: dict[Hashable, list[int]] = defaultdict(list)
        for position, row in enumerate(rows):
            for value in row.sketch:
                postings[value].append(position)
        candidates = []
        for index, trace in self._open() if rows else ():
            own = _sketch(self._entries[index])
            shared = Counter(position for value in own if len(postings[value]) < _COMMON for position in postings[value])
            for position, _ in shared.most_common(8):
                row = rows[position]
                likeness, stayed = resemblance(own, row.sketch, SKETCH_SIZE), row.heading == trace.heading
                if likeness >= _SAME_HEADING if stayed else likeness >= _OTHER_HEADING and self._may_have_moved(index, row):
                    candidates.append((not stayed, -likeness, index, position))
        for _, _, index, position in sorted(candidates):
            self._pair(index, rows[position])
