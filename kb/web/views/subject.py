"""A subject's page, its pop-up, and the rulings that name two subjects."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from kb.model import Game, Subject
from kb.model.entries import DEFINING_KINDS
from kb.model.subject_names import label
from kb.rulings import labels
from kb.rulings.annotated import InContext, in_context
from kb.rulings.naming import Naming
from kb.rulings.precedence import by_role, most_binding_first
from kb.store.queries import Reader
from kb.store.ruling import Ruling, subject_json
from kb.web.paging import page_parts, paged, weight
from kb.web.render import linkmap, previews, quotes
from kb.web.request import Page, RequestContext

_NEIGHBOURS = 12
_TITLE = 400  # bytes
_EACH_APART = 20  # rulings of each of two subjects that never meet
_SHORT_DEFINITION = 200  # bytes
_SHORT_RULING = 150  # bytes: it leaves room in a preview for its source


def subject(context: RequestContext) -> Page:
    reader, found = context.reader, context.subject()
    game = reader.catalogue.games[found.game]
    played = context.playing(game)
    its_own, others, first_mentions = reader.once(("rulings on", found.id), lambda: _in_any_edition(reader, found))
    own, elsewhere = in_context(reader, its_own, played), in_context(reader, others, played, first_mentions)
    named = [s for s in elsewhere if not s.standing.is_later]
    index = [ruling for ruling in reader.of_subject(found.id, "mentions") if ruling.entry.kind == "index"]
    errata = [s for s in own if s.ruling.entry.kind == "erratum" and not s.standing.is_later]
    rulings = [s for s in own if s.ruling.entry.kind != "erratum" and not s.standing.is_later]
    definitions, rules, others_own = by_role(reader, rulings)
    owned = reader.once(("owned by", found.id), lambda: [other for other in game.subjects if found.id in other.owners])
    neighbours = Naming(reader, game, played).neighbours(found, _NEIGHBOURS)
    sections = {
        "errata": errata,
        "rules": rules,
        "rulings": others_own,
        "elsewhere": [s for s in named if s.paragraph >= 0],
        "unlinked": [s for s in named if s.paragraph < 0],
        "later": [s for s in (*own, *elsewhere) if s.standing.is_later],
    }
    listed = [(section, item) for section, items in sections.items() for item in items]
    asked = context.request.parts.get("page")
    pages = paged(listed, _listed_weight, asked, lambda at: context.urls.path("s", found.id, *page_parts(at)))
    values = {
        "game": game,
        "subject": found,
        "played": played,
        "definitions": definitions,
        "quotes": _quoted(context, found, [*definitions, *errata]) if definitions else None,
        "counts": Counter(section for section, _ in listed),
        "paged": pages,
        "sections": [(name, [item for _, item in rows]) for name, rows in groupby(pages.items, itemgetter(0))],
        "first_pages": {section: at for at, rows in reversed(list(enumerate(pages.pages))) for section, _ in rows},
        "editions": _by_edition(game, own, elsewhere),
        "index": index,
        "owned": owned,
        "neighbours": neighbours,
        "map": linkmap.spokes(neighbours),
        "preview": previews.preview(
            f"{found.name} – {game.name} rulings",
            _gist(found, [*errata, *rulings], named, definitions),
            game.name,
            context.urls.subject(found.id),
        ),
    }
    groups = {"errata": errata, "rulings": [*definitions, *rules, *others_own], "mentions": named}
    if asked:
        return Page("subject.html", values, lambda: {"rulings": [item.ruling.id for _, item in pages.items]})
    return Page("subject.html", values, lambda: {
        **subject_json(found),
        "game": game.id,
        "unverified": found.unverified,
        "owns": [other.id for other in owned],
        **{name: [s.as_json() for s in group] for name, group in groups.items()},
        "index": [ruling.as_json() for ruling in index],
        "meets": [{"subject": other.id, "rulings": shared} for other, shared in neighbours],
    })  # fmt: skip


def _in_any_edition(reader: Reader, found: Subject) -> tuple[list[Ruling], list[Ruling], dict[int, int]]:
    """A subject's own rulings, the others that name it, and for each of those the first paragraph that does."""
    naming = Naming(reader, reader.catalogue.games[found.game], None)
    others = naming.elsewhere(found)
    first_mentions = {ruling.number: _first_mention(ruling, found) for ruling in others}
    return most_binding_first(reader, naming.own(found)), others, first_mentions


def _quoted(context: RequestContext, found: Subject, items: Sequence[InContext]) -> quotes.Quotes:
    """The quote of a subject's text. It has all the errata under its name, since even an unplaced one may change it."""
    parts = quotes.joined(quoted for item in items for quoted in quotes.parts_of(item, context.reader))
    return quotes.Quotes(parts, context.urls.absolute(context.urls.subject(found.id)))


