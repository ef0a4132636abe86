"""Rules for questions that have no marker: bold, italic, numbered, set as headings, or only ending in "?"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block
from kb.parse.profile import Profile, WayOfAsking
from kb.parse.rules.lines import with_next
from kb.parse.rules.marked_questions import as_answer, as_question
from kb.parse.vocabulary import CALLOUT
from kb.text.styled import BOLD, ITALIC

_NUMBER = re.compile(r"\(?\d{1,3}[a-z]?[.:)]{1,2} +")
_ENDS_ASKING = re.compile(r"\?[\"'”’»)]?(?: ?\([^()]{0,120}\))?$")  # a quotation mark or a bracketed remark may follow
_YES_OR_NO = "Yes|No|Oui|Non|Ja|Nein"
_INLINE_ANSWER = re.compile(rf"\? (?=(?:{_YES_OR_NO})[.,!])")
_BARE_ANSWER = re.compile(rf"(?:{_YES_OR_NO})[.,!][^?]*$")
_VERDICT = re.compile(rf"(?:{_YES_OR_NO}|Sí)[.,!]")
_QUALIFIES = re.compile(r"(?:But|However|Unless|Except|Only|Otherwise|Provided|Yes|No)\b")
_DASH = re.compile(r" ?[-–—:] ")
_STYLES: dict[WayOfAsking, int] = {"bold": BOLD, "italic": ITALIC}


def questions_by_style(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Mark the questions that are in one of the profile's `ways_of_asking`, and the answers after them."""
    used = profile.ways_of_asking
    has_asked = was_numbered = False
    asking: WayOfAsking | None = None  # the style of the question that is waiting for its answer
    for block, following in with_next(blocks):
        way = way_of_asking(block, profile)
        # A question that has lost its style is still recognised by the Yes or No after it.
        is_answered = has_asked and not asking and way == "plain" and following and _VERDICT.match(following.text)
        # Italic sentences are mostly examples and notes, except in the midst of the questions.
        may_ask = used[0] != "italic" or (has_asked and not CALLOUT.match(block.text))
        if way not in used and not is_answered:
            way = _asks_without_mark(block, used[0], profile) if may_ask else None
        has_asked = bool(way) or (has_asked and block.kind != "heading")
        if (
            asking is not None
            and asking in _STYLES
            and block.kind == "paragraph"
            and block.content.is_all(_STYLES[asking])
            and not (_is_numbered(block) and was_numbered)
            and not _BARE_ANSWER.match(block.text)
        ):
            yield block  # a question of several paragraphs, or with numbered parts
        elif way and not (asking and way not in (asking, "heading") and not _is_numbered(block)):
            pieces, was_numbered = list(_split(block, way)), _is_numbered(block)
            asking = way if len(pieces) == 1 else None
            yield from pieces
        elif asking and block.kind in ("paragraph", "item", "row"):
            asking = None
            yield from as_answer(block)
        else:
            asking = None
            if "numbered" in used and _is_numbered(block):
                # A numbered item that asks nothing still begins a new entry.
                yield replace(block, kind="break", content=block.content[:0], found_as="style")
            yield block


def way_of_asking(block: Block, profile: Profile) -> WayOfAsking | None:
    if "?" not in block.text or block.kind not in ("paragraph", "item", "heading"):
        return None
    if _is_set_as_heading(block, profile):
        return "heading"
    for name, style in _STYLES.items():
        if not style & profile.body.emphasis and "?" in block.text[: _styled_end(block, style)]:
            return name
    if _is_numbered(block):
        return "numbered"
    return "plain" if _ENDS_ASKING.search(block.text[-130:]) or _INLINE_ANSWER.search(block.text) else None


def _is_set_as_heading(block: Block, profile: Profile) -> bool:
    return block.kind == "heading" or (block.kind == "paragraph" and profile.body.size(block) > 0)


def _styled_end(block: Block, style: int) -> int:
    """Where the opening run of this style ends. It may follow a plain number, and pass over a plain icon or name."""
    start = number.end() if (number := _NUMBER.match(block.text)) else 0
    styled = sum(bool(flags & style) for flags in block.content.styles[start:])
    if styled > 0.75 * (len(block.text) - start) and block.content.styles[-1] & style:
        return len(block.text)
    end = start + block.content[start:].lead(style)
    # "**Item 13** - **Does it stack?**" is one question.
    if start < end and "?" not in block.text[:end] and (dash := _DASH.match(block.text, end)):
        end = dash.end() + more if (more := block.content[dash.end() :].lead(style)) else end
    return end + (block.text[end : end + 1] == "?") if end > start else 0


def _asks_without_mark(block: Block, usual: WayOfAsking, profile: Profile) -> WayOfAsking | None:
    """Accept a whole sentence in the questions' style though it has no "?", such as "Please explain how it works"."""
    is_sentence = block.text.count(" ") >= 5 and block.text.rstrip('"”’)').endswith((".", ":", "!"))
    is_sentence = is_sentence and not _QUALIFIES.match(block.text)
    is_styled = usual in _STYLES and block.kind == "paragraph" and block.content.is_all(_STYLES[usual])
    return usual if is_sentence and (is_styled or (usual == "heading" and _is_set_as_heading(block, profile))) else None


def _is_numbered(block: Block) -> bool:
    return (block.marker[:1].isdigit() and block.level <= 1) or (not block.marker and bool(_NUMBER.match(block.text)))


def _split(block: Block, way: WayOfAsking) -> Iterator[Block]:
    """The question without its number, and the answer if it is on the same line."""
    start = number.end() if (number := _NUMBER.match(block.text)) else 0
    inline = _INLINE_ANSWER.search(block.text) if way != "heading" else None
    if way in _STYLES:
        end = _styled_end(block, _STYLES[way])
    elif inline:
        end = inline.start() + 1
    else:
        end = len(block.text)
    rest = block.content[end:].strip().strip("-–:").strip()
    is_remark = rest.text.startswith("(") and _ENDS_ASKING.search(f"? {rest.text}")
    has_answer = any(map(str.isalnum, rest.text)) and not is_remark
    # kept, so that the outline can close the headings it outranks
    level = block.level if block.kind == "heading" else 0
    yield replace(as_question(block, start, end if has_answer else len(block.text), level), found_as="style")
    if has_answer:
        yield replace(block, kind="answer", content=rest, marker="", level=0)
