"""The patterns, thresholds and word lists that the scripts share with the server, so that each is stated once."""

import re
import unicodedata
from dataclasses import asdict
from functools import cache
from itertools import pairwise

from rapidfuzz.distance import Prefix

from kb.index import terms
from kb.model import Game
from kb.model.entries import DEFINING_KINDS
from kb.rulings import labels
from kb.rulings.card_fields import NUMBER, CardFields
from kb.search import english, measures, postings, query, rule_numbers, spelling, understand
from kb.search.answer import MOST_RESULTS, SearchRequest
from kb.search.corpus import ASIDE_KINDS, LONGEST_ENDING, SHORTEST_STEM
from kb.search.filters import KIND_SPELLINGS, LONGEST_PAGE_LIST, field_names
from kb.search.suggest import MOST_QUESTIONS, MOST_SUBJECTS
from kb.search.weights import LIMITS, WORDS_ALONE
from kb.text.normalise import STOP_WORDS, UNSPACED_PAIR, WORD, fold
from kb.text.numerals import AMBIGUOUS_NUMERALS, OTHER_NUMERAL
from kb.web.copies.briefing_rules import PATTERNS, briefing_rules
from kb.web.copies.patterns import for_browser
from kb.web.views.search import MOST_CHIPS, SHORTEST_BEGUN


def search_rules(game: Game, of_cards: CardFields) -> dict[str, object]:
    return {
        "patterns": {name: for_browser(pattern) for name, pattern in _patterns(game, of_cards).items()},
        "editionPatterns": [
            (game.editions[position].name, for_browser(pattern))
            for position, pattern in understand.edition_patterns(game)
        ],
        "folds": _odd_folds(),
        "weights": asdict(WORDS_ALONE),
        "limits": asdict(LIMITS),
        "bm25": {"k1": postings.K1, "b": postings.B},
        "spelling": asdict(spelling.SPELLING),
        "stopWords": sorted(STOP_WORDS),
        "asking": sorted(understand.ASKING),
        "spokenFillers": sorted(understand.FILLERS),
        "spellingVariants": [(for_browser(pattern), other) for pattern, other in english.VARIANTS],
        "arabicNumerals": [
            pair for pair in OTHER_NUMERAL.items() if pair[1].isdecimal() and pair[0] not in AMBIGUOUS_NUMERALS
        ],
        "definingForms": measures.DEFINING_FORMS,
        "letters": {
            "shortestStem": SHORTEST_STEM,
            "longestEnding": LONGEST_ENDING,
            "shortestPart": understand.SHORTEST_PART,
            "shortestPrefix": understand.SHORTEST_PREFIX,
        },
        "markingNames": sorted(understand.MARKING_NAMES),
        "briefing": briefing_rules(game),
        "confidences": labels.CONFIDENCES,
        "kinds": labels.ENTRY_KINDS,
        "kindSpellings": list(KIND_SPELLINGS.items()),
        "asideKinds": ASIDE_KINDS,
        "definingKinds": DEFINING_KINDS,
        "defaultLimit": SearchRequest.limit,
        "shortestBegun": SHORTEST_BEGUN,
        "most": {
            "query": query.LONGEST,
            "typed": query.LONGEST_ACCEPTED,
            "defined": understand.MOST_DEFINED,
            "pageList": LONGEST_PAGE_LIST,
            "results": MOST_RESULTS,
            "chips": MOST_CHIPS,
            "suggestedSubjects": MOST_SUBJECTS,
            "suggestedQuestions": MOST_QUESTIONS,
        },
    }


def _patterns(game: Game, of_cards: CardFields) -> dict[str, re.Pattern[str]]:
    return {
        "word": WORD,
        "token": terms.TOKEN,
        "unspacedPair": UNSPACED_PAIR,
        "spacedUnit": terms.SPACED_UNIT,
        "quotedNumber": terms.QUOTED_NUMBER,
        "space": query.SPACE,
        "curlyQuote": query.CURLY_QUOTE,
        "phrase": query.PHRASE,
        "exclusion": query.EXCLUSION,
        "field": query.field_pattern(field_names(game, of_cards)),
        "cardNumber": NUMBER,
        "chunk": terms.CHUNK,
        "asksWhat": understand.ASKS_WHAT,
        "ruleWord": measures.RULE_WORD,
        "ending": spelling.ENDING,
        "citation": rule_numbers.CITATION,
        "numberPart": rule_numbers.NUMBER_PART,
        **PATTERNS,
    }


@cache
def _odd_folds() -> dict[str, str]:
    """The characters that `fold` treats differently from a browser's decomposing, dropping accents and lower-casing."""
    folds = {}
    for character in map(chr, range(0x80, 0x10000)):
        if unicodedata.category(character) in ("Cn", "Co", "Cs", "Lo"):
            continue  # unassigned or without case: three quarters of the range
        parts = unicodedata.normalize("NFKD", character)
        plain = "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Cf"))
        if fold(character) != plain.lower():
            folds[character] = fold(character)
    return folds


@cache
def packed_words(words: frozenset[str]) -> str:
    """Front-code the sorted words, to halve their size: a digit for the letters shared with the last, then the rest."""
    packed = []
    for last, word in pairwise(["", *sorted(words)]):
        shared = min(9, Prefix.similarity(last, word))
        packed.append(f"{shared}{word[shared:]}")
    return "".join(packed)
