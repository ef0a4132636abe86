"""Split an erratum's order into tokens, called cues: quotations, positions, verbs and linking words.

An order may have its cues in any sequence, among any other words.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from kb.text import page_refs

Unit = Literal["paragraph", "bullet", "sentence", "occurrence"]

QUOTE = "\ue000"  # the placeholder for a quotation in an order's text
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
# Imperatives that mark a text as an erratum. The other verbs, in `_WORDS`, are just as common in ordinary rules.
# These go into a verbose pattern too, so each must be a single word.
COMMANDS = {
    "add": "add|insert|append|ajoute[rz]|ergänze|añad[ae]|añadir",
    "delete": "remove|delete|ignore|strike|supprime[rz]|retire[rz]|streiche|eliminar?",
    "replace": "change|replace|swap|amend|reword|remplace[rz]|change[rz]|ersetze|ändere|cambiar?|sustitu(?:ye|ir)",
}
# The words of each kind of cue. The first kind that matches wins.
_WORDS = {
    "result": r"so(?: that)?(?: \w+){1,3} (?:reads|says)|to give|giving|leaving",  # the amended text follows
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
    "unlike": r"instead of|rather than|in place of|formerly|previously",  # the old wording follows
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
    # The quotation after one of these identifies a unit: the sentence beginning “A mule”.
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
    # "second paragraph", "first and second sentences", "last two bullets"
    rf"(?P<ordinal>{_ORDINAL})(?: and (?:the )?(?P<second>{_ORDINAL})| (?P<count>{_COUNT}))? "
    rf"(?P<unit>{_COUNTED_UNIT})s?"
    # "paragraph 2", "steps 3-4"
    rf"|(?P<unit_first>{_COUNTED_UNIT})s?\.? ?#?(?P<nth>{_COUNT})(?:(?: and |[-–])(?P<to>{_COUNT}))?"
    # "sentence", with no number
    rf"|(?P<bare>{_UNIT})s?"
)
_KINDS = {
    "position": _POSITION,
    "page": rf"(?:pages? ?|pgs?\.? ?|pp?\. ?){page_refs.NUMBERS}|(?:{_ORDINAL}|left|right) (?:column|printing|edition)",
    "line": rf"{_ORDINAL} (?:{_COUNT} )?(?:line|row|word)s?",
    "stray": _ORDINAL,  # an ordinal that counts no known unit
    **_WORDS,
    "number": r"[A-Z]{0,3}\d(?:[\w.-]*\w)?",
    "word": r"\w(?:[\w'’-]*\w)?",
}
_CUE = re.compile(
    # No cue begins with a space. The look-ahead saves trying every kind at each space.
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
    unit: Unit | None = None  # `unit`, `place` and `length` are set only for a position
    place: int | None = None  # an index: from 0, or from -1 at the end
    length: int = 1  # the number of units. 0 if they are not adjacent, as in "first and third"


@lru_cache(maxsize=1024)  # the same order is read several times
def find_cues(order: str) -> tuple[Cue, ...]:
    found = []
    for match in _CUE.finditer(order):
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
    if match["second"]:
        last = _ordinal(match["second"])
    elif match["to"]:
        last = _count(match["to"]) - 1
    else:
        last = first
    has_gap = last < first or (" and " in match[0] and last != first + 1)
    return Cue("position", match[0], unit, first, 0 if has_gap else last - first + 1)


def _ordinal(word: str) -> int:
    """The index that an ordinal names. The only ones missing from `_ORDINALS` mean "second to last"."""
    return int(word[0]) - 1 if word[0].isdigit() else _ORDINALS.get(word.lower(), -2)


def _count(word: str) -> int:
    return int(word) if word.isdigit() else _COUNTS[word.lower()]
