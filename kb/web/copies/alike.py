"""Whether two sets of a page's values give the same markup, so that only one need be rendered."""

from dataclasses import fields, is_dataclass
from typing import Any

from kb.rulings.edition_status import Standing


def look_alike(one: Any, other: Any) -> bool:
    """Whether two values are equal, ignoring which edition is played wherever that shows nothing on the page."""
    if one is other:
        return True
    if type(one) is not type(other):
        return False
    if isinstance(one, Standing):
        return bool(one == other or (one.is_unremarkable and other.is_unremarkable))
    if isinstance(one, dict):
        return list(one) == list(other) and all(map(look_alike, one.values(), other.values()))
    if isinstance(one, list | tuple):
        return len(one) == len(other) and all(map(look_alike, one, other))
    if one == other:
        return True
    return is_dataclass(one) and all(look_alike(getattr(one, f.name), getattr(other, f.name)) for f in fields(one))
