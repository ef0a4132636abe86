"""Rulings find their cards, by name, by code or through a group."""

import json

import pytest

from tests.driver import ROOT, Scratch, faq, words_of
from tests.read.test_roles import zipped

CARDS = [
    ("100", "Barrens, The", "Discard a card to draw one."),
    ("101", "Pike & Wren", "They attack together at dawn."),
    ("102", "Strike+", "Deal nine damage to a boat."),
    ("103", "Strike", "Deal six damage to a boat."),
    ("TD1-012", "Tide Singer", "Draw two cards at dusk."),
    ("TD3-040", "Tide Singer", "Sink a rival boat at dusk."),
    ("106", "Engine Ω", "It moves four inches a turn."),
    ("107", "Mighty Salt Tempest", "Destroy one trap of a rival."),
    ("108", "Rachel (promo)", "She guards the pier at night."),
    ("109", "◆ [Reaction] Parry", "Cancel a blow from an oar."),
]
RULINGS = """
100|The Barrens:
  - It works once in a round. [ADA 20200102]
G1|Weather:
  - Rain does not stop it.
101|Pike and Wren:
  - They count as a single ally.
997|Parry:
  - It cannot stop a harpoon.
102|Strike+:
  - The upgrade lasts all game.
999|Tide Singer:
  - Her song is never optional.
998|Mighty Salt Tempist:
  - It also hits your own traps.
997|Rachel:
  - She may leave the pier.
"""
GROUPS = "G1|Weather:\n  107|Mighty Salt Tempest: ''\n  106|Engine Ω: '[full]'\nG2|Idle:\n  100|The Barrens: ''\n"
QUESTIONS = (
    "No.,Cards,Date,Question,Answer,Source\n"
    "Q7,TD1-012,2021-05-01,Does it work in a storm?,Yes.,https://example.org/t/1?a=1&b=2\n"
    "Q8,TD1-012,2024-06-01,Does it work in the storm?,No. That was too strong.,\n"
    'Q9,"Strike; Barrens, The",2024-06-01,Can both be played face down?,No.,\n'
    "Q10,Strike,2024-06-01,Can it hit a raft?,Yes.,\n"
)


@pytest.fixture(scope="module")
def tide(tmp_path_factory):
    library = Scratch(tmp_path_factory.mktemp("tide"))
    cards = [{"id": code, "name": name, "type": "Ally", "cost": 2, "text": text} for code, name, text in CARDS]
    for name, content in {
        "cards.json": json.dumps(cards),
        "rulings.yaml": RULINGS,
        "groups.yml": GROUPS,
        "questions.csv": QUESTIONS,
        "faq.md": faq(("Can she be copied?", "Only once."), heading="Tide Singer"),
    }.items():
        library.drop(f"tide/{name}", content)
    library.build()
    return library


def under(library, words):
    return [subject["name"] for subject in library.entry(words)["subjects"]]


@pytest.mark.parametrize(
    ("words", "subjects"),
    [
        ("once in a round", ["The Barrens"]),
        ("single ally", ["Pike & Wren"]),
        ("stop a harpoon", ["◆ [Reaction] Parry"]),
        ("upgrade lasts", ["Strike+"]),
        ("hit a raft", ["Strike"]),
        ("leave the pier", ["Rachel (promo)"]),
        ("face down", ["Strike", "The Barrens"]),
        ("Rain does not", ["Weather", "Mighty Salt Tempest", "Engine Ω"]),
        ("too strong", ["Tide Singer (TD1-012)", "Tide Singer"]),
        ("never optional", ["Tide Singer", "Tide Singer (TD1-012)", "Tide Singer (TD3-040)"]),
        ("be copied", ["Tide Singer", "Tide Singer (TD1-012)", "Tide Singer (TD3-040)"]),
    ],
)
def test_a_ruling_is_filed_under_each_of_its_cards(tide, words, subjects):
    assert under(tide, words) == subjects


def test_a_card_keeps_the_id_of_its_printed_name(tide):
    assert [tide.entry(words)["subject"]["id"] for words in ("Discard a card", "Deal six")] == [
        "tide-card-barrens-the",
        "tide-card-strike",
    ]


