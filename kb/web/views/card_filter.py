"""The menus that filter a game's cards by their fields."""

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from kb.rulings.card_fields import TYPE, card_fields
from kb.store.queries import Reader
from kb.text.normalise import natural_order

_MOST_MENUS, _MOST_CHOICES = 12, 150


@dataclass(frozen=True)
class FilterValue:
    number: int  # a short id, which a copy's page lists with each card
    key: str  # as in the address: "cost:3"
    value: str
    subjects: frozenset[str]


@dataclass(frozen=True)
class CardFilter:
    menus: list[tuple[str, list[FilterValue]]]  # each with its label
    chosen: list[str]  # keys

    @property
    def choices(self) -> list[FilterValue]:
        return [choice for _, choices in self.menus for choice in choices]

    def matching(self, subjects: Collection[str]) -> set[str]:
        having = {choice.key: choice.subjects for choice in self.choices}
        return set(subjects).intersection(*(having.get(key, ()) for key in self.chosen))

    def numbers(self) -> dict[str, list[int]]:
        """The numbers of each subject's values, by subject id."""
        found = defaultdict(list)
        for choice in self.choices:
            for subject in choice.subjects:
                found[subject].append(choice.number)
        return found


def card_filter(reader: Reader, game: str, chosen: Collection[str]) -> CardFilter:
    """Make a menu for each field that sorts cards into groups. The type comes first, then the most informative."""
    subjects = _cards_in_force(reader, game)
    offered: list[tuple[str, str, dict[str, frozenset[str]]]] = []
    for name, field in card_fields(reader, game).items():
        having = {value: frozenset(subjects[e] for e in cards if e in subjects) for value, cards in field.cards.items()}
        having = {value: cards for value, cards in having.items() if cards}
        is_repeat = any(having == other for _, _, other in offered)
        if not is_repeat and _sorts_into_groups(having.values(), len(subjects)):
            offered.append((name, field.label, having))
    offered.sort(key=lambda menu: (menu[0] != TYPE, -_information(menu[2].values(), len(subjects))))
    menus, first = [], 0
    for name, label, having in offered[:_MOST_MENUS]:
        values = enumerate(sorted(having, key=natural_order), first)
        menus.append(
            (label, [FilterValue(number, f"{name}:{value}", value, having[value]) for number, value in values])
        )
        first += len(having)
    return CardFilter(menus, list(dict.fromkeys(filter(None, chosen))))


def _sorts_into_groups(groups: Collection[frozenset[str]], cards: int) -> bool:
    """Whether a field is worth a menu. A code is not, since few cards share one, nor is a value that all cards have."""
    are_shared = 4 * len(groups) <= 3 * sum(map(len, groups))
    return len(groups) <= _MOST_CHOICES and are_shared and any(len(group) < cards for group in groups)


def _information(groups: Collection[frozenset[str]], cards: int) -> float:
    """A field's entropy. It is high if many cards have the field, and it splits them evenly."""
    return sum(len(group) * math.log(cards / len(group)) for group in groups)


def _cards_in_force(reader: Reader, game: str) -> dict[int, str]:
    """Map each card's entry number to its subject. If several lists have a card, the newest wins."""
    in_force = set(reader.in_force)
    query = "SELECT number, subject, document FROM entries WHERE game = ? AND kind = 'card' AND subject NOT NULL"
    rows = sorted(reader.db.execute(query, [game]), key=lambda row: reader.catalogue.order_of(row[0]))
    newest = {subject: entry for entry, subject, document in rows if document in in_force}
    return {entry: subject for subject, entry in newest.items()}
