"""Decide which subjects an entry is about. Only a heading that can be trusted names one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kb.model import Block, Entry, Named
from kb.model.kinds import TOPIC, Kinds
from kb.parse import errata, heading_parts
from kb.parse.kinds import kind_of
from kb.parse.nodes import Node
from kb.parse.vocabulary import DATELINE, announces_errata, is_faq_label, is_place, is_unspecific
from kb.text import page_refs
from kb.text.errata.splitting import read_orders
from kb.text.sentences import FUNCTION_WORDS, dangles
from kb.text.styled import Styled

_LONGEST = 14  # words
_NAME = r"[A-Z][a-z][\w'’-]*(?:[ ](?:of[ ]|the[ ]|and[ ])*[A-Z][\w'’-]+){0,4}"
_NAMED_RULE = re.compile(
    rf"""\b (?:[Ii]n|[Uu]nder|of|[Ff]or|[Ff]rom) [ ] (?:the[ ])? (?P<placed>{_NAME})                   # "in Towing"
        (?! [\w'’-] | [ ]\d | [ ](?:chapter|book|[Pp]hase) )
    | \b [Tt]he [ ] (?P<typed>{_NAME}) [ ] (?:special[ ])? (?:rule|ability|skill|spell|card|entry) \b  # "the Ram rule"
    """,
    re.VERBOSE,
)
_CUE = re.compile(r"(?:\b[Tt]his|[”\"»]) ([A-Za-z]+)\b")  # "this spell", "“Gust” spell"


def named(path: Sequence[Node], kinds: Kinds, distrusted: set[Node]) -> tuple[Named, ...]:
    """The subjects of the innermost heading that names any. Their kind comes from the list that the heading is in."""
    path = [node for node in path if not node.is_subheading]
    # "Page 12, 2nd column" and "General" name no subject, so use the heading above them.
    if len(path) > 1 and not path[-1].is_term and (is_unspecific(path[-1].heading.name) or _is_place(path[-1])):
        path.pop()
    if not path or not (path[-1].block.fixes or (path[-1] not in distrusted and _is_name(path[-1]))):
        return ()
    *above, node = path
    if node.block.found_as == "code":
        return (Named(node.heading.name, TOPIC, is_code=True),)
    kind = kind_of(path)
    in_errata = any(announces_errata(node.heading.name) for node in above) and not node.heading.pages
    found = heading_parts.subjects(node.heading.name, kind, may_have_owners=kind != TOPIC or in_errata)
    return tuple(replace(subject, kind_name=kinds[kind].name) for subject in found)


def of_entry(entry: Entry, first: Block, by_heading: tuple[Named, ...]) -> tuple[Named, ...]:
    """An entry's subjects: a card itself, the several cards that its record names, or else its heading's."""
    if (card := first.card) and entry.title:
        return (Named(entry.title, card.kind, codes=card.codes, also=card.other_names, has=card.has, is_listed=True),)
    if first.about[1:]:
        return tuple(
            Named(card_ref.name or card_ref.code, TOPIC, is_code=not card_ref.name) for card_ref in first.about
        )
    return () if first.kind in ("index", "term") or first.listings else by_heading


def stated_subject(path: Sequence[Node], text: str) -> tuple[Named, ...]:
    """The subject in an erratum's own sentence, where its heading names none: "In Towing, add" or "Horn should be"."""
    if path and not (_is_place(path[-1]) or announces_errata(path[-1].heading.name)):
        return ()
    opening = text[: errata.statement_start(text)].strip()
    words = opening.split()
    is_name = 0 < len(words) <= 5 and all(word[0].isupper() or word in FUNCTION_WORDS for word in words)
    if path and _is_place(path[-1]) and is_name and words[0].lower() not in (*FUNCTION_WORDS, "this", "it"):
        return (Named(opening, TOPIC),)
    is_erratum = errata.sounds_like_erratum(text.lstrip("• "))
    instruction = read_orders(Styled.of(text))[0].instruction if is_erratum else ""
    names = {found["placed"] or found["typed"] for found in _NAMED_RULE.finditer(instruction)}
    return (Named(names.pop(), TOPIC),) if len(names) == 1 else ()


def with_cued_kind(subjects: tuple[Named, ...], text: str, kinds: Kinds) -> tuple[Named, ...]:
    """Take the subjects' kind from words such as "this spell", since a list of errata mixes subjects of all kinds."""
    for cue in _CUE.finditer(text):
        for key, kind in kinds.items():
            if cue[1].lower() in kind.cues and (cue[1].lower() == key or cue[1][:3].lower() == key[:3]):
                return tuple(replace(s, kind=key, kind_name=kind.name) if s.kind == TOPIC else s for s in subjects)
    return subjects


def _is_place(node: Node) -> bool:
    name = node.heading.name
    return is_place(name) or page_refs.is_only_page(name)


def _is_name(node: Node) -> bool:
    name = node.heading.name
    if node.block.found_as == "code":
        return True
    if announces_errata(name) or is_faq_label(name) or name.endswith(" FAQ") or _is_place(node):
        return False
    if node.block.settled:
        return True
    return name.count(" ") < _LONGEST and any(map(str.isalnum, name)) and not DATELINE.match(name) and not dangles(name)
