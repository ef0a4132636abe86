"""A game's Atom feed: an item for each document, and for each later version with what it changed."""

from dataclasses import dataclass

from kb.model import Document, Game
from kb.rulings import labels
from kb.web.request import NotFoundError, Page, RequestContext

_LISTED = 50  # changes in one item; its link leads to them all


@dataclass(frozen=True)
class Item:
    document: Document
    day: str
    path: str
    text: str


def feed(context: RequestContext) -> Page:
    game = context.game()
    # Of an event's earlier versions only the calls that were changed are kept.
    documents = [d for d in game.documents if not d.withdrawn and (d.latest or not d.event)]
    if not documents:
        raise NotFoundError(f"The documents of {game.name} are no longer in this library.")
    items = [_item(context, game, *pair) for pair in zip(documents, [None, *documents], strict=False)][::-1]
    values = {"game": game, "items": sorted(items, key=lambda item: item.day, reverse=True)}
    return Page("feed.xml", values, dict, content_type="application/atom+xml; charset=utf-8")


def _item(context: RequestContext, game: Game, document: Document, before: Document | None) -> Item:
    reader, day = context.reader, document.date or document.seen
    if not before or (document.event and before.key != document.key):
        return Item(document, day, context.urls.document(document), _added(context, document))
    is_version = before.key == document.key
    old, new = (before.address, document.address) if is_version else (before.edition, document.edition)
    changes = [c for c in reader.changes(game.id, old, new, document.key if is_version else None) if c.type != "moved"]
    if not (changes or is_version):
        return Item(document, day, context.urls.document(document), _added(context, document))
    listed = sorted(changes, key=lambda change: not change.reversed)[:_LISTED]
    lines = [f"{labels.change(c, not is_version)}: {labels.title_of(reader.history(c.id)[-1])}" for c in listed]
    path = context.urls.diff(game.id, old, new, document=document.key if is_version else None)
    return Item(document, day, path, "\n".join([f"{labels.count(len(changes), 'change')}.", *lines]))


def _added(context: RequestContext, document: Document) -> str:
    tally = labels.tally(context.reader.of_document(document))
    return f"An event. House rulings: {tally or 'none'}." if document.event else f"Added: {tally}."
