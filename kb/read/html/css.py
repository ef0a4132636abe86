"""The CSS cascade: which declarations of a page's style sheets apply to each element."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color3 import parse_color

from kb.errors import KbError
from kb.read.html.paint import PAINT_PROPERTIES
from kb.read.limits import MOST_TOKENS, TOO_DEEP, check_count

_MOST_COMPARISONS = 200_000_000  # of a selector with an element
_MOST_MATCHES = 5_000_000
_PROPERTIES = PAINT_PROPERTIES.union(
    """display visibility opacity clip left top text-indent transition transform animation mso-hide mso-element color
    font font-family font-size font-style font-weight text-align text-decoration text-decoration-line list-style-type
    right margin-left clip-path width height max-height overflow overflow-y padding padding-top padding-bottom
    """.split()
)
_FONT_SHORTHAND = re.compile(
    r"""(?P<words>(?:[\w-]+[ ]+){0,4}?)                                   # such as "bold italic"
        (?P<size>[\d.]+(?:[a-z]+|%) | (?:x+-)?(?:small|large) | medium)
        (?:[ ]?/[ ]?\S+)?                                                 # the line height
        [ ]+ (?P<family>\S.*)""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_TOKEN = re.compile(r"[^\w\s]|\s+")
_EMBEDDED_FILE = re.compile(r"base64,[\w+/=\s]+")
_WIDE_SCREEN = re.compile(r"(?:only|all|screen|and|not print|\(min-width: ?[\w.]+\)|\s)*")
_CLASS_OR_ID = re.compile(r"[.#]([\w-]+)(?![\w\\-])")
_BRACKETED = re.compile(r"\(.*\)|\[.*\]", re.DOTALL)
# The selectors by which an accordion or a set of tabs marks a part as open, or as closed.
_OPEN = r"""
    (?: :(?:checked|target|focus-within|focus)
      | \[(?:open|aria-expanded=\W?true\W?)\]
      | \.(?:[\w-]+-)?(?:open|opened|active|show|shown|in|expanded|visible|selected|revealed)
    ) (?![\w-])"""
_WHEN_OPEN = re.compile(_OPEN, re.VERBOSE)
_WHEN_CLOSED = re.compile(
    rf""":not\({_OPEN}\)
       | \[aria-expanded=\W?false\W?\]
       | \.(?:[\w-]+-)?(?:closed|collapsed)(?![\w-])""",
    re.VERBOSE,
)
_WHEN_POINTED_AT = re.compile(rf":(?:hover|active)\b | {_OPEN}", re.VERBOSE)
_HIDING = ("display", "visibility", "opacity", "height", "max-height")
_COLOURING = ("color", "background-color")


@dataclass(frozen=True, slots=True)
class _Declaration:
    name: str
    value: str
    is_important: bool


@dataclass(frozen=True, slots=True)
class _Rule:
    selector: str
    specificity: tuple[int, int, int]
    declarations: Sequence[_Declaration]


class Cascade:
    def __init__(self, page: LexborHTMLParser) -> None:
        self._matched: dict[int, list[Sequence[_Declaration]]] = {}
        self._openable: set[int] = set()
        self._recoloured: set[int] = set()
        sheets = [sheet.text() for sheet in page.css("style") if _is_for_screen(sheet.attributes.get("media") or "")]
        if sheets:
            self._match(page, _applicable(_rules(sheets), page))

    def declared(self, node: LexborNode) -> dict[str, str]:
        """The winning value of each property that is set on the element itself."""
        inline = _inline(node.attrs.get("style") or "")
        declarations = [each for rule in (*self._matched.get(node.mem_id, ()), inline) for each in rule]
        declarations.sort(key=lambda declaration: declaration.is_important)
        return {declaration.name: declaration.value for declaration in declarations}

    def can_open(self, node: LexborNode) -> bool:
        """Whether the style sheet shows or hides the element as something is clicked."""
        return node.mem_id in self._openable

    def can_recolour(self, node: LexborNode) -> bool:
        """Whether hovering or clicking changes the element's colours, as with a spoiler."""
        return node.mem_id in self._recoloured

    def _match(self, page: LexborHTMLParser, rules: list[_Rule]) -> None:
        matches = 0
        for rule in sorted(rules, key=lambda rule: rule.specificity):
            nodes = _select(page, rule.selector)
            matches += len(nodes) * len(rule.declarations)
            check_count(matches, _MOST_MATCHES, "styles on its elements")
            for node in nodes:
                self._matched.setdefault(node.mem_id, []).append(rule.declarations)
            self._openable.update(node.mem_id for node in _opened_by(rule, page))
            self._recoloured.update(node.mem_id for node in _recoloured_by(rule, page))


def _opened_by(rule: _Rule, page: LexborHTMLParser) -> list[LexborNode]:
    """The elements that this rule shows when they are opened, or hides while they are closed."""
    values = {each.value for each in rule.declarations if each.name in _HIDING}
    if not values:
        return []
    if values & {"none", "hidden", "0"}:
        return _select(page, rule.selector) if _WHEN_CLOSED.search(rule.selector) else []
    return _matches_in_state(rule, _WHEN_OPEN, page)


