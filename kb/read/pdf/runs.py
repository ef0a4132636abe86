"""Join characters into words, and words into runs on one baseline."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from kb.read.pdf.glyphs import Glyph
from kb.text.styled import Styled

_SPACE = 1 / 8  # this and the next two are multiples of the font size
_ODD_GAP = 0.45  # a space is about 0.3
_APART = 0.9  # a wider gap ends a run, since it may be a gutter
_DROP_CAPITAL = 1.7  # times the size of its paragraph


class Word(NamedTuple):
    content: Styled
    left: float
    right: float


@dataclass(frozen=True, eq=False)
class Run:
    """Text on one baseline. `y` grows down the page."""

    words: tuple[Word, ...]
    page: int
    left: float
    right: float
    y: float
    size: float
    face: str
    colour: str
    is_upright: bool = True

    @cached_property
    def content(self) -> Styled:
        return spaced(self.words)

    @property
    def text(self) -> str:
        return self.content.text

    @cached_property
    def halves(self) -> tuple["Run", ...]:
        """The two parts on either side of the run's only wide gap, which may lie between two cells. Or nothing."""
        gaps = enumerate((word.left - before.right for before, word in pairwise(self.words)), 1)
        odd = [at for at, gap in gaps if gap > _ODD_GAP * self.size]
        if len(odd) != 1:
            return ()
        return self.of(self.words[: odd[0]]), self.of(self.words[odd[0] :])

    def of(self, words: Sequence[Word]) -> "Run":
        """A run like this one, with only these words."""
        return replace(self, words=tuple(words), left=words[0].left, right=words[-1].right)


def spaced(words: Sequence[Word]) -> Styled:
    """Join words with spaces. A space takes the style of the word before it."""
    styles = b"".join(word.content.styles + word.content.styles[-1:] for word in words)
    return Styled(" ".join(word.content.text for word in words), styles[:-1])


def joined(row: Sequence[Run]) -> Run:
    """Join the runs of one line, given from left to right. The result has the font of the longest."""
    words = list(row[0].words)
    for before, run in pairwise(row):
        first, *others = run.words
        if run.left - before.right < _SPACE * min(run.size, before.size):
            last = words.pop()
            first = Word(Styled.join([last.content, first.content]), last.left, first.right)
        words += [first, *others]
    longest = max(row, key=lambda run: len(run.content))
    sizes = sum((Counter({run.size: len(run.content)}) for run in row), Counter[float]())
    right = max(run.right for run in row)
    return replace(longest, words=tuple(words), left=row[0].left, right=right, size=_main_size(sizes))


def as_runs(glyphs: Sequence[Glyph], page: int) -> list[Run]:
    groups: list[list[Glyph]] = []
    last = None
    for glyph in glyphs:
        if glyph.type.size:
            if not (last and _follows(last, glyph)):
                groups.append([])
            last = glyph
        if groups:
            groups[-1].append(glyph)
    upright = Counter(glyph.type.turn for glyph in glyphs if glyph.type.size).most_common(1)
    runs = [run for group in groups if (run := _run(group, page, upright[0][0]))]
    # Shadowed or outlined type is printed twice.
    distinct = {(run.text, round(run.left / 3), round(run.y / 3)): run for run in runs}
    return _with_drop_capitals(_with_inset_letters(list(distinct.values())))


def _follows(last: Glyph, glyph: Glyph) -> bool:
    """Whether a glyph continues the run of the one before it."""
    size = max(last.type.size, glyph.type.size)
    if last.type is not glyph.type:
        is_dropped = last.type.size > _DROP_CAPITAL * glyph.type.size and last.text.isupper()
        if is_dropped or last.type.turn != glyph.type.turn:
            return False
    return abs(last.y - glyph.y) < size / 2 and -size * 2 < glyph.left - last.right < size * _APART


def _run(glyphs: list[Glyph], page: int, upright: int) -> Run | None:
    words = _words(glyphs)
    if not words:
        return None
    inked = [glyph for glyph in glyphs if glyph.type.size]
    usual, y = Counter((glyph.type, glyph.y) for glyph in inked).most_common(1)[0][0]
    size = _main_size(Counter(glyph.type.size for glyph in inked))
    # Small capitals are often capitals in a smaller size, so the first letter gives the size.
    if all(word.content.text.isupper() for word in words):
        size = max(size, inked[0].type.size)
    return Run(words, page, inked[0].left, inked[-1].right, y, size, usual.face, usual.colour, usual.turn == upright)


def _main_size(counts: Counter[float]) -> float:
    """The largest font size that more than an icon has. Keywords in a smaller size may take up most of a line."""
    enough = min(max(counts.values()), max(3, counts.total() / 7))
    return max(size for size, count in counts.items() if count >= enough)


def _words(glyphs: list[Glyph]) -> tuple[Word, ...]:
    groups: list[list[Glyph]] = [[]]
    for glyph in glyphs:
        if not glyph.type.size:
            groups.append([])
        elif glyph.text:
            groups[-1].append(glyph)
    return tuple(_word(group) for group in groups if group)


def _word(glyphs: list[Glyph]) -> Word:
    text = "".join([glyph.text for glyph in glyphs])
    styles = bytes([glyph.type.style for glyph in glyphs for _ in glyph.text])
    return Word(Styled(text, styles), glyphs[0].left, glyphs[-1].right)


def _with_inset_letters(runs: list[Run]) -> list[Run]:
    """Put each letter that was drawn by itself back into the hole that it fills in a word."""
    for letter in [run for run in runs if len(run.content) == 1 and run.text.isalpha()]:
        for line in (run for run in runs if abs(run.y - letter.y) < 1 and run.left < letter.left < run.right):
            at = sum(word.left < letter.left for word in line.words)
            before, after = line.words[at - 1], line.words[at : at + 1]
            if after and max(abs(letter.left - before.right), abs(after[0].left - letter.right)) < _SPACE * line.size:
                word = Word(
                    Styled.join([before.content, letter.content, after[0].content]), before.left, after[0].right
                )
                runs[runs.index(line)] = line.of([*line.words[: at - 1], word, *line.words[at + 1 :]])
                runs.remove(letter)
                break
    return runs


def _with_drop_capitals(runs: list[Run]) -> list[Run]:
    """Join each drop capital to the first of the lines that it stands beside."""
    for initial in [run for run in runs if len(run.text.lstrip("“‘\"'")) == 1 and run.text[-1].isupper()]:
        beside = [
            run
            for run in runs
            if run.size * _DROP_CAPITAL < initial.size
            and abs(run.left - initial.right) < run.size
            and -run.size / 2 < initial.y - run.y < initial.size * 0.8
        ]
        if beside and initial in runs:
            line = min(beside, key=lambda run: run.y)
            letter = Styled.of(initial.text, line.content.styles[0])
            first = Word(Styled.join([letter, line.words[0].content]), initial.left, line.words[0].right)
            runs[runs.index(line)] = line.of([first, *line.words[1:]])
            runs.remove(initial)
    return runs
