"""What an erratum tells the reader to do, and with which words."""

import re

from kb.model import Instruction, Operation

_QUOTED = r"[“\"«„] ?(?P<{}>[^“”\"«»]{{1,2000}}?) ?[”\"»“]"
_OLD, _NEW = _QUOTED.format("old"), _QUOTED.format("new")
_OPENING_QUOTES = '“"«‘'
_CLOSING_QUOTE = re.compile(r"[”\"»’]\.?\Z")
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
        ("replace", rf"(?:replace (?:\w+ ){{0,3}}with|new text) ?[:.]\s?{_REST}?"),
        ("remove", r"(?:removes?|deletes?)(?: in)?(?: the| its| this)? (?:entire\w*|rule|section|entry)\b"),
        ("add", rf"(?:add(?: the following\b[^:\n]*)? ?:|adds to the rule\.)\s?{_REST}?"),
        ("replace", rf"(?:change|amend)(?: (?:the |this )?(?:rule|entry|text))? to(?: read)? ?:\s?{_REST}?"),
    ])
]  # fmt: skip
# Errata written as statements: the cost "is 4 and not 6", or "is not 6 but 4".
_STATEMENTS = [
    re.compile(r"\bis not (?P<old>[^.,;]{1,40}?),? but (?P<new>[^.,;]{1,40})[.;]"),
    re.compile(r"\bis (?P<new>[^.,;]{1,40}?)(?:,| and) not (?P<old>[^.,;]{1,40})[.;]"),
]
TEXT_LABEL = re.compile(
    r"\[?(?:(?P<new>new|updated|revised|corrected|errata|current)"
    r"|(?P<old>old|original|previous|printed)) (?:text|wording|rule)(?:\]|:|$):? ?",
    re.IGNORECASE | re.MULTILINE,
)
# Looser than an instruction: enough to tell an erratum from a clarification, and often what it does.
_VERBS: dict[Operation, str] = {
    "add": "add|insert|append|ajoute[rz]|ergänze|añad[ae]|añadir",
    "remove": "remove|delete|ignore|strike|supprime[rz]|retire[rz]|streiche|eliminar?",
    "replace-part": "change|replace|swap|amend|reword|remplace[rz]|change[rz]|ersetze|ändere|cambiar?|sustitu(?:ye|ir)",
}
_ANY_VERB = "|".join(_VERBS.values())
_OPENING_VERB = {operation: re.compile(rf"(?:{verbs})\b", re.IGNORECASE) for operation, verbs in _VERBS.items()}
# "In the third paragraph, replace..."
_PLACE = rf"(?:{_PART}|page|section|entry|rule|table|p\.? ?\d+)"
_WHERE = rf"(?:in|on|under|at|after|before)\b[^\n]{{0,80}}?{_PLACE}\b[^\n]{{0,80}}?,"
_OPENS_WITH_ORDER = re.compile(rf"(?:(?:{_WHERE}|under [^\n.,]{{1,40}},) )?(?:{_ANY_VERB})\b", re.IGNORECASE)
# No rule of play is worded like this: it announces or quotes a wording.
_GIVES_WORDING = re.compile(
    rf"(?:{_ANY_VERB})\b[^\n.]{{0,120}}?\b(?:to|with|read|follows|following|{_PART}|point|text)\b[^\n.]{{0,80}}?"
    r"(?::\s*(?:$|[“\"‘«])|\b(?:to|with) [“\"‘«])",
    re.IGNORECASE | re.MULTILINE,
)
_SHOULD = re.compile(
    r"\bshould (?:now |instead )?(?:read|say|state)\b|\bto read:|\b(?:debería|debe) decir\b", re.IGNORECASE
)
ERRATUM_LABEL = re.compile(
    r"(?:(?P<name>[^:?“\"]{2,70}?) )?(?P<label>Errat(?:a|um)|ERRAT(?:A|UM)) ?: (?=\S)|Correction: "
)
_LABELLED_ORDER = re.compile(rf"[^.:–“\"]{{2,50}}(?::| [–-]) (?:{_ANY_VERB})\b", re.IGNORECASE)
_SHOULD_HAVE = re.compile(r"\bshould (?:not )?(?:have|be)\b|\bno longer has\b", re.IGNORECASE)
_QUOTED_PAIR = re.compile(
    rf"{_OLD},? (?:with|by|to|to read|par|en|durch|should read|should be):? {_NEW}", re.IGNORECASE
)
HEADING_VERB = re.compile(r"(?P<verb>ADD|Add(?= ?:))\b ?:? ?")


