"""Whether a document numbers its rules, and how it asks the questions that have no marker."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from kb.model import Block
from kb.parse.profile import Profile, WayOfAsking
from kb.parse.rules.unmarked_questions import way_of_asking
from kb.parse.vocabulary import OPENS_RULE

_FEWEST_RULES = 3
_RHETORICAL = 40  # prose may have one question in this many paragraphs


def learn_numbering(blocks: Sequence[Block], profile: Profile) -> Profile:
    """A FAQ may number its headings 2.1 and 2.2. Only a rulebook numbers its sentences."""
    numbered = (block for block in blocks if block.kind == "paragraph" and OPENS_RULE.match(block.text))
    sentences = sum(block.text.rstrip('”")').endswith(".") for block in numbered)
    questions = sum(block.kind == "question" for block in blocks)
    return replace(profile, numbers_its_rules=sentences >= max(_FEWEST_RULES, questions))


def learn_ways_of_asking(blocks: Sequence[Block], profile: Profile) -> Profile:
    """A document asks in one or two ways. A stray "?" in some other style is no question."""
    counts = Counter(way for block in blocks if (way := way_of_asking(block, profile)))
    marked = sum(block.kind == "question" for block in blocks)
    most = max([marked, *counts.values()])

    def is_used(way: WayOfAsking, count: int) -> bool:
        is_frequent = count * _RHETORICAL >= len(blocks)
        if way == "plain":
            return count >= most and is_frequent and (count > marked or count > _FEWEST_RULES)
        return count * 4 >= most and (count > 1 or not marked) and (is_frequent or count > 5)

    return replace(profile, ways_of_asking=tuple(way for way, count in counts.most_common() if is_used(way, count)))
