"""Rules that set aside what belongs to the printed page and not to any ruling."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block
from kb.parse.vocabulary import HEADING_NUMBER, is_finished
from kb.text.styled import Styled

_LEADER = re.compile(r"\.{4}\s{0,9}\d{0,4}$")
_CONTENTS = re.compile(r"(?:table of )?contents:?", re.IGNORECASE)
_TRAILING_PIPE = re.compile(r" ?\|$")
_FORMULA = re.compile(r"\$(?=\S)([^$]{1,400})(?<=\S)\$")
_ARITHMETIC = re.compile(r"[\d\s+\-*/x()]+=[\d\s\-]+")
_LATEX_SIGNS = {r"\bullet": "•", r"\times": "×", r"\leq": "≤", r"\geq": "≥", "\\ ": ""}


def markup(blocks: list[Block]) -> Iterator[Block]:
    """Rules, fences, and the pipes left behind by a table that was only there for layout."""
    for block in blocks:
        if block.kind != "markup" and block.text.strip("|-=_*#~ \t"):
            yield block


def table_of_contents(blocks: list[Block]) -> Iterator[Block]:
    """Three or more lines with dot leaders, with at most two wrapped lines between any two."""
    runs: list[list[int]] = []
    for index, block in enumerate(blocks):
        if _LEADER.search(block.text[-20:]):
            if not runs or index - runs[-1][-1] > 3:
                runs.append([])
            runs[-1].append(index)
    listed = [run for run in runs if sum(blocks[index].text[-1].isdigit() for index in run) >= 3]
    contents = {index for run in listed for index in range(run[0], run[-1] + 1)}
    return (block for index, block in enumerate(blocks) if index not in contents)


def contents_list(blocks: list[Block]) -> Iterator[Block]:
    """Under "Contents", short lines with no page numbers, up to where the first of them comes again."""
    start = next((at for at, block in enumerate(blocks[:-1]) if _CONTENTS.fullmatch(block.text)), len(blocks))
    for at in range(start + 2, len(blocks)):
        if blocks[at].text == blocks[start + 1].text:
            return iter([*blocks[:start], *blocks[at:]])
        if blocks[at].text.count(" ") > 11:
            break
    return iter(blocks)


def running_headers(blocks: list[Block]) -> Iterator[Block]:
    """A header printed at the top of a page lands in the middle of a sentence."""
    seen = Counter(block.text for block in blocks)
    for index, block in enumerate(blocks):
        before, after = blocks[index - 1 : index], blocks[index + 1 : index + 2]
        interrupts = before and after and _is_cut(before[0]) and after[0].text[0].islower()
        looks_like_header = block.text.isupper() or (block.kind == "heading" and seen[block.text] > 1)
        if not (interrupts and looks_like_header and not block.continues and not HEADING_NUMBER.match(block.text)):
            yield block


def _is_cut(block: Block) -> bool:
    return block.kind != "heading" and block.text.count(" ") > 8 and not is_finished(block.text)


def conversion_residue(blocks: list[Block]) -> Iterator[Block]:
    """Converters take sums and italics for LaTeX, and leave the edge of a table cell at the end of a line."""
    for block in blocks:
        content = _without_latex(block.content) if "$" in block.text else block.content
        content = content.sub(_TRAILING_PIPE, "") if content.text.endswith("|") else content
        if content.text:
            yield block if content is block.content else replace(block, content=content)


def _without_latex(content: Styled) -> Styled:
    for match in reversed(list(_FORMULA.finditer(content.text))):
        inner = match[1]
        if "\\" in inner or _ARITHMETIC.fullmatch(inner):
            for command, sign in _LATEX_SIGNS.items():
                inner = inner.replace(command, sign)
            plain = Styled.of(inner, content.styles[match.start()])
            content = Styled.join([content[: match.start()], plain, content[match.end() :]])
    return content
