"""Remove the comments, scripts and other source lines that a Markdown viewer hides. Every line keeps its number."""

import re
from dataclasses import replace
from string import ascii_lowercase

from markdown_it.common.utils import normalizeReference

from kb.model import Block
from kb.read.left_out import COMMENT, FRONT_MATTER, left_out

# Replaces a removed line. It gives no text and, unlike a blank line, does not end a paragraph.
_FILLER = "<hr>"

_STYLE_SHEET = re.compile(r"<style\b[^<>]*>[^<]*</style>", re.IGNORECASE)
# Here and in _COMMENT, a match stops at the next opening mark, in case its own was never closed.
_CODE = re.compile(
    r"""^<(?P<tag>script|style|template)\b[^<>]*>
        (?: [^<] | <(?!/?(?:script|style|template)\b) )*+
        </(?P=tag)>
      | \A---\n (?P<front>(?:[\w-]+:[^\n]*\n)+) ---$    # front matter""",
    re.MULTILINE | re.VERBOSE,
)
_INPUT = re.compile(r"<input\s[^<>]*>", re.IGNORECASE)
# The keys of front matter that describe a page, or tell a site how to lay it out.
_METADATA = frozenset(
    """title subtitle author authors date updated lastmod version description summary lang language tags categories
    keywords layout permalink slug toc weight order nav_order parent sidebar_position sidebar_label id""".split()
)
_COMMENT = re.compile(
    r"""<!-- (?P<html>(?:(?!<!--|-->).)*+) -->
      | \{>> (?P<critic>(?:(?!\{>>|<<\}).)*+) <<\}                                # CriticMarkup
      | ^\[[^\[\]\n]+\]:[ ]* (?:\#|<>)[ ]* [("'](?P<definition>[^\n]*)[)"'][ ]*$  # [//]: # (a comment)
      # In Markdown that was made from Google Docs' HTML export: a comment, and the link that marks its place.
      | ^\[[\\\[\]a-z]{1,8}\] \(\#cmnt_ref\d+\) (?P<google>[^\n]*(?:\n(?![\[\#])[^\n]*)*+)
      | (?:<sup>|\^)? \[[\\\[\]a-z]{1,8}\] \(\#cmnt\d+\) (?:</sup>|\^)?""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
_LETTERED_COMMENT = re.compile(r"^\[([a-z]{1,2})\](?=[^\s:(\[])", re.MULTILINE)
_LETTERED_MARK = re.compile(r"\[([a-z]{1,2})\]")
_DEFINITION = re.compile(
    r"""^\[(?P<label>[^\[\]\n]+)\]:[ ]*
        <?(?P<scheme>data:|https?:|[\#/.])\S*   # the address
        (?:[ ]+"[^"\n]*")?[ ]*$                 # a title""",
    re.MULTILINE | re.VERBOSE,
)
_REFERENCE = re.compile(r"\]\[([^\[\]\n]+)\]")
_HEADING_ANCHOR = re.compile(
    r"""(?<=\S)[ ]+ \{\#[^\s{}]*\} (?=[ ]*$)        # "{#towing}" after a heading's name
      | (?<=\#[ ]) <[a-z]+-[a-z\d-]+> (?:<[\w-]+>)*  # "<article-4>" before it, which a browser takes for a tag""",
    re.IGNORECASE | re.VERBOSE,
)
_HEADING = re.compile(r"^#{1,6} (?:<.*|.*\} *)$", re.MULTILINE)


def style_sheets(text: str) -> str:
    return "".join(_STYLE_SHEET.findall(text))


def code_blocks(text: str) -> list[Block]:
    """Report the words in scripts, templates, form fields and front matter, in one left-out block for each kind."""
    found = list(_CODE.finditer(text))
    front = [line for code in found for line in (code["front"] or "").splitlines()]
    notes = [line for line in front if line.partition(":")[0].lower() not in _METADATA]
    markup = "".join([*(code[0] for code in found if code["tag"]), *_INPUT.findall(text)])
    blocks = left_out(FRONT_MATTER, " ".join(notes))
    if markup:
        from kb.read.html.extras import extra_blocks
        from kb.read.html.parsing import parse_page

        blocks += extra_blocks(parse_page(markup))
    return [replace(block, line=1, end_line=1) for block in blocks]


def without_code(text: str) -> str:
    """The text without scripts, templates, style sheets, front matter and the anchors of headings."""
    text = _CODE.sub(lambda code: _as_filler(code[0]), text)
    if "{#" not in text and "# <" not in text:
        return text
    return _HEADING.sub(lambda heading: _HEADING_ANCHOR.sub("", heading[0]), text)


def without_comments(text: str) -> tuple[str, list[Block]]:
    """The text without its comments, and a left-out block for each."""
    comments: list[Block] = []
    line, position = 1, 0

    def removed(comment: re.Match[str]) -> str:
        nonlocal line, position
        line += text.count("\n", position, comment.start())
        position = comment.start()
        breaks = comment[0].count("\n")
        comments.extend(left_out(COMMENT, comment[comment.lastgroup] if comment.lastgroup else "", line, line + breaks))
        if position == 0 or text[position - 1] == "\n":
            return _as_filler(comment[0])
        return f"\n{_FILLER}" * breaks

    if any(sign in text for sign in ("<!--", "{>>", "]:", "(#cmnt")):
        text = _COMMENT.sub(removed, text)
    text, lettered = _without_lettered_comments(text)
    return text, comments + lettered


def _without_lettered_comments(text: str) -> tuple[str, list[Block]]:
    """Remove the comments of Google Docs' plain text: "[a]Comment" lines at the end, and each "[a]" in the text."""
    start = text.rfind("\n[a]") + 1
    body, tail = text[:start], text[start:]
    openings = list(_LETTERED_COMMENT.finditer(tail)) if start else []
    letters = [opening[1] for opening in openings]
    if not letters or openings[0].start() or not ascii_lowercase.startswith("".join(letters[:26])):
        return text, []
    # A list of options "[a]", "[b]" looks the same, but the lines above it have no marks that refer to it.
    marks = {mark[1] for mark in _LETTERED_MARK.finditer(body) if mark.start() and body[mark.start() - 1] != "\n"}
    if not marks.issuperset(letters):
        return text, []
    comments: list[Block] = []
    line = body.count("\n") + 1
    for comment in _LETTERED_COMMENT.split(tail)[2::2]:
        comments += left_out(COMMENT, comment, line, line + comment.rstrip().count("\n"))
        line += comment.count("\n")
    known = set(letters)
    body = _LETTERED_MARK.sub(lambda mark: "" if mark[1] in known else mark[0], body)
    return body + _as_filler(tail.rstrip()), comments


def without_definitions(text: str) -> tuple[str, dict[str, dict[str, str]]]:
    """Remove the link definitions that are used, and return them too. An unused "[Note]: x" may well be text."""
    references: dict[str, dict[str, str]] = {}
    if "]:" not in text:
        return text, references
    used = {normalizeReference(label) for label in _REFERENCE.findall(text)}

    def removed(definition: re.Match[str]) -> str:
        label = normalizeReference(definition["label"])
        if label not in used and definition["scheme"] != "data:":
            return definition[0]
        references[label] = {"href": "", "title": ""}
        return _FILLER

    return _DEFINITION.sub(removed, text), references


def _as_filler(text: str) -> str:
    return "\n".join(_FILLER for _ in text.split("\n"))
