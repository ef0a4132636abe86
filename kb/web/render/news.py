"""A news item's link and remarks, shared by the pages, the feed and Discord."""

from dataclasses import dataclass

from kb.model import Change
from kb.rulings import labels
from kb.rulings.annotated import in_context
from kb.rulings.news import NewsItem
from kb.rulings.warnings import warnings
from kb.store.queries import Reader
from kb.web.render import quotes
from kb.web.urls import Urls

_MOST_NAMED = 8  # cards of each kind of change


@dataclass(frozen=True)
class NewsView:
    item: NewsItem
    path: str
    diff: str | None  # the diff's address, if a correction changed the words
    changes: str | None  # a summary of the changes in a new version or ban list
    since: str | None  # such as "Corrected since"


def news_view(reader: Reader, urls: Urls, item: NewsItem) -> NewsView:
    document, before = item.document, item.before
    if item.change:
        path = urls.format(document.game, item.change.key, item.day)
        return NewsView(item, path, None, ". ".join(item.change.lines(_MOST_NAMED)), None)
    changes = _changes(reader, item)
    if not item.ruling:
        if not before:
            return NewsView(item, urls.document(document), None, None, None)
        path = urls.diff(document.game, before.address, document.address, document=document.key)
        return NewsView(item, path, None, labels.changes(changes), None)
    ruling, diff = item.ruling, None
    if before and changes:
        diff = urls.diff(document.game, before.address, document.address, ruling.id, document=document.key)
    if item.what == "withdrawn":
        path = urls.ruling(ruling.id) if document.latest else urls.pinned(ruling)
        return NewsView(item, path, None, None, None if document.latest else "Issued again since")
    since = {"superseded": "Corrected since", "withdrawn": "Withdrawn since"}.get(ruling.entry.status)
    return NewsView(item, urls.link_to(ruling), diff, None, since)


def quoted(reader: Reader, item: NewsItem) -> list[quotes.Part]:
    """Quote the item's ruling, with its warnings and any official text that it contradicts.

    A text that no longer holds is not quoted: the link leads to it.
    """
    if not item.ruling or item.ruling.entry.status in ("superseded", "withdrawn") or item.what == "withdrawn":
        return []
    (shown,) = in_context(reader, [item.ruling], None)
    notes = [*warnings(reader, shown), *(f"In place of: {labels.title_of(other)}" for other in shown.overridden)]
    return [quotes.part(item.ruling, reader.catalogue, notes=notes), *quotes.official_parts([shown], reader)]


def _changes(reader: Reader, item: NewsItem) -> list[Change]:
    if not item.before or item.what == "withdrawn":
        return []
    found = reader.changes(item.document.game, item.before.address, item.document.address, item.document.key)
    return [change for change in found if change.type != "moved"]
