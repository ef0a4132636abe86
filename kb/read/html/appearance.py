"""How an element's text looks in a browser, and whether it can be seen at all."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode
from tinycss2.color3 import RGBA, parse_color

from kb.model import Look
from kb.read.html.collapsed import Panels
from kb.read.html.css import Cascade
from kb.read.html.paint import Paint, Painter
from kb.read.left_out import COMMENT, HIDDEN, SAME_COLOUR, STRUCK
from kb.read.runs import DEFAULT_COLOUR, Format
from kb.text.styled import BOLD, ITALIC

_BASE_SIZE = 12  # points
_MOST_SIZE = 1_000
_OFF_SCREEN = -700  # points. A lower offset moves an element out of sight
_OFFSETS = ("left", "right", "top", "margin-left", "text-indent")
_SMALLEST_VISIBLE_SIZE = 1  # points
_TRANSPARENT = re.compile(r"0|0?\.0+|0?\.0[012]\d*|[012]%")
_CLIPPED = re.compile(r"inset\((?:50|100)%\)|circle\(0")
_POINTS_PER_UNIT = {"pt": 1, "px": 0.75, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835, "rem": _BASE_SIZE}
_LENGTH = re.compile(r"(?P<number>-?\d{0,9}\.?\d{1,20})(?P<unit>[a-z%]*)")
_FONT_TAG_SIZES = ("x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large")
_NAMED_SIZES = dict(zip(_FONT_TAG_SIZES, ("10px", "13px", "16px", "18px", "24px", "32px", "48px"), strict=True)) | {
    "xx-small": "9px",
    "smaller": "0.83em",
    "larger": "1.2em",
}
_HEADING_SIZES = {"h1": "2em", "h2": "1.5em", "h3": "1.17em", "h4": "1em", "h5": "0.83em", "h6": "0.67em"}
# What a tag means where no style says otherwise.
_DEFAULTS: dict[str, dict[str, str]] = {
    **{tag: {"font-weight": "bold"} for tag in ("b", "strong", "dt", "summary", "button")},
    **{tag: {"font-style": "italic"} for tag in ("i", "em")},
    **{tag: {"text-decoration-line": "line-through"} for tag in ("s", "strike", "del")},
    **{tag: {"font-size": size} for tag, size in _HEADING_SIZES.items()},
    "big": {"font-size": "larger"},
    "small": {"font-size": "smaller"},
    "center": {"text-align": "center"},
    "mark": {"background-color": "yellow"},
}
# Editors' comments, as Google Docs, Word and LibreOffice export them.
_COMMENTS = (
    "a[href^='#cmnt'], div:has(> p > a[href^='#cmnt_ref']), p:has(> a[href^='#cmnt_ref']), "
    ".MsoCommentReference, .MsoCommentText, .msocomtxt, .msocomanchor, .msocomoff, comment"
)
_SETS_FONTS = "style, [style], font, big, center, [align]"


@dataclass(frozen=True, slots=True)
class Appearance(Format):
    may_reappear: bool = False  # it is hidden in a way that an element inside it can undo
    paint: Paint = field(default_factory=Paint)


class Spot(NamedTuple):
    """An absolutely positioned piece of text, and its position in points."""

    top: float
    left: float
    text: str


class PageStyles:
    def __init__(self, page: LexborHTMLParser, is_fragment: bool = False) -> None:
        self.cascade = cascade = Cascade(page)
        self._painter = Painter(page, is_fragment)
        # The lambda must not refer to `self`: a build collects no reference cycles, and a list has a page a cell.
        self._panels = Panels(page, lambda node: node.tag != "-text" and _is_hidden(_declared(node, cascade)))
        self._comments = {node.mem_id for node in page.css(_COMMENTS) if not _holds_more_than_comment(node)}
        look = Look() if page.css_first(_SETS_FONTS) is None else Look(_BASE_SIZE, colour=DEFAULT_COLOUR)
        self.root = Appearance(look=look, paint=self._painter.root)

    def declared(self, node: LexborNode) -> dict[str, str]:
        """The CSS properties set on the element itself, by its tag, its attributes and the style sheets."""
        return _declared(node, self.cascade)

    def appearance(self, node: LexborNode, parent: Appearance) -> Appearance:
        declared = self.declared(node)
        if node.mem_id in self._comments or declared.get("mso-element", "").startswith("comment"):
            return Appearance(left_out=COMMENT)
        if parent.left_out and not parent.may_reappear:
            return parent
        paint = self._paint(node, declared, parent.paint)
        if not declared and paint == parent.paint:
            return parent
        shown = Appearance(_style(declared, parent.style), _look(declared, parent.look), paint=paint)
        if _is_hidden(declared) and not self.cascade.can_open(node) and not self._panels.is_collapsed(node):
            return replace(shown, left_out=HIDDEN, may_reappear=not _is_removed(declared))
        if node.tag == "del" or "line-through" in declared.get("text-decoration-line", ""):
            return replace(shown, left_out=STRUCK)
        if parent.left_out == HIDDEN and not _reappears(declared):
            return replace(shown, left_out=HIDDEN, may_reappear=True)
        return replace(shown, left_out=SAME_COLOUR, may_reappear=True) if paint.is_invisible else shown

    def spot(self, node: LexborNode) -> Spot | None:
        """The element's position, if it is an absolutely positioned line or piece of a line."""
        declared = self.declared(node) if "absolute" in (node.attrs.get("style") or "") else {}
        top, left = (_LENGTH.fullmatch(declared.get(side, "")) for side in ("top", "left"))
        if not (top and left and top["unit"] == left["unit"] == "px") or node.css("p, div, table, li")[1:]:
            return None
        pixel = _POINTS_PER_UNIT["px"]
        return Spot(float(top["number"]) * pixel, float(left["number"]) * pixel, node.text())

    def of_body(self, page: LexborHTMLParser) -> Appearance:
        """The body's appearance. A hidden body counts as visible, since scripts show it once they have loaded."""
        appearance = self.root
        for node in filter(None, (page.root, page.body)):
            inner = self.appearance(node, appearance)
            appearance = replace(self.root, paint=inner.paint) if inner.left_out else inner
        return appearance

    def _paint(self, node: LexborNode, declared: dict[str, str], parent: Paint) -> Paint:
        """The element's colours. Invisible text counts as shown if it is a spoiler, or if it is the whole page."""
        paint = self._painter.paint(node, declared, parent)
        if paint.is_invisible and node.tag in ("html", "body"):
            return Paint() if "color" in declared else replace(paint, ink=None)
        if paint.is_invisible and not parent.is_invisible and self._panels.is_collapsed(node):
            return Paint(shows_anyway=True)
        if self.cascade.can_recolour(node):
            return Paint(shows_anyway=paint.is_invisible)
        return paint

    def hidden_texts(self, node: LexborNode) -> Iterator[str]:
        """The text of each outermost hidden element inside the node, or of the node itself."""
        waiting = [node]
        while waiting:
            inner = waiting.pop()
            if inner.tag in ("script", "style") or (inner.tag or "-").startswith("-"):
                continue
            if _is_hidden(self.declared(inner)):
                yield inner.text(separator=" ")
            else:
                waiting += reversed(list(inner.iter()))

    def is_removed(self, node: LexborNode, appearance: Appearance) -> bool:
        """Whether the element has `display: none`, so that it takes up no room between its neighbours."""
        return appearance.left_out == HIDDEN and self.declared(node).get("display") == "none"


