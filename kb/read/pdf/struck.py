"""Find the characters that are struck out, and so are no longer part of the text."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kb.read.pdf.drawn import DrawnBox

# All are multiples of the font size.
_LOWEST, _HIGHEST = 0.17, 0.45  # above the baseline, which keeps clear of underlines and overlines
_THICKEST = 0.22
_OVERHANG = 0.6  # a strike may take in the space beside its words
_SHORTFALL = 0.15
_WIDEST_SPACE = 1.5


class Letter(NamedTuple):
    middle: float
    left: float
    right: float
    y: float
    size: float
    at: int  # its index among the page's glyphs


def struck(letters: Iterable[Letter], lines: Sequence[DrawnBox], annotations: Sequence[DrawnBox]) -> set[int]:
    """The indexes of the struck letters. An annotation is trusted, but a drawn line must look like nothing else."""
    levels: dict[tuple[float, float], list[Letter]] = defaultdict(list)
    for letter in sorted(letters):
        levels[round(letter.y, 1), letter.size].append(letter)
    crossed: dict[DrawnBox, list[Letter]] = defaultdict(list)
    found: set[int] = set()
    for (y, size), level in levels.items():
        for line in _between(lines, y - _HIGHEST * size, y - _LOWEST * size):
            crossed[line] += _under(line, level)
        for box in _between(annotations, y - 0.7 * size, y + 0.05 * size):
            found.update(letter.at for letter in _under(box, level))
    strikes = (under for line, under in crossed.items() if _is_strike(line, sorted(under)))
    return found.union(letter.at for under in strikes for letter in under)


def _between(boxes: Sequence[DrawnBox], top: float, bottom: float) -> Iterator[DrawnBox]:
    return (boxes[at] for at in range(bisect_left(boxes, (top,)), bisect_left(boxes, (bottom,))))


def _under(box: DrawnBox, level: Sequence[Letter]) -> Sequence[Letter]:
    return level[bisect_left(level, (box.left,)) : bisect_left(level, (box.right,))]


def _is_strike(line: DrawnBox, under: Sequence[Letter]) -> bool:
    """Whether a line strikes out these letters. A border or an ornament runs on past them, or across wide gaps."""
    if not under:
        return False
    size = max(letter.size for letter in under)
    ends = under[0].left - line.left, line.right - under[-1].right
    return (
        line.height <= _THICKEST * size
        and all(-_SHORTFALL * size <= end <= _OVERHANG * size for end in ends)
        and all(letter.left - before.right < _WIDEST_SPACE * size for before, letter in pairwise(under))
    )
