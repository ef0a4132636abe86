"""The sitemap: an index, and parts that list each game, ruling and subject."""

from math import ceil

from kb.store.queries import Reader
from kb.web.request import NotFoundError, Page, RequestContext

# The protocol allows 50,000 addresses and 50 MB in a part. This many fit even at its longest address, 2,048 characters.
PART_SIZE = 20_000
_XML = "application/xml; charset=utf-8"
_RULINGS = "SELECT DISTINCT id FROM entries WHERE status NOT IN ('superseded', 'withdrawn') ORDER BY id"


def index(context: RequestContext) -> Page:
    return _page(context, "sitemapindex", "sitemap", [(name,) for name in part_names(context.reader)])


def part(context: RequestContext) -> Page:
    start = (int(context.request.parts["part"]) - 1) * PART_SIZE
    if not (pages := _pages(context.reader)[start : start + PART_SIZE]):
        raise NotFoundError("The sitemap has no such part.")
    return _page(context, "urlset", "url", pages)


def part_names(reader: Reader) -> list[str]:
    """The parts' file names. They are at the site's root, because a sitemap may list only what is below it."""
    return [f"sitemap-{at + 1}.xml" for at in range(ceil(len(_pages(reader)) / PART_SIZE))]


def _pages(reader: Reader) -> list[tuple[str, ...]]:
    """Each page's path segments. Withdrawn pages keep their addresses, but are not offered to search engines."""
    games = [game for game in reader.catalogue.games.values() if not game.is_withdrawn]
    return [
        (),
        *(("g", game.id) for game in games),
        *(("s", subject.id) for game in games for subject in game.subjects),
        *(("r", ruling) for (ruling,) in reader.db.execute(_RULINGS)),
    ]


def _page(context: RequestContext, root: str, item: str, paths: list[tuple[str, ...]]) -> Page:
    addresses = [context.urls.absolute(context.urls.path(*path, as_of=None)) for path in paths]
    return Page("sitemap.xml", {"root": root, "item": item, "addresses": addresses}, dict, content_type=_XML)
