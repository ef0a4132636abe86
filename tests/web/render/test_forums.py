"""Whatever a ruling's lines are, a Markdown quote shows them as text."""

import pytest
from hypothesis import example, given, seed, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from kb.web.render import forums

SIGNS = "= === - --- + * *** _ # -# > >>> ` ``` ~~ ~~~ | :-: : . ) ! \\ &amp; <div> <!-- [a] [a]: (b) 1 12 2026"
PIECES = [*SIGNS.split(), " ", "    ", "\t", "oar", "https://example.org/a_b|c"]
LINES = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
TEXTS = st.lists(LINES, max_size=6).map(lambda lines: "\n".join(["Oars", *lines, "— FAQ"]))
READER = MarkdownIt().enable(["table", "strikethrough"])


def rendered(markdown):
    """The kinds of block, and the words."""
    blocks = READER.parse(markdown)
    inline = [token for block in blocks for token in block.children or ()]
    assert {token.type for token in inline} <= {"text", "hardbreak", "softbreak", "link_open", "link_close"}
    words = "".join(" " if token.type.endswith("break") else token.content for token in inline)
    return {block.tag for block in blocks if block.type != "inline"}, "".join(words.split())


@seed(1)
@settings(max_examples=500, deadline=None)
@given(TEXTS)
@example("Yes.\n===\nSee below.")
@example("Costs\n\n    2 oars\n - a sail\n\n2026. A good year")
def test_no_line_becomes_structure_and_no_word_changes(text):
    assert rendered(forums.markdown(text)) == ({"blockquote", "p"}, "".join(text.split()))
    assert rendered(forums.discord(text)) == ({"p"}, "".join(text.replace("\t", "|").split()))


@pytest.mark.parametrize(
    ("line", "escaped"),
    [
        ("-# small", r"\-\# small"),
        ("  - item", r"\- item"),
        ("2026. Rules", r"2026\. Rules"),
        (":-:", r"\:-:"),
        ("3.5 has 2 = 1 + 1", "3.5 has 2 = 1 + 1"),
    ],
)
def test_what_only_discord_or_github_takes_for_structure_is_escaped_and_no_more(line, escaped):
    assert (forums.markdown(line), forums.discord(line)) == (f"> {escaped}", escaped)
