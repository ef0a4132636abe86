"""The records of a game: its editions, subjects and diffs."""

from dataclasses import asdict, dataclass, field
from typing import Literal

from kb.errors import KbError
from kb.model.documents import Document
from kb.model.entries import Entry
from kb.model.legality import Legality

ChangeType = Literal["changed", "added", "removed", "moved", "newly-addressed", "not-addressed"]
# Pages at /g/GAME/NAME. Kinds of subject have such addresses too, so no kind may have one of these names.
GAME_LISTS = ("errata", "index", "glossary")


def subject_id(game: str, reference: str) -> str:
    """The id of the subject that a pack writes as "kind/key"."""
    return f"{game}-{reference.replace('/', '-')}"


@dataclass(frozen=True, slots=True)
class Subject:
    id: str
    game: str
    kind: str
    name: str
    also: tuple[str, ...] = ()  # other names that documents use
    words: tuple[str, ...] = ()  # names that are linked even in lower case
    search: tuple[str, ...] = ()  # names that only players use: searched for, never linked
    unverified: bool = False  # no document that we hold gives the main name
    owners: tuple[str, ...] = ()  # subject ids

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.name, *self.also, *self.words, *self.search)))


@dataclass(frozen=True, slots=True)
class Edition:
    name: str
    rulebook: str  # the edition whose book its page numbers refer to


@dataclass(frozen=True, slots=True)
class Change:
    """One row of a diff. One old entry and several new is a split, and the reverse a merge."""

    type: ChangeType
    subject: str | None
    old: tuple[str, ...]
    new: tuple[str, ...]
    reversed: bool = False
    affects: tuple[str, ...] = ()
    summary: str | None = None

    @property
    def id(self) -> str:
        """The id of its first ruling, so that the row's address lasts as long as that ruling's."""
        return (self.new or self.old)[0]

    def as_json(self) -> dict[str, object]:
        return {"id": self.id, **{name: list(v) if isinstance(v, tuple) else v for name, v in asdict(self).items()}}


@dataclass(frozen=True, slots=True)
class Comparison:
    """The diff of two editions, or of two versions of a document."""

    old: str  # this and `new` are editions, or versions written EDITION@VERSION
    new: str
    changes: tuple[Change, ...]
    document: str | None = None  # the document's key, if versions are compared
    warnings: tuple[str, ...] = ()  # for the build, and not stored


@dataclass(frozen=True, slots=True)
class LaterEntry:
    """An entry as it will stand, with its status and errata, from the first day of a coming version."""

    day: str
    document: int  # its place among its game's documents
    entry: Entry


@dataclass(frozen=True, slots=True)
class Game:
    """All that the library holds of one game, ready to be stored."""

    id: str
    name: str
    editions: tuple[Edition, ...]  # oldest first
    kinds: dict[str, str]  # each kind of subject, and its name in the plural
    documents: tuple[Document, ...]
    subjects: tuple[Subject, ...]
    synonyms: tuple[tuple[str, ...], ...] = ()
    redirects: tuple[tuple[str, str], ...] = ()  # from an id that is gone to the one that its link now leads to
    comparisons: tuple[Comparison, ...] = ()
    owner_kind: str = ""  # the kind that armies are made of
    later_entries: tuple[LaterEntry, ...] = ()
    legality: Legality = field(default_factory=Legality)

    @property
    def publications(self) -> list[Document]:
        """The publishers' documents, which hold for everyone who plays their edition."""
        return [document for document in self.documents if not (document.is_written or document.withdrawn)]

    @property
    def issued(self) -> list[Document]:
        """Each version of each ruling that its rules team has issued."""
        return [document for document in self.documents if document.is_issued]

    @property
    def has_issued(self) -> bool:
        return any(document.is_issued and not document.withdrawn for document in reversed(self.documents))

    @property
    def newest_versions(self) -> list[Document]:
        """The last version of each publisher's document, whether it is in force or still coming."""
        return list({document.key: document for document in self.publications}.values())

    @property
    def coming_days(self) -> list[str]:
        days = [document.first_day for document in self.documents if document.is_coming]
        return sorted(set(filter(None, [*days, *(bans.day for bans in self.legality.lists if bans.is_coming)])))

    @property
    def is_withdrawn(self) -> bool:
        """Whether all its documents are gone, so that it is kept only for its links."""
        return all(document.withdrawn for document in self.documents)

    @property
    def playable_editions(self) -> list[Edition]:
        """The editions, except any that only withdrawn documents or an event's earlier versions have."""
        standing = (d for d in self.documents if not d.withdrawn and (d.latest or not d.event))
        gone = {d.edition for d in self.documents} - {d.edition for d in standing}
        return [edition for edition in self.editions if edition.name not in gone]

    @property
    def events(self) -> dict[str, Document]:
        return {document.event.key: document for document in self.documents if document.event and document.latest}

    def edition(self, name: str) -> Edition:
        if found := next((edition for edition in self.editions if edition.name == name), None):
            return found
        raise KbError(
            f"{self.name} has no edition {name!r} here. Its editions are: {', '.join(e.name for e in self.editions)}."
        )

    def edition_asked_for(self, name: str) -> Edition:
        """The edition in a link. If its name has been corrected since, the edition that its documents now have."""
        moved = [document.edition for document in self.documents if name in document.former_editions]
        if moved and all(edition.name != name for edition in self.playable_editions):
            return self.edition(moved[-1])
        return self.edition(name)

    def position(self, edition: str) -> int:
        return self.editions.index(self.edition(edition))
