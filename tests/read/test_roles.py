"""A field's role comes from its values. The lists here are invented, and most name their fields in no language."""

import csv
import gzip
import io
import json
import random
import zipfile
from typing import get_args

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.errors import KbError
from kb.model.lists import FieldRole, chosen_in
from kb.parse import parse
from kb.read import load, read
from kb.text.fingerprint import letters
from tests.read.test_tabular import workbook

FIRSTS = "Salt Tide Gale Reef Fog Storm Brine Kelp".split()
LASTS = "Warden Singer Kite Hag Bell Barge Pilot Gull".split()
NAMES = [f"{first} {last}" for first in FIRSTS for last in LASTS]
EFFECTS = ["draw {} cards", "gain {} coins", "move a boat {} inches", "deal {} damage to a boat"]
SYLLABLES = "ka lo mi ru ven tas dor ple zi om".split()


def gzipped(content):
    """Without the time, which would give a test another name at each run."""
    return gzip.compress(content, mtime=0)


def cards(seed=0):
    """Under meaningless keys: code, name, type, cost, text, story, artist and picture."""
    rng = random.Random(seed)

    def story():
        return " ".join("".join(rng.choices(SYLLABLES, k=3)) for _ in range(20)).capitalize() + "."

    records = []
    for at, name in enumerate(NAMES):
        kind = rng.choice(["Ally", "Event", "Site"])
        text = f"When you play this card, {rng.choice(EFFECTS).format(at + 2)}."
        record = {"zq": f"TD-{at:03}", "zw": name, "ze": kind, "zr": str(rng.randint(0, 5)), "zt": text, "zy": story()}
        record |= {"zu": rng.choice(NAMES[:9]) + "son", "zi": f"https://example.org/{at}.png"}
        records.append(record | {"zo": str(rng.randint(1, 4)) if kind == "Ally" else ""})
    return records


def interpreted(name, content, choices=None):
    return load(name, content.encode() if isinstance(content, str) else content).interpreted(choices or {})


def entries(value, name="a.json", choices=None):
    content = value if isinstance(value, str | bytes) else json.dumps(value)
    return parse(interpreted(name, content, choices).blocks).entries


def outcomes(value):
    reports = interpreted("a.json", json.dumps(value)).lists
    return {field.path: field.outcome for report in reports for field in report.fields}


def as_table(records, separator=",", has_header=True):
    writer = csv.writer(saved := io.StringIO(), delimiter=separator)
    writer.writerows([list(records[0])] * has_header + [list(record.values()) for record in records])
    return saved.getvalue().encode()


def as_xml(records, field):
    rows = ("<c>" + "".join(field.format(*pair) for pair in record.items()) + "</c>" for record in records)
    return f'<?xml version="1.0"?><set version="3"><cs>{"".join(rows)}</cs></set>'.encode()


def zipped(name, content):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return saved.getvalue()


FILES = {
    "a.csv": as_table,
    "tabs.csv": lambda records: as_table(records, "\t"),
    "tabs.txt": lambda records: as_table(records, "\t"),
    "a.xlsx": lambda records: workbook(One=[list(records[0]), *(list(record.values()) for record in records)]),
    "Cards v1.2": lambda records: FILES["a.xlsx"](records),
    "a.jsonl": lambda records: "\n".join(map(json.dumps, records)),
    "wrapped.json": lambda records: json.dumps({"made": "2026-01-01", "karty": records}),
    "a.yaml": lambda records: yaml.safe_dump({"karty": records}),
    "documents.yml": yaml.safe_dump_all,
    "elements.xml": lambda records: as_xml(records, "<{0}>{1}</{0}>"),
    "properties.xml": lambda records: as_xml(records, '<p n="{}" v="{}"/>'),
    "a.json.gz": lambda records: gzipped(json.dumps(records).encode()),
    "a.zip": lambda records: zipped("cards.csv", as_table(records)),
    "download": json.dumps,
}


def test_roles_come_from_the_values():
    assert outcomes(cards()) == {
        "zq": "code",
        "zw": "name",
        "ze": "type",
        "zr": "field",
        "zt": "text",
        "zy": "field",
        "zu": "field",
        "zi": "left out: an address",
        "zo": "field",
    }


@pytest.mark.parametrize("name", FILES)
def test_every_file_format_gives_the_same_cards(name):
    def gist(found):
        return [(card.kind, card.title, card.text, card.card_type, sorted(card.fields)) for card in found]

    assert gist(entries(FILES[name](cards()), name)) == gist(entries(cards()))


