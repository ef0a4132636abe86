"""Bans and restrictions: what a list says, and what follows from all of a game's lists."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from kb.text.normalise import slug, words

LegalStatus = Literal["banned", "restricted", "legal"]
Said = LegalStatus | Literal["released"]  # taken off a list, which does not make it legal
EVERY_FORMAT = "all"  # the key of bans that name no format
YEAR_ONLY, MONTH_ONLY = "The list gives only the year", "The list gives only the month"
SEVERITY: dict[str, int] = {"banned": 3, "restricted": 2, "legal": 1, "released": 0}


@dataclass(frozen=True, slots=True)
class Listing:
    """What a list says of one card. On a card's own entry it has no name and no code."""

    status: Said
    name: str = ""
    code: str = ""
    format: str = ""
    under: str = ""  # the key above it: a format, or a field by whose values it names many cards
    day: str | None = None
    until: str | None = None
    detail: str = ""
    together: tuple[str, ...] = ()  # the cards that it is limited with
    is_whole: bool = False  # its list replaces the one before. Otherwise it is a row of a log
    is_guess: bool = False  # it is from prose, and counts only if the names near it are cards

    @property
    def written(self) -> str:
        return self.name or self.code


class Ban(NamedTuple):
    """One card's status in one format, for as long as it lasts."""

    subject: str | None  # None if no card list has it
    name: str
    format: str | None
    status: LegalStatus
    first_day: str | None
    until: str | None  # the day after its last
    detail: str | None
    source: str  # the name of the list that began it
    document: str  # the key of that list's document

    def holds_on(self, day: str) -> bool:
        return (self.first_day or "") <= day and (self.until is None or day < self.until)

    def as_json(self) -> dict[str, object]:
        days = {"from": self.first_day, "until": self.until}
        return {"format": self.format, "status": self.status, **days, "detail": self.detail, "list": self.source}


class BanList(NamedTuple):
    """A list of one format, or one day's rows of a log."""

    format: str | None
    day: str | None
    name: str
    document: str
    version: str  # the document's content hash
    is_coming: bool  # when its game was built


def format_key(name: str | None) -> str:
    return slug(name) if name else EVERY_FORMAT


@dataclass(frozen=True)
class Legality:
    """One game's bans and ban lists."""

    bans: tuple[Ban, ...] = ()
    lists: tuple[BanList, ...] = ()  # oldest first

    def __bool__(self) -> bool:
        return bool(self.lists)

    @cached_property
    def formats(self) -> dict[str, str | None]:
        """Each format's name, by its key."""
        return dict(sorted({format_key(listed.format): listed.format for listed in self.lists}.items()))

    @cached_property
    def by_card(self) -> dict[str, tuple[Ban, ...]]:
        grouped: dict[str, list[Ban]] = defaultdict(list)
        for ban in self.bans:
            if ban.subject:
                grouped[ban.subject].append(ban)
        return {subject: tuple(bans) for subject, bans in grouped.items()}

    @cached_property
    def limits(self) -> tuple[Ban, ...]:
        """The bans and restrictions, without the rows that say "legal", of which there may be very many."""
        return tuple(ban for ban in self.bans if ban.status != "legal")

    @cached_property
    def first_days(self) -> dict[str, str]:
        """The day of each format's first list, by the format's key. An undated list counts on any day."""
        return {format_key(listed.format): listed.day or "" for listed in reversed(self.lists)}

    @cached_property
    def kept(self) -> dict[str, Any]:
        """A cache for results that are worked out from these bans."""
        return {}

    def has_list(self, key: str, day: str) -> bool:
        return key in self.first_days and self.first_days[key] <= day

    def format_called(self, text: str) -> str | None:
        return format_called(text, self.formats.values())


def format_called(text: str, names: Iterable[str | None]) -> str | None:
    """The format of that name, or the only one that has those words in its name, as a list's title may."""
    known, wanted = list(filter(None, names)), set(words(text))
    same = [name for name in known if set(words(name)) == wanted]
    found = same[:1] or [name for name in known if wanted and wanted <= set(words(name))]
    return found[0] if len(found) == 1 else None
