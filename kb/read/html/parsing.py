"""Parse HTML into a tree. The parser has no limits of its own, so the page's size and depth are checked first."""

import re
from collections import Counter, defaultdict

from selectolax.lexbor import LexborHTMLParser

from kb.read.limits import MOST_TAGS, MOST_WORDS, check_count, check_nesting

_NESTING_TAG = re.compile(r"<(?P<closing>/?)(?:div|span|table|ul|ol|dl|b|i|font|blockquote|section)\b", re.IGNORECASE)
_FORMATTING = frozenset("a b big code em font i nobr s small strike strong tt u".split())
_TAG = re.compile(r"<(?P<closing>/?)(?P<name>[a-z][a-z0-9]*+)[^<>]*", re.IGNORECASE)
_INLINE = _FORMATTING.union(("span", "br", "img", "sup", "sub", "td", "th", "tr"))
_WORD = re.compile(r"[\s/\"'][^\s/\"'<>]")
_MOST_ALIKE = 3  # an HTML parser reopens at most this many identical tags
_TAG_LENGTH = 20  # characters of attributes that take as much memory as an element


def parse_page(text: str) -> LexborHTMLParser:
    check_count(text.count("<"), MOST_TAGS, "tags")
    if len(text) > MOST_WORDS:
        check_count(sum(1 for _ in _WORD.finditer(text)), MOST_WORDS, "words and attributes")
    _check_depth(text)
    _check_reopened(text)
    return LexborHTMLParser(text)


def _check_depth(text: str) -> None:
    """Refuse a very deep page, since parsing time grows with the square of the depth."""
    depth = 0
    for tag in _NESTING_TAG.finditer(text):
        depth = max(0, depth + (-1 if tag["closing"] else 1))
        check_nesting(depth // 10)  # loosely, since pages leave tags open that a parser closes for them


def _check_reopened(text: str) -> None:
    """Limit the elements that the parser will make: it copies an unclosed <b> or <font> into every later paragraph."""
    unclosed: defaultdict[str, list[str]] = defaultdict(list)
    alike: Counter[str] = Counter()
    weight = copies = 0
    for tag in _TAG.finditer(text):
        name = tag["name"].lower()
        if name not in _INLINE and not tag["closing"]:
            copies += weight
        if name not in _FORMATTING:
            continue
        if unclosed[name] and (tag["closing"] or name == "a"):  # one link ends another
            opening = unclosed[name].pop()
            alike[opening] -= 1
            weight -= _weight(opening, alike[opening])
        if not tag["closing"]:
            unclosed[name].append(tag[0])
            weight += _weight(tag[0], alike[tag[0]])
            alike[tag[0]] += 1
    check_count(copies, MOST_TAGS, "tags, counting those left open once in each paragraph")


def _weight(opening: str, others_alike: int) -> int:
    """The memory that one copy of an unclosed tag takes, counted in elements."""
    return 1 + len(opening) // _TAG_LENGTH if others_alike < _MOST_ALIKE else 0