@pytest.mark.parametrize("seed", range(5))
def test_no_value_is_dropped_unseen_in_any_order_or_nesting(seed):
    rng, records = random.Random(seed), cards(seed)
    order = rng.sample(list(records[0]), len(records[0]))
    inner = rng.sample(["zr", "zu", "zo", "zy"], 2)
    nested = [{**{k: r[k] for k in order if k not in inner}, "zz": {k: r[k] for k in inner}} for r in records]
    for record, card in zip(records, entries(nested), strict=True):
        shown = letters(f"{card.title} {card.text} {card.fields}")
        assert (card.title, [key for key, value in record.items() if letters(value) not in shown]) == (
            record["zw"],
            ["zi"],
        )


PLAIN = st.sampled_from(
    [None, True, 7, "", "Raft", "TD-7", "7|Raft", "It floats for a turn.", "Does it float?", "1/2/2021"]
)
KEYS = st.sampled_from(
    ["name", "text", "cost", "card", "rulings", "date", "faces", "old", "new", "Raft", "zq", "a.b", ""]
)
TREES = st.recursive(
    PLAIN, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=5), max_leaves=25
)


@settings(max_examples=150)
@given(TREES, st.randoms(use_true_random=False))
def test_any_tree_can_be_read_with_any_roles(tree, rng):
    first = interpreted("a.json", json.dumps([tree, tree]))
    paths = [field.path for report in first.lists for field in report.fields]
    choices = {path: rng.choice(get_args(FieldRole)) for path in paths if rng.random() < 0.5}
    second = interpreted("a.json", json.dumps([tree, tree]), choices)
    assert chosen_in(second.lists).items() <= choices.items()
    for found in (first, second):
        assert all(entry.text for entry in parse(found.blocks).entries)


