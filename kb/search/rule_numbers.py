"""A rule's number typed alone, or after "rule", "CR" or "§", gives that rule with its sub-rules."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from kb.text.normalise import fold, natural_order
from kb.text.rule_numbers import RULE_WORDS

CITATION = re.compile(
    rf"^(?P<word>(?:{'|'.join(sorted({fold(word) for word in RULE_WORDS}, reverse=True))}|cr)s?(?![a-z])[ .:#]*)*"
    r"(?P<number>[\w.()\[\]+ -]{1,24}?)[ .?]*$"
)
# 6.1.5a is also written "6.1.5 a", "6.1.5.a" and "6.1.5(a)". 7.0 is chapter 7.
NUMBER_PART = re.compile(r"(?!(?<=\.)0$)\d+|[^\W\d_]+|\+")
_LONGEST_PART = 4


class NumberedRule(NamedTuple):
    parts: tuple[str, ...]
    entry: int


class Citation(NamedTuple):
    parts: tuple[str, ...]
    is_explicit: bool  # it can be nothing but a rule's number
    has_word: bool  # such as "rule", before it
    number: str


def number_parts(number: str) -> tuple[str, ...]:
    return tuple(NUMBER_PART.findall(fold(number)))


def cited(typed: str) -> Citation | None:
    """The number, if the query may be one and nothing more."""
    match = CITATION.match(fold(typed).strip())
    if not match or not (parts := number_parts(match["number"])):
        return None
    return Citation(parts, bool(match["word"]) or len(parts) > 1, bool(match["word"]), match["number"])


def with_sub_rules(citation: Citation, rules: Iterable[NumberedRule]) -> list[NumberedRule]:
    """The rule first. A section's number has no entry of its own, and gives only its rules."""
    depth = len(citation.parts)
    found = [rule for rule in rules if rule.parts[:depth] == citation.parts]
    return sorted(found, key=lambda rule: len(rule.parts) > depth)


def neighbours(citation: Citation, rules: Iterable[NumberedRule]) -> list[NumberedRule]:
    """The rules on either side of a number that none has. There are none unless it could be one of these books'."""
    is_number = all(len(part) <= _LONGEST_PART for part in citation.parts) and any(map(str.isdecimal, citation.parts))
    if not (is_number and citation.is_explicit):
        return []
    rules = list(rules)
    if not (citation.has_word or any(rule.parts[:1] == citation.parts[:1] for rule in rules)):
        return []
    rules.sort(key=_place)
    at = bisect_left(rules, _place(citation), key=_place)
    return rules[max(0, at - 1) : at + 1]


def _place(numbered: NumberedRule | Citation) -> list[tuple[int, str]]:
    return natural_order(" ".join(numbered.parts))
