"""Convert the Markdown that a rules team types to paragraphs.

Unlike a publisher's file, nothing is mended or dropped.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from kb.model import Paragraph, Role
from kb.read.tables import joined
from kb.text.styled import BOLD, ITALIC, Styled

_SPACES = re.compile(r"\s+")
_WORD = re.compile(r"[^\W_]+")
_STYLES = {"strong": BOLD, "em": ITALIC}


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """Keep an address as it was typed, without percent-encoding."""
        return url


# HTML, entities and "[Note]: x" stay as text, and indented text is not code.
_PARSER = _Parser("commonmark", {"html": False}).enable("table").disable(["entity", "reference", "code"])


def typed_paragraphs(text: str, role: Role) -> list[Paragraph]:
    """The text's paragraphs. If Markdown would lose a word, as in a row with a cell too many, keep the typed lines."""
    parsed = _paragraphs(_PARSER.parse(text))
    found = [replace(paragraph, role=role) for paragraph in parsed if paragraph.content.text.strip()]
    shown = " ".join(f"{paragraph.marker} {paragraph.content.text}" for paragraph in found)
    if found and not _letters(text) - _letters(shown):
        return found
    return [replace(paragraph, role=role) for paragraph in _as_typed(text)]


def _letters(text: str) -> Counter[str]:
    return Counter("".join(_WORD.findall(text)))


def _as_typed(text: str) -> Iterator[Paragraph]:
    return (Paragraph(Styled.of(" ".join(line.split())), 1, 1) for line in text.splitlines() if line.strip())


def _paragraphs(tokens: Sequence[Token]) -> Iterator[Paragraph]:
    marker, items, quotes = "", 0, 0
    cells: list[Styled] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "list_item_open":
            items += 1
            bullet = "•" if items == 1 else "◦"
            marker = token.info + token.markup if token.info else bullet
        elif token.type == "list_item_close":
            # "2." alone is an answer, and not an empty list.
            yield from _as_typed(before.info + before.markup if before and before.type == "list_item_open" else "")
            marker, items = "", items - 1
        elif token.tag == "blockquote":
            quotes += token.nesting
        elif token.type == "fence":
            yield from _as_typed(f"{token.info}\n{token.content}")
        elif token.type == "tr_close":
            yield Paragraph(joined(cells, "\t"), 1, 1, shape="row")
            cells = []
        elif token.type == "inline" and before and before.tag in ("th", "td"):
            cells.append(joined(_lines(token, BOLD if before.tag == "th" else 0), " "))
        elif token.type == "inline" and before:
            for line in _lines(token, BOLD if before.type == "heading_open" else 0):
                yield Paragraph(line, 1, 1, shape="item" if items else "paragraph", marker=marker or ">" * quotes)
                marker = ""


def _lines(inline: Token, style: int) -> list[Styled]:
    """A paragraph's lines. There is only one, unless a line ends in a backslash or two spaces."""
    lines: list[list[Styled]] = [[]]
    styles, closings = [style], []
    for token in inline.children or ():
        text = token.content
        if token.type == "hardbreak":
            lines.append([])
        elif token.type == "softbreak":
            text = " "
        elif token.type == "image":
            text = f"{token.content} {_address(token, 'src')}"
        elif token.type == "link_open":
            closings.append("" if token.markup == "autolink" else f" {_address(token, 'href')}")
            styles.append(styles[-1])
        elif token.nesting > 0:
            # The asterisks in 2*3*4 are multiplication signs, and not emphasis.
            is_sign = token.markup == "*" and Styled.join(lines[-1]).text[-1:].isalnum()
            text = token.markup * is_sign
            closings.append(text)
            styles.append(styles[-1] if is_sign else styles[-1] | _STYLES[token.tag])
        elif token.nesting < 0:
            text = closings.pop()
            styles.pop()
        lines[-1].append(Styled.of(text, styles[-1]))
    return [Styled.join(parts).sub(_SPACES, " ").strip() for parts in lines]


def _address(token: Token, attribute: str) -> str:
    return f"({', '.join(str(part) for part in (token.attrGet(attribute), token.attrGet('title')) if part)})"
