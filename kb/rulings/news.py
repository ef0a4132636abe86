"""A game's news, for pages, feeds and Discord: new versions of documents and issued rulings, and ban lists."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from kb.model import Document, Game
from kb.model.legality import YEAR_ONLY
from kb.rulings import labels, legality
from kb.rulings.legality import ListChange
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.text.dates import today

Happening = Literal["issued", "corrected", "withdrawn", "added", "updated", "listed"]
_HEADLINES: dict[Happening, tuple[str, str]] = {
    "issued": ("Issued", "Coming"),
    "corrected": ("Corrected", "Coming correction"),
    "withdrawn": ("Withdrawn", "Withdrawn"),
    "added": ("New document", "Coming document"),
    "updated": ("New version", "Coming version"),
    "listed": ("Ban list", "Coming ban list"),
}


@dataclass(frozen=True)
class NewsItem:
    what: Happening
    document: Document  # the version that the item is about
    before: Document | None  # the previous version, or for a withdrawal the last that had a text
    ruling: Ruling | None = None  # as that version has it, or its last text. None for a document
    change: ListChange | None = None  # what one of its ban lists changed
    is_ahead: bool = False  # that list's day has not come

    @property
    def key(self) -> str:
        """Identifies the item. A coming item gets another key on its day, so that it is announced again."""
        document = self.document
        if self.change:
            return f"{document.game}/format/{self.change.key}/{self.day}" + "/coming" * self.is_coming
        return f"{document.game}/{document.key}/{document.content_hash}/{document.label}" + "/coming" * self.is_coming

    @property
    def day(self) -> str:
        """The day from which it counts."""
        return self.change.day if self.change else self.document.first_day or self.document.seen

    @property
    def is_coming(self) -> bool:
        return self.is_ahead if self.change else self.document.is_coming

    @property
    def reason(self) -> str | None:
        return self.document.reason

    @property
    def headline(self) -> str:
        words = _HEADLINES[self.what][self.is_coming]
        return f"{words}, from {labels.day(self.day)}" if self.is_coming else words

    @property
    def title(self) -> str:
        if self.change:
            return f"{legality.format_label(self.change.source.format)}: {self.change.tally}"
        return labels.title_of(self.ruling) if self.ruling else labels.title(self.document)


def news_without_rulings(reader: Reader, game_id: str) -> list[NewsItem]:
    """A game's news, the latest day first, and so what is coming before all else. Events' calls are not news.

    No ruling is loaded. Call `with_rulings` on the items that are shown.
    """
    numbered = reader.catalogue.stored[game_id].documents.items()
    has_text = reader.once(("issued numbers", game_id), lambda: reader.issued_numbers(game_id))
    items: list[NewsItem] = []
    for _, group in groupby(numbered, lambda pair: pair[1].key):
        versions = list(group)
        if versions[0][1].is_issued:
            items += _of_ruling([(version, number in has_text) for number, version in versions])
        elif not versions[0][1].event:
            on_site = [version for _, version in versions if not version.withdrawn]
            pairs = zip(on_site, [None, *on_site], strict=False)
            items += [NewsItem("updated" if before else "added", version, before) for version, before in pairs]
    items += _of_lists(reader, reader.catalogue.games[game_id])
    by_then = (item for item in reversed(items) if not reader.as_of or item.day <= reader.as_of)
    return sorted(by_then, key=lambda item: item.day, reverse=True)


def _of_lists(reader: Reader, game: Game) -> Iterator[NewsItem]:
    """The changes to ban lists. Not a team's ban, which is news as its ruling, nor one that is dated only by a year."""
    if not game.legality:
        return
    documents = {(d.key, d.content_hash): d for d in game.publications}
    present = max(today(), reader.catalogue.since)
    for change in legality.list_changes(game.legality):
        document = documents.get((change.source.document, change.source.version))
        if document and any(YEAR_ONLY not in (shift.ban.detail or "") for shift in change.shifts):
            yield NewsItem("listed", document, None, change=change, is_ahead=change.day > present)


def with_rulings(reader: Reader, items: Sequence[NewsItem]) -> list[NewsItem]:
    """The items, with the ruling loaded for each that is about an issued ruling."""

    def read(item: NewsItem) -> NewsItem:
        version = item.before if item.what == "withdrawn" else item.document
        return replace(item, ruling=reader.of_document(version)[0]) if version and version.is_issued else item

    return list(map(read, items))


def history_of(reader: Reader, ruling: Ruling) -> list[NewsItem]:
    """What happened to one issued ruling, oldest first, even if its file has been deleted."""
    with_text = {id(version.document) for version in reader.history(ruling.id)}
    versions = (d for d in reader.catalogue.games[ruling.document.game].documents if d.is_issued and d.key == ruling.id)
    return with_rulings(reader, list(_of_ruling([(d, id(d) in with_text) for d in versions], ("deleted",))))


def _of_ruling(versions: Sequence[tuple[Document, bool]], also: Sequence[str] = ()) -> Iterator[NewsItem]:
    """The news of one issued ruling, from its versions, each paired with whether it has a text.

    A version that is off the site counts only if its `withdrawn` value is in `also`.
    """
    last_text, is_in_force = None, False
    for version, has_text in versions:
        if version.withdrawn and version.withdrawn not in also:
            # One that was announced as coming may be withdrawn before its day.
            last_text = version if has_text and version.withdrawn == "removed" else last_text
        elif has_text:
            yield NewsItem("corrected", version, last_text) if is_in_force else NewsItem("issued", version, None)
            last_text, is_in_force = version, True
        elif last_text:
            yield NewsItem("withdrawn", version, last_text)
            last_text, is_in_force = None, False
