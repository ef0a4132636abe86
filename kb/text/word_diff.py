"""Find the words that differ between an old text and a new one."""

import re
from difflib import SequenceMatcher

from kb.text.normalise import fold

Span = tuple[int, int]
# Punctuation is ignored, except where it is part of a number.
_WORD = re.compile(
    r"""(?: (?<![\w)]) [+-] (?=\d) )?               # a number's sign
    [^\W_]+
    (?: (?: ['’-] | (?<=\d)[.,](?=\d) ) [^\W_]+ )*  # more of it, after an apostrophe, a hyphen or a decimal point
    (?: (?<=\d) [+%] )?                             # "4+", "50%"
    | [<>≤≥=×]
    """,
    re.VERBOSE,
)
_READABLE = 0.5  # with a smaller share of words in common, a marked-up diff is too scattered to read
_LEAD_IN = 5  # words
_LONGEST = 3000  # words; comparing takes quadratic time


def differences(old: str, new: str) -> tuple[list[Span], list[Span]] | None:
    """The spans that only the old text has, and only the new. None if the texts are too far apart to mark."""
    sides = [list(_WORD.finditer(text)) for text in (old, new)]
    if max(map(len, sides)) > _LONGEST:
        return None
    before, after = (list(map(_as_compared, side)) for side in sides)
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    kept = sum(block.size for block in matcher.get_matching_blocks())
    # A text that was only added to is easy to read, however much it gained.
    if matcher.ratio() < _READABLE and kept < 0.9 * min(len(before), len(after)):
        return None
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    removed = [(sides[0][start].start(), sides[0][end - 1].end()) for _, start, end, _, _ in edits if end > start]
    added = [(sides[1][start].start(), sides[1][end - 1].end()) for _, _, _, start, end in edits if end > start]
    return removed, added


def from_first_difference(old: str, new: str) -> str:
    """The new text, from a few words before the place where it first differs."""
    starts = []
    for before, after in zip(_WORD.finditer(old), _WORD.finditer(new), strict=False):
        if _as_compared(before) != _as_compared(after):
            break
        starts.append(after.start())
    if old == new or len(starts) <= 2 * _LEAD_IN:
        return new
    return f"…{new[starts[-_LEAD_IN] :]}"


def _as_compared(word: re.Match[str]) -> str:
    """The word without case, apostrophes or hyphens, so that one that was wrapped at a hyphen is unchanged."""
    return re.sub(r"(?<=[^\W\d])['-]", "", fold(word[0]))
