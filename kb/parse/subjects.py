"""What an entry is about. Only a heading that can be trusted names a subject."""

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
_NAME = r"[A-Z][a-z][\w'’-]*(?: (?:of |the |and )*[A-Z][\w'’-]+){0,4}"
_NAMED_RULE = re.compile(
    rf"\b(?:[Ii]n|[Uu]nder|of|[Ff]or|[Ff]rom) (?:the )?(?P<placed>{_NAME})(?![\w'’-]| \d| (?:chapter|book|[Pp]hase))"
    rf"|\b[Tt]he (?P<typed>{_NAME}) (?:special )?(?:rule|ability|skill|spell|card|entry)\b"
)
_CUE = re.compile(r"(?:\b[Tt]his|[”\"»]) ([A-Za-z]+)\b")


def named(path: Sequence[Node], kinds: Kinds, distrusted: set[Node]) -> tuple[Named, ...]:
    """The subject is the innermost heading that names one, and its kind comes from the list it is in."""
    path = [node for node in path if not node.is_subheading]
    # "Page 12, 2nd column" and "General" say where under their heading, and not what.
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
    """A card is its own subject."""
    if (card := first.card) and entry.title:
        return (Named(entry.title, card.kind, codes=card.codes, also=card.other_names, has=card.has, is_listed=True),)
    if first.about[1:]:
        return tuple(Named(own.name or own.code, TOPIC, is_code=not own.name) for own in first.about)
    return () if first.kind in ("index", "term") or first.listings else by_heading


def stated_subject(path: Sequence[Node], text: str) -> tuple[Named, ...]:
    """Under a page, an erratum names its subject in its sentence: "Brass Horn should be loud", or "In Towing, add"."""
    if path and not (_is_place(path[-1]) or announces_errata(path[-1].heading.name)):
        return ()
    opening = text[: errata.statement_start(text)].strip()
    words = opening.split()
    is_name = 0 < len(words) <= 5 and all(word[0].isupper() or word in FUNCTION_WORDS for word in words)
    if path and _is_place(path[-1]) and is_name and words[0].lower() not in (*FUNCTION_WORDS, "this", "it"):
        return (Named(opening, TOPIC),)
    said = read_orders(Styled.of(text))[0].said if errata.sounds_like_erratum(text.lstrip("• ")) else ""
    names = {found["placed"] or found["typed"] for found in _NAMED_RULE.finditer(said)}
    return (Named(names.pop(), TOPIC),) if len(names) == 1 else ()


def with_cued_kind(subjects: tuple[Named, ...], text: str, kinds: Kinds) -> tuple[Named, ...]:
    """A list of errata mixes kinds of subject, but its sentences say "this spell"."""
    for cue in _CUE.finditer(text):
        for key, kind in kinds.items():
            if cue[1].lower() in kind.cues and (cue[1].lower() == key or cue[1][:3].lower() == key[:3]):
                return tuple(replace(s, kind=key, kind_name=kind.name) if s.kind == TOPIC else s for s in subjects)
    return subjects


def _is_place(node: Node) -> bool:
    name = node.heading.name
    return is_place(name) or bool(page_refs.OPENS_HEADING.fullmatch(name.rstrip(",:") + ":"))


def _is_name(node: Node) -> bool:
    name = node.heading.name
    if node.block.found_as == "code":
        return True
    if announces_errata(name) or is_faq_label(name) or name.endswith(" FAQ") or _is_place(node):
        return False
    if node.block.settled:
        return True
    return name.count(" ") < _LONGEST and any(map(str.isalnum, name)) and not DATELINE.match(name) and not dangles(name)
