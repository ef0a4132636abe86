"""Choose the words that suit a game: "deck", "army" or "side"."""

from typing import NamedTuple

from kb.model import Game
from kb.model.kinds import CARD, TOPIC


class SideWords(NamedTuple):
    singular: str
    plural: str


PLAIN_WORDS = SideWords("side", "sides")


def is_card_game(game: Game) -> bool:
    """Whether most of the game's subjects are cards, and no unit owns a card.

    Topics don't count, because every rulebook has many. Cards that units own are an army's weapons and rules.
    """
    if any(subject.kind == CARD and subject.owners for subject in game.subjects):
        return False
    kinds = [subject.kind for subject in game.subjects if subject.kind != TOPIC]
    return 2 * kinds.count(CARD) > len(kinds)


def side_words(game: Game) -> SideWords:
    """What a player brings to the table: a deck, an army, or just a side where the documents don't show which."""
    if is_card_game(game):
        return SideWords("deck", "decks")
    if any(subject.kind == game.owner_kind for subject in game.subjects):
        return SideWords("army", "armies")
    return PLAIN_WORDS


def between_title(game: Game | None) -> str:
    return "One card against another" if game and is_card_game(game) else "One rule against another"
