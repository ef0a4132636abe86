"""Rules that set aside what belongs to the printed page and not to any ruling."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block
from kb.parse.profile import Profile
from kb.parse.vocabulary import HEADING_NUMBER
from kb.text.sentences import is_finished
from kb.text.styled import Styled

_ORNAMENTS = frozenset("|-=_*#~ \t⚜❦❧◆◇❖✦✧⁂—–")
_TRAILING_PIPE = re.compile(r" ?\|$")
_FORMULA = re.compile(r"\$(?=\S)([^$]{1,400})(?<=\S)\$")
_ARITHMETIC = re.compile(r"[\d\s+\-*/x()]+=[\d\s\-]+")
_LATEX_SIGNS = {r"\bullet": "•", r"\times": "×", r"\leq": "≤", r"\geq": "≥", "\\ ": ""}


def markup(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Rules, fences, ornaments, and the pipes left behind by a table that was only there for layout."""
    for block in blocks:
        if block.kind != "markup" and any(c not in _ORNAMENTS for c in block.text):
            yield block


def running_headers(blocks: list[Block], profile: Profile) -> Iterator[Block]:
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


def conversion_residue(blocks: list[Block], profile: Profile) -> Iterator[Block]:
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
