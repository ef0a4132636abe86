"""A game's subjects, found by any of their names or codes."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from kb.model import Named, Subject, subject_id
from kb.model.kinds import CARD, TOPIC, owner_kind
from kb.model.pack import Pack
from kb.text.fingerprint import short_hash
from kb.text.normalise import name_key, slug
from kb.text.sentences import FUNCTION_WORDS

_FACES = " // "
# "Mirabel, Warden of Tides" and "Mirabel: The Warden".
_WITH_TITLE = re.compile(r"([^,:]{3,30})(?:,|:| [-–]) (?:the )?[^\Wa-z\d][^,]*")
_SLUG = re.compile(r"[a-z][a-z\d]*(?:[_-][a-z\d]+)*")
_PRINTED_CODE = re.compile(r"(?=.*\d)[A-Z\d#][A-Za-z\d#/ -]{1,13}")
_MACHINE_CODE = re.compile(r"[\da-f-]{20,}|[\w-]{20,}(?<=[A-Z\d])\w*", re.ASCII)


class Register:
    def __init__(self, game: str, pack: Pack) -> None:
        self.game = game
        self.subjects: dict[str, Subject] = {}
        self._owner_kind = owner_kind(pack.subject_kinds)
        self._groups = [key for key, kind in pack.kinds.items() if isinstance(kind, str) or not kind.headings]
        self._by_name: dict[str, dict[str, str]] = defaultdict(dict)  # name, then kind, to id
        self._by_heading: dict[str, str] = {}
        self._by_code: dict[str, str] = {}
        self._created: list[str] = []
        for kind, listed in pack.subjects.items():
            for key, known in listed.items():
                own_id = subject_id(game, f"{kind}/{key}")
                self._add(
                    Subject(own_id, game, kind, known.name, known.also, known.words, known.search, known.unverified)
                )
                self._by_heading.update(dict.fromkeys(map(name_key, known.headings), own_id))

    def resolve(self, named: Named, may_be_card: bool = True) -> str | None:
        """None for a code that no card has and no person could read."""
        found = self._known(named, may_be_card)
        if not found and named.is_code:
            if _MACHINE_CODE.fullmatch(named.name) and "_" not in named.name:
                return None
            named = replace(named, name=_as_name(named.name))
        found = found or self._create(named)
        subject = self.subjects[found]
        owners = [owner for name in named.owners if (owner := self._owner(name))]
        faces = [*named.also, *named.name.split(_FACES)] if not named.is_code else []
        self._add(
            replace(
                subject,
                owners=_joined(subject.owners, owners),
                also=_joined(subject.also, [face for face in faces if _is_new_face(face, named, subject)]),
                search=_joined(subject.search, [code for code in named.codes if _PRINTED_CODE.fullmatch(code)]),
            )
        )
        if named.kind == CARD:
            self._by_code.update(dict.fromkeys(map(str.lower, named.codes), found))
        return found

    def add_short_names(self) -> None:
        """The name before a comma, where no other subject has it or begins with it."""
        titled = {key: found[1] for key in self._created if (found := _WITH_TITLE.fullmatch(self.subjects[key].name))}
        counts = Counter(map(name_key, titled.values()))
        for key, short in titled.items():
            if counts[name_key(short)] == 1 and not self._by_name[name_key(short)]:
                self._add(replace(self.subjects[key], also=(*self.subjects[key].also, short)))

    def _known(self, named: Named, may_be_card: bool) -> str | None:
        if named.kind != CARD and may_be_card and (found := self._by_code.get(named.name.lower())):
            return found
        # Brackets may hold a printing's number, or be part of the name.
        whole = self._by_name[name_key(f"{named.name} {' '.join(named.codes)}")] if named.kind != CARD else {}
        key = name_key(named.name)
        kinds = {kind: found for kind, found in (whole or self._by_name[key]).items() if may_be_card or kind != CARD}
        if named.kind == CARD:  # "Ash" is not the face "Ash" of "Ash // Ember"
            return next((found for found in kinds.values() if name_key(self.subjects[found].name) == key), None)
        # "Topic" only means that no heading gave a kind, so the one subject of that name will do.
        alone = next(iter(kinds.values())) if named.kind == TOPIC and len(kinds) == 1 else None
        card = kinds.get(CARD) if named.is_code or named.kind != TOPIC or len(kinds) == 2 else None
        return self._by_heading.get(key) or card or kinds.get(named.kind) or alone

    def _owner(self, name: str) -> str | None:
        """Brackets name a unit, unless the name is of a pack's kind that no heading lists, such as an expansion."""
        kinds = self._by_name[name_key(name)]
        group = next((subject for kind, subject in kinds.items() if kind in self._groups), None)
        return group or self.resolve(Named(name, self._owner_kind))

    def _create(self, named: Named) -> str:
        own_id = subject_id(self.game, f"{named.kind}/{slug(named.name)}")
        if own_id in self.subjects:
            own_id += "-" + short_hash(name_key(named.name), 4)
        self._add(Subject(own_id, self.game, named.kind, named.name))
        self._by_name[name_key(named.name)][named.kind] = own_id
        self._created.append(own_id)
        return own_id

    def _add(self, subject: Subject) -> None:
        self.subjects[subject.id] = subject
        for name in (subject.name, *subject.also, *subject.words):
            self._by_name[name_key(name)].setdefault(subject.kind, subject.id)


def _is_new_face(face: str, named: Named, subject: Subject) -> bool:
    return face not in (named.name, subject.name)


def _joined(held: tuple[str, ...], more: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*held, *more]))


def _as_name(code: str) -> str:
    """ "warden_of_tides" is "Warden of Tides". A printed code such as "GD01-001" stays as it is."""
    if not _SLUG.fullmatch(code):
        return code
    first, *others = re.split(r"[_-]", code)
    return " ".join([first.capitalize(), *(word if word in FUNCTION_WORDS else word.capitalize() for word in others)])
