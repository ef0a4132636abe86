"""Read an army or a deck from what its player pasted. `static/copy/armies.js` does the same in a browser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from kb.briefing.lists import names_in
from kb.briefing.recognising import Recogniser
from kb.errors import KbError
from kb.model import Subject
from kb.model.subject_names import label
from kb.text.normalise import name_key

MOST_CHARACTERS, MOST_ITEMS = 6000, 100  # for each army


@dataclass(frozen=True)
class Entered:
    """One army, as the form or a URL gives it. The list is parsed again each time, so it can always be edited."""

    lists: Sequence[str]  # each line is a subject's id, or a line of a list
    unknown: Sequence[str]  # words that are never taken for a subject
    left_out: Sequence[str]  # the ids of subjects that the user chose to leave out
    meant: Sequence[str]  # suggestions that were accepted, each an id, a space, and the list's words
    skills: dict[str, str]  # by troop

    @classmethod
    def from_parameters(cls, side: str, values_of: Callable[[str], Sequence[str]]) -> "Entered":
        return cls(
            lists=[*values_of(side), *values_of(f"{side}_list")],
            unknown=values_of(f"{side}_unknown"),
            left_out=values_of(f"{side}_not"),
            meant=values_of(f"{side}_means"),
            skills=dict(zip(values_of(f"{side}_troop"), values_of(f"{side}_skills"), strict=False)),
        )


@dataclass
class Army:
    """A parsed list. Each name on it gives a subject in `found`, or else is in `unknown`."""

    lines: list[str] = field(default_factory=list)  # the list, to be edited
    found: dict[Subject, str] = field(default_factory=dict)  # each with the words that were taken for it
    unknown: dict[str, list[Subject]] = field(default_factory=dict)  # each with suggestions for what it may mean
    troops: dict[str, str] = field(default_factory=dict)  # each with the skills that were entered for it
    meant: list[str] = field(default_factory=list)  # those of `Entered.meant` that still apply
    left_out: Sequence[str] = ()

    @property
    def subjects(self) -> list[Subject]:
        return [subject for subject in self.found if subject.id not in self.left_out]


def read_army(entered: Entered, recogniser: Recogniser) -> Army:
    typed = (*entered.lists, *entered.unknown, *entered.skills.values())
    if sum(len(text.replace("\r", "")) for text in typed) > MOST_CHARACTERS:
        raise KbError(f"A list may have at most {MOST_CHARACTERS:,} characters.")
    parser = _ArmyReader(entered, recogniser)
    for text in entered.lists:
        for line in text.strip().splitlines():
            parser.add_line(line.strip())
    for words in filter(None, map(str.strip, entered.unknown)):
        parser.add_unknown(words)
    return parser.army


class _ArmyReader:
    def __init__(self, entered: Entered, recogniser: Recogniser) -> None:
        self.army = Army(left_out=entered.left_out)
        self._entered = entered
        self._recogniser = recogniser
        self._names = recogniser.names
        self._subjects_by_key: dict[str, list[Subject]] = {}  # for each name so far, by its `name_key`
        self._spellings: dict[str, str] = {}  # how each was first written, by the same key

    def add_line(self, line: str) -> None:
        if (subject := self._names.only(line)) and subject.id == line:
            self.army.lines.append(subject.name if self._names.only(subject.name) else label(subject))
            self.army.found.setdefault(subject, "")
            self._check_size()
            return
        self.army.lines.append(line)
        if listed := self._add_names(line):
            self._add_troop(listed[0])

    def add_unknown(self, words: str) -> None:
        if name_key(words) not in self._subjects_by_key:
            self.army.lines.append(words)
            self._record(words, [])

    def _add_names(self, line: str) -> list[str]:
        listed = [text for text in names_in(line, self._names) if not self._recogniser.is_label(text)]
        for text in listed:
            if name_key(text) not in self._subjects_by_key:
                self._record(text, self._recogniser.subjects(text) or self._accepted(text))
        return listed

    def _record(self, text: str, subjects: list[Subject]) -> None:
        self._subjects_by_key[name_key(text)] = subjects
        self._spellings[name_key(text)] = text
        for subject in subjects:
            is_own_name = name_key(text) in (name_key(subject.name), name_key(label(subject)))
            self.army.found.setdefault(subject, "" if is_own_name else text)
        if not subjects:
            self.army.unknown[text] = self._recogniser.suggestions(text)
        self._check_size()

    def _accepted(self, text: str) -> list[Subject]:
        """The suggestions that the user accepted for these words, unless the subject was then left out."""
        accepted = []
        for choice in dict.fromkeys(self._entered.meant):
            subject_id, _, words = choice.partition(" ")
            if words == text and subject_id not in self.army.left_out and (subject := self._names.only(subject_id)):
                accepted.append(subject)
                self.army.meant.append(choice)
        return accepted

    def _add_troop(self, text: str) -> None:
        """Treat a line's first name as a troop if it is a unit or unknown, and add the skills that were entered for it.

        A troop's skills are on its card, and not in the list.
        """
        subjects, game = self._subjects_by_key[name_key(text)], self._recogniser.game
        units = [subject.name for subject in subjects if subject.kind == game.owner_kind]
        if (subjects and not units) or not self._recogniser.has_troops:
            return
        spelled = self._spellings[name_key(text)]
        troop = units[0] if units else spelled
        if troop not in self.army.troops:
            # The skills may have been entered before a suggestion gave the troop its full name.
            self.army.troops[troop] = self._entered.skills.get(troop) or self._entered.skills.get(spelled, "")
            self._add_names(self.army.troops[troop])

    def _check_size(self) -> None:
        if max(len(self.army.found), len(self.army.unknown)) > MOST_ITEMS:
            raise KbError(f"A list may have at most {MOST_ITEMS} items. Make a briefing for each part of it.")
