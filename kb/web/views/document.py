"""A document, in its own order."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from kb.model import Document, Heading
from kb.rulings.annotated import InContext, in_context
from kb.web.request import NotFoundError, Page, RequestContext, Response
from kb.web.views.browse import document_json


def _asked_for(context: RequestContext) -> tuple[Document, list[Document]]:
    """The version in the address, and all the versions of its document."""
    reader, game = context.reader, context.game()
    key, _, pinned = context.request.parts["document"].partition("@")
    versions = [held for held in game.documents if held.key == key]
    in_force = [reader.catalogue.documents[number] for number in reader.in_force]
    wanted = [held for held in versions if (held.answers_to(pinned) if pinned else held in in_force)]
    if not (found := next(iter(wanted[-1:] or versions[: not pinned]), None)):
        raise NotFoundError(f"This library has no such document for {game.name}.")
    return found, versions


def original(context: RequestContext) -> Response:
    """The file as it was added. Only a PDF is shown in the browser: a saved web page must never run as ours."""
    found, _ = _asked_for(context)
    content = context.reader.file(found)
    is_pdf = content.startswith(b"%PDF-")
    disposition = f"{'inline' if is_pdf else 'attachment'}; filename*=UTF-8''{quote(found.file_name, safe='')}"
    headers = {"content-disposition": disposition}
    if is_pdf:
        headers["content-security-policy"] = "frame-ancestors 'none'"  # the site's own would stop some PDF viewers
    return Response(content, content_type="application/pdf" if is_pdf else "application/octet-stream", headers=headers)


def document(context: RequestContext) -> Page:
    reader, game = context.reader, context.game()
    found, versions = _asked_for(context)
    rulings = reader.of_document(found)
    flow = list(_with_new_headings(in_context(reader, rulings, context.playing(game))))
    skipped = reader.skipped_lines(found)
    values = {
        "game": game,
        "document": found,
        "versions": versions,
        "flow": flow,
        "skipped": skipped,
        "rulings": rulings,
    }
    return Page("document.html", values, lambda: {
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
