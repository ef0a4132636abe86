"""Which rulings may be shown as their publisher printed them."""

from kb.store.ruling import Ruling


def has_picture(ruling: Ruling) -> bool:
    """Whether a picture can be drawn from the original PDF. A withdrawn or corrected ruling has none."""
    is_withdrawn = ruling.entry.status == "withdrawn"
    return bool(ruling.entry.page) and ruling.document.is_offered and not (is_withdrawn or ruling.corrected_to)
