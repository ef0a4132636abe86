"""Find a rule and its sub-rules by a number that is typed alone, or after "rule", "CR" or "§"."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from kb.text.normalise import fold, natural_order
from kb.text.rule_numbers import RULE_WORDS

_RULE_WORD = "|".join([*sorted({fold(word) for word in RULE_WORDS}, reverse=True), "cr"])
CITATION = re.compile(
    rf"^(?P<word>(?:{_RULE_WORD})s?(?![a-z])[ .:#]*)*"  # "rule", "rules: #", "CR"
    r"(?P<number>[\w.()\[\]+ -]{1,24}?)"
    r"[ .?]*$"
)
# 6.1.5a is also written "6.1.5 a", "6.1.5.a" and "6.1.5(a)". 7.0 is chapter 7.
NUMBER_PART = re.compile(
    r"(?!(?<=\.)0$)\d+"  # digits, except a final ".0"
    r"|[^\W\d_]+"  # letters
    r"|\+"
)
_LONGEST_PART = 4


class NumberedRule(NamedTuple):
    parts: tuple[str, ...]
    entry: int


class Citation(NamedTuple):
    parts: tuple[str, ...]
    is_explicit: bool  # it can be nothing but a rule's number
    has_word: bool  # a word such as "rule" stands before the number
    number: str


def number_parts(number: str) -> tuple[str, ...]:
    return tuple(NUMBER_PART.findall(fold(number)))


def cited(typed: str) -> Citation | None:
    """The citation, if the whole query could be a rule's number."""
    match = CITATION.match(fold(typed).strip())
    if not match or not (parts := number_parts(match["number"])):
        return None
    return Citation(parts, bool(match["word"]) or len(parts) > 1, bool(match["word"]), match["number"])


def with_sub_rules(citation: Citation, rules: Iterable[NumberedRule]) -> list[NumberedRule]:
    """The cited rule, and then its sub-rules. A section's number has no entry, and gives only the rules in it."""
    depth = len(citation.parts)
    found = [rule for rule in rules if rule.parts[:depth] == citation.parts]
    return sorted(found, key=lambda rule: len(rule.parts) > depth)


def neighbours(citation: Citation, rules: Iterable[NumberedRule]) -> list[NumberedRule]:
    """The rules before and after a number that no rule has. Empty unless it looks like a number of these books."""
    is_number = all(len(part) <= _LONGEST_PART for part in citation.parts) and any(map(str.isdecimal, citation.parts))
    if not (is_number and citation.is_explicit):
        return []
    rules = list(rules)
    if not (citation.has_word or any(rule.parts[:1] == citation.parts[:1] for rule in rules)):
        return []
    rules.sort(key=_sort_key)
    at = bisect_left(rules, _sort_key(citation), key=_sort_key)
    return rules[max(0, at - 1) : at + 1]


def _sort_key(numbered: NumberedRule | Citation) -> list[tuple[int, str]]:
    return natural_order(" ".join(numbered.parts))
