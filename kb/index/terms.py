"""Turn text into search terms, in the same way for the index and for a query."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from kb.text.fingerprint import short_hash
from kb.text.languages import ENGLISH, stem
from kb.text.normalise import UNSPACED, UNSPACED_PAIR, fold

# In Chinese and Japanese each character is a word here, and each pair is a compound.
_WORD = rf"[{UNSPACED}]|[^\W_{UNSPACED}]+(?:['’][^\W\d_{UNSPACED}]+)*"
_LETTER = rf"[^\W\d_{UNSPACED}]"
# A sign or a unit is part of its number: +1 is not -1, and 4+ is not 4". A symbol such as {X} is not the word x.
# The card "Strike+" is not the card "Strike".
TOKEN = re.compile(
    r"""(?P<sign>(?<![\w)])[+-])(?P<signed>\d+)\b
      | \b(?P<number>\d+)(?:(?P<plus>\+(?![ ]?\d))|(?P<inch>"|''|inch(?:es)?\b)|(?P<unit>[cm]m)\b)
      | \{(?P<symbol>[^\W_]{1,3}(?:/[^\W_])?)\}
      | (?P<initials>\b(?:[a-z]\.){2,}(?:[a-z]\b)?)"""
    rf"| (?P<upgraded>{_LETTER}{{2,}})\+(?![\w+]) | (?P<word>{_WORD})",
    re.VERBOSE,
)
# The space in "4 +" or "6 inches", but not in "4 + 2".
SPACED_UNIT = re.compile(r" (?<=\d )(?=\+(?! ?\d)|inch(?:es)?\b)")
# A word as it is written, before folding changes its length.
CHUNK = re.compile(
    r"\{[^\W_]{1,3}(?:/[^\W_])?\}"  # a symbol, such as {X} or {W/U}
    r"|(?:(?<![\w)])[+-](?=\d))?"  # or else: a number's sign,
    rf"(?:{_WORD})"  # the word or number,
    r"(?:(?<=\d)\+(?!\d))?"  # and the plus of "4+"
)
# A number between quotation marks, the first of which does not itself mean inches.
QUOTED_NUMBER = re.compile(r'"(?<!\w")( ?[+-]?\d+)"')


class Token(NamedTuple):
    word: str  # folded
    start: int  # in the folded text
    end: int


def normalised(text: str) -> str:
    """The text folded, with "4 +" closed up, and without the marks round a quoted "6", which look like inches."""
    folded = QUOTED_NUMBER.sub(r" \1 ", fold(text))
    return SPACED_UNIT.sub("", folded) if " +" in folded or " inch" in folded else folded


@lru_cache(maxsize=256)  # a query is read several times over
def tokens(folded: str) -> tuple[Token, ...]:
    found = []
    for match in TOKEN.finditer(folded):
        for word in _token_words(match):
            found.append(Token(word, match.start(), match.end()))
    return tuple(found)


def _token_words(match: re.Match[str]) -> tuple[str, ...]:
    """The words that a match of `TOKEN` is indexed by. "+1" gives both "plus1" and "1"."""
    if match["word"]:
        return (match["word"].removesuffix("'s").replace("'", ""),)
    if match["symbol"]:
        return ("0y" + match["symbol"].replace("/", ""), *match["symbol"].split("/"))
    if match["initials"]:
        return (match["initials"].replace(".", ""),)
    if match["upgraded"]:
        return (match["upgraded"], "plus")
    if match["sign"]:
        return (("plus" if match["sign"] == "+" else "minus") + match["signed"], match["signed"])
    if match["unit"]:
        return (match["number"], match["unit"])
    return (match["number"] + ("plus" if match["plus"] else "inch"), match["number"])


def terms(text: str, language: str = ENGLISH) -> list[str]:
    return [stem(word, language) for word in words_in(text)[0]]


def compounds(folded: str, found: Sequence[Token]) -> Iterator[str]:
    """Hyphenated words, and pairs of Chinese or Japanese characters, run together: "re-roll" gives "reroll"."""
    for before, after in pairwise(found):
        if folded[before.end : after.start] == "-" or UNSPACED_PAIR.fullmatch(folded, before.start, after.end):
            yield before.word + after.word


def words_in(text: str) -> tuple[list[str], list[str]]:
    """The text's words and its compounds. Much faster than `tokens`, which also finds their positions."""
    return folded_words(normalised(text))


def folded_words(folded: str) -> tuple[list[str], list[str]]:
    chunks = list(map(_chunk_words, folded.split()))
    return [word for words, _ in chunks for word in words], [word for _, joined in chunks if joined for word in joined]


@lru_cache(maxsize=200_000)
def _chunk_words(chunk: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The words and the compounds of normalised text that has no space in it. Most such chunks recur."""
    if chunk.isascii() and chunk.isalpha():
        return (chunk,), ()
    found = tokens(chunk)
    return tuple(token.word for token in found), tuple(compounds(chunk, found))


@lru_cache(maxsize=50_000)
def subject_term(subject: str) -> str:
    """The extra term that stands for a subject, under any of its names."""
    return "0s" + short_hash(subject, 8)


def is_word(term: str) -> bool:
    """Whether the term comes from a word, and is not the extra term of a subject or of a group of synonyms."""
    return not term.startswith(("0s", "0g"))
