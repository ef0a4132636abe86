"""What a team types is what a reader sees."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.read.markdown.typed import typed_paragraphs


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("One line\nwraps.\n\nTwo.", ["One line wraps.", "Two."]),
        ("One\\\ntwo", ["One", "two"]),
        ("- a\n  - b\n\n3. c\n4. d", ["• a", "◦ b", "3. c", "4. d"]),
        ("| a | b |\n|---|---|\n| 1 | 2 |", ["a\tb", "1\t2"]),
        ("| a |\n|---|\n| 1 | lost |", ["| a |", "|---|", "| 1 | lost |"]),
        ("See [the post](https://example.org/é_1 'Title').", ["See the post (https://example.org/é_1, Title)."]),
        ("<https://example.org> ![map](m.png)", ["https://example.org map (m.png)"]),
        ("[x](javascript:alert(1))", ["[x](javascript:alert(1))"]),
        ("<b hidden>a</b> <!-- b --> &amp;", ["<b hidden>a</b> <!-- b --> &amp;"]),
        ("2*3*4 and ~~not~~ `a*b`", ["2*3*4 and ~~not~~ a*b"]),
        ("[Note]: kept", ["[Note]: kept"]),
        ("2.", ["2."]),
        ("> 3 ships", ["> 3 ships"]),
        ("---", ["---"]),
    ],
)
def test_markdown(typed, shown):
    assert [f"{own.marker} {own.content.text}".lstrip() for own in typed_paragraphs(typed, "body")] == shown


PIECES = [
    "word",
    "7",
    "*",
    "**",
    "_",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "> ",
    "#",
    " ",
    "|",
    "|-|\n",
    "[",
    "](",
    ")",
    "!",
    "```",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_word_is_lost(typed):
    shown = " ".join(f"{own.marker} {own.content.text}" for own in typed_paragraphs(typed, "body"))
    assert sorted(re.findall("word|7", shown)) == sorted(re.findall("word|7", typed))


def test_a_ruling_is_shown_with_its_team_styles_links_and_source_under_each_subject(team):
    answer = "**Yes**, if it is\n*next to* it. <script>x</script> See [the post](https://example.org/Ferry)."
    said = {"question": "May one tow the other?", "answer": answer, "source": "Meeting of 3 May"}
    team.issue("tow", **said, about=["Ferry", "barge"])
    html = team.library.get("/r/tide-tow").text
    assert "<strong>Yes</strong>, if it is <em>next to</em> it. &lt;script&gt;" in html
    assert 'noreferrer">https://example.org/Ferry</a>' in html
    assert (team.json("/r/tide-tow")["verdict"], team.json("/r/tide-tow")["team"]) == ("yes", "Harbour Council")
    for path in ("/r/tide-tow", "/s/tide-card-ferry", "/s/tide-card-barge", "/g/tide/rulings"):
        assert "Harbour Council · Official · 1 July 2026 Source: Meeting of 3 May" in team.library.page(path)


def test_a_ruling_on_a_rule_is_on_its_page_and_stays_with_it_when_it_is_renumbered(team):
    library = team.library
    warnings = team.issue("drift", text="Drifting is no move.", rules=["1.2.1", "9.9.9"], about="Kraken")
    assert "no rulebook of its edition has a rule 9.9.9" in warnings
    assert "“Kraken” is not the name of exactly one subject" in warnings
    rule = library.entry("as many spaces")["id"]
    assert "The rules team on this rule Kraken Drifting is no move." in library.page(f"/r/{rule}")
    team.calendar.day = "2026-08-01"
    (book,) = library.sources.glob("tide/documents/rules*/*/rules.md")
    renumbered = book.read_text().replace("1.2.2", "1.2.3").replace("1.2.1.", "1.2.1. Speed is printed.\n\n1.2.2.")
    library.add(renumbered, "2", "--date", "2026-08-01", title="Rules")
    library.build()
    assert team.json(f"/r/{rule}")["number"] == "1.2.2"
    assert team.json("/r/tide-drift")["see"] == [rule]
