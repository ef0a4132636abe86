"""Read Markdown and plain text, one block for each line: in a damaged file one paragraph often holds several rulings.

The HTML reader is slow to import, so this package imports it only for a text that needs it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from kb.model import Block, BlockKind
from kb.read.contents import Contents
from kb.read.left_out import left_out
from kb.read.limits import MOST_LINES, MOST_MARKS, MOST_TEXT, MOST_TOKENS, check_count, decode_within
from kb.read.markdown.html_tables import with_tables, without_tables
from kb.read.markdown.inline import DISABLED_RULES, pieces
from kb.read.markdown.unseen import code_blocks, style_sheets, without_code, without_comments, without_definitions
from kb.read.tables import joined
from kb.text.decode import raised_or_lowered
from kb.text.styled import Styled

_TABLE_RULE = re.compile(r"-[ :]*\||\|[ :]*-")
# An asterisk that is not emphasis. This and the next pattern open with the asterisk, which makes the search quick.
_TIMES_SIGN = re.compile(
    r"""\*(?: (?<=\d.) (?=[\dA-Z(])        # 2*3
            | (?<=[A-Za-z)].) (?=\d)       # STR*2
            | (?<![\w*].) (?=/[*\d])       # the first in */*
            | (?<=[\d*][/+].) (?![\w*]) )  # the last in */* or 1+*""",
    re.VERBOSE,
)
_GLUED_BOLD = re.compile(r"\*\*\*\*(?<=[^\s*]....)(?=[^\s*])")  # as in **one****two**
_SUPER_OR_SUBSCRIPT = re.compile(r"<(su[pb])>([0-9]+)</\1>")
_MARKS = "*_~[<>|&\\"
_TAB = re.compile(r"\t")
_MAY_HIDE_TEXT = re.compile(
    r"""~~ | <(?:s|del|strike)[ >]                      # struck out
      | <\w[^<>]*\s(?:style|hidden|color|bgcolor)\b    # hidden or coloured
      | <input\s""",
    re.IGNORECASE | re.VERBOSE,
)
_TAG_PICTURE_OR_FENCE = re.compile(r"<[^<>]*>|!\[[^\[\]]*\]\([^()]*\)|^\s*```\w*")


def load(content: bytes) -> Contents:
    return Contents(read_markdown(decode_within(content, MOST_TEXT)))


def read_markdown(text: str) -> list[Block]:
    check_count(text.count("\n"), MOST_LINES, "lines")
    check_count(sum(map(text.count, _MARKS)), MOST_MARKS, f"of the signs {_MARKS}")
    text, comments = without_comments(text)
    sheets, code = style_sheets(text), code_blocks(text)
    text, references = without_definitions(without_code(text))
    text = _SUPER_OR_SUBSCRIPT.sub(lambda script: raised_or_lowered(script[2], script[1]), text)
    text, tables = without_tables(text, sheets)
    prepared = _GLUED_BOLD.sub("**<br>**", _TIMES_SIGN.sub(r"\\*", text))
    parser = _parser(is_extended="~~" in text or ("|" in text and _TABLE_RULE.search(text) is not None))
    tokens = parser.parse(prepared, {"references": references} if references else {})
    if sheets or _MAY_HIDE_TEXT.search(text):
        from kb.read.markdown.raw_html import mark_appearance

        mark_appearance(tokens, text, sheets)
    blocks = list(with_tables([block for block in _blocks(tokens) if block.text.strip()], tables))
    return sorted([*blocks, *_lines_without_blocks(text, blocks), *comments, *code], key=lambda block: block.line)


@cache
def _parser(is_extended: bool) -> MarkdownIt:
    """The Markdown parser. Tables and strike-through are slower, so only the extended parser has them."""
    parser = MarkdownIt("commonmark").disable(DISABLED_RULES)
    parser.block.ruler.before("table", "limit", _check_tokens)
    return parser.enable(["table", "strikethrough"]) if is_extended else parser


def _check_tokens(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A parser rule that only checks the token limit. One short line can open many lists, or fill a wide row."""
    check_count(len(state.tokens) // 3, MOST_TOKENS // 3, "paragraphs, list items and cells")
    return False


def _blocks(tokens: Sequence[Token]) -> Iterator[Block]:
    marker, depth = "", 0
    for index, token in enumerate(tokens):
        if token.type == "list_item_open":
            marker = token.info + token.markup if token.info else "•"
            depth += 1
        elif token.type == "list_item_close":
            marker, depth = "", depth - 1
        elif token.type == "tr_open" and token.map:
            yield from _row(tokens, index, token.map[0] + 1)
        elif token.type == "fence" and token.map:
            yield from _fenced(token, token.map[0] + 2)
        elif token.type == "inline" and tokens[index - 1].type in ("paragraph_open", "heading_open"):
            yield from _lines(token, tokens[index - 1], marker, depth)
            marker = ""


def _fenced(fence: Token, first: int) -> Iterator[Block]:
    lines = fence.content.split("\n")
    if (appearance := fence.meta.get("appearance")) and appearance.left_out:
        yield from left_out(appearance.left_out, fence.content, first, first + len(lines) - 1)
        return
    for number, line in enumerate(lines, first):
        yield Block("paragraph", Styled.of(line.strip()), number, number, continues=number > first)


def _row(tokens: Sequence[Token], start: int, line: int) -> Iterator[Block]:
    cells: list[Styled] = []
    unseen: list[Block] = []
    while tokens[start].type != "tr_close":
        if tokens[start].type == "inline":
            found = pieces(tokens[start])
            texts = [content for piece in found if (content := piece.content).text]
            cells.append(joined(texts, " ").sub(_TAB, " "))
            unseen += (block for piece in found for each in piece.unseen for block in left_out(*each, line))
        start += 1
    yield Block("row", joined(cells, "\t"), line, line)
    yield from unseen


def _lines(inline: Token, opening: Token, marker: str, depth: int) -> Iterator[Block]:
    """One block for each line of a paragraph, heading or list item."""
    first, last = inline.map or (0, 1)
    level = int(opening.tag[1]) if opening.type == "heading_open" else 0
    found = pieces(inline)
    for index, piece in enumerate(found):
        line = min(first + 1 + piece.offset, last)
        # A link or tag that spans lines hides their breaks, so the last piece takes what is left.
        end_line = last if index == len(found) - 1 else line
        # Of several lines over "-----", only the last is underlined.
        is_heading = level > 0 and line == last
        line_marker = marker if index == 0 else ""
        kind: BlockKind
        if is_heading:
            kind, line_level = "heading", level
        elif line_marker:
            kind, line_level = "item", depth
        else:
            kind, line_level = "paragraph", 0
        content = piece.content
        if piece.unseen and not content.text:
            kind, content = "markup", Styled.of("~~")  # so that the line counts as read, and an item keeps its number
        yield Block(kind, content, line, end_line, line_level, line_marker, continues=index > 0)
        for reason, text in piece.unseen:
            yield from left_out(reason, text, line, end_line)


def _lines_without_blocks(text: str, blocks: list[Block]) -> Iterator[Block]:
    """Blocks for the lines that gave none: fences, rules, pictures, and words nested too deep for markdown-it."""
    covered = {number for block in blocks for number in range(block.line, block.end_line + 1)}
    for number, line in enumerate(text.split("\n"), 1):
        if number not in covered and line.strip():
            has_words = re.search(r"[^\W\d_]", _TAG_PICTURE_OR_FENCE.sub("", line))
            yield Block("paragraph" if has_words else "markup", Styled.of(line.strip()), number, number)