def _holds_more_than_comment(node: LexborNode) -> bool:
    """Whether a <div> is more than one comment, which opens with its link back. It may be the whole document."""
    if node.tag != "div":
        return False
    link = node.css_first("a[href^='#cmnt_ref']")
    return link is None or not node.text().lstrip().startswith(link.text().strip())


def _declared(node: LexborNode, cascade: Cascade) -> dict[str, str]:
    return _DEFAULTS.get(node.tag or "", {}) | _from_attributes(node) | cascade.declared(node)


def _from_attributes(node: LexborNode) -> dict[str, str]:
    """The CSS that attributes such as `hidden`, `align` and `bgcolor` stand for."""
    attributes = node.attributes
    declared = {}
    if "hidden" in attributes or (node.tag == "dialog" and "open" not in attributes):
        declared["display"] = "none"
    if (align := attributes.get("align")) and node.tag not in ("table", "img"):
        declared["text-align"] = align.lower()
    painted = {"background-color": "bgcolor", "background-image": "background"}
    declared |= {name: value.lower() for name, key in painted.items() if (value := attributes.get(key))}
    if node.tag == "font":
        stated = {"color": attributes.get("color"), "font-family": attributes.get("face")}
        declared |= {name: value for name, value in stated.items() if value}
        if size := re.fullmatch(r"([+-]?)([0-9])", attributes.get("size") or ""):
            step = int(size[0]) + (3 if size[1] else 0)
            declared["font-size"] = _FONT_TAG_SIZES[min(max(step, 1), 7) - 1]
    return declared


