"""A doubtful reading is reported wherever a volunteer meets it, and a game's kinds of subject are its own."""

import pytest

from tests.driver import faq, words_of

SOUND = faq(("May a raft be towed?", "Yes, slowly."), ("May it be sunk?", "No."), heading="Rafts")
SWALLOWED = (
    "Q: May a raft be towed?\n\nA: Yes, slowly.\n\nQ: May it be sunk?\n\nQ: May it burn?\n\nA: No.\n\nQ: And float?"
)
HYMNS = "## Shanties\n\n### Haul Away\n\nIt speeds the oars.\n\n### Low Tide\n\nIt slows a boat."


@pytest.mark.parametrize(("text", "grade"), [(SOUND, "good"), (SWALLOWED, "needs a look")])
def test_check_and_the_build_give_the_grade(library, text, grade):
    assert f"Reading: {grade}" in words_of(library.ok("check", library.file(text)).stdout)
    library.add(text)
    assert grade in words_of(library.ok("build").stdout)


def test_a_pack_gives_a_game_a_kind_that_another_game_lacks(library):
    library.drop("tide/pack.yml", "format: 1\nkinds: {hymn: {name: Hymns, headings: [Shanties]}}")
    library.add(HYMNS)
    library.add(HYMNS.replace("Shanties", "At sea"), game="lake")
    kinds = {(entry["game"], entry["subject"]["kind"]) for entry in library.build()}
    assert kinds == {("tide", "hymn"), ("lake", "topic")}
