"""Markdown and plain text, as one block a line: in damaged files a paragraph often holds several things."""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from kb.model import Block, BlockKind
from kb.text.decode import raised_or_lowered
from kb.text.styled import BOLD, ITALIC, Styled

# Off: "[Note]: x" would vanish as a reference, indented text is not code, and a backtick is a quotation mark.
_OFF = ["reference", "code", "html_block", "backticks"]
_MARKDOWN = MarkdownIt("commonmark").disable(_OFF)
# Slower, so only for a text that may need it.
_EXTENDED = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(_OFF)
_TABLE_RULE = re.compile(r"-[ :]*\||\|[ :]*-")
# 2*3, STR*2 and */*. Each pattern opens with its asterisk, which makes the search quick.
_TIMES_SIGN = re.compile(
    r"\*(?:(?<=\d.)(?=[\dA-Z(])|(?<=[A-Za-z)].)(?=\d)|(?<![\w*].)(?=/[*\d])|(?<=[\d*][/+].)(?![\w*]))"
)
_GLUED_BOLD = re.compile(r"\*\*\*\*(?<=[^\s*]....)(?=[^\s*])")
_STRAY_BOLD = re.compile(r"\*\*+")
_SPACES = re.compile(r"  +")
_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9]*)")
_TAG_STYLES = {"b": BOLD, "strong": BOLD, "i": ITALIC, "em": ITALIC} | dict.fromkeys(
    ("summary", "h1", "h2", "h3", "h4", "h5", "h6"), BOLD
)
_STRIKES = ("s", "del", "strike")
_STRUCK = "\x00"  # stands for struck-out words; markdown-it lets no NUL through
_STRUCK_RUN = re.compile(_STRUCK + "+")
_SCRIPT = re.compile(r"<(su[pb])>([0-9]+)</\1>")
# Any other tag is kept as text: games write their keywords as <Blocker>.
_LAYOUT_TAGS = frozenset(
    "a u span font img sup sub small center details ul ol table thead tbody td th hr ins mark".split()
)
_LINE_TAGS = frozenset("br p div li tr summary blockquote h1 h2 h3 h4 h5 h6".split())
# Comments, style sheets, scripts and front matter. None runs past a "<", in case it was left open.
_UNSEEN = re.compile(
    r"^<!--[^<]*?-->|^<(script|style)\b[^<>]*>[^<]*</\1>|\A---\n(?:[\w-]+:[^\n]*\n)+---$", re.MULTILINE
)


def read_markdown(text: str) -> list[Block]:
    text = _UNSEEN.sub(lambda unseen: "\n".join("<hr>" for _ in unseen[0].split("\n")), text)
    text = _SCRIPT.sub(lambda script: raised_or_lowered(script[2], script[1]), text)
    prepared = _GLUED_BOLD.sub("**<br>**", _TIMES_SIGN.sub(r"\\*", text))
    parser = _EXTENDED if "~~" in text or ("|" in text and _TABLE_RULE.search(text)) else _MARKDOWN
    blocks = [block for block in _blocks(parser.parse(prepared)) if block.text]
    return sorted([*blocks, *_uncovered(text, blocks)], key=lambda block: block.line)


def _blocks(tokens: Sequence[Token]) -> Iterator[Block]:
    marker, depth = "", 0
    for index, token in enumerate(tokens):
        if token.type == "list_item_open":
            marker = token.info + token.markup if token.info else "•"
            depth += 1
        elif token.type == "list_item_close":
            marker, depth = "", depth - 1
        elif token.type == "tr_open" and token.map:
            yield Block("row", _row(tokens, index), token.map[0] + 1, token.map[1])
        elif token.type == "fence" and token.map:
            for offset, line in enumerate(token.content.split("\n")):
                number = token.map[0] + 2 + offset
                yield Block("paragraph", Styled.of(line.strip()), number, number, continues=offset > 0)
        elif token.type == "inline" and tokens[index - 1].type in ("paragraph_open", "heading_open"):
            yield from _lines(token, tokens[index - 1], marker, depth)
            marker = ""


