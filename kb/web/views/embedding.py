"""What other sites show: the frame of a ruling or a subject, oEmbed to find it, and the names for `[[Card name]]`."""

import json
import re
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, unquote, urlsplit

from markupsafe import Markup
from selectolax.lexbor import LexborNode

from kb.errors import KbError
from kb.model.subject_names import label
from kb.web.playing import with_playing
from kb.web.policy import FRAME_HEADERS
from kb.web.render import framing, templating
from kb.web.request import LinkPreview, NotFoundError, Page, Request, RequestContext, Response, View, error_page
from kb.web.views import rulebook, ruling, subject

_FRAMED: list[tuple[str, View]] = [
    (r"/r/(?P<ruling>[^/]+)/?", ruling.ruling),
    (r"/s/(?P<subject>[^/]+)/?", subject.subject),
    (r"/g/(?P<game>[^/.]+)/rule/(?P<number>[^/]{1,40})/?", rulebook.rule),
]
_PASSED_ON = ("edition", "as_of")  # not "event", since a frame has no banner to say that it is at one
_MOST_REDIRECTS = 5
_NOT_FRAMED = "Only a ruling, a rule, a card or another subject of this site can be shown here."


@dataclass(frozen=True)
class _Framed:
    title: str
    main: LexborNode
    full_page: str
    status: int


def frame(context: RequestContext) -> Response:
    """The only page that may be framed. A static site has it once, empty, and its script fills it in."""
    name = context.reader.catalogue.settings.name
    home = context.urls.path(as_of=None)
    values: dict[str, object] = {"site_name": name, "title": name, "main": None, "full_page": home}
    if context.urls.is_static:
        return Response(templating.render(Page("embed.html", {**values, "left_out": framing.LEFT_OUT}, dict), context))
    try:
        framed = _framed(context, context.get("of") or "", _passed_on(dict(context.request.parameters)))
        values |= {"title": framed.title, "main": Markup(framed.main.html or ""), "full_page": framed.full_page}
        status = framed.status
    except KbError as error:
        values["message"], status = str(error), 404 if isinstance(error, NotFoundError) else 400
    return Response(templating.render(Page("embed.html", values, dict), context), status, headers=FRAME_HEADERS)


def oembed(context: RequestContext) -> Page:
    """The oEmbed of the page in the path, or of `url`. That is only compared with the site's address, never fetched."""
    urls = context.urls
    if context.get("format") not in (None, "json"):
        return error_page(501, "The only format is json.")
    parts, parameters = context.request.parts, dict(context.request.parameters)
    if "name" in parts:
        path = urls.path(parts["section"], parts["name"], as_of=None).removeprefix(urls.prefix)
    else:
        path, parameters = _on_this_site(context.get("url") or "", urls.origin)
    kept = _passed_on(parameters)
    framed = _framed(context, path, kept)
    if framed.status != 200:
        raise NotFoundError(_NOT_FRAMED)
    most = _limit(context, "maxwidth", framing.WIDTH), _limit(context, "maxheight", framing.HIGHEST)
    data = framing.oembed(urls, context.reader.catalogue, urls.frame(path, **kept), framed.title, framed.main, most)
    return Page("", {}, lambda: data)


def names(context: RequestContext) -> Response:
    """Each subject's names, by game and id. The last name includes its kind, to tell namesakes apart."""
    wanted = context.get("game")
    catalogue = context.reader.catalogue
    games = [catalogue.game(wanted)] if wanted else catalogue.games.values()
    data = {
        game.id: {known.id: [*known.names, label(known)] for known in game.subjects}
        for game in games
        if not game.is_withdrawn
    }
    body = json.dumps({"games": data}, ensure_ascii=False, separators=(",", ":"))
    return Response(body, content_type="application/json; charset=utf-8")


def _passed_on(parameters: dict[str, str]) -> dict[str, str]:
    return {name: parameters[name] for name in _PASSED_ON if parameters.get(name)}


def _on_this_site(url: str, origin: str) -> tuple[str, dict[str, str]]:
    """Split a URL of this site into its path and parameters. The scheme is ignored: an old link may have http."""
    address, site = url.partition("://")[2], origin.partition("://")[2]
    if not address.startswith(f"{site}/"):
        raise NotFoundError("Give the address of a page of this site as url.")
    path, _, query = address.removeprefix(site).partition("#")[0].partition("?")
    return path, dict(parse_qsl(query))


def _limit(context: RequestContext, parameter: str, otherwise: int) -> int:
    given = context.get(parameter) or str(otherwise)
    if not re.fullmatch(r"[1-9][0-9]{0,8}", given):
        raise KbError(f"{parameter} must be a whole number of pixels.")
    return int(given)


def _framed(context: RequestContext, path: str, parameters: dict[str, str]) -> _Framed:
    """Render a page for a frame, as an anonymous visitor sees it: with no cookie, sign-in or event."""
    urls = replace(context.urls, as_of=None)
    for _ in range(_MOST_REDIRECTS):
        view, parts = _view_at(path)
        request = Request(urls, parts, parameters)
        stranger = with_playing(RequestContext(request, context.reader.at(None, None), urls))
        page = view(stranger)
        if isinstance(page, Response):
            path = urlsplit(page.headers["location"]).path.removeprefix(urls.prefix)
            continue
        full_page = urls.path(*map(unquote, path.strip("/").split("/")), **parameters)
        main = framing.cut_down(templating.render(page, stranger, "main"), full_page)
        preview = page.values.get("preview")
        title = preview.title if isinstance(preview, LinkPreview) else main.css("h1")[0].text()
        return _Framed(title, main, full_page, page.status)
    raise NotFoundError(_NOT_FRAMED)


def _view_at(path: str) -> tuple[View, dict[str, str]]:
    for pattern, view in _FRAMED:
        if match := re.fullmatch(pattern, path):
            return view, {name: unquote(value) for name, value in match.groupdict().items()}
    raise NotFoundError(_NOT_FRAMED)
