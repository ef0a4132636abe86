"""An event's page, which sets a phone to that event, and its poster."""

from dataclasses import replace

from kb.rulings import labels
from kb.rulings.annotated import in_context
from kb.web.playing import cookie_headers
from kb.web.render import previews, qr
from kb.web.request import Page, RequestContext, Response
from kb.web.team import at_event
from kb.web.urls import Urls
from kb.web.views.document import version_page


def event(context: RequestContext) -> Page:
    if deleted := context.deleted_event():
        return version_page(context, deleted)
    reader, game, found = context.reader, context.game(), context.event()
    rulings = in_context(reader, reader.of_document(found), found.edition)
    in_force = [d for d in map(reader.catalogue.documents.__getitem__, reader.in_force) if not d.is_issued]
    documents = [
        d for d in game.publications if d in in_force and game.position(d.edition) <= game.position(found.edition)
    ]
    at = at_event.on_event(context)
    values = {
        **_common_values(context),
        "at_event": at,
        "rulings": rulings,
        "documents": documents,
        "too_late": [d for d in game.publications if d.latest and d.edition == found.edition and d not in in_force],
    }
    data = {
        "id": found.event_address,
        "name": found.title,
        "game": game.id,
        "edition": found.edition,
        "cut_off": found.event and found.event.cut_off,
        "format": found.event and found.event.play_format,
    }
    return Page(
        "event.html",
        values,
        lambda: {**data, "rulings": [ruling.as_json() for ruling in rulings]},
        headers={**cookie_headers(context, game.id, found.edition), **at_event.headers(at)},
    )


def poster(context: RequestContext) -> Page:
    urls = _for_phones(context)
    link = urls.absolute(urls.event(context.event()))
    values = {**_common_values(context), "link": link, "is_open": urls is not context.urls}
    return Page("poster.html", values, lambda: {"name": context.event().title, "url": link})


def code(context: RequestContext) -> Response:
    urls = _for_phones(context)
    return qr.code(urls.absolute(urls.event(context.event())))


def _for_phones(context: RequestContext) -> Urls:
    """The addresses for a poster. An open event's use the site that phones can reach, wherever the poster is viewed."""
    judging = context.request.judging
    team = judging and judging.team(context.event().event_address)
    return replace(context.urls, origin=team.site) if team and team.is_open else context.urls


def _common_values(context: RequestContext) -> dict[str, object]:
    game, found = context.game(), context.event()
    calls = labels.count(len(context.reader.of_document(found)), "house ruling")
    text = f"The rulings that count at this event, with {calls}."
    preview = previews.preview(found.title, text, labels.terms_of(found, game), context.urls.event(found))
    return {"game": game, "event": found, "preview": preview}
