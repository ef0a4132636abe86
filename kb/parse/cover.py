"""Read what a document says about itself: the version and date near its start, and its credits."""

import re
from collections.abc import Sequence
from itertools import groupby

from kb.model import Block, Cover, Doubt
from kb.parse.nodes import Node
from kb.text.dates import possible_days
from kb.text.normalise import fold, words

_VERSION = re.compile(
    r"""\b (?:version|ver\.?|v\.?|revision) [ ]? :? [ ]?
    ( \d{1,3} (?:\.\d{1,3}){0,2} [a-z]? ) \b (?![./-]\d)  # "1.2b", but not the start of a date
    """,
    re.VERBOSE,
)
_NAME_WORD = r"(?:[A-ZÀ-Ý][\w’'.-]*|van|von|de|“\w+”)"
_PERSON = rf"{_NAME_WORD}(?: {_NAME_WORD}){{1,3}}"
# "Editing: Ada Lane, Bo van Dam and Cy Moss."
_PEOPLE = re.compile(rf"(?:[^:.]{{1,40}}: )?{_PERSON}(?:(?:,|,? and|,? &) {_PERSON})*(?:\.|,.*)?")
_CREDIT_WORDS = frozenset("credits thanks acknowledgements playtesters playtesting".split())
_FEWEST_CREDITS = 3  # sections in a row that only name people
_OPENING = 10  # blocks that are searched for a version and a date
_SHORT = 14  # words in such a block


def cover(blocks: Sequence[Block], title: str | None) -> tuple[Cover, list[Doubt]]:
    """The title, version and date in a document's opening lines. An ambiguous date is reported, and not guessed."""
    first_question = next((at for at, block in enumerate(blocks[:_OPENING]) if "?" in block.text), _OPENING)
    lines = [(block.line, fold(block.text)) for block in blocks[:first_question] if block.text.count(" ") < _SHORT]
    version = next((found[1] for _, text in lines if (found := _VERSION.search(text))), None)
    line, days = next(((line, days) for line, text in lines if (days := possible_days(text))), (0, []))
    if len(days) > 1:
        return Cover(title, version), [
            Doubt(line, f"its date could be {days[0]} or {days[1]}, so it is not used: give --date")
        ]
    return Cover(title, version, days[0] if days else None), []


def credit_sections(sections: Sequence[tuple[Node | None, Sequence[Block]]]) -> set[Node | None]:
    """The headings of the credits: sections of people's names, and the copyright notice that follows them."""
    found: set[Node | None] = set()
    for are_credits, group in groupby(sections, lambda section: _is_credit(section[1])):
        nodes = [node for node, _ in group if node]
        is_titled = any(_CREDIT_WORDS.intersection(words(node.heading.name)) for node in nodes)
        if are_credits and (is_titled or len(nodes) >= _FEWEST_CREDITS):
            found.update(nodes)
    return found


def _is_credit(body: Sequence[Block]) -> bool:
    if not body or body[0].settled:
        return False
    return body[0].text.startswith("©") or sum(bool(_PEOPLE.fullmatch(b.text[:300])) for b in body) > len(body) / 2