def test_a_groups_ruling_is_on_each_cards_page_and_in_the_briefing_and_is_one_hit(tide):
    ruling = tide.entry("Rain does not")
    assert all("Rain does not" in tide.get(f"/s/{subject['id']}").text for subject in ruling["subjects"])
    briefing = tide.get("/briefing.json", game="tide", a="Mighty Salt Tempest").json()
    assert ruling["id"] in json.dumps(briefing["items"][0]["rulings"])
    assert [hit["id"] for hit in tide.search("mighty salt tempest rain")["results"]].count(ruling["id"]) == 1


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Strike+", "Deal nine"),
        ("strike", "Deal six"),
        ("TD3-040", "Sink a rival"),
        ("engine omega", "It moves four"),
        ("MST", "Destroy one trap"),
        ("pike and wren", "They attack"),
        ("Q10", "Can it hit a raft"),
        ("does TD1-012 work in a storm", "Does it work in the storm"),
    ],
)
def test_it_is_found_as_players_type_it(tide, query, first):
    assert tide.search(query)["results"][0]["text"].startswith(first)


def test_a_card_that_no_list_has_is_reported_with_the_nearest_name(tide):
    assert tide.entry("own traps")["subject"]["kind"] == "unlisted"
    assert (
        "no card list has “Mighty Salt Tempist”. The nearest name is “Mighty Salt Tempest”"
        in tide.ok("check", "--sources", tide.sources).stdout
    )
    assert "no card list has “Mighty Salt Tempist”" in " ".join(tide.ok("build").stderr.split())


def test_the_earlier_of_two_like_rulings_says_that_there_is_a_later_from_its_day(tide):
    earlier, later = tide.entry("in a storm"), tide.entry("too strong")
    assert (earlier["later"], later["later"]) == (later["id"], None)
    page = words_of(tide.get(f"/r/{earlier['id']}").text.partition("<main")[2])
    assert page.index("too strong") < page.index("There is a later ruling")
    assert "later ruling" not in tide.get(f"/r/{earlier['id']}", as_of="2022-01-01").text


def test_a_rulings_source_is_a_link(tide):
    page = tide.get(f"/r/{tide.entry('in a storm')['id']}").text
    assert '<a href="https://example.org/t/1?a=1&amp;b=2" rel="nofollow noopener noreferrer">example.org</a>' in page


def test_a_list_of_only_names_and_texts_is_rulings_if_another_list_has_those_cards(library):
    notes = [{"zw": name, "zt": f"This is note {at} on it."} for at, (_, name, _) in enumerate(CARDS[:4])]
    library.drop("tide/notes.json", json.dumps(notes))
    assert {entry["kind"] for entry in library.build()} == {"card"}
    library.drop("tide/cards.json", json.dumps([{"name": name, "cost": 2, "text": text} for _, name, text in CARDS]))
    library.build()
    assert (library.entry("note 2")["kind"], under(library, "note 2")) == ("clarification", ["Strike+"])


@pytest.mark.parametrize("name", ["fleet.cat", "fleet.catz"])
def test_a_battlescribe_unit_brings_its_skills_to_a_briefing(library, name):
    content = (ROOT / "tests/fixtures/lists/fleet.cat").read_bytes()
    library.drop(f"tide/{name}", zipped("fleet.cat", content) if name.endswith("z") else content)
    found = {entry["title"]: entry for entry in library.build()}
    assert found["Marines"]["fields"] == {
        "Type": "Unit",
        "Move": '6"',
        "Save": "4+",
        "PTS": "40",
        "Profile": "Marine",
        "Has": "Sea Legs, Musket",
    }
    assert (found["Mortar"]["text"], found["Mortar"]["fields"]["PTS"]) == ("It needs no line of sight.", "15")
    items = library.get("/briefing.json", game="tide", a="3x Marines").json()["items"]
    assert {item["name"] for item in items} == {"Marines", "Sea Legs", "Musket"}
    assert b"Ask Ada" not in library.db.read_bytes()
