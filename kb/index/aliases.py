"""Other words for the same thing: the names of subjects, abbreviations, and a pack's synonyms."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kb.index.terms import Token, folded_words, normalised, subject_term, tokens, words_in
from kb.memo import NO_MEMO, Memo
from kb.model import Entry, Game, Subject
from kb.model.kinds import CARD
from kb.text.card_names import initials, with_greek_spelled
from kb.text.fingerprint import short_hash
from kb.text.languages import stem
from kb.text.normalise import fold, singular
from kb.text.numerals import with_other_numerals

Phrase = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Alias:
    """All the words of one group share a search term."""

    term: str
    usual: str  # the group's main name
    subject: str | None = None


class _AliasGroup(NamedTuple):
    alias: Alias
    phrases: dict[Phrase, Alias]
    lengths: dict[str, set[int]]  # of the phrases that begin with each word


def _group(names: Iterable[str], alias: Alias, form: Callable[[str], str]) -> _AliasGroup:
    group = _AliasGroup(alias, {}, {})
    for written in (words_in(name)[0] for name in names):
        for spelling in filter(None, [written, ["".join(written)] if len(written) == 2 else []]):
            group.phrases[tuple(map(form, spelling))] = alias
            group.lengths.setdefault(form(spelling[0]), set()).add(len(spelling))
    return group


class Aliases:
    def __init__(self, groups: Sequence[_AliasGroup], form: Callable[[str], str], memo: Memo = NO_MEMO) -> None:
        """Two words are the same if `form` makes them so."""
        self._form, self._groups = form, groups
        self._phrases = memo.grouped("phrases", (group.phrases for group in groups))
        self._lengths = memo.grouped("lengths", (group.lengths for group in groups))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {group.alias.term: at for at, group in enumerate(self._groups)}

    def _meanings(self, phrase: Phrase) -> list[Alias]:
        """In the order of their groups."""
        found = self._phrases[phrase]
        return sorted(found, key=lambda alias: self._places[alias.term]) if found[1:] else list(found)

    def find(self, words: Iterable[str]) -> Iterator[tuple[int, int, list[Alias]]]:
        """Start, end and meanings of each phrase among these words, the longest first and without overlaps."""
        if not self._lengths:
            return
        forms, end = tuple(map(self._form, words)), 0
        for start in [at for at, form in enumerate(forms) if form in self._lengths]:
            for length in sorted(set[int]().union(*self._lengths[forms[start]]), reverse=True) if start >= end else ():
                if start + length <= len(forms) and forms[start : start + length] in self._phrases:
                    end = start + length
                    yield start, end, self._meanings(forms[start:end])
                    break

    def as_json(self) -> list[tuple[str, list[tuple[str, str | None]]]]:
        phrases = dict.fromkeys(phrase for group in self._groups for phrase in group.phrases)
        return [(" ".join(forms), [(a.term, a.subject) for a in self._meanings(forms)]) for forms in phrases]

    def in_usual_words(self, text: str, keep: Callable[[Sequence[Token]], bool] = lambda _: False) -> str:
        """The model can't know that two words of one game mean the same, so it is only ever shown one of them."""
        folded = normalised(text)
        if not self._lengths or not any(self._form(word) in self._lengths for word in folded_words(folded)[0]):
            return folded  # which is far quicker to learn than where each word is
        found = tokens(folded)
        for start, end, aliases in reversed(list(self.find(token.word for token in found))):
            usual = [self._form(word) for word in words_in(aliases[0].usual)[0]]
            if (
                len(aliases) == 1
                and usual != [self._form(t.word) for t in found[start:end]]
                and not keep(found[start:end])
            ):
                folded = folded[: found[start].start] + aliases[0].usual + folded[found[end - 1].end :]
        return folded


def glossary(entries: Iterable[Entry]) -> dict[str, str]:
    return {e.title: e.text.partition(" = ")[2] for e in entries if e.kind == "term" and e.title and " = " in e.text}


def synonyms(game: Game, abbreviations: dict[str, str]) -> Aliases:
    """A glossary's "CC = Close Combat" and a pack's "close combat: melee" are one group."""
    groups: dict[str, list[str]] = defaultdict(list)
    for group in (*((meaning, short) for short, meaning in abbreviations.items()), *game.synonyms):
        groups[fold(group[0])] += group
    found = [_group(group, Alias("0g" + short_hash(usual, 8), usual), stem) for usual, group in groups.items()]
    return Aliases(found, stem)


def subject_names(subjects: Sequence[Subject], short: Mapping[str, Sequence[str]], memo: Memo) -> Aliases:
    """Not stemmed: a shot that "lands" has nothing to do with a Landing. `short` has other ways to type them."""
    with_short = [(subject, short.get(subject.id, ())) for subject in subjects]
    return Aliases(memo.each("", _names_of, with_short, key=lambda pair: pair[0].id), singular, memo)


def _names_of(with_short: tuple[Subject, Sequence[str]]) -> _AliasGroup:
    subject, short = with_short
    names = [name.removesuffix("/X") for name in subject.names]
    alias = Alias(subject_term(subject.id), names[0], subject.id)
    return _group([*names, *map(with_other_numerals, names), *short], alias, singular)


def spelled_out(subjects: Iterable[Subject]) -> dict[str, str]:
    """By subject, its name as players type it: with "omega" for "Ω"."""
    return {s.id: spelled for s in subjects if (spelled := with_greek_spelled(s.name)) != s.name}


def known_by_initials(subjects: Iterable[Subject]) -> dict[str, str]:
    """By subject, its initials if no other has them."""
    by_initials: dict[str, list[Subject]] = defaultdict(list)
    for subject in subjects:
        if not subject.name.endswith(")"):  # one printing or namesake is not meant more than another
            by_initials[initials(subject.name)].append(subject)
    meant = {short: [s for s in alike if s.kind == CARD] or alike for short, alike in by_initials.items() if short}
    return {alike[0].id: short for short, alike in meant.items() if len(alike) == 1}
