"""Count a game's words: how often each is used, in which language, and whether it is written as a name."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kb.memo import Memo
from kb.model.search_index import Words
from kb.text.languages import CAPITALISING_NOUNS, primary
from kb.text.normalise import fold

_MID_SENTENCE_WORD = re.compile(r"(?<=[a-zß-ÿ,] )[^\W\d_]{2,}")
_AS_NAME = 4  # a word is a name if it has a capital more than this many times for each use in lower case
Cases = tuple[Counter[str], Counter[str]]  # how often each word has a capital, and how often it has none


class Vocabulary(NamedTuple):
    """The word counts of some texts in one language."""

    language: str
    uses: Counter[str]
    capital: Counter[str]  # this and `lower` count only uses in the middle of a sentence
    lower: Counter[str]


def vocabulary_of(language: str, words: Iterable[str], cases: Cases | None = None) -> Vocabulary:
    return Vocabulary(primary(language), Counter(filter(str.isalpha, words)), *(cases or (Counter(), Counter())))


def cases_in(texts: Iterable[str], language: str) -> Cases:
    capital, lower = Counter[str](), Counter[str]()
    if primary(language) not in CAPITALISING_NOUNS:
        for written, count in Counter(_MID_SENTENCE_WORD.findall("\n".join(texts))).items():
            if not written.isupper():  # all in capitals is emphasis, as often as not
                (lower if written[0].islower() else capital)[fold(written)] += count
    return capital, lower


def words_of(parts: Sequence[Vocabulary], memo: Memo) -> Words:
    """Add up the parts into the word counts of a whole game."""
    uses = memo.total("uses", (part.uses for part in parts))
    capital = memo.total("capital", (part.capital for part in parts))
    lower = memo.total("lower", (part.lower for part in parts))
    names = [word for word, count in capital.items() if count > _AS_NAME * lower.get(word, 0) and word in uses]
    return Words(uses, _languages(parts, memo), names)


def _languages(parts: Sequence[Vocabulary], memo: Memo) -> dict[str, str]:
    """For each word, the language that uses it most. Empty if the game has only one language."""
    languages, most = dict[str, str](), dict[str, int]()
    used = list(dict.fromkeys(part.language for part in parts))
    if len(used) < 2:
        return {}
    for language in used:
        uses = memo.total(("uses", language), (part.uses for part in parts if part.language == language))
        commonest_here = {word: count for word, count in uses.items() if count > most.get(word, 0)}
        most |= commonest_here
        languages |= dict.fromkeys(commonest_here, language)
    return languages
