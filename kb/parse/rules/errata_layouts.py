"""Rules that find where each erratum begins, in the layouts that errata sheets use."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block
from kb.parse.errata import HEADING_VERB, TEXT_LABEL, sounds_like_erratum
from kb.parse.rules.lines import with_next
from kb.parse.vocabulary import announces_errata, is_finished
from kb.text import page_refs
from kb.text.styled import BOLD

_NAME_AND_PAGE = re.compile(rf"[^():]{{2,70}} \((?:pages?|pp?|S)\.? ?{page_refs.NUMBERS}\)(?= ?[:–-] )", re.IGNORECASE)
_NAME = re.compile(r"[^:“\"«]{2,60}:(?= )")


def page_headings(blocks: list[Block]) -> Iterator[Block]:
    """ "PG. 14, SIZE" alone on a line; or run in, as "Page 14: Size: Add..." and "Size (p. 14): add..."."""
    for before, block in zip([None, *blocks], blocks, strict=False):
        is_announced = before and before.kind == "answer" and before.text.endswith(":")
        end = _heading_end(block) if block.kind in ("paragraph", "item") and not is_announced else 0
        if not end:
            yield block
            continue
        yield replace(block, kind="heading", content=block.content[:end], marker="", level=0)
        if rest := block.content[end:].strip(" :–-"):
            yield replace(block, kind="paragraph", content=rest, marker="")


def _heading_end(block: Block) -> int:
    if not (opening := page_refs.OPENS_HEADING.match(block.text)):
        named = _NAME_AND_PAGE.match(block.text)
        return named.end() if named else 0
    rest = block.text[opening.end() :]
    if block.content.is_all(BOLD) or (HEADING_VERB.match(rest) and rest.isupper()):
        return len(block.text)
    if (bold := block.content.lead(BOLD)) > opening.end():
        return bold
    name = _NAME.match(rest)
    if name and not sounds_like_erratum(rest[: name.end()]):
        return opening.end() + name.end()
    is_name = rest.count(" ") < 10 and (rest.isupper() or HEADING_VERB.fullmatch(rest) or not sounds_like_erratum(rest))
    return (
        len(block.text) if is_name and (rest.isupper() or not rest.endswith(".") or rest.istitle()) else opening.end()
    )


def old_and_new_text(blocks: list[Block]) -> Iterator[Block]:
    """A card's name, then its new and its old text, each under a label. Neither text has headings of its own."""
    opened: set[str] = set()
    for block, following in with_next(blocks):
        label = TEXT_LABEL.match(following.text) if following else None
        is_name = block.kind == "paragraph" and block.text.count(" ") < 8 and any(map(str.isalpha, block.text))
        if own := TEXT_LABEL.match(block.text):
            opened.add(str(own.lastgroup))
        if (
            label
            and is_name
            and not own
            and len(opened) != 1
            and (not is_finished(block.text) or block.text.endswith("!"))
        ):
            block = replace(block, kind="heading")
        elif own and block.kind == "heading":
            block = replace(block, kind="paragraph", level=0)
        opened = set() if block.kind == "heading" else opened
        # An arrow between the two texts says nothing.
        if not (label and not any(map(str.isalnum, block.text))):
            yield block


def listed_errata(blocks: list[Block]) -> Iterator[Block]:
    """Straight under an errata heading, each item of the outermost list is an erratum."""
    inside = False
    for block in blocks:
        if block.kind == "heading":
            inside = announces_errata(block.text) and not page_refs.IN_TEXT.search(block.text)
        elif inside and block.kind == "item" and block.level <= 1:
            yield replace(block, kind="break", content=block.content[:0], marker="")
        yield block
