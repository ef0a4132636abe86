"""Which rulings may be shown as their publisher printed them."""

from kb.store.ruling import Ruling


def has_picture(ruling: Ruling) -> bool:
    """A picture is drawn from the original file. What was withdrawn keeps its words, but is not pictured."""
    is_withdrawn = ruling.entry.status == "withdrawn"
    return bool(ruling.entry.page) and ruling.document.is_offered and not (is_withdrawn or ruling.corrected_to)
