"""Rules for the reference matter at the back of a document: its index and its abbreviations."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block
from kb.parse.profile import Profile
from kb.parse.vocabulary import GLOSSARY_TERM
from kb.text import page_refs
from kb.text.normalise import words

_PAGES = r"\d{1,4}(?:[-–] ?\d{1,4})?"
# A term's pages, which the next term or the end of the text follows.
INDEX_PAGES = re.compile(rf", (?P<numbers>{_PAGES}(?:, {_PAGES})*)(?= [^\Wa-z\d]|$)")
# An index's letter heading. Between dashes any character counts, since OCR turns I and O into a bar and a zero.
_LETTER = re.compile(r"[-–] ?\S ?[-–]|[A-Z]")


def index(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Under a title with the word "index", make a block of each term and its pages, and drop the letter headings."""
    inside = False
    for position, block in enumerate(blocks):
        if inside and _LETTER.fullmatch(block.text):
            continue
        if inside and _lists_terms(block):
            yield from _terms(block)
            continue
        inside = len(block.text) < 80 and "index" in words(block.text) and not page_refs.IN_TEXT.search(block.text)
        inside = inside and any(map(_lists_terms, blocks[position + 1 : position + 4]))
        yield replace(block, kind="heading", found_as="part") if inside else block


def _lists_terms(block: Block) -> bool:
    return block.kind in ("paragraph", "item") and block.text[-1:].isdigit() and bool(INDEX_PAGES.search(block.text))


def _terms(block: Block) -> Iterator[Block]:
    start = 0
    for match in INDEX_PAGES.finditer(block.text):
        yield Block("index", block.content[start : match.end()].strip(), block.line, block.end_line)
        start = match.end()
    if rest := block.content[start:].strip():
        yield replace(block, content=rest)


def abbreviations(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Mark two or more neighbouring lines such as "MV = Movement" as terms."""
    defines = [block.kind in ("paragraph", "item") and bool(GLOSSARY_TERM.fullmatch(block.text)) for block in blocks]
    for position, block in enumerate(blocks):
        in_list = defines[position] and sum(defines[max(0, position - 1) : position + 2]) > 1
        yield replace(block, kind="term", marker="") if in_list else block
