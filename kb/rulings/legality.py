"""Work out and describe a card's status on the ban lists, for pages, marks, search, the briefing and Discord.

A card is called legal only where a list says so. Otherwise all that is known is that it is not on the list.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from kb.model import Document, Game
from kb.model.legality import EVERY_FORMAT, MONTH_ONLY, SEVERITY, YEAR_ONLY, Ban, BanList, Legality, format_key
from kb.rulings import labels
from kb.store.queries import Reader
from kb.text.dates import today

Level = Literal["", "warn", "alert"]
LEVELS: dict[str, Level] = {"banned": "alert", "restricted": "warn"}
_MOST_NAMED = 2  # formats in one mark


@dataclass(frozen=True)
class Status:
    """One card in one format, on the reader's day."""

    format: str | None
    now: Ban | None
    coming: Ban | None  # the next ban to begin
    has_list: bool  # the format has a ban list on that day

    @property
    def word(self) -> str:
        return self.now.status if self.now else "unlisted"

    @property
    def level(self) -> Level:
        return LEVELS.get(self.word) or ("warn" if self.coming and self.coming.status in LEVELS else "")

    @property
    def headline(self) -> str:
        if self.now:
            return self.now.status.capitalize()
        return "Not on the list" if self.has_list else "No list yet"

    @property
    def remarks(self) -> str:
        sentences = [describe(self.now)] if self.now else []
        if self.coming:
            sentences.append(f"Coming: {self.coming.status} from {first_day(self.coming)}, by {self.coming.source}.")
        elif self.now and self.now.until:
            sentences.append(f"Coming: off the list from {labels.day(self.now.until)}.")
        return " ".join(sentences)


def day_of(reader: Reader, game: str) -> str:
    """The day on which bans are judged: the reader's, or else today, or the coming day that a copy is made for."""
    return reader.day(game) or max(today(), reader.catalogue.since)


def format_label(name: str | None) -> str:
    return name or "All formats"


def in_format(name: str | None) -> str:
    return f" in {name}" if name else ""


def first_day(ban: Ban) -> str:
    """The day on which the ban began, or only its month or year if the list gives no more."""
    day, detail = labels.day(ban.first_day) if ban.first_day else "", ban.detail or ""
    if YEAR_ONLY in detail:
        return day[-4:]
    return day.partition(" ")[2] if MONTH_ONLY in detail else day


def limit(ban: Ban) -> str:
    """The ban's detail, without the notes that say how exact its date is."""
    return (ban.detail or "").replace(YEAR_ONLY, "").replace(MONTH_ONLY, "").strip(". ")


def describe(ban: Ban) -> str:
    source = f"Since {first_day(ban)}, by {ban.source}." if ban.first_day else f"By {ban.source}."
    return f"{limit(ban)}. {source}" if limit(ban) else source


def period(ban: Ban) -> str:
    ends = [ban.first_day and f"from {first_day(ban)}", ban.until and f"until {labels.day(ban.until)}"]
    return " ".join(filter(None, ends)) or "undated"


def event_format(reader: Reader, game: Game) -> str | None:
    """The format of the reader's event, as the event's file writes it."""
    at = reader.event.event if reader.event and reader.event.game == game.id else None
    return at.play_format if at else None


def status_in(legality: Legality, subject: str, key: str, day: str) -> Status:
    """The card's status in one format on that day. A ban that names no format applies in all of them."""
    bans = [ban for ban in legality.by_card.get(subject, ()) if format_key(ban.format) in (key, EVERY_FORMAT)]
    now = max((ban for ban in bans if ban.holds_on(day)), key=lambda ban: SEVERITY[ban.status], default=None)
    later = [ban for ban in bans if (ban.first_day or "") > day]
    coming = min(later, key=lambda ban: ban.first_day or "", default=None)
    return Status(legality.formats.get(key), now, coming, legality.has_list(key, day))


def statuses(reader: Reader, game: Game, subject: str) -> list[Status]:
    """The card's status in each format, or at an event only in the event's format."""
    legality, day = game.legality, day_of(reader, game.id)
    played = legality.format_called(event_format(reader, game) or "")
    keys = [format_key(played)] if played else legality.formats
    found = [status_in(legality, subject, key, day) for key in keys]
    return [status for status in found if status.format or status.now or status.coming or len(found) == 1]


