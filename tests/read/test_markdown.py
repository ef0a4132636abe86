"""Markdown is read as a viewer shows it, and every line keeps its number."""

import pytest

from tests.read.seen import blocks, left_out, rows, texts, visible


@pytest.mark.parametrize(
    "text",
    [
        "No.\n\n<!-- Ask Ada. -->",
        "No. <!-- Ask\n\nAda. -->",
        "No.\n\n  <!-- Ask Ada. -->",
        "No.{>>Ask Ada.<<}",
        "No.\n\n[//]: # (Ask Ada.)",
        "No.[\\[a\\]](#cmnt1)\n\n[\\[a\\]](#cmnt_ref1)Ask\n\nAda.",
        "No.[a]\n\n[a]Ask\nAda.\n",
    ],
)
def test_a_comment_is_left_out(text):
    assert (texts("faq.md", text), left_out("faq.md", text)) == (["No."], [("comment", "Ask Ada.")])


@pytest.mark.parametrize("text", ["Pick one.\n[a]Row\n[b]Sail", "See [a].\n[a] A footnote.", "[Note]: http://x.test"])
def test_what_only_looks_like_a_comment_or_a_definition_is_text(text):
    assert texts("faq.md", text) == text.split("\n")


@pytest.mark.parametrize(("opening", "closing"), [("<div hidden>", "</div>"), ("<del>", "</del>")])
def test_a_tag_may_hide_many_paragraphs(opening, closing):
    table = "<table><tr><td>Raft</td><td>2</td></tr></table>"
    text = f"One.\n\n{opening}\n\n## Drafts\n\n- Two.\n\n```\nThree.\n```\n\n{table}\n\n{closing}\n\nFour."
    assert [(block.line, block.text) for block in visible("faq.md", text)] == [(1, "One."), (17, "Four.")]
    assert [(block.line, block.text) for block in blocks("faq.md", text) if block.left_out] == [
        (5, "Drafts"),
        (7, "Two."),
        (10, "Three."),
        (13, "Raft\t2"),
    ]


def test_anchors_pictures_and_scripts_are_no_text():
    text = """## Tolls {#tolls}

Pay 1 ![coin][image2] at [the gate][1].![][image1]

<script>
if (1 < 2) pay()
</script>

[image1]: <data:image/png;base64,AAAA>
[image2]: <data:image/png;base64,BBBB>
[1]: https://example.test/gate
"""
    assert texts("faq.md", text) == ["Tolls", "Pay 1 [coin] at the gate."]


def test_cells_keep_their_columns():
    text = "| | Speed | Note |\n|-|-|-|\n| Ferry | ~~4~~ | Slow.<br>Safe\ttoo. |\n| Raft | 2 |\n"
    assert rows("faq.md", text) == [["", "Speed", "Note"], ["Ferry", "", "Slow. Safe too."], ["Raft", "2", ""]]
    assert left_out("faq.md", text) == [("struck-out text", "4")]


def test_an_html_tables_rows_keep_their_lines():
    text = (
        "Tolls\n\n<table>\n<tr><td>**Ferry**</td>\n<td>2</td></tr>\n<tr><td>Raft</td><td>1</td></tr>\n</table>\n\nEnd"
    )
    assert [(block.line, block.end_line, block.text) for block in visible("faq.md", text)] == [
        (1, 1, "Tolls"),
        (3, 5, "Ferry\t2"),
        (6, 7, "Raft\t1"),
        (9, 9, "End"),
    ]
