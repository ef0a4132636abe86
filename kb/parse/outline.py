"""Nest the headings into an outline, and decide which are subheadings of a subject and not subjects themselves."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from kb.model import Block, Heading
from kb.model.kinds import Kinds
from kb.parse import errata, heading_parts
from kb.parse.kinds import listed_kind, mark_lists
from kb.parse.levels import MINOR, best_ranking, is_numbered
from kb.parse.nodes import Node
from kb.parse.profile import Profile
from kb.parse.styles import Form, Style
from kb.parse.vocabulary import announces_errata, is_faq_label, is_glossary, names_a_document
from kb.text.normalise import name_key, words
from kb.text.rule_numbers import is_within, parents

_FORMS: dict[str, Form] = {"": "marked", "page": "page", "run-in": "run-in", "label": "label"}
_ONLY_A_NUMBER = re.compile(r"(?:chapter|chapitre|kapitel|cap[ií]tulo) \w+", re.IGNORECASE)
_SERIES = re.compile(r"(?P<name>[^\W\d_]+(?: [^\W\d_]+)?) #?0*(?P<number>\d+)\b(?![.-]\d)")  # "Scenario 4"
_MOST_TERMS = 0.7  # of a glossary's headings must have a definition
_COVER = 200  # characters that may come before the title

Section = tuple[Node | None, list[Block]]


@dataclass
class Outline:
    titles: list[Node]
    opening: list[Block]  # what comes before any heading
    sections: list[Section]
    kinds: Kinds  # the kinds that were given, and those that the document adds


def outline(blocks: list[Block], profile: Profile, kinds: Kinds) -> Outline:
    opening, nodes = _nodes(blocks, profile)
    has_opening = sum(len(block.text) for block in opening) > _COVER or any(b.kind == "question" for b in opening)
    titles = [] if has_opening else list(takewhile(lambda node: not node.block.fixes, _titles(nodes, kinds)))
    nodes = nodes[len(titles) :]
    ranked = [node for node in nodes if node.block.fixes or not _is_only_faq_label(node, nodes)]
    ranking = best_ranking(ranked)
    for node, rank in zip(ranked, ranking.ranks, strict=True):
        node.rank = rank
    sections = list(_nest(nodes, set(ranked), ranking.goes_by_style))
    kinds = kinds | mark_lists(ranked, kinds, profile.recurring_names)
    by_number = not ranking.goes_by_style and is_numbered(ranked)
    _mark_terms(ranked)
    for node in ranked:
        node.is_subheading = not node.block.fixes and _divides_a_subject(node, by_number, profile)
    return Outline(titles, opening, list(_with_rulings_reassigned(sections, set(ranked), profile)), kinds)


def _nodes(blocks: list[Block], profile: Profile) -> tuple[list[Block], list[Node]]:
    """The blocks before the first heading, and a node for each heading."""
    opening: list[Block] = []
    nodes: list[Node] = []
    has_counts = heading_parts.have_counts([block for block in blocks if block.kind == "heading"])
    for block in blocks:
        if block.kind == "heading" and nodes and not nodes[-1].body and nodes[-1].block.text == block.text:
            continue  # a banner that is repeated as a heading
        if block.kind == "heading" and nodes and not nodes[-1].body and _ONLY_A_NUMBER.fullmatch(nodes[-1].block.text):
            nodes.pop()  # "Chapter 3", over its title
        if block.card and nodes:  # keep a card's name as printed: the "1.5" of "1.5 Tons" is no section number
            nodes[-1].heading = Heading(nodes[-1].block.text, nodes[-1].block.text, nodes[-1].block.line)
        if block.kind == "heading":
            nodes.append(Node(heading_parts.heading(block, has_counts), block, heading_style(block, profile)))
        else:
            (nodes[-1].body if nodes else opening).append(block)
    # In a book that numbers its rules, a heading with any other number is only a step of one rule.
    numbered = [node for node in nodes if node.block.number] or [node for node in nodes if node.heading.number]
    for node, sections in zip(numbered, parents(node.heading.number for node in numbered), strict=True):
        node.sections = sections
    for node, following in pairwise(nodes):
        node.is_empty = not node.body and not is_faq_label(following.heading.name)
        # "Name:" alone on its line ranks with the run-in names that follow it.
        if node.body and node.block.text.endswith(":") and following.is_run_in and not node.style.is_display:
            node.style = following.style
    for node in nodes:
        first = next((block.text for block in node.body if block.text), "")
        is_sure = errata.is_instruction(first) or bool(errata.ERRATUM_LABEL.match(first))
        node.names_erratum = is_sure or (profile.has_errata and errata.sounds_like_erratum(first))
    return opening, nodes


def heading_style(block: Block, profile: Profile) -> Style:
    form = "marked" if block.level else _FORMS.get(block.found_as, "line")
    # A numbered rule's title has no level, and comes below the headings that have one.
    if form == "marked" and not block.level:
        return Style("line")
    return profile.body.style(form, block, len(block.text))


def _titles(nodes: list[Node], kinds: Kinds) -> list[Node]:
    """The opening headings that name the document itself. A cover may give two."""
    if len(nodes) < 2:
        is_list = any(block.kind == "item" for node in nodes for block in node.body)
        return [node for node in nodes if is_list and " " in node.heading.name and announces_errata(node.heading.name)]
    first = nodes[0]
    if any(block.card or block.about for block in first.body):
        return []
    alike = [node for node in nodes[1:] if node.style.prominence <= first.style.prominence]
    stands_out = not alike and (first.style.level == 1 or first.style.size > 0)
    if (
        first.is_empty
        and first.style.is_bare
        and not first.heading.number
        and (nodes[1].heading.number or nodes[1].style.level)
    ):
        return [first]
    if first.is_empty and all(nodes[1].style.size > max(0, node.style.size) for node in (first, *nodes[2:])):
        return nodes[:2]  # a small line, such as the document's code, over its title
    for count, node in enumerate(nodes[:2], 1):
        name = node.heading.name
        if node.heading.number or node.heading.pages or node.style.prominence != first.style.prominence:
            break
        # "Errata" opens a chapter if another of its rank may follow it.
        is_chapter = announces_errata(name) and (" " not in name or (first.style.size > 0 and bool(alike)))
        is_named = (names_a_document(name) and not is_chapter) or (stands_out and not listed_kind(name, kinds))
        if is_named and not any(block.kind == "question" or block.card for block in node.body) and count < len(nodes):
            return nodes[:count]
        if node.body:
            break
    return []


def _is_only_faq_label(node: Node, nodes: list[Node]) -> bool:
    """Whether a heading only says that questions follow, and so gets no place in the outline.

    A "FAQ" heading that is styled as a chapter does get one, since it closes the chapter before it.
    """
    if not is_faq_label(node.heading.name) or any(block.card for block in node.body):
        return False
    others = [other for other in nodes if not is_faq_label(other.heading.name)]
    if not others or node.block.settled:
        return True
    is_chapter = node.style.is_display and all(node.style.prominence <= other.style.prominence for other in others)
    return not is_chapter or sum(is_faq_label(other.heading.name) for other in nodes) > 2


def _nest(nodes: list[Node], ranked: set[Node], goes_by_style: bool) -> Iterator[Section]:
    stack: list[Node] = []
    for node in nodes:
        if node not in ranked:
            while (
                goes_by_style and stack and node.style.is_display and node.style.prominence < stack[-1].style.prominence
            ):
                stack.pop()
            node.parent = stack[-1] if stack else None
            yield node, node.body
            continue
        if stack and node.block.found_as == "run-in" and node.heading.name.startswith(stack[-1].heading.name + " "):
            node.rank = MINOR  # "Ambush and Flight" under "Ambush"
        _close_headings(stack, node)
        if stack:
            node.parent = stack[-1]
            node.parent.children.append(node)
        stack.append(node)
        yield node, node.body


def _close_headings(stack: list[Node], node: Node) -> None:
    """Pop the open headings that `node` is not under.

    If an editor has set its level, it takes the rank of the previous heading at that level.
    """
    if (level := node.block.fixed("level")).isdecimal():
        closed = stack[int(level) - 1 :]
        node.rank = closed[0].rank if closed else node.rank
        del stack[int(level) - 1 :]
        return
    # Whatever the styles say, a section goes under the one that its number names, and beside others of its series.
    parent = next((above for above in stack if node.block.number and above.heading.number in node.sections[-1:]), None)
    sibling = next((above for above in stack if _are_siblings(above, node)), None)
    if sibling:
        del stack[stack.index(sibling) :]
    while stack and stack[-1] is not parent and stack[-1].rank >= node.rank:
        stack.pop()


def _are_siblings(above: Node, node: Node) -> bool:
    """Whether two headings are of one series, like "Scenario 4" and "Scenario 7, cellar", or rules 3.1 and 3.2."""
    if above.block.number and node.block.number:
        return above.block.number not in node.sections
    one, other = _SERIES.match(above.heading.name), _SERIES.match(node.heading.name)
    return bool(one and other and one["name"].lower() == other["name"].lower() and one["number"] != other["number"])


def _mark_terms(nodes: list[Node]) -> None:
    """Set `is_term` on headings under "Glossary", or in a long alphabetical run, which may be divided by letter."""
    groups: dict[Node | None, list[Node]] = defaultdict(list)
    letters = {node for node in nodes if len(node.heading.name) == 1 and node.children}
    for node in (node for node in nodes if node not in letters):
        groups[next((above for above in node.path[-2::-1] if above not in letters), None)].append(node)
    for parent, group in groups.items():
        defined = set(filter(_has_definition, group))
        title = parent.heading.name if parent else ""
        texts = [" ".join(block.text for block in node.body) for node in group]
        is_listed = len(defined) >= _MOST_TERMS * len(group) and is_glossary(
            title, [n.heading.name for n in group], texts
        )
        for node in group:
            node.is_term = node.block.found_as == "term" or (is_listed and node in defined)


def _has_definition(node: Node) -> bool:
    is_prose = bool(node.body) and node.body[0].kind in ("paragraph", "item") and not node.block.settled
    return is_prose and not (node.names_erratum or node.block.number or node.heading.pages)


def _divides_a_subject(node: Node, by_number: bool, profile: Profile) -> bool:
    if node.parent is None or node.is_term:
        return False
    if node.rank == MINOR:
        return True
    if announces_errata(node.heading.name) and not node.children:
        is_in_member = node.parent.parent is not None and bool(node.parent.parent.lists)
        return is_in_member or (by_number and not node.heading.number)
    if node.names_erratum or node.parent.lists:
        return False
    if _repeats_name(node, node.parent):
        return True
    if name_key(node.heading.printed) in profile.recurring_names and not node.heading.number:
        return not node.block.settled
    in_a_list = any(above.lists or announces_errata(above.heading.name) for above in node.parent.path)
    return by_number and not node.heading.number and not in_a_list


def _repeats_name(node: Node, parent: Node) -> bool:
    """Whether a subheading repeats the name of a list's member, as "Ranger notes" does under "Ranger"."""
    is_member = parent.parent is not None and bool(parent.parent.lists) and not parent.lists
    return is_member and not node.style.level and words(node.heading.name)[:1] == words(parent.heading.name)[:1]


