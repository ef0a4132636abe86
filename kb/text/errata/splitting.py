"""Split an erratum into its orders, leaving out its label, remarks and commentary."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kb.text.errata.cues import QUOTE, Cue, find_cues
from kb.text.errata.orders import VERBS, Order, has_kind, read_order
from kb.text.errata.quoting import labelled_texts, split_quotations
from kb.text.styled import Styled

_LONGEST = 1500  # characters of an erratum, without its quotations
_LONGEST_CONTINUATION = 12  # words of a paragraph that continues an order
_SENTENCE_END = re.compile(
    rf"""(?: (?<=[a-z\d){QUOTE}][.!?]) | (?<={QUOTE}) ) \s+ (?=[A-Z(])  # after a full stop or a quotation
    | \n (?!{QUOTE})                                                    # a line break, unless a wording follows it
    """,
    re.VERBOSE,
)
# The "and" or "then" between two orders in one sentence.
_NEXT_COMMAND = re.compile(rf"(?<={QUOTE})[,;]? (?:and |then )+(?=replace|change|delete|remove|add|insert)")
_PAIR = rf"{QUOTE} (?:to|with|by) {QUOTE}"
_SECOND_PAIR = re.compile(rf"({_PAIR})(?:[,;]|[,;]? and) (?={_PAIR})")  # Change “a” to “b”, and “c” to “d”
_LABEL = re.compile(  # "Change: ", "2.1 (change): "
    rf"""(?: (?P<opening> [^:{QUOTE}]{{0,30}} \d\S* [ ] ) [(\[] )?  # a rule's number, and an opening bracket
    (?P<word>\w+) (?: [)\]]:? | : ) [ ]""",
    re.VERBOSE,
)
# "Designer's note:" or "Reason:", at the start of a paragraph.
_DESIGNERS_NOTE = re.compile(r"\n\(?(?:(?:design|develop)\S* \w+|reason|rationale|commentary) ?:", re.IGNORECASE)
# Phrases that limit an order or withdraw it.
_RESERVATION = re.compile(
    r"""\b (?:
        only[ ](?:in|for|if|when|appl) | (?:games?|play|mode)[ ]only | optional
        | (?:disregard|ignore) [ ] (?:this|that|it)
        | (?:do[ ]not|don['’]t) [ ] (?:make|apply|change|use)
        | (?:this|erratum|change) [ ] (?:is|was|has[ ]been) [ ] withdrawn
        | rescinded | nope | scratch[ ]that | never[ ]mind | variant | leave[ ]it | no[ ]change
        | (?:stays|stands|correct)[ ]as | retracted | proposed | if[ ]you
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def read_orders(text: Styled) -> list[Order]:
    """Parse an erratum into orders. There are several only if it gives one complete order after another."""
    old, new = labelled_texts(text)
    if old or new:
        quotes = (old.text,) if old else ()
        return [Order("replace", "".join(quotes), new, extent="whole", is_clear=bool(new), quotes=quotes)]
    remark = _DESIGNERS_NOTE.search(text.text)
    masked, wordings = split_quotations(text[: remark.start()] if remark else text)
    masked = _SECOND_PAIR.sub(r"\1 and replace ", _without_label(masked))
    sentences = _SENTENCE_END.split(_without_commentary(masked)[:_LONGEST])
    order_span = _order_sentences([find_cues(sentence) for sentence in sentences])
    first = sum(sentence.count(QUOTE) for sentence in sentences[: order_span.start])
    order_text = " ".join(sentences[order_span])
    is_unqualified = len(_without_commentary(masked)) <= _LONGEST and not _RESERVATION.search(masked)
    as_one_order = read_order(find_cues(order_text), wordings[first:])
    commands = [command for sentence in sentences[order_span] for command in _NEXT_COMMAND.split(sentence)]
    orders = []
    for command in commands:
        orders.append(read_order(find_cues(command), wordings[first:]))
        first += command.count(QUOTE)
    verbs = [o.verb for o, command in zip(orders, commands, strict=True) if _is_command(find_cues(command)) or o.old]
    is_one_swap = as_one_order.is_clear and verbs[:1] == ["delete"] and not (orders[-1].positions or orders[-1].old)
    are_several = len(verbs) > 1 and not (is_one_swap and len(verbs) == 2 and verbs[1] != "delete")
    return [
        replace(order, is_clear=order.is_clear and is_unqualified)
        for order in (orders if are_several else [as_one_order])
    ]


def _without_label(masked: str) -> str:
    """Remove a label that only says what sort of erratum it is, as in "2.1 (change): Strike the last bullet"."""
    label = _LABEL.match(masked)
    if not label or not (label["opening"] or has_kind(find_cues(label["word"]), *VERBS)):
        return masked
    is_needed = not has_kind(find_cues(masked[label.end() :]), *VERBS, "start") and has_kind(
        find_cues(label["word"]), *VERBS
    )
    return masked if is_needed else masked[label.end() :]


def _without_commentary(masked: str) -> str:
    """Remove long paragraphs that follow a complete order. They explain it, and may quote anything."""
    order, *others = masked.split(f"{QUOTE}\n", 1)
    rest = others[0].split("\n") if others else []
    is_commentary = (
        rest and rest[0].count(" ") > _LONGEST_CONTINUATION and not any(_is_command(find_cues(p[:40])) for p in rest)
    )
    return order + QUOTE if is_commentary and has_kind(find_cues(order), *VERBS) else masked


def _order_sentences(sentences: Sequence[Sequence[Cue]]) -> slice:
    """The run of sentences that gives the orders. The others are remarks."""
    pointing = [
        at for at, cues in enumerate(sentences) if has_kind(cues, "quote", "position", "line") or _is_command(cues)
    ]
    # "Please correct your copy" is not another order.
    pointing = [at for at in pointing if at == pointing[0] or "your" not in (cue.text for cue in sentences[at])]
    ordering = [at for at in pointing if has_kind(sentences[at], *VERBS, "reads", "not")] or pointing[:1]
    if not ordering:
        return slice(0, 1)
    # A wording may stand alone, before the sentence that says what to do with it.
    is_alone = [cue.kind for cue in sentences[ordering[-1]]] == ["quote"]
    return slice(pointing[0], ordering[-1] + 1 + is_alone)


def _is_command(cues: Sequence[Cue]) -> bool:
    opening = [cue for cue in cues[:3] if cue.text.lower() not in ("also", "then", "please", ",")]
    return has_kind(opening[:1], "add", "delete", "replace")
