"""The record of an entry, and of its headings, paragraphs and links."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Annotated, Literal, TypeVar

from kb.model.legality import Listing
from kb.text.styled import Styled

EntryKind = Literal["question", "erratum", "clarification", "rule", "index", "term", "note", "card"]
Operation = Literal["replace", "replace-part", "add", "remove", "amend"]
Verdict = Literal["yes", "no"]
Status = Literal["current", "amended", "superseded", "withdrawn", "coming"]
Shape = Literal["paragraph", "item", "row"]
Role = Literal["question", "answer", "body"]
# What became of an erratum: put into its passage, found there already, or only shown beside it.
Placement = Literal["applied", "printed", "placed"]
RULING_KINDS = ("question", "erratum", "clarification", "rule")
DEFINING_KINDS = ("card", "term")
PASSAGE_KINDS = ("clarification", "rule", *DEFINING_KINDS)  # the kinds that an erratum can be placed on
_CODE_AND_NAME = re.compile(r"(?P<code>[\w.-]{1,24}) ?\| ?(?P<name>\S.*)")

T = TypeVar("T")
# Marks for the fields of `Entry`. Leave out of the archive whatever changes with the rest of the library.
NotArchived = Annotated[T, "not archived"]
NotInJson = Annotated[T, "not in JSON"]
Internal = Annotated[T, "not archived", "not in JSON"]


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
class Reference:
    """A card as a record of another list refers to it: by name, by code, or by both."""

    name: str
    code: str = ""
    field: str = ""  # the record's field that has it

    @classmethod
    def parsed(cls, value: str, field: str = "") -> "Reference":
        """Read a name, or a code and a name as in "100123|Ferry"."""
        both = _CODE_AND_NAME.fullmatch(value)
        return cls(both["name"], both["code"], field) if both else cls(value, "", field)


@dataclass(frozen=True, slots=True)
class Named:
    """A subject as a heading names it."""

    name: str
    kind: str
    owners: tuple[str, ...] = ()
    kind_name: str = field(default="", compare=False)  # in the plural
    codes: tuple[str, ...] = ()  # by which records refer to a card
    also: tuple[str, ...] = ()  # a card's other names, and those of its faces
    has: tuple[Reference, ...] = ()  # a unit's skills, or a group's cards
    is_listed: bool = False  # the entry is the card or the group itself, and not a ruling on it
    is_code: bool = False  # the record gave a code, and no name


@dataclass(frozen=True, slots=True)
class Instruction:
    """What an erratum tells the reader to do, and with which words."""

    operation: Operation
    old: str | None = None
    new: str | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """Characters `start` to `end` of a paragraph, and where they lead."""

    start: int
    end: int
    kind: Literal["subject", "entry", "page", "term", "symbol"]
    target: str


@dataclass(frozen=True, slots=True)
class Paragraph:
    content: Styled
    line: int
    end_line: int
    role: Role = "body"
    shape: Shape = "paragraph"
    marker: str = ""
    reading: Styled | None = None  # the content with the pack's corrections, if there are any
    links: tuple[Link, ...] = ()  # their positions are in `shown`

    @property
    def shown(self) -> Styled:
        return self.content if self.reading is None else self.reading


@dataclass(frozen=True, slots=True)
class Repair:
    """A pack's correction, as it is shown with the entry that it changed."""

    old: str
    new: str
    reason: str


@dataclass(frozen=True, slots=True)
class Amendment:
    """A passage as it reads with this erratum, and those before it, applied."""

    erratum: str
    date: str | None
    paragraphs: tuple[Paragraph, ...]


