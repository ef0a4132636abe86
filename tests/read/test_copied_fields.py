"""A field that only repeats a card's text is not shown."""

import json

from kb.parse import parse
from kb.read import load

NAMES = [f"{first} {last}" for first in "Salt Tide Gale Reef".split() for last in "Warden Kite Bell Barge".split()]


def shown_copy(text, copy):
    """The copy's field on one card, in a list whose other cards plainly repeat their text there."""
    cards = [
        {
            "name": name,
            "type": ["Ally", "Event"][at % 2],
            "cost": at % 4,
            "text": f"When you play this card, take {at + 2}[coin] from the harbour.",
            "plain": f"When you play this card, take {at + 2} coins from the harbour.",
        }
        for at, name in enumerate(NAMES)
    ]
    cards[0] |= {"text": text, "plain": copy}
    entries = parse(load("cards.json", json.dumps(cards).encode()).interpreted({}).blocks).entries
    assert [(entry.kind, entry.title) for entry in entries] == [("card", name) for name in NAMES]
    return dict(entries[0].fields).get("Plain")


def test_a_short_copy_that_spells_out_a_symbol_is_left_out():
    assert shown_copy("Take 4[coin].", "Take 4 coins.") is None
    assert shown_copy("Take 4{coin}.", "Take 4 coins.") is None


def test_a_short_text_that_says_something_else_is_shown():
    assert shown_copy("Take 4[coin].", "Take 5 coins.") == "Take 5 coins."
    assert shown_copy("Take 4[coin].", "Lose 4 coins.") == "Lose 4 coins."
    assert shown_copy("Load a barge.", "Unload a barge.") == "Unload a barge."
