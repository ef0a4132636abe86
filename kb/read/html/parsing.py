"""Text to a tree. The parser has no limits of its own, so a page is measured first."""

import re
from collections import Counter, defaultdict

from selectolax.lexbor import LexborHTMLParser

from kb.read.limits import MOST_TAGS, MOST_WORDS, check_count, check_nesting

_NESTING_TAG = re.compile(r"<(/?)(?:div|span|table|ul|ol|dl|b|i|font|blockquote|section)\b", re.IGNORECASE)
_FORMATTING = frozenset("a b big code em font i nobr s small strike strong tt u".split())
_TAG = re.compile(r"<(/?)([a-z][a-z0-9]*+)[^<>]*", re.IGNORECASE)
_INLINE = _FORMATTING.union(("span", "br", "img", "sup", "sub", "td", "th", "tr"))
_WORD = re.compile(r"[\s/\"'][^\s/\"'<>]")
_MOST_ALIKE = 3  # a parser reopens no more tags that are exactly alike
_TAG_LENGTH = 20  # characters of attributes that take as much memory as an element


def parse_page(text: str) -> LexborHTMLParser:
    check_count(text.count("<"), MOST_TAGS, "tags")
    if len(text) > MOST_WORDS:
        check_count(sum(1 for _ in _WORD.finditer(text)), MOST_WORDS, "words and attributes")
    _check_depth(text)
    _check_reopened(text)
    return LexborHTMLParser(text)


def _check_depth(text: str) -> None:
    """Parsing slows with the square of a page's depth."""
    depth = 0
    for tag in _NESTING_TAG.finditer(text):
        depth = max(0, depth + (-1 if tag[1] else 1))
        check_nesting(depth // 10)  # loosely, since pages leave tags open that a parser closes for them


def _check_reopened(text: str) -> None:
    """A <b> or <font> that is left open is copied into every later paragraph."""
    unclosed: defaultdict[str, list[str]] = defaultdict(list)
    alike: Counter[str] = Counter()
    weight = copies = 0
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        if name not in _INLINE and not tag[1]:
            copies += weight
        if name not in _FORMATTING:
            continue
        if unclosed[name] and (tag[1] or name == "a"):  # one link ends another
            opening = unclosed[name].pop()
            alike[opening] -= 1
            weight -= _weight(opening, alike[opening])
        if not tag[1]:
            unclosed[name].append(tag[0])
            weight += _weight(tag[0], alike[tag[0]])
            alike[tag[0]] += 1
    check_count(copies, MOST_TAGS, "tags, counting those left open once in each paragraph")


def _weight(opening: str, others_alike: int) -> int:
    return 1 + len(opening) // _TAG_LENGTH if others_alike < _MOST_ALIKE else 0
