"""The search page, its suggestions, and its description for browsers."""

from kb.errors import KbError
from kb.model import Subject
from kb.rulings import labels, legality, warnings
from kb.rulings.annotated import InContext
from kb.search.answer import MOST_RESULTS, Answer, SearchRequest, answer, scope
from kb.search.query import LONGEST
from kb.search.suggest import matching_subjects, suggest
from kb.store.queries import Reader
from kb.store.ruling import subject_json
from kb.web.playing import cookie_headers
from kb.web.request import Page, RequestContext, Response, redirect
from kb.web.team import at_event

MOST_CHIPS = 3  # subjects offered above the results
SHORTEST_BEGUN = 3  # characters that may be the start of a subject's name


def search(context: RequestContext) -> Page | Response:
    if not context.request.as_json and (address := _explicit_address(context)):
        return redirect(address, _pick_cookie(context))
    wanted = _search_request(context)
    found = answer(context.reader, wanted)
    game, at = found.game, at_event.on_search(context, wanted.query, found)
    values = {
        "query": wanted.query,
        "request": wanted,
        "found": found,
        "game": game,
        "chosen": (game.id if game else None, found.edition),
        "subjects": _subjects(context, wanted.query, found),
        "most": MOST_RESULTS,
        "longest": LONGEST,
        "at_event": at,
    }
    return Page("search.html", values, found.as_json, headers=at_event.headers(at))


def _subjects(context: RequestContext, query: str, found: Answer) -> list[Subject]:
    """The subjects to offer: those whose name is being typed, or if no ruling was found, those that the query names."""
    catalogue = context.reader.catalogue
    games = [catalogue.games[game] for game in found.rankings]
    begun = []
    if len(query) >= SHORTEST_BEGUN:
        begun = [subject for subject, _ in matching_subjects(context.reader, games, query, MOST_CHIPS)]
    named = sorted(subject for ranking in found.rankings.values() for subject in ranking.query.subjects)
    return begun or [catalogue.subjects[subject] for subject in named[:MOST_CHIPS] if found.confidence == "none"]


def _explicit_address(context: RequestContext) -> str | None:
    """The address to redirect to, naming the game and edition, if they came from the menu or the cookie."""
    game, edition = context.get("game"), context.get("edition")
    if not game and (remembered := context.remembered())[0]:
        game, edition = remembered[0], edition or remembered[1]
    elif not context.get("play"):
        return None
    kept = {name: context.get(name) for name in ("kind", "limit", "event")}
    return context.urls.path("search", q=context.get("q"), game=game, edition=edition, **kept)


def _pick_cookie(context: RequestContext) -> dict[str, str]:
    """Remember a pick from the menu. Without a script, a pick is known by `play` differing from the hidden `shown`."""
    play, shown = context.get("play"), context.get("shown")
    if not (play and shown) or play == shown:
        return {}
    game, edition = scope(context.reader, context.get("game"), context.get("edition"))
    return cookie_headers(context, game.id if game else None, edition)


def _search_request(context: RequestContext) -> SearchRequest:
    limit = context.get("limit") or str(SearchRequest.limit)
    if not (limit.isdecimal() and len(limit) < 10):
        raise KbError("The limit must be a whole number.")
    return SearchRequest(
        context.get("q") or "", context.get("game"), context.get("edition"), context.get("kind"), int(limit)
    )


def suggestions(context: RequestContext) -> Page:
    subjects, questions = suggest(context.reader, _search_request(context))
    games = context.reader.catalogue.games
    data = {
        "subjects": [
            {
                **subject_json(subject),
                "matched": name,
                "game": games[subject.game].name,
                "url": context.urls.subject(subject.id),
                "marks": [label for label, _ in legality.marks(context.reader, games[subject.game], subject.id)],
            }
            for subject, name in subjects
        ],
        "questions": [
            {"id": hit.ruling.id, **suggestion(context.reader, hit), "url": context.urls.link_to(hit.ruling)}
            for hit in questions
        ],
    }
    return Page("", {}, lambda: data)


def suggestion(reader: Reader, item: InContext) -> dict[str, object]:
    """A ruling as a suggestion: its question, or its title if it has none. It never gives the answer."""
    ruling = item.ruling
    marks = [mark.text for mark in warnings.marks(reader, item)]
    if ruling.document.authority == "house":
        marks.insert(0, labels.reach(ruling) or labels.AUTHORITIES["house"])
    if ruling.document.is_issued:
        marks.insert(0, labels.team(ruling.document))
    return {
        "question": labels.question_text(ruling.entry) or labels.title_of(ruling),
        "heading": labels.heading(ruling),
        "source": labels.edition(reader.catalogue.games[ruling.document.game].name, ruling.entry.edition),
        "marks": marks,
    }


def description(context: RequestContext) -> Page:
    return Page("opensearch.xml", {}, dict, content_type="application/opensearchdescription+xml; charset=utf-8")
