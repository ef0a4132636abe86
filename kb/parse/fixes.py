"""Apply an editor's fixes to the outline. A fix with `same_style` applies to every line in the same style."""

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
_TEXT_KINDS = ("paragraph", "item")


def outline_fixes(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    style_fixes = [(_style(b, profile), b.kind, fix) for b in blocks for fix in b.fixes if fix.same_style]
    fixed = list(_with_style_fixes(blocks, style_fixes, profile)) if style_fixes else blocks
    demoted_name: Block | None = None  # a run-in heading that is being joined back onto its paragraph
    for at, block in enumerate(fixed):
        if demoted_name:
            block = replace(block, content=Styled.join([demoted_name.content, Styled.of(" "), block.content]))
            demoted_name = None
        level = block.fixed("level")
        if level == "none" and block.kind == "heading":
            following = fixed[at + 1 : at + 2]
            if following and following[0].line == block.line and following[0].kind in _TEXT_KINDS:
                demoted_name = block
            else:
                yield replace(block, kind="paragraph", level=0, found_as="")
        elif level.isdecimal() and block.kind != "heading":
            yield from _as_heading(block)
        elif block.kind == "answer" and at and fixed[at - 1].fixed("level").isdecimal():
            yield replace(block, kind="paragraph")
        else:
            yield block


def _with_style_fixes(
    blocks: Sequence[Block], style_fixes: Sequence[tuple[Style | None, str, OutlineFix]], profile: Profile
) -> Iterator[Block]:
    """Copy each `same_style` fix to the blocks in its style. The later fix wins, so one line can be exempted."""
    for before, block in zip([None, *blocks], blocks, strict=False):
        # Skip the text after a run-in heading. It is not a line of its own, and as a heading it would replace that one.
        follows_name = before is not None and before.kind == "heading" and before.line == block.line
        style = None if follows_name and block.kind != "heading" else _style(block, profile)
        shared = [
            fix
            for fix_style, kind, fix in style_fixes
            if style and fix_style == style and block.kind in (kind, "heading", "paragraph")
        ]
        yield replace(block, fixes=tuple(sorted({*block.fixes, *shared}))) if shared else block


def _style(block: Block, profile: Profile) -> Style | None:
    """The style that a `same_style` fix compares. None for running text."""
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
    """The length of the bold, italic or labelled name that opens the block. 0 if there is none, or no text follows."""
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
