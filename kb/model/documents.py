"""The records of a document: its blocks, the document itself, and its rows in the ledger."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from kb.model.entries import Entry, Instruction, Reference
from kb.model.legality import Listing
from kb.model.lists import ListReport
from kb.text.styled import Styled

Authority = Literal["official", "community", "house", "digest"]
BlockKind = Literal[
    "heading", "paragraph", "item", "row", "markup", "question", "answer", "index", "term", "source", "break", "rule"
]
FoundAs = Literal[
    "", "line", "page", "run-in", "label", "italic", "before-question", "term", "part", "style", "code", "aside",
    "correction", "scrambled", "sidebar",
]  # fmt: skip
Grade = Literal["good", "needs a look"]
# Why a version is kept only for its links: its files were deleted, an editor removed it, its text was purged, or it
# holds the entries that an editor left out.
Withdrawal = Literal["deleted", "removed", "purged", "left out"]
# The edition of a document that nobody has described.
UNSTATED = "unstated"


@dataclass(frozen=True, slots=True)
class Look:
    """The font, colour and alignment of most of a block. Bold and italic are in its `Styled` text."""

    size: float = 0  # points; 0 and "" are unknown
    face: str = ""
    colour: str = ""
    is_centred: bool = False


@dataclass(frozen=True, slots=True)
class Card:
    """What a card list gives besides a card's name and text."""

    fields: tuple[tuple[str, str], ...] = ()
    type: str = ""
    codes: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()
    kind: str = ""  # its kind of subject, such as "unit"
    has: tuple[Reference, ...] = ()  # a unit's skills, or a group's cards
    is_from_table_of_stats: bool = False  # no card of its list has a text
    pictures: tuple[str, ...] = ()  # file names and addresses
    listings: tuple[Listing, ...] = ()


@dataclass(frozen=True, slots=True, order=True)
class OutlineFix:
    """An editor's fix to a line: its "level" as a heading, or the kind of subject that it "names" or "lists"."""

    order: int  # the later of two wins
    kind: str
    new: str
    same_style: bool = False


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
    number: str = ""  # of the rule or section that it opens
    question_number: str = ""
    continues: bool = False  # no blank line parts it from the block before
    found_as: FoundAs = ""  # how it was recognised, if the source did not mark it
    look: Look | None = None  # where the file states it
    listed_level: int = 0  # its level among the bookmarks, or in the contents list
    page: int = 0  # of a PDF
    settled: bool = False  # its kind comes from a table's column, so the parser does not guess it
    instruction: Instruction | None = None  # where a table has columns for the old and the new wording
    card: Card | None = None  # this and the next three come from a list's record, for the entry that the block opens
    about: tuple[Reference, ...] = ()
    date: str | None = None
    caveat: str = ""
    listings: tuple[Listing, ...] = ()  # this and `list_name` are set if it opens a ban list
    list_name: str = ""
    unread: tuple[str, ...] = ()  # the scrambled words of a table that follows it
    printed_page: int = 0  # the number on its page
    left_out: str = ""  # why it is not to be published, such as "struck-out text". `kb check` reports it
    fixes: tuple[OutlineFix, ...] = ()

    @property
    def text(self) -> str:
        return self.content.text

    def fixed(self, kind: str) -> str:
        """The value of the last fix of this kind, or ""."""
        return next((fix.new for fix in reversed(self.fixes) if fix.kind == kind), "") if self.fixes else ""


@dataclass(frozen=True, slots=True)
class Skip:
    """Lines that are in no entry, and the rule that left them out."""

    line: int
    end_line: int
    rule: str
    text: str = ""  # what a reader left out, for `kb check` alone
    page: int = 0


@dataclass(frozen=True, slots=True)
class Doubt:
    """A place where the parser had to guess, or found something amiss."""

    line: int
    reason: str
    is_serious: bool = False  # enough, on its own, for the document to need a look
    fix: str = ""  # what would mend it, as a sentence without its full stop