def _row(tokens: Sequence[Token], start: int) -> Styled:
    parts: list[Styled] = []
    while tokens[start].type != "tr_close":
        if tokens[start].type == "inline":
            parts += [
                Styled.of("\t"),
                Styled.of(" ".join(piece.text.strip(_STRUCK) for _, piece in _pieces(tokens[start]))),
            ]
        start += 1
    return Styled.join(parts[1:])


def _lines(inline: Token, opening: Token, marker: str, depth: int) -> Iterator[Block]:
    first, last = inline.map or (0, 1)
    level = int(opening.tag[1]) if opening.type == "heading_open" else 0
    pieces = _pieces(inline)
    for index, (offset, content) in enumerate(pieces):
        line = min(first + 1 + offset, last)
        # A link or tag that spans lines hides their breaks, so the last piece takes what is left.
        end_line = last if index == len(pieces) - 1 else line
        # Of several lines over "-----", only the last is underlined.
        is_heading = level > 0 and line == last
        own_marker = marker if index == 0 else ""
        kind: BlockKind = "heading" if is_heading else "item" if own_marker else "paragraph"
        yield Block(
            "markup" if content.text == _STRUCK else kind,
            content,
            line,
            end_line,
            level if is_heading else depth * bool(own_marker),
            own_marker,
            continues=index > 0,
        )


def _pieces(inline: Token) -> list[tuple[int, Styled]]:
    """The styled text between line breaks, each with the number of source lines before it."""
    pieces: list[tuple[int, list[Styled]]] = [(0, [])]
    style, is_struck = 0, False
    lowered = inline.content.lower() if "</" in inline.content else ""
    closed = [tag for tag in _STRIKES if f"</{tag}>" in lowered]
    for token in inline.children or ():
        tag, closing = _tag(token)
        if tag in _LINE_TAGS and (pieces[-1][1] or token.type != "html_inline"):
            pieces.append((pieces[-1][0] + (token.type != "html_inline"), []))
        # <S> with no end is a keyword.
        if tag in _STRIKES and (token.type != "html_inline" or tag in closed):
            is_struck = not closing
        elif is_struck:
            pieces[-1][1].append(Styled.of(_STRUCK * bool(token.content)))
        elif tag == "li" and not closing:
            pieces[-1][1].append(Styled.of("• "))
        elif tag in _TAG_STYLES:
            style = style & ~_TAG_STYLES[tag] if closing else style | _TAG_STYLES[tag]
        elif token.type == "image" and pieces[-1][1] and token.content:  # an icon inside a sentence stands for a word
            pieces[-1][1].append(Styled.of(f"[{token.content}]", style))
        elif (
            tag not in _LAYOUT_TAGS and tag not in _LINE_TAGS and token.content and not token.content.startswith("<!--")
        ):
            pieces[-1][1].append(Styled.of(token.content.replace("\n", " "), style))
    return [(offset, _tidied(Styled.join(parts))) for offset, parts in pieces]


def _tidied(content: Styled) -> Styled:
    """A line that is struck out from end to end keeps the mark, so that it counts as read."""
    if _STRUCK in content.text:
        content = content.sub(_STRUCK_RUN, "") if content.text.strip(_STRUCK + " ") else Styled.of(_STRUCK)
    return content.sub(_STRAY_BOLD, "").sub(_SPACES, " ").strip()


def _tag(token: Token) -> tuple[str, bool]:
    """The HTML element that a token stands for, and whether the token closes it."""
    if token.type == "html_inline" and (match := _TAG.match(token.content)):
        return match[2].lower(), bool(match[1])
    return token.tag, token.nesting < 0


def _uncovered(text: str, blocks: list[Block]) -> Iterator[Block]:
    """Lines that gave no text: fences, rules and pictures, or words nested deeper than markdown-it will go."""
    covered = {number for block in blocks for number in range(block.line, block.end_line + 1)}
    for number, line in enumerate(text.split("\n"), 1):
        if number not in covered and line.strip():
            has_words = re.search(r"[^\W\d_]", re.sub(r"<[^<>]*>|!\[[^\[\]]*\]\([^()]*\)|^\s*```\w*", "", line))
            yield Block("paragraph" if has_words else "markup", Styled.of(line.strip()), number, number)
