"""Rules that find the headings that the source does not mark as such."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block
from kb.parse.errata import TEXT_LABEL, is_instruction
from kb.parse.rules.lines import with_next
from kb.parse.vocabulary import BULLET, CALLOUT, HEADING_NUMBER, announces_errata, dangles, is_faq_label, is_finished
from kb.text.styled import BOLD, ITALIC, Styled

_LABEL = re.compile(r"(?P<name>[^\Wa-z\d][^:,;()“\"]{1,45}?) ?:(?: |$)")
# A bullet in a symbol font comes out of OCR as a letter or two.
_MISREAD_BULLET = re.compile(r"[A-Z]{1,2} ")
_LETTERS = re.compile(r"[^\W\d_](?:[^\W\d_]|\.[^\W\d_]|&A)")
_DATELINE = re.compile(r"(?:updated|published|revised|version|v)\b.{0,12}\d|v\d", re.IGNORECASE)
_DASH = re.compile(r"^[-–—] ")
_EXAMPLE_ENDING = re.compile(r" Example(?: \d)? ?:$")


def callouts(blocks: list[Block]) -> Iterator[Block]:
    """ "Examples:" introduces a passage even when it is set as a heading."""
    for block in blocks:
        is_callout = block.kind == "heading" and block.text.endswith((":", "!")) and CALLOUT.fullmatch(block.text)
        yield replace(block, kind="paragraph", level=0) if is_callout else block


def styled_headings(blocks: list[Block]) -> Iterator[Block]:
    """A short line that is all bold, or all italic."""
    for block, following in with_next(blocks):
        if block.kind not in ("paragraph", "item") or block.marker == "•" or not _may_be_name(block):
            yield block
        elif _is_bold_heading(block, following):
            yield _as_heading(block)
        elif name := _italic_heading(block, following):
            yield replace(_as_heading(replace(block, content=name)), found_as="italic")
        else:
            yield block


def _is_bold_heading(block: Block, following: Block | None) -> bool:
    if not block.content.is_all(BOLD) or _word_count(block) > 16:
        return False
    before_question = following is not None and following.kind == "question" and _word_count(block) <= 6
    return before_question or not block.text.endswith((".", "!", "?"))


def _italic_heading(block: Block, following: Block | None) -> Styled | None:
    bullet = _MISREAD_BULLET.match(block.text) if not block.content.styles[0] else None
    name = block.content[bullet.end() :] if bullet else block.content
    # Examples are italic too, but they run to sentences or go on in italics.
    is_name = name.is_all(ITALIC) and name.text.count(" ") < 12 and ". " not in name.text and not name.text[0].islower()
    introduces = following is not None and following.kind == "paragraph" and not following.content.is_all(ITALIC)
    return name if is_name and introduces else None


def run_in_headings(blocks: list[Block]) -> Iterator[Block]:
    """A bold or italic name that opens a paragraph, with a new sentence after it."""
    before = None
    for block in blocks:
        # Replacement text quotes the rulebook's own run-in heading.
        quoted = before is not None and before.kind != "heading" and is_instruction(before.text)
        end = _run_in_end(block) if block.kind == "paragraph" and not quoted else 0
        if end:
            name = replace(block, kind="heading", content=block.content[:end].strip(), end_line=block.line)
            yield replace(name, found_as="run-in" if block.content.styles[0] & BOLD else "italic")
            yield replace(block, content=block.content[end:].strip(": ").sub(_DASH, ""))
        else:
            yield block
        before = block


def _run_in_end(block: Block) -> int:
    if not block.text or not block.content.styles[0] or CALLOUT.match(block.text) or block.text[0].islower():
        return 0
    is_bold = block.content.styles[0] & BOLD
    end = block.content.lead(BOLD if is_bold else ITALIC)
    name, rest = block.text[:end], _DASH.sub("", block.text[end:].lstrip(": "))
    if example := _EXAMPLE_ENDING.search(name):
        return example.start()
    is_name = (0 if is_bold else 2) <= name.count(" ") < 7 and not name.endswith((".", "!", "?", ","))
    return end if is_name and rest[:1].isupper() else 0


def plain_headings(blocks: list[Block]) -> Iterator[Block]:
    """With no style to go by: a few words alone on a line, or "Name:" in a document that is laid out that way."""
    labels = _labels(blocks)
    before, quoting, answering = None, False, False
    for block, following in with_next(blocks):
        free = not quoting and block.kind in ("paragraph", "item") and block.marker != "•"
        label = _LABEL.match(block.text) if free else None
        is_lone_label = label and label.end() == len(block.text) and not CALLOUT.match(block.text)
        heads_questions = is_lone_label and following and following.kind == "question"
        if heads_questions or (free and _is_bare_heading(block, before, following)):
            found = [_as_heading(block)]
        elif label and label["name"] in labels and not answering:
            name = replace(block, kind="heading", content=block.content[: label.end("name")], end_line=block.line)
            found = [name, replace(block, content=block.content[label.end() :])]
        else:
            found = [block]
        for before in (piece for piece in found if piece.text or piece is block):
            yield before
            answering = before.kind != "heading" and (answering or before.kind == "question")
            quoting = _is_quoting(before, quoting)


def _is_quoting(block: Block, was_quoting: bool) -> bool:
    """Replacement text has headings of its own, and its closing quotation mark is often lost."""
    if TEXT_LABEL.match(block.text):
        return not was_quoting  # nothing marks the end of the second text
    return block.kind not in ("heading", "question", "source") and (was_quoting or is_instruction(block.text))


def _labels(blocks: list[Block]) -> set[str]:
    """The names in "Name:" that are headings: only where they outnumber real ones, and never one that recurs."""
    matches = (_LABEL.match(b.text) for b in blocks if b.kind == "paragraph" and not CALLOUT.match(b.text))
    names = Counter(match["name"] for match in matches if match and match["name"].count(" ") < 7)
    once = {name for name, count in names.items() if count == 1 and not is_instruction(name + ":")}
    return once if len(once) > max(1, sum(block.kind == "heading" for block in blocks)) else set()


def _is_bare_heading(block: Block, before: Block | None, following: Block | None) -> bool:
    if following is None or not block.text or BULLET.search(block.text) or not _may_be_name(block):
        return False
    if before is not None and before.kind == "heading" and before.line == block.line and not is_faq_label(block.text):
        return False
    if (
        block.text[0] == "["
        or _DATELINE.match(block.text)
        or (before is not None and TEXT_LABEL.fullmatch(before.text))
    ):
        return False
    if following.kind == "heading" and announces_errata(block.text):
        return _word_count(block) <= 8 and not block.text.endswith(".")
    if is_finished(block.text) or dangles(block.text) or ":" in block.text or _word_count(block) > 5:
        return False
    is_listed = block.kind == "item" and any(b is not None and b.kind == "item" for b in (before, following))
    after_an_end = before is None or before.kind == "heading" or (is_finished(before.text) and before.text[-1] != ":")
    opens_text = following.kind in ("question", "item", "heading") or not following.text[:1].islower()
    return is_faq_label(block.text) or (after_an_end and opens_text and not is_listed and following.kind != "answer")


def _may_be_name(block: Block) -> bool:
    return bool(_LETTERS.search(block.text)) and not CALLOUT.match(block.text) and not TEXT_LABEL.match(block.text)


def _as_heading(block: Block) -> Block:
    numbered = Styled.join([Styled.of(f"{block.marker} "), block.content]).strip()
    return replace(
        block,
        kind="heading",
        marker="",
        level=0,
        content=numbered if HEADING_NUMBER.match(numbered.text) else block.content,
    )


def _word_count(block: Block) -> int:
    return block.text.count(" ") + 1
