"""Lay out a subject and its neighbours for a small map: the subject in the middle, and a column on each side."""

from collections.abc import Sequence
from dataclasses import dataclass

from kb.model import Subject
from kb.web.render.previews import cut

WIDTH, _ROW, _REACH = 720, 44, 135


@dataclass(frozen=True)
class Spoke:
    subject: Subject
    label: str
    x: int
    y: int
    thickness: float
    is_left: bool


def spokes(neighbours: Sequence[tuple[Subject, int]]) -> tuple[list[Spoke], int]:
    """The spokes and the map's height. A thicker line stands for more shared rulings."""
    rows, most = (len(neighbours) + 1) // 2, max((shared for _, shared in neighbours), default=1)
    placed = []
    for at, (subject, shared) in enumerate(neighbours):
        is_left = at % 2 == 0
        x, y = WIDTH // 2 + (-_REACH if is_left else _REACH), _ROW * (at // 2) + _ROW // 2
        placed.append(Spoke(subject, cut(subject.name, 24), x, y, 1 + 5 * shared / most, is_left))
    return placed, rows * _ROW
