"""The rulings that a game's team has issued, read as one FAQ."""

from itertools import groupby

from kb.model import Game
from kb.rulings import labels
from kb.rulings.annotated import InContext, in_context
from kb.store.ruling import Ruling
from kb.text.normalise import natural_order
from kb.web.paging import paged, weight
from kb.web.render import previews
from kb.web.request import Page, RequestContext
from kb.web.views import browse

_GENERAL = "General"


def faq(context: RequestContext) -> Page:
    """The issued rulings in force, without those that are coming, withdrawn or replaced. /all has them on one page."""
    if browse.is_a_kind(context):
        return browse.a_to_z(context)
    reader, urls, game, parts = context.reader, context.urls, context.game(), context.request.parts
    played = context.playing(game)
    rulings = reader.once(("faq", game.id, played), lambda: _in_force(context, game, played))
    size = (lambda _: 0) if "whole" in parts else weight
    pages = paged(rulings, size, parts.get("page"), lambda at: urls.listing(game, "rulings", at))
    teams = list(dict.fromkeys(labels.team(ruling.document) for ruling in rulings))
    editions = {ruling.entry.edition for ruling in rulings}

    def section(item: InContext) -> str:
        heading = _heading(item.ruling) or _GENERAL
        return f"{heading}, edition {item.ruling.entry.edition}" if len(editions) > 1 else heading

    text = f"{labels.count(len(rulings), 'ruling')} in force."
    values = {
        "game": game,
        "teams": teams,
        "total": len(rulings),
        "last_day": max((ruling.document.first_day or "" for ruling in rulings), default=None),
        "coming": len(
            {document.key for document in game.issued if reader.is_too_late(document) and document.is_coming}
        ),
        "sections": [(name, list(group)) for name, group in groupby(in_context(reader, pages.items, played), section)],
        "paged": pages,
        "preview": previews.preview(
            f"{game.name}: the rules team’s rulings", text, ", ".join(teams) or game.name, urls.listing(game, "rulings")
        ),
    }
    listed = pages.items if "page" in parts else rulings

    def data() -> dict[str, object]:
        return {"game": game.id, "rulings": [item.as_json() for item in in_context(reader, listed, played)]}

    return Page("issued.html", values, data)


def _in_force(context: RequestContext, game: Game, played: str | None) -> list[Ruling]:
    def place(ruling: Ruling) -> tuple[object, ...]:
        heading = natural_order(labels.alphabetical(_heading(ruling)))
        return -game.position(ruling.entry.edition), heading, ruling.entry.kind != "erratum", ruling.date

    last = game.position(played) if played else len(game.editions)
    in_play = [ruling for ruling in context.reader.issued(game.id) if game.position(ruling.entry.edition) <= last]
    replaced = {other for ruling in in_play for other in ruling.entry.overrides}
    return sorted((ruling for ruling in in_play if ruling.id not in replaced), key=place)


def _heading(ruling: Ruling) -> str:
    """The ruling's heading, or "" if it names no subject or rule."""
    entry = ruling.entry
    return labels.heading(ruling) if entry.named or entry.rules or entry.subjects else ""
