"""Order a document's versions and a game's editions, and say which entries still stand."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kb.model import Document, Edition
from kb.model.pack import KnownDocument, Pack
from kb.text.normalise import natural_order

_NAMED = 20  # withdrawn rulings that a build lists; the diff has them all


def oldest_first(versions: Sequence[Document]) -> list[Document]:
    """By date if all have one, and by label if all have one. Failing both they stay as given: as they arrived."""
    dated, labelled = all(d.date for d in versions), all(d.version for d in versions)
    return sorted(versions, key=lambda d: (d.date if dated else "", natural_order(d.version or "") if labelled else []))


def with_status(versions: Sequence[Document]) -> list[Document]:
    """A newer version replaces the older ones."""
    standing = {entry.id for entry in versions[-1].entries}

    def replaced(document: Document) -> Document:
        entries = (replace(e, status="superseded" if e.id in standing else "withdrawn") for e in document.entries)
        return replace(document, latest=False, entries=tuple(entries))

    latest = versions[-1]
    if gone := [entry.id for before in versions[-2:-1] for entry in before.entries if entry.id not in standing]:
        listed = ", ".join(gone[:_NAMED]) + (f" and {len(gone) - _NAMED} more" if gone[_NAMED:] else "")
        latest = replace(latest, warnings=(*latest.warnings, f"{latest.file_name} withdraws {listed}"))
    return [*map(replaced, versions[:-1]), latest]


def with_editions(document: Document, pack: Pack) -> Document:
    """An index may be that of another edition's book."""
    index_edition = pack.documents.get(document.key, KnownDocument()).index_edition or document.edition
    entries = (replace(e, edition=index_edition if e.kind == "index" else document.edition) for e in document.entries)
    return replace(document, entries=tuple(entries))


def editions(documents: Iterable[Document], pack: Pack) -> tuple[Edition, ...]:
    """The pack's order, with any edition that it does not know put where it sorts naturally."""
    used = {name for d in documents for name in (d.edition, *(entry.edition for entry in d.entries))}
    books = {name: known.rulebook or name for name, known in pack.editions.items()}
    order = [name for name in books if name in used or any(books.get(other) == name for other in used)]
    for name in sorted(used - books.keys(), key=natural_order):
        later = (at for at, other in enumerate(order) if natural_order(other) > natural_order(name))
        order.insert(next(later, len(order)), name)
    return tuple(Edition(name, books[name] if books.get(name) in order else name) for name in order)
