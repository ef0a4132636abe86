"""The columns or keys whose words are in no entry. They are found by comparing, so no reader has to remember them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from kb.model import Block
from kb.read.left_out import UNREAD_VALUES, left_out
from kb.read.tabular import cells
from kb.read.tabular.column_names import Cell, column, is_entry_kind
from kb.read.tabular.grid import Row, find_header

_WORD = re.compile(r"[^\W\d_]{2,}")
# A flag, an address, a file's name or a code holds no words.
_NO_WORDS = re.compile(r"true|false|yes|no|[^\s@]*[\d_/][^\s@]*|[^\s@]+\.\w{3,4}", re.IGNORECASE)
_METADATA = ("housekeeping", "verified", "date")
_MOST_LISTED = 20  # columns; the others share a line


def unread_blocks(values: Iterable[Cell], blocks: Sequence[Block]) -> list[Block]:
    """One for each column, with its first such value. `blocks` are all that was read or reported."""
    known = _Known(blocks)
    unread: dict[str, str] = {}
    for name, value in dict.fromkeys(values):
        if name not in unread and _has_words(name, value) and not known.holds(value):
            unread[name] = value
    texts = [f"{name}: {value}" if name else value for name, value in unread.items()]
    lines = [*texts[:_MOST_LISTED], " · ".join(texts[_MOST_LISTED:])]
    return [block for line in lines for block in left_out(UNREAD_VALUES, line, 1)]


def named_cells(rows: Sequence[Row]) -> Iterator[Cell]:
    """The cells below the header, each with its column's name."""
    at = find_header(rows) or 0
    header = rows[at]
    for row in rows[at + 1 :]:
        if row.cells != header.cells:
            yield from ((header.cell(place), cell) for place, cell in enumerate(row.cells))


def _has_words(name: str, value: str) -> bool:
    if not _WORD.search(value) or _NO_WORDS.fullmatch(value.strip()):
        return False
    is_label = column(name) in _METADATA and len(value.split()) <= 3
    return not (is_label or is_entry_kind(value) or column(value) != "other")


class _Known:
    """Reading drops markup and moves labels, so a value counts as read if most of its pairs of words are."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._texts = {block.text for block in blocks}
        for card in (block.card for block in blocks if block.card):
            self._texts.update(card.codes, card.faces, (value for _, value in card.fields))
        self._pieces: set[int] = set()  # hashes, which take less memory
        for text in self._texts:
            words = _words(text)
            self._pieces.update(map(hash, words), map(hash, pairwise(words)))

    def holds(self, value: str) -> bool:
        if value in self._texts or self._share(value) > 0.8:
            return True
        return all(self._share(paragraph.text) >= 0.5 for paragraph in cells.paragraphs(value))

    def _share(self, text: str) -> float:
        words = _words(text)
        pieces = [*map(hash, pairwise(words))] or [*map(hash, words)]
        return sum(piece in self._pieces for piece in pieces) / len(pieces) if pieces else 1


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
