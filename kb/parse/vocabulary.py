"""The words and marks by which FAQs of any game show their structure."""

import re
from functools import lru_cache

from kb.text.normalise import RULE_NUMBER, words

OPENS_SOURCE = re.compile(r"Source ?: (?=\S)|(?=[Pp]osted (?:on )?\w+\.? \d)")
OPENS_RULE = re.compile(rf"(?P<number>{RULE_NUMBER.pattern})\.? +(?=[^\sa-z])")
HEADING_NUMBER = re.compile(
    r"\(?(?P<number>[IVXLC]{1,7}(?=\.)|\d{1,3}(?:\.\d{1,3})+|\d{1,3}(?=[.)]))(?:\.\)|[.)])? +(?=\S)"
)
GLOSSARY_TERM = re.compile(r"(?P<term>[A-Z][A-Za-z0-9&/.]{0,7}) = (?P<meaning>[^\W\d_][^=+*]{1,60})")

# Labels that introduce part of a text, and so never name a subject.
CALLOUT = re.compile(
    r"(?:for )?(?:examples?|(?:\w+['’]s? )?notes?|warning|attention|important|caution|reminder|remember|exceptions?|tip"
    r"|hint|n\.?b|special cases?|summary|either|add|replace|remove|delete|change|source|resolution|see|last updated?"
    r"|e\.g|edit|update|reason|clarification|commentary|ejemplo|nota|exemple|remarque|beispiel|hinweis)"
    r"(?: \d+)? ?(?:[:!.]|$)|for example,"
    r"|(?:when|target|(?:side )?effects?|cost|range|duration|trigger|restrictions?|requirements?|prerequisites?) ?:",
    re.IGNORECASE,
)
DATELINE = re.compile(
    r"(?:last )?(?:updated|published|revised|version|v)\b.{0,16}\d|v\d"
    r"|(?:\d\d?(?:st|nd|rd|th)? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?,? [’']?\d[\d, ]*$",
    re.IGNORECASE,
)
SENTENCE_OPENERS = frozenset(
    "A An The If When At With In For On To This These Each Any All It Is Can Does Once During Unless".split()
)

_ERRATA_WORDS = frozenset(
    "errata erratas erratum errors typos corrections correcciones korrekturen revisions amendments".split()
)
_FAQ_WORDS = frozenset("faq faqs questions clarification clarifications rulings preguntas fragen domande".split())
_FAQ_LABELS = frozenset(
    "faq|faqs|f a q|q a|questions|questions and answers|frequently asked questions|frequently asked questions faq"
    "|preguntas frecuentes|foire aux questions|haufig gestellte fragen".split("|")
)
_PREFACE_WORDS = frozenset("introduction preface foreword credits acknowledgements".split())
_UNSPECIFIC = re.compile(r"general(?:ities| (?:rules|questions|notes?))?|overview|basics|other")
# "2nd column" and "Last paragraph" say where on the page, and not what.
_PLACE = re.compile(
    r"(?:(?:the|first|second|third|fourth|last|final|left|right|top|bottom|hand|\d+\w{0,2}) ){0,4}"
    r"(?:column|paragraph|para|sentence|line|bullet(?: point)?)s?(?: \d+)?"
)


@lru_cache(maxsize=4096)
def announces_errata(name: str) -> bool:
    """ "FAQ and errata" does not say which of the two any one passage is."""
    found = words(name.partition("(")[0])  # a card's name may have a remark in brackets
    return not _ERRATA_WORDS.isdisjoint(found) and _FAQ_WORDS.isdisjoint(found)


@lru_cache(maxsize=4096)
def speaks_of_errata(name: str) -> bool:
    return not _ERRATA_WORDS.isdisjoint(words(name))


def names_a_document(name: str) -> bool:
    return not (_ERRATA_WORDS | _FAQ_WORDS | {"edition", "version", "rulebook"}).isdisjoint(words(name))


@lru_cache(maxsize=4096)
def is_faq_label(name: str) -> bool:
    """A bare "FAQ" only says that questions follow."""
    return " ".join(words(name)) in _FAQ_LABELS


def is_preface(name: str) -> bool:
    found = words(name)
    return not _PREFACE_WORDS.isdisjoint(found[:1]) or (found[:1] == ["about"] and names_a_document(name))


def is_unspecific(name: str) -> bool:
    return bool(_UNSPECIFIC.fullmatch(" ".join(words(name))))


def is_place(name: str) -> bool:
    return bool(_PLACE.fullmatch(" ".join(words(name))))
