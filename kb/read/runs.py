"""Collect runs of formatted text into blocks, for the file formats that have no lines: HTML and DOCX."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import groupby

from kb.model import Block, Look
from kb.read.left_out import SAME_COLOUR, STRUCK, left_out
from kb.read.limits import MOST_LINES, check_count
from kb.text.decode import tidy
from kb.text.styled import Styled

PARAGRAPH = Block("paragraph", Styled(), 0, 0)
DEFAULT_COLOUR = "#000000"

_SPACE = re.compile(r"[ \t\n]{2,}|[\t\n]")


@dataclass(frozen=True, slots=True)
class Format:
    style: int = 0  # bold and italic
    look: Look = field(default_factory=Look)
    left_out: str = ""  # the reason, if the run is not to be published


class BlockWriter:
    """Gathers runs until the end of a paragraph or line."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.opening = PARAGRAPH  # the kind, level and marker of the next block
        self.has_words = False  # whether the next block has visible text yet
        self._runs: list[tuple[str, Format]] = []

    def write(self, text: str, run_format: Format) -> None:
        self._runs.append((tidy(text), run_format))
        if text.strip() and not run_format.left_out:
            self.has_words = True

    def flush(self) -> None:
        """End the current block. Its left-out runs follow it, as blocks of their own."""
        if not self._runs:
            return
        parts: list[Styled] = []
        unseen: list[Block] = []
        for reason, group in groupby(self._runs, lambda run: run[1].left_out):
            if not reason:
                parts += (Styled.of(text, run_format.style) for text, run_format in group)
                continue
            words = "".join(text for text, _ in group)
            unseen += left_out(reason, words)
            if words.endswith(" ") and (reason == SAME_COLOUR or (reason == STRUCK and words.startswith(" "))):
                parts.append(Styled.of(" "))  # it kept two words apart
        content = Styled.join(parts).sub(_SPACE, " ").strip()
        if content.text:
            self.blocks.append(replace(self.opening, content=content, look=self._commonest_look()))
            self.opening = PARAGRAPH
        self.blocks += unseen
        check_count(len(self.blocks), MOST_LINES, "paragraphs")
        self._runs, self.has_words = [], False

    def _commonest_look(self) -> Look | None:
        lengths: Counter[Look] = Counter()
        for text, run_format in self._runs:
            if not run_format.left_out:
                lengths[run_format.look] += len(text.strip())
        # Small capitals are often capitals in a smaller size, so among capitals the largest size counts.
        is_capitals = "".join(text for text, _ in self._runs).isupper()
        if is_capitals:
            look = max(lengths, key=lambda each: (each.size if lengths[each] else 0, lengths[each]))
        else:
            look = max(lengths, key=lengths.__getitem__)
        return None if look == Look() else look


def numbered(blocks: list[Block]) -> list[Block]:
    """Number the blocks, in place of line numbers. A left-out block shares the number of the block before it."""
    check_count(len(blocks), MOST_LINES, "paragraphs")
    counted: list[Block] = []
    number = 0
    for block in blocks:
        if not block.left_out:
            number += 1
        line = max(number, 1)
        counted.append(replace(block, line=line, end_line=line))
    return counted
