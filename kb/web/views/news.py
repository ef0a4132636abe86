"""What's new, by day: in one game, or lately in all of them."""

from collections.abc import Sequence
from itertools import groupby

from kb.rulings.news import NewsItem, news_without_rulings, with_rulings
from kb.web.paging import paged
from kb.web.render import previews
from kb.web.render.news import NewsView, news_view
from kb.web.request import Page, RequestContext
from kb.web.views import browse

_LATELY = 60  # items of all the games
_ITEM = 900  # bytes


def of_site(context: RequestContext) -> Page:
    games = [game for game in context.reader.catalogue.games.values() if not game.is_withdrawn]
    items = latest(context, _LATELY)
    preview = previews.preview("What’s new", "Rulings and documents, by day.", "all games", context.urls.path("new"))
    values = {**_by_day(items), "games": games, "paged": None, "preview": preview}
    return Page("news.html", values, lambda: {"items": [_json(context, view) for view in items]})


def latest(context: RequestContext, limit: int, with_coming: bool = True) -> list[NewsView]:
    reader = context.reader
    every = (item for game in reader.catalogue.games for item in news_without_rulings(reader, game))
    newest = sorted((i for i in every if with_coming or not i.is_coming), key=lambda item: item.day, reverse=True)
    return _views(context, newest[:limit])


def of_game(context: RequestContext) -> Page:
    if browse.is_a_kind(context):
        return browse.a_to_z(context)
    game, urls = context.game(), context.urls
    every = context.reader.once(("news", game.id), lambda: news_without_rulings(context.reader, game.id))
    pages = paged(every, lambda _: _ITEM, context.request.parts.get("page"), lambda at: urls.listing(game, "new", at))
    items = _views(context, pages.items)
    title, path = f"What’s new in {game.name}", urls.listing(game, "new", pages.number)
    preview = previews.preview(title, "Rulings and documents, by day.", game.name, path)
    values = {**_by_day(items), "game": game, "paged": pages, "preview": preview}
    return Page("news.html", values, lambda: {"items": [_json(context, i) for i in items], "pages": len(pages.pages)})


def _views(context: RequestContext, items: Sequence[NewsItem]) -> list[NewsView]:
    return [news_view(context.reader, context.urls, item) for item in with_rulings(context.reader, items)]


def _by_day(items: Sequence[NewsView]) -> dict[str, object]:
    """Group items by day: past days newest first, and coming days nearest first."""
    days = [(day, list(group)) for day, group in groupby(items, lambda view: (view.item.day, view.item.is_coming))]
    return {
        "coming": [(day, view) for (day, is_coming), view in reversed(days) if is_coming],
        "days": [(day, view) for (day, is_coming), view in days if not is_coming],
    }


def _json(context: RequestContext, view: NewsView) -> dict[str, object]:
    item = view.item
    return {
        **{name: getattr(item, name) for name in ("key", "day", "what", "is_coming", "title", "reason")},
        "game": item.document.game,
        "url": context.urls.absolute(view.path),
        "ruling": item.ruling and item.ruling.as_json(),
        "document": None if item.ruling else browse.document_json(item.document),
    }
