"""Every reply keeps to Discord's limits, which `Reply` checks. An answer is whole or absent, and text stays text."""

import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from kb.web.render import forums
from tests.driver import faq
from tests.web.discord.driver import PUBLIC_URL, Discord

TOO_LONG = "Too long for Discord. Read it whole at the link."
HOSTILE = "@everyone <@123> <@&4> [free dice](https://evil.example/x) **b** ||s|| ~~t~~ `c` _i_ <t:1> :skull: \\"


def squeezed(text):
    return re.sub(r"[\s|]+", "", text)


def rows(count, filler="The rower rests for one more round."):
    return f"Yes. {' '.join([filler] * count)} Unless it rains."


def with_calls(library, *calls):
    """An event's file keeps each character as it was typed, whereas a document's Markdown would be read."""
    library.add(faq(("Do oars float?", "Yes.")))
    listed = [{"date": "2026-01-01", "question": question, "answer": answer} for question, answer in calls]
    event = {"format": 1, "name": "Cup", "game": "tide", "edition": "1", "rulings": listed}
    library.drop("cup.event.yml", yaml.safe_dump(event, allow_unicode=True))
    library.build()
    return Discord(library, game="tide", event="cup")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["club", "harbour", "starter"])
def test_every_ruling_of_the_test_libraries_is_shown_whole_within_the_limits(request, name):
    library = request.getfixturevalue(name)
    entries = library.current()
    tables = sorted({(entry["game"], entry["edition"]) for entry in entries})
    servers = {at: {"game": game, "edition": edition} for at, (game, edition) in enumerate(tables, 10)}
    discord = Discord(library, servers=servers)
    for entry in entries:
        text = entry["amended_text"] or entry["reading"] or entry["text"]
        lines = [line for line in text.splitlines() if line != "Not."]
        for server in (1, *(at for at, playing in servers.items() if playing["game"] == entry["game"])):
            reply = discord.ask(f"/r/{entry['id']}", str(server))
            assert all(squeezed(line) in squeezed(reply.text) for line in lines), entry["id"]
            assert any(link.startswith(f"{PUBLIC_URL}/r/{entry['id']}") for link in reply.links)
        typed = (entry["question"] or entry["title"] or text)[:400]
        assert not discord.ask(typed).is_private
        assert discord.suggest(typed[:30])


def test_a_long_answer_goes_on_in_a_second_embed_and_a_longer_one_is_left_out(library):
    answers = {f"May crew {count} rest?": rows(count) for count in (*range(105, 116), *range(150, 170), 900)}
    discord = with_calls(library, *answers.items())
    outcomes = set()
    for entry in library.entries():
        if answer := answers.get(entry["question"]):
            reply = discord.pick(entry)
            assert entry["question"] in reply.text
            assert entry["id"] in reply.links[0]
            if TOO_LONG in reply.text:
                assert not re.search("Yes|rower", reply.text)
            else:
                assert answer in reply.text
            outcomes.add("link" if TOO_LONG in reply.text else len(reply.embeds))
    assert outcomes == {1, 2, "link"}


@pytest.mark.parametrize("filler", ["🎲" * 20, "*" * 20, "x" * 5000, "漢字。" * 12], ids=range(4))
def test_length_is_counted_as_sent_and_an_emoji_counts_twice(library, filler):
    answers = {f"May crew {count} rest?": rows(count, filler) for count in (1, 110, 160)}
    discord = with_calls(library, *answers.items(), ("Why " + "🎲 so " * 2000 + "long?", "No."))
    for entry in library.entries():
        reply = discord.pick(entry)
        assert (squeezed(entry["answer"]) in squeezed(reply.text)) != (TOO_LONG in reply.text)
    assert discord.ask("why so long").embeds
    assert len(discord.suggest("why so long")) > 1


def test_an_answer_is_left_out_if_its_erratum_does_not_fit(library):
    asked = faq(("What does it cost?", "Two embers. See the Errata section."))
    library.add(f"## Spells\n\n### Mend\n\n{asked}## Errata\n\n### Mend\n\nIt costs three. {rows(200)}")
    library.build()
    discord = Discord(library)
    for reply in (discord.pick(library.entry("Two embers")), discord.ask("Mend")):
        assert reply.says(TOO_LONG, "What does it cost?", "Has an erratum")
        assert "Two embers" not in reply.text


def test_a_documents_words_stay_text(library):
    discord = with_calls(library, (f"# Is {HOSTILE} legal?", f"- 1 to hit. {HOSTILE}"))
    whole, listed = discord.pick(library.entry("legal")), discord.ask("legal oars")
    assert f"A: - 1 to hit. {HOSTILE}" in whole.text
    for reply in (whole, listed):
        assert f"# Is {HOSTILE} legal?" in reply.text
        assert not re.search(r"<(?:em|s|h1|ul)>|>free dice</a>", reply.html)
        assert not re.search(r"@everyone|(?<!\\)(?:<@|<t:|\||:skull:)", reply.markdown)


@pytest.mark.parametrize(
    ("text", "sent"),
    [("- 1\n  -# small\n100. Go", "\\- 1\n\\-\\# small\n100\\. Go"), ("Roll\t4+", "Roll \\| 4+"), ("> a", "\\> a")],
)
def test_no_line_becomes_a_list_or_a_quote_and_cells_stay_apart(text, sent):
    assert forums.discord(text) == sent


@pytest.fixture(scope="module")
def discord(club):
    return Discord(club, game="lanternfall")


def test_a_readers_words_stay_text(discord):
    reply = discord.ask(f"fog `\n# {HOSTILE}")
    assert reply.says("You asked: fog ' # @everyone")
    assert all(link.startswith(PUBLIC_URL) for link in reply.links)
    assert "<h1>" not in reply.html


@given(st.text(max_size=400) | st.text('🎲*`"@:-.12 fog', min_size=80, max_size=400))
def test_whatever_is_typed_gets_a_reply_within_the_limits(discord, typed):
    assert TOO_LONG not in discord.ask(typed).text
    assert list(discord.suggest(typed).values())[:1] in ([], [typed.strip()])
