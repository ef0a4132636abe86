"""The templates, and what every one of them can use."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from kb import wording
from kb.errors import KbError
from kb.model import Game
from kb.web import linkmap, quotes
from kb.web.markup import Writer
from kb.web.visit import Page, Visit

# Under kb/, because Datasette would take a base.html at the top for its own.
_ENVIRONMENT = Environment(
    loader=PackageLoader("kb.web", "templates/kb"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.globals.update(wording=wording, FORMATS=quotes.FORMATS, MAP_WIDTH=linkmap.WIDTH)


def render(page: Page, visit: Visit) -> str:
    catalogue = visit.reader.catalogue
    common = {
        "urls": visit.urls,
        "catalogue": catalogue,
        "write": Writer(visit.urls, visit.reader),
        "chosen": _chosen(visit, page.context.get("game")),
        "editor": visit.asked.editor,
        "query": "",
        "preview": None,
        "game": None,
    }
    return _ENVIRONMENT.get_template(page.template).render({**common, **page.context})


def _chosen(visit: Visit, game: object) -> tuple[str | None, str | None]:
    """The game and edition beside the search box: this page's game, or else the one last played."""
    if not isinstance(game, Game):
        return visit.remembered()
    try:
        return game.id, visit.playing(game)
    except KbError:  # on a page that takes no edition, a wrong one is no error
        return game.id, None
