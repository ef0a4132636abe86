"""A volunteer overrules the roles of a list's fields, in the browser or in the pack."""

import json

import pytest
import yaml

from tests.volunteer import Volunteer

PLAIN = "zw;zt\nraft;floats\npunt;poles along\n"
NEXT = PLAIN + "tug;tows\n"
CARDS = "Name,Cost,Text,Notes\nRaft,1,It floats for a turn.,Zqask Ada\nPunt,2,It is poled along.,Fine\n"
FIELDS = "/edit/library/tide/faq-1/fields"


@pytest.fixture
def volunteer(library):
    return Volunteer(library, library.sources)


def cards(library):
    return [(entry["kind"], entry["title"], entry["text"]) for entry in library.current()]


def test_a_list_that_cannot_be_understood_leads_to_its_fields_and_the_choice_lasts(library, volunteer):
    volunteer.upload(PLAIN, "boats.csv")
    assert "don’t show what this list holds" in volunteer.sees
    volunteer.post(volunteer.draft, **{"role:zw": "name", "role:zt": "text"})
    assert ("The list can be read" in volunteer.sees, "Punt card poles along" in volunteer.sees) == (True, True)
    volunteer.draft = volunteer.draft.removesuffix("/fields")
    volunteer.post(volunteer.draft, game="Tide", edition="1", title="FAQ", version="1", authority="official")
    volunteer.publish()
    assert ("card", "Punt", "poles along") in cards(library)
    volunteer.add(NEXT, "replace:faq-1", "later.csv", version="2")
    assert ("card", "Tug", "tows") in cards(library)


def test_a_published_lists_field_is_left_out_and_taken_back(library, volunteer):
    volunteer.add(CARDS, name="cards.csv")
    raft = library.entry("floats")["id"]
    assert "Zqask Ada" in volunteer.send("GET", "/edit/library/tide/faq-1/reading").text
    volunteer.post(FIELDS, **{"role:Notes": "leave out", "role:Cost": "field", "from": "preview"})
    assert "Your choice" in volunteer.sees
    saved = yaml.safe_load((library.sources / "tide/edits.yml").read_text())
    assert saved["documents"] == {"faq-1": {"fields": {"Notes": "leave out"}}}
    assert b"zqask" not in library.db.read_bytes().lower()
    volunteer.post(FIELDS, reset="1")
    assert library.ruling(raft)["fields"]["Notes"] == "Zqask Ada"


def test_cards_become_rulings_and_keep_their_links(library, volunteer):
    volunteer.add(CARDS, name="cards.csv")
    raft = library.entry("floats")["id"]
    volunteer.post(FIELDS, **{"role:Name": "card"})
    ruling = library.ruling(raft)
    assert (ruling["kind"], ruling["text"], ruling["subject"]["name"]) == (
        "clarification",
        "It floats for a turn.",
        "Raft",
    )


def test_a_ruling_that_becomes_several_keeps_its_link_on_its_first_words(library, volunteer):
    def row(card):
        notes = [
            f"The {card} floats in any harbour at night.",
            f"It sinks unless {'a very long storm and ' * 9}{card} part.",
        ]
        return {"card": card, "question": f"What of the {card}?", "answer": "Read on.", "notes": notes}

    volunteer.add(json.dumps(list(map(row, ("Raft", "Punt", "Skiff")))), name="faq.json")
    before = {entry["id"]: entry["question"] for entry in library.current()}
    volunteer.post(FIELDS, **{"role:notes": "ruling"})
    assert len(library.current()) == 9
    assert {ruling: library.ruling(ruling)["question"] for ruling in before} == before


def test_roles_that_leave_no_entry_are_refused(library, volunteer):
    volunteer.add(CARDS, name="cards.csv")
    before = library.files()
    volunteer.post(FIELDS, **{f"role:{name}": "leave out" for name in ("Name", "Cost", "Text", "Notes")})
    assert ("nothing was changed" in volunteer.sees, library.files()) == (True, before)


def test_a_terminal_gives_the_lines_to_write_and_they_work(library):
    options = ("--game", "tide", "--edition", "1", "--title", "Boats")
    message = library.fails("add", library.file(PLAIN, "boats.csv"), *options)
    assert "tide/pack.yml" in message
    library.drop("tide/pack.yml", message[message.index("format:") :].replace("zt: field", "zt: text"))
    library.ok("add", library.file(PLAIN, "boats.csv"), *options)
    library.build()
    assert ("card", "Raft", "floats") in cards(library)
    assert "zt: text (chosen)" in library.ok("check", "--sources", library.sources).stdout


def test_a_choice_for_a_field_that_is_gone_needs_a_look(library):
    library.drop("tide/pack.yml", "format: 3\ndocuments: {cards: {fields: {Remarks: leave out}}}")
    library.drop("tide/cards.csv", CARDS)
    report = library.ok("check", "--sources", library.sources).stdout
    assert ("needs a look" in report, "“Remarks”, which this version lacks" in report) == (True, True)


@pytest.mark.parametrize(
    "text",
    [
        "- {name: Raft, cost: 1, text: It floats for a turn.}\n",
        "format: 1\nname: Core\ncards:\n  - {name: Raft, cost: 1, text: It floats for a turn.}\n",
        "Raft: {cost: 1, type: Boat, text: It floats for a turn.}\n",
    ],
)
def test_a_yaml_list_is_no_pack(library, text):
    library.drop("tide/boats.yml", text)
    library.build()
    assert cards(library) == [("card", "Raft", "It floats for a turn.")]


@pytest.mark.parametrize(
    "text", ["subject:\n  skill: {a: {name: It is a secret name.}}\n", "format: 3\nnmae: A b c d.\n"]
)
def test_a_pack_with_a_slip_is_no_list(library, text):
    library.drop("tide/pack.yml", text)
    assert "pack.yml: " in library.fails("build")
    assert library.entries() == []
