"""Apply an erratum's order to a passage. An order that fits in two places, or in none, is not applied."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from kb.link.errata.locating import PassageText, Span
from kb.model import Paragraph
from kb.text.errata.orders import Order, Position
from kb.text.fingerprint import letters
from kb.text.normalise import name_key, singular, words
from kb.text.sentences import ends_sentence
from kb.text.styled import Styled

_ALIKE = 72  # out of 100: a new wording that is this similar to a text is a rewording of it
_LARGEST_FIRST = ("paragraph", "bullet", "sentence", "occurrence", None)
_GAP = re.compile(r"…|\.\.\.|\t")  # a wording with an ellipsis is incomplete, and one with a tab is a table
# What an edit can leave behind where two pieces of text meet.
_LEFT_OVER = re.compile(
    r"""[ ]+ (?=[.,;:) ])   # a space before punctuation or another space
    | [,;] (?=[ ]*[.,;:)])  # a comma before other punctuation
    | (?<=[.!?]) \. (?!\.)  # a second full stop
    | ^[ .,;]+              # punctuation at the start
    """,
    re.VERBOSE,
)
_BULLET = re.compile(r"^[•◦–-] ")
_LEADING_LABEL = re.compile(r"(\S{1,60}?|[^.:]{1,60})(?:[.:]|(?<=\d)) +(?=\S)")  # "Towing: ", "4.2 "


def applied(order: Order, paragraphs: Sequence[Paragraph], names: Sequence[str]) -> tuple[Paragraph, ...] | None:
    """The paragraphs with the order applied, or None if it can't be applied.

    `names` are the passage's own name, and then those of the headings above it.
    """
    passage = PassageText(paragraphs)
    scope = _named_part(order, passage, names)
    if not order.is_clear or not scope or _GAP.search(order.wording):
        return None
    positions = sorted(order.positions, key=lambda position: _LARGEST_FIRST.index(position.unit))
    new = _new_paragraphs(order, names)
    if order.verb == "add":
        result = _added(order, passage, scope, positions, new)
    elif order.old:
        result = _with_words_changed(order, passage, scope, positions, new)
    else:
        spans = _target(order, passage, scope, positions, names)
        result = _replaced(passage.paragraphs, spans, new) if spans else []
    return tuple(result) if result and list(result) != list(paragraphs) else None


def _stems(texts: Sequence[str]) -> set[str]:
    return {singular(word) for text in texts for word in words(text)}


def _named_part(order: Order, passage: PassageText, names: Sequence[str]) -> list[Span]:
    """The order's scope: the labelled paragraphs that it names, or else all. Empty if it names something unknown."""
    passage_name = name_key(names[0]) if names else ""
    labels = {span: passage.label(span.at) for span in passage.whole}
    named = [span for span, label in labels.items() if order.mentions(label) and name_key(label) != passage_name]
    known = _stems([*names, *(labels[span] for span in named)])
    # A quotation finds its own place. "Second sentence" is safe only if we know every place that the order names.
    is_quoted = order.old or any(position.quote for position in order.positions)
    doubtful = order.conditions if is_quoted else order.places
    if not all(known & _stems([phrase]) for phrase in doubtful):
        return []
    return named or passage.whole


def _new_paragraphs(order: Order, names: Sequence[str]) -> list[Styled]:
    """The new wording's paragraphs, without the rule's name or number if the wording begins by repeating it."""
    new = order.new or Styled()
    label = _LEADING_LABEL.match(new.text)
    if label and not order.old and name_key(label[1]) in map(name_key, names[:2]):
        new = new[label.end() :]
    return [new[slice(*line.span())].sub(_BULLET, "") for line in re.finditer(r"[^\n]+", new.text)]


def _narrowed(passage: PassageText, scope: list[Span], positions: Sequence[Position]) -> list[Span]:
    for position in positions:
        scope = passage.at(position, scope)
    return scope


def _is_stated(position: Position) -> bool:
    return position.place is not None or bool(position.quote)


