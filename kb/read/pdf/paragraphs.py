"""Join lines into paragraphs, across columns and pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from kb.read.pdf.columns import Line
from kb.read.pdf.grids import TableRow
from kb.read.pdf.runs import Run
from kb.text import page_refs
from kb.text.markers import BULLET, KNOWN_MARKERS, LABEL
from kb.text.rule_numbers import rule_opening
from kb.text.sentences import dangles
from kb.text.styled import BOLD, ITALIC, Styled

_SENTENCE_END = re.compile(
    r"""(?<!\be\.g) (?<!\bi\.e) (?<!\bpp) (?<!\bp)   # not after an abbreviation
        [.!?:;] ["'”’») ]* $""",
    re.VERBOSE,
)
_DASH_OR_DECIMAL = re.compile(r"[-–] |\d{1,3}(?:\.\d{1,3})+[a-z]? ")  # such a rule may begin in lower case
_ASIDE = re.compile(r"[^()]{0,16}\d[^()]{0,16}|\w+:? \w+")  # a short text with a number, or two words
_LARGER = 1.12  # times the body's size, for display type
_LOOSER = 1.22  # times the usual distance between lines, for a new paragraph
_INDENT = 0.7  # times the type size
_LONGEST_ITEM = 6  # words on a line of a list that has neither bullets nor full stops
_MOST_INTERRUPTING = 8  # paragraphs of a box or caption, between the halves of a sentence

Paragraph = list[Line]


@dataclass(frozen=True)
class BodyLayout:
    """How the document's running text is set."""

    size: float
    face: str
    line_spacing: dict[float, float]  # by font size


def body_type(runs: Iterable[Run]) -> tuple[float, str]:
    """The commonest size and face."""
    counts = Counter[tuple[float, str]]()
    for run in runs:
        counts[run.size, run.face] += len(run.content)
    return max(counts, key=counts.__getitem__, default=(0, ""))


