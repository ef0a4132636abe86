"""The fields of a game's cards, for filtering by them. `static/copy/card-fields.js` matches values in the same way."""

import operator
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from threading import Lock

from cachetools import LRUCache, cached

from kb.store.queries import Reader
from kb.text.normalise import words

TYPE = "type"
NUMBER = re.compile(r"(?P<relation>[<>]=?)?(?P<number>[-+]?[0-9]+(?:\.[0-9]+)?)")
_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, None: operator.eq}
_BETWEEN_VALUES = re.compile(r", | / | [—–-] |\. ")
_LONGEST_VALUE = 100  # characters. A longer one is a text, and is found by its words


@dataclass(frozen=True)
class CardField:
    label: str
    cards: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))  # entry numbers, by each single value

    def matching(self, typed: str) -> set[int]:
        return {entry for value, entries in self.cards.items() if _matches(typed, value) for entry in entries}


CardFields = Mapping[str, CardField]  # by the name that is typed before the colon, such as "influence-cost"


@cached(LRUCache(16), key=lambda reader, game: reader.catalogue.revision(game), lock=Lock())
def card_fields(reader: Reader, game: str) -> CardFields:
    """The fields of the cards in every version of the game's lists. The type is "type", whatever a list calls it."""
    query = """
        SELECT revision FROM version_revisions JOIN documents d ON d.number = document
        WHERE document IN (SELECT document FROM entries WHERE game = ? AND kind = 'card') ORDER BY position"""
    return _read(reader, game, tuple(revision for (revision,) in reader.db.execute(query, [game])))


@cached(LRUCache(16), key=lambda reader, game, lists: (game, lists), lock=Lock())
def _read(reader: Reader, game: str, lists: tuple[str, ...]) -> CardFields:
    """`lists` has the revisions of the versions with cards, so that the result outlasts a change to any other."""
    query = """
        SELECT entry, label, value, is_type FROM entries e CROSS JOIN card_fields f ON entry = e.number
        JOIN documents d ON d.number = e.document
        WHERE e.game = ? AND kind = 'card' AND length(value) <= ? ORDER BY position, entry, f.rowid"""
    found: dict[str, CardField] = {}
    for entry, label, value, is_type in reader.db.execute(query, [game, _LONGEST_VALUE]):
        singles = [single.removesuffix(".") for single in _BETWEEN_VALUES.split(value)]
        for name in filter(None, dict.fromkeys([TYPE if is_type else "", "-".join(words(label))])):
            if name not in found:
                found[name] = CardField("Type" if name == TYPE else label)
            for single in filter(None, singles):
                found[name].cards[single].add(entry)
    return found


def _matches(typed: str, value: str) -> bool:
    """A number is compared with a number. Words must stand together in the value, as "gate" does in "Code gate"."""
    if wanted := NUMBER.fullmatch(typed):
        actual = NUMBER.fullmatch(value)
        if actual and not actual["relation"]:
            return bool(_RELATIONS[wanted["relation"]](float(actual["number"]), float(wanted["number"])))
        if wanted["relation"]:
            return typed == value
    sought = " ".join(words(typed))
    return f" {sought} " in f" {' '.join(words(value))} " if sought else typed == value
