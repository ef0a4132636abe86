"""The words and patterns that show the structure of a FAQ or a rulebook, in any game."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from kb.text.normalise import fold, words

OPENS_SOURCE = re.compile(r"Source ?: (?=\S)|(?=[Pp]osted (?:on )?\w+\.? \d)")
HEADING_NUMBER = re.compile(
    r"""\(? (?P<number>
        [IVXLC]{1,7} (?=\.)       # "IV."
        | \d{1,3} (?:\.\d{1,3})+  # "2.1"
        | \d{1,3} (?=[.)])        # "2." or "2)"
    ) (?: \.\) | [.)] )? [ ]+ (?=\S)""",
    re.VERBOSE,
)
GLOSSARY_TERM = re.compile(r"(?P<term>[A-Z][A-Za-z0-9&/.]{0,7}) = (?P<meaning>[^\W\d_][^=+*]{1,60})")  # "MV = Move"

# Labels that introduce part of a text, and so never name a subject.
CALLOUT = re.compile(
    r"""(?:for[ ])? (?:
        examples? | (?:\w+['’]s?[ ])?notes? | warning | attention | important | caution | reminder | remember
        | exceptions? | tip | hint | n\.?b | special[ ]cases? | summary | either | add | replace | remove | delete
        | change | source | resolution | see | last[ ]updated? | e\.g | edit | update | reason | clarification
        | commentary | ejemplo | nota | exemple | remarque | beispiel | hinweis
    ) (?:[ ]\d+)? [ ]? (?:[:!.]|$)
    | for[ ]example,
    # The fields of a card or a spell. These need a colon.
    | (?:when|target|(?:side[ ])?effects?|cost|range|duration|trigger|restrictions?|requirements?|prerequisites?) [ ]?:
    """,
    re.IGNORECASE | re.VERBOSE,
)
DATELINE = re.compile(
    r"""(?:last[ ])? (?:updated|published|revised|version|v) \b .{0,16} \d | v\d  # "Updated May 3", "v2"
    | (?: \d\d? (?:st|nd|rd|th)? [ ] )?                                           # or only a date: "3rd May 2020"
      (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) [a-z]{0,6} \.? ,? [ ] [’']? \d [\d, ]* $""",
    re.IGNORECASE | re.VERBOSE,
)
SENTENCE_OPENERS = frozenset(
    "A An The If When At With In For On To This These Each Any All It Is Can Does Once During Unless".split()
)

_ERRATA_WORDS = frozenset(
    "errata erratas erratum typos misprints corrections correcciones korrekturen revisions amendments".split()
)
_FAQ_WORDS = frozenset("faq faqs questions clarification clarifications rulings preguntas fragen domande".split())
_FAQ_LABELS = frozenset(
    "faq|faqs|f a q|q a|questions|questions and answers|frequently asked questions|frequently asked questions faq"
    "|preguntas frecuentes|foire aux questions|haufig gestellte fragen".split("|")
)
_GLOSSARY_WORDS = frozenset(
    "glossary glossaries definitions terminology terms glossaire glossar glosario glossario".split()
)
_FEWEST_TERMS = 25  # in a glossary that has no such title
_FEWEST_INITIALS = 8  # different beginnings. Fewer names may be in order by chance
_NEARLY_ALL = 0.85
_PREFACE_WORDS = frozenset("introduction preface foreword credits acknowledgements".split())
_UNSPECIFIC = re.compile(r"general(?:ities| (?:rules|questions|notes?))?|overview|basics|other")
# A position on a page, such as "2nd column" or "Last paragraph".
_PLACE = re.compile(
    r"(?:(?:the|first|second|third|fourth|last|final|left|right|top|bottom|hand|\d+\w{0,2}) ){0,4}"
    r"(?:column|paragraph|para|sentence|line|bullet(?: point)?)s?(?: \d+)?"
)


@lru_cache(maxsize=4096)
def announces_errata(name: str) -> bool:
    """Whether a heading says that all under it is errata. "FAQ and errata" does not."""
    found = words(name.partition("(")[0])  # a card's name may have a remark in brackets
    return not _ERRATA_WORDS.isdisjoint(found) and _FAQ_WORDS.isdisjoint(found)


@lru_cache(maxsize=4096)
def speaks_of_errata(name: str) -> bool:
    """Whether a heading mentions errata at all. "Errors" counts, though it may mean the players' errors."""
    return not (_ERRATA_WORDS | {"errors"}).isdisjoint(words(name))


def names_a_document(name: str) -> bool:
    return not (_ERRATA_WORDS | _FAQ_WORDS | {"edition", "version", "rulebook"}).isdisjoint(words(name))


@lru_cache(maxsize=4096)
def is_faq_label(name: str) -> bool:
    """Whether a heading, such as a bare "FAQ", only says that questions follow."""
    return " ".join(words(name)) in _FAQ_LABELS


def is_glossary_title(name: str) -> bool:
    return not _GLOSSARY_WORDS.isdisjoint(words(name))


def is_glossary(title: str, names: Sequence[str], texts: Sequence[str]) -> bool:
    """Whether names and their texts are a glossary.

    Either the title says so, or many names are in alphabetical order and their texts mention each other. The texts in a
    list of cards don't.
    """
    if is_glossary_title(title):
        return len(names) > 1
    if len(names) < _FEWEST_TERMS or not is_alphabetical(names):
        return False
    terms = [fold(name).partition(" (")[0] for name in names]
    pairs = zip(terms, map(fold, texts), strict=True)
    return sum(any(term in text and term not in defined for term in terms) for defined, text in pairs) >= len(names) / 2


def is_alphabetical(names: Sequence[str]) -> bool:
    """Whether the names are mostly in alphabetical order, with varied beginnings: "Step 1", "Step 2" does not count."""
    keys = [fold(name).removeprefix("the ").lstrip("\"'[(")[:2] for name in names]
    in_order = sum(key <= following for key, following in pairwise(keys))
    return len(set(keys)) >= _FEWEST_INITIALS and in_order >= _NEARLY_ALL * (len(keys) - 1)


def is_preface(name: str) -> bool:
    found = words(name)
    return not _PREFACE_WORDS.isdisjoint(found[:1]) or (found[:1] == ["about"] and names_a_document(name))


def is_unspecific(name: str) -> bool:
    return bool(_UNSPECIFIC.fullmatch(" ".join(words(name))))


def is_place(name: str) -> bool:
    return bool(_PLACE.fullmatch(" ".join(words(name))))
