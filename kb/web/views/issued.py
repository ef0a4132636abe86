"""The rulings that a game's team has issued, read as one FAQ."""

from itertools import groupby

from kb.model import Game
from kb.rulings import labels
from kb.rulings.annotated import InContext, in_play
from kb.store.ruling import Ruling
from kb.text.normalise import natural_order
from kb.web.paging import paged, weight
from kb.web.render import previews
from kb.web.request import Page, RequestContext
from kb.web.views import browse

_GENERAL = "General"


def faq(context: RequestContext) -> Page:
    """Only what holds: not what is coming, withdrawn or replaced. One page may have it all, for printing."""
    if browse.is_a_kind(context):
        return browse.a_to_z(context)
    reader, urls, game, parts = context.reader, context.urls, context.game(), context.request.parts
    played = context.playing(game)
    items = reader.once(("faq", game.id, played), lambda: _holding(context, game, played))
    size = (lambda _: 0) if "whole" in parts else (lambda item: weight(item.ruling))
    pages = paged(items, size, parts.get("page"), lambda at: urls.listing(game, "rulings", at))
    teams = list(dict.fromkeys(labels.team(item.ruling.document) for item in items))
    editions = {item.ruling.entry.edition for item in items}

    def section(item: InContext) -> str:
        heading = _heading(item.ruling) or _GENERAL
        return f"{heading}, edition {item.ruling.entry.edition}" if len(editions) > 1 else heading

    text = f"{labels.count(len(items), 'ruling')} in force."
    values = {
        "game": game,
        "teams": teams,
        "total": len(items),
        "last_day": max((item.ruling.document.first_day or "" for item in items), default=None),
        "coming": len(
            {document.key for document in game.issued if reader.is_too_late(document) and document.is_coming}
        ),
        "sections": [(name, list(group)) for name, group in groupby(pages.items, section)],
        "paged": pages,
        "preview": previews.preview(
            f"{game.name}: the rules team’s rulings", text, ", ".join(teams) or game.name, urls.listing(game, "rulings")
        ),
    }
    listed = pages.items if "page" in parts else items
    return Page("issued.html", values, lambda: {"game": game.id, "rulings": [item.as_json() for item in listed]})


def _holding(context: RequestContext, game: Game, played: str | None) -> list[InContext]:
    def place(ruling: Ruling) -> tuple[object, ...]:
        heading = natural_order(labels.alphabetical(_heading(ruling)))
        return -game.position(ruling.entry.edition), heading, ruling.entry.kind != "erratum", ruling.date

    shown = in_play(context.reader, sorted(context.reader.issued(game.id), key=place), played)
    return [item for item in shown if not item.replacements]


def _heading(ruling: Ruling) -> str:
    """Empty for one that is about nothing in particular."""
    entry = ruling.entry
    return labels.heading(ruling) if entry.named or entry.rules or entry.subjects else ""
