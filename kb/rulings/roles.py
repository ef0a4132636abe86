"""The order in which a subject's own entries are shown."""

from collections.abc import Sequence

from kb.model.entries import DEFINING_KINDS
from kb.rulings.annotated import InContext
from kb.rulings.precedence import most_binding_first
from kb.store.queries import Reader


def by_role(reader: Reader, own: Sequence[InContext]) -> tuple[list[InContext], list[InContext], list[InContext]]:
    """What defines the subject, what the rulebook says of it, and its rulings. A card's are listed newest first."""
    definitions, rules, rulings = [], [], []
    for item in own:
        entry = item.ruling.entry
        if entry.kind in DEFINING_KINDS:
            definitions.append(item)
        elif entry.kind == "rule" or entry.amended:
            rules.append(item)
        else:
            rulings.append(item)
    if any(item.ruling.entry.date for item in rulings):
        newest_first = sorted(rulings, key=lambda item: item.ruling.date or "", reverse=True)
        by_number = {item.ruling.number: item for item in rulings}
        rulings = [by_number[r.number] for r in most_binding_first(reader, (item.ruling for item in newest_first))]
    return definitions, rules, rulings
