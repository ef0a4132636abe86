"""Rules for a numbered rulebook: "702.21a", its titled sections, and its glossary."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block
from kb.parse.profile import Profile
from kb.parse.vocabulary import OPENS_RULE
from kb.text.sentences import is_finished
from kb.text.styled import Styled

_LETTERED = re.compile(r"\(?([a-z])[.)] +")
_GLOSSARY = re.compile(r"glossary(?: of terms)?|glossaire|glossar", re.IGNORECASE)


def numbered_rules(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Each numbered sentence is a rule, and a numbered title before some is their section."""
    numbered = {
        at: match
        for at, block in enumerate(blocks)
        if block.kind == "paragraph" and (match := OPENS_RULE.match(block.text)) and profile.body.size(block) <= 0
    }
    parent, letter = "", "a"  # the last rule's number, and the letter that its next sub-rule would have
    for at, block in enumerate(blocks):
        lettered = _LETTERED.match(block.text) if block.kind == "paragraph" else None
        if parent and letter == (lettered[1] if lettered else block.marker.strip(".)")):
            content = block.content[lettered.end() :] if lettered else block.content
            yield replace(block, kind="rule", content=content, marker=parent + letter, level=0)
            letter = chr(ord(letter) + 1)
            continue
        parent = "" if block.kind == "heading" else parent
        if match := numbered.get(at):
            parent, letter = match["number"] * match["number"][-1].isdigit(), "a"
            has_parts = at + 1 in numbered or any(_LETTERED.match(other.text) for other in blocks[at + 1 : at + 2])
            rule = replace(block, kind="rule", content=block.content[match.end() :], marker=match["number"])
            # "702.21. Ward" is a rule that others cite, and the heading of those below it.
            if _is_title(rule) and has_parts and parent:
                yield replace(block, kind="heading", found_as="line")
            yield rule
        elif _is_section(block) and (at + 1 in numbered or (at + 2 in numbered and _is_section(blocks[at + 1]))):
            content = Styled.of(f"{block.marker} {block.text}")
            yield replace(block, kind="heading", marker="", level=0, content=content, found_as="line")
        else:
            yield block


def _is_title(block: Block) -> bool:
    return block.text.count(" ") < 9 and (not is_finished(block.text) or block.text.endswith(")"))


def _is_section(block: Block) -> bool:
    return block.kind == "item" and block.marker[0].isdigit() and _is_title(block)


def glossary(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Under "Glossary", each term is a short line with its definition on the very next."""
    inside = False
    for at, block in enumerate(blocks):
        is_name = block.kind in ("paragraph", "heading") and not block.continues and _is_title(block)
        defined = at + 1 < len(blocks) and blocks[at + 1].line == block.end_line + 1
        if is_name and inside and (defined or block.level > 1):
            yield replace(block, kind="heading", found_as="term")
        elif is_name and (inside or _GLOSSARY.fullmatch(block.text)):
            inside = not inside
            yield replace(block, kind="heading", found_as="part")
        else:
            yield block
