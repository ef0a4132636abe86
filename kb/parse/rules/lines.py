"""Rules that turn lines into paragraphs, list items and table rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from kb.model import Block
from kb.parse.profile import Profile
from kb.parse.vocabulary import GLOSSARY_TERM, OPENS_SOURCE
from kb.text import page_refs
from kb.text.hyphens import Spelling
from kb.text.markers import BULLET, Markers
from kb.text.rule_numbers import rule_opening
from kb.text.sentences import dangles, is_finished
from kb.text.styled import BOLD, Styled

_NEARBY = 6  # lines
_WIDEST_WRAP = 132
_NARROWEST_WRAP = 36
_OPENING_PATTERNS = (OPENS_SOURCE, page_refs.OPENS_HEADING)
_LABEL = re.compile(r"[A-Z][^:.,;]{1,40}:(?: |$)")
_SPACED_BULLET = re.compile(rf"(?:^|(?<= )){BULLET.pattern}(?: |$)")
_NO_SPELLING = Spelling()
_LONGEST_STAT = 3  # letters
_HEADER = re.compile(r"[A-Z][A-Za-z]{0,11}(?: [A-Z][A-Za-z]{0,2}){3,14}")  # "Name M WS BS S"
_STAT = re.compile(r"[-+]?\d?[Dd]?\d{1,3}(?:\(\d+\))?[+\"”*]?|[-–*]")  # "4", "-1", "2D6", "3(4)", "4+", or a dash
_TAB = re.compile(r" ?\t+ ?")


def tables(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Make table rows of neighbouring lines that have short cells between tabs. Any other tab becomes a space."""

    def has_cells(block: Block) -> bool:
        if "\t" not in block.text or len(block.text) >= 120 or profile.markers.opens(block.text):
            return False
        return not (block.number or rule_opening(block.text) or any(o.match(block.text) for o in _OPENING_PATTERNS))

    for index, block in enumerate(blocks):
        if "\t" not in block.text or block.kind == "row":
            yield block
        elif has_cells(block) and sum(map(has_cells, blocks[max(0, index - 1) : index + 2])) > 1:
            yield replace(block, kind="row")
        else:
            yield replace(block, content=block.content.sub(_TAB, " "))


