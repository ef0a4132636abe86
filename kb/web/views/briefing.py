"""The briefing's page: enter two armies or decks, confirm what was recognised, and read the rulings on them."""

from kb.briefing.armies import MOST_CHARACTERS, Army, Entered, read_army
from kb.briefing.contents import Briefing, InText, brief, search_text
from kb.briefing.legality import DeckCheck, deck_check
from kb.briefing.numbering import describe_source, lay_out
from kb.briefing.recognising import Recogniser
from kb.errors import KbError
from kb.model import Game, subject_names
from kb.rulings import labels
from kb.rulings.game_words import PLAIN_WORDS, side_words
from kb.store.ruling import subject_json
from kb.web.render import previews
from kb.web.request import LinkPreview, Page, RequestContext

SIDES = ("a", "b")


def briefing(context: RequestContext) -> Page:
    if context.urls.is_copy or not context.reader.catalogue.games:
        return _page(context, {side: Army() for side in SIDES}, InText(), Briefing(), {})
    reader, game = context.reader, context.chosen_game()
    edition = context.playing(game) or (game.editions[0].name if len(game.editions) == 1 else None)
    recogniser = Recogniser(reader, game)
    armies = {side: read_army(Entered.from_parameters(side, context.all), recogniser) for side in SIDES}
    in_text, made = search_text(reader, game, edition, armies.values()), Briefing()
    step = _step(context, armies, edition)
    values: dict[str, object] = {
        "game": game,
        "edition": edition,
        "step": step,
        "side_words": side_words(game),
        "check": deck_check(reader, game),
        "options": sorted(map(subject_names.label, game.subjects)),
    }
    if edition and step == "read":
        made = brief(reader, game, edition, armies["a"], armies["b"], in_text)
        values["preview"] = _preview(context, game, edition, armies, made)
    return _page(context, armies, in_text, made, values)


def _step(context: RequestContext, armies: dict[str, Army], edition: str | None) -> str:
    if not any(army.found or army.unknown for army in armies.values()):
        return "start"
    if context.request.as_json and not edition:
        raise KbError("A briefing needs the edition that is being played.")
    is_pasted = any(text.strip() for side in SIDES for text in context.all(f"{side}_list"))
    is_confirmed = not is_pasted or context.get("make") or context.request.as_json
    return "read" if edition and is_confirmed else "confirm"


def _page(
    context: RequestContext, armies: dict[str, Army], in_text: InText, made: Briefing, of_game: dict[str, object]
) -> Page:
    values = {
        "edition": None,
        "step": "start",
        "side_words": PLAIN_WORDS,
        "options": [],
        "check": None,
        **of_game,
        "armies": armies,
        "in_text": in_text,
        "briefing": made,
        "layout": lay_out(made),
        "most_characters": MOST_CHARACTERS,
        "named": _named,
        "label_of": subject_names.label,
        "describe_source": describe_source,
    }
    check = values["check"] if isinstance(values["check"], DeckCheck) else None
    return Page("briefing.html", values, lambda: {**_as_json(armies, made), "legality": _check_json(check, armies)})


def _check_json(check: DeckCheck | None, armies: dict[str, Army]) -> dict[str, object] | None:
    if not check:
        return None
    sides = {
        side: {"listed": [line._asdict() for line in check.of(army.subjects)], "unchecked": list(army.unknown)}
        for side, army in armies.items()
    }
    return {"title": check.title, "note": check.note, "has_list": check.has_list, **sides}


def _named(army: Army) -> list[str]:
    """An army's subjects by name, with the list's own wording, so that a wrong guess shows on the printout too."""
    return [f"{s.name} (for “{army.found[s]}”)" if army.found[s] else s.name for s in army.subjects]


def _preview(context: RequestContext, game: Game, edition: str, armies: dict[str, Army], made: Briefing) -> LinkPreview:
    items = {side: [subject.id for subject in army.subjects] for side, army in armies.items()}
    unknown = {f"{side}_unknown": list(army.unknown) for side, army in armies.items()}
    event = context.reader.event and context.reader.event.event_address
    address = context.urls.path("briefing", game=game.id, edition=edition, event=event, **items, **unknown)
    played, names = labels.edition(game.name, edition), ", ".join(item.name for item in made.items)
    return previews.preview(f"Briefing: {played}", previews.cut(names, 150), played, address)


def _as_json(armies: dict[str, Army], made: Briefing) -> dict[str, object]:
    sections = {"house_rulings": made.house, "general": made.general, "meetings": made.meetings}
    return {
        **{side: _army_json(army) for side, army in armies.items()},
        **{name: [shown.as_json() for shown in section] for name, section in sections.items()},
        "items": [
            {
                **subject_json(item.subject),
                "rulings": [shown.as_json() for shown in item.rulings],
                "mentions": [shown.ruling.id for shown in item.mentions],
            }
            for item in made.items
            if item.subject
        ],
        "in_text": {item.name: [s.as_json() for s in item.mentions] for item in made.items if not item.subject},
    }


def _army_json(army: Army) -> dict[str, object]:
    return {
        "recognised": [subject.id for subject in army.subjects],
        "unrecognised": list(army.unknown),
        "did_you_mean": {words: [subject.id for subject in near] for words, near in army.unknown.items() if near},
    }
