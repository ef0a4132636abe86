"""Nest the headings, and decide which of them name subjects."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from kb.model import Block, Heading
from kb.parse import heading_parts
from kb.parse.vocabulary import announces_errata, category, is_faq_label, names_a_document

_CHAPTER, _SECTION, _UNNUMBERED, _MINOR = 1.0, 2.0, 10.0, 20.0


@dataclass
class Node:
    """A heading and the blocks between it and the next."""

    heading: Heading
    block: Block
    body: list[Block] = field(default_factory=list)
    rank: float = 0.0
    parent: "Node | None" = None
    has_children: bool = False
    is_empty: bool = False  # another heading follows at once, and not just a "FAQ" label
    is_subheading: bool = False  # it divides a subject, and is not one itself

    @property
    def path(self) -> list["Node"]:
        return [*self.parent.path, self] if self.parent else [self]

    @property
    def lists(self) -> str | None:
        """The kind of subject under it, if it is a heading such as "Spells"."""
        return category(self.heading.name) if self.has_children else None


@dataclass
class Outline:
    titles: list[Node]
    opening: list[Block]  # what comes before any heading
    sections: list[tuple[Node | None, list[Block]]]


def outline(blocks: list[Block]) -> Outline:
    opening: list[Block] = []
    nodes: list[Node] = []
    for block in blocks:
        if block.kind == "heading":
            nodes.append(Node(heading_parts.heading(block), block))
        else:
            (nodes[-1].body if nodes else opening).append(block)
    for node, following in pairwise(nodes):
        node.is_empty = not node.body and not is_faq_label(following.heading.name)
    titles = [] if opening else _titles(nodes)
    nodes = nodes[len(titles) :]
    _rank([node for node in nodes if not is_faq_label(node.heading.name)])
    return Outline(titles, opening, list(_nest(nodes)))


def _titles(nodes: list[Node]) -> list[Node]:
    """The opening headings that name the document itself. A cover may give two."""
    only_top_level = [node for node in nodes if node.block.level == 1] == nodes[:1] and len(nodes) > 1
    for count, node in enumerate(nodes[:2], 1):
        name = node.heading.name
        if node.heading.number or node.heading.pages or (count == 2 and node.block.level != nodes[0].block.level):
            break
        holds_questions = any(block.kind == "question" for block in node.body)
        # A bare "Errata" opens a chapter, and others may follow it.
        is_named = (names_a_document(name) and not (announces_errata(name) and " " not in name)) or (
            only_top_level and not category(name)
        )
        if is_named and not holds_questions and count < len(nodes):
            return nodes[:count]
        if node.body:
            break
    return []


def _rank(nodes: list[Node]) -> None:
    """Go by the `#` levels if they are sound, else by the numbering, else by which headings only group others."""
    by_level, numbered = _levels_are_sound(nodes), sum(bool(node.heading.number) for node in nodes) >= 2
    for node in nodes:
        name, number = node.heading.name, node.heading.number
        if node.block.found_as in ("italic", "term"):
            node.rank = _MINOR
        elif node.block.found_as == "part":
            node.rank = _CHAPTER
        elif by_level:
            node.rank = node.block.level or (_UNNUMBERED - 1 if node.is_empty and category(name) else _UNNUMBERED)
        elif number:
            # Rulebooks number the sections of chapter 7 from 700.
            node.rank = (
                _SECTION + number.count(".") + number[:3].isdigit() * (len(number) > 2) / 2
                if number[0].isdigit()
                else _CHAPTER
            )
        else:
            is_group = node.is_empty or (announces_errata(name) and not node.heading.pages)
            node.rank = _CHAPTER if is_group and not numbered else _UNNUMBERED
        node.is_subheading = numbered and not by_level and not number


def _levels_are_sound(nodes: list[Node]) -> bool:
    """Converters choose levels by font size: they skip levels, and put a group beside its own members."""
    marked = [node for node in nodes if node.block.level]
    faults = sum(
        following.block.level > node.block.level + 1 or (node.is_empty and following.block.level <= node.block.level)
        for node, following in pairwise(marked)
    )
    unmarked_numbers = sum(bool(node.heading.number) and not node.block.level for node in nodes)
    chapters = {node.block.level for node in marked if node.heading.number.isalpha()}
    return bool(marked) and len(chapters) <= 1 and faults + unmarked_numbers <= len(marked) / 10


def _nest(nodes: list[Node]) -> Iterator[tuple[Node | None, list[Block]]]:
    stack: list[Node] = []
    run_ins = 0
    for node in nodes:
        if is_faq_label(node.heading.name):
            while stack and stack[-1].is_subheading:
                stack.pop()
            # Questions after a list of run-in names are about the whole list.
            if run_ins > 1 and stack:
                stack.pop()
            run_ins = 0
            yield (stack[-1] if stack else None), node.body
            continue
        _place(node, stack)
        if not node.is_subheading:
            run_ins = run_ins + 1 if node.block.found_as == "run-in" else 0
        yield node, node.body


def _place(node: Node, stack: list[Node]) -> None:
    if stack and node.block.found_as == "run-in" and node.heading.name.startswith(stack[-1].heading.name + " "):
        node.rank = _MINOR  # "Ambush and Flight" under "Ambush"
    elif stack and _is_member(node, stack[-1]):
        node.rank = stack[-1].rank + 1
    while stack and stack[-1].rank >= node.rank:
        stack.pop()
    if stack:
        node.parent = stack[-1]
        node.parent.has_children = True
    above = node.path[:-1]
    in_a_list = any(parent.lists or announces_errata(parent.heading.name) for parent in above)
    node.is_subheading = bool(above) and (node.rank == _MINOR or (node.is_subheading and not in_a_list))
    stack.append(node)


def _is_member(node: Node, before: Node) -> bool:
    """Even among unsound levels, a deeper heading straight after an empty one belongs to it."""
    return before.is_empty and node.rank == before.rank == _UNNUMBERED and 0 < before.block.level < node.block.level
