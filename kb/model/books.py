"""Which documents are rulebooks or card lists, and the numbers by which their entries are cited."""

from collections.abc import Sequence
from typing import NamedTuple

from kb.model.documents import Document
from kb.model.entries import PASSAGE_KINDS, Entry, Heading
from kb.text.rule_numbers import is_within, parents

_LEAST_SHARE_OF_PASSAGES = 0.6


def is_book(document: Document) -> bool:
    """Whether a document is a rulebook or a card list, and not a FAQ or a digest. Its entries must be loaded."""
    passages = sum(entry.kind in PASSAGE_KINDS for entry in document.entries)
    is_mostly_passages = passages >= _LEAST_SHARE_OF_PASSAGES * len(document.entries)
    return is_mostly_passages and not (document.is_written or document.restates)


class Address(NamedTuple):
    number: str
    entry: str  # the id of its rule, or of its section's first entry
    parent: str | None  # the number that a rule stands under. A section that is no rule has none


def addresses(entries: Sequence[Entry]) -> list[Address]:
    """Each rule and section number, in the book's order. A FAQ's headings and the steps inside a rule don't count."""
    found: list[tuple[str, str, bool]] = []  # the number, its entry, and whether it is a rule's
    seen: set[Heading] = set()
    for entry in (entry for entry in entries if entry.number):
        number = entry.number or ""
        sections = [heading.number for heading in entry.headings if heading not in seen]
        seen.update(entry.headings)
        # "3.7 a." opens a rule that has no words but those of its sub-rules.
        unprinted = [number[:-1]] if number[-2:-1].isdigit() and number.endswith("a") else []
        above = [outer for outer in dict.fromkeys([*sections, *unprinted]) if is_within(number, outer)]
        found += [(outer, entry.id, False) for outer in above if not found or outer != found[-1][0]]
        found.append((number, entry.id, True))
    paths = parents(number for number, _, _ in found)
    return [
        Address(number, entry, "".join(path[-1:]) if is_rule else None)
        for (number, entry, is_rule), path in zip(found, paths, strict=True)
    ]
