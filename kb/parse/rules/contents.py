"""Rules that remove a document's table of contents, and keep the heading levels that it shows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from kb.model import Block
from kb.parse.profile import Profile
from kb.text.normalise import words

_LEADER = re.compile(r"(?:\. ?){4}\s{0,9}(\d{0,4})$")
_PAGE_CELL = re.compile(r"(?:.*\t|.*\s[Pp]age )?(\d{1,4})")
_CONTENTS = re.compile(r"(?:table of )?contents:?|sommaire|inhalt(?:sverzeichnis)?|[ií]ndice", re.IGNORECASE)
_AROUND_NAME = re.compile(r"^[\d.)\s]+|^[IVX]+\. |[.\s\d]+$")
_FEWEST_LINES = 3
_FEWEST_UNTITLED = 5
_LONGEST_LINE = 12  # words
_MOST = 0.6
_FRONT = 40  # a list with no title must begin within this many blocks


def table_of_contents(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Remove a run of lines that end in rising page numbers. Up to two wrapped lines may come between any two."""
    runs: list[list[tuple[int, str]]] = []
    for at, block in enumerate(blocks):
        is_titled = bool(runs and at - runs[-1][-1][0] <= 3) or _title_before(blocks, at) is not None
        found = _LEADER.search(block.text[-30:]) or (_PAGE_CELL.fullmatch(block.text) if is_titled else None)
        if found:
            if not runs or at - runs[-1][-1][0] > 3:
                runs.append([])
            runs[-1].append((at, found[1]))
    listed: set[int] = set()
    for run in runs:
        title = _title_before(blocks, run[0][0])
        pages = [int(page) for _, page in run if page]
        rising = sum(page <= following for page, following in pairwise(pages))
        # A price list has dot leaders too, so it takes a title or rising numbers.
        if len(pages) >= _FEWEST_LINES and (title is not None or rising >= 0.8 * (len(pages) - 1)):
            listed.update(range(run[0][0] if title is None else title, run[-1][0] + 1))
    return _without(blocks, listed)


def _title_before(blocks: Sequence[Block], start: int) -> int | None:
    """The index of a "Contents" title just before `start`. The name of the first part may come between."""
    near = range(max(0, start - 2), start)
    return next((at for at in near if len(blocks[at].content) < 20 and _CONTENTS.fullmatch(blocks[at].text)), None)


def contents_list(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Remove a contents list that has no page numbers: short lines, most of which recur later as lines of their own."""
    titled = next((at + 1 for at, block in enumerate(blocks[:-1]) if _CONTENTS.fullmatch(block.text)), None)
    untitled = [at for at, block in enumerate(blocks[:_FRONT]) if block.kind == "item"]
    for start in [titled] if titled else untitled[:1]:
        end = _list_end(blocks, start, is_titled=bool(titled))
        later = {_name(block) for block in blocks[end:] if _is_short(block)}
        repeated = sum(_name(block) in later for block in blocks[start:end])
        if repeated >= max(2 if titled else _FEWEST_UNTITLED, _MOST * (end - start)):
            return _without(blocks, set(range(start - bool(titled), end)))
    return iter(blocks)


def _list_end(blocks: Sequence[Block], start: int, is_titled: bool) -> int:
    first = _name(blocks[start])
    for at in range(start + 1, len(blocks)):
        block = blocks[at]
        is_listed = _is_short(block) and (block.kind == "item" or (is_titled and block.kind != "heading"))
        if not is_listed or _name(block) == first:
            return at
    return start


def _without(blocks: list[Block], listed: set[int]) -> Iterator[Block]:
    """Drop the listed blocks. The first later line that repeats each gets its level in the list as `listed_level`."""
    levels = {_name(blocks[at]): max(1, blocks[at].level) for at in listed}
    levels.pop((), None)
    last = max(listed, default=len(blocks))
    for at, block in enumerate(blocks):
        if at > last and levels and _is_short(block) and not block.listed_level and _name(block) in levels:
            yield replace(block, listed_level=levels.pop(_name(block)))
        elif at not in listed:
            yield block


def _is_short(block: Block) -> bool:
    return block.text.count(" ") < _LONGEST_LINE


def _name(block: Block) -> tuple[str, ...]:
    return tuple(words(_AROUND_NAME.sub("", block.text[:200])))
