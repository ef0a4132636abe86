"""Find where a passage is printed, from its words. The blocks that were read from a PDF keep only their page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kb.text.normalise import words

_PIECE = 24  # letters that are looked for at a time: few enough to get round a column's end, and mostly unique
_SHORT = 10  # fewer letters than this may be anywhere
_LEAST_FOUND = 0.85  # of the pieces; a correction or a struck-out word loses a few
_DRIFT = 120  # letters by which a piece that recurs may lie from where its neighbour puts it
_HEADING_DRIFT = 25
_FOREIGN_SHARE = 0.05  # of a region's characters may belong to other passages


class Box(NamedTuple):
    """A rectangle on a page as it is displayed: `top` is less than `bottom`."""

    page: int
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def joined(self, other: "Box") -> "Box":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Box(self.page, left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def holds(self, other: "Box") -> bool:
        x, y = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.page == other.page and self.left <= x <= self.right and self.top <= y <= self.bottom


class Character(NamedTuple):
    text: str
    box: Box


def regions(characters: Sequence[Character], heading: str, paragraphs: Sequence[str]) -> list[Box]:
    """The passage's boxes in reading order, one for each column that it runs over. Empty unless it is surely found."""
    owners = [at for at, character in enumerate(characters) for _ in _letters(character.text)]
    printed = "".join(_letters(character.text) for character in characters)
    title, body = _letters(heading), [_letters(paragraph) for paragraph in paragraphs]
    # Words that are printed twice may still follow their heading only once.
    spans = _spans(printed, body) or _spans(printed, [title + "".join(body)])
    if not spans:
        return []
    lines = _lines(characters)
    line_of = {at: number for number, line in enumerate(lines) for at in line}
    first = spans[0][0]
    start = printed.rfind(title, max(0, first - len(title) - _HEADING_DRIFT), first) if title else -1
    if start == 0 or (start > 0 and line_of[owners[start - 1]] != line_of[owners[start]]):
        spans.insert(0, (start, start + len(title)))
    passage_lines = dict.fromkeys(line_of[owners[letter]] for start, end in spans for letter in range(start, end))
    others = [characters[at].box for number, line in enumerate(lines) if number not in passage_lines for at in line]
    return _joined_into_regions([[characters[at].box for at in lines[number]] for number in passage_lines], others)


def _letters(text: str) -> str:
    """Only the letters and digits, because reading changed the spaces, hyphens and ligatures."""
    return "".join(words(text))


def _pieces(paragraphs: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Cut the passage into equal pieces, each with its offset. A paragraph's last piece overlaps the one before."""
    offset = 0
    for paragraph in filter(None, paragraphs):
        last = max(0, len(paragraph) - _PIECE)
        for start in (*range(0, last, _PIECE), last):
            yield offset + start, paragraph[start : start + _PIECE]
        offset += len(paragraph)


def _spans(printed: str, paragraphs: Sequence[str]) -> list[tuple[int, int]]:
    """Where each piece of the passage is in `printed`, or nothing if too much is missing.

    A piece that is printed once is an anchor. Any other is accepted only near where the nearest anchor puts it.
    """
    pieces = list(_pieces(paragraphs))
    unique = ((offset, piece) for offset, piece in pieces if len(piece) >= _SHORT and printed.count(piece) == 1)
    anchors = {offset: printed.find(piece) for offset, piece in unique}
    if not anchors:
        return []
    found: list[tuple[int, int] | None] = []
    for offset, piece in pieces:
        nearest = min(anchors, key=lambda anchor: abs(anchor - offset))
        expected = anchors[nearest] + offset - nearest
        starts = range(max(0, expected - _DRIFT), expected + _DRIFT)
        if len(piece) < _SHORT and found and (before := found[-1]):
            # A bare "No" must be this question's, and neither its own "not" nor the next one's answer.
            expected, starts = before[1], range(before[1], before[1] + _SHORT)
        matching = (at for at in starts if printed.startswith(piece, at))
        start = min(matching, key=lambda at: abs(at - expected), default=None)
        found.append(None if start is None else (start, start + len(piece)))
    spans = [span for span in found if span]
    # Without its end, the picture might stop before an "unless".
    return spans if found[0] and found[-1] and len(spans) >= _LEAST_FOUND * len(found) else []


def _lines(characters: Sequence[Character]) -> list[list[int]]:
    """The characters' indexes by line. Whole lines are shown, to keep a bullet, label or symbol with its words."""
    lines: list[list[int]] = []
    for at, (_, box) in enumerate(characters):
        before = characters[at - 1].box
        is_level = before.page == box.page and min(before.bottom, box.bottom) > max(before.top, box.top)
        size = max(box.height, before.height)
        if at and is_level and -size < box.left - before.right < 3 * size:
            lines[-1].append(at)
        else:
            lines.append([at])
    return lines


def _joined_into_regions(lines: Sequence[Sequence[Box]], others: Sequence[Box]) -> list[Box]:
    """Join each line to the region before it, unless that would take in other passages."""
    found: list[Box] = []
    size = foreign = 0
    for line in lines:
        box = line[0]
        for character in line:
            box = box.joined(character)
        if found and found[-1].page == box.page:
            grown = found[-1].joined(box)
            taken_in = sum(map(grown.holds, others))
            is_next_column = box.bottom < found[-1].top and box.left > found[-1].right
            if not is_next_column and taken_in - foreign <= max(_PIECE * 3, _FOREIGN_SHARE * size):
                found[-1], size, foreign = grown, size + len(line), taken_in
                continue
        found.append(box)
        size, foreign = len(line), 0
    return found
