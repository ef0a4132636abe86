"""Which documents are rulebooks or card lists, and the numbers by which their entries are cited."""

from collections.abc import Sequence
from typing import NamedTuple

from kb.model.documents import Document
from kb.model.entries import PASSAGE_KINDS, Entry, Heading
from kb.text.rule_numbers import is_within, parents

_MOSTLY = 0.6


def is_book(document: Document) -> bool:
    """Whether it is a rulebook or a card list, and not a FAQ or our own digest of one. It must have its entries."""
    passages = sum(entry.kind in PASSAGE_KINDS for entry in document.entries)
    return passages >= _MOSTLY * len(document.entries) and not (document.is_written or document.restates)


class Address(NamedTuple):
    number: str
    entry: str  # the id of its rule, or of its section's first entry
    parent: str | None  # the number that a rule stands under. A section that is no rule has none


def addresses(entries: Sequence[Entry]) -> list[Address]:
    """In the book's order. A FAQ's numbered headings have none, and nor do the numbered steps inside a rule."""
    found: list[tuple[str, str, bool]] = []
    seen: set[Heading] = set()
    for entry in (entry for entry in entries if entry.number):
        number = entry.number or ""
        sections = [heading.number for heading in entry.headings if heading not in seen]
        seen.update(entry.headings)
        # "3.7 a." opens a rule that has no words but those of its sub-rules.
        unprinted = [number[:-1]] if number[-2:-1].isdigit() and number.endswith("a") else []
        above = [own for own in dict.fromkeys([*sections, *unprinted]) if is_within(number, own)]
        found += [(own, entry.id, False) for own in above if not found or own != found[-1][0]]
        found.append((number, entry.id, True))
    paths = parents(number for number, _, _ in found)
    return [
        Address(number, entry, "".join(path[-1:]) if is_rule else None)
        for (number, entry, is_rule), path in zip(found, paths, strict=True)
    ]
