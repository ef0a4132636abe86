"""Find other words for the same thing: the names of subjects, abbreviations, and a pack's synonyms."""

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
    """A group of names or synonyms. All of them share one extra search term."""

    term: str
    usual: str  # the group's main name
    subject: str | None = None


class _AliasGroup(NamedTuple):
    alias: Alias
    phrases: dict[Phrase, Alias]
    lengths: dict[str, set[int]]  # of the phrases that begin with each word


def _group(names: Iterable[str], alias: Alias, form: Callable[[str], str]) -> _AliasGroup:
    """Index the names of one alias by their words. A name of two words may also be run together."""
    group = _AliasGroup(alias, {}, {})
    for written in (words_in(name)[0] for name in names):
        for spelling in filter(None, [written, ["".join(written)] if len(written) == 2 else []]):
            group.phrases[tuple(map(form, spelling))] = alias
            group.lengths.setdefault(form(spelling[0]), set()).add(len(spelling))
    return group


class Aliases:
    """Finds the phrases of some alias groups in a text."""

    def __init__(self, groups: Sequence[_AliasGroup], form: Callable[[str], str], memo: Memo = NO_MEMO) -> None:
        """`form` normalises a word before it is compared, by taking its stem or its singular."""
        self._form, self._groups = form, groups
        self._phrases = memo.grouped("phrases", groups, lambda group: group.phrases)
        self._lengths = memo.grouped("lengths", groups, lambda group: group.lengths)

    @cached_property
    def _group_positions(self) -> dict[str, int]:
        return {group.alias.term: at for at, group in enumerate(self._groups)}

    def _meanings(self, phrase: Phrase) -> list[Alias]:
        """The aliases that the phrase stands for, in the order of their groups."""
        found = self._phrases[phrase]
        return sorted(found, key=lambda alias: self._group_positions[alias.term]) if found[1:] else list(found)

    def find(self, words: Iterable[str]) -> Iterator[tuple[int, int, list[Alias]]]:
        """Start, end and meanings of each phrase among these words, the longest first and without overlaps."""
        if not self._lengths:
            return
        forms, end = tuple(map(self._form, words)), 0
        for start in [at for at, form in enumerate(forms) if form in self._lengths]:
            if start < end:
                continue
            for length in sorted(set[int]().union(*self._lengths[forms[start]]), reverse=True):
                if start + length <= len(forms) and forms[start : start + length] in self._phrases:
                    end = start + length
                    yield start, end, self._meanings(forms[start:end])
                    break

    def as_json(self) -> list[tuple[str, list[tuple[str, str | None]]]]:
        phrases = dict.fromkeys(phrase for group in self._groups for phrase in group.phrases)
        return [(" ".join(forms), [(a.term, a.subject) for a in self._meanings(forms)]) for forms in phrases]

    def in_usual_words(self, text: str, keep: Callable[[Sequence[Token]], bool] = lambda _: False) -> str:
        """The folded text, with each alias replaced by its group's main name, unless `keep` says otherwise.

        The model can't know that two words of one game mean the same, so it is only ever shown one of them.
        """
        folded = normalised(text)
        if not self._lengths or not any(self._form(word) in self._lengths for word in folded_words(folded)[0]):
            return folded  # a quick check, which saves finding where each word is
        found = tokens(folded)
        for start, end, aliases in reversed(list(self.find(token.word for token in found))):
            usual = [self._form(word) for word in words_in(aliases[0].usual)[0]]
            written = [self._form(token.word) for token in found[start:end]]
            if len(aliases) == 1 and written != usual and not keep(found[start:end]):
                folded = folded[: found[start].start] + aliases[0].usual + folded[found[end - 1].end :]
        return folded


def glossary(entries: Iterable[Entry]) -> dict[str, str]:
    """What each abbreviation stands for, from entries such as "CC = Close Combat"."""
    return {e.title: e.text.partition(" = ")[2] for e in entries if e.kind == "term" and e.title and " = " in e.text}


def synonyms(game: Game, abbreviations: dict[str, str]) -> Aliases:
    """The game's synonyms. A glossary's "CC = Close Combat" and a pack's "close combat: melee" are one group."""
    groups: dict[str, list[str]] = defaultdict(list)
    for group in (*((meaning, short) for short, meaning in abbreviations.items()), *game.synonyms):
        groups[fold(group[0])] += group
    found = [_group(group, Alias("0g" + short_hash(usual, 8), usual), stem) for usual, group in groups.items()]
    return Aliases(found, stem)


def subject_names(subjects: Sequence[Subject], short: Mapping[str, Sequence[str]], memo: Memo) -> Aliases:
    """The subjects' names as aliases. `short` has more ways to type them, by subject id.

    Names are not stemmed: a shot that "lands" has nothing to do with a Landing.
    """
    # Few have short names. The rest go to the memo as they are, so that it knows them at a glance.
    plain = iter(memo.each("", _names_of, [subject for subject in subjects if subject.id not in short]))
    groups = [memo.call(s.id, _names_of, s, short[s.id]) if s.id in short else next(plain) for s in subjects]
    return Aliases(groups, singular, memo)


def _names_of(subject: Subject, short: Sequence[str] = ()) -> _AliasGroup:
    names = [name.removesuffix("/X") for name in subject.names]
    alias = Alias(subject_term(subject.id), names[0], subject.id)
    return _group([*names, *map(with_other_numerals, names), *short], alias, singular)


def spelled_out(subjects: Iterable[Subject]) -> dict[str, str]:
    """By subject id, each name that has a Greek letter, as players type it: with "omega" for "Ω"."""
    return {s.id: spelled for s in subjects if (spelled := with_greek_spelled(s.name)) != s.name}


def known_by_initials(subjects: Iterable[Subject]) -> dict[str, str]:
    """By subject id, the initials that only one subject has. A card wins over other subjects."""
    by_initials: dict[str, list[Subject]] = defaultdict(list)
    for subject in subjects:
        if not subject.name.endswith(")"):  # initials can't tell "Name (a)" from "Name (b)"
            by_initials[initials(subject.name)].append(subject)
    meant = {short: [s for s in alike if s.kind == CARD] or alike for short, alike in by_initials.items() if short}
    return {alike[0].id: short for short, alike in meant.items() if len(alike) == 1}
