"""Lines into paragraphs and headings, across columns and pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from kb.model import Block
from kb.read.pdf.columns import Line
from kb.read.pdf.glyphs import Run
from kb.text.styled import BOLD, ITALIC, Styled, rejoined, whole_words

_ENDS = re.compile(r"[.!?:;][\"'”’») ]*$")
_OPENS = re.compile(r"[•▪●◦■]|(?:Q|A|R|F|Question|Answer|Frage|Antwort|Réponse) ?\d* ?[:.] ")
_NUMBERED = re.compile(r"\(?\d{1,3}[a-z]?[.)]+ |(?:Pages?|Pg\.?|Seite) \d|[-–] ")
_NAME = re.compile(r"[^\W\d_]{3}")  # larger letters and numbers on their own label a picture
_LARGER = 1.12  # times the body's size, for a heading
_LOOSER = 1.22  # times the usual distance between lines, for a new paragraph


@dataclass(frozen=True)
class _Type:
    """How the document's body is set."""

    size: float
    font: str
    leading: dict[float, float]  # by type size


def paragraphs(lines: Sequence[Line], furniture: Sequence[Run]) -> list[Block]:
    body = _body_type(lines)
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _goes_on(groups[-1], line, body):
            groups[-1].append(line)
        else:
            groups.append([line])
    vocabulary = whole_words(line.run.content.text for line in lines)
    sizes = sorted({round(group[0].run.size) for group in groups if _is_heading(group, body)}, reverse=True)
    blocks = []
    for number, group in enumerate(groups, 1):
        content, first = rejoined([line.run.content for line in group], vocabulary, is_typeset=True), group[0].run
        if (cell := group[0].cell) and (number == 1 or groups[number - 2][0].cell != cell):
            blocks.append(Block(cell, content, number, number, page=first.page))
        elif "\t" in content.text:
            blocks.append(Block("row", content, number, number, page=first.page))
        elif _is_heading(group, body):
            blocks.append(
                Block("heading", content, number, number, sizes.index(round(first.size)) + 1, page=first.page)
            )
        else:
            blocks.append(
                Block(
                    "paragraph",
                    Styled.of(content.text, BOLD) if _is_display(group, body) else content,
                    number,
                    number,
                    page=first.page,
                )
            )
    return blocks + [
        Block("markup", run.content, at, at, page=run.page) for at, run in enumerate(furniture, len(blocks) + 1)
    ]


def _body_type(lines: Sequence[Line]) -> _Type:
    sizes, fonts = Counter[float](), Counter[str]()
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    for run in (line.run for line in lines):
        sizes[run.size] += len(run.content)
        fonts[run.font] += len(run.content)
    for before, line in pairwise(lines):
        # Only a line that goes on with a sentence is sure to be in the same paragraph.
        if (
            before.run.size == line.run.size
            and line.run.content.text[0].islower()
            and 0 < line.run.y - before.run.y < 2.5 * line.run.size
        ):
            steps[line.run.size][round(line.run.y - before.run.y, 1)] += 1
    leading = {size: counts.most_common(1)[0][0] for size, counts in steps.items()}
    return _Type(max(sizes, key=sizes.__getitem__, default=0), max(fonts, key=fonts.__getitem__, default=""), leading)


def _goes_on(group: Sequence[Line], line: Line, body: _Type) -> bool:
    before = group[-1]
    last, run = before.run, line.run
    if before.cell != line.cell or line.cell == "question":
        return before.cell == line.cell
    if "\t" in last.content.text + run.content.text:
        return False
    if abs(last.size - run.size) > 0.1 * run.size or _OPENS.match(run.content.text):
        return False
    has_ended, in_sentence = bool(_ENDS.search(last.content.text[-12:])), run.content.text[0].islower()
    # The next word would have fitted, so the writer ended the line.
    word = (run.right - run.left) * (len(run.content.text.split(" ", 1)[0]) + 2) / len(run.content)
    is_full = last.right + word >= before.margin - run.size
    same_style = _style_at(last.content, -1) == _style_at(run.content, 0)
    if (last.page, before.column) != (run.page, line.column):
        return not has_ended and (
            in_sentence
            or last.content.text[-1] == ","
            or (is_full and same_style and not _NUMBERED.match(run.content.text))
        )
    if run.y - last.y > _LOOSER * body.leading.get(run.size, 1.25 * run.size):
        return False
    if in_sentence or run.size > body.size * _LARGER:
        return True
    if _NUMBERED.match(run.content.text) and (has_ended or not is_full or not same_style):
        return False
    if has_ended and not same_style and _style_at(run.content, 0) & BOLD:
        return False
    stands_out = all(other.run.content.is_all(BOLD) for other in group) or _is_display(group, body)
    if not same_style and (has_ended or stands_out) and any(last.content.is_all(style) for style in (BOLD, ITALIC)):
        return False
    return (is_full or not has_ended) and not _is_display(group, body) and (is_full or same_style)


def _style_at(content: Styled, end: int) -> int:
    """Of the first or last letter, since punctuation may be set either way."""
    letters = [at for at, character in enumerate(content.text) if character.isalnum()]
    return content.styles[letters[end]] if letters else 0


def _is_heading(group: Sequence[Line], body: _Type) -> bool:
    text = " ".join(line.run.content.text for line in group)
    is_large = group[0].run.size > body.size * _LARGER
    return is_large and not group[0].cell and len(text) < 120 and bool(_NAME.search(text))


def _is_display(group: Sequence[Line], body: _Type) -> bool:
    """A short line in another family of type stands out as bold does."""
    run = group[0].run
    is_short = len(group) == 1 and run.content.text.count(" ") < 8 and not _ENDS.search(run.content.text)
    return is_short and run.font[:4] != body.font[:4] and run.size >= body.size and not any(run.content.styles)