def line_spacing(lines: Sequence[Line]) -> dict[float, float]:
    """The usual distance between two baselines of a paragraph, by font size."""
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    for before, run in pairwise(line.run for line in lines):
        # Only a line that goes on with a sentence is sure to be in the same paragraph.
        if before.size == run.size and run.text[0].islower() and 0 < run.y - before.y < 2.5 * run.size:
            steps[run.size][round(run.y - before.y, 1)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def paragraphs(pieces: Iterable[Line | TableRow], body: BodyLayout) -> list[Paragraph | TableRow]:
    found: list[Paragraph | TableRow] = []
    for piece in chain.from_iterable(map(_split_off_aside, pieces)):
        if isinstance(piece, TableRow):
            found.append(piece)
        elif found and isinstance(found[-1], list) and _continues(found[-1], piece, body):
            found[-1].append(piece)
        elif (cut := _interrupted(found, piece, body)) is not None:
            # The box comes after the paragraph that it stands in, once that is whole.
            cut.append(piece)
            found.append(cut)
        else:
            found.append([piece])
    return list({id(paragraph): paragraph for paragraph in found}.values())


def _split_off_aside(piece: Line | TableRow) -> Sequence[Line | TableRow]:
    """Split "Fireball        Cost 5" into a title and an aside. A card's number in brackets stays in the title."""
    if isinstance(piece, TableRow) or piece.cell or not piece.run.content.styles[0] & BOLD:
        return [piece]
    run = piece.run
    gaps = [at for at, (before, word) in enumerate(pairwise(run.words), 1) if word.left - before.right > 3 * run.size]
    if len(gaps) != 1 or gaps[0] > _LONGEST_ITEM:
        return [piece]
    title, aside = run.of(run.words[: gaps[0]]), run.of(run.words[gaps[0] :])
    if not _ASIDE.fullmatch(aside.text) or not any(map(str.isalpha, title.text)):
        return [piece]
    return [replace(piece, run=title), replace(piece, run=aside, is_aside=True)]


def _interrupted(found: Sequence[Paragraph | TableRow], line: Line, body: BodyLayout) -> Paragraph | None:
    """The paragraph whose sentence this line finishes, if a caption, box or table came between them."""
    if not line.run.text[0].islower() or (line.run.size, line.run.face) != (body.size, body.face):
        return None
    for earlier in reversed(found[-_MOST_INTERRUPTING:]):
        if isinstance(earlier, list) and _is_alike(earlier[-1].run, line.run):
            is_cut = not _SENTENCE_END.search(earlier[-1].run.text) and _last_line_is_full(earlier, line)
            return earlier if is_cut and not _is_numbered(line.run.text) else None
    return None


def _is_alike(one: Run, other: Run) -> bool:
    return (one.size, one.face, _style_at(one.content, -1)) == (other.size, other.face, _style_at(other.content, 0))


def _continues(group: Paragraph, line: Line, body: BodyLayout) -> bool:
    before = group[-1]
    last, run = before.run, line.run
    if before.cell != line.cell or line.cell == "question":
        return before.cell == line.cell
    if before.is_aside or line.is_aside:
        return False
    if abs(last.size - run.size) > 0.1 * run.size or _opens_paragraph(group, line):
        return False
    is_display = run.size > body.size * _LARGER
    if before.column is not line.column or last.page != run.page:
        return not is_display and _crosses_columns(group, line)
    if run.y - last.y > _LOOSER * body.line_spacing.get(run.size, 1.25 * run.size):
        return False
    if is_display:
        return last.face == run.face
    if _font_ends_paragraph(group, line, body):
        return False
    if _SENTENCE_END.search(last.text):
        return run.text[0].islower() or (_last_line_is_full(group, line) and not _is_indented(group, line))
    is_long = len(last.words) > _LONGEST_ITEM and not last.content.is_all(BOLD)
    return is_long or _is_unfinished(last.text, run.text) or _last_line_is_full(group, line) or _is_one_title(last, run)


def _opens_paragraph(group: Paragraph, line: Line) -> bool:
    """Whether a line's bullet, label or number begins a paragraph. It may also be the next word of a sentence."""
    text, last = line.run.text, group[-1].run
    if BULLET.match(text.lstrip("‘“ ")):
        return True
    if not (LABEL.match(text) or _is_numbered(text) or page_refs.OPENS_HEADING.match(text)):
        return False
    is_next_item = last.text.endswith((", or", ", and", "; or", "; and")) and _is_numbered(text)
    if is_next_item or _SENTENCE_END.search(last.text) or (KNOWN_MARKERS.opens(text) and ":" in text[:12]):
        return True
    opened = sum(earlier.run.text.count("(") - earlier.run.text.count(")") for earlier in group[-2:])
    if opened > 0 or dangles(last.text) or (text[0].islower() and not _is_numbered(text)):
        return False
    return not _last_line_is_full(group, line) or _style_at(last.content, -1) != _style_at(line.run.content, 0)


def _is_numbered(text: str) -> bool:
    """Whether text opens with an item's or a rule's number. "J. Smith" is a name, and "(F12)" alone is a code."""
    found = rule_opening(text)
    is_initial = found is not None and found["number"].isalpha() and found["number"].isupper()
    return bool(found and found.end() < len(text) and not is_initial) or bool(_DASH_OR_DECIMAL.match(text))


def _crosses_columns(group: Paragraph, line: Line) -> bool:
    """Whether the paragraph continues with this line, which is in another column or on another page."""
    last, run = group[-1].run, line.run
    if _SENTENCE_END.search(last.text):
        return False
    same_style = _style_at(last.content, -1) == _style_at(run.content, 0)
    if _is_unfinished(last.text, run.text):
        return same_style or last.face == run.face
    return same_style and last.face == run.face and _last_line_is_full(group, line)


def _font_ends_paragraph(group: Paragraph, line: Line, body: BodyLayout) -> bool:
    """Whether a change of font shows that a title or a question ends here, or that the next one begins."""
    last, run = group[-1].run, line.run
    ending, opening = _style_at(last.content, -1), _style_at(run.content, 0)
    has_ended, is_full = bool(_SENTENCE_END.search(last.text)), _last_line_is_full(group, line)
    if run.text[0].islower() and (is_full or dangles(last.text) or len(group) > 1):
        return False
    if all(earlier.run.content.is_all(BOLD) for earlier in group) and not run.content.is_all(BOLD):
        lead = run.text[: run.content.lead(BOLD)]
        if (not lead and run.text[0] != "(") or last.text.isupper() or lead.endswith(":"):
            return True
        return not is_full and not _is_unfinished(last.text, run.text)
    if last.face != run.face or last.size != run.size:
        is_title = len(group) == 1 and last.face != body.face
        return has_ended or (len(last.words) <= _LONGEST_ITEM and (is_title or not is_full))
    if ending == opening:
        return False
    if has_ended and (opening & BOLD or last.content.is_all(ITALIC)):
        return True
    return not (is_full or _is_unfinished(last.text, run.text) or len(last.words) > _LONGEST_ITEM)


def _is_unfinished(text: str, following: str) -> bool:
    return following[0].islower() or following[0] in "(&" or text.endswith((",", "&", "/")) or dangles(text)


def _is_one_title(last: Run, run: Run) -> bool:
    """Whether two bold lines are one title. A centred title, or one in capitals, is broken wherever it looks best."""
    if not (last.content.is_all(BOLD) and run.content.is_all(BOLD)):
        return False
    is_centred = abs(last.left + last.right - run.left - run.right) < 2 and abs(last.left - run.left) > 1
    return is_centred or (last.text.isupper() and run.text.isupper())


def _last_line_is_full(group: Paragraph, line: Line) -> bool:
    """Whether the paragraph's last line was wrapped: the next word would not have fitted on it.

    Justified lines beside a picture are short, but end at the same place as their neighbours.
    """
    last, word = group[-1].run, line.run.words[0]
    if last.right + (word.right - word.left) + 1.5 * last.size >= group[-1].column.right:
        return True
    neighbours = [line.run, *(earlier.run for earlier in group[-2:-1])]
    return len(last.words) > 2 and any(abs(last.right - other.right) < 0.3 for other in neighbours)


def _is_indented(group: Paragraph, line: Line) -> bool:
    """Whether the line's indent begins a paragraph. A second line may lie left of the first, or hang under a bullet."""
    shift = line.run.left - group[-1].run.left
    if len(group) > 1:
        return abs(shift) > _INDENT * line.run.size
    opening = group[0].run.text
    return shift > _INDENT * line.run.size and not (BULLET.match(opening) or _is_numbered(opening))


def _style_at(content: Styled, end: int) -> int:
    """The style of the first (0) or last (-1) letter, since punctuation may be set either way."""
    places = range(len(content)) if end == 0 else range(len(content) - 1, -1, -1)
    return next((content.styles[at] for at in places if content.text[at].isalnum()), 0)
