"""A card's values, sorted by where they go on its face."""

import re
from dataclasses import dataclass

from kb.model import Entry

Field = tuple[str, str]

_FLAVOUR = re.compile(r"flavou?r", re.IGNORECASE)
_SUBTYPES = re.compile(r"sub-?types?|traits", re.IGNORECASE)
_STAT = re.compile(
    r"""
      [-+]? [\dXD*] [\d.,/+*XD]{0,5} [+\"”%]?   # a short value: 3, -1, X, 2D6, 4+ or 50%
    | (?:\{[^{}\s]{1,5}\})+                     # a cost in symbols: {2}{W}
    """,
    re.VERBOSE,
)
# Numbers that say which card it is, and nothing of how it plays.
_CATALOGUE_NUMBER = re.compile(r"number|collector|\bset\b|\bno\b|year|printing", re.IGNORECASE)
_AFTER_THE_TYPE = re.compile(r" [—–-] | ?[:,] | // ")


@dataclass(frozen=True)
class CardFace:
    type_line: str
    stats: list[Field]
    flavour: str
    details: list[Field]

    @property
    def line(self) -> str:
        """The type line and the stats on one line, for a quote."""
        return " · ".join(filter(None, [self.type_line, *(f"{label} {value}" for label, value in self.stats)]))


def card_face(card: Entry) -> CardFace:
    kind, subtypes, flavour, stats, details = "", "", "", [], []
    for label, value in card.fields:
        if value == card.card_type and not kind:
            kind = value
        elif _SUBTYPES.fullmatch(label) and not subtypes:
            subtypes = value
        elif _FLAVOUR.match(label) and not flavour:
            flavour = value
        elif _STAT.fullmatch(value) and not _CATALOGUE_NUMBER.search(label):
            stats.append((label, value))
        else:
            details.append((label, value))
    is_in_type = all(name in kind for name in subtypes.split(", "))
    return CardFace(kind if is_in_type else " — ".join(filter(None, [kind, subtypes])), stats, flavour, details)


def main_type(type_line: str) -> str:
    """The type without its subtypes: "Ship" for "Ship — Barge"."""
    return _AFTER_THE_TYPE.split(type_line)[0]
