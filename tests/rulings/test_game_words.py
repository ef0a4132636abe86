import pytest

from kb.model import Game, Subject
from kb.rulings.game_words import side_words


@pytest.mark.parametrize(
    ("kinds", "words"),
    [
        (["card", "card", "character"], ("deck", "decks")),
        (["card", "character", "skill"], ("army", "armies")),
        (["topic", "skill"], ("side", "sides")),
        ([], ("side", "sides")),
    ],
)
def test_a_game_is_spoken_of_in_its_own_words(kinds, words):
    subjects = tuple(Subject(f"g-{at}", "g", kind, f"Name {at}") for at, kind in enumerate(kinds))
    assert side_words(Game("g", "Game", (), {}, (), subjects, owner_kind="character")) == words
