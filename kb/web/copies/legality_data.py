"""A game's ban lists as a browser needs them for search and the briefing, with every sentence already made."""

from kb.briefing.legality import deck_check
from kb.model import Game
from kb.model.legality import format_key
from kb.rulings import legality
from kb.search import legality as asking
from kb.store.queries import Reader
from kb.web.copies.patterns import for_browser
from kb.web.urls import Urls


def legality_data(reader: Reader, urls: Urls, game: Game) -> dict[str, object]:
    """The ban data for the reader's day and event. Empty for a game without lists, unless the event names a format."""
    check = deck_check(reader, game)
    data: dict[str, object] = {"deckCheck": vars(check)} if check else {}
    if not (lists := game.legality):
        return data
    day, places = legality.day_of(reader, game.id), dict[asking.LegalityLine, int]()

    def card(subject: str) -> dict[str, object]:
        """A card's status line in each format, and the formats shown by default. Lines recur, so they are sent by
        number.
        """
        lines = (asking.card_line(legality.status_in(lists, subject, key, day)) for key in lists.formats)
        shown = [format_key(status.format) for status in legality.statuses(reader, game, subject)]
        numbers = [places.setdefault(line, len(places)) for line in lines]
        return {"lines": numbers, "shown": [at for at, key in enumerate(lists.formats) if key in shown]}

    played = lists.format_called(legality.event_format(reader, game) or "")
    formats = [
        {
            **asking.of_format(reader, game, key, frozenset(legality.LEVELS))._asdict(),
            "name": name,
            "url": urls.format(game.id, key),
        }
        for key, name in lists.formats.items()
    ]
    data["legality"] = {
        "cards": {subject: card(subject) for subject in ("", *lists.by_card)},  # "" is any other card
        "lines": list(places),
        "formats": formats,
        "played": played and format_key(played),
        "filter": for_browser(asking.FILTER),
        "asking": asking.ASKING,
        "filler": sorted(asking.FILLER),
        "mostWords": asking.MOST_WORDS,
        "noSuchFormat": asking.NO_SUCH_FORMAT,
        "notAllClear": asking.NOT_ALL_CLEAR,
    }
    return data
