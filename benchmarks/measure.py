"""Time things, and report each ratio against its bound."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass

Trial = Callable[[], float]  # one run, in seconds


def trial(action: Callable[[], object], prepare: Callable[[], object] = lambda: None) -> Trial:
    def run() -> float:
        prepare()
        gc.collect()
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return run


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    bound: float
    detail: str
    is_floor: bool = False

    @property
    def holds(self) -> bool:
        return self.value >= self.bound if self.is_floor else self.value <= self.bound

    def __str__(self) -> str:
        bound = f"at {'least' if self.is_floor else 'most'} {self.bound:g}"
        return f"{'ok   ' if self.holds else 'SHORT'} {self.name}: {self.value:.2f} ({bound}; {self.detail})"


def ratio(name: str, ours: float, peer: float, most: float) -> Figure:
    return Figure(name, ours / peer, most, f"{ours * 1000:.1f} ms against {peer * 1000:.1f} ms")


def side_by_side(name: str, ours: Trial, peer: Trial, most: float, runs: int = 5) -> Figure:
    """The median of several pairs of runs, taken in turn, so that a busy spell slows both sides."""
    pairs = sorted(((ours(), peer()) for _ in range(runs)), key=lambda pair: pair[0] / pair[1])
    return ratio(name, *pairs[runs // 2], most)
