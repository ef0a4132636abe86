"""An editor's fixes to the outline. One that is made on a line may hold for every line that is set as it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kb.model import Block, OutlineFix
from kb.parse.outline import heading_style
from kb.parse.profile import Profile
from kb.parse.styles import Style
from kb.text.styled import BOLD, ITALIC, Styled

_LONGEST = 80  # characters of a line that may be a heading
_LABEL = re.compile(r"[^.:?!]{2,60}:(?= \S)")
_OF_TEXT = ("paragraph", "item")


def outline_fixes(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    wide = [(_style(b, profile), b.kind, fix) for b in blocks for fix in b.fixes if fix.same_style]
    fixed = list(_with_style_fixes(blocks, wide, profile)) if wide else blocks
    before: Block | None = None  # a run-in name that goes back to the start of its paragraph
    for at, block in enumerate(fixed):
        if before:
            block = replace(block, content=Styled.join([before.content, Styled.of(" "), block.content]))
            before = None
        level = block.fixed("level")
        if level == "none" and block.kind == "heading":
            following = fixed[at + 1 : at + 2]
            if following and following[0].line == block.line and following[0].kind in _OF_TEXT:
                before = block
            else:
                yield replace(block, kind="paragraph", level=0, found_as="")
        elif level.isdecimal() and block.kind != "heading":
            yield from _as_heading(block)
        elif block.kind == "answer" and at and fixed[at - 1].fixed("level").isdecimal():
            yield replace(block, kind="paragraph")
        else:
            yield block


def _with_style_fixes(
    blocks: Sequence[Block], wide: Sequence[tuple[Style | None, str, OutlineFix]], profile: Profile
) -> Iterator[Block]:
    """The later fix wins, so a line can be taken out of a fix for its whole style."""
    for before, block in zip([None, *blocks], blocks, strict=False):
        # The words after a run-in name are no line of their own. As a heading they would take that name's place.
        follows_name = before is not None and before.kind == "heading" and before.line == block.line
        style = None if follows_name and block.kind != "heading" else _style(block, profile)
        shared = [
            fix for own, kind, fix in wide if style and own == style and block.kind in (kind, "heading", "paragraph")
        ]
        yield replace(block, fixes=tuple(sorted({*block.fixes, *shared}))) if shared else block


def _style(block: Block, profile: Profile) -> Style | None:
    """None for running text."""
    if block.kind == "heading":
        style = heading_style(block, profile).family
        return Style(style.form) if style.form == "run-in" else style
    if _name_length(block):
        return Style("run-in" if block.content.styles[0] & (BOLD | ITALIC) else "label")
    if _is_line(block):
        return profile.body.style("line", block, len(block.text)).family
    return None


def _is_line(block: Block) -> bool:
    text = block.text
    return 0 < len(text) <= _LONGEST and not text[0].islower() and not text.endswith((".", ",", ";", "?", "!"))


def _name_length(block: Block) -> int:
    """Of a bold, italic or labelled opening that more text follows."""
    emphasis = block.content.styles[0] & (BOLD | ITALIC) if block.text else 0
    if not emphasis:
        label = _LABEL.match(block.text)
        return label.end() if label else 0
    end = next(
        (at for at, style in enumerate(block.content.styles) if not style & emphasis and block.text[at] != " "), 0
    )
    return end if end <= _LONGEST and block.text[end:].strip(" :.") else 0


def _as_heading(block: Block) -> Iterator[Block]:
    heading = replace(block, kind="heading", level=0, marker="", found_as="line")
    if end := _name_length(block):
        start = len(block.text) - len(block.text[end:].lstrip(" :.–—"))
        yield replace(
            heading, content=block.content[: len(block.text[:end].rstrip())], found_as="run-in", end_line=block.line
        )
        yield replace(block, kind="paragraph", content=block.content[start:], marker="", fixes=())
    elif block.marker[:1].isalnum():
        yield replace(heading, content=Styled.join([Styled.of(f"{block.marker} "), block.content]))
    else:
        yield heading
