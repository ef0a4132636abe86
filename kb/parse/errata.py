"""What an erratum tells the reader to do, and with which words."""

import re
from dataclasses import dataclass

from kb.model import Operation

_QUOTED = r"[“\"«] ?(?P<{}>[^“”\"«»]{{1,2000}}?) ?[”\"»]"
_OLD, _NEW = _QUOTED.format("old"), _QUOTED.format("new")
_REST = r"(?P<new>\S.*)"
_PART = r"(?:sentence|paragraph|line|word|bullet|part)s?"

# In order: the first that matches an erratum's opening decides.
_INSTRUCTIONS: list[tuple[Operation, re.Pattern[str]]] = [
    (operation, re.compile(pattern, re.IGNORECASE | re.DOTALL))
    for operation, pattern in list[tuple[Operation, str]]([
        ("replace-part", rf"(?:replace|change) {_OLD} (?:with|by|to):?\s{_REST}"),
        ("replace-part", rf"the {_PART} {_OLD} (?:is replaced (?:with|by)|should read):? {_NEW}"),
        ("replace-part", r"(?:replace|change) [“\"«]"),
        ("replace-part", rf"(?:(?:this|the following) \w+ )?replaces? (?:the )?(?:\w+ )?{_PART}\b[^\n]*(?:\n{_REST})?"),
        ("replace", rf"(?:(?:this|the following) \w+ replaces|replaces the whole)\b[^\n]*(?:\n{_REST})?"),
        ("replace", rf"(?:replace (?:\w+ ){{0,3}}with|new text|should read) ?[:.]\s?{_REST}?"),
        ("remove", r"(?:removes?|deletes?)(?: in)?(?: the| its| this)? (?:entire\w*|rule|section|entry)\b"),
        ("add", rf"(?:add(?: the following\b[^:\n]*)? ?:|adds to the rule\.)\s?{_REST}?"),
    ])
]  # fmt: skip
# Errata written as statements: the cost "is 4 and not 6", or "is not 6 but 4".
_STATEMENTS = [
    re.compile(r"\bis not (?P<old>[^.,;]{1,40}?),? but (?P<new>[^.,;]{1,40})[.;]"),
    re.compile(r"\bis (?P<new>[^.,;]{1,40}?)(?:,| and) not (?P<old>[^.,;]{1,40})[.;]"),
]
HEADING_VERB = re.compile(r"(?P<verb>ADD|Add(?= ?:))\b ?:? ?")


@dataclass(frozen=True)
class Instruction:
    operation: Operation
    old: str | None = None
    new: str | None = None


def is_instruction(text: str) -> bool:
    return any(pattern.match(text) for _, pattern in _INSTRUCTIONS)


def instruction(text: str, added: bool = False) -> Instruction:
    """`added` is whether the erratum's heading says ADD."""
    if added:
        return Instruction("add", None, _unquoted(text))
    for operation, pattern in _INSTRUCTIONS:
        if match := pattern.match(text):
            return _from_match(operation, match)
    for pattern in _STATEMENTS:
        if match := pattern.search(text.partition("\n")[0]):
            return _from_match("replace-part", match)
    return Instruction("amend")


def _from_match(operation: Operation, match: re.Match[str]) -> Instruction:
    found = match.groupdict()
    return Instruction(operation, _unquoted(found.get("old")), _unquoted(found.get("new")))


def _unquoted(text: str | None) -> str | None:
    if text and text[0] in '“"«':
        return text[1:].removesuffix("”").removesuffix('"').removesuffix("»").strip()
    return text
