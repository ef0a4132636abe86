"""Resolve the formatting of a paragraph or a run: the defaults, then its styles, then its direct formatting."""

import re
from xml.etree.ElementTree import Element

from kb.model import Look
from kb.read.docx.paint import Palette
from kb.read.left_out import HIDDEN, STRUCK
from kb.read.runs import DEFAULT_COLOUR, Format
from kb.text.styled import BOLD, ITALIC

Properties = dict[str, str]

_OFF = ("0", "false", "off")
_WANTED = frozenset("b i strike dstrike vanish sz color vertAlign jc outlineLvl numId ilvl".split())
# Where a paragraph's style and a run's style both set one of these, Word cancels it.
_TOGGLES = ("b", "i")
_HEADING_WORDS = "heading|titre|überschrift|t[ií]tulo|titolo|kop|rubrik|nagłówek|заголовок"
_HEADING_NAME = re.compile(rf"(?:{_HEADING_WORDS}) ?([1-9])")
_TITLE_NAMES = ("title", "titre", "titel", "título", "titolo")
_BODY_LEVEL = 9
_MOST_BASES = 50
_DEFAULT_HALF_POINTS = 20


class Styles:
    def __init__(self, styles: Element, theme: Element) -> None:
        self.palette = Palette(theme)
        self._by_id = {style.get("styleId", ""): style for style in styles.findall("style")}
        self._resolved: dict[str, Properties] = {}
        self._defaults = self._direct(styles.find("docDefaults/rPrDefault"), "rPr")
        self._defaults |= self._direct(styles.find("docDefaults/pPrDefault"), "pPr")
        defaults = (key for key, style in self._by_id.items() if _is_default_paragraph_style(style))
        self._default_style = next(defaults, "")
        self._theme_faces = {kind: value(theme, f".//{kind}Font/latin", "typeface") for kind in ("major", "minor")}

    def of_paragraph(self, paragraph: Element, table: Properties) -> Properties:
        key = value(paragraph, "pPr/pStyle") or self._default_style
        return self._defaults | table | self.resolved(key) | self._direct(paragraph, "pPr")

    def of_run(self, run: Element | None, paragraph: Properties) -> Properties:
        """A run's properties. Given a paragraph's <w:pPr> as `run`, those of its paragraph mark."""
        if run is None:
            return paragraph
        character = self.resolved(value(run, "rPr/rStyle"))
        cancelled = {name: "0" for name in _TOGGLES if is_on(character, name) and is_on(paragraph, name)}
        return paragraph | character | cancelled | self._direct(run, "rPr")

    def format(self, run: Properties) -> Format:
        style = 0
        if is_on(run, "b"):
            style |= BOLD
        if is_on(run, "i"):
            style |= ITALIC
        return Format(style, self._look(run), _left_out(run))

    def _look(self, run: Properties) -> Look:
        face, colour = run.get("face", ""), run.get("color", "").lower()
        return Look(
            size=number(run.get("sz"), _DEFAULT_HALF_POINTS) / 2,
            face=self._theme_faces.get(face, face),
            colour=f"#{colour}" if re.fullmatch("[0-9a-f]{6}", colour) else DEFAULT_COLOUR,
            is_centred=run.get("jc") == "center",
        )

    def resolved(self, key: str) -> Properties:
        """A style's properties, with those that it inherits."""
        if key not in self._resolved:
            chain = self.chain(key)
            resolved = _named_level(key) if not chain else {}
            for style in reversed(chain):
                resolved |= _named_level(value(style, "name"))
                resolved |= self._direct(style, "pPr") | self._direct(style, "rPr")
            self._resolved[key] = resolved
        return self._resolved[key]

    def chain(self, key: str) -> list[Element]:
        """A style, and then those that it is based on."""
        chain: list[Element] = []
        style = self._by_id.get(key) if key else None
        while style is not None and style not in chain and len(chain) < _MOST_BASES:
            chain.append(style)
            style = self._by_id.get(value(style, "basedOn") or "\0")
        return chain

    def _direct(self, holder: Element | None, tag: str) -> Properties:
        """The properties set directly in the holder's paragraph properties ("pPr") or run properties ("rPr")."""
        element = None if holder is None else holder.find(tag)
        if element is None:
            return {}
        found = _wanted_properties(element)
        if tag == "rPr":
            found |= self.palette.of_text(element)
        elif (shading := element.find("shd")) is not None:
            found["paragraph shading"] = self.palette.shading(shading)
        return found


def _wanted_properties(element: Element) -> Properties:
    found: Properties = {}
    for child in (*element, *element.iterfind("numPr/*")):
        if child.tag in _WANTED:
            found[child.tag] = child.get("val", "1")
        elif child.tag == "rFonts" and (face := child.get("asciiTheme", "")[:5] or child.get("ascii")):
            found["face"] = face  # "major" or "minor", if it is the theme's
    return found


def heading_level(paragraph: Properties) -> int:
    """From 1 to 6, or 0 for body text."""
    level = number(paragraph.get("outlineLvl"), _BODY_LEVEL)
    return 0 if level >= _BODY_LEVEL else min(level + 1, 6)


def is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in _OFF


def value(element: Element, path: str, attribute: str = "val") -> str:
    """An attribute of the child at this path, or ""."""
    child = element.find(path)
    return "" if child is None else child.get(attribute, "")


def number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 7 else default


def _left_out(run: Properties) -> str:
    if is_on(run, "vanish"):
        return HIDDEN
    return STRUCK if is_on(run, "strike") or is_on(run, "dstrike") else ""


def _is_default_paragraph_style(style: Element) -> bool:
    return style.get("type") == "paragraph" and is_on(style.attrib, "default")


def _named_level(name: str) -> Properties:
    """The outline level that a style's name implies. Word sets the level, but other programs may give only the name."""
    if name.lower() in _TITLE_NAMES:
        return {"outlineLvl": "0"}
    named = _HEADING_NAME.fullmatch(name.lower())
    return {"outlineLvl": str(int(named[1]) - 1)} if named else {}
