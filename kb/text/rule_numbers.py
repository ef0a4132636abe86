"""Recognise and compare rule numbers in any scheme: 702.21a, 2a1, A6e+, 1-2-3, G10, 4.IV.b.

A number is a row of counters, each in digits, letters or Roman numerals. Nothing here knows which scheme a book uses.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from kb.text.numerals import OTHER_NUMERAL

_LATER_PART = r"""(?:
    (?<!\d) \d{1,4}
    | (?<![A-Za-z]) (?: [IVX]{2,5} | [A-Z] | [ivx]{2,5} | [a-z]{1,2} (?<!st|nd|rd|th) )  # but not the end of "1st"
)"""
_NUMBER = rf"""
    (?: \d{{1,4}} | [A-Z]{{1,4}} )                          # the first counter
    (?: [.-]? {_LATER_PART} | \( {_LATER_PART} \) ){{0,9}}  # the others: ".21", "a", "(b)"
    \+{{0,12}}                                              # a note on the rule: "A6e+"
"""
_LETTER = "0-9A-Za-z_À-ԯ"  # in the scripts that put spaces between words
NUMBER = re.compile(rf"(?<![{_LETTER}.]) {_NUMBER} (?![{_LETTER}+]|[.,]\d)", re.VERBOSE)
# A number with several counters.
COMPOUND = re.compile(rf"(?= \d+[.-]\d | \d+[a-z] | [A-Z]+\.?\d ) {NUMBER.pattern}", re.VERBOSE)
# Words that mark the number after them as a rule's, in lower case and in the singular.
RULE_WORDS = frozenset(
    """§ §§ rule section sec subsection chapter article art law regulation guideline case clause paragraph appendix
    règle chapitre regel artikel abschnitt kapitel regla sección artículo capítulo regola articolo regra""".split()
)
# The number that opens a line, with the punctuation around it.
OPENING = re.compile(
    rf"""
    (?: (?P<label> §+ | [^\W\d_a-z][^\W\d_]{{2,11}} \.? (?=[ ]) ) [ ]? )??  # "§", "Article", "Art."
    (?P<opener> [\[(<]? ) (?P<number> {_NUMBER} | [a-z] | [ivx]{{2,5}} ) (?P<closer> [\])>]? [.):]{{0,2}} )
    (?: [ \t]+ (?:[-–—:][ \t]+)? | $ | (?<=[.)\]]) (?=[A-Z][a-z]) )         # a gap, the line's end, or text with no gap
    """,
    re.VERBOSE,
)
_PART = re.compile(r"\d+|[A-Z]+|[a-z]+")
_OPTIONAL_SIGNS = re.compile(
    r"""\.0$ | [()]
    | (?<=\d) [.-] (?=[A-Za-z]) | (?<=[A-Za-z]) [.-] (?=\d)  # a separator between a digit and a letter
    """,
    re.VERBOSE,
)
_LONGEST_GAP = 3  # rules are deleted, and some books skip the letters l and o


@lru_cache(maxsize=16384)
def parts(number: str) -> tuple[str, ...]:
    """The number's counters: "702.21a" has 702, 21 and a. "7.0" is chapter 7, and has only one."""
    return tuple(_PART.findall(number.removesuffix(".0")))


def is_compound(number: str) -> bool:
    return len(_PART.findall(number)) > 1


def number_key(number: str) -> str:
    """A key that all spellings of a number share, such as 5.1a, 5.1.a and 5.1(a). 1-2 and 1.2 stay different."""
    return _OPTIONAL_SIGNS.sub("", number)


def rule_opening(text: str) -> re.Match[str] | None:
    """The number or letter that opens a line, if it looks like a rule's or an item's and not like a quantity."""
    found = OPENING.match(text)
    if not found or found["label"] or (found["opener"] and not found["closer"].strip(".:")):
        return None
    is_before_sentence = is_compound(found["number"]) and not text[found.end() : found.end() + 1].islower()
    return found if found["closer"].strip(":") or is_before_sentence else None


@lru_cache(maxsize=4096)
def _values(part: str) -> frozenset[int]:
    """The values that a counter may have. "i" is 1 as a Roman numeral, and 9 as a letter."""
    if part.isdecimal():
        return frozenset([int(part)])
    lower = part.lower()
    as_letters = [ord(lower[-1]) - ord("a") + 1 + 26 * (len(lower) - 1)]
    as_roman = [int(OTHER_NUMERAL[lower])] if lower in OTHER_NUMERAL else []
    return frozenset([*as_letters, *as_roman])


def is_first(part: str) -> bool:
    return min(_values(part)) <= 1


def is_next(before: str, part: str, gap: int = _LONGEST_GAP) -> bool:
    """Whether the counter `part` comes at most `gap` steps after `before`, in the same kind of series."""
    is_same_series = (before.isdecimal(), before.isupper()) == (part.isdecimal(), part.isupper())
    return is_same_series and any(0 < value - last <= gap for value in _values(part) for last in _values(before))


def follows(before: str, number: str) -> bool:
    """Whether `number` can follow `before`: as its first sub-rule, or as the next sibling of it or a parent."""
    if number.endswith("+") and parts(number) == parts(before)[: len(parts(number))]:
        return number != before  # a note on that rule
    readings = zip(_readings(before), _readings(number), strict=True)
    return any(_follows(earlier, later) for earlier, later in readings)


@lru_cache(maxsize=16384)
def _readings(number: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The number's counters as written, and again with each decimal as a counter.

    Many wargames count in decimals: 7.14 is the fourth rule of 7.1.
    """
    whole, _, fraction = number.partition(".")
    return parts(number), (*parts(whole), *fraction.rstrip("0")) if fraction.isdecimal() else parts(number)


def _follows(before: tuple[str, ...], number: tuple[str, ...]) -> bool:
    shared = next((at for at, pair in enumerate(zip(before, number, strict=False)) if pair[0] != pair[1]), len(before))
    if shared >= len(number):
        return False
    is_step = is_first(number[shared]) if shared == len(before) else is_next(before[shared], number[shared])
    return is_step and all(map(is_first, number[shared + 1 :]))


def is_within(number: str, section: str) -> bool:
    """Whether `number` can be a sub-rule of `section`. 6.10 can be one of 6.1, so only their order can tell."""
    counters, above = parts(number), parts(section)
    if section.endswith("+") or not above or len(counters) < len(above) or counters[: len(above) - 1] != above[:-1]:
        return False
    last, part = above[-1], counters[len(above) - 1]
    if last == part:
        return len(counters) > len(above) or number.endswith("+")
    # A sub-rule may also extend the last counter: 7.14 is in 7.1, and 702 is in chapter 7.
    is_longer = len(part) > len(last) if above[1:] and "." in section else len(part) == len(last) + 2 and not above[1:]
    return last.isdecimal() and part.startswith(last) and is_longer


def parents(numbers: Iterable[str]) -> list[tuple[str, ...]]:
    """For each of a book's numbers, given in order, the numbers of the sections that it is in, outermost first."""
    found: list[tuple[str, ...]] = []
    path: list[str] = []
    for number in numbers:
        while path and not is_within(number, path[-1]):
            path.pop()
        found.append(tuple(path))
        path.append(number)
    return found