@dataclass(frozen=True, slots=True)
class Entry:
    """One question with its answer, erratum, rule or card. Users see it as a ruling.

    Every field is stored in the database. It is also archived for pinned links, and shown in the public JSON, unless
    its type is wrapped in `NotArchived`, `NotInJson` or `Internal`.
    """

    kind: EntryKind
    paragraphs: NotInJson[tuple[Paragraph, ...]]
    headings: NotInJson[tuple[Heading, ...]] = ()
    title: str | None = None
    named: Internal[tuple[Named, ...]] = ()
    number: str | None = None
    verdict: Verdict | None = None
    operation: Operation | None = None
    old_wording: str | None = None
    new_wording: str | None = None
    pages: tuple[int, ...] = ()  # the rulebook's pages that it cites
    citation: str | None = None  # its closing "Source:" line
    date: str | None = None  # if it has a date apart from its document's
    overrides: NotArchived[tuple[str, ...]] = ()  # the rulings that a house ruling or an issued one replaces
    rules: NotArchived[tuple[str, ...]] = ()  # the numbers of the rules that an issued ruling is about
    fields: tuple[tuple[str, str], ...] = ()  # a card's other values, by label
    card_type: Internal[str] = ""  # the value in `fields` that is the card's type
    listed_pictures: Internal[tuple[str, ...]] = ()  # the files and addresses in a card's list; emptied before storing
    picture: Internal[str] = ""  # the one that is shown: a published file's name, or an address at an allowed host
    about: Internal[tuple[Reference, ...]] = ()  # the cards that its record names, until it is filed under them
    question_number: NotArchived[str | None] = None  # as its FAQ prints it
    unread: Internal[tuple[str, ...]] = ()  # the words of a scrambled table, used to find the table on its page
    listings: Internal[tuple[Listing, ...]] = ()  # the bans that it lists, or a card's own status
    list_name: Internal[str] = ""  # if it is a ban list
    # Later stages fill in the rest.
    page: int | None = None  # of the PDF that it is in
    printed_pages: Internal[tuple[int, ...]] = ()  # the numbers that are printed on its pages of that PDF
    edition: NotArchived[str] = ""
    repairs: NotInJson[tuple[Repair, ...]] = ()
    caveats: tuple[str, ...] = ()
    subjects: NotArchived[tuple[str, ...]] = ()  # ids; one heading may name two
    id: NotArchived[str] = ""
    since: Internal[str] = ""  # for a house ruling, the hash of the event's first version with this wording
    pin_mark: Internal[str] = ""  # follows the version in its pinned link, if that version first gave it another text
    see: NotArchived[tuple[str, ...]] = ()  # the ids of the rulings that it points to
    also_asked: NotArchived[tuple[str, ...]] = ()  # players' questions that it answers
    later: NotArchived[str | None] = None  # the id of a later ruling that asks the same about the same card
    status: NotArchived[Status] = "current"
    changes_on: NotArchived[str | None] = None  # the first day of a coming version that rewords or drops it
    amends: NotArchived[tuple[str, ...]] = ()  # the ids of the passages that an erratum changes
    placement: NotArchived[Placement | None] = None
    is_replaced: Internal[bool] = False  # an issued ruling overrides this erratum, so it is not applied
    amendments: Internal[tuple[Amendment, ...]] = ()  # oldest first

    @property
    def line(self) -> int:
        return self.paragraphs[0].line

    @property
    def is_ban_list(self) -> bool:
        """Whether it was made from a ban list's records, and so says nothing but names and statuses."""
        return self.kind == "note" and bool(self.listings) and not self.listings[0].is_guess

    @property
    def end_line(self) -> int:
        return self.paragraphs[-1].end_line

    @property
    def text(self) -> str:
        return _text(self.paragraphs)

    @property
    def amended(self) -> tuple[Paragraph, ...] | None:
        """The paragraphs with errata applied, or None if none was."""
        return self.amendments[-1].paragraphs if self.amendments else None

    @property
    def amended_text(self) -> str | None:
        return _text(self.amended) if self.amended else None

    @property
    def paragraphs_now(self) -> tuple[Paragraph, ...]:
        """The paragraphs with any errata applied."""
        return self.amended or self.paragraphs

    @property
    def bears_on(self) -> tuple[str, ...]:
        """The ids of the rulings that an erratum is shown with. A rule whose number it only cites is left out."""
        links = ((p.shown.text[link.start], link) for p in self.paragraphs for link in p.links if link.kind == "entry")
        cited = {link.target for first_letter, link in links if first_letter.isdigit()}
        if not cited:
            return self.see
        return tuple(ruling for ruling in self.see if ruling in self.amends or ruling not in cited)

    @property
    def wording(self) -> str:
        """The text without its numbers and bullets, which a renumbering changes."""
        return "\n".join(paragraph.content.text for paragraph in self.paragraphs)

    @property
    def reading(self) -> str | None:
        """The text with the pack's corrections, or None if it has none."""
        if all(p.reading is None for p in self.paragraphs):
            return None
        return "\n".join(f"{p.marker} {p.shown.text}".lstrip() for p in self.paragraphs)

    @property
    def tables(self) -> list[list[list[str]]]:
        """Each table's rows of cells. Where two tables touch, the number of their columns tells them apart."""
        widths = groupby(self.paragraphs, lambda p: p.content.text.count("\t") if p.shape == "row" else None)
        return [[row.content.text.split("\t") for row in rows] for width, rows in widths if width is not None]

    @property
    def main_subject(self) -> str | None:
        return next(iter(self.subjects), None)

    @property
    def mentions(self) -> list[tuple[str, str]]:
        """The words that name another subject, each with that subject's id."""
        found = ((p, link) for p in self.paragraphs for link in p.links if link.kind == "subject")
        return list(dict.fromkeys((p.shown.text[link.start : link.end], link.target) for p, link in found))

    def part(self, role: Role) -> str | None:
        return _text(paragraph for paragraph in self.paragraphs if paragraph.role == role) or None


def _fields_without(mark: str) -> list[str]:
    return [name for name, hint in Entry.__annotations__.items() if mark not in getattr(hint, "__metadata__", ())]


ARCHIVED_FIELDS = set(_fields_without("not archived"))
JSON_FIELDS = _fields_without("not in JSON")


def _text(paragraphs: Iterable[Paragraph]) -> str:
    return "\n".join(f"{p.marker} {p.content.text}".lstrip(" ") for p in paragraphs)
