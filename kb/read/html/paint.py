"""The colour of an element's text and of its background, as far as the page itself tells."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode
from tinycss2.color3 import RGBA, parse_color

from kb.read.colours import BLACK, WHITE, Rgb, are_alike

# Properties that can make text visible whatever its colour is.
_EFFECTS = frozenset(
    """text-shadow -webkit-text-stroke -webkit-text-stroke-width -webkit-text-fill-color background-clip
    -webkit-background-clip filter mix-blend-mode animation""".split()
)
# Properties that may put an element over something other than its parent, or paint behind its text.
_OVERLAYS = frozenset(("background-image", "position", "transform", "grid-area", "box-shadow", "backdrop-filter"))
PAINT_PROPERTIES = _EFFECTS | _OVERLAYS | {"background", "background-color", "color-scheme", "margin-top", "z-index"}

_UNSET = ("none", "static", "initial", "unset", "normal", "border-box", "padding-box", "0", "")
_PLAIN_TAGS = ("span", "font", "b", "strong", "i", "em", "u")
_IMPORT = re.compile(r"@import[^;]*")
_BEHIND_THE_PAGE = re.compile(r"z-index\s*:\s*-")


@dataclass(frozen=True, slots=True)
class Paint:
    """The colours of text (`ink`) and of its background (`behind`). None is an unknown colour."""

    ink: RGBA | None = None
    behind: Rgb | None = None
    shows_anyway: bool = False  # an effect or a click shows the text, whatever its colour

    @property
    def is_invisible(self) -> bool:
        if self.ink is None or self.shows_anyway:
            return False
        return self.ink.alpha == 0 or are_alike(_blended(self.ink, self.behind), self.behind)


class Painter:
    def __init__(self, page: LexborHTMLParser, is_fragment: bool) -> None:
        """Colours start as unknown if style sheets are missing: they are linked, or this is a fragment of a page."""
        sheets = "".join(sheet.text() for sheet in page.css("style"))
        linked = [link.attrs.get("href") or "" for link in page.css("link[rel~=stylesheet i]")]
        self._lacks_sheets = is_fragment or any("font" not in sheet for sheet in (*linked, *_IMPORT.findall(sheets)))
        inline = "".join(node.attrs.get("style") or "" for node in page.css("[style*=z-index]"))
        self._has_backdrop = _BEHIND_THE_PAGE.search(sheets + inline) is not None
        is_dark = page.css_first("meta[name=color-scheme][content*=dark]") is not None
        is_known = not (self._lacks_sheets or self._has_backdrop or is_dark)
        self.root = Paint(RGBA(*BLACK, 1), WHITE) if is_known else Paint()

    def paint(self, node: LexborNode, declared: dict[str, str], parent: Paint) -> Paint:
        is_plain = node.tag in _PLAIN_TAGS and "class" not in node.attrs and "id" not in node.attrs
        if (self._lacks_sheets and not is_plain) or "dark" in declared.get("color-scheme", ""):
            parent = Paint(shows_anyway=parent.shows_anyway)
        # A browser gives these a colour of their own, and <body text> gives the page one.
        if node.tag in ("a", "mark", "button") or "text" in node.attrs:
            parent = replace(parent, ink=_parsed(node.attrs.get("text") or ""))
        if not declared:
            return parent
        stated = {name for name, value in declared.items() if value not in _UNSET}
        colour = declared.get("color", "inherit")
        ink = parent.ink if colour in ("inherit", "unset", "currentcolor") else _parsed(colour)
        is_moved = bool(stated & _OVERLAYS) or declared.get("margin-top", "").startswith("-")
        behind = None if is_moved else parent.behind
        if "background-color" in stated:
            colour = declared["background-color"]
            behind = _blended(ink if colour == "currentcolor" else _parsed(colour), behind)
        if "background-image" in stated or (self._has_backdrop and node.tag in ("html", "body")):
            behind = None
        return Paint(ink, behind, parent.shows_anyway or bool(stated & _EFFECTS))


def _blended(colour: RGBA | None, behind: Rgb | None) -> Rgb | None:
    """The colour that results from painting a translucent colour over a background."""
    if colour is None or (behind is None and colour.alpha < 1):
        return None
    red, green, blue = (
        min(max(top, 0), 1) * 255 * colour.alpha + under * (1 - colour.alpha)
        for top, under in zip(colour[:3], behind or BLACK, strict=True)
    )
    return red, green, blue


@lru_cache(maxsize=256)
def _parsed(value: str) -> RGBA | None:
    """Parse a CSS colour. An attribute such as bgcolor may lack the "#"."""
    colour = parse_color(value[:100]) or parse_color(f"#{value[:7]}")
    return colour if isinstance(colour, RGBA) else None