def _with_words_changed(
    order: Order, passage: PassageText, scope: list[Span], positions: Sequence[Position], new: list[Styled]
) -> list[Paragraph]:
    """Replace or delete the words that the order quotes. Empty if they are not in exactly one place."""
    units = [position for position in positions if position.unit not in ("occurrence", None) and _is_stated(position)]
    scope = _narrowed(passage, scope, units)
    if scope and letters(order.old) == letters(passage.text(scope)) and ends_sentence(order.old):
        return _replaced(passage.paragraphs, scope, new)
    # A final full stop or comma inside the quotation marks may belong to the order, and not to the wording.
    old = order.old.rstrip(".,")
    if new and new[-1].text.rstrip(".,") == old:
        old = order.old
    elif new:
        new = [*new[:-1], new[-1][: len(new[-1].text.rstrip(".,"))]]
    elif order.old.endswith(",") and passage.quoted(order.old, scope):
        old = order.old
    found = passage.quoted(old, scope)
    for position in positions:
        if position.unit is None:
            anchors = _anchors(position, passage, scope)
            found = [
                span for span in found if any(_adjoins(passage, span, anchor, position.side) for anchor in anchors)
            ]
        elif position.unit == "occurrence" and position.place is not None:
            found = found[position.place :][:1]
    if not found or (len(found) > 1 and not order.is_everywhere) or any(position.side for position in units):
        return []
    paragraphs = list(passage.paragraphs)
    for span in reversed(found):
        paragraphs = _replaced(paragraphs, [span], _with_matching_case(passage.text([span]), old, new))
    return paragraphs


def _anchors(position: Position, passage: PassageText, scope: Sequence[Span]) -> list[Span]:
    return passage.quoted(position.quote.strip("….,").strip(), scope)


def _adjoins(passage: PassageText, span: Span, anchor: Span, side: str) -> bool:
    first, second = (anchor, span) if side == "after" else (span, anchor)
    is_in_order = first.at == second.at and first.end <= second.start
    return is_in_order and not letters(passage.text([Span(span.at, first.end, second.start)]))


def _with_matching_case(printed: str, old: str, new: list[Styled]) -> list[Styled]:
    """Give the new wording's first letter the book's case, if the sheet quoted the old one in the other case."""
    if not new or printed[:1] == old[:1] or new[0].text[:1].isupper() != old[:1].isupper():
        return new
    return [Styled(new[0].text[:1].swapcase() + new[0].text[1:], new[0].styles), *new[1:]]


def _target(
    order: Order, passage: PassageText, scope: list[Span], positions: Sequence[Position], names: Sequence[str]
) -> list[Span]:
    """The spans to replace or delete, for an order that quotes no old words."""
    if order.side or any(position.unit in ("occurrence", None) for position in positions):
        return []
    if positions and (spans := _narrowed(passage, scope, positions)):
        return [] if _is_miscounted(order, passage, spans, positions[-1]) else spans
    if any(map(_is_stated, positions)) or order.verb == "delete":
        return scope if not positions and scope != passage.whole else []
    # Don't replace a whole rule that has a table: the new wording doesn't say what becomes of it.
    is_text = all(passage.paragraphs[span.at].shape == "item" or span in passage.units(None, scope) for span in scope)
    is_named = _stems(order.other_words) <= _stems([*names, *(passage.label(span.at) for span in scope)])
    if order.extent == "whole" and not positions:
        return scope if is_text else []
    parts = [[span] for unit in (None, "sentence") for span in passage.units(unit, scope)]
    best = max([scope, *parts], key=lambda spans: _likeness(order, passage, spans))
    if _likeness(order, passage, best) >= _ALIKE:
        return best if is_text or best != scope else []
    return scope if order.extent == "unstated" and is_named and is_text and not positions else []


def _is_miscounted(order: Order, passage: PassageText, spans: list[Span], position: Position) -> bool:
    """Whether the new wording resembles another unit, and not the counted one.

    We may divide paragraphs differently from the publisher, and then the count is wrong.
    """
    if not order.new or position.quote or position.length > 1:
        return False
    best = max(_likeness(order, passage, [span]) for span in [*spans, *passage.units(position.unit, passage.whole)])
    return best >= _ALIKE > _likeness(order, passage, spans)


def _likeness(order: Order, passage: PassageText, spans: list[Span]) -> float:
    return fuzz.ratio(order.wording, passage.text(spans))


def _replaced(paragraphs: Sequence[Paragraph], spans: list[Span], new: list[Styled]) -> list[Paragraph]:
    first, last = spans[0], spans[-1]
    before, after = paragraphs[first.at].content[: first.start], paragraphs[last.at].content[last.end :]
    if not new and (not before.text or before.text.endswith((". ", "! ", "? "))):
        after = after.strip(" .,;") if not letters(after.text) else after[len(after) - len(after.text.lstrip(" .,;")) :]
        after = Styled(after.text[:1].upper()[:1] + after.text[1:], after.styles)
    parts = list(new) or [Styled()]
    parts[0] = Styled.join([before, parts[0]])
    parts[-1] = _joined(parts[-1], after)
    touched = {span.at for span in spans}
    between = [paragraphs[at] for at in range(first.at, last.at) if at not in touched]
    return [
        *paragraphs[: first.at],
        *_paragraphs_like(paragraphs[first.at], parts),
        *between,
        *paragraphs[last.at + 1 :],
    ]


