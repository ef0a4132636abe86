"""A game's own words for things that every game has."""

from typing import NamedTuple

from kb.model import Game
from kb.model.kinds import CARD


class SideWords(NamedTuple):
    singular: str
    plural: str


def side_words(game: Game) -> SideWords:
    """What a player brings to the table: a deck, an army, or just a side where the documents don't show which."""
    kinds = [subject.kind for subject in game.subjects]
    if 2 * kinds.count(CARD) > len(kinds):
        return SideWords("deck", "decks")
    if game.owner_kind in kinds:
        return SideWords("army", "armies")
    return SideWords("side", "sides")
