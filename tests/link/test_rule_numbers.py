"""A cited number leads to its rule."""

import json


def rules(*texts):
    return "\n\n".join(f"3.1.{number}. {text}" for number, text in enumerate(texts, 1))


def test_a_number_leads_to_its_rule_or_section_from_any_document(harbour):
    def seen(words):
        numbers = {entry["id"]: entry["number"] for entry in harbour.entries()}
        return [numbers[target] for target in harbour.entry(words)["see"]]

    assert (seen("Towing costs"), seen("towed off"), seen("speed up"), seen("still guides")) == (
        ["1.2.2b"],
        ["2.1.1"],
        ["1.2.1"],
        ["2.1.1a"],
    )


def test_a_decimal_is_no_rule(library):
    library.add(
        "1.4. A mule is slow.\n\n1.5. An ox is slower.\n\n1.6. A horse moves 1.5 times as far, unlike rule 1.4."
    )
    mule, _, horse = library.build()
    assert horse["see"] == [mule["id"]]


def test_a_ruling_from_before_a_renumbering_is_not_linked(library):
    kept = ["A ship has a crew of three.", "A ship sinks when it is holed twice.", "A raft never sinks in calm water."]
    library.add(rules(*kept), "1", "--date", "2024-01-01", title="Rules")
    library.add(
        rules(kept[0], "A captain may abandon a burning galley.", *kept[1:]), "2", "--date", "2025-01-01", title="Rules"
    )
    rows = [{"ruling": f"In {year}, see rules 3.1.1 and 3.1.2.", "date": f"{year}-06-01"} for year in (2024, 2025)]
    library.ok(
        "add", library.file(json.dumps(rows), "rulings.json"), "--game", "tide", "--edition", "1", "--title", "Calls"
    )
    library.build()
    crew, captain = (library.entry(words, version="2")["id"] for words in ("crew", "captain"))
    assert (library.entry("In 2024")["see"], library.entry("In 2025")["see"]) == ([crew], [crew, captain])


def test_a_rule_keeps_its_link_when_it_gains_a_sub_rule(library):
    first = rules("A ship has a crew.", "A ship sinks when holed.", "A raft floats.")
    library.add(first, "1")
    library.add(
        first.replace("holed.", "holed.\n\na. Unless its carpenter, who must be aboard, plugs the hole in time."), "2"
    )
    library.build()
    assert library.entry("sinks", version="1")["id"] == library.entry("sinks", version="2")["id"]