def is_instruction(text: str) -> bool:
    """Whether the text can only be an erratum."""
    opening = text[:400]
    if TEXT_LABEL.match(opening) or any(pattern.match(opening) for _, pattern in _INSTRUCTIONS):
        return True
    return gives_wording(opening)


def gives_wording(text: str) -> bool:
    return bool(_OPENS_WITH_ORDER.match(text) and _GIVES_WORDING.search(text[:400]))


def sounds_like_erratum(text: str, expected: bool = False) -> bool:
    """`expected` is whether a heading above has spoken of errata at all."""
    opening = text.lstrip("•0123456789. ")[:300]
    says_so = _SHOULD.search(opening) or TEXT_LABEL.match(opening) or (expected and _is_loose_order(opening))
    return bool(says_so or _OPENS_WITH_ORDER.match(opening) or ERRATUM_LABEL.match(opening) or is_instruction(opening))


def _is_loose_order(text: str) -> bool:
    return bool(_SHOULD_HAVE.search(text) or _LABELLED_ORDER.match(text))


def statement_start(text: str) -> int:
    """Where "should be" begins in "Brass Horn should be loud", or 0."""
    found = _SHOULD.search(text) or _SHOULD_HAVE.search(text)
    return found.start() if found else 0


def instruction(text: str, added: bool = False) -> Instruction:
    """`added` is whether the erratum's heading says ADD."""
    if added:
        return Instruction("add", None, _unquoted(text))
    if labelled := _labelled_texts(text):
        return Instruction("replace", labelled.get("old"), labelled.get("new"))
    # One pair of wordings would hide the others.
    return Instruction("replace-part") if len(_QUOTED_PAIR.findall(text)) > 1 else _from_prose(text)


def _from_prose(text: str) -> Instruction:
    for operation, pattern in _INSTRUCTIONS:
        if match := pattern.match(text):
            return _from_match(operation, match)
    for pattern in _STATEMENTS:
        if match := pattern.search(text.partition("\n")[0]):
            return _from_match("replace-part", match)
    if match := _QUOTED_PAIR.search(text):
        return _from_match("replace-part", match)
    if should := _SHOULD.search(text):
        return Instruction(
            "replace-part", None, _unquoted(text[should.end() :].removeprefix(" as follows").lstrip(":, \n")) or None
        )
    order = _OPENS_WITH_ORDER.match(text)
    word = order[0].rpartition(" ")[2] if order else ""
    verb = next((operation for operation, verb in _OPENING_VERB.items() if verb.match(word)), None)
    introduction, _, quoted = text.partition(":")
    if (
        verb in ("add", "replace-part")
        and ". " not in introduction[order.end() if order else 0 : -4]
        and quoted.lstrip()[:1] in tuple(_OPENING_QUOTES)
    ):
        return Instruction(verb, None, _unquoted(quoted.lstrip()))
    # "Remove the Scout ability" leaves the rest of the rule standing.
    return Instruction(verb if verb and verb != "remove" else "amend")


def _labelled_texts(text: str) -> dict[str | None, str]:
    labels = [label for label in TEXT_LABEL.finditer(text) if text[label.start() - 1 : label.start()] in ("", "\n")]
    ends = [label.start() for label in labels[1:]]
    return {label.lastgroup: text[label.end() : end].strip() for label, end in zip(labels, [*ends, None], strict=False)}


def _from_match(operation: Operation, match: re.Match[str]) -> Instruction:
    found = match.groupdict()
    return Instruction(operation, _unquoted(found.get("old")), _unquoted(found.get("new")))


def _unquoted(text: str | None) -> str | None:
    if text and text[0] in _OPENING_QUOTES:
        return _CLOSING_QUOTE.sub("", text[1:]).strip()
    return text
