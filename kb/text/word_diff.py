"""Which words differ between an old text and a new one."""

import re
from difflib import SequenceMatcher

from kb.text.normalise import fold

Span = tuple[int, int]
# Punctuation is typography, except where it is part of a number. A word wrapped at a hyphen is still that word.
_WORD = re.compile(r"(?:(?<![\w)])[+-](?=\d))?[^\W_]+(?:(?:['’-]|(?<=\d)[.,](?=\d))[^\W_]+)*(?:(?<=\d)[+%])?|[<>≤≥=×]")
_READABLE = 0.5  # below this share of words in common, marks are confetti
_LONGEST = 3000  # words; comparing takes quadratic time


def differences(old: str, new: str) -> tuple[list[Span], list[Span]] | None:
    """The spans that only the old text has, and only the new. None if the texts are too far apart to mark."""
    sides = [list(_WORD.finditer(text)) for text in (old, new)]
    if max(map(len, sides)) > _LONGEST:
        return None
    before, after = ([re.sub(r"(?<=[^\W\d])['-]", "", fold(word[0])) for word in side] for side in sides)
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    kept = sum(block.size for block in matcher.get_matching_blocks())
    # A text that was only added to is easy to read, however much it gained.
    if matcher.ratio() < _READABLE and kept < 0.9 * min(len(before), len(after)):
        return None
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    removed = [(sides[0][start].start(), sides[0][end - 1].end()) for _, start, end, _, _ in edits if end > start]
    added = [(sides[1][start].start(), sides[1][end - 1].end()) for _, _, _, start, end in edits if end > start]
    return removed, added
