"""The briefing: say what is in two armies, confirm what was recognised, and read what bears on them."""

from kb.briefing.armies import MOST_CHARACTERS, Army, read_army
from kb.briefing.contents import Briefing, brief
from kb.errors import KbError
from kb.model import Game, subject_names
from kb.rulings import labels
from kb.search.corpus import corpus_of
from kb.store.ruling import subject_json
from kb.web.render import previews
from kb.web.request import Page, RequestContext

SIDES = ("a", "b")


def briefing(context: RequestContext) -> Page:
    game = None if context.urls.is_copy or not context.reader.catalogue.games else context.chosen_game()
    edition = game and (context.playing(game) or (game.editions[0].name if len(game.editions) == 1 else None))
    armies = {side: _army(context, game, side) if game else Army() for side in SIDES}
    has_items = any(army.subjects or army.unknown for army in armies.values())
    is_pasted = any(text.strip() for side in SIDES for text in context.all(f"{side}_list"))
    is_ready = has_items and (context.request.as_json or not is_pasted)
    if is_ready and context.request.as_json and not edition:
        raise KbError("A briefing needs the edition that is being played.")
    made = (
        brief(context.reader, game, edition, *(a.subjects for a in armies.values()))
        if game and edition and is_ready
        else None
    )
    values: dict[str, object] = {
        "game": game,
        "edition": edition,
        "armies": armies,
        "step": "read" if made else "confirm" if has_items else "start",
        "briefing": made or Briefing([], [], [], []),
        "options": sorted(map(subject_names.label, game.subjects)) if game else [],
        "most_characters": MOST_CHARACTERS,
    }
    if made and game and edition:
        items = ", ".join(item.subject.name for item in made.items)
        played, address = labels.edition(game.name, edition), _address(context, game, edition, armies)
        values["preview"] = previews.preview(f"Briefing: {played}", previews.cut(items, 150), played, address)
    return Page("briefing.html", values, lambda: _as_json(armies, made or Briefing([], [], [], [])))


def _army(context: RequestContext, game: Game, side: str) -> Army:
    typed, unknown = [*context.all(side), *context.all(f"{side}_list")], context.all(f"{side}_unknown")
    if not typed and not unknown:
        return Army()
    return read_army(typed, unknown, context.reader.catalogue.names[game.id], corpus_of(context.reader, game.id))


def _address(context: RequestContext, game: Game, edition: str, armies: dict[str, Army]) -> str:
    items = {side: [subject.id for subject in army.subjects] for side, army in armies.items()}
    unknown = {f"{side}_unknown": list(army.unknown) for side, army in armies.items()}
    event = context.reader.event and context.reader.event.event_address
    return context.urls.path("briefing", game=game.id, edition=edition, event=event, **items, **unknown)


def _as_json(armies: dict[str, Army], made: Briefing) -> dict[str, object]:
    sections = {"house_rulings": made.house, "general": made.general, "meetings": made.meetings}
    return {
        **{
            side: {"recognised": [subject.id for subject in army.subjects], "unrecognised": list(army.unknown)}
            for side, army in armies.items()
        },
        **{name: [shown.as_json() for shown in section] for name, section in sections.items()},
        "items": [
            {
                **subject_json(item.subject),
                "rulings": [s.as_json() for s in item.rulings],
                "mentions": [r.id for r in item.mentions],
            }
            for item in made.items
        ],
    }
