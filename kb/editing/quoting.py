"""Choose a short quote that locates a fix in a document. Unlike a line number, it also works in the next version."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from kb.errors import KbError
from kb.model import Block, Document
from kb.model.corrections import Blocks
from kb.model.lists import FieldRole, chosen_in
from kb.parse import structure
from kb.read import read

_QUOTE_LENGTHS = (5, 8, 13)  # words
_MOST_TRIES = 20  # for each length, since each one searches the whole document


@dataclass(frozen=True)
class Quote:
    old: str
    match: str = "1 of 1"
    under: str | None = None


def blocks_of(document: Document) -> Sequence[Block]:
    """The document's blocks before any correction, which is where a quote is looked for."""
    return _blocks(document.file_name, document.content, tuple(chosen_in(document.lists).items()))


def quote(document: Document, line: int, text: str) -> Quote:
    """Quote the block at this line. If none of its phrases is unique, add its heading and which match it is."""
    blocks = blocks_of(document)
    at_line = [at for at, block in enumerate(blocks) if block.line == line and block.text.strip()]
    if not at_line:
        raise KbError("That place is not in the file itself, so it can't be fixed.")
    at = next((at for at in at_line if text in blocks[at].text), at_line[0])
    searched = Blocks(blocks)
    runs = [run for length in _QUOTE_LENGTHS for run in islice(_runs(blocks[at].text, length), _MOST_TRIES)]
    for words in dict.fromkeys(runs):
        if searched.find(words, None) == [at]:
            return Quote(words)
    under = searched.heading_above(at) or None
    for words in (*runs, blocks[at].text.strip()):
        if at in (found := searched.find(words, under)):
            return Quote(words, f"{found.index(at) + 1} of {len(found)}", under)
    raise KbError("That place has no words that a fix could quote.")


@lru_cache(maxsize=2)
def _blocks(file_name: str, content: bytes, choices: tuple[tuple[str, FieldRole], ...]) -> list[Block]:
    return structure(read(file_name, content, dict(choices)))


def _runs(text: str, length: int) -> Iterator[str]:
    """Cut the text into overlapping phrases of `length` words."""
    found = list(re.finditer(r"\S+", text))
    for start in range(0, len(found), length // 2):
        run = found[max(0, min(start, len(found) - length)) :][:length]
        yield text[run[0].start() : run[-1].end()]
