"""The styled text of one paragraph, heading or cell."""

import re
from dataclasses import dataclass, field

from markdown_it.token import Token

from kb.read.html.collapsed import HEADINGS
from kb.read.markdown.raw_html import tag_of
from kb.read.runs import Format
from kb.text.styled import BOLD, ITALIC, Styled

_STRAY_BOLD = re.compile(r"\*\*+")
_SPACES = re.compile(r"  +")
_TAG_STYLES = {"b": BOLD, "strong": BOLD, "i": ITALIC, "em": ITALIC} | dict.fromkeys(
    ("summary", "h1", "h2", "h3", "h4", "h5", "h6"), BOLD
)
# Any other tag is kept as text: games write their keywords as <Blocker>.
_LAYOUT_TAGS = frozenset(
    "a u span font img sup sub small center details ul ol table thead tbody td th hr ins mark".split()
)
_LINE_TAGS = frozenset("br p div li tr summary blockquote h1 h2 h3 h4 h5 h6".split())
_PLAIN = Format()


@dataclass(slots=True)
class Piece:
    """The text between two line breaks."""

    offset: int  # the number of source lines before it
    parts: list[Styled] = field(default_factory=list)
    unseen: list[tuple[str, str]] = field(default_factory=list)  # why each stretch is left out, and its text
    _ends_unseen: bool = False

    @property
    def content(self) -> Styled:
        content = Styled.join(self.parts).sub(_STRAY_BOLD, "").sub(_SPACES, " ").strip()
        return Styled() if self.unseen and content.text == "•" else content

    def add(self, text: str, style: int, reason: str) -> None:
        if not reason:
            self.parts.append(Styled.of(text, style))
        elif self._ends_unseen and self.unseen[-1][0] == reason:
            self.unseen[-1] = reason, self.unseen[-1][1] + text
        else:
            self.unseen.append((reason, text))
        self._ends_unseen = bool(reason)


def pieces(inline: Token) -> list[Piece]:
    found = [Piece(0)]
    style = 0
    for token in inline.children or ():
        tag, closing = tag_of(token)
        is_html = token.type == "html_inline"
        if tag in _LINE_TAGS and (found[-1].parts or not is_html):
            found.append(Piece(found[-1].offset + (not is_html)))
        if tag in _TAG_STYLES:
            style = _restyled(style, token, _TAG_STYLES[tag], closing)
        elif text := _text(token, tag, closing, found[-1]):
            appearance = token.meta.get("appearance", _PLAIN)
            found[-1].add(text, style | appearance.style, appearance.left_out)
    return found


def _restyled(style: int, token: Token, flag: int, closing: bool) -> int:
    """A tag's own style may cancel what it usually means, as in <b style="font-weight: normal">."""
    if closing:
        return style & ~flag
    if token.meta.get("is_tag") and tag_of(token)[0] not in HEADINGS:
        return style  # the text's appearance has it
    return style | flag


def _text(token: Token, tag: str, closing: bool, piece: Piece) -> str:
    if tag == "li" and not closing:
        return "• "
    if token.type == "image":  # an icon inside a sentence stands for a word
        return f"[{token.content}]" if piece.parts and token.content else ""
    if tag in _LAYOUT_TAGS or tag in _LINE_TAGS or token.meta.get("is_tag"):
        return ""
    return token.content.replace("\n", " ")
