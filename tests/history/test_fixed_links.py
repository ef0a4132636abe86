"""Links through an editor's fixes, and through the versions that follow them."""

import pytest

import kb
from tests.driver import faq
from tests.volunteer import Volunteer

PAGE = "/edit/library/tide/faq-1/reading"
SEAL = "This crate is missing a wax seal."
CRATES = f"""# Tidewater FAQ

## Cargo

**Crate 11** - Every barge must lift it with a winch.

**Crate 12** - **Amber Chest** - {SEAL}

**Crate 13** - The gulls may not land on it while it floats.

**Crate 14** - A skiff can tow it only with the current.

**Crate 15** - {SEAL}
"""
OARS, BAIL = ("Do oars float when a boat sinks?", "Yes."), ("Who must bail out the boat first?", "The lowest.")
STORM = ("And what if a storm has broken them?", "Then they sink at once.")


@pytest.fixture
def volunteer(library):
    return Volunteer(library, library.sources)


def shown(library, link):
    page = library.ruling(link)
    return page["status"], page["text"]


def test_a_fix_for_every_run_in_name_leaves_each_name_on_its_ruling(library, volunteer):
    volunteer.add(CRATES.replace("## Cargo", "## Trade\n\n### Tolls\n\nNone are paid.\n\n### Cargo"))
    before = [(entry["id"], entry["section"][-1], entry["text"]) for entry in library.current()]
    assert volunteer.fix("#Crate 11", "level", PAGE, level="2", same_style="on").status_code == 200
    assert [(entry["id"], entry["section"][-1], entry["text"]) for entry in library.current()] == before
    assert "Amber Chest" in library.search("Crate 12")["results"][0]["text"]


def test_a_ruling_that_was_given_another_kind_keeps_its_link_when_it_grows(library, volunteer):
    volunteer.add(CRATES)
    link = library.entry("gulls")["id"]
    volunteer.fix("gulls", "kind", PAGE, kind="erratum")
    more = "Nor may any bird, whatever its size. Fish pass beneath as usual, and a net that is cast there is lost."
    volunteer.add(CRATES.replace("floats.", f"floats. {more}"), "replace:faq-1", version="2")
    assert shown(library, link) == ("current", f"The gulls may not land on it while it floats. {more}")


@pytest.mark.parametrize("in_the_next_version", [False, True])
def test_after_a_split_the_first_part_keeps_the_link_however_short(library, volunteer, in_the_next_version):
    first, second = "See the notice board.", "A pier is cover for " + ", ".join(f"boats of {n} oars" for n in range(20))
    text = f"## Piers\n\n{first}\n\n{second}.\n"
    volunteer.add(text)
    link = library.entry(first)["id"]
    if in_the_next_version:
        volunteer.prepare(f"{text}\n## Nets\n\nThey rot.\n", "replace:faq-1", version="2")
        volunteer.fix("notice", "split", paragraph="1")
        volunteer.publish()
    else:
        volunteer.fix("notice", "split", PAGE, paragraph="1")
    assert shown(library, link) == ("current", first)


def test_the_same_sentence_under_another_number_is_another_ruling(library, volunteer):
    volunteer.add(CRATES)
    link = library.current()[-1]["id"]
    volunteer.add(CRATES.replace("Crate 15", "Crate 57"), "replace:faq-1", version="2")
    assert (library.ruling(link)["status"], library.ruling(link)["title"]) == ("withdrawn", "Crate 15")


def test_words_that_a_fix_takes_away_leave_their_link_its_own_text(library):
    library.add(CRATES)
    library.add(
        f"## Cargo\n\nStow it low.\n\n## Cove\n\n{SEAL}\n\n## Reef\n\n{SEAL}\n\n## Bay\n\nIt is calm.", title="Notes"
    )
    link = next(entry["id"] for entry in library.build() if entry["section"] == ["Cove"])
    skip = "{kind: skip, old: This crate, under: Cove, reason: A stray line.}"
    library.drop("tide/pack.yml", f"format: 2\ndocuments: {{notes-1: {{corrections: {{a: {skip}}}}}}}")
    library.build()
    for address in (link, f"{link}@1"):
        assert (*shown(library, address), library.ruling(address)["section"]) == ("withdrawn", SEAL, ["Cove"])


def test_a_joined_ruling_that_the_publisher_drops_is_withdrawn(library, volunteer):
    volunteer.add(faq(OARS, STORM, BAIL))
    link = library.entry("storm")["id"]
    volunteer.fix("storm", "join", PAGE)
    volunteer.add(faq(OARS, BAIL), "replace:faq-1", version="2")
    assert shown(library, link) == shown(library, f"{link}@1") == ("withdrawn", "\n".join(STORM))


def test_a_ruling_that_is_joined_in_a_later_version_leads_there_unless_the_earlier_counts(library, volunteer):
    volunteer.add(faq(OARS, STORM, BAIL), date="2026-01-01")
    oars, link = library.entry("oars")["id"], library.entry("storm")["id"]
    volunteer.add(faq(OARS, STORM, (BAIL[0], "All.")), "replace:faq-1", version="2", date="2026-06-01")
    volunteer.fix("storm", "join", PAGE)
    assert library.ruling(link)["id"] == kb.Rulings(library.db).ruling(link)["id"] == oars
    assert library.get(f"/r/{link}.json", as_of="2026-03-01").json()["question"] == STORM[0]
    assert shown(library, f"{link}@1") == ("superseded", "\n".join(STORM))
    library.ok("site", library.root / "www")
    assert oars in (library.root / "www/r" / link / "index.html").read_text()
    assert f'"id":"{link}"' in (library.root / f"www/r/{link}@1.json").read_text()[:60]
