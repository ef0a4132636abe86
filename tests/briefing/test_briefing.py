"""A briefing for two armies."""

import pytest

DOGGED, EYE, HORN = "lanternfall-skill-dogged", "lanternfall-skill-hawks-eye", "lanternfall-artefact-brass-horn"


def briefing(library, edition="2", **armies):
    return library.get("/briefing.json", game="lanternfall", edition=edition, **armies).json()


@pytest.mark.parametrize(
    ("line", "recognised", "unrecognised"),
    [
        ("2 x Ferrymen (Relentless/2, hawks eye) - 45 pts", [DOGGED, EYE], ["Ferrymen"]),
        ("Acharné; Brass Horn", [HORN, DOGGED], []),
        ("Stuborn", ["lanternfall-skill-stubborn"], []),
        ("Axe of the Dogged", [DOGGED], ["Axe of the Dogged"]),
        ("Haste", ["lanternfall-skill-haste", "lanternfall-spell-haste"], []),
        ("Haste (spell)", ["lanternfall-spell-haste"], []),
        ("Total: 300 points", [], []),
    ],
)
def test_a_list_is_read_and_what_is_left_over_is_listed(club, line, recognised, unrecognised):
    army = briefing(club, a_list=line)["a"]
    assert (sorted(army["recognised"]), army["unrecognised"]) == (recognised, unrecognised)


def test_it_gives_each_items_errata_first_and_the_rulings_where_the_sides_meet(club):
    made = briefing(club, a=DOGGED, b=[EYE, "Oda the Loud"])
    assert [item["name"] for item in made["items"]] == ["Dogged", "Hawk's eye", "Oda the Loud", "Brass Horn"]
    assert [(r["kind"], r["standing"]) for r in made["items"][0]["rulings"][:2]] == [
        ("erratum", "in-force"),
        ("clarification", "changed"),
    ]
    assert {r["id"] for r in made["meetings"]} == {
        club.entry(words)["id"] for words in ("Walls block", "May it target")
    }
    assert briefing(club, a=[DOGGED, EYE], b=HORN)["meetings"] == []
    assert {r["edition"] for item in briefing(club, "1", a=DOGGED)["items"] for r in item["rulings"]} == {"1"}


def test_general_changes_are_those_about_no_one_item(library):
    library.add(
        "## Errata\n\n### Rowing (p. 4)\n\nReplace “two” with “three”.\n\n## Skills\n\n### Bold\n\nQ: Why?\n\nA: So.\n"
    )
    library.build()
    made = library.get("/briefing.json", a="Bold").json()
    assert [entry["subject"]["name"] for entry in made["general"]] == ["Rowing"]


def test_a_pasted_list_is_confirmed_first_and_a_briefing_is_never_an_all_clear(club):
    def shown(**armies):
        return club.get("/briefing", play="lanternfall/2", **armies).text

    assert 'data-when="read" hidden' in shown(a_list="Ferrymen: Dogged")
    page = shown(a=DOGGED, a_unknown="<b>Ferrymen")
    assert 'data-when="read">' in page
    assert all(part in page for part in ("This is no all-clear", '"a-unchecked">&lt;b&gt;Ferrymen<', 'no-meetings">'))


def test_an_events_house_rulings_open_its_briefing(club):
    assert len(briefing(club, a=DOGGED, event="lanternfall/summer")["house_rulings"]) == 2
    assert "cocked" not in str(briefing(club, a="Stubborn"))


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"a": "x" * 6001}, "at most 6,000 characters"),
        ({"b": ", ".join(f"q{'z' * (n % 9)}{'k' * (n // 9)}" for n in range(101))}, "at most 100 items"),
        ({"a": DOGGED, "edition": "all"}, "needs the edition"),
    ],
)
def test_too_much_or_too_little_is_refused(club, asked, said):
    assert said in briefing(club, **asked)["error"]
