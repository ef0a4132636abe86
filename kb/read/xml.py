"""The text of XML to elements, and those to values."""

import html
from collections import Counter, defaultdict
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from kb.errors import KbError
from kb.read.html.fragments import TAGS
from kb.read.limits import MOST_LIST_TEXT, MOST_VALUES, check_count, check_nesting, check_size
from kb.read.lists.records import VALUE
from kb.read.lists.trees import Value

_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}"
_FORMATTING = frozenset("b i u em strong br p ul ol li".split())


class _Builder(TreeBuilder):
    """It drops namespaces, and counts as it goes, since an entity can stand for any amount of text."""

    def __init__(self) -> None:
        super().__init__()
        self.comments: list[str] = []
        self._values = self._characters = self._depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth += 1
        check_nesting(self._depth)
        self._count(2 + 2 * len(attributes), sum(map(len, attributes.values())))
        own = {_local(name): value for name, value in attributes.items() if not name.startswith(_SCHEMA)}
        return super().start(_local(tag), own)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(_local(tag))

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


def parse_xml(text: str) -> tuple[Element, list[str]]:
    """Its root, and its comments. An entity that names another file is an error."""
    builder = _Builder()
    parser = XMLParser(target=builder)
    try:
        parser.feed(text.lstrip())
        return parser.close(), builder.comments
    except ParseError as error:
        cause = "it is cut short" if str(error).startswith(("no element", "unclosed")) else "it is not valid XML"
        raise KbError(f"{cause}: {error}.") from error


def xml_value(root: Element) -> Value:
    """A tag that is repeated anywhere is a list everywhere, so that a card with one ability reads as the others do."""
    repeated = {
        (parent.tag, tag)
        for parent in root.iter()
        for tag, count in Counter(c.tag for c in parent).items()
        if count > 1
    }

    def value_of(element: Element) -> Value:
        text = _inner_text(element) if _is_text(element) else ""
        children: dict[str, list[Value]] = defaultdict(list)
        for child in () if text else element:
            children[child.tag].append(value_of(child))
        if not (element.attrib or children):
            return text
        nested = ((tag, own if (element.tag, tag) in repeated else own[0]) for tag, own in children.items())
        return (*element.attrib.items(), *nested, *([(VALUE, text)] if text else ()))

    return value_of(root)


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _is_text(element: Element) -> bool:
    has_own_text = any((text or "").strip() for text in (element.text, *(child.tail for child in element)))
    return has_own_text or all(child.tag in _FORMATTING and not child.attrib for child in element)


def _inner_text(element: Element) -> str:
    """With its formatting as HTML. An empty element among words is an icon."""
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
