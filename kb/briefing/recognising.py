"""Decide which subject a name on a list means. `static/copy/recognising.js` does the same in a browser.

A wrong subject is worse than none, so an inexact name is accepted only if one subject fits. Otherwise the user gets
suggestions.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from threading import Lock

from cachetools import LRUCache, cached
from rapidfuzz import process
from rapidfuzz.distance import OSA

from kb.briefing import wording
from kb.index.terms import words_in
from kb.model import Game, Subject
from kb.model.kinds import CARD
from kb.rulings.game_words import is_card_game
from kb.search.corpus import corpus_of
from kb.search.english import dictionary
from kb.store.queries import Reader
from kb.text.normalise import singular

FILLER = frozenset("x pt pts point points ap total cost".split())  # lists are full of these, and they name nothing
HEADINGS = "troops units characters heroes models core special rare army warband deck list roster"  # of a list's parts
SMALL_WORDS = frozenset("the a an of".split())  # a name is the same without them
# What divides a proper name from its epithet: "Oda, Captain" or "Oda the Loud", but not "Horn of the Deep".
EPITHET = re.compile(r"[,:]|(?<! of)(?<! de) (?:the|le|la|el) ")


@dataclass(frozen=True)
class NameLimits:
    words: int = 8  # the most that a name has. More make a sentence
    suggestions: int = 4
    share: float = 0.6  # of the entries that use a short name, the share that must be about its subject
    mended: int = 7  # letters that a name needs before a slip is corrected without asking: "Mast" is not "Mask"
    one_slip: int = 4  # letters that a word needs to be taken for a slip, or for the start of another word
    two_slips: int = 8  # likewise, for two slips


LIMITS = NameLimits()


@dataclass(frozen=True, eq=False)
class _SubjectName:
    subject: Subject
    words: tuple[str, ...]
    proper: tuple[str, ...]  # the words before its epithet, if it has one
    position: int


def _telling_words(text: str) -> tuple[str, ...]:
    """The text's words in the singular, without the `SMALL_WORDS`."""
    return tuple(singular(word) for word in words_in(text)[0] if word not in SMALL_WORDS)


def label_words(game: Game) -> set[str]:
    """The words that head a part of a list, or go with its numbers, and so name nothing."""
    return {word for label in (*game.kinds.values(), HEADINGS) for word in _telling_words(label)} | FILLER


def listed_kinds(game: Game) -> tuple[str, str]:
    """The kinds of subject that players call by a short name."""
    return game.owner_kind, CARD


def _is_everyday(word: str) -> bool:
    """Whether the word is in the English dictionary, allowing for an ending that `singular` has changed."""
    return any(form in dictionary() for form in (word, word + "e", word[:-1] + "ie"))


def everyday_starts(game: Game) -> list[str]:
    """The everyday words that begin a name, and can't stand for it. A browser needs this, as it has no dictionary."""
    starts = {word for subject in game.subjects for name in subject.names for word in _telling_words(name)[:1]}
    return sorted(filter(_is_everyday, starts))


@cached(LRUCache(8), key=lambda revision, game: revision, lock=Lock())
def _names_by_word(revision: str, game: Game) -> dict[str, list[_SubjectName]]:
    found: dict[str, list[_SubjectName]] = defaultdict(list)
    written = ((subject, name.removesuffix("/X")) for subject in game.subjects for name in subject.names)
    for position, (subject, text) in enumerate(written):
        head, *epithet = EPITHET.split(text)
        name = _SubjectName(subject, _telling_words(text), _telling_words(head) if epithet else (), position)
        for word in dict.fromkeys(name.words):
            found[word].append(name)
    return dict(found)


class Recogniser:
    def __init__(self, reader: Reader, game: Game) -> None:
        self.game = game
        self.names = reader.catalogue.names[game.id]
        self.has_troops = not is_card_game(game)
        self._reader = reader
        self._by_word = _names_by_word(reader.catalogue.revision(game.id), game)
        self._label_words = label_words(game)

    def is_label(self, text: str) -> bool:
        """Whether it is only a label, such as "Total" or "Spells"."""
        return self._label_words.issuperset(_telling_words(text)) and not self.names.all(text)

    def subjects(self, text: str) -> list[Subject]:
        """The subjects with exactly this name. Failing that, the one whose name it reorders, shortens or misspells."""
        if exact := self.names.all(text):
            return exact
        words = _telling_words(text)
        if not 0 < len(words) <= LIMITS.words:
            return []
        with_all_words = [name for name in self._by_word.get(words[0], ()) if set(words) <= set(name.words)]
        reordered = _subjects(name for name in with_all_words if set(name.words) == set(words))
        found = reordered or self._shortened(text, words, with_all_words) or self._misspelt(text, words)
        return found if len(found) == 1 else []

    def suggestions(self, text: str) -> list[Subject]:
        """The subjects with a name that has all these words, or whose words are all among them, allowing for slips."""
        words = _telling_words(text)
        if len(words) > LIMITS.words:
            return []
        alike = [self._alike(word) for word in words]
        ranked = []
        for name in {name for known in set().union(*alike) for name in self._by_word[known]}:
            unmatched = sum(near.isdisjoint(name.words) for near in alike)
            missing = sum(all(word not in near for near in alike) for word in name.words)
            if not (unmatched and missing):
                inexact = sum(word not in name.words for word in words)
                ranked.append(((inexact, unmatched + missing, name.position), name))
        return _subjects(name for _, name in sorted(ranked, key=lambda pair: pair[0]))[: LIMITS.suggestions]

    def _shortened(self, text: str, words: tuple[str, ...], names: list[_SubjectName]) -> list[Subject]:
        """The unit or card whose name begins with these words. "Captain" is too common to stand for Captain Oda."""
        listed = [name for name in names if name.subject.kind in listed_kinds(self.game)]
        if proper := _subjects(name for name in listed if name.proper == words):
            return proper
        # Skip names with a number. It tells two models apart, and the list's numbers were dropped as counts and costs.
        begun = [name for name in listed if name.words[: len(words)] == words and "".join(name.words).isalpha()]
        if not begun or len(_subjects(listed)) > 1 or (len(words) == 1 and _is_everyday(words[0])):
            return []
        subject = begun[0].subject
        return [subject] if wording.share_about(self._reader, self.game, text, subject) >= LIMITS.share else []

    def _misspelt(self, text: str, words: tuple[str, ...]) -> list[Subject]:
        """The subjects whose long name is one slip away. Not if the documents have all the words as they were typed."""
        spelled, known = "".join(words), corpus_of(self._reader, self.game.id).words
        if len(spelled) < LIMITS.mended or all(word in known for word in words_in(text)[0]):
            return []
        near = (name for word in self._alike(words[0]) for name in self._by_word[word])
        return _subjects(name for name in near if OSA.distance(spelled, "".join(name.words)) <= 1)

    def _alike(self, word: str) -> set[str]:
        """The words of names that this one is, begins, or may be a slip for."""
        if len(word) < LIMITS.one_slip:
            return {word} if word in self._by_word else set()
        slips = 2 if len(word) >= LIMITS.two_slips else 1
        near = process.extract(word, self._by_word.keys(), scorer=OSA.distance, score_cutoff=slips, limit=None)
        begun = {known for known in self._by_word if known.startswith(word)}
        return begun | {known for known, _, _ in near if known[0] == word[0]}


def _subjects(names: Iterable[_SubjectName]) -> list[Subject]:
    return list(dict.fromkeys(name.subject for name in names))