def marks(reader: Reader, game: Game, subject: str) -> Iterator[tuple[str, Level]]:
    """Short labels such as "banned in Standard", with their levels. Nothing for a card that no list limits."""
    if subject not in game.legality.by_card:
        return
    card_statuses = statuses(reader, game, subject)
    for word, level in LEVELS.items():
        if formats := [status.now.format for status in card_statuses if status.now and status.word == word]:
            yield f"{word}{_where(formats)}", level
    coming = {status.coming for status in card_statuses if status.coming and status.coming.status != status.word}
    for ban in sorted(coming, key=lambda ban: (ban.first_day, ban.format or "")):
        if ban.status in LEVELS:
            yield f"to be {ban.status}{in_format(ban.format)} from {first_day(ban)}", "warn"


def _where(formats: list[str | None]) -> str:
    if None in formats:
        return ""
    return f" in {len(formats)} formats" if len(formats) > _MOST_NAMED else f" in {' and '.join(map(str, formats))}"


def on_list(legality: Legality, key: str, day: str) -> list[Ban]:
    """What is banned or restricted in a format on that day, by name."""
    return [b for b in legality.limits if format_key(b.format) in (key, EVERY_FORMAT) and b.holds_on(day)]


def formats_of(game: Game, document: Document) -> list[tuple[str, str]]:
    """The key and name of each format that the document has a ban list for."""
    names = (source.format for source in game.legality.lists if source.document == document.key)
    return [(format_key(name), format_label(name)) for name in dict.fromkeys(names)]


def lists_of(legality: Legality, key: str) -> list[BanList]:
    return [ban_list for ban_list in legality.lists if format_key(ban_list.format) == key]


@dataclass(frozen=True)
class Shift:
    """How one card's status changed between two days."""

    old: Ban | None
    new: Ban | None

    @property
    def ban(self) -> Ban:
        found = self.new or self.old
        assert found
        return found

    @property
    def headline(self) -> str:
        if not self.new:
            return "Off the list"
        return "Changed" if self.old and self.old.status == self.new.status else self.new.status.capitalize()

    def as_json(self) -> dict[str, object]:
        sides = {"old": self.old and self.old.as_json(), "new": self.new and self.new.as_json()}
        return {"subject": self.ban.subject, "name": self.ban.name, **sides}


def shifts(legality: Legality, key: str, old_day: str, new_day: str) -> list[Shift]:
    old, new = ({(b.name, b.subject or ""): b for b in on_list(legality, key, day)} for day in (old_day, new_day))

    def terms(ban: Ban | None) -> tuple[str, str] | None:
        return ban and (ban.status, limit(ban))

    found = [Shift(old.get(card), new.get(card)) for card in sorted(old.keys() | new.keys())]
    return sorted((shift for shift in found if terms(shift.old) != terms(shift.new)), key=lambda shift: shift.headline)


@dataclass(frozen=True)
class ListChange:
    """All that a format's lists changed on one day."""

    source: BanList
    day: str
    shifts: tuple[Shift, ...]

    @property
    def key(self) -> str:
        return format_key(self.source.format)

    @property
    def tally(self) -> str:
        headlines = [shift.headline.lower() for shift in self.shifts]
        return ", ".join(f"{count} {headline}" for headline, count in Counter(headlines).items()) or "No change"

    def lines(self, most: int) -> Iterator[str]:
        for headline in dict.fromkeys(shift.headline for shift in self.shifts):
            names = [shift.ban.name for shift in self.shifts if shift.headline == headline]
            more = f" and {len(names) - most} more" if len(names) > most else ""
            yield f"{headline}: {'; '.join(names[:most])}{more}"


def list_changes(legality: Legality) -> list[ListChange]:
    """Every change to the lists, oldest first. The result is cached, since each takes a pass over all the bans."""
    if "changes" not in legality.kept:
        legality.kept["changes"] = list(_list_changes(legality))
    found: list[ListChange] = legality.kept["changes"]
    return found


def _list_changes(legality: Legality) -> Iterable[ListChange]:
    before: dict[str, str] = {}
    for (key, day), source in {
        (format_key(ban_list.format), ban_list.day): ban_list for ban_list in legality.lists
    }.items():
        if day:
            yield ListChange(source, day, tuple(shifts(legality, key, before.get(key, ""), day)))
            before[key] = day


def changes_between(game: Game, old: Document, new: Document) -> list[ListChange]:
    """The changes to ban lists that the versions after `old`, up to `new`, brought."""
    if not game.legality:
        return []
    versions = [document.content_hash for document in game.documents if document.key == new.key]
    later = versions[versions.index(old.content_hash) + 1 : versions.index(new.content_hash) + 1]
    changes = (c for c in list_changes(game.legality) if c.source.document == new.key and c.source.version in later)
    return [change for change in changes if change.shifts and change.day > (old.first_day or "")]
