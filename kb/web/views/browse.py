"""The pages that lead to the rulings: home, a game, its lists, and the pages of its rulebooks."""

from collections import Counter
from itertools import combinations, groupby

from kb.model import Document, Game
from kb.rulings import labels
from kb.rulings.annotated import in_context
from kb.rulings.naming import Naming
from kb.store.ruling import Ruling, subject_json
from kb.web.request import NotFoundError, Page, RequestContext


def home(context: RequestContext) -> Page:
    games = [game for game in context.reader.catalogue.games.values() if not game.is_withdrawn]
    values: dict[str, object] = {"games": [_overview(context, game) for game in games]}
    values["digests"] = [game for game in games if any(document.restates for document in game.documents)]
    return Page("home.html", values, lambda: {"games": [_game_json(context, game) for game in games]})


def starred(context: RequestContext) -> Page:
    """The browser fills it in, and tells the server nothing."""
    return Page("starred.html", {}, dict)


def offline(context: RequestContext) -> Page:
    return Page("offline.html", {}, lambda: {"games": list(context.reader.catalogue.games)})


def game(context: RequestContext) -> Page:
    found = context.game()
    books = dict.fromkeys(edition.rulebook for edition in found.editions)
    pages = {book: cited for book in books if (cited := context.reader.cited_pages(found.id, book))}
    return Page(
        "game.html",
        {**_overview(context, found), "pages": pages},
        lambda: {**_game_json(context, found), "pages": pages},
    )


def _overview(context: RequestContext, game: Game) -> dict[str, object]:
    editions = dict.fromkeys(document.edition for document in game.publications if document.latest)
    kinds = Counter(subject.kind for subject in game.subjects)
    return {
        "game": game,
        "counts": context.reader.entry_counts(game.id),
        "kinds": {kind: kinds[kind] for kind in game.kinds if kinds[kind]},
        "diffs": list(combinations(editions, 2)),
    }


def _game_json(context: RequestContext, game: Game) -> dict[str, object]:
    return {
        "id": game.id,
        "name": game.name,
        "editions": [edition.name for edition in game.editions],
        "entries": context.reader.entry_counts(game.id),
        "subjects": Counter(subject.kind for subject in game.subjects),
        "documents": [document_json(document) for document in game.documents],
        "events": [event.event_address for event in game.events.values()],
    }


def document_json(document: Document) -> dict[str, object]:
    names = (
        "key",
        "title",
        "game",
        "edition",
        "version",
        "label",
        "date",
        "authority",
        "file_name",
        "caveats",
        "latest",
    )
    return {name: getattr(document, name) for name in names}


def a_to_z(context: RequestContext) -> Page:
    game, kind = context.game(), context.request.parts["kind"]
    if kind not in game.kinds:
        raise NotFoundError(f"{game.name} has no such list.")
    own_counts, mentions = Naming(context.reader, game, context.playing(game)).counts()
    subjects = sorted((s for s in game.subjects if s.kind == kind), key=lambda s: labels.alphabetical(s.name))
    owned = Counter(owner for subject in game.subjects for owner in subject.owners)
    rows = [(s, own_counts[s.id], mentions[s.id], owned[s.id]) for s in subjects]
    letters = [(letter, list(group)) for letter, group in groupby(rows, lambda row: labels.initial(row[0].name))]
    return Page(
        "a_to_z.html",
        {"game": game, "label": game.kinds[kind], "letters": letters, "total": len(rows)},
        lambda: {
            "subjects": [{**subject_json(s), "rulings": own, "mentions": elsewhere} for s, own, elsewhere, _ in rows]
        },
    )


def terms(context: RequestContext) -> Page:
    game, is_index = context.game(), context.request.parts["list"] == "index"
    rulings = sorted(
        context.reader.of_kind(game.id, "index" if is_index else "term"),
        key=lambda r: labels.alphabetical(r.entry.title or ""),
    )
    letters = [
        (letter, list(group)) for letter, group in groupby(rulings, lambda r: labels.initial(r.entry.title or ""))
    ]
    values = {"game": game, "is_index": is_index, "letters": letters, "rulings": rulings}
    return Page("terms.html", values, lambda: {"entries": [ruling.as_json() for ruling in rulings]})


def errata(context: RequestContext) -> Page:
    game = context.game()

    def place(ruling: Ruling) -> tuple[int, float]:
        return -game.position(ruling.entry.edition), ruling.entry.pages[0] if ruling.entry.pages else float("inf")

    rulings = sorted(context.reader.of_kind(game.id, "erratum"), key=place)
    editions = [(edition, list(group)) for edition, group in groupby(rulings, lambda ruling: ruling.entry.edition)]
    return Page(
        "errata.html", {"game": game, "editions": editions}, lambda: {"entries": [r.as_json() for r in rulings]}
    )


def rulebook_page(context: RequestContext) -> Page:
    game, rulebook, page = context.game(), context.request.parts["rulebook"], int(context.request.parts["page"])
    if rulebook not in (edition.rulebook for edition in game.editions):
        raise NotFoundError(f"{game.name} has no such rulebook here.")
    rulings, cited = context.reader.on_page(game.id, rulebook, page), context.reader.cited_pages(game.id, rulebook)
    entries = sorted((r for r in rulings if r.entry.kind != "index"), key=lambda r: r.entry.kind != "erratum")
    values = {
        "game": game,
        "rulebook": rulebook,
        "page": page,
        "index": [ruling for ruling in rulings if ruling.entry.kind == "index"],
        "entries": in_context(context.reader, entries, context.playing(game)),
        "before": max((other for other in cited if other < page), default=None),
        "after": min((other for other in cited if other > page), default=None),
    }
    return Page(
        "page.html",
        values,
        lambda: {"game": game.id, "rulebook": rulebook, "page": page, "entries": [r.as_json() for r in rulings]},
    )
