"""Tell collapsed panels from hidden text. An accordion's answers are hidden in the saved page, yet they are the FAQ."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from kb.read.html_tags import HEADINGS

_TARGETS = ("aria-controls", "data-target", "data-bs-target", "popovertarget", "onclick")
_CONTROLS = (
    "[aria-controls], [data-target], [data-bs-target], [popovertarget], [onclick], a[href^='javascript:'], "
    "a[data-toggle], a[data-bs-toggle], a[aria-expanded], a[role=tab], a[role=button]"
)
_TOGGLES = "button, label, [aria-expanded], [onclick], [role=button], [class*=toggle], [class*=trigger]"
_PANEL_CLASS = re.compile(
    r"collaps | spoiler | tab-?pane | (?:accordion|toggle|tab) [\w-]{0,9} (?:body|content|panel)",
    re.IGNORECASE | re.VERBOSE,
)
# The first sentence ends in "?". The full stop of a short label, such as "Q." or "12.", ends no sentence.
_OPENING_QUESTION = re.compile(r"^ (?: [^.!?] | (?<=^\w)\. | (?<=^\w\w)\. )* \?", re.VERBOSE)
_INLINE = ("span", "a", "b", "strong", "i", "em", "font", "small", "sup")
_WORD = re.compile(r"[\w-]+")
_MOST_NEIGHBOURS = 20


class Panels:
    def __init__(self, page: LexborHTMLParser, is_hidden: Callable[[LexborNode], bool]) -> None:
        self._page = page
        self._is_hidden = is_hidden
        self._answer_kinds: set[tuple[str | None, str | None]] = set()  # the tag and class of answers found so far

    def is_collapsed(self, node: LexborNode) -> bool:
        """Whether this hidden element is a panel that a click opens."""
        attributes = node.attributes
        if attributes.get("hidden") == "until-found" or attributes.get("role") == "tabpanel":
            return True
        if "onclick" in attributes or attributes.get("id") in self._targets:
            return True
        classes = (attributes.get("class") or "").split()
        if any(_PANEL_CLASS.search(name) and not name.endswith("item") for name in classes):
            return True
        return self._follows_its_title(node)

    @cached_property
    def _targets(self) -> set[str]:
        """The ids that the page's controls name."""
        values = (node.attrs.get(name) or "" for node in self._page.css(_CONTROLS) for name in (*_TARGETS, "href"))
        return {word for value in values for word in _WORD.findall(value)}

    @cached_property
    def _toggles(self) -> set[int]:
        """The node ids of the controls that name no target, and of the headings that contain them."""
        found = set()
        for node in self._page.css(_TOGGLES):
            if not {"aria-controls", "data-target", "data-bs-target"}.intersection(node.attributes):
                found.add(node.mem_id)
                if node.parent and node.parent.tag in (*HEADINGS, "dt", "header"):
                    found.add(node.parent.mem_id)
        return found

    def _follows_its_title(self, node: LexborNode) -> bool:
        """Whether a hidden element follows a toggle or a question, so that a script probably opens it.

        If a visible answer follows too, the hidden one is a draft.
        """
        title = self._title(node)
        if title is None:
            return False
        if title.mem_id in self._toggles and next(neighbours(node, "prev")).mem_id == title.mem_id:
            return True
        if not _is_question(title) or _opens_with_question(node):
            return False
        # Any text may follow the last answer, so that one is known by its likeness to the others.
        kind = node.tag, node.attrs.get("class")
        if kind in self._answer_kinds:
            return True
        after = self._visible_after(node)
        if after and not (after.tag in HEADINGS or _is_like_title(after, title) or _opens_with_question(after)):
            return False
        if node.tag in ("div", "dd") or node.attrs.get("class"):
            self._answer_kinds.add(kind)
        return True

    def _title(self, node: LexborNode) -> LexborNode | None:
        """The nearest visible sibling before the node. None if the node belongs to a question that is hidden too."""
        passed = [node]
        for before in neighbours(node, "prev"):
            if not self._is_hidden(before):
                is_anothers = any(_is_like_title(each, before) for each in passed) or any(map(_is_question, passed[1:]))
                return None if is_anothers else before
            passed.append(before)
        return None

    def _visible_after(self, node: LexborNode) -> LexborNode | None:
        after = next((after for after in neighbours(node, "next") if not self._is_hidden(after)), None)
        if after is None and node.tag in _INLINE and node.parent:
            return self._visible_after(node.parent)
        return after


def neighbours(node: LexborNode, direction: str) -> Iterator[LexborNode]:
    """The nearest siblings that have text. `direction` is "prev" or "next"."""

    def siblings() -> Iterator[LexborNode]:
        sibling = getattr(node, direction)
        while sibling is not None:
            yield sibling
            sibling = getattr(sibling, direction)

    for sibling in islice(siblings(), _MOST_NEIGHBOURS):
        if sibling.tag not in ("-comment", "script", "style") and sibling.text().strip():
            yield sibling


def _is_like_title(node: LexborNode, title: LexborNode) -> bool:
    """Whether the node is another title of the same kind."""
    if node.tag != title.tag or node.tag == "-text":
        return False
    classes = node.attrs.get("class")
    return node.tag in (*HEADINGS, "dt", "button") or (bool(classes) and classes == title.attrs.get("class"))


def _is_question(title: LexborNode) -> bool:
    if title.tag == "dt" or title.text().rstrip(" \n\t+▾▼▸›*").endswith("?"):
        return True
    return title.tag != "-text" and "question" in (title.attrs.get("class") or "").lower()


def _opens_with_question(node: LexborNode) -> bool:
    first = node.text(separator="\n", strip=True).strip()[:500]
    return _OPENING_QUESTION.search(first) is not None
