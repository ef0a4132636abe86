"""Quotes and previews, for pasting a ruling into a forum."""

import re
from html import unescape

import pytest
from markdown_it import MarkdownIt

from kb.web.hosting.server import site
from tests.driver import faq, words_of

AWKWARD = 'Roll 2*D6 if STR <5 (see p. 8) [b] 4" _x_ @everyone'


@pytest.fixture(scope="module")
def quotes(lanternfall):
    return lanternfall.get(f"/r/{lanternfall.entry('May it target')['id']}.json").json()["quotes"]


def test_every_quote_says_what_it_is_and_carries_its_erratum(quotes):
    for quote in quotes.values():
        assert all(
            part in quote
            for part in (
                "Lanternfall 1",
                "Lanternfall FAQ",
                "1 March 2020",
                "Machine-translated",
                "/r/lanternfall-mend-",
                "three embers",
            )
        )
    assert AWKWARD in quotes["text"]


@pytest.mark.parametrize("target", ["markdown", "discord"])
def test_markdown_shows_the_words_as_they_are(quotes, target):
    html = MarkdownIt().render(quotes[target])
    assert AWKWARD in words_of(html).replace("\u200b", "")
    assert not re.search("<em>|<script|@everyone", html)


@pytest.mark.parametrize(("target", "tag"), [("bbcode", "quote"), ("bgg", "q")])
def test_forum_markup_has_no_live_tag_or_smiley(quotes, target, tag):
    assert quotes[target].startswith(f'[{tag}="Lanternfall 1')
    assert not re.search(r"\[b\]|8\)", quotes[target])
    assert "<" not in quotes["bgg"]
    assert AWKWARD in quotes[target].replace("\u200b", "").replace("＜", "<")


def preview(library, path):
    return {
        name: unescape(value)
        for name, value in re.findall(r'property="og:(\w+)" content="([^"]*)"', library.get(path).text)
    }


def test_a_preview_cuts_the_question_and_never_the_answer(library):
    answer = "Yes, unless the ferry is " + "very " * 20 + "full."
    library.add(
        faq(
            ("May a " + "très " * 80 + "big goat ride?", answer),
            ("And a cow?", "Yes, " + "slowly, " * 300 + "unless it rains."),
        ),
        "1",
        "--date",
        "2021-02-03",
    )
    goat, cow = library.build()
    short, long = preview(library, f"/r/{goat['id']}"), preview(library, f"/r/{cow['id']}")
    assert len(short["title"].encode()) <= 70
    assert len(short["description"].encode()) <= 250
    assert short["description"].endswith(f"… A: {answer} (Tide 1, 3 February 2021)")
    assert "Yes" not in long["description"]
    discord = library.get(f"/r/{cow['id']}.json").json()["quotes"]["discord"]
    assert "Too long for Discord" in discord
    assert "slowly" not in discord


def test_subjects_and_diff_rows_have_previews(lanternfall):
    assert "help a swimmer? A: Yes." in preview(lanternfall, "/s/lanternfall-skill-haste")["description"]
    row = preview(lanternfall, f"/diff/lanternfall/1...2/{lanternfall.entry('phase ends')['id']}")
    assert row["description"].startswith("Our summary: He leaves when the phase ends")
    assert "see erratum" in preview(lanternfall, f"/r/{lanternfall.entry('cost to cast')['id']}")["description"]


def test_links_use_the_public_address(library):
    library.add(faq(("Do oars float?", "Yes.")))
    path = f"/r/{library.build()[0]['id']}"
    assert "works only on this computer" in library.page(path)
    library.datasette = site(library.db, "https://rulings.example.org/")
    assert preview(library, path)["url"] == f"https://rulings.example.org{path}"
    assert "works only on this computer" not in library.page(path)
