"""A document, in its own order."""

from collections.abc import Iterator, Sequence

from kb.context import InContext, in_context
from kb.model import Heading
from kb.web.views.browse import document_json
from kb.web.visit import NotFoundError, Page, Visit


def document(visit: Visit) -> Page:
    reader, game = visit.reader, visit.game()
    key, _, pinned = visit.asked.parts["document"].partition("@")
    versions = [held for held in game.documents if held.key == key]
    in_force = [reader.catalogue.documents[number] for number in reader.in_force]
    wanted = [held for held in versions if (held.answers_to(pinned) if pinned else held in in_force)]
    if not (found := next(iter(wanted[-1:] or versions[: not pinned]), None)):
        raise NotFoundError(f"This library has no such document for {game.name}.")
    rulings = reader.of_document(found)
    flow = list(_with_new_headings(in_context(reader, rulings, visit.playing(game))))
    skipped = reader.skipped_lines(found)
    context = {
        "game": game,
        "document": found,
        "versions": versions,
        "flow": flow,
        "skipped": skipped,
        "rulings": rulings,
    }
    return Page("document.html", context, lambda: {
        **document_json(found),
        "entries": [ruling.as_json() for ruling in rulings],
        "skipped": [{"line": line, "end_line": end_line, "rule": rule} for line, end_line, rule in skipped],
    })  # fmt: skip


def _with_new_headings(entries: Sequence[InContext]) -> Iterator[tuple[list[tuple[int, Heading]], InContext]]:
    """Each entry, after the headings that open above it, with their depth."""
    seen: set[Heading] = set()
    for entry in entries:
        headings = entry.ruling.entry.headings
        yield [(depth, heading) for depth, heading in enumerate(headings) if heading not in seen], entry
        seen.update(headings)
