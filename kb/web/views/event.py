"""An event's page, which puts a phone at that event, and its poster."""

from kb.rulings import labels
from kb.rulings.annotated import in_context
from kb.web.playing import remembering
from kb.web.render import previews, qr
from kb.web.request import Page, Reply, Visit


def event(visit: Visit) -> Page:
    reader, game, found = visit.reader, visit.game(), visit.event()
    rulings = in_context(reader, reader.of_document(found), found.edition)
    in_force = [reader.catalogue.documents[number] for number in reader.in_force]
    documents = [
        d for d in game.publications if d in in_force and game.position(d.edition) <= game.position(found.edition)
    ]
    context = {
        **_facts(visit),
        "rulings": rulings,
        "documents": documents,
        "too_late": [d for d in game.publications if d.latest and d.edition == found.edition and d not in in_force],
    }
    data = {
        "id": found.event_address,
        "name": found.title,
        "game": game.id,
        "edition": found.edition,
        "cut_off": found.event and found.event.cut_off,
    }
    return Page(
        "event.html",
        context,
        lambda: {**data, "rulings": [ruling.as_json() for ruling in rulings]},
        headers=remembering(visit, game.id, found.edition),
    )


def poster(visit: Visit) -> Page:
    link = visit.urls.absolute(visit.urls.event(visit.event()))
    return Page("poster.html", _facts(visit), lambda: {"name": visit.event().title, "url": link})


def code(visit: Visit) -> Reply:
    return qr.code(visit.urls.absolute(visit.urls.event(visit.event())))


def _facts(visit: Visit) -> dict[str, object]:
    game, found = visit.game(), visit.event()
    calls = labels.count(len(visit.reader.of_document(found)), "house ruling")
    text = f"The rulings that count at this event, with {calls}."
    preview = previews.preview(found.title, text, labels.terms_of(found, game), visit.urls.event(found))
    return {"game": game, "event": found, "preview": preview}
