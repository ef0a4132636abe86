"""Each shape of ban list gives the same kind of rows."""

import pytest

from tests.legality.lists import CARDS, SPRING, SUMMER, add, rows

LOG = """Card,Active,Announced,In effect
Salt Barge,Yes,2025-01-02,2025-01-09
Dawn Ferry,Yes,2025-02-02,2025-02-09
Salt Barge,No,2025-03-02,2025-03-09
"""
SIMULATOR = """#[2025.4 Open][2025.1 Open]
!2025.4 Open
#forbidden
1001 0 --Salt Barge
1002 1 --Dawn Ferry
!2025.1 Open
1002 0 --Dawn Ferry
"""
PROSE = """# League rules

Bring two decks, and be on time for each of your games.

## Banned cards

The following cards are banned:

- Salt Barge
- Oda, the Pilot (too slow)

## Restricted cards (one copy in a deck)

- Fog Bank

## Forbidden Reef

- Dawn Ferry
"""
BY_FORMAT = [
    {
        "date": "2025-01-01",
        "bannedCards": ["01001"],
        "formats": [{"name": "duel", "restricted": ["01002"]}, {"name": "fleet", "restricted": []}],
    }
]
SHAPES = {
    "log.csv": (LOG, "Banned in Open", {
        "Salt Barge": [("Banned in Open", "banned", "2025-01-09", "2025-03-09")],
        "Dawn Ferry": [("Banned in Open", "banned", "2025-02-09", None)],
    }),
    "list.conf": (SIMULATOR, "List", {
        "Salt Barge": [("Open", "banned", "2025-04-01", None)],
        "Dawn Ferry": [("Open", "banned", "2025-01-01", "2025-04-01"), ("Open", "restricted", "2025-04-01", None)],
    }),
    "league.md": (PROSE, "League", {
        "Salt Barge": [("League", "banned", None, None)],
        "Oda, the Pilot": [("League", "banned", None, None)],
        "Fog Bank": [("League", "restricted", None, None)],
    }),
    "formats.json": (BY_FORMAT, "Lists", {
        "Salt Barge": [("Duel", "banned", "2025-01-01", None), ("Fleet", "banned", "2025-01-01", None)],
        "Dawn Ferry": [("Duel", "restricted", "2025-01-01", None)],
    }),
    "subtype.json": ({**SPRING, "banned": ["01001"], "subtypes": {"banned": ["weather"]}}, "Spring", {
        "Salt Barge": [("Open Sea", "banned", "2026-03-01", None)],
        "Fog Bank": [("Open Sea", "banned", "2026-03-01", None)],
    }),
    "keys.yaml": ("banned: [Salt Barge, Fog Bank]\nlimited: [Dawn Ferry]\n", "Club", {
        "Salt Barge": [("Club", "banned", None, None)],
        "Fog Bank": [("Club", "banned", None, None)],
        "Dawn Ferry": [("Club", "restricted", None, None)],
    }),
    "nested.json": ({"duel": {"banned": ["01001"]}, "fleet": {"banned": ["01002", "01003"]}}, "Club", {
        "Salt Barge": [("Duel", "banned", None, None)],
        "Dawn Ferry": [("Fleet", "banned", None, None)],
        "Fog Bank": [("Fleet", "banned", None, None)],
    }),
    "wrapped.json": ([
        {"name": "Duel", "data": {"banned": ["01001", "01003"], "sets": ["A", "B"]}},
        {"name": "Fleet", "data": {"banned": [], "restrictedPairs": {"01002": ["01003"]}, "sets": ["A"]}},
    ], "Club", {
        "Salt Barge": [("Duel", "banned", None, None)],
        "Fog Bank": [("Duel", "banned", None, None)],
        "Dawn Ferry": [("Fleet", "restricted", None, None)],
    }),
    "dated-formats.json": ([
        {"name": "Duel", "date": "2025-01-01", "banned": ["01001", "01003"]},
        {"name": "Fleet", "date": "2025-02-01", "banned": ["01003"]},
    ], "Club", {
        "Salt Barge": [("Duel", "banned", "2025-01-01", None)],
        "Fog Bank": [("Duel", "banned", "2025-01-01", None), ("Fleet", "banned", "2025-02-01", None)],
    }),
    "map.json": ({"01001": "Forbidden", "01002": "Semi-Limited"}, "Club", {
        "Salt Barge": [("Club", "banned", None, None)],
        "Dawn Ferry": [("Club", "restricted", None, None)],
    }),
    "table.csv": ("Name,Format,Status\nSalt Barge,Duel,Banned\nFog Bank,Fleet,Restricted\n", "Club", {
        "Salt Barge": [("Duel", "banned", None, None)],
        "Fog Bank": [("Fleet", "restricted", None, None)],
    }),
    "objects.json": ({"date": "2025-01-01", "banned": [{"name": "Fog Bank", "reason": "Slow"}]}, "Club", {
        "Fog Bank": [("Club", "banned", "2025-01-01", None)],
    }),
    "plain.txt": ("Banned\n\nSalt Barge\nFog Bank\n\nRestricted\n\nDawn Ferry\n", "Club", {
        "Salt Barge": [("Club", "banned", None, None)],
        "Fog Bank": [("Club", "banned", None, None)],
        "Dawn Ferry": [("Club", "restricted", None, None)],
    }),
}  # fmt: skip


