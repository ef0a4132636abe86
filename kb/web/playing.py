"""Work out what is being played: the game, the edition, and perhaps an event or a past day. A cookie remembers it."""

from dataclasses import replace
from urllib.parse import quote

from kb.model import Document, Game
from kb.web.playing_cookie import PlayingCookie
from kb.web.request import RequestContext

COOKIE = "playing"
_DAYS, _DAYS_AT_EVENT = 365, 14  # shorter at an event, whose cut-off would go on hiding newer errata


def play_choices(game: Game) -> dict[str, tuple[str, Document | None]]:
    """The editions and events that a copy of the site can be set to, keyed as they follow the game in the cookie."""
    editions = {edition.name: (edition.name, None) for edition in game.playable_editions if len(game.editions) > 1}
    return {**editions, **{f"{event.edition}/{key}": (event.edition, event) for key, event in game.events.items()}}


def with_playing(context: RequestContext) -> RequestContext:
    """The context with a reader that sees only the documents in force for the request's day and event."""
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
    if "event" in context.request.parts:
        return None if context.deleted_event() else context.event().event_address
    if address := context.get("event"):
        return None if address == "none" else address
    cookie, event = PlayingCookie.read(context.request.remembered), remembered_event(context)
    if context.request.as_json or cookie.is_away or not event:
        return None
    # A page that asks for another game, or for another edition of this one, is outside the event.
    is_same = context.get("game") in (None, cookie.game) and context.get("edition") in (None, cookie.edition)
    return event.event_address if is_same else None


def remembered_event(context: RequestContext) -> Document | None:
    """The event that this browser has joined and not left, whether or not this page is set for it."""
    if context.reader.event or context.get("event") == "none":
        return context.reader.event
    name, _, key = PlayingCookie.read(context.request.remembered).event.partition("/")
    game = context.reader.catalogue.games.get(name)
    return game.events.get(key) if game else None


def cookie_headers(context: RequestContext, game: str | None, edition: str | None) -> dict[str, str]:
    """The Set-Cookie header that remembers this game and edition, and any joined event. Empty if nothing changes."""
    event = remembered_event(context)
    is_away = event is not None and (event.game, event.edition) != (game, edition)
    choice = PlayingCookie(game or "all", edition or "", (event and event.event_address) or "", is_away).written()
    if choice == context.request.remembered:
        return {}
    age = (_DAYS_AT_EVENT if event else _DAYS) * 24 * 3600
    return {
        "set-cookie": f"{COOKIE}={quote(choice, safe='')}; Max-Age={age}; Path={context.urls.prefix}/; SameSite=Lax"
    }


def renewed_cookie_headers(context: RequestContext) -> dict[str, str]:
    """The Set-Cookie header for any page, if its address joins or leaves an event.

    A cookie that a script set is also set again, since Safari would keep it for only a week.
    """
    if context.get("event") or PlayingCookie.read(context.request.remembered).is_by_script:
        return cookie_headers(context, *context.remembered())
    return {}
