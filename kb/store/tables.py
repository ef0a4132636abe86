"""One record for each table. Its fields are the table's columns, in order. `schema.py` adds keys and indexes."""

from typing import Annotated, NamedTuple

# A column of one of these types is a foreign key to the table that it names.
GameId = Annotated[str, "games"]
EditionId = Annotated[str, "editions"]  # GAME/EDITION
SubjectId = Annotated[str, "subjects"]
DocumentKey = Annotated[int, "documents"]
EntryKey = Annotated[int, "entries"]
ChangeKey = Annotated[int, "changes"]
Json = str


class GameRow(NamedTuple):
    id: str
    name: str


class EditionRow(NamedTuple):
    id: str
    game: GameId
    name: str
    rulebook: EditionId
    position: int


class DocumentRow(NamedTuple):
    """A column with the name of a field of `Document` is written and read back with no further code."""

    number: int
    title: str
    game: GameId
    edition: EditionId
    version: str | None
    date: str | None
    authority: str
    file_name: str
    key: str
    hash: str
    restates: str | None
    caveats: Json
    seen: str
    has_lines: bool
    is_book: bool
    latest: bool
    event: str | None
    cut_off: str | None
    pins: Json
    withdrawn: str | None
    language: str
    address: str | None
    checked: str | None
    was_at_address: bool | None
    date_is_fetched: bool
    former_editions: Json
    is_offered: bool
    arrived: str | None
    first_day: str | None
    is_coming: bool
    position: int
    is_issued: bool
    reason: str | None
    play_format: str | None


class KindRow(NamedTuple):
    game: GameId
    kind: str
    label: str
    owns: bool


class ChangeRulingRow(NamedTuple):
    change: ChangeKey
    role: str
    ruling: str


class ChangeRow(NamedTuple):
    number: int
    game: GameId
    old: str
    new: str
    document: str | None
    type: str
    subject: SubjectId | None
    summary: str | None
    reversed: bool


class RedirectRow(NamedTuple):
    id: str
    ruling: str
    game: GameId


class BanRow(NamedTuple):
    """The game, and then the fields of `Ban`."""

    game: GameId
    subject: SubjectId | None
    name: str
    format: str | None
    status: str
    first_day: str | None
    until: str | None
    detail: str | None
    source: str
    document: str


class BanListRow(NamedTuple):
    """The game, and then the fields of `BanList`."""

    game: GameId
    format: str | None
    day: str | None
    name: str
    document: str
    version: str
    is_coming: bool


class SynonymRow(NamedTuple):
    game: GameId
    words: Json


# A game's terms and words are one row each, since any change to the game alters some counts and search reads them all.
class TermsRow(NamedTuple):
    game: GameId
    entries: Json


class WordsRow(NamedTuple):
    game: GameId
    uses: Json
    languages: Json
    names: Json


class NameRow(NamedTuple):
    subject: SubjectId
    name: str
    use: str


class OwnerRow(NamedTuple):
    subject: SubjectId
    owner: SubjectId


class SubjectRow(NamedTuple):
    id: str
    name: str
    game: GameId
    kind: str
    unverified: bool


class EntryRow(NamedTuple):
    """The parts of an entry that people query with SQL. The whole entry is in its `LayoutRow`."""

    number: int
    id: str
    kind: str
    game: GameId
    edition: EditionId
    document: DocumentKey
    subject: SubjectId | None
    title: str | None
    rule_number: str | None
    question: str | None
    answer: str | None
    verdict: str | None
    text: str
    reading: str | None
    operation: str | None
    status: str
    section: Json
    citation: str | None
    line: int | None
    end_line: int | None
    page: int | None


class LinkRow(NamedTuple):
    entry: EntryKey
    subject: SubjectId
    relation: str
    text: str | None


class TopicRow(NamedTuple):
    entry: EntryKey
    subject: SubjectId
    relation: str


class PointerRow(NamedTuple):
    entry: EntryKey
    ruling: str


class CitedPageRow(NamedTuple):
    entry: EntryKey
    rulebook: EditionId
    page: int


class PrintedPageRow(NamedTuple):
    entry: EntryKey
    rulebook: EditionId
    page: int


class RuleNumberRow(NamedTuple):
    entry: EntryKey
    document: DocumentKey
    number: str
    parent: str | None
    key: str


class CardFieldRow(NamedTuple):
    entry: EntryKey
    label: str
    value: str
    is_type: bool


class ErratumRow(NamedTuple):
    erratum: EntryKey
    game: GameId
    edition: EditionId
    subject: SubjectId | None
    operation: str | None
    old_wording: str | None
    new_wording: str | None


class SkipRow(NamedTuple):
    document: DocumentKey
    line: int
    end_line: int
    rule: str


class FileRow(NamedTuple):
    document: DocumentKey
    content: bytes


class LayoutRow(NamedTuple):
    entry: EntryKey
    layout: Json


class LaterLayoutRow(NamedTuple):
    entry: EntryKey
    day: str
    layout: Json


class FormerEntryRow(NamedTuple):
    document: DocumentKey
    id: str
    mark: str
    layout: Json


class PassageRow(NamedTuple):
    number: int
    entry: EntryKey
    paragraph: int
    heading: str
    body: str
    meaning: str  # the hash of its vector
    gists: str  # the hashes of their vectors, with spaces between
    asked: int


class VectorRow(NamedTuple):
    hash: str
    vector: bytes


class UnembeddedRow(NamedTuple):
    game: str
    hash: str
    text: str


class GameRevisionRow(NamedTuple):
    game: str
    revision: str


class SubjectRevisionRow(NamedTuple):
    game: str
    revision: str
    ids: Json  # the game's subjects, in order


class VersionRevisionRow(NamedTuple):
    document: int
    revision: str


class IconRow(NamedTuple):
    name: str
    made_from: str
    content: bytes


class BuildRow(NamedTuple):
    id: str
    stamp: str
    model: str | None
    settings: Json