def _listed_weight(row: tuple[str, InContext]) -> int:
    section, item = row
    return _TITLE if section == "unlinked" else weight(item.ruling)


def _first_mention(ruling: Ruling, found: Subject) -> int:
    """The first paragraph that links to the subject, or -1 if the ruling only uses its words."""
    for at, paragraph in enumerate(ruling.entry.paragraphs):
        if any(link.target == found.id for link in paragraph.links):
            return at
    return -1


def _by_edition(
    game: Game, own: Sequence[InContext], elsewhere: Sequence[InContext]
) -> list[tuple[str, list[InContext], int]]:
    """For each edition with documents, even a silent one: its rulings on the subject, and how many others name it."""
    editions = dict.fromkeys(document.edition for document in game.publications if document.latest)
    if len(editions) < 2:
        return []

    def published_in(edition: str, items: Sequence[InContext]) -> list[InContext]:
        return [s for s in items if s.ruling.entry.edition == edition and not s.ruling.document.event]

    return [(name, published_in(name, own), len(published_in(name, elsewhere))) for name in editions]


def _gist(
    found: Subject, own: Sequence[InContext], elsewhere: Sequence[InContext], definitions: Sequence[InContext]
) -> str:
    """The text of a subject's link preview: its one short definition or ruling, or else a count of its rulings."""
    defined = labels.whole_text(definitions[0].ruling.entry) if len(definitions) == 1 else ""
    if defined and _stands_alone(definitions[0]) and len(defined.encode()) < _SHORT_DEFINITION:
        return f"{defined} {labels.count(len(own) - 1, 'ruling')}."
    if len(own) == 1 and _stands_alone(own[0]):
        entry, document = own[0].ruling.entry, own[0].ruling.document
        if len((text := labels.whole_text(entry)).encode()) < _SHORT_RULING:
            return f"{text} Edition {entry.edition}, {labels.date(document)}, {document.authority}."
    counts = labels.tally([s.ruling for s in own]) or "no ruling of its own"
    return f"{labels.kind(found.kind).capitalize()}: {counts}; named in {labels.count(len(elsewhere), 'other ruling')}."


def _stands_alone(item: InContext) -> bool:
    """Whether a ruling can be shown with no warning or other text beside it."""
    ruling = item.ruling
    is_overridden = item.house_rulings or item.replacements or item.standing.newer
    return not (item.errata or is_overridden or ruling.entry.caveats or ruling.document.is_written)


def popup(context: RequestContext) -> Page:
    """The summary that opens when a subject's link is tapped or hovered over."""
    found = context.subject()
    game = context.reader.catalogue.games[found.game]
    naming = Naming(context.reader, game, context.playing(game))
    own = most_binding_first(context.reader, naming.own(found))
    mentions = len(naming.elsewhere(found))
    defining = [ruling for ruling in own if ruling.entry.kind in DEFINING_KINDS]
    values = {
        "subject": found,
        "definitions": in_context(context.reader, defining[:1], naming.played),
        "own": [ruling for ruling in own if ruling not in defining],
        "mentions": mentions,
    }
    return Page(
        "popup.html", values, lambda: {**subject_json(found), "rulings": [r.id for r in own], "mentions": mentions}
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
    naming = Naming(reader, game, played)

    def shown(rulings: list[Ruling]) -> list[InContext]:
        return in_context(reader, most_binding_first(reader, rulings), played)

    def address(page: int) -> str:
        return context.urls.path(
            "between", a=typed[0], b=typed[1], game=game.id, edition=context.get("edition"), page=page
        )

    both = shown(_own_first(naming.both(one, other), one, other)) if one and other else []
    each = (one, other) if one and other and not both else ()
    apart = [(found, shown(naming.own(found))) for found in each]
    unknown = [text for text, found in zip(typed, (one, other), strict=True) if text and not found]
    values: dict[str, object] = {
        "game": game,
        "pair": (one, other),
        "typed": [label(found) if found else text for text, found in zip(typed, (one, other), strict=True)],
        "unknown": unknown,
        "both": both,
        "paged": paged(both, lambda item: weight(item.ruling), context.get("page"), address),
        "apart": [(found, items[:_EACH_APART], len(items)) for found, items in apart],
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


def _own_first(rulings: list[Ruling], *pair: Subject) -> list[Ruling]:
    """Put rulings filed under either subject first: a long text may name both only in passing."""
    ids = {found.id for found in pair}
    return sorted(rulings, key=lambda ruling: ids.isdisjoint(ruling.entry.subjects))
