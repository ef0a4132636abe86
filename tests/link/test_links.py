"""Mentions, errata and pointers."""

import pytest

from kb.link.find import Finder
from kb.link.resolve import Cases, MentionResolver
from kb.model import Subject
from kb.model.kinds import default_kinds
from tests.driver import faq


def subject(kind, name, *also, words=()):
    return Subject(f"{kind} {name}", "tide", kind, name, also, words)


SUBJECTS = [
    subject("skill", "Fierce", "Relentless"),
    subject("skill", "Fear"),
    subject("skill", "Just"),
    subject("skill", "Giant"),
    subject("skill", "Haste"),
    subject("spell", "Haste"),
    subject("skill", "Venom/X"),
    subject("skill", "Mercenary"),
    subject("skill", "Hawk's eye"),
    subject("skill", "Counter-attack"),
    subject("spell", "Thorns"),
    subject("spell", "Wall of Thorns"),
    subject("spell", "Raise Stone"),
    subject("spell", "Stone Wall"),
    subject("artefact", "Lantern"),
    subject("equipment", "R.A.M."),
    subject("fighter", "Éloi"),
    subject("topic", "Dodging", words=("dodge",)),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A fearless man starts a fierce debate, just for fun.", []),
        ("Just roll. Fear nothing.", []),
        ("He is Relentless, and causes Fear.", [("Relentless", "skill Fierce"), ("Fear", "skill Fear")]),
        ('It has the "just" skill.', [("just", "skill Just")]),
        ("Venom/2 is deadly.", [("Venom", "skill Venom/X")]),
        (
            "Two Mercenaries make counterattacks with Counter Attacks.",
            [("Mercenaries", "skill Mercenary"), ("Counter Attacks", "skill Counter-attack")],
        ),
        (
            "With Hawk’s eye he sees Eloi's RAM.",
            [("Hawk’s eye", "skill Hawk's eye"), ("Eloi", "fighter Éloi"), ("RAM", "equipment R.A.M.")],
        ),
        ("He casts Wall of Thorns.", [("Wall of Thorns", "spell Wall of Thorns")]),
        ("He may Raise Stone Walls.", [("Stone Walls", "spell Stone Wall")]),
        ("Behind the Wall, of Thorns we know nothing.", [("Thorns", "spell Thorns")]),
        ("He uses Haste.", []),
        ('The "Haste" spell and the Haste Skill.', [("Haste", "spell Haste"), ("Haste", "skill Haste")]),
        ('He casts the "Fierce" spell.', []),
        ("He holds the Lantern of Korr, and a Lantern Pole.", []),
        ("A tower is of Very Giant Size.", []),
        ("He may dodge.", [("dodge", "topic Dodging")]),
    ],
)
def test_mentions(text, expected):
    resolved = MentionResolver(Cases.of([text]), default_kinds()).resolve(
        text, Finder(SUBJECTS).find(text), entry_subjects=()
    )
    assert [(text[mention.start : mention.end], found.id) for mention, found in resolved] == expected


def test_an_entrys_own_subject_settles_a_shared_name():
    resolved = MentionResolver(Cases.of([]), default_kinds()).resolve(
        "He uses Haste.", Finder(SUBJECTS).find("He uses Haste."), entry_subjects=["spell Haste"]
    )
    assert [found.id for _, found in resolved] == ["spell Haste"]


def test_a_ruling_that_names_two_skills_is_on_both_pages_and_is_one_hit(lanternfall):
    entry = lanternfall.entry("May it target")
    assert entry["links"] == [
        {"text": "Hawk's eye", "subject": "lanternfall-skill-hawks-eye"},
        {"text": "Relentless", "subject": "lanternfall-skill-dogged"},
    ]
    for link in entry["links"]:
        assert entry["id"] in [
            other["id"] for other in lanternfall.get(f"/s/{link['subject']}.json").json()["mentions"]
        ]
    assert [hit["id"] for hit in lanternfall.search("hawk's eye dogged")["results"]].count(entry["id"]) == 1


def test_a_pack_can_force_or_forbid_one_link(library):
    library.drop(
        "tide/faq.md",
        faq(("Is Ambush a good name for a mule?", "No, call it the trap."), ("May I use Ambush twice?", "No.")),
    )
    library.drop(
        "tide/pack.yml",
        """
format: 1
subjects: {skill: {ambush: {name: Ambush}}}
documents: {faq: {corrections: {
  a: {kind: unlink, old: Is Ambush, reason: A mule.},
  b: {kind: link, old: the trap, new: skill/ambush, reason: Meant.}}}}
""",
    )
    assert [[link["text"] for link in entry["links"]] for entry in library.build()] == [["the trap"], ["Ambush"]]


def test_an_erratum_travels_with_the_rulings_of_its_own_edition(lanternfall):
    cost, erratum = lanternfall.entry("cost to cast"), lanternfall.entry("three embers")
    assert (cost["status"], cost["see"]) == ("amended", [erratum["id"]])
    assert cost["id"] in erratum["see"]
    assert "three embers" in lanternfall.page(f"/r/{cost['id']}")
    assert "three embers" in lanternfall.page("/search", q="mend cost to cast", game="lanternfall", kind="question")
    assert lanternfall.entry("round ends")["status"] == "current"


def test_pointers_lead_to_their_targets(library):
    library.drop(
        "tide/faq.md",
        """## I. MOVES\n\n## 1. Jumps\n
### Long jump\n\nRun first.\n\n### High jump\n\nClimb first.\n
### Both\n\nGo up as in the previous section. A long jump is made as described above (see Nil).""",
    )
    long, high, both = library.build()
    assert both["see"] == [high["id"], long["id"]]


def test_a_page_reference_leads_to_all_that_is_known_of_that_page(lanternfall):
    assert 'href="/p/lanternfall/2/31"' in lanternfall.get(f"/r/{lanternfall.entry('phase ends')['id']}").text
    assert [entry["kind"] for entry in lanternfall.get("/p/lanternfall/2/31.json").json()["entries"]] == [
        "erratum",
        "index",
    ]
    # Page 14 of one edition's book is not page 14 of another's.
    assert [entry["kind"] for entry in lanternfall.get("/p/lanternfall/1/14.json").json()["entries"]] == [
        "clarification"
    ]


def test_an_abbreviation_explains_itself(lanternfall):
    assert '<abbr title="Nerve Test">NT</abbr>' in lanternfall.get(f"/r/{lanternfall.entry('shouted')['id']}").text


def test_an_erratum_on_one_item_leaves_the_other_items_alone(library):
    items = faq(("Does item 4 stack?", "No."), ("Is item 41 heavy?", "Yes."))
    erratum = '**Item 4, First Printing Errata**\n\nReplace "hand" with "belt".\n\n'
    library.drop("tide/faq.md", f"**1.0 Boats**\n\n{faq(('Do oars float?', 'Yes.'))}**2.0 Items**\n\n{items}{erratum}")
    assert [entry["question"] for entry in library.build() if entry["status"] == "amended"] == ["Does item 4 stack?"]