def _is_hidden(declared: dict[str, str]) -> bool:
    if declared.get("visibility") in ("hidden", "collapse"):
        return True
    size = _points(declared.get("font-size", ""), _BASE_SIZE)
    is_relative = declared.get("font-size", "").endswith(("em", "%"))
    is_tiny = size is not None and size < _SMALLEST_VISIBLE_SIZE and not is_relative
    return size == 0 or is_tiny or _is_removed(declared)


def _is_removed(declared: dict[str, str]) -> bool:
    """Whether the element is hidden in a way that its children can't undo."""
    if declared.get("display") == "none" or declared.get("mso-hide") == "all":
        return True
    fades_in = {"transition", "transform", "animation"}.intersection(declared)
    if _TRANSPARENT.fullmatch(declared.get("opacity", "")) and not fades_in:
        return True
    if declared.get("clip", "").startswith(("rect(0", "rect(1px")) or _CLIPPED.match(declared.get("clip-path", "")):
        return True
    if _has_no_size(declared) and not {"transition", "animation"}.intersection(declared):
        return True
    offsets = (_points(declared[name], _BASE_SIZE) for name in _OFFSETS if name in declared)
    return any(offset is not None and offset < _OFF_SCREEN for offset in offsets)


def _has_no_size(declared: dict[str, str]) -> bool:
    """Whether the element's box has no size. A box with padding, as for a picture's proportions, still shows."""
    if declared.get("transform") == "scale(0)":
        return True
    if "hidden" not in (declared.get("overflow"), declared.get("overflow-y")):
        return False
    if any(declared.get(name, "0") not in ("0", "0px") for name in ("padding", "padding-top", "padding-bottom")):
        return False
    return any(_points(declared.get(name, ""), 1) == 0 for name in ("width", "height", "max-height"))


def _reappears(declared: dict[str, str]) -> bool:
    """Whether the element undoes its parent's `visibility: hidden` or zero font size."""
    return declared.get("visibility") == "visible" or bool(_points(declared.get("font-size", ""), 0))


def _style(declared: dict[str, str], inherited: int) -> int:
    style = inherited
    weight, slant = declared.get("font-weight", ""), declared.get("font-style", "")
    if re.fullmatch(r"bold|bolder|[6-9]\d\d", weight):
        style |= BOLD
    elif re.fullmatch(r"normal|lighter|initial|[1-5]\d\d", weight):
        style &= ~BOLD
    if slant.startswith(("italic", "oblique")):
        style |= ITALIC
    elif slant in ("normal", "initial"):
        style &= ~ITALIC
    return style


def _look(declared: dict[str, str], inherited: Look) -> Look:
    size = _points(declared.get("font-size", ""), inherited.size)
    face = declared.get("font-family", "").split(",")[0].strip("\"' ")
    align = declared.get("text-align", "inherit")
    return Look(
        size=round(size, 1) if size and 0 < size < _MOST_SIZE else inherited.size,
        face=inherited.face if face in ("", "inherit") or face.startswith("var(") else face,
        colour=_colour(declared.get("color", "")[:100]) or inherited.colour,
        is_centred=inherited.is_centred if align == "inherit" else align.endswith("center"),
    )


def _points(value: str, inherited: float) -> float | None:
    """A CSS length in points, or None. "em" and "%" are relative to `inherited`."""
    if not value or not (length := _LENGTH.fullmatch(_NAMED_SIZES.get(value, value))):
        return None
    units = _POINTS_PER_UNIT | {"em": inherited, "%": inherited / 100, "": _POINTS_PER_UNIT["px"]}
    return float(length["number"]) * units[length["unit"]] if length["unit"] in units else None


@lru_cache(maxsize=256)
def _colour(value: str) -> str:
    colour = parse_color(value)
    if not isinstance(colour, RGBA):
        return ""
    return "#" + "".join(f"{round(min(max(channel, 0), 1) * 255):02x}" for channel in colour[:3])
