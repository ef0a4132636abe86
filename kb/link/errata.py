"""An erratum travels with the rulings it bears on, within its own edition."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kb.model import Document, Entry

_AMENDABLE = ("question", "clarification", "rule")


def attach_errata(documents: Sequence[Document]) -> list[Document]:
    """Each erratum points at the rulings on its subject, and at any that a pack names. Those become `amended`."""
    rulings: dict[tuple[str, str], list[str]] = defaultdict(list)
    for entry in (entry for document in documents for entry in document.entries if entry.kind in _AMENDABLE):
        for subject in entry.subjects:
            rulings[entry.edition, subject].append(entry.id)

    def bears_on(erratum: Entry) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*erratum.see, *(r for s in erratum.subjects for r in rulings[erratum.edition, s])]))

    amended = {
        r for d in documents if d.latest for entry in d.entries if entry.kind == "erratum" for r in bears_on(entry)
    }

    def attached(entry: Entry) -> Entry:
        if entry.kind == "erratum":
            return replace(entry, see=bears_on(entry))
        is_amended = entry.id in amended and entry.kind in _AMENDABLE and entry.status == "current"
        return replace(entry, status="amended") if is_amended else entry

    return [replace(document, entries=tuple(map(attached, document.entries))) for document in documents]