def test_ids_copies_and_constants_are_left_out_for_what_they_are():
    records = [
        {**r, "a": "card", "b": r["zt"].upper(), "setid": str(at // 9), "banned": at == 3}
        for at, r in enumerate(cards())
    ]
    records[5]["b"] = records[5]["b"].replace("7", "8")
    found = outcomes(records)
    assert [found[key] for key in ("a", "b", "setid", "banned")] == [
        "left out: a constant",
        "left out: a copy of zt",
        "left out: an id",
        "banned",
    ]
    shown = [dict(card.fields) for card in entries(records)]
    assert [at for at, fields in enumerate(shown) if "Banned" in fields] == [3]
    assert [at for at, fields in enumerate(shown) if "B" in fields] == [5]  # there it is no copy


def test_a_list_with_no_header_and_a_map_by_name_are_cards():
    records = [{key: record[key] for key in ("zw", "ze", "zr", "zt")} for record in cards()]
    by_name = {record.pop("zw"): record for record in json.loads(json.dumps(records))}
    for found in (entries(as_table(records, has_header=False), "a.csv"), entries(by_name)):
        assert [(card.kind, card.title, card.text) for card in found] == [("card", r["zw"], r["zt"]) for r in records]


def test_rulings_are_told_from_cards_by_their_dates_and_repeated_names():
    rows = [
        {
            "za": f"Q{at}",
            "zb": NAMES[at // 2],
            "zc": f"Does it move {at} inches?",
            "zd": "Yes.",
            "ze": f"{at + 1}/3/2021",
        }
        for at in range(20)
    ]
    assert outcomes(rows) == {"za": "number", "zb": "card", "zc": "question", "zd": "answer", "ze": "date"}
    assert [(e.kind, e.about[0].name, e.date, e.citation) for e in entries(rows)][1] == (
        "question",
        NAMES[0],
        "2021-03-02",
        "Q1",
    )


def test_a_keepers_rare_question_does_not_make_cards_rulings():
    records = cards()
    records[4]["zp"] = "Is this a typing slip?"
    assert {entry.kind for entry in entries(records)} == {"card"}


def test_abilities_are_the_cards_text_under_their_names():
    def attack(name, damage, text=""):
        return {"name": name, "damage": damage, "text": text}

    gull, hag = entries([
        {"name": "Gull", "hp": 30, "cost": 1, "moves": [attack("Peck", 10, "Flip a coin for it."), attack("Dive", 20)],
         "weak": [{"type": "Fog", "value": "×2"}]},
        {"name": "Hag", "hp": 50, "cost": 2, "moves": [attack("Curse", 0, "It sinks a boat.")], "weak": []},
    ])  # fmt: skip
    assert gull.text == "Peck (Damage: 10)\nFlip a coin for it.\nDive (Damage: 20)"
    assert (dict(gull.fields), hag.title) == ({"HP": "30", "Cost": "1", "Weak": "Fog ×2"}, "Hag")


def test_numbered_text_fields_are_one_text_and_others_have_their_labels():
    record = {"name": "Gull", "cost": 1, "text_2": "Then it lands here.", "text_1": "It flies six inches."}
    found = entries(
        [{**record, "upgrade": "It flies twice as far."}, {**record, "name": "Tern"}, {**record, "name": "Auk"}]
    )
    assert found[0].text == "It flies six inches.\nThen it lands here.\nUpgrade: It flies twice as far."


def test_a_table_of_stats_keeps_two_rows_of_one_name_apart():
    found = entries("unit,name,attacks,ap\nCrew,Pin,1,0\nMarines,Pin,3,0\nMarines,Musket,1,-1\n", "a.csv")
    assert [(card.text, dict(card.fields)["Attacks"]) for card in found] == [
        ("Pin", "1"),
        ("Pin", "3"),
        ("Musket", "1"),
    ]


def test_printings_with_one_text_give_each_value_in_turn():
    printing = {"name": "Gust", "type": "Event", "text": "Move a boat with it."}
    (card,) = entries([{**printing, "pitch": 1, "power": 4}, {**printing, "pitch": 2, "power": 3}])
    assert card.fields == (("Type", "Event"), ("Pitch", "1 / 2"), ("Power", "4 / 3"))


def test_a_card_with_no_name_goes_by_its_type_and_number():
    text = "Type,Number,Name,Cost,Text\nBoat,1,Raft,2,It floats for a turn.\n"
    text += "Cave,7,,1,Gain two coins here.\n,,,,Then lose one.\n"
    assert [(card.title, card.text) for card in entries(text, "a.csv")][1:] == [
        ("Cave 7", "Gain two coins here.\nThen lose one.")
    ]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("It takes {@damage 2d6} and is {@condition soaked|TDB}.", "It takes 2d6 and is soaked."),
        ("See {@spell fog bolt|TDB|that bolt} {@b and {@i run}}.", "See that bolt and run."),
        ("Each [[Pirate]] and [[card:7|Salt Hag]] flees.", "Each Pirate and Salt Hag flees."),
        ("It guards {Drowned Bell} for {W} or {2/U}.", "It guards Drowned Bell for {W} or {2/U}."),
        ("Pay {tap} and {2} to row.", "Pay {tap} and {2} to row."),
        (r"It is \textbf{not} ``free'' at 50\%.", "It is not “free” at 50%."),
        ("It is [b]swift[/b] and <color=#f00>red</color>.", "It is swift and red."),
        ("It gains <link=a><style=Word>Fury</style></link> <sprite name=Fire>.", "It gains Fury [Fire]."),
        ("It is *very* slow, and rolls 2*3 or 4*5.", "It is very slow, and rolls 2*3 or 4*5."),
        ("{{oar.png|Row}}: it gains :td_might_2: at 10:30:15.", "[Row]: it gains [td might 2] at 10:30:15."),
        ("It docks.<n>It sails <n> times.", "It docks.\nIt sails <n> times."),
        (r"It docks.\nIt sails.", "It docks.\nIt sails."),
    ],
)
def test_tags_become_their_words(written, shown):
    assert entries([{"name": "Gull", "cost": 1, "text": written}])[0].text == shown


@pytest.mark.parametrize("code", ["{}/204 EN 4", "TD!-sd1-{:03}-R+", "TD {}"])
def test_a_name_that_many_cards_share_beats_a_code(code):
    records = [card | {"zq": code.format(at), "zw": NAMES[at // 3]} for at, card in enumerate(cards())]
    found = outcomes(records)
    assert (found["zq"], found["zw"]) == ("code", "name")


def test_a_name_beats_the_key_of_a_map():
    translated = {card["zw"]: {"name": card["zw"][::-1].title(), "text": card["zt"]} for card in cards()}
    assert outcomes(translated)["name"] == "name"


def test_a_first_face_with_the_cards_name_is_the_card():
    def face(name):
        return {"title": name, "type": "Crew", "ability": f"When {name} docks, you may draw a card."}

    listed = [{"name": name, "cost": at % 3, "sides": [face(name)]} for at, name in enumerate(NAMES)]
    listed[0]["sides"].append(face("Wreck"))
    two_faced, plain, *_ = entries(listed)
    assert plain.text == f"When {NAMES[1]} docks, you may draw a card."
    assert {block.card.type for block in interpreted("a.json", json.dumps(listed)).blocks if block.card} == {"Crew"}
    assert two_faced.text.splitlines()[1:] == ["Wreck (Type: Crew)", "When Wreck docks, you may draw a card."]


def test_cards_listed_by_name_and_code_are_not_fields():
    others = [{"code": f"TD-{at}", "name": NAMES[at // 2]} for at in range(8)]
    found = outcomes([card | {"related": others} for card in cards()])
    assert NAMES[0] not in found
    assert found["related/name"] == "name"


def test_an_article_in_a_cell_is_doubted():
    article = "".join(f"## {name}\n\nIt now costs one coin less to play.\n\n" for name in NAMES[:5])
    listed = [{"title": f"{season} errata", "kind": "errata", "content": article} for season in ("Spring", "Winter")]
    (doubt,) = interpreted("a.json", json.dumps(listed)).doubts
    assert doubt.is_serious
    assert "whole articles" in doubt.reason


@pytest.mark.parametrize(
    ("dates", "role", "days"),
    [
        (["16/06/2023", "04/10/2014"], None, ["2023-06-16", "2014-10-04"]),
        (["06/16/2023", "04/10/2014"], None, ["2023-06-16", "2014-04-10"]),
        (["06/16/2023", "16/06/2023", "04/10/2014"], None, ["2023-06-16", "2023-06-16", None]),
        (["04/10/2014"], None, [None]),
        (["04/10/2014"], "month-first date", ["2014-04-10"]),
        (["45093", "45128.5"], None, ["2023-06-16", "2023-07-21"]),
        (["20230616", "1686916800"], None, ["2023-06-16", "2023-06-16"]),
    ],
)
def test_a_column_of_dates_is_read_one_way(dates, role, days):
    text = "Card,Date,Ruling\n" + "".join(f"Raft,{date},It floats {at} turns.\n" for at, date in enumerate(dates))
    assert [entry.date for entry in entries(text, "a.csv", role and {"Date": role})] == days


def test_the_latest_date_among_its_references_is_a_rulings_date():
    (entry,) = entries({"17|Raft": ["It floats at night. [ADA 20081105] [BO 20181110-2]"]})
    assert (entry.text, entry.date, entry.citation) == (
        "It floats at night.",
        "2018-11-10",
        "ADA 20081105 · BO 20181110-2",
    )


def test_a_cell_of_bullets_is_a_ruling_for_each_with_its_sub_items():
    cell = "- It floats.\n  - Unless it is **full**.\n- Q: Does it sink? A: No.\n- It docks."
    found = entries([{"card": "Raft", "text": cell}])
    assert [(e.headings[-1].name, e.text) for e in found] == [
        ("Raft", "It floats.\n◦ Unless it is full."),
        ("Raft", "Does it sink?\nNo."),
        ("Raft", "It docks."),
    ]


def test_yaml_aliases_and_xml_entities_are_read_and_comments_are_not():
    text = "# Ask Ada.\n- &raft {name: Raft, cost: 1, text: It floats for a turn.}\n- {<<: *raft, name: 'No'}\n"
    assert [(card.title, card.text) for card in entries(text, "a.yml")][1] == ("No", "It floats for a turn.")
    card = "<card name='{}' cost='1'><text>&f; for <b>one</b> <icon kind='turn'/>.</text></card>"
    page = f"<!DOCTYPE s [<!ENTITY f 'It floats'>]><s><!-- Ask Ada. -->{card.format('Raft')}{card.format('Punt')}</s>"
    assert entries(page, "a.xml")[0].text == "It floats for one [turn]."
    for name, content in (("a.yml", text), ("a.xml", page)):
        assert [block.left_out for block in read(name, content.encode()) if "Ada" in block.text] == ["comment"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.yaml", b"a: [1,\nb: 2\n}", "line 3 is not valid YAML"),
        ("a.yaml", b"a: &a [*a]", "stands for nothing"),
        ("a.xml", b"<cards><card name='Raft'", "cut short"),
        ("a.xml", b"<!DOCTYPE a [<!ENTITY b SYSTEM 'other.txt'>]><a>&b;</a>", "not valid XML"),
        ("a.json.gz", gzipped(b"[]" * 500)[:20], "cut short"),
        ("a.gz", gzipped(gzipped(b"[]")), "packed twice"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(KbError, match=cause):
        read(name, content)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda record: record.update(zt=record["zt"] + " {%icon oar%}"), "markup that can't be read"),
        (lambda record: record.update(zw="" if record["zq"] < "TD-030" else record["zw"], zu=""), "have no name"),
    ],
)
def test_a_list_that_may_be_misread_needs_a_look(change, reason):
    records = cards()
    assert not any(doubt.is_serious for doubt in interpreted("a.json", json.dumps(records)).doubts)
    for record in records:
        change(record)
    assert any(reason in d.reason and d.is_serious for d in interpreted("a.json", json.dumps(records)).doubts)
