"""Encode a variant of a page as a patch on the usual page's lines. `static/copy/variants.js` applies it."""

from functools import lru_cache

COPY = "\ufdd1"  # begins a line that stands for lines START,END of the usual page
_SHORTEST_RUN = 16  # characters: fewer are cheaper to repeat


def patch(usual: str, variant: str) -> str:
    (old, places), new = _indexed(usual), variant.split("\n")
    lines, at, end = [], 0, 0
    while at < len(new):
        length, start = 0, 0
        if new[at] in places:
            # Most often the page goes on where it left off, or just after a line that changed.
            starts = {end, end + 1, places[new[at]]}
            length, start = max((_shared_run(old, start, new, at), start) for start in starts)
        if length and sum(map(len, new[at : at + length])) >= _SHORTEST_RUN:
            at, end = at + length, start + length
            lines.append(f"{COPY}{start},{end}")
        else:
            lines.append(new[at].lstrip(COPY))
            at += 1
    return "\n".join(lines)


@lru_cache(maxsize=1)  # a page's variants are made one after another
def _indexed(page: str) -> tuple[list[str], dict[str, int]]:
    """The page's lines, and where each first is."""
    lines = page.split("\n")
    return lines, dict(zip(reversed(lines), reversed(range(len(lines))), strict=True))


def _shared_run(old: list[str], start: int, new: list[str], at: int) -> int:
    """How many consecutive lines are equal, from `old[start]` and `new[at]` on."""
    length, most = 0, min(len(old) - start, len(new) - at)
    while length < most and old[start + length] == new[at + length]:
        length += 1
    return length
