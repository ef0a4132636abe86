"""Make a subject of each card in a game's lists, and look up the cards that a ruling's record refers to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from kb.curate.register import Register
from kb.model import Document, Entry, Named, Reference
from kb.model.kinds import GROUP
from kb.text.card_names import subject_key
from kb.text.fingerprint import letters

_BETWEEN_NAMES = (re.compile(r"\s*[;|\n]\s*"), re.compile(r"\s*[,;|]\s*"), re.compile(r"\s*[,;|/&]\s*| and "))
_MARK = re.compile(r"(?<=\S)(?:\s+[(\[][^()\[\]]*[)\]]){1,3}$")  # up to three, as in "Ash (promo) [foil]"
_FACE_LETTER = re.compile(r"(?<=\d)[a-d]$")
_PRINTED_CODE = re.compile(
    r"""
    (?=.*\d)                           # has a digit,
    (?!\d{1,3}$)                       # is more than a short number,
    [A-Za-z\d#][A-Za-z\d#/. -]{1,15}   # and is 2 to 16 characters long, as "GD01-001" is
    """,
    re.VERBOSE,
)
_SHORT_NUMBER = re.compile(r"\d{1,3}")


def listed_as(entry: Entry) -> Named | None:
    """The card or group that this entry defines, if it comes from a card list."""
    return entry.named[0] if entry.named and entry.named[0].is_listed and not entry.subjects else None


class Cards:
    """A game's cards by name and code.

    Different cards with one name are namesakes. Each has its own subject, and they share another for the bare name.
    """

    def __init__(self, register: Register, documents: Sequence[Document]) -> None:
        self._register = register
        self._by_name: dict[str, dict[str, None]] = defaultdict(dict)  # without any mark
        self._by_code: dict[str, set[str]] = defaultdict(set)
        self._faces: dict[str, set[str]] = defaultdict(set)  # by their code without its last letter
        self._namesake_of: dict[tuple[str, str], str] = {}  # a namesake's subject, by the shared one and a code
        self.shared: dict[str, str] = {}  # by a namesake's subject
        self.namesakes: dict[str, list[str]] = defaultdict(list)  # by the shared subject
        self.members: dict[str, list[Reference]] = {}  # of each group, by its subject
        every = [(entry, named) for d in documents for entry in d.entries if (named := listed_as(entry))]
        # "Strike" keeps the plain id, wherever "Strike+" stands in the list.
        in_order = sorted(dict.fromkeys(named for _, named in every), key=lambda named: "+" in named.name)
        self._subjects = {named: register.add_card(named) for named in in_order}
        newest = {document.key: document for document in documents if not document.withdrawn}
        self._tell_namesakes_apart(entry for document in newest.values() for entry in document.entries)
        for named, subject in self._subjects.items():
            self._index(named, subject)

    @property
    def names(self) -> list[str]:
        subjects = (self._register.subjects[subject] for subject in dict.fromkeys(self._subjects.values()))
        return [subject.name for subject in subjects if subject.kind != GROUP]

    def of(self, named: Named) -> tuple[str, ...]:
        """The subjects of a card's entry: its own, and then the shared one if it has namesakes."""
        subject = self._subjects[named]
        for code in named.codes:
            if namesake := self._namesake_of.get((subject, code)):
                return namesake, subject
        return (subject,)

    def with_namesakes(self, subjects: Sequence[str]) -> tuple[str, ...]:
        """Add the related subjects: a ruling on a shared name is on each namesake, and one on a namesake is on the
        name.
        """
        shared_subjects = {self.shared[subject] for subject in subjects if subject in self.shared}
        each = (
            namesake
            for subject in subjects
            if subject not in shared_subjects
            for namesake in self.namesakes.get(subject, ())
        )
        return tuple(dict.fromkeys([*subjects, *sorted(shared_subjects), *each]))

    def find(self, reference: Reference) -> list[str]:
        """The subjects that a reference means. Its name outranks its code, which may be a number from another list."""
        coded = self._find_by_code(reference.code)
        is_group = any(subject in self.members for subject in coded)
        named = self._find_by_names(reference.name)
        if named and not is_group:
            return [subject for subject in coded if self.shared.get(subject) in named] or named
        if reference.name and _SHORT_NUMBER.fullmatch(reference.code):
            return []
        if reference.name and len(coded) == 1 and not is_group:  # one of the two lists has a former name
            self._register.add_search_names(coded[0], [reference.name])
        return coded or self._find_by_code(reference.name) or self._find_by_names(reference.code)

    def _find_by_code(self, code: str) -> list[str]:
        """The subjects with this code, or else the faces of that card. A code shared by cards of several names is
        ignored.
        """
        found = self._by_code.get(code.lower(), set())
        is_one_card = len({self.shared.get(subject, subject) for subject in found}) == 1
        return sorted(found if is_one_card else self._faces.get(code.lower(), ()))

    def _find_by_names(self, name: str) -> list[str]:
        """The subjects named in a value. It is tried whole before it is split, since a name may contain a comma."""
        if not name:
            return []
        if subjects := self._find_by_name(name):
            return subjects
        for between in _BETWEEN_NAMES:
            found = [self._find_by_name(part) for part in between.split(name) if part]
            if len(found) > 1 and all(found):
                return [subject for subjects in found for subject in subjects]
        return []

    def _find_by_name(self, name: str) -> list[str]:
        """The subjects with this one name, with or without "the" before it, or a mark such as "(promo)" after it."""
        if subject := self._register.card_called(name):
            return [subject]
        key = subject_key(name)
        keys = (key, f"the{key}", key.removeprefix("the"), subject_key(_MARK.sub("", name))) if key else ()
        return list(next(filter(None, map(self._by_name.get, keys)), ()))

    def _index(self, named: Named, subject: str) -> None:
        card_subject = self.of(named)[0]
        if named.kind == GROUP:
            self.members[subject] = list(named.has)
        unmarked = _MARK.sub("", named.name)
        self._by_name[subject_key(unmarked)][subject] = None
        if unmarked != named.name:
            self._register.add_search_names(subject, [unmarked])
        for code in map(str.lower, named.codes):
            self._by_code[code].add(card_subject)
            if _FACE_LETTER.search(code):  # a ruling on 01001 is on 01001a and 01001b
                self._faces[code[:-1]].add(card_subject)
        self._register.add_codes(card_subject, [code for code in named.codes if _PRINTED_CODE.fullmatch(code)])

    def _tell_namesakes_apart(self, entries: Iterable[Entry]) -> None:
        """Give each different card that shares its name within an edition a subject of its own."""
        by_name: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            if (named := listed_as(entry)) and named.codes and entry.kind == "card" and entry.text != entry.title:
                by_name[entry.edition, self._subjects[named]].append(entry)
        for (_, shared), alike in by_name.items():
            cards = list(_different_cards(alike)) if len(alike) > 1 else []
            if len(cards) < 2:
                continue
            for printings, label in zip(cards, _labels([card[0] for card in cards]), strict=True):
                namesake = self._register.add_namesake(shared, label)
                self.shared[namesake] = shared
                self.namesakes[shared].append(namesake)
                self._namesake_of |= {(shared, code): namesake for entry in printings for code in entry.named[0].codes}


def _different_cards(alike: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Group the entries of one name into the printings of each card: those with the same text or the same code."""
    cards: dict[str, list[Entry]] = {}
    for entry in alike:
        marks = (letters(entry.wording), f"code {entry.named[0].codes[0]}")
        printings = next((cards[mark] for mark in marks if mark in cards), [])
        if not printings:
            yield printings
        printings.append(entry)
        cards |= dict.fromkeys(marks, printings)


def _labels(cards: Sequence[Entry]) -> list[str]:
    """A distinct label for each namesake: its printed code, or else the first short field that differs, or a number."""
    rivals = [[next(filter(_PRINTED_CODE.fullmatch, card.named[0].codes), "") for card in cards]]
    rivals += [[dict(card.fields).get(name, "") for card in cards] for name, _ in cards[0].fields]
    distinct = (labels for labels in rivals if all(0 < len(label) <= 24 for label in labels))
    found = next((labels for labels in distinct if max(Counter(map(subject_key, labels)).values()) == 1), None)
    return found or [str(number) for number in range(1, len(cards) + 1)]


def as_rulings_if_bare(documents: Sequence[Document]) -> Iterator[Document]:
    """Turn a list of only names and texts into rulings, if most of its names are cards in a fuller list."""
    full = {
        (entry.edition, subject_key(entry.title or ""))
        for document in documents
        for entry in document.entries
        if entry.kind == "card" and entry.fields and entry.text != entry.title
    }
    for document in documents:
        is_bare = all(entry.kind == "card" and not entry.fields for entry in document.entries)
        is_guess = not any(field.is_chosen for report in document.lists for field in report.fields)
        known = sum((e.edition, subject_key(e.title or "")) in full for e in document.entries) if is_bare else 0
        if is_guess and known > 0.7 * len(document.entries):
            document = replace(document, entries=tuple(map(_as_ruling, document.entries)))
        yield document


def _as_ruling(card: Entry) -> Entry:
    name = card.title or ""
    return replace(
        card, kind="clarification", named=(), about=(Reference(name, "".join(card.named[0].codes[:1]), "name"),)
    )
