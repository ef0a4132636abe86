"""Rules that remove or set apart page furniture: ornaments, running headers, sidebars and conversion leftovers."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block
from kb.parse.profile import Profile
from kb.parse.rules.lines import join
from kb.parse.vocabulary import HEADING_NUMBER
from kb.text.sentences import is_finished
from kb.text.styled import Styled

_ORNAMENTS = frozenset("|-=_*#~ \t⚜❦❧◆◇❖✦✧⁂—–")
_SMALL_PRINT = 0.9  # times the size of the running text
_TO_THE_TOP = re.compile(r"\W*(?:(?:back|return|go) to (?:the )?)?top\W{0,2}(?<!\.)", re.IGNORECASE)
_TRAILING_PIPE = re.compile(r" ?\|$")
_FORMULA = re.compile(r"\$(?=\S)([^$]{1,400})(?<=\S)\$")
_ARITHMETIC = re.compile(r"[\d\s+\-*/x()]+=[\d\s\-]+")
_LATEX_SIGNS = {r"\bullet": "•", r"\times": "×", r"\leq": "≤", r"\geq": "≥", "\\ ": ""}


def markup(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Drop horizontal lines, fences, ornaments, "back to top" links, and the pipes that a layout table left behind."""
    for block in blocks:
        is_link_to_top = len(block.content) < 20 and _TO_THE_TOP.fullmatch(block.text) and block.kind == "paragraph"
        if block.kind != "markup" and not is_link_to_top and any(c not in _ORNAMENTS for c in block.text):
            yield block


def unreadable_tables(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Move a scrambled table and its small print into the block before it, as `unread`. The ruling shows a picture."""
    kept: list[Block] = []
    in_box = False
    for block in blocks:
        is_small = in_box and (block.look is None or block.look.size < _SMALL_PRINT * profile.body.look.size)
        in_box = block.found_as == "scrambled" or is_small
        if in_box and kept and kept[-1].kind != "heading":
            kept[-1] = replace(kept[-1], unread=(*kept[-1].unread, block.text))
        elif in_box and kept:  # the table is all that is under its heading
            kept.append(replace(block, kind="paragraph", content=kept[-1].content, unread=(block.text,)))
        else:
            kept.append(block)
    return iter(kept)


def sidebars(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Make a sidebar, in white type on a dark box, an entry of its own after the rule that it stands beside."""
    box: list[Block] = []
    has_text = False  # white text straight after a heading is no sidebar, since the whole page may be dark
    for block in blocks:
        is_white = block.kind == "paragraph" and block.page and block.look and block.look.colour == "#ffffff"
        if is_white and has_text and profile.body.look.colour != "#ffffff":
            goes_on = box and not is_finished(box[-1].text)
            box.append(join([box.pop(), block]) if goes_on else block)
            continue
        if block.kind in ("heading", "question", "rule"):
            yield from _as_sidebar(box)
            box = []
        has_text = block.kind != "heading" and not is_white
        yield block
    yield from _as_sidebar(box)


def _as_sidebar(box: list[Block]) -> list[Block]:
    marked = [replace(block, found_as="sidebar") for block in box]
    return [replace(marked[0], kind="break", content=Styled()), *marked] if box else []


def running_headers(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Drop a page's running header where it has landed in the middle of a sentence."""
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
    """Remove what converters leave behind: LaTeX around sums and italics, and a table's bar at the end of a line."""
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
