"""The search page, its suggestions, and its description for browsers."""

from urllib.parse import quote

from kb import wording
from kb.errors import KbError
from kb.search.answer import MOST_RESULTS, Request, answer
from kb.search.query import LONGEST
from kb.search.suggest import matching_subjects, suggest
from kb.store.reader import subject_json
from kb.web.visit import COOKIE, Page, Reply, Visit, redirect

_A_YEAR = 365 * 24 * 3600


def search(visit: Visit) -> Page | Reply:
    if not visit.asked.as_json and (address := _with_choice(visit)):
        return redirect(address)
    request = _request(visit)
    found = answer(visit.reader, request)
    game, games = found.game, list(visit.reader.catalogue.games.values())
    context = {
        "query": request.query,
        "request": request,
        "found": found,
        "game": game,
        "chosen": (game.id if game else None, found.edition),
        "subjects": matching_subjects([game] if game else games, request.query, 3) if len(request.query) > 2 else [],
        "most": MOST_RESULTS,
    }
    choice = quote(f"{game.id}/{found.edition or ''}" if game else "all", safe="")
    cookie = f"{COOKIE}={choice}; Max-Age={_A_YEAR}; Path={visit.urls.prefix}/; SameSite=Lax"
    return Page("search.html", context, found.as_json, headers={"set-cookie": cookie} if request.game else {})


def _with_choice(visit: Visit) -> str | None:
    """The address with the game and edition in it, if they came from the box's menu or from memory."""
    if play := visit.get("play"):
        game, _, edition = play.partition("/")
    elif not visit.get("game") and (remembered := visit.remembered())[0]:
        game, edition = remembered[0], visit.get("edition") or remembered[1] or ""
    else:
        return None
    return visit.urls.path(
        "search", q=visit.get("q"), game=game, edition=edition, kind=visit.get("kind"), limit=visit.get("limit")
    )


def _request(visit: Visit) -> Request:
    limit = visit.get("limit") or "10"
    if not (limit.isdecimal() and len(limit) < 10):
        raise KbError("The limit must be a whole number.")
    return Request(
        (visit.get("q") or "")[:LONGEST], visit.get("game"), visit.get("edition"), visit.get("kind"), int(limit)
    )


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
                "heading": wording.heading(r),
                "url": visit.urls.ruling(r.id),
            }
            for r in questions
        ],
    }
    return Page("", {}, lambda: data)


def description(visit: Visit) -> Page:
    return Page("opensearch.xml", {}, dict, content_type="application/opensearchdescription+xml; charset=utf-8")
