"""Rules that turn lines into paragraphs, list items and table rows."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from kb.model import Block
from kb.parse.vocabulary import (
    BULLET,
    GLOSSARY_TERM,
    OPENS_ANSWER,
    OPENS_QUESTION,
    OPENS_RULE,
    OPENS_SOURCE,
    dangles,
    is_finished,
)
from kb.text import page_refs
from kb.text.styled import BOLD, rejoined, whole_words

_NEARBY = 6  # lines
_WIDEST_WRAP = 132
_NARROWEST_WRAP = 36
_OPENERS = (OPENS_QUESTION, OPENS_ANSWER, OPENS_SOURCE, OPENS_RULE, page_refs.OPENS_HEADING)
_LABEL = re.compile(r"[A-Z][^:.,;]{1,40}:(?: |$)")
_SPACED_BULLET = re.compile(rf"(?:^|(?<= )){BULLET.pattern}(?: |$)")
_TAB = re.compile(r" ?\t+ ?")


def tables(blocks: list[Block]) -> Iterator[Block]:
    """Neighbouring lines with short cells between tabs are rows. Any other tab is a space."""

    def has_cells(block: Block) -> bool:
        return "\t" in block.text and len(block.text) < 120 and not any(o.match(block.text) for o in _OPENERS)

    for index, block in enumerate(blocks):
        if "\t" not in block.text or block.kind == "row":
            yield block
        elif has_cells(block) and sum(map(has_cells, blocks[max(0, index - 1) : index + 2])) > 1:
            yield replace(block, kind="row")
        else:
            yield replace(block, content=block.content.sub(_TAB, " "))


def wrapped_lines(blocks: list[Block]) -> Iterator[Block]:
    """Join the lines that an editor wrapped, and keep apart those that the writer did."""
    vocabulary = whole_words(block.text for block in blocks) if any(block.continues for block in blocks) else set()
    # The width of the lines nearby: text taken from a PDF has no blank lines, and columns of many widths.
    lengths = [len(block.text) for block in blocks]
    widths = {id(block): _width(blocks, lengths, at) for at, block in enumerate(blocks) if block.continues}
    for lines in _groups(blocks, lambda before, line: line.continues and _is_wrapped(before, line, widths[id(line)])):
        yield join(lines, vocabulary)


def _width(blocks: list[Block], lengths: list[int], at: int) -> int:
    start = next(first for first in range(at, -1, -1) if not blocks[first].continues or first in (0, at - _NEARBY))
    end = next(
        last for last in range(at, len(blocks) + 1) if last in (len(blocks), at + _NEARBY) or not blocks[last].continues
    )
    return max(lengths[start:end])


def _is_wrapped(before: Block, line: Block, width: int) -> bool:
    if {before.kind, line.kind} & {"heading", "row", "markup"} or before.line == line.line or before.text.endswith("|"):
        return False
    if OPENS_QUESTION.match(line.text) or OPENS_ANSWER.match(line.text) or GLOSSARY_TERM.fullmatch(line.text):
        return False
    if BULLET.match(line.text) or (OPENS_RULE.match(line.text) and len(before.text) < _NARROWEST_WRAP):
        return False
    # The next bold question, with no blank line before it.
    if (
        "?" in line.text[: line.content.lead(BOLD) + 1]
        and not before.content.styles[-1] & BOLD
        and line.content.styles[0] & BOLD
    ):
        return False
    if dangles(before.text) or line.text[0].islower():
        return True
    if is_finished(before.text) and (_LABEL.match(line.text) or any(o.match(line.text) for o in _OPENERS)):
        return False
    # Markup took up room that we no longer see, hence the slack.
    was_full = len(before.text) + len(line.text.split(" ", 1)[0]) + (12 if any(before.content.styles) else 2) >= width
    is_heading = before.content.is_all(BOLD) and not line.content.is_all(BOLD)
    return was_full and _NARROWEST_WRAP <= width <= _WIDEST_WRAP and not is_heading


def cut_sentences(blocks: list[Block]) -> Iterator[Block]:
    """A page or column break leaves a blank line in the middle of a sentence."""
    return (join(group) for group in _groups(blocks, _is_cut))


def _is_cut(before: Block, block: Block) -> bool:
    if before.kind not in ("paragraph", "item", "question", "answer", "rule") or block.kind != "paragraph":
        return False
    goes_on = block.text[0].islower() and not block.continues and not before.text.endswith((".", "!", "?", ":", ";"))
    return not before.text or goes_on or dangles(before.text) or BULLET.fullmatch(before.text[-1]) is not None


def inline_bullets(blocks: list[Block]) -> Iterator[Block]:
    """A list that was run into one paragraph still has its bullet signs."""
    for block in blocks:
        signs = list(_SPACED_BULLET.finditer(block.text)) if block.kind not in ("heading", "row", "index") else []
        if not signs or signs[0].start() or block.kind in ("question", "answer"):
            yield replace(block, content=block.content[: signs[0].start()].strip()) if signs else block
        for sign, following in pairwise([*signs, None]):
            if sign and (content := block.content[sign.end() : following.start() if following else None].strip()):
                yield Block("item", content, block.line, block.end_line, block.level, "•")


def join(blocks: Sequence[Block], vocabulary: Collection[str] = ()) -> Block:
    if len(blocks) == 1:
        return blocks[0]
    return replace(
        blocks[0], content=rejoined([block.content for block in blocks], vocabulary), end_line=blocks[-1].end_line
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