def _with_rulings_reassigned(sections: list[Section], ranked: set[Node], profile: Profile) -> Iterator[Section]:
    """Move questions and rules to the heading that they belong under.

    For example, questions that follow a minor heading's own text are about more than that heading.
    """
    for node, body in sections:
        if node and node not in ranked:
            yield _owner_of_faq_label(node), body
            continue
        if node and any(block.kind == "rule" for block in body):
            yield from _by_rule_number(node, body)
            continue
        start = next((at for at, block in enumerate(body) if _opens_ruling(block)), 0)
        if node and start and not node.block.settled and (owner := _owner_of(body[start], node, profile)) is not node:
            yield node, body[:start]
            yield owner, body[start:]
        else:
            yield node, body


def _by_rule_number(node: Node, body: list[Block]) -> Iterator[Section]:
    """Give each rule to the section that its number falls under: 205.4 does not belong under the titled rule 205.3."""
    sections: list[Section] = [(node, [])]
    for block in body:
        owner = sections[-1][0]
        while block.kind == "rule" and owner and not all(_covers(above, block.number) for above in owner.path):
            owner = owner.parent
        if owner is not sections[-1][0]:
            sections.append((owner, []))
        sections[-1][1].append(block)
    return iter(sections)


def _covers(section: Node, rule: str) -> bool:
    number = section.block.number
    return not number or number == rule or is_within(rule, number)


