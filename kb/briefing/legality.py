"""Check a deck against the ban list of an event's format. A copy is sent the same result as data."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kb.model import Game, Subject
from kb.model.kinds import CARD
from kb.model.legality import EVERY_FORMAT, format_key
from kb.rulings import labels, legality
from kb.search.legality import LegalityLine
from kb.store.queries import Reader

_NOT_CHECKED = (
    "Not checked: the number of copies, which sets the format allows, and any other rule for building a deck."
)


@dataclass(frozen=True)
class DeckCheck:
    title: str
    note: str
    has_list: bool
    lines: dict[str, list[LegalityLine]] = field(default_factory=dict)  # by the subject that a deck may name

    def of(self, subjects: Iterable[Subject]) -> list[LegalityLine]:
        return list(dict.fromkeys(line for subject in subjects for line in self.lines.get(subject.id, ())))


def deck_check(reader: Reader, game: Game) -> DeckCheck | None:
    """What to say of each banned or restricted card. None unless the reader is at an event that names its format."""
    if not (event_format := legality.event_format(reader, game)):
        return None
    lists, day = game.legality, legality.day_of(reader, game.id)
    name = lists.format_called(event_format)
    key = format_key(name)
    when = f"on {labels.day(day)}" if reader.day(game.id) else "today"
    title = f"Bans in {name or event_format} {when}"
    has_list = name is not None and lists.has_list(key, day)
    no_list = "" if has_list else f"The library has no list of {event_format} {when}. "
    if not has_list and not lists.has_list(EVERY_FORMAT, day):
        return DeckCheck(title, f"{no_list}So no card is checked.", has_list=False)
    bans = legality.on_list(lists, key, day)
    lines: dict[str, list[LegalityLine]] = {}
    for ban in (ban for ban in bans if ban.subject):
        card = reader.catalogue.subjects[ban.subject or ""]
        line = LegalityLine(
            card.id, None, card.name, ban.status.capitalize(), legality.LEVELS[ban.status], legality.describe(ban)
        )
        lines.setdefault(card.id, []).append(line)
        # A deck may give only a name that several cards have.
        for shared in (subject for subject in reader.catalogue.names[game.id].all(ban.name) if subject.kind == CARD):
            if card.id.startswith(f"{shared.id}-"):
                unsure = line._replace(remarks=f"Several cards have this name: check which it is. {line.remarks}")
                lines.setdefault(shared.id, []).append(unsure)
    unlisted = sum(not ban.subject for ban in bans)
    notes = [
        no_list and f"{no_list}Only bans that name no format are checked.",
        _NOT_CHECKED,
        unlisted and f"Nor {labels.count(unlisted, 'card')} of the list that no card list here has.",
    ]
    return DeckCheck(title, " ".join(str(note) for note in notes if note), True, lines)
