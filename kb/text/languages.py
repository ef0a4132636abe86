"""Detect a text's language, and give each language's word stems and stop words."""

import warnings
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import snowballstemmer

from kb.text.normalise import STOP_WORDS, fold, words

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

ENGLISH = "en"
# Languages that capitalise every noun, so a capital is no sign of a name.
CAPITALISING_NOUNS = ("de", "lb")
# Languages that write compounds as one word.
COMPOUNDING = ("da", "de", "fi", "nb", "nl", "no", "sv")
# Snowball's name for each language that it can stem.
_STEMMERS = dict(
    pair.split(":")
    for pair in """
    ar:arabic ca:catalan cs:czech da:danish de:german el:greek en:english eo:esperanto es:spanish et:estonian eu:basque
    fa:persian fi:finnish fr:french ga:irish hi:hindi hu:hungarian hy:armenian id:indonesian it:italian lt:lithuanian
    ne:nepali nl:dutch no:norwegian pl:polish pt:portuguese ro:romanian ru:russian sr:serbian st:sesotho sv:swedish
    ta:tamil tr:turkish yi:yiddish""".split()
)
# Extra stop words. Snowball's lists are made for prose, and lack some of the words that open a question.
_ASKING_WORDS = {
    "de": "darf dürfen gibt geht kannst müssen passiert wann warum wer wen wieso wieviel",
    "es": "cómo cuál cuándo cuánto debe debo ocurre pasa puede pueden puedo",
    "fr": "combien comment doit dois faut peut peuvent peux puis quand quel quelle quoi",
    "it": "cosa deve devo posso possono può quando succede",
    "nl": "mag mogen moeten wanneer welk welke",
    "pt": "acontece deve devo pode podem posso quanto",
}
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
    """The word's stem, by Snowball. In a language that has no stemmer, the word itself."""
    if not word.isalpha():
        return word
    try:
        # A stemmer keeps state, so threads can't share one.
        stemmer = snowballstemmer.stemmer(_STEMMERS.get(primary(language), primary(language)))
        return str(stemmer.stemWord(word)) or word
    except KeyError:
        return word


@cache
def stop_words(language: str) -> frozenset[str]:
    """The language's stop words, folded. English uses our own list, which keeps "not" and "before" searchable."""
    if primary(language) == ENGLISH:
        return STOP_WORDS
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Whoosh's regular expressions predate Python 3.12
        from whoosh.lang.stopwords import stoplists

    listed = [*stoplists.get(primary(language), ()), *_ASKING_WORDS.get(primary(language), "").split()]
    return frozenset(map(fold, listed))


def primary(language: str) -> str:
    """The language without its region: "pt-BR" gives "pt"."""
    return language.partition("-")[0]
