"""The numbers by which a rulebook's entries are cited."""

from collections.abc import Sequence

from kb.model.entries import Entry


def addresses(entries: Sequence[Entry]) -> dict[str, str]:
    """Each number with the id of its rule, or of its section's first entry. A FAQ's numbered headings have none."""
    rules = {entry.number: entry.id for entry in reversed(entries) if entry.number}
    if not rules:
        return {}
    sections = {heading.number: entry.id for entry in reversed(entries) for heading in entry.headings if heading.number}
    return sections | rules


def parent_number(number: str) -> str:
    """Of 6.1.5a it is 6.1.5, and of that 6.1."""
    return number[:-1] if number[-1:].isalpha() else number.rpartition(".")[0]
