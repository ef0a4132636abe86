"""What differs from one language to another: how it is recognised, its stems and its stop words."""

import warnings
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from Stemmer import Stemmer

from kb.text.normalise import STOP_WORDS, fold, words

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

ENGLISH = "en"
# These write every noun with a capital, so a capital marks no name.
CAPITALISING_NOUNS = ("de", "lb")
_SURELY_ENGLISH = frozenset("the and with that this does can when what which if it you".split())
_ENGLISH_SHARE = 0.08  # of a text's words; English prose has about twice that
_LEAST_WORDS = 8
_LEAST_PROBABILITY = 0.9


def detect(text: str) -> str | None:
    """The language's ISO 639 code, or None where the text is too short or too mixed to tell."""
    found = [word for word in words(text) if word.isalpha()]
    if len(found) < _LEAST_WORDS:
        return None
    # The identifier takes a second to load, which a library in plain English need not wait for.
    if sum(word in _SURELY_ENGLISH for word in found) >= _ENGLISH_SHARE * len(found):
        return ENGLISH
    language, probability = _identifier().classify(text)
    is_language = language != "zxx"  # the code for lists of numbers and the like
    return str(language) if probability >= _LEAST_PROBABILITY and is_language else None


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@lru_cache(maxsize=200_000)
def stem(word: str, language: str = ENGLISH) -> str:
    """By Snowball's stemmer for the language. If it has none, a word is its own stem."""
    if not word.isalpha():
        return word
    try:
        # A stemmer keeps state, so threads can't share one.
        return str(Stemmer(primary(language), 0).stemWord(word)) or word
    except KeyError:
        return word


@cache
def stop_words(language: str) -> frozenset[str]:
    """Folded. English has a list of our own, in which "not" and "before" still count."""
    if primary(language) == ENGLISH:
        return STOP_WORDS
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Whoosh's regular expressions predate Python 3.12
        from whoosh.lang.stopwords import stoplists

    return frozenset(map(fold, stoplists.get(primary(language), ())))


def primary(language: str) -> str:
    """ "pt-BR" is "pt"."""
    return language.partition("-")[0]
