"""Turn numbered lines into rules and section headings, and the lettered items under them into sub-rules."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from kb.model import Block
from kb.parse.profile import Profile
from kb.parse.rules.numbering import with_marker
from kb.parse.vocabulary import CALLOUT
from kb.text.normalise import UNSPACED_PAIR
from kb.text.rule_numbers import NUMBER, OPENING, is_compound, is_first, is_next, is_within, parts
from kb.text.sentences import is_finished
from kb.text.styled import BOLD, Styled

_LONGEST_TITLE = 9  # words
_LONGEST_HEADING = 20
_MOST_AFTER_LIST = 2  # paragraphs; with more, the list was only a part of its rule's text
_FEWEST_CITATIONS = 2
_TABS = re.compile(r"\t+")

Items = dict[int, str]  # from a block's index to its sub-rule's number


def numbered_rules(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    starts = [at for at, block in enumerate(blocks) if block.number and block.kind != "answer"]
    if not starts:
        yield from blocks
        return
    sections = [_with_first_item_apart(blocks[start:end]) for start, end in pairwise([*starts, len(blocks)])]
    series = _sub_rule_series(sections)
    yield from blocks[: starts[0]]
    for section, following in zip(sections, [*(blocks[at].number for at in starts[1:]), ""], strict=True):
        head = section[0]
        items = _sub_rules(section, 0, len(section), head.number, series)
        has_text = len(section) > 1 and 1 not in items and (head.kind == "heading" or section[1].kind != "heading")
        has_parts = bool(items) or is_within(following, head.number)
        runs_on = has_text and section[1].kind == "paragraph" and section[1].text[:1].islower()
        yield from _opening(head, has_text, has_parts, runs_on, profile)
        for at, block in enumerate(section[1:], 1):
            yield _as_rule(block, items[at]) if at in items else block


def _opening(head: Block, has_text: bool, has_parts: bool, runs_on: bool, profile: Profile) -> Iterator[Block]:
    """The first block of a numbered section, as a rule, as a heading, or as both."""
    rule = _as_rule(head, head.number)
    is_set_as_heading = head.kind == "heading" or profile.body.size(head) > 0
    length = rule.text.count(" ") + len(UNSPACED_PAIR.findall(rule.text))
    is_title = length < (_LONGEST_HEADING if is_set_as_heading else _LONGEST_TITLE)
    is_plain_title = _ends_openly(rule.text) and not runs_on
    is_title = is_title and (is_set_as_heading or rule.content.is_all(BOLD) or is_plain_title)
    if not (rule.text and is_title and (has_text or has_parts)):
        yield rule
        return
    content = Styled.join([Styled.of(with_marker(head).removesuffix(head.text)), head.content.sub(_TABS, " ")])
    if head.kind == "heading":
        yield head
    else:
        yield replace(head, kind="heading", content=content, marker="", level=0, found_as="line")
    # "702.21. Ward" is a rule that others cite, as well as the heading of those below it.
    if not (has_text or is_set_as_heading) and len(parts(head.number)) > 1:
        yield rule


def _ends_openly(text: str) -> bool:
    return not (is_finished(text) or text.endswith((",", " and", " or"))) or text.endswith(")")


def _as_rule(block: Block, number: str) -> Block:
    content = block.content[_text_start(block) :].sub(_TABS, " ")
    return replace(block, kind="rule", content=content, marker=number, number=number, level=0)


def _text_start(block: Block) -> int:
    found = OPENING.match(block.text) if with_marker(block) == block.text else None
    return found.end() if found else 0


def _with_first_item_apart(section: list[Block]) -> list[Block]:
    """Split a line such as "3.7 a. A pawn moves", which opens both a rule and its first sub-rule."""
    head, start = section[0], _text_start(section[0])
    item = replace(head, kind="paragraph", content=head.content[start:], marker="", number="")
    if head.kind != "heading" and _counter(item) == "a":
        return [replace(head, content=head.content[:start]), item, *section[1:]]
    return section


def _counter(block: Block) -> str:
    """An item's counter, such as the "b" of "(b) Text". Empty if it has none."""
    found = OPENING.match(with_marker(block)) if block.kind in ("paragraph", "item", "row") else None
    is_item = found and found["closer"].strip(":") and not found["label"] and not is_compound(found["number"])
    return found["number"] if found and is_item else ""


def _sub_rule_series(sections: Sequence[list[Block]]) -> set[str]:
    """The first counters of the lists whose items are sub-rules: "a", and any other whose items the book cites."""
    texts = (block.text[_text_start(block) :] for section in sections for block in section)
    cited = {parts(number) for text in texts for number in NUMBER.findall(text)}
    cited -= {parts(section[0].number) for section in sections}
    citations = Counter[str]()
    for section in sections:
        items = _sub_rules(section, 0, len(section), section[0].number, {"a", "A", "i", "I", "1"})
        firsts: dict[tuple[str, ...], str] = {}
        for counters in map(parts, items.values()):
            citations[firsts.setdefault(counters[:-1], counters[-1])] += counters in cited
    return {"a", *(first for first, count in citations.items() if count >= _FEWEST_CITATIONS)}


def _sub_rules(section: Sequence[Block], start: int, end: int, parent: str, series: set[str]) -> Items:
    """Number the items of the one list between the rule at `start` and `end`, and of the lists nested in it."""
    counters = {at: counter for at in range(start + 1, end) if (counter := _counter(section[at]))}
    end = next((at for at in range(start + 1, end) if section[at].kind == "heading"), end)
    first = next((at for at in counters if at < end and is_first(counters[at])), None)
    if first is None or counters[first] not in series:
        return {}
    listed = [first]
    for at in (at for at in counters if first < at < end and section[at].level == section[first].level):
        if counters[at] == counters[first]:
            return {}  # with two lists, "3.1a" could mean either
        if is_next(counters[listed[-1]], counters[at]):
            listed.append(at)
    after = section[listed[-1] + 1 : end]
    if sum(b.kind == "paragraph" and not (CALLOUT.match(b.text) or _counter(b)) for b in after) > _MOST_AFTER_LIST:
        return {}
    items: Items = {}
    separator = "-" if "-" in parent else "."
    if parent[-1].isdecimal() and counters[first] == "a":
        separator = ""
    for at, stop in pairwise([*listed, end]):
        number = f"{parent}{separator}{counters[at]}"
        items |= {at: number, **_sub_rules(section, at, stop, number, series)}
    return items
