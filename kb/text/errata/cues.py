"""The pieces of an erratum's order: quotations, places in the passage, and the words that relate them.

An order may put these in any sequence, among any other words.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from kb.text import page_refs

Unit = Literal["paragraph", "bullet", "sentence", "occurrence"]

QUOTE = "\ue000"  # stands for a quotation in an order
_ORDINALS = {
    **{word: at for at, word in enumerate("first second third fourth fifth sixth seventh eighth ninth".split())},
    **{"initial": 0, "opening": 0, "last": -1, "final": -1, "closing": -1, "penultimate": -2},
}
_COUNTS = {word: at for at, word in enumerate("one two three four five six seven eight nine".split(), 1)}
_UNITS: dict[str, Unit] = {
    **dict.fromkeys(["paragraph", "para", "¶"], "paragraph"),
    **dict.fromkeys(["bullet", "point", "item", "step", "list"], "bullet"),
    **dict.fromkeys(["occurrence", "instance"], "occurrence"),
    "sentence": "sentence",
}
_ORDINAL = rf"(?:(?:second|next)[ -](?:to[ -]|from[ -])?last|{'|'.join(_ORDINALS)}|\d(?:st|nd|rd|th))\b"
_COUNT = rf"(?:{'|'.join(_COUNTS)}|\d)\b(?!\.\d)"
_UNIT = r"(?:(?:bullet(?:ed)?|list)[ -](?:point|item|list)|sentence|paragraph|para|bullet|occurrence|instance|list|¶)"
_COUNTED_UNIT = rf"(?:{_UNIT}|point|item|step)"
# The imperatives by which errata are known. The other verbs below are as common in rules.
COMMANDS = {
    "add": "add|insert|append|ajoute[rz]|ergänze|añad[ae]|añadir",
    "delete": "remove|delete|ignore|strike|supprime[rz]|retire[rz]|streiche|eliminar?",
    "replace": "change|replace|swap|amend|reword|remplace[rz]|change[rz]|ersetze|ändere|cambiar?|sustitu(?:ye|ir)",
}
_WORDS = {
    "result": r"so(?: that)?(?: \w+){1,3} (?:reads|says)|to give|giving|leaving",
    "add": rf"(?:{COMMANDS['add']}|prepend|tack|put|slip|stick|gain|write|pencil)(?:s|ed|ing)?"
    r"|gets|(?:is|are) missing|left out",
    "delete": rf"(?:{COMMANDS['delete']}|cut|omit|drop|erase|scrap|scratch|disregard|withdraw|lose)(?:s|e?d|ped|n)?"
    r"|deleting|removing|striking|struck|stricken|cross(?:ed)? (?:out|off|through)"
    r"|take[ns]? out|get rid|(?:has to|must) go",
    "replace": rf"(?:{COMMANDS['replace']}|substitute|revise|supersede|update|rewrite|alter|reduce|increase"
    r"|raise|lower)(?:s|e?d|ped)?|rewritten|replacing|(?<=\W )into"
    r"|correct(?:ed)?|to read|in (?:its|their) place|instead(?! of)|becomes?|make (?:it|that)|[-=]+>|[→⇒➔]",
    "should": r"(?:when|where) (?:I|we) meant|should|ought|meant|intended|supposed|now|debería|debe",
    "reads": r"reads?|reading|says?|decir",
    "unlike": r"instead of|rather than|in place of|formerly|previously",
    "not": r"not",
    # These make an order vague or conditional, or show that it explains its quotations and does not change them.
    "doubt": r"\w+n['’]t|cannot|never|if|unless|only|when|whenever|may|might|could|can|optional(?:ly)?|consider|except"
    r"|perhaps|maybe|either|or|wish|prefer|until|means?|counts? as|includes?|refers?|treat|applies|move[ds]?"
    r"|whether|asked|suggest\w*|same|understood|interpret\w*|short for|covers?|equals?|defined|compare",
    "after": rf"after|(?<!the )following|behind|between|below(?= {QUOTE}| the)|beneath",
    "followed": r"followed by",
    "before": rf"before|above(?= {QUOTE}| the)|preceding|(?:ahead|in front) of",
    "end": r"end|bottom",
    "start": r"(?:(?<=the )|(?<=at )|(?<=very ))(?:start|beginning|top|front)|^(?:begin|open|start)(?= the)",
    "locator": r"(?:begin(?:s|ning)|start(?:s|ing)|end(?:s|ing)|open(?:s|ing))(?: with| in)?"
    r"|contain(?:s|ing)|labell?ed",
    "whole": r"whole|entire(?:ly|ty)?|in full|completely",
    "every": r"throughout|everywhere|wherever|(?:all|both|every|each)(?= (?:\w+ )?(?:instance|occurrence|time|place))",
    "text": r"rules?|entry|text|description|section|ability|wording|definition|card|case",
    "new": r"new|as|additional|extra|another|(?<=the )following|follows|below|own",
    "where": r"in|under|of|on|for|during|at|from|within",
    "filler": r"the|an?|this|that|these|it|its|is|are|was|be|been|has|have|to|with|by|and|then|also|please|which|out"
    r"|words?|phrase|existing|old|current(?:ly)?|printed|special|immediately|just|right|directly|very|we|you|there"
    r"|use|what['’]s|clarity|consistency|error|mistake|fact|(?:rule)?book|times?|places?",
}
_POSITION = (
    rf"(?P<ordinal>{_ORDINAL})(?: and (?:the )?(?P<second>{_ORDINAL})| (?P<count>{_COUNT}))? "
    rf"(?P<unit>{_COUNTED_UNIT})s?"
    rf"|(?P<unit_first>{_COUNTED_UNIT})s?\.? ?#?(?P<nth>{_COUNT})(?:(?: and |[-–])(?P<to>{_COUNT}))?"
    rf"|(?P<bare>{_UNIT})s?"
)
_KINDS = {
    "position": _POSITION,
    "page": rf"(?:pages? ?|pgs?\.? ?|pp?\. ?){page_refs.NUMBERS}|(?:{_ORDINAL}|left|right) (?:column|printing|edition)",
    "line": rf"{_ORDINAL} (?:{_COUNT} )?(?:line|row|word)s?",
    "stray": _ORDINAL,
    **_WORDS,
    "number": r"[A-Z]{0,3}\d(?:[\w.-]*\w)?",
    "word": r"\w(?:[\w'’-]*\w)?",
}
_PIECE = re.compile(
    # No piece begins with a space, and saying so spares trying each kind there.
    rf"(?=\S)(?:(?P<quote>{QUOTE})|(?P<mark>[“”\"«»?])|(?P<stop>[,.:;()!—–]|-(?= ))|(?:"
    + "|".join(rf"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items())
    + r")(?![\w'’]|-\w))",
    re.IGNORECASE,
)
ANY_VERB = re.compile(
    rf"(?<!\w)(?:{'|'.join(_WORDS[kind] for kind in ('add', 'delete', 'replace', 'should', 'unlike'))}|read)(?!\w)",
    re.IGNORECASE,
)
_OPENS_CLAUSE = re.compile(rf"(?:^|[.:;!)\]—–\-\n{QUOTE}\d],?) *$")
_MAY_BE_NAMES = ("word", "add", "delete", "replace", "doubt", "stray", "end", "after", "before", "whole")


class Cue(NamedTuple):
    kind: str  # a key of `_KINDS`, or "quote", "mark", "stop" or "name"
    text: str
    unit: Unit | None = None  # this and the next two are a position's
    place: int | None = None  # from 0, or from -1 at the end
    length: int = 1  # 0 if its units are no neighbours


@lru_cache(maxsize=1024)  # an order is read several times over
def pieces(order: str) -> tuple[Cue, ...]:
    found = []
    for match in _PIECE.finditer(order):
        kind, text = str(match.lastgroup), match[0]
        is_name = text.istitle() and not _OPENS_CLAUSE.search(order[max(0, match.start() - 4) : match.start()])
        if kind == "position":
            found.append(_position(match))
        else:  # "Strike" is no verb in "the Strike First rule"
            found.append(Cue("name" if is_name and kind in _MAY_BE_NAMES else kind, text))
    return tuple(found)


def _position(match: re.Match[str]) -> Cue:
    name = (match["unit"] or match["unit_first"] or match["bare"]).lower()
    unit = _UNITS[re.split("[ -]", name)[-1]]
    if match["bare"]:
        return Cue("position", match[0], unit)
    first = _ordinal(match["ordinal"]) if match["ordinal"] else _count(match["nth"]) - 1
    if match["count"]:
        length = _count(match["count"])
        return Cue("position", match[0], unit, first if first >= 0 else first + 1 - length, length)
    last = _ordinal(match["second"]) if match["second"] else _count(match["to"]) - 1 if match["to"] else first
    has_gap = last < first or (" and " in match[0] and last != first + 1)
    return Cue("position", match[0], unit, first, 0 if has_gap else last - first + 1)


def _ordinal(word: str) -> int:
    return int(word[0]) - 1 if word[0].isdigit() else _ORDINALS.get(word.lower(), -2)


def _count(word: str) -> int:
    return int(word) if word.isdigit() else _COUNTS[word.lower()]
