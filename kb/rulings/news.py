"""What is new in a game: each version of an issued ruling and of a document. Pages, feeds and Discord all tell this."""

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
    document: Document  # the version that did it
    before: Document | None  # the one that it follows, or for a withdrawal the last that had a text
    ruling: Ruling | None = None  # as that version has it, or its last text. None for a document
    change: ListChange | None = None  # what one of its ban lists changed
    is_ahead: bool = False  # that list's day has not come

    @property
    def key(self) -> str:
        """What is announced as coming gets another key on its day, so that it is announced again."""
        document = self.document
        if self.change:
            return f"{document.game}/format/{self.change.key}/{self.day}" + "/coming" * self.is_coming
        return f"{document.game}/{document.key}/{document.content_hash}/{document.label}" + "/coming" * self.is_coming

    @property
    def day(self) -> str:
        """From which it counts."""
        return self.change.day if self.change else self.document.first_day or self.document.seen

    @property
    def is_coming(self) -> bool:
        return self.is_ahead if self.change else self.document.is_coming

    @property
    def reason(self) -> str | None:
        return self.document.reason

    @property
    def headline(self) -> str:
        said = _HEADLINES[self.what][self.is_coming]
        return f"{said}, from {labels.day(self.day)}" if self.is_coming else said

    @property
    def title(self) -> str:
        if self.change:
            return f"{legality.format_label(self.change.source.format)}: {self.change.tally}"
        return labels.title_of(self.ruling) if self.ruling else labels.title(self.document)


def news(reader: Reader, game_id: str, limit: int | None = None) -> list[NewsItem]:
    """The latest day first, and so what is coming before all else. Without the calls of events."""
    return with_rulings(reader, unread_news(reader, game_id)[:limit])


def unread_news(reader: Reader, game_id: str) -> list[NewsItem]:
    """The same without their rulings, for a list that shows only some of them."""
    numbered = reader.catalogue.stored[game_id].documents.items()
    has_text = reader.once(("issued numbers", game_id), lambda: reader.issued_numbers(game_id))
    items: list[NewsItem] = []
    for _, group in groupby(numbered, lambda pair: pair[1].key):
        versions = list(group)
        if versions[0][1].is_issued:
            items += _of_ruling([(version, number in has_text) for number, version in versions])
        elif not versions[0][1].event:
            standing = [version for _, version in versions if not version.withdrawn]
            pairs = zip(standing, [None, *standing], strict=False)
            items += [NewsItem("updated" if before else "added", version, before) for version, before in pairs]
    items += _of_lists(reader, reader.catalogue.games[game_id])
    by_then = (item for item in reversed(items) if not reader.as_of or item.day <= reader.as_of)
    return sorted(by_then, key=lambda item: item.day, reverse=True)


def _of_lists(reader: Reader, game: Game) -> Iterator[NewsItem]:
    """A team's ban is news as its ruling. A year alone is no day to tell of."""
    if not game.legality:
        return
    documents = {(d.key, d.content_hash): d for d in game.publications}
    present = max(today(), reader.catalogue.since)
    for change in legality.list_changes(game.legality):
        document = documents.get((change.source.document, change.source.version))
        if document and any(YEAR_ONLY not in (shift.ban.detail or "") for shift in change.shifts):
            yield NewsItem("listed", document, None, change=change, is_ahead=change.day > present)


def with_rulings(reader: Reader, items: Sequence[NewsItem]) -> list[NewsItem]:
    def read(item: NewsItem) -> NewsItem:
        version = item.before if item.what == "withdrawn" else item.document
        return replace(item, ruling=reader.of_document(version)[0]) if version and version.is_issued else item

    return list(map(read, items))


def history_of(reader: Reader, ruling: Ruling) -> list[NewsItem]:
    """What happened to one issued ruling, oldest first. It is told even if its file has been deleted."""
    with_text = {id(version.document) for version in reader.history(ruling.id)}
    own = (d for d in reader.catalogue.games[ruling.document.game].documents if d.is_issued and d.key == ruling.id)
    return with_rulings(reader, list(_of_ruling([(d, id(d) in with_text) for d in own], ("deleted",))))


def _of_ruling(versions: Sequence[tuple[Document, bool]], also: Sequence[str] = ()) -> Iterator[NewsItem]:
    """Each version comes with whether it has a text. Of those that are off the site, only the kinds in `also` count."""
    last_text, stands = None, False
    for version, has_text in versions:
        if version.withdrawn and version.withdrawn not in also:
            # One that was announced as coming may be withdrawn before its day.
            last_text = version if has_text and version.withdrawn == "removed" else last_text
        elif has_text:
            yield NewsItem("corrected", version, last_text) if stands else NewsItem("issued", version, None)
            last_text, stands = version, True
        elif last_text:
            yield NewsItem("withdrawn", version, last_text)
            last_text, stands = None, False
