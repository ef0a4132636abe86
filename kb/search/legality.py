"""Answer "is X banned", "banned in standard" and `is:banned` from the ban lists, as `static/copy/legality.js` does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kb.model import Game, Subject
from kb.model.kinds import CARD
from kb.model.legality import format_key
from kb.rulings import labels, legality
from kb.rulings.legality import Level
from kb.store.queries import Reader
from kb.text.normalise import words

FILTER = re.compile(r"(?<!\S)is:(banned|restricted)(?!\S)", re.IGNORECASE)
# Each word that makes a query a question about legality, and the statuses that it lists when no card is named.
ASKING = {
    **dict.fromkeys(("banned", "ban", "bans", "forbidden"), ("banned",)),
    **dict.fromkeys(("banlist", "illegal", "legality"), ("banned", "restricted")),
    "restricted": ("restricted",),
    "legal": (),
}
FILLER = frozenset(
    "is are was has have been it the a an in for on of from or and still now currently today card cards list lists "
    "format what whats which when why since s show me all any to play got get did does be will".split()
)
MOST_WORDS = 20


class LegalityLine(NamedTuple):
    subject: str | None  # the id of the card that the line links to,
    format: str | None  # or else the key of the format
    name: str
    status: str
    level: Level
    remarks: str


class LegalityGroup(NamedTuple):
    """A card with its formats, or a format with its cards."""

    game: str
    title: str
    subject: str | None
    format: str | None
    lines: list[LegalityLine]
    note: str = ""

    def as_json(self) -> dict[str, object]:
        return {**self._asdict(), "lines": [line._asdict() for line in self.lines]}


@dataclass(frozen=True)
class LegalityQuestion:
    cards: Sequence[Subject]
    statuses: frozenset[str]
    format: str | None  # the format's key
    is_format_unknown: bool = False


NO_SUCH_FORMAT = "No list here is of the format that you named."
NOT_ALL_CLEAR = "A card that is not on a list may still be outside the format."


def filters_in(query: str) -> tuple[frozenset[str], str]:
    """The statuses that the query asks for with `is:`, and the rest of the query."""
    return frozenset(word.lower() for word in FILTER.findall(query)), " ".join(FILTER.sub(" ", query).split())


def limited_cards(reader: Reader, game: Game, wanted: frozenset[str]) -> list[str]:
    """The ids of the cards that have one of the wanted statuses in some format."""
    cards = dict.fromkeys(ban.subject for ban in game.legality.limits if ban.subject)
    return [card for card in cards if any(status.word in wanted for status in legality.statuses(reader, game, card))]


def answer_from_lists(reader: Reader, game: Game, query: str) -> list[LegalityGroup]:
    """What the ban lists say to the query. Empty unless every word of the query is understood."""
    asked = _understand(reader, game, words(FILTER.sub(r"\1", query))) if game.legality else None
    if not asked:
        return []
    if asked.cards:
        note = NO_SUCH_FORMAT if asked.is_format_unknown else ""
        return [of_card(reader, game, card, asked.format, note) for card in asked.cards]
    played = game.legality.format_called(legality.event_format(reader, game) or "")
    keys = [asked.format] if asked.format else [format_key(played)] if played else list(game.legality.formats)
    return [of_format(reader, game, key, asked.statuses) for key in keys]


def of_card(reader: Reader, game: Game, card: Subject, key: str | None, note: str = "") -> LegalityGroup:
    day = legality.day_of(reader, game.id)
    statuses = (
        [legality.status_in(game.legality, card.id, key, day)] if key else legality.statuses(reader, game, card.id)
    )
    lines = list(map(card_line, statuses))
    caution = NOT_ALL_CLEAR if any(not status.now for status in statuses) else ""
    return LegalityGroup(game.id, card.name, card.id, None, lines, " ".join(filter(None, [note, caution])))


def card_line(status: legality.Status) -> LegalityLine:
    name = legality.format_label(status.format)
    return LegalityLine(None, format_key(status.format), name, status.headline, status.level, status.remarks)


def of_format(reader: Reader, game: Game, key: str, wanted: frozenset[str]) -> LegalityGroup:
    day, subjects = legality.day_of(reader, game.id), reader.catalogue.subjects
    lines = [
        LegalityLine(
            ban.subject,
            None,
            subjects[ban.subject].name if ban.subject else f"{ban.name} (in no card list here)",
            ban.status.capitalize(),
            legality.LEVELS[ban.status],
            legality.describe(ban),
        )
        for ban in legality.on_list(game.legality, key, day)
        if ban.status in wanted
    ]
    coming = (
        change
        for change in legality.list_changes(game.legality)
        if change.key == key and change.day > day and change.shifts
    )
    note = " ".join(f"Coming on {labels.day(change.day)}: {change.tally}." for change in coming)
    return LegalityGroup(game.id, legality.format_label(game.legality.formats[key]), None, key, lines, note)


def _understand(reader: Reader, game: Game, typed: Sequence[str]) -> LegalityQuestion | None:
    """Read the words as a question about a list, or else about the longest card's name among them."""
    if len(typed) > MOST_WORDS or ASKING.keys().isdisjoint(typed):
        return None
    if (asked := _question_about(game, typed, ())) and asked.statuses:
        return asked
    for start, end in _spans(len(typed)):
        named = reader.catalogue.names[game.id].all(" ".join(typed[start:end]))
        cards = _without_shared_names([subject for subject in named if subject.kind == CARD])
        if cards and (asked := _question_about(game, [*typed[:start], *typed[end:]], cards)):
            return asked
    return None


def _without_shared_names(cards: Sequence[Subject]) -> list[Subject]:
    """Drop the subject that stands for several cards of one name, since each card has its own status."""
    return [card for card in cards if not any(other.id.startswith(f"{card.id}-") for other in cards)]


def _spans(count: int) -> Iterator[tuple[int, int]]:
    """The start and end of every run of words but the whole query, the longest first."""
    return ((start, start + size) for size in range(count - 1, 0, -1) for start in range(count - size + 1))


def _question_about(game: Game, typed: Sequence[str], cards: Sequence[Subject]) -> LegalityQuestion | None:
    """Read the words that are left beside the cards' name. They must ask about legality, and may name a format."""
    if ASKING.keys().isdisjoint(typed):
        return None
    statuses = frozenset(status for word in typed for status in ASKING.get(word, ()))
    rest = [word for word in typed if word not in ASKING and word not in FILLER]
    if not rest:
        return LegalityQuestion(cards, statuses, None)
    if name := game.legality.format_called(" ".join(rest)):
        return LegalityQuestion(cards, statuses, format_key(name))
    is_after_in = "in" in typed and list(typed[typed.index("in") + 1 :]) == rest and len(rest) < 3
    return LegalityQuestion(cards, statuses, None, is_format_unknown=True) if cards and is_after_in else None
