"""A document's pages: its contents, its chapters and its original file."""

from dataclasses import asdict, replace
from urllib.parse import quote, urlsplit

from kb.model import Document
from kb.rulings import labels
from kb.rulings.annotated import in_context
from kb.rulings.chapters import anchor, chapters, contents, openings
from kb.store.ruling import Ruling
from kb.web.request import NotFoundError, Page, RequestContext, Response, redirect
from kb.web.views.browse import document_json


def _requested_version(context: RequestContext) -> Document:
    """The version that the address names. A document that moved to another game is still found at its old address."""
    reader, catalogue = context.reader, context.reader.catalogue
    key, _, pinned = context.request.parts["document"].partition("@")
    moved = reader.redirect(f"{context.request.parts['game']}/{key}")
    game = catalogue.games[moved.partition("/")[0]] if moved else context.game()
    versions = [version for version in game.documents if version.key == key]
    if pinned:
        wanted = [version for version in versions if version.answers_to(pinned)]
    else:
        in_force = [catalogue.documents[number] for number in reader.in_force if catalogue.documents[number].key == key]
        published = [version for version in versions if not version.withdrawn]
        wanted = [version for version in versions if version in in_force] or published[:1] or versions
    if not wanted:
        raise NotFoundError(f"This library has no such document for {game.name}.")
    return wanted[-1]


def original(context: RequestContext) -> Response:
    """The file as it was added. Only a PDF is shown in the browser: a saved web page must never run as ours."""
    found = _requested_version(context)
    if not found.is_offered:
        raise NotFoundError("This site does not offer that file.")
    content = context.reader.file(found)
    is_pdf = content.startswith(b"%PDF-")
    disposition = f"{'inline' if is_pdf else 'attachment'}; filename*=UTF-8''{quote(found.file_name, safe='')}"
    headers = {"content-disposition": disposition}
    if is_pdf:
        headers["content-security-policy"] = "frame-ancestors 'none'"  # the site's own would stop some PDF viewers
    return Response(content, content_type="application/pdf" if is_pdf else "application/octet-stream", headers=headers)


def document(context: RequestContext) -> Page | Response:
    found = _requested_version(context)
    return _to_its_ruling(context, found) if found.is_issued else version_page(context, found)


def _to_its_ruling(context: RequestContext, issued: Document) -> Response:
    """Redirect to an issued ruling's page. It is stored as a document, but has no document page."""
    return redirect(context.urls.path("r", issued.key + ".json" * context.request.as_json))


def version_page(context: RequestContext, found: Document) -> Page:
    """A version's page: the whole text if it is short, and otherwise its contents."""
    reader, game = context.reader, context.reader.catalogue.games[found.game]
    versions = [
        version
        for version in game.documents
        if version.key == found.key and (version is found or not version.withdrawn)
    ]
    rulings, skipped = reader.of_document(found), reader.skipped_lines(found)
    values = {
        **_text_values(context, found, rulings if len(chapters(reader, found)) < 2 else []),
        "versions": versions,
        "skipped": skipped,
        "followed_host": found.followed and urlsplit(found.followed.address).netloc,
        "tally": labels.tally(rulings),
        "amended": sum(bool(ruling.entry.amendments) for ruling in rulings),
    }
    return Page("document.html", values, lambda: {
        **document_json(found),
        "withdrawn": found.withdrawn,
        "followed": asdict(found.followed) if found.followed else None,
        "date_is_fetched": found.date_is_fetched,
        "is_offered": found.is_offered,
        "entries": [ruling.as_json() for ruling in rulings],
        "skipped": [{"line": line, "end_line": end_line, "rule": rule} for line, end_line, rule in skipped],
    })  # fmt: skip


def chapter(context: RequestContext) -> Page | Response:
    found, number = _requested_version(context), int(context.request.parts["chapter"])
    if found.is_issued:
        return _to_its_ruling(context, found)
    all_chapters = chapters(context.reader, found)
    if not 1 <= number <= len(all_chapters):
        raise NotFoundError(f"{found.title} has no such chapter. Its last is {len(all_chapters)}.")
    rulings = context.reader.numbered(all_chapters[number - 1].entries)
    values = {**_text_values(context, found, rulings), "chapter": contents(context.reader, found)[number - 1]}
    return Page("chapter.html", values, lambda: {"rulings": [ruling.id for ruling in rulings]})


def _text_values(context: RequestContext, found: Document, rulings: list[Ruling]) -> dict[str, object]:
    reader, game = context.reader, context.reader.catalogue.games[found.game]
    as_printed = context.get("text") == "printed"
    shown = [replace(r, entry=replace(r.entry, amendments=())) for r in rulings] if as_printed else rulings
    return {
        "game": game,
        "document": found,
        "contents": contents(reader, found),
        "flow": list(zip(openings(shown), in_context(reader, shown, context.playing(game)), strict=True)),
        "as_printed": as_printed,
        "anchor": anchor,
    }