def lines_with_asides(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Make a table of two columns from three or more lines in a row that each have a value at their far end."""
    paired = {at for at, block in enumerate(blocks[1:]) if block.found_as == "aside"}
    rows = {at + step for at in paired if {at + 2, at + 4} <= paired for step in (0, 2, 4)}
    for at, block in enumerate(blocks):
        if at in rows:
            cells = Styled.join([block.content, Styled.of("\t"), blocks[at + 1].content])
            yield replace(block, kind="row", content=cells, end_line=blocks[at + 1].end_line)
        elif at - 1 not in rows:
            yield block


def stat_lines(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Make a table of lines such as "M WS BS S" over "4 3 3 3", whose cells are separated only by spaces."""
    width = 0  # the number of values in each row of the open table
    for block, following in with_next(blocks):
        cells = _stats(block, width) if width else None
        if cells is None and following and _HEADER.fullmatch(block.text) and block.kind == "paragraph":
            names = block.text.split()
            named = len(names[0]) > _LONGEST_STAT
            width = len(names) - named
            cells = names if named else ["", *names]
            cells = cells if _stats(following, width) else None
        width = width if cells else 0
        yield replace(block, kind="row", content=Styled.of("\t".join(cells))) if cells else block


def _stats(block: Block, width: int) -> list[str] | None:
    """A row's cells: a name, which may be empty, and then `width` values. None if the block is no such row."""
    found = block.text.split()
    name, values = found[:-width], found[-width:]
    is_row = len(values) == width and len(name) < 5 and all(_STAT.fullmatch(value) for value in values)
    return [" ".join(name), *values] if is_row and block.kind == "paragraph" else None


def wrapped_lines(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Join lines that were wrapped to fit a width, and keep the line breaks that the writer meant."""
    spelling = Spelling(block.text for block in blocks)
    # Measure the width from nearby lines only: text from a PDF has no blank lines, and columns of many widths.
    lengths = [len(block.text) for block in blocks]
    widths = {id(block): _width(blocks, lengths, at) for at, block in enumerate(blocks) if block.continues}

    def belongs(before: Block, line: Block) -> bool:
        return line.continues and _is_wrapped(before, line, widths[id(line)], profile.markers)

    return (join(lines, spelling) for lines in _groups(blocks, belongs))


def _width(blocks: list[Block], lengths: list[int], at: int) -> int:
    start = next(first for first in range(at, -1, -1) if not blocks[first].continues or first in (0, at - _NEARBY))
    end = next(
        last for last in range(at, len(blocks) + 1) if last in (len(blocks), at + _NEARBY) or not blocks[last].continues
    )
    return max(lengths[start:end])


def _is_wrapped(before: Block, line: Block, width: int, markers: Markers) -> bool:
    if {before.kind, line.kind} & {"heading", "row", "markup"} or before.line == line.line or before.text.endswith("|"):
        return False
    if line.number or markers.opens(line.text) or GLOSSARY_TERM.fullmatch(line.text) or BULLET.match(line.text):
        return False
    has_ended = is_finished(before.text) or before.text.endswith((", or", ", and", "; or", "; and"))
    if rule_opening(line.text) and (has_ended or len(before.text) < _NARROWEST_WRAP):
        return False
    if before.number and before.text.isupper():  # a title, or a number alone
        return line.text.isupper() or line.text[0].islower()
    # A new bold question starts a paragraph, even with no blank line before it.
    if (
        "?" in line.text[: line.content.lead(BOLD) + 1]
        and not before.content.styles[-1] & BOLD
        and line.content.styles[0] & BOLD
    ):
        return False
    if dangles(before.text) or line.text[0].islower():
        return True
    if is_finished(before.text) and (_LABEL.match(line.text) or any(o.match(line.text) for o in _OPENING_PATTERNS)):
        return False
    # Allow more slack in styled text, whose markup took up room in the source line.
    was_full = len(before.text) + len(line.text.split(" ", 1)[0]) + (12 if any(before.content.styles) else 2) >= width
    is_heading = before.content.is_all(BOLD) and not line.content.is_all(BOLD)
    return was_full and _NARROWEST_WRAP <= width <= _WIDEST_WRAP and not is_heading


def cut_sentences(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Rejoin a sentence that a page or column break split with a blank line."""
    return (join(group) for group in _groups(blocks, _is_cut))


def _is_cut(before: Block, block: Block) -> bool:
    if before.kind not in ("paragraph", "item", "question", "answer", "rule") or block.kind != "paragraph":
        return False
    if before.text and (block.number or rule_opening(block.text)):
        return False
    goes_on = block.text[0].islower() and not block.continues and not before.text.endswith((".", "!", "?", ":", ";"))
    return not before.text or goes_on or dangles(before.text) or BULLET.fullmatch(before.text[-1]) is not None


def inline_bullets(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Split a list that was run into one paragraph at its bullet signs."""
    for block in blocks:
        signs = list(_SPACED_BULLET.finditer(block.text)) if block.kind not in ("heading", "row", "index") else []
        if not signs or signs[0].start() or block.kind in ("question", "answer"):
            yield replace(block, content=block.content[: signs[0].start()].strip()) if signs else block
        for sign, following in pairwise([*signs, None]):
            if sign and (content := block.content[sign.end() : following.start() if following else None].strip()):
                yield Block("item", content, block.line, block.end_line, block.level, "•")


def join(blocks: Sequence[Block], spelling: Spelling = _NO_SPELLING) -> Block:
    if len(blocks) == 1:
        return blocks[0]
    return replace(
        blocks[0], content=spelling.rejoined([block.content for block in blocks]), end_line=blocks[-1].end_line
    )


def _groups(blocks: list[Block], belongs: Callable[[Block, Block], bool]) -> list[list[Block]]:
    groups: list[list[Block]] = []
    for block in blocks:
        if groups and belongs(groups[-1][-1], block):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def with_next(blocks: list[Block]) -> Iterator[tuple[Block, Block | None]]:
    return zip(blocks, [*blocks[1:], None], strict=False)
