"""Which documents are rulebooks or card lists."""

from kb.model.documents import Document
from kb.model.entries import PASSAGE_KINDS

_MOSTLY = 0.6


def is_book(document: Document) -> bool:
    """Whether it is a rulebook or a card list, and not a FAQ or our own digest of one. It must have its entries."""
    passages = sum(entry.kind in PASSAGE_KINDS for entry in document.entries)
    return passages >= _MOSTLY * len(document.entries) and not (document.event or document.restates)