def _owner_of_faq_label(label: Node) -> Node | None:
    """The heading that the questions after a "FAQ" label belong under."""
    node = label.parent
    while node and node.is_subheading:
        node = node.parent
    # Questions after a list of run-in names are about the whole list.
    if node and node.block.found_as == "run-in" and node.parent:
        at = node.parent.children.index(node)
        if at and node.parent.children[at - 1].block.found_as == "run-in":
            return node.parent
    return node


def _opens_ruling(block: Block) -> bool:
    return block.kind == "question" or (block.kind == "break" and block.found_as != "sidebar")


def _owner_of(question: Block, node: Node, profile: Profile) -> Node | None:
    """The heading that a question belongs under.

    One that is styled as a heading closes the headings that it outranks.
    """
    owner = node.parent if _heads_one_passage(node, question) else node
    style = profile.body.style("marked" if question.level else "line", question, len(question.text))
    while question.kind == "question" and style.is_display and owner and owner.style.prominence >= style.prominence:
        owner = owner.parent
    return owner


def _heads_one_passage(node: Node, question: Block) -> bool:
    if question.found_as == "correction":
        return bool(node.block.marker)
    if node.block.found_as == "page":
        return node.names_erratum
    return node.is_run_in and (node.names_erratum or question.found_as == "style")
