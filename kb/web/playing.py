"""What is on the table: a game, an edition, and perhaps an event or an earlier day. A cookie remembers it."""

from dataclasses import replace
from urllib.parse import quote

from kb.model import Document, Game
from kb.web.request import RequestContext

COOKIE = "playing"  # GAME/EDITION, or GAME/EDITION/EVENT
_DAYS, _DAYS_AT_EVENT = 365, 14  # a forgotten cut-off would hide newer errata


def play_choices(game: Game) -> dict[str, tuple[str, Document | None]]:
    """Each edition and event that a copy of the site can be set to, by the name that follows the game in the cookie."""
    editions = {edition.name: (edition.name, None) for edition in game.playable_editions if len(game.editions) > 1}
    return {**editions, **{f"{event.edition}/{key}": (event.edition, event) for key, event in game.events.items()}}


def with_playing(context: RequestContext) -> RequestContext:
    """The context, with a reader that sees only the documents that count there."""
    if play := context.get("play"):
        game, _, edition = play.partition("/")
        parameters = {
            **context.request.parameters,
            "game": game,
            "edition": edition or ("all" if game != "all" else ""),
        }
        context = replace(context, request=replace(context.request, parameters=parameters))
    reader = context.reader.at(context.get("as_of"), _event(context))
    return RequestContext(
        context.request, reader, replace(context.urls, as_of=reader.as_of) if reader.as_of else context.urls
    )


def _event(context: RequestContext) -> str | None:
    catalogue = context.reader.catalogue
    if "event" in context.request.parts:
        return None if context.deleted_event() else context.event().event_address
    if address := context.get("event"):
        return None if address == "none" else address
    game, edition, key = [*context.request.remembered.split("/"), "", ""][:3]
    if context.request.as_json or game not in catalogue.games:
        return None
    # Asking for another game, or for another edition of this one, is leaving the event.
    is_same = context.get("game") in (None, game) and context.get("edition") in (None, edition)
    return f"{game}/{key}" if is_same and key in catalogue.games[game].events else None


def remembering(context: RequestContext, game: str | None, edition: str | None) -> dict[str, str]:
    """The header that makes the browser remember this choice, unless it does already."""
    at = context.reader.event
    event = at.event if at and (at.game, at.edition) == (game, edition) else None
    choice = "/".join([game, edition or "", *([event.key] if event else [])]) if game else "all"
    if choice == context.request.remembered:
        return {}
    age = (_DAYS_AT_EVENT if event else _DAYS) * 24 * 3600
    return {
        "set-cookie": f"{COOKIE}={quote(choice, safe='')}; Max-Age={age}; Path={context.urls.prefix}/; SameSite=Lax"
    }
