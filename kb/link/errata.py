"""An erratum travels with the rulings it bears on, within its own edition."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kb.model import Document, Entry

_RULINGS = ("question", "clarification", "rule")


def attach_errata(documents: Sequence[Document]) -> list[Document]:
    """Each erratum points at the rulings on its subject, and at any that a pack names. Those become `amended`."""
    current = [entry for document in documents if document.latest for entry in document.entries]
    rulings: dict[tuple[str, str], list[str]] = defaultdict(list)
    for entry in current:
        for subject in entry.subjects if entry.kind in _RULINGS else ():
            rulings[entry.edition, subject].append(entry.id)
    bears_on = {
        entry.id: tuple(dict.fromkeys([*entry.see, *(r for s in entry.subjects for r in rulings[entry.edition, s])]))
        for entry in current
        if entry.kind == "erratum"
    }
    amended = {ruling for targets in bears_on.values() for ruling in targets}

    def attached(entry: Entry) -> Entry:
        if entry.id in bears_on:
            return replace(entry, see=bears_on[entry.id])
        return replace(entry, status="amended") if entry.id in amended and entry.kind in _RULINGS else entry

    return [replace(d, entries=tuple(map(attached, d.entries))) if d.latest else d for d in documents]
