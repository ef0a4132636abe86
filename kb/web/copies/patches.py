"""Encode a variant of a page as a patch on the usual page's lines. `static/copy/variants.js` applies it."""

COPY = "\ufdd1"  # begins a line that stands for lines START,END of the usual page
_SHORTEST_RUN = 16  # characters: fewer are cheaper to repeat


def patch(usual: str, variant: str) -> str:
    old, new = usual.split("\n"), variant.split("\n")
    places = dict(zip(reversed(old), reversed(range(len(old))), strict=True))  # where each line first is
    lines, at, end = [], 0, 0
    while at < len(new):
        # Most often the page goes on where it left off, or just after a line that changed.
        starts = (end, end + 1, places.get(new[at], end))
        length, start = max((_shared_run(old, start, new, at), start) for start in starts)
        if length and sum(map(len, new[at : at + length])) >= _SHORTEST_RUN:
            at, end = at + length, start + length
            lines.append(f"{COPY}{start},{end}")
        else:
            lines.append(new[at].lstrip(COPY))
            at += 1
    return "\n".join(lines)


def _shared_run(old: list[str], start: int, new: list[str], at: int) -> int:
    """How many consecutive lines are equal, from `old[start]` and `new[at]` on."""
    length, most = 0, min(len(old) - start, len(new) - at)
    while length < most and old[start + length] == new[at + length]:
        length += 1
    return length
