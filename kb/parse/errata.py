"""Decide whether a text is an erratum, and read its operation and its old and new wording."""

import re
from functools import lru_cache

from kb.model import Instruction, Operation
from kb.text.errata.cues import ANY_VERB, COMMANDS
from kb.text.errata.orders import Order
from kb.text.errata.quoting import TEXT_LABEL, unquoted
from kb.text.errata.splitting import read_orders
from kb.text.styled import Styled

ERRATUM_LABEL = re.compile(
    r"""(?: (?P<name>[^:?“"]{2,70}?) [ ] )?  # what it amends, as in "Brass Horn Errata: ..."
    (?P<label> Errat(?:a|um) | ERRAT(?:A|UM) ) [ ]? : [ ] (?=\S)
    | Correction:[ ]""",
    re.VERBOSE,
)
HEADING_VERB = re.compile(r"(?P<verb>ADD|Add(?= ?:))\b ?:? ?")
_OPENING = 400  # characters at the start of a text that are searched for signs of an erratum
_COMMAND = "|".join(COMMANDS.values())
_OPENS_WITH_COMMAND = re.compile(
    rf"""(?:
        (?:in|on|under|at|after|before) \b [^\n]{{0,80}}?  # "In the third paragraph, "
        (?:sentence|paragraph|line|bullet|page|section|entry|rule|table) \b [^\n]{{0,80}}? ,[ ]
        | under[ ] [^\n.,]{{1,40}} ,[ ]                    # "Under Towing, "
    )? (?:{_COMMAND}) \b
    | (?: (?:this|the[ ]following) [ ]\w+[ ] )? replaces \b
    | adds[ ]to \b""",
    re.IGNORECASE | re.VERBOSE,
)
_MAY_QUOTE = re.compile(r"[“\"«‘]|(?<!\w)'|sentence|paragraph|bullet", re.IGNORECASE)
_NEW_TEXT = re.compile(r"New text\.\s?")
_SHOULD_READ = re.compile(
    r"\bshould (?:now |instead )?(?:read|say|state)\b|\bto read:|\b(?:debería|debe) decir\b", re.IGNORECASE
)
_SHOULD_BE = re.compile(r"\bshould (?:not )?(?:have|be)\b|\bno longer has\b", re.IGNORECASE)
_LABELLED_COMMAND = re.compile(rf"[^.:–“\"]{{2,50}}(?::| [–-]) (?:{_COMMAND})\b", re.IGNORECASE)  # "Oars: replace"
# Values are corrected without quotation marks: the cost "is 4 and not 6", or "is not 6 but 4".
_STATEMENTS = [
    re.compile(r"\bis not (?P<old>[^.,;]{1,40}?),? but (?P<new>[^.,;]{1,40})[.;]"),
    re.compile(r"\bis (?P<new>[^.,;]{1,40}?)(?:,| and) not (?P<old>[^.,;]{1,40})[.;]"),
]


@lru_cache(maxsize=4096)
def is_instruction(text: str) -> bool:
    """Whether the text can only be an erratum.

    Rules say "Remove the model" too, but they don't refer to any wording.
    """
    opening = text[:_OPENING]
    if TEXT_LABEL.match(opening) or _NEW_TEXT.match(opening):
        return True
    is_command = bool(_OPENS_WITH_COMMAND.match(opening))
    if not is_command and not (_MAY_QUOTE.search(opening, 0, _OPENING // 4) and ANY_VERB.search(opening)):
        return False
    # After a final colon, the wording may be in the next paragraph, so stand a dummy quotation in for it.
    order = read_orders(Styled.of(f"{text[: 3 * _OPENING]} “…”" if text.endswith(":") else text[: 3 * _OPENING]))[0]
    points_at_text = bool(order.old) or any(
        position.place is not None or position.quote for position in order.positions
    )
    if not is_command:
        is_of_text = points_at_text or (order.extent == "whole" and bool(order.new))
        return (
            order.is_clear and is_of_text and not order.is_implied and len(order.other_words) < (6 if order.new else 2)
        )
    is_bare = order.is_clear and not order.other_words and bool(order.new or order.old or order.extent != "part")
    is_quoted = bool(
        order.new and (_MAY_QUOTE.search(opening) or (order.extent != "part" and len(order.other_words) < 4))
    )
    return is_quoted or (points_at_text and bool(order.new or not order.old)) or is_bare


def sounds_like_erratum(text: str, expected: bool = False) -> bool:
    """A looser test than `is_instruction`. `expected` loosens it further, and says that a heading mentions errata."""
    opening = text.lstrip("•0123456789. ")[:300]
    is_loose_order = expected and (_SHOULD_BE.search(opening) or _LABELLED_COMMAND.match(opening))
    says_so = _SHOULD_READ.search(opening) or _OPENS_WITH_COMMAND.match(opening) or ERRATUM_LABEL.match(opening)
    return bool(says_so or is_loose_order or is_instruction(text))


def statement_start(text: str) -> int:
    """Where "should be" begins in "Brass Horn should be loud", or 0."""
    found = _SHOULD_READ.search(text) or _SHOULD_BE.search(text)
    return found.start() if found else 0


def instruction(text: str, added: bool = False) -> Instruction:
    """The erratum's operation and wordings. `added` is whether its heading says ADD."""
    if added:
        return Instruction("add", None, unquoted(Styled.of(text)).text)
    if label := _NEW_TEXT.match(text):
        return Instruction("replace", None, text[label.end() :] or None)
    order, *others = read_orders(Styled.of(text))
    if others:  # it has several orders, and showing one pair of wordings would hide the rest
        return Instruction(_operation(order, text))
    stated = next(filter(None, (pattern.search(text.partition("\n")[0]) for pattern in _STATEMENTS)), None)
    if stated and not order.new:
        return Instruction("replace-part", stated["old"], stated["new"])
    operation = _operation(order, text)
    if operation in ("amend", "remove"):
        return Instruction(operation)
    # Without quotation marks, nothing shows where the wording ends and a remark on it begins.
    may_have_remarks = "\n" in order.wording and operation == "replace-part" and text.endswith(order.wording)
    whole_units = (position.quote for position in order.positions if position.is_quoted_whole and operation != "add")
    return Instruction(
        operation, order.old or next(whole_units, None), None if may_have_remarks else order.wording or None
    )


def _operation(order: Order, text: str) -> Operation:
    is_command = bool(_OPENS_WITH_COMMAND.match(text.lstrip("•0123456789. ")))
    is_all = not order.positions and not order.other_words and (order.extent == "whole" or not order.old)
    if order.verb == "delete":  # "Remove the Scout ability" leaves the rest of the rule standing
        return "remove" if is_command and not order.old and (is_all or order.extent == "whole") else "amend"
    is_of_wording = order.is_clear and bool(order.old or order.positions or not order.other_words)
    if (
        not order.verb
        or order.is_implied
        or not (is_command or (order.new and (is_of_wording or _SHOULD_READ.search(text))))
    ):
        return "amend"
    if order.verb == "add":
        return "add"
    is_announced = order.extent == "whole" or (order.extent == "unstated" and (":" in text or "\n" in text))
    return "replace" if is_all and is_announced and (order.is_clear or is_command) else "replace-part"
