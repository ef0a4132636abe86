"""The records that pass from stage to stage."""

from dataclasses import asdict, dataclass
from typing import Literal

from kb.errors import KbError
from kb.styled import Styled

Authority = Literal["official", "community", "house", "digest"]
EntryKind = Literal["question", "erratum", "clarification", "rule", "index", "term", "note"]
Operation = Literal["replace", "replace-part", "add", "remove", "amend"]
Verdict = Literal["yes", "no"]
Status = Literal["current", "amended", "superseded", "withdrawn"]
BlockKind = Literal[
    "heading", "paragraph", "item", "row", "markup", "question", "answer", "index", "term", "source", "break", "rule"
]
Shape = Literal["paragraph", "item", "row"]
ChangeType = Literal["changed", "added", "removed", "moved", "newly-addressed", "not-addressed"]
Role = Literal["question", "answer", "body"]

# The edition of a document that nobody has described.
UNSTATED = "unstated"

_LONG = 600  # characters of prose that a list shows whole

RULING_KINDS = ("question", "erratum", "clarification", "rule")
SUBJECT_KINDS = {
    "skill": "Skills",
    "spell": "Spells",
    "miracle": "Miracles",
    "artefact": "Artefacts",
    "special-ability": "Special abilities",
    "equipment": "Equipment",
    "experience-card": "Experience cards",
    "fighter": "Fighters",
    "topic": "Topics",
}
# These are pages of a game, at the addresses where its kinds of subject also are.
GAME_LISTS = ("errata", "index", "glossary")


def subject_id(game: str, reference: str) -> str:
    """`reference` is "kind/key", as packs write it."""
    return f"{game}-{reference.replace('/', '-')}"


@dataclass(frozen=True, slots=True)
class Block:
    """A located piece of a document, which the parser may join, split or retype.

    In a format without lines, `line` only counts the pieces, from 1.
    """

    kind: BlockKind
    content: Styled
    line: int
    end_line: int
    level: int = 0  # of a heading that the source marks as one, or the depth of a list item
    marker: str = ""  # a list item's bullet or number
    continues: bool = False  # no blank line parts it from the block before
    found_as: Literal["", "run-in", "before-question", "italic", "term", "part", "style"] = (
        ""  # if the source did not mark it
    )

    page: int = 0  # of a PDF
    settled: bool = False  # a table has said what it is, so the parser has nothing to guess

    @property
    def text(self) -> str:
        return self.content.text


@dataclass(frozen=True, slots=True)
class Heading:
    printed: str
    name: str  # without its number, pages and owners
    line: int
    number: str = ""
    pages: tuple[int, ...] = ()
    reading: str = ""  # the pack's better translation of the name
    is_subheading: bool = False  # it divides a subject, and is not one itself

    @property
    def shown(self) -> str:
        return self.reading or self.name


@dataclass(frozen=True, slots=True)
class Named:
    """A subject as a heading names it."""

    name: str
    kind: str
    owners: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Link:
    """Characters `start` to `end` of a paragraph, and where they lead."""

    start: int
    end: int
    kind: Literal["subject", "entry", "page", "term"]
    target: str


@dataclass(frozen=True, slots=True)
class Paragraph:
    content: Styled
    line: int
    end_line: int
    role: Role = "body"
    shape: Shape = "paragraph"
    marker: str = ""
    reading: Styled | None = None
    links: tuple[Link, ...] = ()  # their positions are in `shown`

    @property
    def shown(self) -> Styled:
        return self.content if self.reading is None else self.reading


@dataclass(frozen=True, slots=True)
class Repair:
    """A pack's correction, as the reader of an entry is told of it."""

    old: str
    new: str
    reason: str


@dataclass(frozen=True, slots=True)
class Entry:
    kind: EntryKind
    paragraphs: tuple[Paragraph, ...]
    headings: tuple[Heading, ...] = ()
    title: str | None = None
    named: tuple[Named, ...] = ()
    number: str | None = None
    verdict: Verdict | None = None
    operation: Operation | None = None
    old_wording: str | None = None
    new_wording: str | None = None
    pages: tuple[int, ...] = ()
    citation: str | None = None  # its closing "Source:" line
    date: str | None = None  # this and `overrides` are a house ruling's
    overrides: tuple[str, ...] = ()
    # Later stages fill in the rest.
    page: int | None = None  # of the PDF that it is in
    edition: str = ""
    repairs: tuple[Repair, ...] = ()
    caveats: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()  # ids; one heading may name two
    id: str = ""
    see: tuple[str, ...] = ()
    status: Status = "current"

    @property
    def line(self) -> int:
        return self.paragraphs[0].line

    @property
    def end_line(self) -> int:
        return self.paragraphs[-1].end_line

    @property
    def text(self) -> str:
        return "\n".join(f"{p.marker} {p.content.text}".lstrip() for p in self.paragraphs)

    @property
    def wording(self) -> str:
        """The text without its numbers and bullets, which a renumbering changes."""
        return "\n".join(paragraph.content.text for paragraph in self.paragraphs)

    @property
    def reading(self) -> str | None:
        if all(p.reading is None for p in self.paragraphs):
            return None
        return "\n".join(f"{p.marker} {p.shown.text}".lstrip() for p in self.paragraphs)

    @property
    def main_subject(self) -> str | None:
        return next(iter(self.subjects), None)

    @property
    def mentions(self) -> list[tuple[str, str]]:
        """The words that name another subject, each with that subject's id."""
        found = ((p, link) for p in self.paragraphs for link in p.links if link.kind == "subject")
        return list(dict.fromkeys((p.shown.text[link.start : link.end], link.target) for p, link in found))

    def passage(self, start: int) -> list[int]:
        """The paragraphs of the passage that begins there, if the entry is long enough to need them pointed out."""
        paragraphs, end = self.paragraphs, start + 1
        if start < 0 or self.kind != "clarification" or len(self.text) < _LONG:
            return []
        # A list item means nothing without its lead-in, nor a lead-in without what it introduces.
        while start and paragraphs[start].shape != "paragraph":
            start -= 1
        while end < len(paragraphs) and (
            paragraphs[end].shape != "paragraph" or paragraphs[end - 1].shown.text.endswith(":")
        ):
            end += 1
        return list(range(start, end)) if end - start < len(paragraphs) else []

    def part(self, role: Role) -> str | None:
        return "\n".join(f"{p.marker} {p.content.text}".lstrip() for p in self.paragraphs if p.role == role) or None


