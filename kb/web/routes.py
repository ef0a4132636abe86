"""The public routes, and the function that turns a view's page into a response."""

from pydantic_core import to_json

from kb.errors import KbError
from kb.model import Game
from kb.store.queries import Reader
from kb.web.playing import renewed_cookie_headers, with_playing
from kb.web.render import templating
from kb.web.request import NotFoundError, Page, Request, RequestContext, Response, View, error_page
from kb.web.views import (
    assets,
    briefing,
    browse,
    diff,
    document,
    embedding,
    event,
    feed,
    formats,
    home,
    housekeeping,
    issued,
    news,
    openapi,
    pictures,
    rulebook,
    ruling,
    search,
    sitemap,
    subject,
)

_JSON = r"(?:\.json)?$"
_GAME = r"(?P<game>[^/.]+)"
_PAGE = r"/page/(?P<page>[0-9]{1,5})"
_DIFF = rf"/diff/{_GAME}/(?P<old>[^/]+?)\.\.\.(?P<new>[^/]+?)"
_EVENT = rf"/e/{_GAME}/(?P<event>[^/.]+)"

ROUTES: list[tuple[str, View]] = [
    (rf"^/r/(?P<ruling>[^/]+?){_JSON}", ruling.ruling),
    (r"^/r/(?P<ruling>[^/]+)/qr\.svg$", ruling.code),
    (r"^/r/(?P<ruling>[^/]+)/page\.webp$", pictures.printed),
    (rf"^/search{_JSON}", search.search),
    (r"^/suggest\.json$", search.suggestions),
    (r"^/opensearch\.xml$", search.description),
    (rf"^/{_JSON}", home.home),
    (rf"^/new{_JSON}", news.of_site),
    (rf"^/starred{_JSON}", browse.starred),
    (rf"^/offline{_JSON}", browse.offline),
    (rf"^/s/(?P<subject>[^/]+?){_JSON}", subject.subject),
    (rf"^/s/(?P<subject>[^/]+){_PAGE}{_JSON}", subject.subject),
    (rf"^/s/(?P<subject>[^/]+)/card{_JSON}", subject.popup),
    (rf"^/between{_JSON}", subject.between),
    (rf"^/briefing{_JSON}", briefing.briefing),
    (rf"^{_EVENT}{_JSON}", event.event),
    (rf"^{_EVENT}/poster{_JSON}", event.poster),
    (rf"^{_EVENT}/qr\.svg$", event.code),
    (rf"^/g/{_GAME}{_JSON}", browse.game),
    (rf"^/g/{_GAME}/changes\.atom$", feed.feed),
    (rf"^/g/{_GAME}/pictures/(?P<name>[0-9a-f]+\.webp)$", pictures.picture),
    (rf"^/g/{_GAME}/errata(?:{_PAGE})?{_JSON}", browse.errata),
    (rf"^/g/{_GAME}/(?P<kind>new)(?:{_PAGE})?{_JSON}", news.of_game),
    (rf"^/g/{_GAME}/(?P<kind>rulings)(?:{_PAGE}|/(?P<whole>all))?{_JSON}", issued.faq),
    (rf"^/g/{_GAME}/format/(?P<format>[^/.]+)(?:/(?P<day>[0-9-]{{10}}))?{_JSON}", formats.format_page),
    (rf"^/g/{_GAME}/rule/(?P<number>[^/]{{1,40}}?){_JSON}", rulebook.rule),
    (rf"^/g/{_GAME}/(?P<list>index|glossary){_JSON}", browse.terms),
    (rf"^/g/{_GAME}/(?P<kind>[^/.]+){_JSON}", browse.a_to_z),
    (rf"^/d/{_GAME}/(?P<document>[^/]+?){_JSON}", document.document),
    (rf"^/d/{_GAME}/(?P<document>[^/]+)/chapter/(?P<chapter>[0-9]{{1,5}}){_JSON}", document.chapter),
    (rf"^/d/{_GAME}/(?P<document>[^/]+)/original$", document.original),
    (rf"^/p/{_GAME}/(?P<rulebook>[^/]+)/(?P<page>[0-9]{{1,5}}){_JSON}", rulebook.page),
    (rf"^{_DIFF}{_JSON}", diff.whole),
    (rf"^{_DIFF}/(?P<row>[^/.]+){_JSON}", diff.row),
    (r"^/embed/?$", embedding.frame),
    (r"^/embed/names\.json$", embedding.names),
    (r"^(?:/(?P<section>[rs])/(?P<name>[^/]+))?/oembed\.json$", embedding.oembed),
    (r"^/openapi\.json$", openapi.description),
    (r"^/sitemap\.xml$", sitemap.index),
    (r"^/sitemap-(?P<part>[1-9][0-9]{0,4})\.xml$", sitemap.part),
    (r"^/static/(?P<name>[\w./-]+)$", assets.static),
    (r"^/service-worker\.js$", assets.service_worker),
    (r"^/manifest\.webmanifest$", assets.manifest),
    (r"^/health$", housekeeping.health),
    (r"^/robots\.txt$", housekeeping.robots),
    (r"^/(?P<page>(?:search|new|starred|offline|between|briefing|(?:[rsegdp]|diff)/.+))/$", housekeeping.without_slash),
]


def not_found(context: RequestContext) -> Page:
    raise NotFoundError("There is nothing at that address.")


def respond(reader: Reader, view: View, request: Request) -> Response:
    context, headers = RequestContext(request, reader, request.urls), {}
    try:
        context = with_playing(context)
        page = view(context)
        headers = renewed_cookie_headers(context) if page.content_type.startswith("text/html") else {}
    except KbError as error:
        page = error_page(404 if isinstance(error, NotFoundError) else 400, str(error))
    if isinstance(page, Response):
        return page
    # An address that names a ruling, a subject or a game gives a page of one game. A search may cover several.
    shown = page.values.get("game")
    game = shown.id if isinstance(shown, Game) and request.parts else None
    if request.as_json:
        return Response(to_json(page.data()).decode(), page.status, "application/json; charset=utf-8", game=game)
    return Response(templating.render(page, context), page.status, page.content_type, headers | page.headers, game)
