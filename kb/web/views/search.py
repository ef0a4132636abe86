"""The search page, its suggestions, and its description for browsers."""

from kb.errors import KbError
from kb.model import Subject
from kb.rulings import labels
from kb.search.answer import MOST_RESULTS, Answer, Request, answer
from kb.search.query import LONGEST
from kb.search.suggest import matching_subjects, suggest
from kb.store.ruling import subject_json
from kb.web.playing import remembering
from kb.web.request import Page, Reply, Visit, redirect


def search(visit: Visit) -> Page | Reply:
    if not visit.asked.as_json and (address := _with_choice(visit)):
        return redirect(address)
    request = _request(visit)
    found = answer(visit.reader, request)
    game = found.game
    context = {
        "query": request.query,
        "request": request,
        "found": found,
        "game": game,
        "chosen": (game.id if game else None, found.edition),
        "subjects": _subjects(visit, request.query, found),
        "most": MOST_RESULTS,
        "longest": LONGEST,
    }
    headers = remembering(visit, game.id if game else None, found.edition) if request.game else {}
    return Page("search.html", context, found.as_json, headers=headers)


def _subjects(visit: Visit, query: str, found: Answer) -> list[Subject]:
    """Those whose name is being typed; or, where no ruling was found, those that the query names."""
    catalogue = visit.reader.catalogue
    games = [catalogue.games[game] for game in found.rankings]
    begun = [subject for subject, _ in matching_subjects(visit.reader, games, query, 3)] if len(query) > 2 else []
    named = sorted(subject for ranking in found.rankings.values() for subject in ranking.query.subjects)
    return begun or [catalogue.subjects[subject] for subject in named[:3] if found.confidence == "none"]


def _with_choice(visit: Visit) -> str | None:
    """The address with the game and edition in it, if they came from the box's menu or from memory."""
    game, edition = visit.get("game"), visit.get("edition")
    if not game and (remembered := visit.remembered())[0]:
        game, edition = remembered[0], edition or remembered[1]
    elif not visit.get("play"):
        return None
    kept = {name: visit.get(name) for name in ("kind", "limit", "event")}
    return visit.urls.path("search", q=visit.get("q"), game=game, edition=edition, **kept)


def _request(visit: Visit) -> Request:
    limit = visit.get("limit") or "10"
    if not (limit.isdecimal() and len(limit) < 10):
        raise KbError("The limit must be a whole number.")
    return Request(visit.get("q") or "", visit.get("game"), visit.get("edition"), visit.get("kind"), int(limit))


def suggestions(visit: Visit) -> Page:
    subjects, questions = suggest(visit.reader, _request(visit))
    games = visit.reader.catalogue.games
    data = {
        "subjects": [
            {
                **subject_json(subject),
                "matched": name,
                "game": games[subject.game].name,
                "url": visit.urls.subject(subject.id),
            }
            for subject, name in subjects
        ],
        "questions": [
            {
                "id": r.id,
                "question": r.entry.paragraphs[0].shown.text,
                "heading": labels.heading(r),
                "url": visit.urls.ruling(r.id),
            }
            for r in questions
        ],
    }
    return Page("", {}, lambda: data)


def description(visit: Visit) -> Page:
    return Page("opensearch.xml", {}, dict, content_type="application/opensearchdescription+xml; charset=utf-8")
