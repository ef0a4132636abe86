"""Where a ruling's words went when a new version split it, or merged it with another."""

from collections.abc import Iterable

from kb.model import Comparison
from kb.rulings import labels
from kb.store.queries import Reader
from kb.store.ruling import Ruling


def version_changes(reader: Reader, ruling_id: str) -> list[Comparison]:
    """The changes that the versions of a ruling's document made to it, other than moving it."""
    changes = reader.changes_of([ruling_id])
    return [compared for compared in changes if compared.document and compared.changes[0].type != "moved"]


def successors(ruling_id: str, comparisons: Iterable[Comparison]) -> list[str]:
    """The ids of the other rulings that this one was split into, or merged into."""
    changes = [compared.changes[0] for compared in comparisons]
    found = (new for change in changes if ruling_id in change.old for new in change.new)
    return list(dict.fromkeys(new for new in found if new != ruling_id))


def split_notes(split_into: Iterable[Ruling]) -> list[str]:
    return [f"Some or all of it is now in: {labels.title_of(other)}" for other in split_into]
