"""Find every run of words that could name a subject. The time taken does not grow with the number of names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from kb.memo import Memo, by_identity
from kb.model import Subject
from kb.text.normalise import MOST_NAMES, singular

WORD = re.compile(r"[^\W_]+(?:['’][^\W\d_]+)*")
_WORDS_AND_GAPS = re.compile(f"({WORD.pattern})")  # splits a text into gap, word, gap, ..., word, gap
# What may stand between two words of a name. Any other gap is a break, and matches only a name that has one there.
_JOINERS = frozenset({" ", "-", "‑", "/", ".", ": ", "' ", "’ ", "- "})
_BREAK = "|"

Spelling = tuple[str, ...]  # a name's words in the singular. One that follows a break begins with `_BREAK`
SubjectNames = tuple[Subject, list[list[str]]]  # a subject, and the words of some of its names
Possible = tuple[list[Subject], list[str]]  # the subjects that a text may name, and their one-word names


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


def name_words(text: str) -> set[str]:
    """The text's words, in the form in which names are matched."""
    return set(map(singular, set(WORD.findall(text))))


class Finder:
    def __init__(self, subjects: Iterable[Subject]) -> None:
        named: dict[Spelling, dict[str, NamedSubject]] = defaultdict(dict)
        for subject in subjects:
            for any_case, names in ((False, (subject.name, *subject.also)), (True, subject.words)):
                for spelling in (spelling for name in names for spelling in _spellings(name)):
                    named[spelling][subject.id] = NamedSubject(subject, any_case)
        self._candidates = {spelling: tuple(candidates.values()) for spelling, candidates in named.items()}
        self._unfinished = {spelling[:length] for spelling in named for length in range(1, len(spelling))}
        self._first_words = {spelling[0] for spelling in named}

    def find(self, text: str) -> list[Mention]:
        """The mentions in the text, in order and without overlaps.

        The longest name wins: "Wall of Thorns" is no mention of Thorns. In a tie the later one does, as in English.
        """
        pieces = _WORDS_AND_GAPS.split(text)
        words = list(map(singular, pieces[1::2]))
        if self._first_words.isdisjoint(words):
            return []
        offsets = list(accumulate(map(len, pieces)))
        mentions, taken = [], set[int]()
        for first, spelling in sorted(self._matches(words, pieces[::2]), key=lambda m: (-len(m[1]), -m[0])):
            covered = range(first, first + len(spelling))
            if taken.isdisjoint(covered):
                taken.update(covered)
                start, end = offsets[2 * first], offsets[2 * covered[-1] + 1]
                if text.endswith(("'s", "’s"), start, end):
                    end -= 2
                mentions.append(Mention(start, end, self._candidates[spelling], len(spelling) == 1))
        return sorted(mentions, key=lambda mention: mention.start)

    def _matches(self, words: Sequence[str], gaps: Sequence[str]) -> Iterator[tuple[int, Spelling]]:
        """Every name among the words, with the position of its first word. Each gap comes before its word."""
        for first in [at for at, word in enumerate(words) if word in self._first_words]:
            run: Spelling = (words[first],)
            while True:
                if run in self._candidates:
                    yield first, run
                following = first + len(run)
                if run not in self._unfinished or following == len(words):
                    break
                run += (_after(gaps[following], words[following]),)


class Spellings:
    """A game's names by their first word, to tell which few subjects a text needs a `Finder` for."""

    def __init__(self, subjects: Sequence[Subject], memo: Memo) -> None:
        self._subjects = by_identity(subjects)
        self._by_word = memo.grouped(Spellings, subjects, _by_first_word)

    def among(self, words: set[str]) -> Possible:
        """The subjects that have a name made only of these `name_words`, and those names that are one word."""
        begun = (subject_names for word in self._by_word.keys() & words for subject_names in self._by_word[word])
        found = [(subject, name) for subject, names in begun for name in names if words.issuperset(name)]
        by_id = {subject.id: subject for subject, _ in found}
        return [by_id[key] for key in sorted(by_id)], sorted({name[0] for _, name in found if len(name) == 1})

    def unlike(self, other: "Spellings") -> set[str]:
        """The first words of the names of the subjects that only one of the two has."""
        ours, theirs = self._subjects, other._subjects
        differing = (ours.get(key) or theirs[key] for key in ours.keys() ^ theirs.keys())
        return {word for subject in differing for word in _by_first_word(subject)}


def _by_first_word(subject: Subject) -> dict[str, SubjectNames]:
    found: dict[str, SubjectNames] = {}
    for name in (subject.name, *subject.also, *subject.words):
        for spelling in _spellings(name):
            found.setdefault(spelling[0], (subject, []))[1].append([word.removeprefix(_BREAK) for word in spelling])
    return found


def _after(gap: str, word: str) -> str:
    """The word as a `Spelling` has it after this gap."""
    return word if gap in _JOINERS else _BREAK + word


@lru_cache(maxsize=MOST_NAMES)
def _spellings(name: str) -> tuple[Spelling, ...]:
    """How a text may write the name: as plain words, with its punctuation, or run together."""
    words = WORD.findall(re.sub(r"/ ?X$", "", name))
    if sum(map(len, words)) <= 2:
        return ()
    # "Dr. Hale" and "Mirabel, Warden of Tides" have punctuation that would end another name.
    pieces = _WORDS_AND_GAPS.split(name)
    punctuated = (singular(pieces[1]), *map(_after, pieces[2::2], map(singular, pieces[3::2])))
    spellings = [tuple(map(singular, words)), punctuated]
    if len(words) == 2 or (len(words) > 2 and all(len(word) == 1 for word in words)):
        spellings.append((singular("".join(words)),))
    return tuple(dict.fromkeys(spellings))