def _recoloured_by(rule: _Rule, page: LexborHTMLParser) -> list[LexborNode]:
    if not any(each.name in _COLOURING for each in rule.declarations):
        return []
    if _WHEN_CLOSED.search(rule.selector) or ":not(:hover)" in rule.selector:
        return _select(page, rule.selector)
    return _matches_in_state(rule, _WHEN_POINTED_AT, page)


def _matches_in_state(rule: _Rule, state: re.Pattern[str], page: LexborHTMLParser) -> list[LexborNode]:
    """The elements that the rule would match if they were in that state, such as open."""
    # A bare ".active" says nothing about which elements it is meant for.
    closed = state.sub("", rule.selector)
    if closed == rule.selector or not closed or closed[-1] in " >+~":
        return []
    return _select(page, f"*{closed}" if closed[0] in " >+~" else closed)


def _select(page: LexborHTMLParser, selector: str) -> list[LexborNode]:
    try:
        return page.css(selector)
    except SelectolaxError:
        return []  # a browser too ignores a selector that it does not know


def _applicable(rules: list[_Rule], page: LexborHTMLParser) -> list[_Rule]:
    """Drop the rules that name a class or id that the page lacks. Most do, and each would cost a search of the page."""
    elements = page.css("*")
    names = {name for node in elements for key in ("class", "id") for name in (node.attrs.get(key) or "").split()}
    names = {name.lower() for name in names}
    kept = []
    for rule in rules:
        required = _CLASS_OR_ID.findall(_BRACKETED.sub("", _WHEN_OPEN.sub("", rule.selector)).lower())
        if names.issuperset(required):
            kept.append(rule)
    check_count(len(kept), _MOST_COMPARISONS // len(elements), "style rules for a page of its size")
    return kept


def _rules(sheets: list[str]) -> list[_Rule]:
    sheets = [_EMBEDDED_FILE.sub("", sheet) for sheet in sheets]
    _check_tokens("".join(sheets))
    rules: list[_Rule] = []
    try:
        for sheet in sheets:
            rules += _screen_rules(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True))
    except RecursionError:
        raise KbError(TOO_DEEP) from None
    return rules


def _check_tokens(css: str) -> None:
    if len(css) > MOST_TOKENS:
        check_count(_TOKEN.subn("", css)[1], MOST_TOKENS, "signs in its style sheets")


def _screen_rules(parsed: list[Any]) -> Iterator[_Rule]:
    for rule in parsed:
        if rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            yield from (_Rule(*selector, declarations) for selector in _selectors(rule.prelude))
        elif rule.type == "at-rule" and rule.content and _applies_on_screen(rule):
            yield from _screen_rules(tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True))


def _applies_on_screen(rule: Any) -> bool:
    condition = tinycss2.serialize(rule.prelude).strip()
    if rule.lower_at_keyword == "media":
        return _is_for_screen(condition)
    return rule.lower_at_keyword in ("layer", "supports") and not condition.startswith("not")


def _is_for_screen(media: str) -> bool:
    """Whether a media query matches a wide screen, which is how every page is read."""
    return any(_WIDE_SCREEN.fullmatch(query) for query in media.lower().split(","))


def _selectors(prelude: list[Any]) -> Iterator[tuple[str, tuple[int, int, int]]]:
    groups: list[list[Any]] = [[]]
    for token in prelude:
        if token == ",":
            groups.append([])
        else:
            groups[-1].append(token)
    for tokens in groups:
        try:
            selector = next(cssselect2.parser.parse(tokens))
        except cssselect2.SelectorError:
            continue
        if not selector.pseudo_element:
            yield tinycss2.serialize(tokens).strip(), selector.specificity


@lru_cache(maxsize=256)
def _inline(style: str) -> Sequence[_Declaration]:
    if not style:
        return ()
    style = _EMBEDDED_FILE.sub("", style)
    _check_tokens(style)
    try:
        return _declarations(style)
    except RecursionError:
        raise KbError(TOO_DEEP) from None


def _declarations(content: str | list[Any]) -> list[_Declaration]:
    found: list[_Declaration] = []
    for parsed in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if parsed.type == "declaration" and parsed.lower_name in _PROPERTIES:
            tokens = [token for token in parsed.value if token.type not in ("comment", "error")]
            value = tinycss2.serialize(tokens).strip()
            found += (_Declaration(*longhand, parsed.important) for longhand in _longhands(parsed.lower_name, value))
    return found


def _longhands(name: str, value: str) -> list[tuple[str, str]]:
    """Expand a shorthand property, such as `font`, into the properties that it sets."""
    if name == "font-family":
        return [(name, value)]
    if name == "text-decoration":
        return [("text-decoration-line", value.lower())]
    if name == "background":
        is_colour = parse_color(value[:100]) is not None or value == "none"
        return [("background-color", value.lower()), ("background-image", "none" if is_colour else value)]
    if name != "font":
        return [(name, value.lower())]
    if not (font := _FONT_SHORTHAND.fullmatch(value)):
        return []
    words = font["words"].lower().split()
    weight = next((word for word in words if word.isdecimal() or word.startswith("bold")), "normal")
    return [
        ("font-weight", weight),
        ("font-style", "italic" if {"italic", "oblique"}.intersection(words) else "normal"),
        ("font-size", font["size"].lower()),
        ("font-family", font["family"]),
    ]
