"""Each case in fixtures/parse/ is a title after "===", a document, "-->", and the entries that it should give."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.parse import parse
from kb.read import read
from kb.text.normalise import words

CASES = [
    pytest.param(document, expected, id=title)
    for path in sorted(Path(__file__).parents[1].glob("fixtures/parse/*.txt"))
    for title, document, expected in re.findall(
        r"=== (.*)\n((?s:.*?))-->\n((?s:.*?))(?=\n=== |\Z)", path.read_text("utf-8")
    )
]


def describe(document):
    parsed, lines = parse(read("case.md", document.encode())), []
    for e in parsed.entries:
        subjects = "; ".join(f"{n.kind} {n.name}" + "".join(f" of {owner}" for owner in n.owners) for n in e.named)
        title = e.title if e.kind in ("index", "term") else None
        facts = [" > ".join(h.name for h in e.headings), subjects, title, e.verdict, e.operation, e.citation]
        facts += [e.pages and f"pages {list(e.pages)}", e.old_wording and f"was {e.old_wording!r}"]
        facts += [e.new_wording and f"now {e.new_wording!r}"]
        lines.append(" | ".join([f"{e.kind} {e.line}-{e.end_line}", *filter(None, facts)]))
        roles = {"question": "Q ", "answer": "A ", "body": ""}
        lines += [f"    {roles[p.role]}{p.marker + ' ' if p.marker else ''}{p.content.text}" for p in e.paragraphs]
    lines += [f"skipped {s.line}-{s.end_line}: {s.rule}" for s in parsed.skips if s.rule not in ("heading", "markup")]
    return "\n".join([*lines, *(f"doubt at {doubt.line}: {doubt.reason}" for doubt in parsed.doubts), ""])


@pytest.mark.parametrize(("document", "expected"), CASES)
def test_fixture(document, expected):
    assert describe(document) == expected


PIECES = [
    "", "", "", "## Spells", "### Wall of", "#### FAQ", "**Bold {}**", "*Italic {}*", "{}", "1. Title {}",
    "IV. CHAPTER {}", "**Q:** Is {} allowed?", "Q: Why {}? A: Because {}.", "**Thorn Q:**", "A: Yes, {}.", "R :",
    "- item {}", "• {} • {}", "and then {} goes to the", "Name {}: Runs in.", "PG. 4, ADD :", "PG. 5, {}",
    "Replace entirety with:", "|", "---", "```", "a\t{}", "| {} | b |", "|---|---|", "> quoted {}", "    indented {}",
    "Index", "Term {}, 4-5 Other, 6", "MV = Move", "Source: {}", "100.1a Rule {} holds.", "Glossary", "<b>{}</b>",
    "[link]({}", "### Ambush If", "$a \\ {}$",
    "> " * 30 + "{}",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=30))
def test_no_line_is_lost(pieces):
    """Each line is in an entry or skipped by a named rule, and an entry has the words of its lines."""
    lines = ["Opening words.", *(piece.replace("{}", f"Word{number}x") for number, piece in enumerate(pieces, 2))]
    parsed = parse(read("random.md", "\n".join(lines).encode()))
    skipped = {number for skip in parsed.skips for number in range(skip.line, skip.end_line + 1)}
    for number, line in enumerate(lines, 1):
        holding = [entry for entry in parsed.entries if entry.line <= number <= entry.end_line]
        assert holding or number in skipped or not line
        if f"Word{number}x" in line and number not in skipped:
            kept = " ".join(f"{e.text} {e.citation} {' '.join(h.printed for h in e.headings)}" for e in holding)
            assert f"word{number}x" in words(kept)
