"""The register of a game's subjects: creates them, and finds them by any name or code."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache

from kb.model import Named, Reference, Subject, subject_id
from kb.model.kinds import CARD, GROUP, TOPIC, UNLISTED, owner_kind
from kb.model.pack import Pack
from kb.text.card_names import spellings, spoken, subject_key
from kb.text.fingerprint import short_hash
from kb.text.normalise import MOST_NAMES, SLUG, name_key, slug
from kb.text.sentences import FUNCTION_WORDS

_FACES = " // "
# "Mirabel, Warden of Tides" and "Mirabel: The Warden".
_WITH_TITLE = re.compile(
    r"""
    ([^,:]{3,30})                # the short name
    (?:,|:|\ [-–])\ (?:the\ )?   # a comma, colon or dash
    [^\Wa-z\d][^,]*              # a title that begins with a capital
    """,
    re.VERBOSE,
)
_MACHINE_CODE = re.compile(r"[\da-f-]{20,}|[\w-]{20,}(?<=[A-Z\d])\w*", re.ASCII)  # a UUID or another long id


class Register:
    def __init__(self, game: str, pack: Pack) -> None:
        self.game = game
        self.subjects: dict[str, Subject] = {}
        self._owner_kind = owner_kind(pack.subject_kinds)
        self._groups = [key for key, kind in pack.kinds.items() if isinstance(kind, str) or not kind.headings]
        self._by_name: dict[str, dict[str, str]] = defaultdict(dict)  # name, then kind, to id
        self._by_heading: dict[str, str] = {}
        self._by_code: dict[str, str] = {}
        self._listed: set[str] = set()  # the subjects that a card list has
        self._created: list[str] = []
        for kind, listed in pack.subjects.items():
            for key, known in listed.items():
                own_id = subject_id(game, f"{kind}/{key}")
                self._add(
                    Subject(own_id, game, kind, known.name, known.also, known.words, known.search, known.unverified)
                )
                self._by_heading.update(dict.fromkeys(map(name_key, known.headings), own_id))

    def copy(self) -> "Register":
        """A register in which headings can be resolved without changing this one."""
        other = copy(self)
        other.subjects, other._created = dict(self.subjects), list(self._created)
        other._by_name = defaultdict(dict, {name: dict(kinds) for name, kinds in self._by_name.items()})
        return other

    def resolve(self, named: Named, may_be_card: bool = True) -> str | None:
        """The subject that a heading names. None for a code that no card has and no person could read."""
        found = self._known(named, may_be_card)
        if not found and named.is_code:
            if not (name := _code_as_name(named.name)):
                return None
            named = replace(named, name=name)
        found = found or self._create(named.name, named.kind)
        if named.owners:
            self.add_owners(found, [owner for name in named.owners if (owner := self._owner(name))])
        if _FACES in named.name:
            self._add_names(found, named.name.split(_FACES))
        return found

    def add_card(self, named: Named) -> str:
        """Find or create the subject of a listed card or group.

        Only main names match: "Ash" is not the face of "Ash // Ember". A group is not the card that it is named after.
        """
        key = subject_key(named.name)
        alike = (self.subjects[subject] for subject in self._by_name[key].values())
        same = (s.id for s in alike if subject_key(s.name) == key and (s.kind == GROUP) == (named.kind == GROUP))
        found = next(same, None) or self._create(named.name, named.kind)
        self._add_names(found, [named.name, *named.also, *named.name.split(_FACES), *spellings(named.name)])
        if named.kind != GROUP:
            self._listed.add(found)
        return found

    def add_namesake(self, shared: str, label: str) -> str:
        """Create a subject for one of several cards that have the name of `shared`. Mentions still link to `shared`."""
        subject = self.subjects[shared]
        own_id = f"{shared}-{slug(label)}"
        if own_id in self.subjects and subject.name not in self.subjects[own_id].search:
            own_id += "-" + short_hash(label, 4)
        self._add(Subject(own_id, self.game, subject.kind, f"{subject.name} ({label})", search=(subject.name,)))
        return own_id

    def add_unlisted(self, reference: Reference) -> str | None:
        """Find or create the subject of a card that no list has. A pack or another document may already name it."""
        if not (name := reference.name or _code_as_name(reference.code)):
            return None
        known = (found for kind, found in self._by_name[subject_key(name)].items() if kind != GROUP)
        return next(known, None) or self._create(name, UNLISTED)

    def add_codes(self, subject: str, codes: Sequence[str]) -> None:
        self._by_code.update(dict.fromkeys(map(str.lower, codes), subject))
        self.add_search_names(subject, codes)

    def add_search_names(self, subject: str, names: Iterable[str]) -> None:
        current = self.subjects[subject]
        self.subjects[subject] = replace(current, search=_joined(current.search, names))

    def add_owners(self, subject: str, owners: Iterable[str]) -> None:
        current = self.subjects[subject]
        self.subjects[subject] = replace(current, owners=_joined(current.owners, owners))

    def add_short_names(self) -> None:
        """Add "Mirabel" as a name of "Mirabel, Warden of Tides", if no other subject has that name or short name."""
        titled = {key: short for key in self._created if (short := _short_name(self.subjects[key].name))}
        counts = Counter(map(subject_key, titled.values()))
        for key, short in titled.items():
            if counts[subject_key(short)] == 1 and not self._by_name[subject_key(short)]:
                self._add_names(key, [short])

    def card_called(self, name: str) -> str | None:
        """The listed card with this name. A card's main name wins over another card's alias."""
        key = subject_key(name)
        found = [subject for subject in self._by_name.get(key, {}).values() if subject in self._listed]
        return max(found, key=lambda subject: subject_key(self.subjects[subject].name) == key, default=None)

    def _known(self, named: Named, may_be_card: bool) -> str | None:
        if may_be_card and (found := self._by_code.get(named.name.lower())):
            return found
        # Brackets may hold a printing's number, or be part of the name.
        alike = named.codes and self._by_name.get(subject_key(f"{named.name} {' '.join(named.codes)}"))
        if not (alike := alike or self._by_name.get(subject_key(named.name))):
            return self._by_heading.get(name_key(named.name))
        kinds = {kind: found for kind, found in alike.items() if kind != GROUP and (may_be_card or kind != CARD)}
        # "Topic" only means that no heading gave a kind, so the one subject of that name will do.
        alone = next(iter(kinds.values())) if named.kind == TOPIC and len(kinds) == 1 else None
        card = kinds.get(CARD) if named.is_code or named.kind != TOPIC or len(kinds) == 2 else None
        return (
            self._by_heading.get(name_key(named.name)) or card or kinds.get(named.kind) or kinds.get(UNLISTED) or alone
        )

    def _owner(self, name: str) -> str | None:
        """The subject of an owner in a heading's brackets: a unit, or one of a kind without headings, such as an
        expansion.
        """
        kinds = self._by_name[subject_key(name)]
        group = next((subject for kind, subject in kinds.items() if kind in self._groups), None)
        return group or self.resolve(Named(name, self._owner_kind))

    def _create(self, name: str, kind: str) -> str:
        subject = _new_subject(self.game, kind, name)
        if subject.id in self.subjects:
            subject = replace(subject, id=f"{subject.id}-{short_hash(subject_key(name), 4)}")
        self.subjects[subject.id] = subject
        if subject.name != name:
            self._by_name[subject_key(subject.name)].setdefault(kind, subject.id)
        self._by_name[subject_key(name)][kind] = subject.id
        self._created.append(subject.id)
        return subject.id

    def _add_names(self, subject: str, names: Iterable[str]) -> None:
        current = self.subjects[subject]
        new_names = (name for name in names if name and name_key(name) != name_key(current.name))
        self._add(replace(current, also=_joined(current.also, new_names)))

    def _add(self, subject: Subject) -> None:
        self.subjects[subject.id] = subject
        for name in (subject.name, *subject.also, *subject.words):
            self._by_name[subject_key(name)].setdefault(subject.kind, subject.id)


@lru_cache(maxsize=MOST_NAMES)
def _new_subject(game: str, kind: str, name: str) -> Subject:
    return Subject(subject_id(game, f"{kind}/{slug(name)}"), game, kind, spoken(name))


@lru_cache(maxsize=MOST_NAMES)
def _short_name(name: str) -> str | None:
    found = _WITH_TITLE.fullmatch(name)
    return found[1] if found else None


def _joined(held: tuple[str, ...], more: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*held, *more]))


def _code_as_name(code: str) -> str | None:
    """Make a name of a code: "warden_of_tides" gives "Warden of Tides". "GD01-001" stays, and a machine's id gives
    None.
    """
    if _MACHINE_CODE.fullmatch(code) and "_" not in code:
        return None
    if not SLUG.fullmatch(code):
        return code
    first, *others = re.split(r"[_-]", code)
    return " ".join([first.capitalize(), *(word if word in FUNCTION_WORDS else word.capitalize() for word in others)])
