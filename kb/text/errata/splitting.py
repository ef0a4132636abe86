"""Cut an erratum into its orders, and leave out its label, its remarks and its commentary."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kb.text.errata.cues import QUOTE, Cue, pieces
from kb.text.errata.orders import VERBS, Order, has, read_order
from kb.text.errata.quoting import labelled_texts, split_quotations
from kb.text.styled import Styled

_LONGEST = 1500  # characters of an erratum's own words
_LONGEST_SEQUEL = 12  # words of a paragraph that goes on with an order
_SENTENCE_END = re.compile(rf"(?:(?<=[a-z\d){QUOTE}][.!?])|(?<={QUOTE}))\s+(?=[A-Z(])|\n(?!{QUOTE})")
_NEXT_COMMAND = re.compile(rf"(?<={QUOTE})[,;]? (?:and |then )+(?=replace|change|delete|remove|add|insert)")
_SECOND_PAIR = re.compile(rf"({QUOTE} (?:to|with|by) {QUOTE})(?:[,;]|[,;]? and) (?={QUOTE} (?:to|with|by) {QUOTE})")
_LABEL = re.compile(rf"(?:(?P<opening>[^:{QUOTE}]{{0,30}}\d\S* )[(\[])?(?P<word>\w+)(?:[)\]]:?|:) ")
_MAKERS_REMARK = re.compile(r"\n\(?(?:(?:design|develop)\S* \w+|reason|rationale|commentary) ?:", re.IGNORECASE)
# In a remark, these limit the order or take it back.
_RESERVATION = re.compile(
    r"\b(?:only (?:in|for|if|when|appl)|(?:games?|play|mode) only|optional|(?:disregard|ignore) (?:this|that|it)"
    r"|(?:do not|don['’]t) (?:make|apply|change|use)|(?:this|erratum|change) (?:is|was|has been) withdrawn|rescinded"
    r"|nope|scratch that|never mind|variant|leave it|no change|(?:stays|stands|correct) as|retracted|proposed|if you)",
    re.IGNORECASE,
)


def read_orders(text: Styled) -> list[Order]:
    """There are several where it gives one whole order after another."""
    old, new = labelled_texts(text)
    if old or new:
        quotes = (old.text,) if old else ()
        return [Order("replace", "".join(quotes), new, extent="whole", is_clear=bool(new), quotes=quotes)]
    remark = _MAKERS_REMARK.search(text.text)
    masked, wordings = split_quotations(text[: remark.start()] if remark else text)
    masked = _SECOND_PAIR.sub(r"\1 and replace ", _without_label(masked))
    sentences = _SENTENCE_END.split(_without_commentary(masked)[:_LONGEST])
    said = _order_sentences([pieces(sentence) for sentence in sentences])
    first = sum(sentence.count(QUOTE) for sentence in sentences[: said.start])
    own = " ".join(sentences[said])
    is_plain = len(_without_commentary(masked)) <= _LONGEST and not _RESERVATION.search(masked)
    whole = read_order(pieces(own), wordings[first:])
    commands = [command for sentence in sentences[said] for command in _NEXT_COMMAND.split(sentence)]
    orders = []
    for command in commands:
        orders.append(read_order(pieces(command), wordings[first:]))
        first += command.count(QUOTE)
    verbs = [o.verb for o, command in zip(orders, commands, strict=True) if _is_command(pieces(command)) or o.old]
    is_one_swap = whole.is_clear and verbs[:1] == ["delete"] and not (orders[-1].positions or orders[-1].old)
    are_several = len(verbs) > 1 and not (is_one_swap and len(verbs) == 2 and verbs[1] != "delete")
    return [replace(order, is_clear=order.is_clear and is_plain) for order in (orders if are_several else [whole])]


def _without_label(masked: str) -> str:
    """In "2.1 (change): Strike the last bullet", the word in brackets only says what sort of erratum it is."""
    label = _LABEL.match(masked)
    if not label or not (label["opening"] or has(pieces(label["word"]), *VERBS)):
        return masked
    is_needed = not has(pieces(masked[label.end() :]), *VERBS, "start") and has(pieces(label["word"]), *VERBS)
    return masked if is_needed else masked[label.end() :]


def _without_commentary(masked: str) -> str:
    """Long paragraphs after a whole order explain it, and may quote anything."""
    order, *others = masked.split(f"{QUOTE}\n", 1)
    rest = others[0].split("\n") if others else []
    is_commentary = rest and rest[0].count(" ") > _LONGEST_SEQUEL and not any(_is_command(pieces(p[:40])) for p in rest)
    return order + QUOTE if is_commentary and has(pieces(order), *VERBS) else masked


def _order_sentences(sentences: Sequence[Sequence[Cue]]) -> slice:
    """The others are remarks."""
    pointing = [at for at, own in enumerate(sentences) if has(own, "quote", "position", "line") or _is_command(own)]
    # "Please correct your copy" orders nothing more.
    pointing = [at for at in pointing if at == pointing[0] or "your" not in (piece.text for piece in sentences[at])]
    ordering = [at for at in pointing if has(sentences[at], *VERBS, "reads", "not")] or pointing[:1]
    if not ordering:
        return slice(0, 1)
    # A wording may stand alone, before the sentence that says what to do with it.
    is_alone = [piece.kind for piece in sentences[ordering[-1]]] == ["quote"]
    return slice(pointing[0], ordering[-1] + 1 + is_alone)


def _is_command(found: Sequence[Cue]) -> bool:
    said = [piece for piece in found[:3] if piece.text.lower() not in ("also", "then", "please", ",")]
    return has(said[:1], "add", "delete", "replace")