@dataclass(frozen=True, slots=True)
class Skip:
    """Lines that are in no entry, and the rule that left them out."""

    line: int
    end_line: int
    rule: str


@dataclass(frozen=True, slots=True)
class Doubt:
    """A place where the parser had to guess, or found something amiss."""

    line: int
    reason: str
    is_serious: bool = False  # worth a warning at every build


@dataclass(frozen=True, slots=True)
class Cover:
    """What a document says of itself."""

    title: str | None = None
    version: str | None = None
    date: str | None = None


@dataclass(frozen=True, slots=True)
class Parsed:
    cover: Cover
    entries: tuple[Entry, ...]
    skips: tuple[Skip, ...]
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True, slots=True)
class Event:
    key: str  # in its address
    cut_off: str | None = None  # later versions and documents don't count there


@dataclass(frozen=True, slots=True)
class Document:
    """One version of a FAQ or errata sheet, or of an event's house rulings."""

    game: str
    key: str  # the same for all its versions
    edition: str
    title: str
    file_name: str
    content: bytes
    content_hash: str  # of its wording, so the same after a re-save
    version: str | None = None
    date: str | None = None
    authority: Authority = "official"
    event: Event | None = None
    described: bool = False  # it is, or is close to, the version that its pack describes
    restates: str | None = None  # for a digest, the key of its original
    caveats: tuple[str, ...] = ()
    may_withdraw: bool = False  # the user has confirmed that it drops much of the version before
    seen: str = ""  # the day that its file was saved
    has_lines: bool = True
    latest: bool = True
    entries: tuple[Entry, ...] = ()
    skips: tuple[Skip, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """What stands for this version in an address."""
        return self.version or self.content_hash

    @property
    def address(self) -> str:
        return f"{self.edition}@{self.label}"

    @property
    def event_address(self) -> str | None:
        return f"{self.game}/{self.event.key}" if self.event else None

    def answers_to(self, label: str) -> bool:
        return label in (self.version, self.content_hash)


@dataclass(frozen=True, slots=True)
class Subject:
    id: str
    game: str
    kind: str
    name: str
    also: tuple[str, ...] = ()  # other names that documents use
    words: tuple[str, ...] = ()  # these name it even in lower case
    search: tuple[str, ...] = ()  # names that only players use: searched for, never linked
    unverified: bool = False  # no document that we hold gives the main name
    owners: tuple[str, ...] = ()  # subject ids

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.name, *self.also, *self.words, *self.search)))


@dataclass(frozen=True, slots=True)
class Trace:
    """A ledger row: what one entry of one version looked like, without any of its sentences."""

    id: str
    version: str  # the document's content hash
    line: int
    end_line: int
    kind: str
    heading: str  # this and the next two are hashes
    question: str
    text: str
    sketch: tuple[int, ...]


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
        """A row is known by a ruling in it, so its address lasts as that ruling's does."""
        return (self.new or self.old)[0]

    def as_json(self) -> dict[str, object]:
        return {"id": self.id, **{name: list(v) if isinstance(v, tuple) else v for name, v in asdict(self).items()}}


@dataclass(frozen=True, slots=True)
class Comparison:
    old: str  # this and `new` are editions, or versions written EDITION@VERSION
    new: str
    changes: tuple[Change, ...]
    document: str | None = None  # its key, for versions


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
    redirects: tuple[tuple[str, str], ...] = ()  # from an id that is not on the site to the one that stands for it
    comparisons: tuple[Comparison, ...] = ()

    @property
    def publications(self) -> list[Document]:
        """The documents that hold for everyone who plays their edition."""
        return [document for document in self.documents if not document.event]

    @property
    def events(self) -> dict[str, Document]:
        return {document.event.key: document for document in self.documents if document.event and document.latest}

    def edition(self, name: str) -> Edition:
        if found := next((edition for edition in self.editions if edition.name == name), None):
            return found
        raise KbError(
            f"{self.name} has no edition {name!r} here. Its editions are: {', '.join(e.name for e in self.editions)}."
        )

    def position(self, edition: str) -> int:
        return self.editions.index(self.edition(edition))


@dataclass(frozen=True, slots=True)
class Passage:
    """The unit of search: a question with its answer, or a paragraph of prose."""

    document: int  # its place among its game's documents
    ruling: str
    paragraph: int  # the first of its entry's paragraphs that it holds
    heading: str  # this and `body` are search terms, with spaces between
    body: str
    meaning: str  # the whole, as it is embedded
    gists: tuple[str, ...]  # its question, or each of its sentences, likewise


@dataclass(frozen=True, slots=True)
class SearchIndex:
    """One game's passages, and its vocabulary."""

    passages: tuple[Passage, ...]
    terms: dict[str, int]  # how many entries hold each search term
    words: dict[str, int]  # how often each word is written, for mending spelling
