"""Read XML as nested values, or hand a BattleScribe file to its own reader."""

import html
from collections import Counter, defaultdict
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from kb.errors import KbError
from kb.read.battlescribe import battlescribe_tables, is_battlescribe
from kb.read.contents import Contents
from kb.read.html_tags import TAGS
from kb.read.left_out import COMMENT, left_out
from kb.read.limits import MOST_LIST_TEXT, MOST_VALUES, check_count, check_nesting, check_size, decode_within
from kb.read.lists.records import VALUE
from kb.read.lists.trees import Value, tree_tables

_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}"
_FORMATTING = frozenset("b i u em strong br p ul ol li".split())


def load(content: bytes) -> Contents:
    root, comments = _parse(content)
    if is_battlescribe(root):
        comments += [comment.text or "" for comment in root.iter("comment")]
        tables = battlescribe_tables(root)
    else:
        tables = tree_tables([_as_value(root)])
    return Contents(left_out(COMMENT, " ".join(comments)), tables)


def values(content: bytes) -> list[Value]:
    root, _ = _parse(content)
    return [_as_value(root)]


class _Builder(TreeBuilder):
    """Builds the tree without namespaces. It checks the limits as it goes, since an entity can expand to any size."""

    def __init__(self) -> None:
        super().__init__()
        self.comments: list[str] = []
        self._values = self._characters = self._depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth += 1
        check_nesting(self._depth)
        self._count(2 + 2 * len(attributes), sum(map(len, attributes.values())))
        kept = {_without_namespace(name): value for name, value in attributes.items() if not name.startswith(_SCHEMA)}
        return super().start(_without_namespace(tag), kept)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(_without_namespace(tag))

    def data(self, data: str, /) -> None:
        self._count(0, len(data))
        super().data(data)

    def comment(self, text: str | None, /) -> Element:
        self._count(1, len(text or ""))
        self.comments.append(text or "")
        return Element("comment")

    def _count(self, values: int, characters: int) -> None:
        self._values += values
        self._characters += characters
        check_count(self._values, MOST_VALUES, "keys and values")
        check_size(self._characters, MOST_LIST_TEXT)


def _parse(content: bytes) -> tuple[Element, list[str]]:
    """The root element, and the comments. An entity that refers to another file is an error."""
    builder = _Builder()
    parser = XMLParser(target=builder)
    try:
        parser.feed(decode_within(content, MOST_LIST_TEXT).lstrip())
        return parser.close(), builder.comments
    except ParseError as error:
        cause = "it is cut short" if str(error).startswith(("no element", "unclosed")) else "it is not valid XML"
        raise KbError(f"{cause}: {error}.") from error


def _as_value(root: Element) -> Value:
    """Convert elements to nested values.

    A tag that is repeated anywhere is a list everywhere, so that a card with one ability reads like the others.
    """
    repeated = {
        (parent.tag, tag)
        for parent in root.iter()
        for tag, count in Counter(child.tag for child in parent).items()
        if count > 1
    }

    def value_of(element: Element) -> Value:
        text = _inner_text(element) if _is_text(element) else ""
        children: dict[str, list[Value]] = defaultdict(list)
        for child in () if text else element:
            children[child.tag].append(value_of(child))
        if not (element.attrib or children):
            return text
        nested = ((tag, group if (element.tag, tag) in repeated else group[0]) for tag, group in children.items())
        return (*element.attrib.items(), *nested, *([(VALUE, text)] if text else ()))

    return value_of(root)


def _without_namespace(name: str) -> str:
    return name.rpartition("}")[2]


def _is_text(element: Element) -> bool:
    """Whether an element holds text, perhaps with formatting, and not further fields."""
    has_own_text = any((text or "").strip() for text in (element.text, *(child.tail for child in element)))
    return has_own_text or all(child.tag in _FORMATTING and not child.attrib for child in element)


def _inner_text(element: Element) -> str:
    """An element's text, with its formatting as HTML. An empty element among words is an icon, shown as "[name]"."""
    if not len(element):
        return element.text or ""
    parts = [html.escape(element.text or "", quote=False)]
    for child in element:
        inner = _inner_text(child)
        if child.tag in TAGS:
            parts.append("<br>" if child.tag == "br" else f"<{child.tag}>{inner}</{child.tag}>")
        else:
            parts.append(inner or f"[{next(iter(child.attrib.values()), child.tag)}]")
        parts.append(html.escape(child.tail or "", quote=False))
    return "".join(parts)
