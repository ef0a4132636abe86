"""Card lists in the shapes that their keepers publish, and the rulings that refer to them."""

import json

import pytest

from kb.errors import KbError
from kb.parse import parse
from kb.read import read
from kb.read.folder import as_one_file

TEXT = "Gain 2 coins when it docks."
UUID = "0b8e2c1a-5d3f-4a6b-9c7d-1e2f3a4b5c6d"


def entries(content, name="cards.json"):
    return parse(read(name, (content if isinstance(content, str) else json.dumps(content)).encode())).entries


@pytest.mark.parametrize(
    "content",
    [
        [{"name": "Ferry", "oracle_id": UUID, "type_line": "Ship", "oracle_text": TEXT, "cost": 2}],
        {
            "meta": {"date": "2025-01-01"},
            "data": {"Ferry": [{"name": "Ferry", "type": "Ship", "text": TEXT, "cost": 2}]},
        },
        {
            "data": {
                "SEA": {
                    "name": "Sea",
                    "type": "set",
                    "cards": [{"name": "Ferry", "type": "Ship", "text": TEXT, "cost": 2}],
                }
            }
        },
        {
            "title": "Ferry",
            "id": "ferry",
            "card_type_id": "ship",
            "text": TEXT,
            "cost": 2,
            "stripped_text": TEXT.lower(),
        },
        {
            "sets": {"1": {"name": "Sea"}},
            "cards": [{"fullName": "Ferry", "name": "Ferry", "type": "Ship", "fullText": TEXT, "cost": 2}],
        },
        {
            "Ferry": {
                "type": "Ship",
                "cost": 2,
                "text": TEXT,
                "image": "https://example.org/f.png",
            }
        },
    ],
)
def test_a_card_is_known_by_its_fields(content):
    (card,) = entries(content)
    assert (card.kind, card.title, card.text, dict(card.fields)) == (
        "card",
        "Ferry",
        TEXT,
        {"Type": "Ship", "Cost": "2"},
    )


def test_a_sheet_of_units_has_no_text_and_fills_nothing_down():
    ox, mule = entries(
        "Name,Type,M,WS,A,Points,Special rules\nOx,Beast,4,2,1,25,Slow\nMule,Beast,5,2,1,15,\n", "units.csv"
    )
    assert (ox.text, mule.text, dict(mule.fields)["A"]) == ("Slow", "Mule", "1")


@pytest.mark.parametrize(
    "text",
    ["Card,Type,Cost,Ruling\nFerry,Ship,2,It docks once.\n", "Title,Type,Text\nFerry,FAQ,It docks once.\n"],
)
def test_a_list_of_rulings_is_no_card_list(text):
    assert [entry.kind for entry in entries(text, "rulings.csv")] == ["clarification"]


def test_printings_are_one_entry_and_their_rulings_are_not_repeated():
    printing = {
        "name": "Ferry",
        "type": "Ship",
        "text": TEXT,
        "rulings": [{"date": "2024-05-01", "text": "It docks once."}],
    }
    card, ruling = entries([{**printing, "uuid": "a"}, {**printing, "uuid": "b"}])
    assert (card.named[0].codes, ruling.text, ruling.date) == (("a", "b"), "It docks once.", "2024-05-01")


def test_each_face_is_under_its_name():
    faces = [{"name": "Dawn", "oracle_text": "Turn it over."}, {"name": "Dusk", "oracle_text": "Pay {W}."}]
    (card,) = entries([{"name": "Dawn // Dusk", "type_line": "Ship // Ship", "card_faces": faces}])
    assert (card.text, card.named[0].also) == ("Dawn\nTurn it over.\nDusk\nPay {W}.", ("Dawn", "Dusk"))


def test_a_question_left_at_the_end_of_an_answer_does_not_take_its_yes():
    record = {"card": "Ferry", "question": "Does it dock?", "answer": "Yes.\n\nDoes it also dock in a storm at night?"}
    ruling, stray = entries([record])
    assert (ruling.part("answer"), stray.kind, stray.verdict) == ("Yes.", "note", None)
    assert "no answer" in stray.caveats[0]


