"""A game's page, and its lists: the A to Z, the index, the glossary and the errata."""

from collections import Counter, defaultdict
from itertools import combinations, groupby
from threading import Lock

from cachetools import LRUCache, cached

from kb.model import Document, Game, Subject
from kb.model.kinds import CARD
from kb.rulings import labels
from kb.rulings.annotated import in_context
from kb.rulings.card_face import main_type
from kb.rulings.chapters import anchor, contents
from kb.rulings.naming import Naming
from kb.store.book_queries import BookQueries
from kb.store.queries import Reader
from kb.store.ruling import Ruling, subject_json
from kb.web.paging import page_parts, paged, weight
from kb.web.render import previews
from kb.web.request import NotFoundError, Page, RequestContext
from kb.web.urls import Urls
from kb.web.views.card_filter import CardFilter, card_filter

_NO_TYPE = "Type not known"
_MOST_LATEST, _MOST_HEADINGS = 6, 24


def starred(context: RequestContext) -> Page:
    """An empty page that the browser fills in. The server never learns what is starred."""
    return Page("starred.html", {}, dict)


def offline(context: RequestContext) -> Page:
    return Page("offline.html", {}, lambda: {"games": list(context.reader.catalogue.games)})


def game(context: RequestContext) -> Page:
    found = context.game()
    values = game_values(context, found)
    about = f"The rules, rulings and errata of {found.name}."
    preview = previews.preview(found.name, about, context.reader.catalogue.settings.name, context.urls.game(found.id))
    data = {"pages": values["pages"]}
    return Page("game.html", {**values, "preview": preview}, lambda: {**game_json(context, found), **data})


def game_values(context: RequestContext, found: Game) -> dict[str, object]:
    """The values for `game_overview.html`."""
    books = dict.fromkeys(edition.rulebook for edition in found.editions)
    pages = {book: cited for book in books if (cited := context.reader.cited_pages(found.id, book))}
    editions = dict.fromkeys(document.edition for document in found.publications if document.latest)
    kinds = Counter(subject.kind for subject in found.subjects)
    return {
        "game": found,
        "counts": context.reader.entry_counts(found.id),
        "kinds": {kind: kinds[kind] for kind in found.kinds if kinds[kind]},
        "diffs": list(combinations(editions, 2)),
        "pages": pages,
        "publications": found.publications,
        "rulebooks": _rulebooks(context.reader, context.urls, found),
        "latest": _latest_rulings(context.reader, found),
    }


def _rulebooks(reader: Reader, urls: Urls, game: Game) -> list[tuple[Document, list[tuple[str, str]]]]:
    """The rulebooks in force, newest edition first, each with the titles and addresses of its main headings."""
    catalogue, in_force = reader.catalogue, set(reader.in_force)
    books = (d for d in game.publications if catalogue.is_book(d) and catalogue.number_of(d) in in_force)
    found = [(book, _main_headings(reader, urls, book)) for book in books if not _is_card_list(reader, book)]
    return sorted(found, key=lambda pair: -game.position(pair[0].edition))


def _is_card_list(reader: Reader, book: Document) -> bool:
    query = "SELECT avg(kind = 'card') > 0.5 FROM entries WHERE document = ?"
    return bool(reader.db.execute(query, [reader.catalogue.number_of(book)]).fetchone()[0])


def _main_headings(reader: Reader, urls: Urls, book: Document) -> list[tuple[str, str]]:
    """The headings of the highest level that has several. A heading alone at its level is the book's title."""
    chapters = contents(reader, book)
    at_depth = Counter(depth for chapter in chapters for depth, _ in chapter.headings)
    top = min((depth for depth, count in at_depth.items() if count > 1), default=None)
    return [
        (heading.shown, f"{urls.chapter(book, chapter.number if chapters[1:] else None)}#{anchor((depth, heading))}")
        for chapter in chapters
        for depth, heading in chapter.headings
        if depth == top
    ][:_MOST_HEADINGS]


def _latest_rulings(reader: Reader, game: Game) -> list[Ruling]:
    """The newest rulings that have their own date, as those from the rules team or from a list do."""
    in_force = set(reader.in_force)
    dated = [
        number
        for day, number, document in _dated_rulings(reader, game.id)
        if document in in_force and _is_reached(reader, day)
    ]
    return reader.numbered(dated[:_MOST_LATEST])


def _is_reached(reader: Reader, day: str) -> bool:
    return not reader.as_of or day <= reader.as_of


