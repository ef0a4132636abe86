"""A small card game, and ways to ask what its lists say."""

import json

CARDS = [
    {"code": f"0100{at}", "name": name, "cost": at, "subtypes": kinds, "text": text}
    for at, (name, kinds, text) in enumerate(
        [
            ("Salt Barge", ["boat"], "When it docks, draw two cards from your deck."),
            ("Dawn Ferry", ["boat"], "It may carry one more passenger in each turn."),
            ("Fog Bank", ["weather"], "No boat may move until the end of the turn."),
            ("Forbidden Reef", ["place"], "Sink a boat that ends its move on this card."),
            ("Oda, the Pilot", ["crew"], "Look at the top card of your deck at any time."),
        ],
        1,
    )
]
SPRING = {"name": "Spring list", "format_id": "open_sea", "date_start": "2026-03-01", "banned": ["01001", "01002"]}
SUMMER = {**SPRING, "name": "Summer list", "date_start": "2026-06-01", "banned": ["01001", "09999"]}
SUMMER["restricted"] = ["01004"]
AUTUMN = {**SUMMER, "name": "Autumn list", "date_start": "2026-09-01", "banned": ["01001", "01005"]}
EVENT = "format: 2\nname: Cup\ngame: tide\nedition: 1\ncut_off: 2026-04-01\nplay_format: open sea\n"


def add(library, name, content, title, *more):
    file = library.file(content if isinstance(content, str) else json.dumps(content), name)
    return library.ok("add", file, "--game", "tide", "--edition", "1", "--title", title, *more)


def with_lists(library):
    """On 1 July 2026 the autumn list is still coming."""
    add(library, "cards.json", CARDS, "Cards")
    add(library, "lists.json", [SPRING, SUMMER, AUTUMN], "Lists")
    library.drop("cup.event.yml", EVENT)
    library.build()
    return library


def rows(library):
    """Of each card that has any: its format, status, first day and the day after its last."""
    cards = (entry for entry in library.build() if entry["legality"])
    return {e["title"]: [(r["format"], r["status"], r["from"], r["until"]) for r in e["legality"]] for e in cards}
