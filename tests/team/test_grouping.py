"""Which of the players' questions ask the same."""

from contextlib import closing

import pytest

from kb.store.file import connect
from kb.store.queries import reading
from kb.team.asking import PlayerQuestion
from kb.team.grouping import grouped

TOWING = "Can a Salt Barge be towed off a shoal while the tide is still low and its sails are set?"


def relation(library, *questions):
    asked = [PlayerQuestion(at, "harbour", "1", text, "", None, None, None, None) for at, text in enumerate(questions)]
    with closing(connect(library.db)) as connection, reading(connection) as reader:
        first, *others = grouped(reader, asked)
    return "apart" if others else "alike" if first.alike else "same"


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("can salt barges be towed off shoals while the tide is still low and the sails are set", "same"),
        (TOWING.replace("low", "high"), "alike"),
        (TOWING.replace("are set", "are not set"), "alike"),
        (TOWING.replace("Salt Barge", "Rowing Boat"), "apart"),
        ("How many crates does a Salt Barge carry?", "apart"),
        ("?", "apart"),
    ],
)
def test_by_words_and_never_across_cards(harbour, other, expected):
    assert relation(harbour, TOWING, other) == expected


def test_meaning_only_ever_makes_two_questions_alike(library, model):
    library.add_harbour()
    library.build()
    asked = "Can a Salt Barge move backwards?"
    assert relation(library, asked, "Is a Salt Barge allowed to move in reverse?") == "alike"
    assert relation(library, asked, "What does a Salt Barge cost?") == "apart"
