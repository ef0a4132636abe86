"""The numbers and bullets that Word puts before the items of a list."""

import re
from xml.etree.ElementTree import Element

from kb.read.docx.styles import Properties, number, value
from kb.read.list_markers import BULLET, counter
from kb.text.decode import tidy

_KINDS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_PLACEHOLDER = re.compile(r"%([1-9])")
_LEVELS = 9
_LONGEST_PATTERN = 60


class Numbering:
    def __init__(self, numbering: Element) -> None:
        definitions = {each.get("abstractNumId"): each for each in numbering.findall("abstractNum")}
        by_style = {value(each, "styleLink"): key for key, each in definitions.items()}
        levels = {key: _levels(each.findall("lvl")) for key, each in definitions.items()}
        self._lists: dict[str, tuple[str, dict[int, Element]]] = {}  # by list id: definition id, and levels
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, dict[int, int]] = {}  # by definition, whose lists share one count
        for each in numbering.findall("num"):
            key, definition = each.get("numId", ""), value(each, "abstractNumId")
            if definition in definitions and (link := value(definitions[definition], "numStyleLink")):
                definition = by_style.get(link) or definition
            self._lists[key] = definition, levels.get(definition, {}) | _levels(each.findall("lvlOverride/lvl"))
            for override in each.findall("lvlOverride[startOverride]"):
                self._restarts[key, number(override.get("ilvl"), 0)] = number(value(override, "startOverride"), 1)

    def next_item(self, paragraph: Properties) -> tuple[int, str]:
        """Count a paragraph, and return its depth and marker. The marker is empty if it is not a list item."""
        key, depth = paragraph.get("numId", ""), number(paragraph.get("ilvl"), 0)
        definition, levels = self._lists.get(key, ("", {}))
        if depth not in levels:
            return 0, ""
        counts = {at: count for at, count in self._counts.get(definition, {}).items() if at <= depth}
        following = counts[depth] + 1 if depth in counts else _start(levels[depth])
        counts[depth] = self._restarts.pop((key, depth), following)
        self._counts[definition] = counts
        return depth + 1, _marker(levels, counts, depth)


def _levels(elements: list[Element]) -> dict[int, Element]:
    return {depth: level for level in elements if (depth := number(level.get("ilvl"), 0)) < _LEVELS}


def _start(level: Element) -> int:
    return number(value(level, "start"), 1)


def _marker(levels: dict[int, Element], counts: dict[int, int], depth: int) -> str:
    """Fill in a level's pattern, such as "%1.%2", with the current counts."""

    def shown(placeholder: re.Match[str]) -> str:
        at = int(placeholder[1]) - 1
        level = levels.get(at, levels[depth])
        kind = value(level, "numFmt")
        return "" if kind == "none" else counter(counts.get(at, _start(level)), _KINDS.get(kind, "1"))

    pattern = tidy(value(levels[depth], "lvlText")[:_LONGEST_PATTERN])
    # A bullet is a character of a symbol font, so ours replaces it, unless it is a label such as "Q:".
    if value(levels[depth], "numFmt") == "bullet" and not re.fullmatch(r"[^\W\d_]+ ?[:.)]", pattern):
        return BULLET
    return " ".join(_PLACEHOLDER.sub(shown, pattern).split())
