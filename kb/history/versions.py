"""Order a document's versions and a game's editions, and set each entry's status."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from kb.memo import NO_MEMO, Memo
from kb.model import Document, Edition, Entry, Status
from kb.model.documents import as_on
from kb.model.pack import Description, KnownDocument, Pack
from kb.text.normalise import natural_order

T = TypeVar("T")
_NAMED = 20  # withdrawn rulings that a warning names. The diff has them all


def is_later(one: Description | Document, other: Description | Document) -> bool:
    """Compare two versions by date if they have different ones, or else by label. False if neither tells."""
    if one.date and other.date and one.date != other.date:
        return one.date > other.date
    return bool(one.version and other.version) and natural_order(one.version or "") > natural_order(other.version or "")


def oldest_first(versions: Sequence[T], described: Callable[[T], Description]) -> list[T]:
    """Keep the order of arrival, but move each version in front of any that is known to be later."""
    ordered: list[T] = []
    for version in versions:
        later = (at for at, other in enumerate(ordered) if is_later(described(other), described(version)))
        ordered.insert(next(later, len(ordered)), version)
    return ordered


def with_status(documents: Sequence[Document], day: str) -> list[Document]:
    """Set each entry's status as of that day. Each document's versions must be together, oldest first."""
    histories = (list(versions) for _, versions in groupby(documents, lambda document: document.key))
    return [version for versions in histories for version in _with_status(as_on(day, versions))]


def _with_status(versions: Sequence[Document]) -> Iterator[Document]:
    standing = {entry.id for version in versions if version.latest for entry in version.entries}
    coming = [(d.first_day, {e.id: (e.wording, e.fields) for e in d.entries}) for d in versions if d.is_coming]

    def marked(entry: Entry, version: Document) -> Entry:
        status: Status = "superseded" if entry.id in standing else "withdrawn"
        changes_on = None
        if version.is_coming:
            status = "coming"
        elif version.latest:
            status = "current"
            days = (day for day, texts in coming if texts.get(entry.id) != (entry.wording, entry.fields))
            changes_on = next(days, None)
        if (status, changes_on) == (entry.status, entry.changes_on):
            return entry
        return replace(entry, status=status, changes_on=changes_on)

    for version in versions:
        yield replace(version, entries=tuple(marked(entry, version) for entry in version.entries))


def with_news(versions: Sequence[Document]) -> list[Document]:
    """Make the last version's warnings cover only what has changed since the version before it."""
    standing = [version for version in versions if not version.withdrawn]
    if versions[-1].withdrawn or len(standing) < 2:
        return list(versions)
    return [*versions[:-1], _compared_with(standing[-2], versions[-1])]


def _compared_with(before: Document, latest: Document) -> Document:
    """Warn about withdrawn rulings. Don't warn about a correction that also failed on the previous version."""
    standing = {entry.id for entry in latest.entries}
    stale = {failed.name for failed in before.failed_corrections if failed.is_carried}
    latest = replace(latest, failed_corrections=tuple(f for f in latest.failed_corrections if f.name not in stale))
    if gone := [entry.id for entry in before.entries if entry.id not in standing]:
        listed = ", ".join(gone[:_NAMED]) + (f" and {len(gone) - _NAMED} more" if gone[_NAMED:] else "")
        return replace(latest, warnings=(*latest.warnings, f"{latest.file_name} withdraws {listed}"))
    return latest


def with_editions(document: Document, pack: Pack) -> Document:
    """Set each entry's edition. The pack may say that a document's index belongs to another edition's book."""
    index_edition = pack.documents.get(document.key, KnownDocument()).index_edition or document.edition

    def of_edition(entry: Entry) -> Entry:
        edition = index_edition if entry.kind == "index" else document.edition
        return entry if entry.edition == edition else replace(entry, edition=edition)

    return replace(document, entries=tuple(map(of_edition, document.entries)))


def editions(documents: Iterable[Document], pack: Pack, memo: Memo = NO_MEMO) -> tuple[Edition, ...]:
    """The game's editions in the pack's order. One that the pack does not list goes where it sorts naturally."""
    used = {name for document in documents for name in memo.on_version(editions_in, document)}
    books = {name: known.rulebook or name for name, known in pack.editions.items()}
    order = [name for name in books if name in used or any(books.get(other) == name for other in used)]
    for name in sorted(used - books.keys(), key=natural_order):
        later = (at for at, other in enumerate(order) if natural_order(other) > natural_order(name))
        order.insert(next(later, len(order)), name)
    return tuple(Edition(name, books[name] if books.get(name) in order else name) for name in order)


def editions_in(document: Document) -> list[str]:
    return list(dict.fromkeys([document.edition, *(entry.edition for entry in document.entries)]))