def test_a_folder_is_one_file(tmp_path):
    (folder := tmp_path / "cards" / "core").mkdir(parents=True)
    (folder / "ferry.json").write_text(json.dumps({"name": "Ferry", "type": "Ship", "text": TEXT}))
    (folder / "more.csv").write_text("Name;Type;Cost;Text\nTug;Ship;1;It tows.\n")
    name, content = as_one_file(folder.parent)
    assert [(card.kind, card.title) for card in entries(content.decode(), name)] == [("card", "Ferry"), ("card", "Tug")]
    (folder / "cut.json").write_text('{"name": "Raft", ')
    with pytest.raises(KbError, match=r"cut\.json: it is cut short"):
        as_one_file(folder.parent)


def test_a_card_is_a_subject_with_its_values(harbour):
    card = harbour.entry("When built", kind="card")
    assert card["text"] == "When built: Gain 2[coin].\n[oar], 1[coin]: Look at the top card of the tide deck."
    assert (card["subject"]["name"], card["subject"]["kind"]) == ("Harbour Light", "card")
    assert card["fields"] == {
        "Type": "Building",
        "Code": "H01",
        "Cost": "2",
        "Subtypes": "Tower, Sea mark",
        "Unique": "Yes",
        "Flavor": "It has never once gone out.",
    }


def test_a_ruling_joins_its_card_and_keeps_its_own_date_and_source(harbour):
    ruling = harbour.entry("speed up")
    assert (ruling["section"], ruling["date"]) == (["Salt Barge"], "2025-03-02")
    assert (ruling["question"], ruling["citation"]) == (
        "Can Mirabel speed up a Salt Barge?",
        "Spring notes [Rules team]",
    )
    assert ruling["links"] == [{"text": "Mirabel", "subject": "harbour-card-mirabel-warden-of-tides"}]
    assert (ruling["caveats"], harbour.entry("deep water")["citation"]) == ([], "Autumn FAQ")


def test_an_unverified_ruling_says_so_and_keeps_its_symbol(harbour):
    ruling = harbour.entry("rebuilt")
    assert ruling["text"] == "Do I gain 2[coin] again if it is rebuilt?\nYes, each time that it is built."
    assert "not verified" in ruling["caveats"][0]


def test_a_card_named_in_ordinary_words_is_linked_only_as_a_name(harbour):
    assert harbour.entry("deep water")["links"] == []


def test_without_its_card_a_slug_is_made_readable_and_a_uuid_names_nothing(library):
    rows = [{"card_id": "warden_of_tides", "ruling": "She rules."}, {"oracle_id": UUID, "comment": "It sinks."}]
    library.drop("tide/rulings.json", json.dumps(rows))
    assert [(e["subject"] and e["subject"]["name"], e["section"]) for e in library.build()] == [
        ("Warden of Tides", ["Warden of Tides"]),
        (None, []),
    ]


def test_a_new_list_gives_a_diff_of_card_texts_and_values(library):
    def add(version, text, cost):
        cards = [{"name": "Ferry", "cost": 2, "text": text}, {"name": "Tug", "cost": cost, "text": "It tows a ship."}]
        file = library.file(json.dumps(cards), f"cards-{version}.json")
        library.ok("add", file, "--game", "tide", "--edition", "1", "--title", "Cards", "--version", version)

    add("1", TEXT, 1)
    add("2", "Draw a card at dawn.", 1)
    add("3", "Draw a card at dawn.", 4)
    ferry, tug = (entry["id"] for entry in library.build()[:2])
    assert [(change["type"], change["old"], change["new"]) for change in library.diff("1@1", "1@3")] == [
        ("changed", [ferry], [ferry]),
        ("changed", [tug], [tug]),
    ]


def test_a_row_of_sums_is_no_card():
    sheet = f"Name,Type,Cost,Rules Text\nFerry,Ship,2,{TEXT}\nTotal,Event,1,Count the fleet.\nTotal,,3,\n"
    assert [card.text for card in entries(sheet, "cards.csv")] == [TEXT, "Count the fleet."]
