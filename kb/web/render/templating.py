"""The templates, and what every one of them can use."""

from collections.abc import Hashable
from functools import partial
from threading import Lock

from cachetools import LRUCache, cached
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from kb.errors import KbError
from kb.model import Game
from kb.rulings import labels
from kb.store.queries import Reader
from kb.web.policy import POLICY
from kb.web.render import linkmap, quotes
from kb.web.render.markup import Writer
from kb.web.request import Page, Visit
from kb.web.urls import Urls

# Under kb/, because Datasette would take a base.html at the top for its own.
_ENVIRONMENT = Environment(
    loader=PackageLoader("kb.web", "templates/kb"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.globals.update(labels=labels, FORMATS=quotes.FORMATS, MAP_WIDTH=linkmap.WIDTH, POLICY=POLICY)


def render(page: Page, visit: Visit) -> str:
    context = {
        "urls": visit.urls,
        "catalogue": visit.reader.catalogue,
        "reader": visit.reader,
        "write": Writer(visit.urls, visit.reader),
        "editor": visit.asked.editor,
        "frame": partial(frame, visit, page),
        "query": "",
        "preview": None,
        "game": None,
    }
    return _ENVIRONMENT.get_template(page.template).render({**context, **page.context})


def frame(visit: Visit, page: Page, part: str) -> Markup:
    """The head or the header. Most pages have the same ones, so they are kept."""
    game = page.context.get("game")
    chosen = page.context.get("chosen") or _chosen(visit, game)
    return _frame(
        part, visit.urls, visit.reader, game if isinstance(game, Game) else None, chosen, page.context.get("query", "")
    )


def _frame_key(part: str, urls: Urls, reader: Reader, game: Game | None, chosen: object, query: object) -> Hashable:
    shown = (reader.catalogue.build, game and game.id, reader.event and reader.event.event_address, chosen, query)
    return part, urls, shown if part == "header" else None


@cached(LRUCache(64), key=_frame_key, lock=Lock())
def _frame(part: str, urls: Urls, reader: Reader, game: Game | None, chosen: object, query: object) -> Markup:
    context = {"urls": urls, "reader": reader, "catalogue": reader.catalogue, "game": game, "chosen": chosen}
    return Markup(_ENVIRONMENT.get_template(f"{part}.html").render(context, query=query))


def _chosen(visit: Visit, game: object) -> tuple[str | None, str | None]:
    """The game and edition beside the search box: this page's game, or else the one last played."""
    if not isinstance(game, Game):
        return visit.remembered()
    try:
        return game.id, visit.playing(game)
    except KbError:  # on a page that takes no edition, a wrong one is no error
        return game.id, None
