"""What is on the table: a game, an edition, and perhaps an event or an earlier day. A cookie remembers it."""

from dataclasses import replace
from urllib.parse import quote

from kb.model import Document, Game
from kb.web.request import Visit

COOKIE = "playing"  # GAME/EDITION, or GAME/EDITION/EVENT
_DAYS, _DAYS_AT_EVENT = 365, 14  # a forgotten cut-off would hide newer errata


def play_choices(game: Game) -> dict[str, tuple[str, Document | None]]:
    """Each edition and event that a copy of the site can be set to, by the name that follows the game in the cookie."""
    editions = {edition.name: (edition.name, None) for edition in game.editions if len(game.editions) > 1}
    return {**editions, **{f"{event.edition}/{key}": (event.edition, event) for key, event in game.events.items()}}


def at_table(visit: Visit) -> Visit:
    """The visit, with a reader that sees only the documents that count there."""
    if play := visit.get("play"):
        game, _, edition = play.partition("/")
        parameters = {**visit.asked.parameters, "game": game, "edition": edition or ("all" if game != "all" else "")}
        visit = replace(visit, asked=replace(visit.asked, parameters=parameters))
    reader = visit.reader.at(visit.get("as_of"), _event(visit))
    return Visit(visit.asked, reader, replace(visit.urls, as_of=reader.as_of) if reader.as_of else visit.urls)


def _event(visit: Visit) -> str | None:
    catalogue = visit.reader.catalogue
    if "event" in visit.asked.parts:
        return visit.event().event_address
    if address := visit.get("event"):
        return None if address == "none" else address
    game, edition, key = [*visit.asked.remembered.split("/"), "", ""][:3]
    if visit.asked.as_json or game not in catalogue.games:
        return None
    # Asking for another game, or for another edition of this one, is leaving the event.
    is_same = visit.get("game") in (None, game) and visit.get("edition") in (None, edition)
    return f"{game}/{key}" if is_same and key in catalogue.games[game].events else None


def remembering(visit: Visit, game: str | None, edition: str | None) -> dict[str, str]:
    """The header that makes the browser remember this choice, unless it does already."""
    at = visit.reader.event
    event = at.event if at and (at.game, at.edition) == (game, edition) else None
    choice = "/".join([game, edition or "", *([event.key] if event else [])]) if game else "all"
    if choice == visit.asked.remembered:
        return {}
    age = (_DAYS_AT_EVENT if event else _DAYS) * 24 * 3600
    return {"set-cookie": f"{COOKIE}={quote(choice, safe='')}; Max-Age={age}; Path={visit.urls.prefix}/; SameSite=Lax"}
