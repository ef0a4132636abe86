"""Find the headings that list subjects of one kind, such as "Spells".

A pack may name the kind. Otherwise, any plural heading over a list of names makes a new kind.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from rapidfuzz.distance import OSA

from kb.model import GAME_LISTS
from kb.model.kinds import TOPIC, Kind, Kinds, default_kinds, plural_name
from kb.parse.nodes import Node
from kb.parse.vocabulary import is_unspecific, names_a_document
from kb.text.normalise import name_key, slug, words
from kb.text.rule_numbers import is_compound
from kb.text.sentences import FUNCTION_WORDS

_LONGEST = 3  # words
_FEWEST_NAMES = 3
_NEARLY_ALL = 0.85
_INTRODUCTION = 1500  # characters of prose that a list may have before its first name
_SHORTEST_MISREAD = 9  # in a heading of this many letters, allow one to be misread
# Plural chapter titles that are not a kind of subject.
_NO_KINDS = frozenset(
    """rules changes updates notes lists terms definitions concepts basics contents details effects examples options
    topics mechanics essentials principles phases steps answers issues games sets tables charts news
    types cases articles""".split()
)
_SINGULARS = ((r"ies$", "y"), (r"(?<=ss|sh|ch)es$|(?<=[xo])es$", ""), (r"(?<![sui])s$", ""))


def listed_kind(name: str, kinds: Kinds) -> str | None:
    """The known kind that a heading such as "Spells" or "Vehicle skills" lists."""
    found = words(name.replace("+", "t"))  # OCR reads an ornate T as a plus
    if len(found) > _LONGEST or FUNCTION_WORDS.intersection(found):
        return None
    headings = [
        (" ".join(words(heading)), key) for key, kind in kinds.items() for heading in (kind.name, *kind.headings)
    ]
    for wanted, key in sorted(headings, key=lambda pair: (-len(pair[0]), pair[1] in default_kinds())):
        ending = " ".join(found[-wanted.count(" ") - 1 :])
        may_be_misread = len(wanted) >= _SHORTEST_MISREAD and len(ending) == len(wanted)
        if OSA.distance(ending, wanted) <= may_be_misread:
            return key
    return None


def mark_lists(nodes: Sequence[Node], kinds: Kinds, recurring: frozenset[str]) -> Kinds:
    """Set `lists` on each heading that lists subjects. Returns the new kinds that the document adds."""
    fixed = {fix.new for node in nodes for fix in node.block.fixes if fix.kind != "level"}
    added = {key: Kind(name=plural_name(key)) for key in sorted(fixed - kinds.keys())}
    groups = [node for node in nodes if node.children]
    for node in groups:
        node.lists = node.block.fixed("lists") or listed_kind(node.heading.name, kinds)
    text = " ".join(block.text for node in nodes for block in node.body).lower() if groups else ""
    for node in reversed(groups):
        may_be_list = not any(above.lists for above in node.path) and _is_list_of_names(node, recurring)
        if may_be_list and (key := _new_kind(node.heading.name, text)):
            node.lists = key
            is_whole_heading = key.count("-") == node.heading.name.count(" ")
            name = node.heading.name.capitalize() if is_whole_heading else plural_name(key)
            added.setdefault(key, Kind(name=name, cues=() if "-" in key else (key,)))
    return added


def _new_kind(heading: str, text: str) -> str | None:
    """The key of the kind that a plural heading lists.

    Of a two-word heading, keep as much as the text uses in the singular: "Harbour Cards" may list just cards.
    """
    found = words(heading.replace("+", "t"))
    if not 0 < len(found) <= 2 or found[-1] in _NO_KINDS or FUNCTION_WORDS.intersection(found):
        return None
    singular = next((re.sub(end, new, found[-1]) for end, new in _SINGULARS if re.search(end, found[-1])), None)
    if not singular or names_a_document(heading) or not all(word.isalpha() and word.isascii() for word in found):
        return None
    options = [" ".join([*found[:-1], singular]), singular]
    key = singular if len(found) == 1 else next((name for name in options if re.search(rf"\b{name}\b", text)), None)
    return slug(key) if key and key not in GAME_LISTS else None


def _is_list_of_names(node: Node, recurring: frozenset[str]) -> bool:
    """Whether a heading is over a list of names. A chapter differs by a long introduction, or nested sections."""
    prose = takewhile(lambda block: block.kind != "question", node.body)
    if sum(len(block.text) for block in prose) > _INTRODUCTION or any(child.lists for child in node.children):
        return False
    names = [
        child for child in node.children if is_member(child, node) and name_key(child.heading.name) not in recurring
    ]
    names = [child for child in names if all(_is_part(inner, recurring) for inner in child.children)]
    # A numbered section often has a few subheadings, so it takes twice as many to make it a list.
    fewest = 2 * _FEWEST_NAMES if node.heading.number else _FEWEST_NAMES
    return len(names) >= max(fewest, _NEARLY_ALL * len(node.children))


def _is_part(node: Node, recurring: frozenset[str]) -> bool:
    return node.is_run_in or name_key(node.heading.name) in recurring


def kind_of(path: Sequence[Node]) -> str:
    """The kind of subject that the last heading names: that of the list it is in.

    A heading under one of the list's members is only a topic.
    """
    *above, node = path
    if fixed := node.block.fixed("names"):
        return fixed
    for group in reversed(above):
        if group.lists:
            return TOPIC if is_about_the_list(node, group) else group.lists
        if group.body and group.parent and group.parent.lists and not is_about_the_list(group, group.parent):
            break
    return TOPIC


def is_member(child: Node, group: Node) -> bool:
    """Whether a heading names one of its group: "Fire Overwatch" does, but not "Using stratagems" or "1.2 Timing"."""
    found = words(child.heading.name.partition("(")[0])
    if not found or len(found) > 6 or is_compound(child.heading.number) or child.heading.pages:
        return False
    is_activity = found[0].endswith("ing") and bool(FUNCTION_WORDS.intersection(found[1:2]))
    return not (is_activity or is_about_the_list(child, group))


def is_about_the_list(child: Node, group: Node) -> bool:
    """Whether a heading is about the list as a whole: "Specific spells" and "General questions" are not spells."""
    found, plural = words(child.heading.name), words(group.heading.name)[-1:]
    is_subject = child.block.settled or not found
    is_aspect = len(found) > 1 and [f"{found[0]}s"] == plural and found[-1].endswith("s")  # "Spell effects"
    return not is_subject and (
        found[-1:] == plural or is_aspect or is_unspecific(child.heading.name) or found[-1] == "questions"
    )
