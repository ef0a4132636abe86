"""Look a rulebook up by rule number, or by page number."""

from itertools import groupby

from kb.model import Game
from kb.rulings.annotated import in_context
from kb.store.book_queries import BookQueries
from kb.web.request import NotFoundError, Page, RequestContext, Response, redirect


def rule(context: RequestContext) -> Page | Response:
    """The rule that has the number now, in the edition being played or else the last before it that has one."""
    game, number = context.game(), context.request.parts["number"].strip("[]").rstrip(".")
    played = context.playing(game)
    last = game.position(played) if played else len(game.editions)
    having = [
        r for r in BookQueries(context.reader).with_number(game.id, number) if game.position(r.entry.edition) <= last
    ]
    if not having:
        return _no_such_rule(context, game, number)
    newest = max(game.position(found.entry.edition) for found in having)
    rules = [found for found in having if game.position(found.entry.edition) == newest]
    if len(rules) == 1 and not context.urls.is_copy:
        kept = {name: context.get(name) for name in ("edition", "event")}
        return redirect(context.urls.path("r", rules[0].id + ".json" * context.request.as_json, **kept))
    values = {"game": game, "number": number, "message": None, "rules": in_context(context.reader, rules, played)}
    return Page("rule_number.html", values, lambda: {"entries": [found.as_json() for found in rules]})


def _no_such_rule(context: RequestContext, game: Game, number: str) -> Page:
    played = context.playing(game)
    near = BookQueries(context.reader).nearest_numbers(game.id, number)
    message = f"No rulebook here has a rule {number} for {game.name}{f' {played}' if played else ''}."
    values = {"game": game, "number": number, "message": message, "rules": in_context(context.reader, near, played)}
    return Page("rule_number.html", values, lambda: {"error": message, "nearest": [r.as_json() for r in near]}, 404)


def page(context: RequestContext) -> Page:
    reader, books = context.reader, BookQueries(context.reader)
    game, rulebook, number = context.game(), context.request.parts["rulebook"], int(context.request.parts["page"])
    if any(rulebook in document.former_editions for document in game.documents):
        rulebook = _book_now(game, rulebook)
    if rulebook not in (edition.rulebook for edition in game.editions):
        raise NotFoundError(f"{game.name} has no such rulebook here.")
    played, book_pages = context.playing(game), books.pages(game.id, rulebook)
    known = [*reader.cited_pages(game.id, rulebook), *book_pages]
    rulings, passages = reader.on_page(game.id, rulebook, number), books.on_page(game.id, rulebook, number)
    entries = sorted((r for r in rulings if r.entry.kind != "index"), key=lambda r: r.entry.kind != "erratum")
    printed = groupby(in_context(reader, passages, played), lambda item: item.ruling.document)
    values = {
        "game": game,
        "rulebook": rulebook,
        "page": number,
        "holds_book": bool(book_pages),
        "books": [(book, list(items)) for book, items in printed],
        "index": [ruling for ruling in rulings if ruling.entry.kind == "index"],
        "entries": in_context(reader, entries, played),
        "before": max((other for other in known if other < number), default=None),
        "after": min((other for other in known if other > number), default=None),
    }
    return Page("page.html", values, lambda: {
        "game": game.id,
        "rulebook": rulebook,
        "page": number,
        "entries": [ruling.as_json() for ruling in rulings],
        "passages": [ruling.as_json() for ruling in passages],
    })  # fmt: skip


def _book_now(game: Game, name: str) -> str:
    edition = game.edition_asked_for(name)
    return name if edition.name == name else edition.rulebook
