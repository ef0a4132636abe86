"""Find what is not body text: running headers and footers, page numbers, and the labels in pictures."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from kb.read.pdf.pages import PdfPage
from kb.read.pdf.runs import Run
from kb.text.markers import KNOWN_MARKERS

# The header and footer of a page that a browser printed.
_PRINTED_FROM = re.compile(
    r"""[\d/.-]{6,10},?[ ]\d\d?:\d\d(?:[ ][AP]M)?   # the date and time
      | (?:https?|file)://\S+""",
    re.VERBOSE,
)
_BARE_ANSWER = re.compile(r"(?:Yes|No)\b")
_EDGE = 0.05  # of the page's height, from its first line or its last
_TEXT_GAP = 1.6  # times the type size: nearer than this to the next line, a line is part of the text
_MARGIN = 0.18  # of the page's height
_CELL_GAP = 60  # points. Texts that start closer than this on one line are cells of a table
_BANNER = 1.3  # times the body's size
_MOST_HEADER_WORDS = 12  # words
_LABEL = re.compile(r"[A-Z]|\d{1,3}[A-Z]{0,2}|\d{1,2}[\"”]")
_LABEL_REACH = 250  # points. Text further away is not on a label's line
_PAGE_NUMBER = re.compile(
    r"""(?:(?:page|seite)[ ])?
        [-– ]* (?P<number>\d{1,4}) [-– ]*
        (?:(?:/|of|sur|von)[ ]?\d{1,4})?   # the number of pages""",
    re.IGNORECASE | re.VERBOSE,
)


def margin_runs(pages: Sequence[PdfPage], body_size: float) -> set[Run]:
    """The sideways text, and the page numbers and recurring lines that stand apart at a page's top or bottom."""
    found = {run for page in pages for run in page.runs if not run.is_upright}
    places: dict[tuple[int, float, str], list[Run]] = defaultdict(list)
    for page in pages:
        for run in _at_the_edges(page):
            if _is_page_number(run.text):
                found.update([run] if _is_in_margin(run, page) else [])
            elif _PRINTED_FROM.fullmatch(run.text):
                found.add(run)
            # Two pages may both end in "A: Yes." by chance.
            elif not (KNOWN_MARKERS.opens(run.text) or _BARE_ANSWER.match(run.text)):
                places[_position_and_font(run)].append(run)
    for runs in places.values():
        found.update(_running(runs, len(pages), body_size))
    # A header with a heading close below it does not stand apart, so it is known by its position and font.
    usual = Counter(_position_and_font(run) for run in found if run.is_upright and run.size <= _BANNER * body_size)
    header_places = {
        place
        for place, count in usual.items()
        if count >= max(3, len(pages) / 4) and place[0] and place[1] != body_size
    }
    return found | {run for page in pages for run in page.runs if _position_and_font(run) in header_places}


def _is_in_margin(number: Run, page: PdfPage) -> bool:
    """Whether a number is placed as a page number is. The last row of a table has numbers too."""
    depth = (number.y - page.top) / page.height
    is_sideways = not 0 <= depth <= 1
    beside = {run.text for run in page.runs if abs(run.y - number.y) < 1 and abs(run.left - number.left) < _CELL_GAP}
    # Even a footer has its number on one of the page's outermost lines.
    above = {round(run.y) for run in page.runs if run.is_upright and run.y < number.y - number.size}
    below = {round(run.y) for run in page.runs if run.is_upright and run.y > number.y + number.size}
    is_outermost = len(above if depth < 0.5 else below) <= 1
    return (is_sideways or (is_outermost and not _MARGIN < depth < 1 - _MARGIN)) and len(beside) == 1


def _position_and_font(run: Run) -> tuple[int, float, str]:
    """A key for a run's height on the page and its font. A long line's height is ignored, as it may move a little."""
    return 0 if len(run.words) > _MOST_HEADER_WORDS else round(run.y / 6), run.size, run.face


def _running(runs: list[Run], page_count: int, body_size: float) -> Iterator[Run]:
    """The running headers among runs that share a position and font. A header may change with the chapter."""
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
        if pages_of[_wording(run)] >= enough or (is_running_place and len(run.words) <= _MOST_HEADER_WORDS):
            yield run


def _wording(run: Run) -> str:
    """A run's text without its page number. A large heading keeps other numbers: "Mission 1" is not "Mission 2"."""
    return re.sub(rf"\s+|\b{run.page}\b" if run.size > 13 else r"[\d\s]+", "", run.text)


def _at_the_edges(page: PdfPage) -> list[Run]:
    runs = sorted((run for run in page.runs if run.is_upright), key=lambda run: run.y)
    return list(dict.fromkeys([*_before_edge_gap(runs, page.height), *_before_edge_gap(runs[::-1], page.height)]))


def _before_edge_gap(runs: Sequence[Run], height: float) -> Sequence[Run]:
    """The runs before the last wide gap that lies near this edge."""
    end = 0
    for at, run in enumerate(runs):
        if abs(run.y - runs[0].y) > height * _EDGE:
            break
        if at + 1 == len(runs):  # a page with a picture and no text
            return runs if len(runs) > 1 and _is_page_number(run.text) else runs[:end]
        if abs(runs[at + 1].y - run.y) > _TEXT_GAP * min(run.size, runs[at + 1].size):
            end = at + 1
    return runs[:end]


def picture_labels(pages: Sequence[PdfPage], body_size: float) -> set[Run]:
    """Lone letters and numbers that are not in the body's size and on no line of text, as in a diagram."""
    labels = (
        (run, page) for page in pages for run in page.runs if run.size != body_size and _LABEL.fullmatch(run.text)
    )
    return {run for run, page in labels if not any(_is_beside(run, other) for other in page.runs if other is not run)}


def _is_beside(label: Run, run: Run) -> bool:
    if max(run.left - label.right, label.left - run.right) > _LABEL_REACH:
        return False
    if label.text.isalpha() and run.text.isalpha() and len(run.text) == 1 and run.y != label.y:
        return False
    if (run.size, run.colour) == (label.size, label.colour):
        return abs(run.y - label.y) < 2 * label.size
    # A number may be set larger or smaller than the words that it numbers.
    return abs(run.y - label.y) < 0.3 or (abs(run.y - label.y) < label.size and run.size >= 1.5 * label.size)


def _is_page_number(text: str) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(text))


def printed_numbers(margins: Iterable[Run]) -> dict[int, int]:
    """Each page's printed number, which errata and judges cite, by the page's place in the file.

    A number counts only if another page has the same offset from its place.
    """
    matches = ((run.page, _PAGE_NUMBER.fullmatch(run.text)) for run in margins)
    offsets = {(page, int(match["number"]) - page) for page, match in matches if match}
    uses = Counter(offset for _, offset in offsets)
    known = {
        page: offset for page, offset in sorted(offsets, key=lambda pair: (uses[pair[1]], pair)) if uses[offset] > 1
    }
    for page, following in pairwise(sorted(known)):
        if known[page] == known[following]:  # a page between the two may have no number on it
            known |= dict.fromkeys(range(page, following), known[page])
    return {page: page + offset for page, offset in known.items()}
