"""Turn the names in headings into subjects: the pack's where it has them, new ones otherwise."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from kb.model import Document, Entry, Named, Subject, subject_id
from kb.model.kinds import Kind, Kinds, owner_kind, plural_name
from kb.model.pack import Pack
from kb.text.fingerprint import short_hash
from kb.text.normalise import name_key, slug


class _Register:
    def __init__(self, game: str, pack: Pack) -> None:
        self.game = game
        self._owner_kind = owner_kind(pack.subject_kinds)
        self._groups = [key for key, kind in pack.kinds.items() if isinstance(kind, str) or not kind.headings]
        self.subjects: dict[str, Subject] = {}
        self._by_name: dict[str, dict[str, str]] = defaultdict(dict)  # name, then kind, to id
        self._by_heading: dict[str, str] = {}
        for kind, listed in pack.subjects.items():
            for key, known in listed.items():
                own_id = subject_id(game, f"{kind}/{key}")
                self._add(
                    Subject(own_id, game, kind, known.name, known.also, known.words, known.search, known.unverified)
                )
                self._by_heading.update(dict.fromkeys(map(name_key, known.headings), own_id))

    def resolve(self, named: Named) -> str:
        key = name_key(named.name)
        kinds = self._by_name[key]
        # "Topic" only means that no heading gave a kind, so the one subject of that name will do.
        alone = next(iter(kinds.values())) if named.kind == "topic" and len(kinds) == 1 else None
        found = self._by_heading.get(key) or kinds.get(named.kind) or alone or self._create(named)
        if owners := [self._owner(name) for name in named.owners]:
            subject = self.subjects[found]
            self.subjects[found] = replace(subject, owners=tuple(dict.fromkeys([*subject.owners, *owners])))
        return found

    def _owner(self, name: str) -> str:
        """Brackets name a unit, unless the name is of a pack's kind that no heading lists, such as an expansion."""
        kinds = self._by_name[name_key(name)]
        group = next((subject for kind, subject in kinds.items() if kind in self._groups), None)
        return group or self.resolve(Named(name, self._owner_kind))

    def _create(self, named: Named) -> str:
        own_id = subject_id(self.game, f"{named.kind}/{slug(named.name)}")
        if own_id in self.subjects:
            own_id += "-" + short_hash(name_key(named.name), 4)
        self._add(Subject(own_id, self.game, named.kind, named.name))
        return own_id

    def _add(self, subject: Subject) -> None:
        self.subjects[subject.id] = subject
        for name in (subject.name, *subject.also, *subject.words):
            self._by_name[name_key(name)].setdefault(subject.kind, subject.id)


def assign_subjects(game: str, documents: Iterable[Document], pack: Pack) -> tuple[list[Document], list[Subject]]:
    documents = list(documents)
    register = _Register(game, pack)
    # A house ruling makes no subject: a slip in its file must not change where the documents' rulings are filed.
    entries = (entry for document in documents if not document.event for entry in document.entries)
    named = dict.fromkeys(n for entry in entries if not entry.subjects for n in entry.named)
    # Topics last, so that a bare name finds the skill or spell that another heading has given a kind.
    resolved = {n: register.resolve(n) for n in sorted(named, key=lambda n: n.kind == "topic")}

    def filed(entry: Entry) -> Entry:
        return replace(entry, subjects=entry.subjects or tuple(dict.fromkeys(resolved[n] for n in entry.named)))

    documents = [d if d.event else replace(d, entries=tuple(map(filed, d.entries))) for d in documents]
    return documents, list(register.subjects.values())


def kinds_of(documents: Iterable[Document], pack: Pack) -> Kinds:
    """The pack's kinds, and those that the documents' own headings make."""
    kinds = pack.subject_kinds
    named = (named for document in documents for entry in document.entries for named in entry.named)
    added = {
        subject.kind: Kind(name=subject.kind_name or plural_name(subject.kind), cues=(subject.kind,))
        for subject in named
        if subject.kind not in kinds
    }
    return added | kinds


def subjects_in_use(subjects: Sequence[Subject], documents: Sequence[Document]) -> tuple[Subject, ...]:
    """A pack knows more names than the library may have rulings for."""
    entries = [entry for document in documents for entry in document.entries]
    used = {subject for entry in entries for subject in (*entry.subjects, *(target for _, target in entry.mentions))}
    used |= {owner for subject in subjects if subject.id in used for owner in subject.owners}
    return tuple(subject for subject in subjects if subject.id in used)
