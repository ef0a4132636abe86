"""Count a game's words: how often each is used, in which language, and whether it is written as a name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from kb.model.passages import Word
from kb.text.languages import CAPITALISING_NOUNS, primary
from kb.text.normalise import fold

_MID_SENTENCE_WORD = re.compile(r"(?<=[a-zß-ÿ,] )[^\W\d_]{2,}")
_AS_NAME = 4  # capitals to each use in lower case


class Vocabulary:
    def __init__(self) -> None:
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)  # by language
        self._as_written = Counter[str]()

    def add(self, words: Iterable[str], language: str) -> None:
        self._uses[primary(language)].update(words)

    def note_capitals(self, text: str, language: str) -> None:
        if primary(language) not in CAPITALISING_NOUNS:
            self._as_written.update(_MID_SENTENCE_WORD.findall(text))

    def words(self) -> list[Word]:
        capital, lower = Counter[str](), Counter[str]()
        for written, count in self._as_written.items():
            if not written.isupper():  # all in capitals is emphasis, as often as not
                (lower if written[0].islower() else capital)[fold(written)] += count
        found = []
        for word, uses in sum(self._uses.values(), Counter()).items():
            if word.isalpha():
                language = max(self._uses, key=lambda language: self._uses[language][word])
                found.append(Word(word, uses, language, is_name=capital[word] > _AS_NAME * lower[word]))
        return found