@dataclass(frozen=True, slots=True)
class FailedCorrection:
    """A pack's correction that was not made, because its quote does not match exactly once."""

    name: str  # its key among the document's corrections
    origin: str  # the file that has it, and its place there
    quote: str
    matches: int
    is_carried: bool = False  # it was made on an earlier version

    @property
    def reason(self) -> str:
        return f"not applied, because {self.quote!r} matches {self.matches} times and not once"

    @property
    def message(self) -> str:
        return f"{self.origin}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Cover:
    """The title, version and date that a document states in its opening lines."""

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
    key: str  # its name in its address
    cut_off: str | None = None  # later versions and documents don't count there
    play_format: str | None = None  # whose ban list counts there


@dataclass(frozen=True, slots=True)
class Followed:
    """The last check of a document's address that succeeded."""

    address: str  # as much of it as may be published
    checked: str  # the day
    had_this_version: bool  # the file at the address was this version


@dataclass(frozen=True, slots=True)
class Document:
    """One version of a FAQ or errata sheet, of an event's house rulings, or of one issued ruling."""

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
    latest: bool = True  # it is the version in force today
    is_coming: bool = False  # its first day has not come yet
    entries: tuple[Entry, ...] = ()
    former_entries: tuple[Entry, ...] = ()  # as they were published before a correction, for their pinned links
    skips: tuple[Skip, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    lists: tuple[ListReport, ...] = ()  # if it is a file of records
    failed_corrections: tuple[FailedCorrection, ...] = ()
    warnings: tuple[str, ...] = ()
    pins: tuple[str, ...] = ()  # its names in addresses, besides its hash; the usual one first
    former_editions: tuple[str, ...] = ()  # those that it had before a correction; old addresses still lead to it
    withdrawn: Withdrawal | None = None
    language: str = "en"  # as HTML's `lang` has it
    followed: Followed | None = None
    date_is_fetched: bool = False  # its date is that of its download, for want of a better one
    arrived: str | None = None  # the day that it came into the library, if it counts from then and not from its date
    private_parts: tuple[str, ...] = ()  # what its file holds and the site leaves out, such as "comment"
    is_offered: bool = False  # readers may download its file
    is_issued: bool = False  # it is a version of one ruling of a rules team, whose name is its title
    reason: str | None = None  # why the team corrected or withdrew it

    @property
    def is_written(self) -> bool:
        """Whether a rules team or a judge wrote it in the library, with no publisher's file to read."""
        return self.is_issued or self.event is not None

    @property
    def is_unofficial(self) -> bool:
        """Whether a community's rules team issued it."""
        return self.is_issued and self.authority == "community"

    @property
    def grade(self) -> Grade:
        return "needs a look" if any(doubt.is_serious for doubt in self.doubts) else "good"

    @property
    def first_day(self) -> str | None:
        """The day from which it counts. Without one, it counts on any day."""
        return self.arrived or self.date

    @property
    def label(self) -> str:
        """This version's name in an address."""
        return self.pins[0] if self.pins else self.version or self.content_hash

    @property
    def address(self) -> str:
        return f"{self.edition}@{self.label}"

    @property
    def event_address(self) -> str | None:
        return f"{self.game}/{self.event.key}" if self.event else None

    def answers_to(self, label: str) -> bool:
        return label in (self.label, self.content_hash, *self.pins)


def as_on(day: str, versions: Sequence[Document]) -> list[Document]:
    """One document's versions, oldest first, each marked as in force, coming or neither on that day."""
    started = [at for at, d in enumerate(versions) if not d.withdrawn and (d.first_day or "") <= day]
    in_force = started[-1] if started else -1
    return [
        replace(version, latest=at == in_force, is_coming=at > in_force and not version.withdrawn)
        for at, version in enumerate(versions)
    ]


@dataclass(frozen=True, slots=True)
class LedgerRow:
    """The id, place and hashes of one entry in one version. It has none of the publisher's sentences."""

    id: str
    version: str  # the document's content hash
    line: int
    end_line: int
    kind: str
    heading: str  # this and the next two are hashes
    question: str
    text: str
    sketch: tuple[int, ...]
    is_undone: bool = False  # its version counts as never published, but its id is not given to other words
