"""Time things, and report each ratio against its bound."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass


def best_time(action: Callable[[], object], prepare: Callable[[], object] = lambda: None, runs: int = 3) -> float:
    """The least of several runs, since a shared machine only ever adds time."""
    times = []
    for _ in range(runs):
        prepare()
        gc.collect()
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    most: float
    detail: str

    @property
    def holds(self) -> bool:
        return self.value <= self.most

    def __str__(self) -> str:
        return (
            f"{'ok   ' if self.holds else 'SHORT'} {self.name}: {self.value:.2f} (at most {self.most:g}; {self.detail})"
        )


def ratio(name: str, ours: float, peer: float, most: float) -> Figure:
    return Figure(name, ours / peer, most, f"{ours * 1000:.1f} ms against {peer * 1000:.1f} ms")
