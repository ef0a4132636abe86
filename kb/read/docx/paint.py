"""The colour of a Word document's text, and of its background."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from PIL import ImageColor

from kb.read.colours import BLACK, WHITE, Rgb, are_alike, from_hex, tinted
from kb.read.office import theme_colours

# Word's names for the colours of a theme.
_THEME_NAMES = {
    "text1": "dk1", "dark1": "dk1", "tx1": "dk1", "background1": "lt1", "light1": "lt1", "bg1": "lt1",
    "text2": "dk2", "dark2": "dk2", "tx2": "dk2", "background2": "lt2", "light2": "lt2", "bg2": "lt2",
    "hyperlink": "hlink", "followedHyperlink": "folHlink",
}  # fmt: skip
# Where Word's highlights differ from the CSS colours of those names.
_HIGHLIGHTS = {
    "green": "lime", "darkGreen": "green", "darkBlue": "navy", "darkCyan": "teal", "darkMagenta": "purple",
    "darkRed": "maroon", "darkYellow": "olive", "darkGray": "gray", "lightGray": "silver",
}  # fmt: skip
_EFFECTS = frozenset(("outline", "shadow", "emboss", "imprint", "glow", "textOutline", "textFill"))
_DARK = 60  # of 255. On darker shading, automatic text is white

AUTO, CLEAR, UNKNOWN = "auto", "clear", "unknown"  # every other colour is six hex digits


class Palette:
    def __init__(self, theme: Element) -> None:
        self._theme = theme_colours(theme)

    def of_text(self, properties: Element | None) -> dict[str, str]:
        """The colour, highlight, shading and effects that a run's properties set."""
        found = {}
        for child in properties if properties is not None else ():
            if child.tag == "color":
                found["ink"] = self._colour(child, "val", "themeColor", "theme") or AUTO
            elif child.tag == "highlight":
                name = child.get("val", "none")
                found["highlight"] = CLEAR if name == "none" else _named(_HIGHLIGHTS.get(name, name))
            elif child.tag == "shd":
                found["run shading"] = self.shading(child)
            elif child.tag in _EFFECTS and child.find("noFill") is None:
                found[f"effect {child.tag}"] = child.get("val", "1")
        return found

    def shading(self, shading: Element | None) -> str:
        """The background colour of a <w:shd> element, whose pattern is drawn in `color` over `fill`."""
        if shading is None or (pattern := shading.get("val", "clear")) == "nil":
            return CLEAR
        if pattern == "solid":
            return self._colour(shading, "color", "themeColor", "theme") or "000000"
        if pattern != "clear":
            return UNKNOWN
        return self._colour(shading, "fill", "themeFill", "themeFill") or CLEAR

    def page(self, document: Element, headers: Iterable[Element]) -> str:
        """The page's colour. It is unknown if a picture or shape floats behind the text, as any word may be on it."""
        if any(_is_behind_text(element) for part in (document, *headers) for element in part.iter()):
            return UNKNOWN
        background = document.find("background")
        if background is None:
            return "ffffff"
        if background.find(".//fill") is not None:
            return UNKNOWN
        return self._colour(background, "color", "themeColor", "theme") or "ffffff"

    def text_boxes(self, drawing: Element) -> dict[Element, str]:
        """The fill colour of each text box. Without a plain fill it is unknown, as the box may float over anything."""
        return {box: self._fill(shape) for shape in drawing.iter() for box in shape.iterfind("*/txbxContent")}

    def _fill(self, shape: Element) -> str:
        if shape.tag != "wsp":  # the older VML
            is_plain = shape.get("filled") not in ("f", "false") and shape.find("fill") is None
            return _named(shape.get("fillcolor", "white").partition(" ")[0]) if is_plain else UNKNOWN
        fill = shape.find("spPr/solidFill/*")
        if fill is None or len(fill):  # its children make it lighter, darker or translucent
            return UNKNOWN
        name = fill.get("val", "")
        return _as_hex(self._theme.get(_THEME_NAMES.get(name, name)) or from_hex(name)) or UNKNOWN

    def _colour(self, element: Element, plain: str, themed: str, prefix: str) -> str:
        """The colour in the `themed` attribute, or else in the `plain` one. "" if it is automatic."""
        name = element.get(themed, "")
        colour = self._theme.get(_THEME_NAMES.get(name, name))
        if colour is None:
            return _as_hex(from_hex(element.get(plain, "")))
        tint, shade = (_hex_fraction(element.get(prefix + kind, "")) for kind in ("Tint", "Shade"))
        return _as_hex(tinted(colour, 1 - tint if tint < 1 else shade - 1))


def is_invisible(run: dict[str, str], behind: str) -> bool:
    """Whether a run's text has the colour of its background. `behind` is that of its cell, box or page."""
    if any(name.startswith("effect ") and value not in ("0", "false", "off") for name, value in run.items()):
        return False
    shading = topmost(run.get("run shading", CLEAR), run.get("paragraph shading", CLEAR), behind)
    background = from_hex(topmost(run.get("highlight", CLEAR), shading))
    if run.get("ink", AUTO) != AUTO:
        return are_alike(from_hex(run["ink"]), background)
    # Automatic text adapts to shading, but not to a highlight.
    if run.get("highlight", CLEAR) == CLEAR:
        return False
    is_on_dark = max(from_hex(shading) or WHITE) < _DARK
    return are_alike(WHITE if is_on_dark else BLACK, background)


def topmost(*layers: str) -> str:
    """The first of these colours that is not clear."""
    return next((layer for layer in layers if layer != CLEAR), CLEAR)


def _is_behind_text(element: Element) -> bool:
    if "z-index:-" in element.get("style", ""):
        return element.find("textpath") is None  # a watermark's letters are no background
    return element.get("behindDoc") in ("1", "true")


def _hex_fraction(digits: str) -> float:
    return int(digits, 16) / 255 if re.fullmatch("[0-9A-Fa-f]{2}", digits) else 1


def _named(colour: str) -> str:
    try:
        red, green, blue = ImageColor.getrgb(colour)[:3]
    except ValueError:
        return UNKNOWN
    return _as_hex((red, green, blue))


def _as_hex(colour: Rgb | None) -> str:
    return "".join(f"{round(channel):02x}" for channel in colour or ())
