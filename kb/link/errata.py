"""An erratum travels with the rulings it bears on, within its own edition."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kb.model import Document, Entry
from kb.text.normalise import words

_AMENDABLE = ("question", "clarification", "rule")
_ONLY_A_LABEL = re.compile(r"errat|correction|amendment|revision", re.IGNORECASE)
_NAME = re.compile(r"[^\d,(]*\d*")


def attach_errata(documents: Sequence[Document]) -> list[Document]:
    """Each erratum points at the rulings on its subject, and at any that a pack names. Those become `amended`."""
    rulings: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in (entry for document in documents for entry in document.entries if entry.kind in _AMENDABLE):
        for subject in entry.subjects:
            rulings[entry.edition, subject].append(entry)

    def bears_on(erratum: Entry) -> tuple[str, ...]:
        part = _part_of_subject(erratum)
        same_subject = (ruling for subject in erratum.subjects for ruling in rulings[erratum.edition, subject])
        return tuple(dict.fromkeys([*erratum.see, *(r.id for r in same_subject if not part or _names(r, part))]))

    amended = {
        r for d in documents if d.latest for entry in d.entries if entry.kind == "erratum" for r in bears_on(entry)
    }

    def attached(entry: Entry) -> Entry:
        if entry.kind == "erratum":
            return replace(entry, see=bears_on(entry))
        is_amended = entry.id in amended and entry.kind in _AMENDABLE and entry.status == "current"
        return replace(entry, status="amended") if is_amended else entry

    return [replace(document, entries=tuple(map(attached, document.entries))) for document in documents]


def _part_of_subject(erratum: Entry) -> str:
    """Under "Items", an erratum headed "Item 12, second printing" is about item 12 alone."""
    last = erratum.headings[-1] if erratum.headings else None
    name = _NAME.match(last.name) if last and last.is_subheading and not last.pages else None
    return " ".join(words(name[0])) if name and not _ONLY_A_LABEL.search(name[0]) else ""


def _names(ruling: Entry, part: str) -> bool:
    said = " ".join([*(heading.name for heading in ruling.headings[-1:]), ruling.wording])
    return f" {part} " in f" {' '.join(words(said))} "
