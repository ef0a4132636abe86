"""Convert the inline tokens of one paragraph, heading or cell to lines of styled text."""

import re
from dataclasses import dataclass, field

from markdown_it.token import Token

from kb.read.html_tags import HEADINGS
from kb.read.runs import Format
from kb.text.styled import BOLD, ITALIC, Styled

# "[Note]: x" would vanish as a reference, indented text is not code, and a backtick is a quotation mark.
DISABLED_RULES = ["reference", "code", "html_block", "backticks"]

_TAG = re.compile(r"<(?P<closing>/?)(?P<name>[A-Za-z][A-Za-z0-9]*)")
_STRAY_BOLD = re.compile(r"\*\*+")
_SPACES = re.compile(r"  +")
_TAG_STYLES = dict.fromkeys(("b", "strong", "summary", *HEADINGS), BOLD) | dict.fromkeys(("i", "em"), ITALIC)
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


def tag_of(token: Token) -> tuple[str, bool]:
    """The HTML element that a token stands for, and whether the token closes it."""
    if token.type == "html_inline" and (match := _TAG.match(token.content)):
        return match["name"].lower(), bool(match["closing"])
    return token.tag, token.nesting < 0


def _restyled(style: int, token: Token, flag: int, closing: bool) -> int:
    """The style after a bold or italic tag. CSS may cancel the tag, as in <b style="font-weight: normal">."""
    if closing:
        return style & ~flag
    if token.meta.get("is_tag") and tag_of(token)[0] not in HEADINGS:
        return style  # `mark_appearance` has given the text its style
    return style | flag


def _text(token: Token, tag: str, closing: bool, piece: Piece) -> str:
    if tag == "li" and not closing:
        return "• "
    if token.type == "image":  # an icon inside a sentence stands for a word
        return f"[{token.content}]" if piece.parts and token.content else ""
    if tag in _LAYOUT_TAGS or tag in _LINE_TAGS or token.meta.get("is_tag"):
        return ""
    return token.content.replace("\n", " ")