@cached(LRUCache(16), key=lambda reader, game: reader.catalogue.revision(game), lock=Lock())
def _dated_rulings(reader: Reader, game: str) -> list[tuple[str, int, int]]:
    query = """
        SELECT iif(is_issued, d.date, json_extract(layout, '$.date')) AS day, e.number, d.number
        FROM entries e JOIN documents d ON d.number = document JOIN layouts ON entry = e.number
        WHERE e.game = ? AND kind IN ('question', 'clarification', 'erratum') AND event IS NULL AND day NOT NULL
        ORDER BY day DESC, position DESC, e.number"""
    return reader.db.execute(query, [game]).fetchall()


def game_json(context: RequestContext, game: Game) -> dict[str, object]:
    return {
        "id": game.id,
        "name": game.name,
        "editions": [edition.name for edition in game.editions],
        "entries": context.reader.entry_counts(game.id),
        "subjects": Counter(subject.kind for subject in game.subjects),
        "documents": [document_json(document) for document in game.documents if not document.is_issued],
        "events": [event.event_address for event in game.events.values()],
    }


def document_json(document: Document) -> dict[str, object]:
    names = "key title game edition version label date authority language file_name caveats latest".split()
    return {**{name: getattr(document, name) for name in names}, "counts_from": document.first_day}


def is_a_kind(context: RequestContext) -> bool:
    """Whether the path names a kind of subject, which wins over a list of the same name, such as "rulings"."""
    parts = context.request.parts
    return parts["kind"] in context.game().kinds and not ("page" in parts or "whole" in parts)


def a_to_z(context: RequestContext) -> Page:
    game, kind = context.game(), context.request.parts["kind"]
    if kind not in game.kinds:
        raise NotFoundError(f"{game.name} has no such list.")
    own_counts, mentions = Naming(context.reader, game, context.playing(game)).counts()
    shared = BookQueries(context.reader).shared_names(game.id)
    listed = (subject for subject in game.subjects if subject.kind == kind and subject.id not in shared)
    subjects = sorted(listed, key=lambda subject: labels.alphabetical(subject.name))
    owned = Counter(owner for subject in game.subjects for owner in subject.owners)
    menus = card_filter(context.reader, game.id, context.all("has")) if kind == CARD else CardFilter([], [])
    matching = menus.matching([subject.id for subject in subjects])
    rows = [(s, own_counts[s.id], mentions[s.id], owned[s.id]) for s in subjects if s.id in matching]
    types = BookQueries(context.reader).card_types(game.id) if kind == CARD else {}

    def group_of(subject: Subject) -> str:
        return main_type(types.get(subject.id, _NO_TYPE)) if types else labels.initial(subject.name)

    grouped = sorted(rows, key=lambda row: (row[0].id not in types, group_of(row[0]))) if types else rows
    groups = [(name, list(group)) for name, group in groupby(grouped, lambda row: group_of(row[0]))]
    values = {
        "game": game,
        "label": game.kinds[kind],
        "groups": groups,
        "types": types,
        "total": len(subjects),
        "shown": len(rows),
        "card_filter": menus,
        "choices_of": menus.numbers() if context.urls.is_copy else None,
    }
    return Page("a_to_z.html", values, lambda: {
        "subjects": [
            {**subject_json(s), "type": types.get(s.id), "rulings": own, "mentions": elsewhere}
            for s, own, elsewhere, _ in rows
        ]
    })  # fmt: skip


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
    asked = context.request.parts.get("page")
    pages = paged(
        rulings, lambda r: 2 * weight(r), asked, lambda at: context.urls.path("g", game.id, "errata", *page_parts(at))
    )
    jumps: dict[str, dict[int, str]] = defaultdict(dict)  # by edition and rulebook page
    for (number, address), listed in zip(pages.links, pages.pages, strict=True):
        for ruling in (ruling for ruling in listed if ruling.entry.pages):
            link = f"{'' if number == pages.number else address}#{ruling.id}"
            jumps[ruling.entry.edition].setdefault(ruling.entry.pages[0], link)
    values = {
        "game": game,
        "editions": [(name, list(group)) for name, group in groupby(pages.items, lambda r: r.entry.edition)],
        "counts": Counter(ruling.entry.edition for ruling in rulings),
        "paged": pages,
        "jumps": jumps,
        "shown": {item.ruling.id: item for item in in_context(context.reader, pages.items, None)},
    }
    return Page("errata.html", values, lambda: {"entries": [r.as_json() for r in (pages.items if asked else rulings)]})
