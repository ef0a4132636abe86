"""A subject's page, its card, and the rulings where two subjects meet."""

from collections.abc import Sequence

from kb.model import Game, Subject
from kb.model.subject_names import label
from kb.rulings import labels
from kb.rulings.annotated import InContext, in_context, in_play
from kb.store.queries import Reader
from kb.store.ruling import Ruling, subject_json
from kb.web.render import linkmap, previews
from kb.web.request import Page, RequestContext

_NEIGHBOURS = 12
_SHORT_RULING = 150  # bytes: it leaves room in a preview for its source


def subject(context: RequestContext) -> Page:
    reader, found = context.reader, context.subject()
    game = reader.catalogue.games[found.game]
    played, mentions = context.playing(game), reader.of_subject(found.id, "mentions")
    own = in_context(reader, _own_rulings(reader, game, found), played)
    elsewhere = in_context(
        reader,
        [r for r in mentions if r.entry.kind != "index"],
        played,
        {r.number: _first_mention(r, found) for r in mentions},
    )
    index = [ruling for ruling in mentions if ruling.entry.kind == "index"]
    errata = [s for s in own if s.ruling.entry.kind == "erratum" and not s.standing.is_later]
    rulings = [s for s in own if s.ruling.entry.kind != "erratum" and not s.standing.is_later]
    owned = [other for other in game.subjects if found.id in other.owners]
    neighbours = reader.neighbours(found.id, _NEIGHBOURS)
    values = {
        "game": game,
        "subject": found,
        "played": played,
        "errata": errata,
        "rulings": rulings,
        "elsewhere": [s for s in elsewhere if not s.standing.is_later],
        "later": [s for s in (*own, *elsewhere) if s.standing.is_later],
        "editions": _by_edition(game, own),
        "index": index,
        "owned": owned,
        "neighbours": neighbours,
        "map": linkmap.spokes(neighbours),
        "preview": previews.preview(
            f"{found.name} – {game.name} rulings",
            _gist(found, own, elsewhere),
            game.name,
            context.urls.subject(found.id),
        ),
    }
    groups = {"errata": errata, "rulings": rulings, "mentions": [s for s in elsewhere if not s.standing.is_later]}
    return Page("subject.html", values, lambda: {
        **subject_json(found),
        "game": game.id,
        "unverified": found.unverified,
        "owns": [other.id for other in owned],
        **{name: [s.as_json() for s in group] for name, group in groups.items()},
        "index": [ruling.as_json() for ruling in index],
        "meets": [{"subject": other.id, "rulings": shared} for other, shared in neighbours],
    })  # fmt: skip


def _first_mention(ruling: Ruling, found: Subject) -> int:
    return next(at for at, p in enumerate(ruling.entry.paragraphs) if any(link.target == found.id for link in p.links))


def _own_rulings(reader: Reader, game: Game, subject: Subject) -> list[Ruling]:
    """The newest edition first. This event's calls come before all others, and another's after them."""

    def place(ruling: Ruling) -> tuple[bool, bool, int]:
        return reader.is_for_elsewhere(ruling), not reader.is_at(ruling.document), -game.position(ruling.entry.edition)

    return sorted(reader.of_subject(subject.id, "under"), key=place)


def _by_edition(game: Game, own: Sequence[InContext]) -> list[tuple[str, list[InContext]]]:
    """Each edition that has documents, with what they say: silence is worth showing too."""
    editions = dict.fromkeys(document.edition for document in game.publications if document.latest)
    return (
        [
            (edition, [s for s in own if s.ruling.entry.edition == edition and not s.ruling.document.event])
            for edition in editions
        ]
        if len(editions) > 1
        else []
    )


def _gist(found: Subject, own: Sequence[InContext], elsewhere: Sequence[InContext]) -> str:
    """A subject with one short ruling is previewed with it; any other with what there is to find."""
    if len(own) == 1 and not (
        own[0].errata or own[0].standing.newer or own[0].ruling.entry.caveats or own[0].ruling.document.event
    ):
        entry, document = own[0].ruling.entry, own[0].ruling.document
        if len((text := labels.whole_text(entry)).encode()) < _SHORT_RULING:
            return f"{text} Edition {entry.edition}, {labels.date(document)}, {document.authority}."
    counts = labels.tally([s.ruling for s in own]) or "no ruling of its own"
    return f"{labels.kind(found.kind).capitalize()}: {counts}; named in {labels.count(len(elsewhere), 'other ruling')}."


def card(context: RequestContext) -> Page:
    found = context.subject()
    game = context.reader.catalogue.games[found.game]
    everything = in_context(context.reader, _own_rulings(context.reader, game, found), context.playing(game))
    own = [s.ruling for s in everything if not s.standing.is_later]
    mentions = sum(ruling.entry.kind != "index" for ruling in context.reader.of_subject(found.id, "mentions"))
    values = {"subject": found, "own": own, "mentions": mentions}
    return Page(
        "card.html", values, lambda: {**subject_json(found), "rulings": [r.id for r in own], "mentions": mentions}
    )


def between(context: RequestContext) -> Page:
    if context.urls.is_copy:
        return Page("between.html", {"typed": ["", ""], "unknown": [], "both": [], "apart": [], "options": []}, dict)
    reader, catalogue = context.reader, context.reader.catalogue
    typed = [context.get("a") or "", context.get("b") or ""]
    named = next((catalogue.subjects[text].game for text in typed if text in catalogue.subjects), None)
    game = catalogue.games[named] if named else context.chosen_game()
    one, other = map(catalogue.names[game.id].only, typed)
    played = context.playing(game)
    both = in_play(reader, reader.naming_both(one.id, other.id), played) if one and other else []
    each = (one, other) if one and other and not both else ()
    apart = [(s, in_play(reader, reader.of_subject(s.id, "under"), played)) for s in each]
    unknown = [text for text, found in zip(typed, (one, other), strict=True) if text and not found]
    values: dict[str, object] = {
        "game": game,
        "pair": (one, other),
        "typed": [label(found) if found else text for text, found in zip(typed, (one, other), strict=True)],
        "unknown": unknown,
        "both": both,
        "apart": apart,
        "options": sorted(label(known) for known in game.subjects),
    }
    if one and other:
        text = f"{labels.count(len(both), 'ruling')} naming both." if both else "No ruling names both."
        values["preview"] = previews.preview(
            f"{one.name} against {other.name}", text, game.name, context.urls.path("between", a=one.id, b=other.id)
        )
    return Page("between.html", values, lambda: {
        "a": one and subject_json(one),
        "b": other and subject_json(other),
        "results": [s.as_json() for s in both],
        "apart": {found.id: [s.as_json() for s in own] for found, own in apart},
    }, 404 if unknown else 200)  # fmt: skip
