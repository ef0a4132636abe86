"""A document, in its own order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote

from kb.model import Document, Heading
from kb.rulings.annotated import InContext, in_context
from kb.web.request import NotFoundError, Page, RequestContext, Response
from kb.web.views.browse import document_json


def _asked_for(context: RequestContext) -> Document:
    """The version in the address. A document that has moved to another game is still found at its old one."""
    reader, catalogue = context.reader, context.reader.catalogue
    key, _, pinned = context.request.parts["document"].partition("@")
    moved = reader.redirect(f"{context.request.parts['game']}/{key}")
    game = catalogue.games[moved.partition("/")[0]] if moved else context.game()
    versions = [held for held in game.documents if held.key == key]
    if pinned:
        wanted = [held for held in versions if held.answers_to(pinned)]
    else:
        in_force = [catalogue.documents[number] for number in reader.in_force]
        published = [held for held in versions if not held.withdrawn]
        wanted = [held for held in versions if held in in_force] or published[:1] or versions
    if not wanted:
        raise NotFoundError(f"This library has no such document for {game.name}.")
    return wanted[-1]


def original(context: RequestContext) -> Response:
    """The file as it was added. Only a PDF is shown in the browser: a saved web page must never run as ours."""
    found = _asked_for(context)
    if not (content := context.reader.file(found)):
        raise NotFoundError("This library no longer has that file.")
    is_pdf = content.startswith(b"%PDF-")
    disposition = f"{'inline' if is_pdf else 'attachment'}; filename*=UTF-8''{quote(found.file_name, safe='')}"
    headers = {"content-disposition": disposition}
    if is_pdf:
        headers["content-security-policy"] = "frame-ancestors 'none'"  # the site's own would stop some PDF viewers
    return Response(content, content_type="application/pdf" if is_pdf else "application/octet-stream", headers=headers)


def document(context: RequestContext) -> Page:
    return version_page(context, _asked_for(context))


def version_page(context: RequestContext, found: Document) -> Page:
    reader, game = context.reader, context.reader.catalogue.games[found.game]
    versions = [held for held in game.documents if held.key == found.key and (held is found or not held.withdrawn)]
    rulings = reader.of_document(found)
    as_printed = context.get("text") == "printed"
    shown = [replace(r, entry=replace(r.entry, amendments=())) for r in rulings] if as_printed else rulings
    flow = list(_with_new_headings(in_context(reader, shown, context.playing(game))))
    skipped = reader.skipped_lines(found)
    values = {
        "game": game,
        "document": found,
        "versions": versions,
        "flow": flow,
        "skipped": skipped,
        "rulings": rulings,
        "as_printed": as_printed,
        "amended": sum(bool(ruling.entry.amendments) for ruling in rulings),
        "is_book": reader.catalogue.is_book(found),
    }
    return Page("document.html", values, lambda: {
        **document_json(found),
        "withdrawn": found.withdrawn,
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
