"""Which view answers which address, and how its page becomes a reply."""

import json
import sqlite3
from dataclasses import replace

from kb.errors import KbError
from kb.pack import check_date
from kb.store.reader import reading
from kb.web import templating
from kb.web.views import assets, browse, diff, document, feed, ruling, search, subject
from kb.web.visit import Asked, NotFoundError, Page, Reply, View, Visit

_JSON = r"(?:\.json)?$"
_GAME = r"(?P<game>[^/.]+)"
_DIFF = rf"/diff/{_GAME}/(?P<old>[^/]+?)\.\.\.(?P<new>[^/]+?)"

ROUTES: list[tuple[str, View]] = [
    (rf"^/{_JSON}", browse.home),
    (rf"^/search{_JSON}", search.search),
    (r"^/suggest\.json$", search.suggestions),
    (r"^/opensearch\.xml$", search.description),
    (rf"^/r/(?P<ruling>[^/]+?){_JSON}", ruling.ruling),
    (rf"^/s/(?P<subject>[^/]+?){_JSON}", subject.subject),
    (rf"^/s/(?P<subject>[^/]+)/card{_JSON}", subject.card),
    (rf"^/between{_JSON}", subject.between),
    (rf"^/g/{_GAME}{_JSON}", browse.game),
    (rf"^/g/{_GAME}/changes\.atom$", feed.feed),
    (rf"^/g/{_GAME}/errata{_JSON}", browse.errata),
    (rf"^/g/{_GAME}/(?P<list>index|glossary){_JSON}", browse.terms),
    (rf"^/g/{_GAME}/(?P<kind>[^/.]+){_JSON}", browse.a_to_z),
    (rf"^/d/{_GAME}/(?P<document>[^/]+?){_JSON}", document.document),
    (rf"^/d/{_GAME}/(?P<document>[^/]+)/original$", document.original),
    (rf"^/p/{_GAME}/(?P<rulebook>[^/]+)/(?P<page>[0-9]{{1,5}}){_JSON}", browse.rulebook_page),
    (rf"^{_DIFF}{_JSON}", diff.whole),
    (rf"^{_DIFF}/(?P<row>[^/.]+){_JSON}", diff.row),
    (r"^/static/(?P<name>[\w.-]+)$", assets.static),
]


def not_found(visit: Visit) -> Page:
    raise NotFoundError("There is nothing at that address.")


def respond(connection: sqlite3.Connection, view: View, asked: Asked) -> Reply:
    with reading(connection) as reader:
        visit = Visit(asked, reader, asked.urls)
        try:
            visit = _as_of(visit)
            page = view(visit)
        except KbError as error:
            status, message = 404 if isinstance(error, NotFoundError) else 400, str(error)
            page = Page("error.html", {"message": message, "status": status}, lambda: {"error": message}, status)
        if isinstance(page, Reply):
            return page
        if asked.as_json:
            return Reply(json.dumps(page.data(), ensure_ascii=False), page.status, "application/json; charset=utf-8")
        return Reply(templating.render(page, visit), page.status, page.content_type, {"vary": "cookie", **page.headers})


def _as_of(visit: Visit) -> Visit:
    if not (day := visit.get("as_of")):
        return visit
    try:
        check_date(day)
    except ValueError as error:
        raise KbError(f"{error}.") from error
    return Visit(visit.asked, replace(visit.reader, as_of=day), replace(visit.urls, as_of=day))
