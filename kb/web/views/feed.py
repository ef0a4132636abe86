"""A game's Atom feed: its news, and its events."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import NAMESPACE_URL, uuid5

from kb.model import Change, Document, Game
from kb.model.entries import RULING_KINDS
from kb.rulings import labels, warnings
from kb.rulings.legality import ListChange
from kb.rulings.news import NewsItem, news_without_rulings, with_rulings
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.web.render.news import news_view, quoted
from kb.web.request import NotFoundError, Page, RequestContext

_ISSUED = 200  # the most items on issued rulings, and on ban lists. What's new has the older ones
_CARDS = 100  # named for each kind of change to a ban list
_LISTED = 20  # rulings in one item; its link leads to them all
_LONGEST = 1200  # characters. A longer ruling is only named, because a cut one might lose an "unless"


@dataclass(frozen=True)
class FeedItem:
    id: str
    day: str
    path: str
    title: str
    text: str


def feed(context: RequestContext) -> Page:
    game = context.game()
    # Only an event's newest version is listed, since its earlier ones store only the calls that changed.
    documents = [*game.publications, *game.events.values()]
    items = [_of_document(context, game, *pair) for pair in zip(documents, [None, *documents], strict=False)][::-1]
    news = news_without_rulings(context.reader, game.id)
    issued = [item for item in news if item.document.is_issued][:_ISSUED]
    items += [_of_list(context, game, item, item.change) for item in news if item.change][:_ISSUED]
    items = [*(_of_ruling(context, game, item) for item in with_rulings(context.reader, issued)), *items]
    if not items:
        raise NotFoundError(f"The documents of {game.name} are no longer in this library.")
    items.sort(key=lambda item: item.day, reverse=True)
    values = {"game": game, "feed_id": _id(context, game), "items": items}
    return Page("feed.xml", values, dict, content_type="application/atom+xml; charset=utf-8")


def _id(context: RequestContext, game: Game, *parts: str) -> str:
    """An Atom id. It includes the site's address, so that someone who follows two sites for one game gets both."""
    return uuid5(NAMESPACE_URL, "/".join([context.urls.origin, game.id, *parts])).urn


def _of_document(context: RequestContext, game: Game, document: Document, before: Document | None) -> FeedItem:
    path, headline, paragraphs = _changed(context, game, document, before) or _added(context, document)
    item_id = _id(context, game, document.key, document.content_hash, document.label)
    about = f"{labels.edition(game.name, document.edition)} · {labels.AUTHORITIES[document.authority]}."
    if document.is_coming:
        headline = f"{headline}, {labels.date(document)}"
    text = "\n\n".join([f"{headline[0].upper()}{headline[1:]}. {about}", *paragraphs])
    day = document.seen if document.is_coming else document.first_day or document.seen
    return FeedItem(item_id, day, path, f"{labels.title(document)}: {headline}", text)


def _of_ruling(context: RequestContext, game: Game, item: NewsItem) -> FeedItem:
    """The item for an issued ruling. A coming one keeps its id when it takes effect, and then gets that date."""
    document, view = item.document, news_view(context.reader, context.urls, item)
    about = [labels.edition(game.name, document.edition), document.title, labels.AUTHORITIES[document.authority]]
    paragraphs = [f"{item.headline}. {' · '.join(about)}.", item.reason and f"Reason: {item.reason}"]
    paragraphs += [
        view.since and f"{view.since}. Open the link.",
        *(part.body for part in quoted(context.reader, item)),
    ]
    day = document.seen if item.is_coming else item.day
    item_id = _id(context, game, document.key, document.content_hash)
    return FeedItem(item_id, day, view.path, f"{item.headline}: {item.title}", "\n\n".join(filter(None, paragraphs)))


def _of_list(context: RequestContext, game: Game, item: NewsItem, change: ListChange) -> FeedItem:
    about = [game.name, change.source.name, labels.AUTHORITIES[item.document.authority]]
    text = "\n\n".join([f"{item.headline}. {' · '.join(about)}.", *change.lines(_CARDS)])
    day, path = item.document.seen if item.is_coming else item.day, context.urls.format(game.id, change.key, item.day)
    return FeedItem(
        _id(context, game, "format", change.key, item.day), day, path, f"{item.headline}: {item.title}", text
    )


def _changed(
    context: RequestContext, game: Game, document: Document, before: Document | None
) -> tuple[str, str, list[str]] | None:
    """The address, headline and paragraphs of its comparison with the document before it, if there is one."""
    if not before or (document.event and before.key != document.key):
        return None
    reader, is_version = context.reader, before.key == document.key
    old, new = (before.address, document.address) if is_version else (before.edition, document.edition)
    changes = [c for c in reader.changes(game.id, old, new, document.key if is_version else None) if c.type != "moved"]
    if not (changes or is_version):
        return None
    changes.sort(key=lambda change: (not change.reversed, not change.new))
    paragraphs = [_change(reader, change, document, is_version) for change in changes[:_LISTED]]
    path = context.urls.diff(game.id, old, new, document=document.key if is_version else None)
    return path, labels.changes(changes), [*paragraphs, *_more(changes)]


def _change(reader: Reader, change: Change, document: Document, is_version: bool) -> str:
    """Describe a change in this version's wording, which a later version may have changed again."""
    label = labels.change(change, not is_version)
    if not change.new:
        return f"{label}: {labels.title_of(reader.history(change.id)[-1])}"
    histories = [reader.history(ruling) for ruling in change.new]
    rulings = [reader.pinned(history, document.label) or history[-1] for history in histories]
    return f"{label}: " + "\n".join(map(_ruling_text, rulings))


def _added(context: RequestContext, document: Document) -> tuple[str, str, list[str]]:
    entries = context.reader.of_document(document)
    rulings = [ruling for ruling in entries if ruling.entry.kind in RULING_KINDS]
    tally = labels.tally(entries)
    headline = f"an event, with {labels.count(len(entries), 'house ruling')}" if document.event else f"added {tally}"
    return context.urls.document(document), headline, [*map(_ruling_text, rulings[:_LISTED]), *_more(rulings)]


def _ruling_text(ruling: Ruling) -> str:
    text = labels.whole_text(ruling.entry)
    if ruling.document.withdrawn or len(text) > _LONGEST:
        return f"{labels.title_of(ruling)}\nOpen the link to read it."
    return "\n".join([labels.heading(ruling), text, *warnings.cautions(ruling)])


def _more(listed: Sequence[object]) -> list[str]:
    return [f"Open the link for {len(listed) - _LISTED:,} more."] if len(listed) > _LISTED else []
