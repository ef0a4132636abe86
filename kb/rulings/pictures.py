"""Which rulings may be shown as their publisher printed them."""

from kb.store.ruling import Ruling


def has_picture(ruling: Ruling) -> bool:
    """What was withdrawn keeps its words for the links to it, but is not pictured."""
    is_withdrawn = ruling.document.withdrawn or ruling.entry.status == "withdrawn"
    return bool(ruling.entry.page) and not (is_withdrawn or ruling.corrected_to)
