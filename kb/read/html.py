"""A saved web page, or any piece of HTML, without its navigation and scripts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from string import ascii_lowercase, ascii_uppercase

from selectolax.lexbor import LexborHTMLParser, LexborNode

from kb.model import Block, BlockKind
from kb.read.limits import check_nesting
from kb.text.decode import raised_or_lowered, tidy
from kb.text.styled import BOLD, ITALIC, Styled

_LEFT_OUT = (
    "script, style, noscript, template, nav, iframe, select, textarea, del, s, strike, [style*=line-through], "
    "body > header, [role=navigation], [role=banner], [role=contentinfo], [role=search], "
    "#toc, .toc, #nav, .nav, .navbar, .breadcrumb"
)
# In these places a button is an accordion's title, and a footer the end of an answer.
_PART_OF_TEXT = ":is(h1, h2, h3, h4, h5, h6, dt, summary) button, :is(details, dd, li, blockquote, td) footer"
_BLOCKS = frozenset(
    """p div section article main aside header blockquote pre figure figcaption details summary ul ol li dl dt dd table
    caption tr hr h1 h2 h3 h4 h5 h6 center form body footer""".split()
)
_STYLES = {"b": BOLD, "strong": BOLD, "dt": BOLD, "summary": BOLD, "button": BOLD, "i": ITALIC, "em": ITALIC}
_STYLE_RULES = {re.compile(r"font-weight: ?(?:bold|[6-9]00)"): BOLD, re.compile(r"font-style: ?italic"): ITALIC}
_CLASSES: dict[str, BlockKind] = {"q": "question", "question": "question", "a": "answer", "answer": "answer"}
_SPACE = re.compile(r"[ \n]{2,}|\n")
_CELL_EDGE = re.compile(r" ?\t ?")
_OPENING_TAG = re.compile(r"<(/?)(?:div|span|table|ul|ol|dl|b|i|font|blockquote|section)\b", re.IGNORECASE)


def read_html(text: str) -> list[Block]:
    _check_depth(text)
    page = LexborHTMLParser(text)
    kept = {node.mem_id for node in page.css(_PART_OF_TEXT)}
    for node in reversed(page.css("button, footer")):
        if node.mem_id not in kept and not (node.tag == "button" and _is_question(node.text())):
            node.decompose()
    for node in reversed(page.css(_LEFT_OUT)):
        node.decompose()
    walker = _Walker()
    if root := page.css_first("main, [role=main]") or page.body:
        walker.walk(root, 0, 0)
    walker.flush()
    return walker.blocks


def _is_question(text: str) -> bool:
    """ "Need help?" is only a button."""
    return "?" in text and len(text.split()) > 3


def _check_depth(text: str) -> None:
    """Before the page is parsed, because parsing slows with the square of its depth."""
    depth = 0
    for tag in _OPENING_TAG.finditer(text):
        depth = max(0, depth + (-1 if tag[1] else 1))
        check_nesting(depth // 10)  # loosely, since pages leave tags open that a parser closes for them


class _Walker:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._parts: list[Styled] = []
        self._next = Block("paragraph", Styled(), 0, 0)  # what the text being gathered will be
        self._lists: list[Iterator[str]] = []  # the markers that each open list has yet to use
        self._in_row = False

    def flush(self) -> None:
        content = Styled.join(self._parts).sub(_SPACE, " ").sub(_CELL_EDGE, "\t").strip()
        self._parts = []
        if content.text:
            number = len(self.blocks) + 1
            self.blocks.append(replace(self._next, content=content, line=number, end_line=number))
            self._next = Block("paragraph", Styled(), 0, 0)

    def walk(self, parent: LexborNode, style: int, depth: int) -> None:
        check_nesting(depth)
        for node in parent.iter(include_text=True):
            if node.tag == "-text":
                self._text(node.text_content or "", style, keep_lines=parent.tag == "pre")
            elif node.tag in ("img", "svg") or (node.tag in ("i", "span") and node.child is None):
                self._picture(node, style)
            elif node.tag in ("sup", "sub") and node.text().isdecimal():
                self._text(raised_or_lowered(node.text(), node.tag), style, keep_lines=False)
            elif node.tag == "br":
                self._text("\n", style, keep_lines=not self._in_row)
            elif node.tag in _BLOCKS and not self._in_row:
                self._block(node, style | _style(node), depth)
            elif node.tag and not node.tag.startswith(("-", "_")):
                self._parts.append(
                    Styled.of("\t" * (self._in_row and node.tag in ("td", "th")) or " " * (node.tag in _BLOCKS))
                )
                self.walk(node, style | _style(node), depth + 1)

    def _text(self, text: str, style: int, keep_lines: bool) -> None:
        first, *others = tidy(text).replace("\t", " ").split("\n") if keep_lines else [tidy(text).replace("\t", " ")]
        self._parts.append(Styled.of(first, style))
        for line in others:
            self.flush()
            self._parts.append(Styled.of(line, style))

    def _picture(self, node: LexborNode, style: int) -> None:
        """An icon inside a sentence stands for a word."""
        name = next(filter(None, map(node.attributes.get, ("alt", "title", "aria-label"))), None)
        if name and any(part.text.strip() for part in self._parts):
            self._text(f"[{name}]", style, keep_lines=False)

    def _block(self, node: LexborNode, style: int, depth: int) -> None:
        self.flush()
        tag, before = node.tag or "", self._next
        # A table with paragraphs in its cells is only there for layout.
        self._in_row = tag == "tr" and not node.css_first("table, h1, h2, h3, h4, ul, ol, p ~ p")
        self._next = self._opened_by(node, tag) or before
        self._lists += [_markers(node)] if tag in ("ul", "ol") else []
        self.walk(node, style, depth + 1)
        self.flush()
        self._next = self._next if self._next is before else Block("paragraph", Styled(), 0, 0)
        self._in_row = False
        if tag in ("ul", "ol"):
            self._lists.pop()

    def _opened_by(self, node: LexborNode, tag: str) -> Block | None:
        classes = (
            name.lower().removeprefix("faq").strip("-_") for name in (node.attributes.get("class") or "").split()
        )
        if kind := next((_CLASSES[name] for name in classes if name in _CLASSES), None):
            return Block(kind, Styled(), 0, 0)
        if tag[0] == "h" and tag[1].isdigit():
            return Block("heading", Styled(), 0, 0, level=int(tag[1]))
        if tag == "li":
            marker = next(self._lists[-1], "•") if self._lists else "•"
            return Block("item", Styled(), 0, 0, level=len(self._lists), marker=marker)
        return Block("row", Styled(), 0, 0) if self._in_row else None


def _markers(node: LexborNode) -> Iterator[str]:
    """The text may speak of "step b" or "step 4", so a list is counted as the page counts it."""
    start, kind = node.attributes.get("start") or "", node.attributes.get("type")
    first = int(start) if start.isdecimal() and len(start) < 6 else 1
    if node.tag == "ul":
        return iter(())
    if kind in ("a", "A"):
        return (f"{letter}." for letter in (ascii_lowercase if kind == "a" else ascii_uppercase)[max(0, first - 1) :])
    return (f"{number}." for number in count(first))


def _style(node: LexborNode) -> int:
    declared = node.attributes.get("style") or ""
    return _STYLES.get(node.tag or "", 0) | sum(style for rule, style in _STYLE_RULES.items() if rule.search(declared))