@pytest.mark.parametrize("name", SHAPES)
def test_a_list_is_read_in_each_shape(library, name):
    content, title, expected = SHAPES[name]
    add(library, "cards.json", CARDS, "Cards")
    add(library, name, content, title)
    assert rows(library) == expected


def test_a_card_list_gives_its_own_statuses_and_not_legal_is_no_ban(library):
    said = [
        {"banned": "2016"},
        {"legalities": {"duel": "banned", "unlimited": "legal"}},
        {"legalities": {"duel": "not_legal", "unlimited": "restricted"}},
        {"rarity": "Limited"},
        {"rarity": "Limited"},
    ]
    add(library, "cards.json", [card | own for card, own in zip(CARDS, said, strict=True)], "Cards")
    assert rows(library) == {
        "Salt Barge": [(None, "banned", "2016-01-01", None)],
        "Dawn Ferry": [("Duel", "banned", None, None), ("Unlimited", "legal", None, None)],
        "Fog Bank": [("Unlimited", "restricted", None, None)],
    }
    assert "Since 2016, by Cards." in library.page("/s/tide-card-salt-barge")


def test_a_later_list_replaces_the_last_and_an_unknown_code_is_reported(library):
    add(library, "cards.json", CARDS, "Cards")
    add(library, "spring.json", SPRING, "Spring")
    add(library, "summer.json", SUMMER, "Summer")
    assert rows(library) == {
        "Salt Barge": [("Open Sea", "banned", "2026-03-01", None)],
        "Dawn Ferry": [("Open Sea", "banned", "2026-03-01", "2026-06-01")],
        "Forbidden Reef": [("Open Sea", "restricted", "2026-06-01", None)],
    }
    assert "no card list has “09999”" in library.ok("check", "--sources", library.sources).output


def test_two_versions_of_a_list_are_compared_card_by_card(library):
    add(library, "cards.json", CARDS, "Cards")
    add(library, "spring.json", SPRING, "List", "--version", "1")
    add(library, "summer.json", SUMMER, "List", "--version", "2")
    library.build()
    said = library.page("/diff/tide/1@1...1@2")
    assert "Off the list Dawn Ferry" in said
    assert "Restricted Forbidden Reef" in said


def test_a_pack_overrules_the_roles(library):
    add(library, "cards.json", CARDS, "Cards")
    library.drop("tide/odd.json", '{"when": "2025-01-01", "sunk": ["01001", "01003"]}')
    library.drop("tide/pack.yml", "format: 2\ndocuments:\n  odd:\n    fields: {sunk: banned}\n")
    assert set(rows(library)) == {"Salt Barge", "Fog Bank"}


def test_a_dated_update_is_errata_from_its_day(library):
    updates = [
        {"name": "First", "date": "2025-01-01", "cards": [{"code": "01001", "cost": 4}, {"code": "09999", "cost": 1}]},
        {"name": "Next", "date": "2025-06-01", "cards": [{"code": "01001", "cost": 4}, {"code": "01002", "cost": 7}]},
    ]
    add(library, "cards.json", CARDS, "Cards")
    add(library, "points.json", updates, "Points")
    errata = [
        (e["title"], e["text"], e["date"]) for e in library.build() if e["kind"] == "erratum" and e["title"] != "09999"
    ]
    assert errata == [("Salt Barge", "Cost: 4", "2025-01-01"), ("Dawn Ferry", "Cost: 7", "2025-06-01")]
    ferry = library.entry("passenger")["id"]
    assert "Cost: 7" in library.page(f"/r/{ferry}")
    assert "Cost: 7" not in library.page(f"/r/{ferry}", as_of="2025-03-01")
    assert "no card list has “09999”" in library.ok("check", "--sources", library.sources).output
