"""Set up Jinja with the globals that every template can use, and render a page."""

import re
from collections.abc import Hashable, MutableMapping
from functools import partial
from threading import Lock
from typing import Any, Literal

from cachetools import LRUCache, cached
from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.ext import Extension
from markupsafe import Markup

from kb.errors import KbError
from kb.model import Document, Game
from kb.model.settings import DEFAULT_COLOUR
from kb.rulings import labels, legality, precedence, warnings
from kb.rulings.bearing import bearing
from kb.rulings.card_face import card_face
from kb.rulings.game_words import between_title, side_words
from kb.rulings.pictures import has_picture
from kb.search.legality import card_line
from kb.store.queries import Reader
from kb.team import calls, judges
from kb.web.playing import remembered_event
from kb.web.policy import POLICY
from kb.web.render import linkmap, quotes
from kb.web.render.fragment_cache import FragmentCache, kept
from kb.web.render.markup import MarkupWriter
from kb.web.request import Page, RequestContext
from kb.web.urls import Urls
from kb.web.views.pictures import picture_address, with_picture_hosts

# The whole page, or only its <main>, or a ruling with its link preview and nothing around it.
Extent = Literal["whole", "main", "bare"]


class _Unindented(Extension):
    """Strip indentation from the templates. A static site would otherwise repeat it thousands of times."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        # Jinja drops the line break after a tag or a comment, so there the indent may be all that parts two words.
        one_space = re.sub(r"\n +", "\n ", source)
        return re.sub(r"(?<![%#]\})\n ", "\n", one_space)


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Use a plain dict, since each rendering copies the globals and Jinja's ChainMap is slow to copy."""
        return {**self.globals, **(d or {})}


# Under kb/, because Datasette would take a base.html at the top for its own.
_ENVIRONMENT = _Environment(
    loader=PackageLoader("kb.web", "templates/kb"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    optimized=False,  # it only folds constants, and takes a third of the time that compiling does
    extensions=[_Unindented],
)
# A line for each value, because a copy stores each distinct line once.
_ENVIRONMENT.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",\n", ":")}
_ENVIRONMENT.filters.update(card_line=card_line, kept=kept)
_ENVIRONMENT.globals.update(
    labels=labels,
    legality=legality,
    bearing=bearing,
    card_face=card_face,
    has_picture=has_picture,
    precedence=precedence,
    warnings=warnings,
    FORMATS=quotes.FORMATS,
    MAP_WIDTH=linkmap.WIDTH,
    POLICY=POLICY,
    DEFAULT_COLOUR=DEFAULT_COLOUR,
    picture_address=picture_address,
    with_picture_hosts=with_picture_hosts,
    MOST_ERRATA=3,  # beside each ruling of a list
    MOST_OWN_ERRATA=50,  # shown whole on a ruling's page
    MOST_TITLES=200,
    side_words=side_words,
    between_title=between_title,
    LONGEST_QUESTION=calls.LONGEST_QUESTION,
    LONGEST_ANSWER=calls.LONGEST_ANSWER,
    LONGEST_PLACE=calls.LONGEST_PLACE,
    LONGEST_NAME=judges.LONGEST_NAME,
)


def render(page: Page, context: RequestContext, extent: Extent = "whole") -> str:
    urls, reader = context.urls, context.reader
    shared = reader.once(("templates' values", urls), lambda: _shared_values(urls, reader))
    shared["write"].start_page()
    values = {
        "extent": extent,
        "editor": context.request.editor,
        "has_desk": context.request.has_desk,
        "frame": partial(frame, context, page),
        "query": "",
        "preview": None,
        "game": None,
        "at_event": None,
    }
    return _ENVIRONMENT.get_template(page.template).render({**shared, **values, **page.values})


def _shared_values(urls: Urls, reader: Reader) -> dict[str, Any]:
    """The template values shared by all of a reader's pages. A copy thus loads `parts.html`'s macros only once."""
    fragments = FragmentCache(reader, urls.is_copy)
    values = {
        "urls": urls,
        "catalogue": reader.catalogue,
        "reader": reader,
        "write": MarkupWriter(urls, reader),
        "fragments": fragments,
        "kept_section": fragments.section,
    }
    return {**values, "parts": _ENVIRONMENT.get_template("parts.html").make_module(values)}


def frame(context: RequestContext, page: Page, part: str) -> Markup:
    """Render a part that surrounds every page, such as the head or header. Most pages share it, so it is cached."""
    game = page.values.get("game")
    chosen = page.values.get("chosen") or _chosen(context, game)
    return _frame(
        part,
        context.urls,
        context.reader,
        game if isinstance(game, Game) else None,
        chosen,
        page.values.get("query", ""),
        remembered_event(context),
    )


def _frame_key(
    part: str, urls: Urls, reader: Reader, game: Game | None, chosen: object, query: object, joined: Document | None
) -> Hashable:
    """The cache key of `_frame`. Only the header depends on the game, event and query."""
    events = tuple(event and event.event_address for event in (reader.event, joined))
    shown = (reader.catalogue.build, game and game.id, events, chosen, query)
    return part, urls, shown if part == "header" else reader.catalogue.menu


@cached(LRUCache(64), key=_frame_key, lock=Lock())
def _frame(
    part: str, urls: Urls, reader: Reader, game: Game | None, chosen: object, query: object, joined: Document | None
) -> Markup:
    values = {"urls": urls, "reader": reader, "catalogue": reader.catalogue, "game": game, "chosen": chosen}
    markup = _ENVIRONMENT.get_template(f"{part}.html").render(values, query=query, joined=joined)
    # A saved copy lists each page's lines, and these are the same on every page.
    return Markup(re.sub(r"\n[\n ]*", " ", markup) if urls.is_copy else markup)


def _chosen(context: RequestContext, game: object) -> tuple[str | None, str | None]:
    """The game and edition beside the search box: this page's game, or else the one last played."""
    if not isinstance(game, Game):
        return context.remembered()
    try:
        return game.id, context.playing(game)
    except KbError:  # on a page that takes no edition, a wrong one is no error
        return game.id, None