def _joined(before: Styled, after: Styled) -> Styled:
    """Join two texts, removing any stray space, comma or second full stop where they meet."""
    joint = Styled.join([before[-2:], after[:2]])
    mended = joint.sub(_LEFT_OVER, "") if len(before) <= 2 else _mended(joint)
    return Styled.join([before[:-2], mended, after[2:]]).strip()


def _mended(joint: Styled) -> Styled:
    """Clean a joint in the middle of a text. The "x" stops its first characters from counting as the start."""
    return Styled.join([Styled.of("x"), joint]).sub(_LEFT_OVER, "")[1:]


def _added(
    order: Order, passage: PassageText, scope: list[Span], positions: Sequence[Position], new: list[Styled]
) -> list[Paragraph]:
    """Insert the new wording where the order says. Empty if the place is not certain."""
    is_sentence = ends_sentence(new[-1].text) and not new[0].text[0].islower() and new[0].text[0] not in ",;("
    anchors = [position for position in positions if position.unit is None]
    units = [position for position in positions if position.unit and (_is_stated(position) or not anchors)]
    last = (anchors or units[::-1] or [Position(None)])[0]
    side = last.side or order.side or "end"
    if side == "new" and last.place:  # the new third sentence comes after the second
        units[-1], side = replace(last, place=last.place - (last.place > 0)), "after"
    scope = _narrowed(passage, scope, units)
    unit = order.new_unit or ("paragraph" if len(new) > 1 else last.unit if side not in ("end", "start") else None)
    if anchors:
        scope = _anchored(anchors, passage, scope)
        scope = [passage.around(span, unit or "sentence") for span in scope] if is_sentence or unit else scope
    elif not units:
        is_placed = side in ("end", "start") or scope != passage.whole
        scope = passage.units("bullet" if unit == "bullet" else None, scope) if is_placed else []
    if not scope or any(position.side not in ("", last.side) for position in units[: -1 if last.unit else None]):
        return []
    is_before = side in ("before", "start", "new")
    span = scope[0] if is_before else scope[-1]
    if unit in ("paragraph", "bullet") or (not positions and passage.paragraphs[span.at].shape == "item"):
        return _with_paragraphs(passage, span, new, is_before, is_item=unit == "bullet")
    if not is_sentence and not anchors:
        is_clause = last.unit in ("sentence", "bullet") and side == "end"
        span = span._replace(end=span.start + len(passage.text([span]).rstrip(".")))
        if not is_clause:
            return []
    text = new[0] if is_sentence else new[0].strip(". ")
    space = Styled.of(" " * (is_before or text.text[0] not in ",;:"))
    edge = span.start if is_before else span.end
    added = Styled.join([text, space] if is_before else [space, text])
    return _replaced(passage.paragraphs, [Span(span.at, edge, edge)], [added])


def _anchored(anchors: Sequence[Position], passage: PassageText, scope: list[Span]) -> list[Span]:
    """The one place that has the quoted words. For "between “a” and “b”", both must be there, side by side."""
    found = _anchors(anchors[0], passage, scope)
    for other in anchors[1:]:
        beside = _anchors(other, passage, scope)
        found = [span for span in found if any(_adjoins(passage, span, anchor, other.side) for anchor in beside)]
    return found if len(found) == 1 else []


def _with_paragraphs(
    passage: PassageText, span: Span, new: list[Styled], is_before: bool, is_item: bool
) -> list[Paragraph]:
    """Insert the new wording as paragraphs or list items of its own, before or after the span's paragraph."""
    target, paragraphs = passage.paragraphs[span.at], passage.paragraphs
    is_at_edge = span.start == 0 if is_before else span.end == len(target.content)
    if not is_at_edge or (is_item and target.shape != "item"):
        return []
    if target.shape == "item" and not is_item:
        added = _paragraphs_like(replace(target, shape="paragraph", marker=""), new)
        return [*paragraphs[: span.at + (not is_before)], *added, *paragraphs[span.at + (not is_before) :]]
    parts = [*new, target.content] if is_before else [target.content, *new]
    return [*paragraphs[: span.at], *_paragraphs_like(target, parts), *paragraphs[span.at + 1 :]]


def _paragraphs_like(model: Paragraph, parts: list[Styled]) -> list[Paragraph]:
    """Paragraphs in the shape of `model`. Only the first keeps its number, and later list items get a bullet."""
    markers = [model.marker, *["•" if model.shape == "item" else ""] * (len(parts) - 1)]
    pairs = zip(parts, markers, strict=True)
    return [replace(model, content=part, marker=marker, reading=None, links=()) for part, marker in pairs if part.text]
