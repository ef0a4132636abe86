"""Find every run of words that could name a subject, in one pass however many names there are."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from ahocorasick_rs import AhoCorasick

from kb.memo import Memo
from kb.model import Subject
from kb.text.normalise import MOST_NAMES, singular

WORD = re.compile(r"[^\W_]+(?:['’][^\W\d_]+)*")
_WORDS_AND_GAPS = re.compile(f"({WORD.pattern})")
# Anything else between two words ends a name.
_JOINERS = frozenset({" ", "-", "‑", "/", ".", ": ", "' ", "’ ", "- "})


@dataclass(frozen=True, slots=True)
class NamedSubject:
    subject: Subject
    any_case: bool  # the pack says that this word names it even in lower case


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    candidates: tuple[NamedSubject, ...]
    is_one_word: bool


Spelled = tuple[Subject, list[list[str]]]  # with the words of some of its names
Possible = tuple[list[Subject], list[str]]


def name_words(text: str) -> set[str]:
    """Its words in the form in which names are matched."""
    return set(map(singular, set(WORD.findall(text))))


class Finder:
    def __init__(self, subjects: Iterable[Subject]) -> None:
        named: dict[str, dict[str, NamedSubject]] = defaultdict(dict)
        for subject in subjects:
            for any_case, names in ((False, (subject.name, *subject.also)), (True, subject.words)):
                for spelling in (spelling for name in names for spelling in _spellings(name)):
                    named[spelling][subject.id] = NamedSubject(subject, any_case)
        self._candidates = [tuple(candidates.values()) for candidates in named.values()]
        self._matcher = AhoCorasick(list(named) or ["<>"])

    def find(self, text: str) -> list[Mention]:
        """The longest name wins: "Wall of Thorns" is no mention of Thorns. In a tie the later does, as in English."""
        pieces = _WORDS_AND_GAPS.split(text)
        parts = list(map(_searchable, pieces[::2], pieces[1::2]))
        if not (matches := self._matcher.find_matches_as_indexes("".join(parts), overlapping=True)):
            return []
        ends, edges = list(accumulate(map(len, parts))), list(accumulate(map(len, pieces)))
        found = [
            (range(bisect_right(ends, start), bisect_left(ends, stop) + 1), pattern) for pattern, start, stop in matches
        ]
        mentions, taken = [], set[int]()
        for covered, pattern in sorted(found, key=lambda match: (-len(match[0]), -match[0].start)):
            if taken.isdisjoint(covered):
                taken.update(covered)
                start, end = edges[2 * covered[0]], edges[2 * covered[-1] + 1]
                end -= 2 * text.endswith(("'s", "’s"), start, end)
                mentions.append(Mention(start, end, self._candidates[pattern], len(covered) == 1))
        return sorted(mentions, key=lambda mention: mention.start)


class Spellings:
    """The words of a game's names. They tell which few of its subjects a text needs a `Finder` for."""

    def __init__(self, subjects: Sequence[Subject], memo: Memo) -> None:
        self._by_word = memo.grouped(Spellings, memo.each("", _by_first_word, subjects))

    def among(self, words: set[str]) -> Possible:
        """The subjects that have a name with no other `name_words`, and those of the names that are one word."""
        begun = (own for word in self._by_word.keys() & words for own in self._by_word[word])
        found = [(subject, name) for subject, names in begun for name in names if words.issuperset(name)]
        by_id = {subject.id: subject for subject, _ in found}
        return [by_id[key] for key in sorted(by_id)], sorted({name[0] for _, name in found if len(name) == 1})

    def unlike(self, other: "Spellings") -> set[str]:
        """The first words of the names that differ."""
        own, others = self._by_word, other._by_word
        return {word for word, names in own.items() if names != others.get(word)} | (others.keys() - own.keys())


def _by_first_word(subject: Subject) -> dict[str, Spelled]:
    found: dict[str, Spelled] = {}
    for pattern in (own for name in (subject.name, *subject.also, *subject.words) for own in _spellings(name)):
        words = pattern.replace("|", "")[1:-1].split("><")
        found.setdefault(words[0], (subject, []))[1].append(words)
    return found


@lru_cache(maxsize=65536)
def _searchable(gap: str, word: str) -> str:
    return f"{'' if gap in _JOINERS else '|'}<{singular(word)}>"


@lru_cache(maxsize=MOST_NAMES)
def _spellings(name: str) -> tuple[str, ...]:
    """Each word between brackets, so that only whole words match; and two words also run together."""
    found = WORD.findall(re.sub(r"/ ?X$", "", name))
    if sum(map(len, found)) <= 2:
        return ()
    spellings = ["".join(f"<{singular(word)}>" for word in found)]
    # "Dr. Hale" and "Mirabel, Warden of Tides" have signs that would end another name.
    pieces = _WORDS_AND_GAPS.split(name)
    spellings.append("".join(map(_searchable, pieces[::2], pieces[1::2])).removeprefix("|"))
    if len(found) == 2 or (len(found) > 2 and all(len(word) == 1 for word in found)):
        spellings.append(f"<{singular(''.join(found))}>")
    return tuple(dict.fromkeys(spellings))
