"""Running heads, running footers, page numbers, and the labels in pictures."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from kb.read.pdf.page_numbers import is_page_number
from kb.read.pdf.pages import PdfPage
from kb.read.pdf.runs import Run
from kb.text.markers import KNOWN_MARKERS

# A browser prints the time and the address.
_PRINTED_FROM = re.compile(r"[\d/.-]{6,10},? \d\d?:\d\d(?: [AP]M)?|(?:https?|file)://\S+")
_BARE_ANSWER = re.compile(r"(?:Yes|No)\b")
_EDGE = 0.05  # of the page's height, from its first line or its last
_TEXT_GAP = 1.6  # times the type size: nearer than this to the next line, a line is part of the text
_MARGIN = 0.18  # of the page's height
_CELLS = 60  # points between the starts of two
_BANNER = 1.3  # times the body's size
_LONGEST = 12  # words
_LABEL = re.compile(r"[A-Z]|\d{1,3}[A-Z]{0,2}|\d{1,2}[\"”]")
_BESIDE = 250  # points


def furniture(pages: Sequence[PdfPage], body_size: float) -> set[Run]:
    """What stands apart at the top or bottom, and is a number or recurs there; and what is printed sideways."""
    found = {run for page in pages for run in page.runs if not run.is_upright}
    places: dict[tuple[int, float, str], list[Run]] = defaultdict(list)
    for page in pages:
        for run in _at_the_edges(page):
            if is_page_number(run.text):
                found.update([run] if _is_in_margin(run, page) else [])
            elif _PRINTED_FROM.fullmatch(run.text):
                found.add(run)
            # Two pages may both end in "A: Yes." by chance.
            elif not (KNOWN_MARKERS.opens(run.text) or _BARE_ANSWER.match(run.text)):
                places[_place(run)].append(run)
    for runs in places.values():
        found.update(_running(runs, len(pages), body_size))
    # Where a heading comes close to it, a running head does not stand apart.
    usual = Counter(_place(run) for run in found if run.is_upright and run.size <= _BANNER * body_size)
    own_type = {
        place
        for place, count in usual.items()
        if count >= max(3, len(pages) / 4) and place[0] and place[1] != body_size
    }
    return found | {run for page in pages for run in page.runs if _place(run) in own_type}


def _is_in_margin(number: Run, page: PdfPage) -> bool:
    """The last row of a table has numbers too."""
    depth = (number.y - page.top) / page.height
    is_sideways = not 0 <= depth <= 1
    beside = {run.text for run in page.runs if abs(run.y - number.y) < 1 and abs(run.left - number.left) < _CELLS}
    # Even a footer has its number on one of the page's outermost lines.
    above = {round(run.y) for run in page.runs if run.is_upright and run.y < number.y - number.size}
    below = {round(run.y) for run in page.runs if run.is_upright and run.y > number.y + number.size}
    is_outermost = len(above if depth < 0.5 else below) <= 1
    return (is_sideways or (is_outermost and not _MARGIN < depth < 1 - _MARGIN)) and len(beside) == 1


def _place(run: Run) -> tuple[int, float, str]:
    """A long line is known again even where it has moved a little."""
    return 0 if len(run.words) > _LONGEST else round(run.y / 6), run.size, run.face


def _running(runs: list[Run], page_count: int, body_size: float) -> Iterator[Run]:
    """`runs` share a place and a type. A running head may change with the chapter."""
    pages_of = Counter(words for words, _ in {(_wording(run), run.page) for run in runs})
    enough = max(2, page_count / 4)
    repeated = [run for run in runs if pages_of[_wording(run)] > 1]
    is_running_place = len({run.page for run in repeated}) >= max(3, enough) and len(repeated) > len(runs) / 2
    seen: set[str] = set()
    for run in runs:
        is_first = _wording(run) not in seen
        seen.add(_wording(run))
        # A banner that is repeated over the pages of a chapter is also that chapter's heading.
        if is_first and run.size > _BANNER * body_size:
            continue
        if pages_of[_wording(run)] >= enough or (is_running_place and len(run.words) <= _LONGEST):
            yield run


def _wording(run: Run) -> str:
    """Without the page number that it may hold. In a large heading, a number tells "Mission 1" from "Mission 2"."""
    return re.sub(rf"\s+|\b{run.page}\b" if run.size > 13 else r"[\d\s]+", "", run.text)


def _at_the_edges(page: PdfPage) -> list[Run]:
    runs = sorted((run for run in page.runs if run.is_upright), key=lambda run: run.y)
    return list(dict.fromkeys([*_apart(runs, page.height), *_apart(runs[::-1], page.height)]))


def _apart(runs: Sequence[Run], height: float) -> Sequence[Run]:
    """The runs before the last wide gap that lies near this edge."""
    end = 0
    for at, run in enumerate(runs):
        if abs(run.y - runs[0].y) > height * _EDGE:
            break
        if at + 1 == len(runs):  # a page with a picture and no text
            return runs if len(runs) > 1 and is_page_number(run.text) else runs[:end]
        if abs(runs[at + 1].y - run.y) > _TEXT_GAP * min(run.size, runs[at + 1].size):
            end = at + 1
    return runs[:end]


def picture_labels(pages: Sequence[PdfPage], body_size: float) -> set[Run]:
    """Letters and numbers in a type of their own that are on no line of text, as in a diagram or on a badge."""
    labels = (
        (run, page) for page in pages for run in page.runs if run.size != body_size and _LABEL.fullmatch(run.text)
    )
    return {run for run, page in labels if not any(_is_beside(run, other) for other in page.runs if other is not run)}


def _is_beside(label: Run, run: Run) -> bool:
    if max(run.left - label.right, label.left - run.right) > _BESIDE:
        return False
    if label.text.isalpha() and run.text.isalpha() and len(run.text) == 1 and run.y != label.y:
        return False
    if (run.size, run.colour) == (label.size, label.colour):
        return abs(run.y - label.y) < 2 * label.size
    # A number may be set larger or smaller than the words that it numbers.
    return abs(run.y - label.y) < 0.3 or (abs(run.y - label.y) < label.size and run.size >= 1.5 * label.size)
