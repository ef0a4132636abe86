"""The words and marks by which FAQs of any game show their structure."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from kb.text.normalise import RULE_NUMBER, words

QUESTION_MARKER = r"(?:Q ?[:;]|(?:Q|Question|QUESTION|Frage|FRAGE) ?#?\d{0,3} ?:)"
ANSWER_MARKER = r"(?:[AR]|Answer|ANSWER|Ans|R[ée]ponse|R[ÉE]PONSE|Antwort|ANTWORT) ?\d{0,3} ?:"
# The looser spellings count only at the start of a line.
OPENS_QUESTION = re.compile(
    rf"(?:\d{{1,3}}[.)] )?(?:(?:{QUESTION_MARKER}|(?:Q|Question|Frage) ?\d{{0,3}}(?:[.)]| [-–—]) "
    r"|[\[(]Q[\])]|[Fq] ?:(?=.{0,999}\?)) ?)+"
)
OPENS_ANSWER = re.compile(
    rf"(?:{ANSWER_MARKER}|(?:[AR]|Answer|Réponse|Antwort) ?\d{{0,3}}(?:[.)]| [-–—]) |[\[(]A[\])]|a:) ?"
)
OPENS_SOURCE = re.compile(r"Source ?: (?=\S)|(?=[Pp]osted (?:on )?\w+\.? \d)")
OPENS_RULE = re.compile(rf"(?P<number>{RULE_NUMBER.pattern})\.? +(?=[^\sa-z])")
BULLET = re.compile(r"[•·▪●◦■]")
HEADING_NUMBER = re.compile(r"(?P<number>[IVXLC]{1,7}(?=\.)|\d{1,3}(?:\.\d{1,3})+|\d{1,3}(?=[.)]))[.)]? +(?=\S)")
GLOSSARY_TERM = re.compile(r"(?P<term>[A-Z][A-Za-z0-9&/.]{0,7}) = (?P<meaning>[^\W\d_][^=+*]{1,60})")

# Labels that introduce part of a text, and so never name a subject.
CALLOUT = re.compile(
    r"(?:for )?(?:examples?|notes?|warning|attention|important|caution|reminder|remember|exceptions?|tip|hint|n\.?b"
    r"|special cases?|summary|either|add|replace|remove|delete|change|source|resolution|see|last updated?)"
    r"(?: \d+)? ?(?:[:!.]|$)",
    re.IGNORECASE,
)
FUNCTION_WORDS = frozenset("a an the of to in on at by for from with and or my his her its their as into".split())
SENTENCE_OPENERS = frozenset(
    "A An The If When At With In For On To This These Each Any All It Is Can Does Once During Unless".split()
)

_CATEGORIES = {
    "skill": ("skills", "abilities", "competences"),
    "spell": ("spells", "sortileges"),
    "miracle": ("miracles",),
    "artefact": ("artefacts", "artifacts", "magic items"),
    "special-ability": ("special abilities", "special capacities", "special rules"),
    "equipment": ("equipment", "wargear"),
    "experience-card": ("experience cards",),
    "fighter": ("fighters", "characters", "units"),
    "topic": ("miscellaneous", "miscellaneous questions", "various questions", "other questions"),
}
_CATEGORY_NAMES = sorted(
    ((name, kind) for kind, names in _CATEGORIES.items() for name in names), key=lambda c: -len(c[0])
)
_ERRATA_WORDS = frozenset("errata erratas erratum errors typos corrections korrekturen revisions amendments".split())
_FAQ_WORDS = frozenset("faq faqs questions clarifications rulings".split())
_FAQ_LABELS = frozenset({"faq", "faqs", "q a", "questions", "questions and answers", "frequently asked questions"})
_PREFACE_WORDS = frozenset("introduction preface foreword credits acknowledgements".split())
_CLOSERS = " \"'”’»)]"


def is_finished(text: str) -> bool:
    """Whether the text ends as a sentence or a bracket does."""
    return text.rstrip(_CLOSERS).endswith((".", "!", "?", ":", ";", "…")) or text.endswith((")", "|"))


def dangles(text: str) -> bool:
    """Whether the text stops where none can: after "of the", or half-way through a hyphenated word."""
    return text.rpartition(" ")[2] in FUNCTION_WORDS or (text.endswith("-") and text[-2:-1].isalpha())


@lru_cache(maxsize=4096)
def category(name: str) -> str | None:
    """The kind of subject that a heading such as "Spells" or "Vehicle skills" lists."""
    found = words(name.replace("+", "t"))  # OCR reads an ornate T as a plus
    if len(found) > 3 or FUNCTION_WORDS.intersection(found):
        return None
    for wanted, kind in _CATEGORY_NAMES:
        ending = " ".join(found[-wanted.count(" ") - 1 :])
        if OSA.distance(ending, wanted) <= (len(wanted) >= 9 and len(ending) == len(wanted)):
            return kind
    return None


@lru_cache(maxsize=4096)
def announces_errata(name: str) -> bool:
    """ "FAQ and errata" does not say which of the two any one passage is."""
    found = words(name.partition("(")[0])  # a card's name may have a remark in brackets
    return not _ERRATA_WORDS.isdisjoint(found) and _FAQ_WORDS.isdisjoint(found)


def speaks_of_errata(name: str) -> bool:
    return not _ERRATA_WORDS.isdisjoint(words(name))


def names_a_document(name: str) -> bool:
    return not (_ERRATA_WORDS | _FAQ_WORDS | {"edition", "version", "rulebook"}).isdisjoint(words(name))


def is_faq_label(name: str) -> bool:
    """A bare "FAQ" only says that questions follow."""
    return " ".join(words(name)) in _FAQ_LABELS


def is_preface(name: str) -> bool:
    return not _PREFACE_WORDS.isdisjoint(words(name)[:1])


def is_unspecific(name: str) -> bool:
    return " ".join(words(name)) in {"general", "generalities", "general rules", "overview", "basics", "other"}
