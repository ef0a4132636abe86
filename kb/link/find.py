"""Find every run of words that could name a subject, in one pass however many names there are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from ahocorasick_rs import AhoCorasick, MatchKind

from kb.model import Subject
from kb.text import fold

WORD = re.compile(r"[^\W_]+(?:['’][^\W\d_]+)*")
# Anything else between two words ends a name.
_JOINERS = frozenset({" ", "-", "‑", "/", ".", ": ", "' ", "’ ", "- "})


@dataclass(frozen=True, slots=True)
class Candidate:
    subject: Subject
    any_case: bool  # the pack says that this word names it even in lower case


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    candidates: tuple[Candidate, ...]
    is_one_word: bool


@lru_cache(maxsize=65536)
def singular(word: str) -> str:
    """Folded, and without a plural or possessive ending. It need not be a real word, only the same on both sides."""
    word = fold(word).removesuffix("'s").replace("'", "")
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    # "Axes" may be the plural of "Ax" or of "Axe", and "Zombies" has just become "zomby".
    return word[:-1] if word.endswith(("xe", "che", "she", "sse")) else word[:-2] + "y" if word.endswith("ie") else word


class Finder:
    def __init__(self, subjects: Iterable[Subject]) -> None:
        named: dict[str, dict[str, Candidate]] = defaultdict(dict)
        for subject in subjects:
            for any_case, names in ((False, (subject.name, *subject.also)), (True, subject.words)):
                for spelling in (spelling for name in names for spelling in _spellings(name)):
                    named[spelling][subject.id] = Candidate(subject, any_case)
        self._candidates = [tuple(candidates.values()) for candidates in named.values()]
        self._matcher = AhoCorasick(list(named) or ["<>"], matchkind=MatchKind.LeftmostLongest)

    def find(self, text: str) -> Iterator[Mention]:
        """The longest name wins: "Wall of Thorns" is no mention of Thorns."""
        spans, parts, end = [], [], 0
        for word in WORD.finditer(text):
            parts.append(f"{'' if text[end : word.start()] in _JOINERS else '|'}<{singular(word[0])}>")
            spans.append(word.span())
            end = word.end()
        searched = "".join(parts)
        position = first = 0
        for pattern, start, stop in self._matcher.find_matches_as_indexes(searched):
            first += searched.count("<", position, start)
            count = searched.count("<", start, stop)
            begin, finish = spans[first][0], spans[first + count - 1][1]
            finish -= 2 * text.endswith(("'s", "’s"), begin, finish)
            yield Mention(begin, finish, self._candidates[pattern], count == 1)
            position, first = stop, first + count


def _spellings(name: str) -> Iterator[str]:
    """Each word between brackets, so that only whole words match; and two words also run together."""
    found = WORD.findall(re.sub(r"/ ?X$", "", name))
    if sum(map(len, found)) > 2:
        yield "".join(f"<{singular(word)}>" for word in found)
        if len(found) == 2 or (len(found) > 2 and all(len(word) == 1 for word in found)):
            yield f"<{singular(''.join(found))}>"
