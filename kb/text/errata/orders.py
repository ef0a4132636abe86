"""Parse one order of an erratum: what it quotes, where it points, and whether it adds, deletes or replaces.

No sentence templates are used. An order is unclear if a verb, a position or a quotation is left unexplained.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Literal, cast

from kb.text.errata.cues import Cue, Unit
from kb.text.normalise import padded_words, words
from kb.text.sentences import ends_sentence
from kb.text.styled import Styled

Verb = Literal["add", "delete", "replace", ""]
Side = Literal["after", "before", "end", "start", "new", ""]

_SIDES = ("after", "before", "end", "start")
VERBS = ("add", "delete", "replace", "should", "unlike")
_BEFORE_LOCATOR = ("filler", "locator", "reads", "where", "text")
_OPENS_REASON = ("so", "because", "since", ";", "(", ":")
_CONDITIONS = ("if", "only", "unless", "except", "when", "optional")
# An order that mentions one of these may apply only in some games, or to something other than the rule's text.
_LIMITS_SCOPE = re.compile(
    r"\b(?:game|play|player|mode|scenario|campaign|tournament|event|expansion|table|chart|example|diagram|caption)s?\b",
    re.IGNORECASE,
)
_OLD_COMES_SECOND = re.compile(r"(?:replaces|supersedes|was|from)(?: the)?(?: \w+)? ?$", re.IGNORECASE)


@dataclass(frozen=True)
class Position:
    """A part of a passage: its nth unit, the unit that contains `quote`, or, with no unit, just the quoted words."""

    unit: Unit | None
    place: int | None = None  # an index: from 0, or from -1 at the end
    length: int = 1
    quote: str = ""
    side: Side = ""  # where an addition goes. With "new", the addition becomes the nth unit
    is_quoted_whole: bool = False  # `quote` is the whole unit, and not just a few of its words


@dataclass(frozen=True)
class Order:
    """One instruction of an erratum, such as "In the second paragraph, replace “a” with “b”"."""

    verb: Verb = ""
    old: str = ""
    new: Styled | None = None
    positions: tuple[Position, ...] = ()
    side: Side = ""  # where an addition goes in the whole passage, if no position has a side
    new_unit: Unit | None = None  # the unit that the new wording forms, as in "add a bullet"
    extent: Literal["whole", "unstated", "part"] = "part"  # how much of the passage it covers, if nothing else says
    is_everywhere: bool = False  # it changes every occurrence of `old`
    is_clear: bool = False  # it has only one meaning, and so is safe to apply
    quotes: tuple[str, ...] = ()  # every quotation but the new wording
    is_implied: bool = False  # it has no known verb, so only the passage can confirm that it is an order
    conditions: tuple[str, ...] = ()  # "in winter games". One may turn out to be the name of the passage, or of a part
    places: tuple[str, ...] = ()  # "of the example", and any other name. Its positions may count within these
    other_words: tuple[str, ...] = ()  # the words that are no known cue
    instruction: str = ""  # its text, without the quotations

    @property
    def wording(self) -> str:
        return self.new.text if self.new else ""

    def mentions(self, name: str) -> bool:
        return bool(words(name)) and padded_words(name) in padded_words(self.instruction)


def has_kind(cues: Sequence[Cue], *kinds: str) -> bool:
    return any(cue.kind in kinds for cue in cues)


def _verb(cues: Sequence[Cue]) -> Verb:
    if has_kind(cues, "replace", "unlike") or (has_kind(cues, "add") and has_kind(cues, "delete")):
        return "replace"
    if has_kind(cues, "add", "followed", "delete"):
        return "delete" if has_kind(cues, "delete") else "add"
    is_denied = has_kind(cues, "not") and sum(cue.kind == "quote" for cue in cues) > 1
    return "replace" if has_kind(cues, "should") or is_denied else ""


def _implied_verb(cues: Sequence[Cue], wordings: Sequence[Styled]) -> Verb:
    """Guess the verb of an order that has no known one.

    Two similar quotations are an old and a new wording. One quoted sentence is an addition or a replacement.
    """
    if len(wordings) == 2 and not has_kind(cues, *_SIDES):
        old, new = (words(wording.text) for wording in wordings)
        return "replace" if len(old) == len(new) or set(old) & set(new) or has_kind(cues, "reads") else ""
    if len(wordings) != 1 or not ends_sentence(wordings[0].text) or cues[-1].kind != "quote" or has_kind(cues, "reads"):
        return ""
    if has_kind(cues, *_SIDES):
        return "add"
    is_counted = any(cue.place is not None for cue in cues)
    return "replace" if is_counted and cues[-2].text == ":" else ""


def _without_reasons(cues: Sequence[Cue]) -> Sequence[Cue]:
    """Drop the clauses that only give a reason, such as the first of "It was too strong, so delete it"."""
    starts = [at for at, cue in enumerate(cues) if cue.text in _OPENS_REASON or _is_as_clause(cues, at)]
    clauses = [cues[start:end] for start, end in pairwise([0, *starts, len(cues)])]
    is_conditional = any(cue.text.lower() in _CONDITIONS for cue in cues)
    is_conditional = is_conditional or any(_LIMITS_SCOPE.search(phrase) for _, phrase in _places(cues))
    order_kinds = ("quote", "position", "line", "stray", "name", *_SIDES, *VERBS)
    kept = [cue for clause in clauses if has_kind(clause, *order_kinds) for cue in clause]
    return cues if is_conditional or not kept else kept


def _is_as_clause(cues: Sequence[Cue], at: int) -> bool:
    """Whether a reason such as ", as it was a slip" begins here. ", as follows" is not one."""
    return [cue.text for cue in cues[at : at + 2]] == [",", "as"] and not has_kind(cues[at + 2 : at + 3], "new")


def read_order(all_cues: Sequence[Cue], wordings: Sequence[Styled]) -> Order:
    """Parse an order from its cues. `wordings` are the texts of its quotations, in order."""
    cues = _without_reasons(all_cues)
    quotes = dict(zip((at for at, cue in enumerate(cues) if cue.kind == "quote"), wordings, strict=False))
    verb = _verb(cues) or _implied_verb(cues, list(quotes.values()))
    positions, free, new_unit = _positions(cues, quotes, verb)
    old, new, are_explained = _old_and_new(cues, free, verb)
    # "“4”, not “3”" denies a wording. Any other "not" denies the order.
    is_denied = any(cue.kind == "not" and _neighbour(cues, at).kind != "quote" for at, cue in enumerate(cues))
    is_vague = has_kind(cues, "doubt", "stray", "mark") or (has_kind(cues, "line") and not old)
    has_other_verb = any(cue.text == "should" and after.kind == "word" for cue, after in pairwise(cues))
    others = tuple(cue.text for cue in cues if cue.kind in ("word", "name"))
    may_mean_all = has_kind(cues, "text") or (has_kind(cues, "replace") and not has_kind(cues, "should"))
    return Order(
        verb,
        old,
        new,
        tuple(positions),
        side=cast(Side, next((cue.kind for cue in cues if cue.kind in _SIDES), "")),
        new_unit=new_unit,
        extent="whole" if has_kind(cues, "whole") else "unstated" if may_mean_all else "part",
        is_everywhere=has_kind(cues, "every"),
        is_clear=are_explained and not is_denied and not is_vague and all(position.length for position in positions),
        quotes=tuple(quote.text for quote in quotes.values() if quote is not new),
        is_implied=not _verb(cues) or has_other_verb,
        conditions=tuple(phrase for at, phrase in _places(cues) if not at or _LIMITS_SCOPE.search(phrase)),
        places=(*(phrase for _, phrase in _places(cues)), *(cue.text for cue in cues if cue.kind == "name")),
        other_words=others,
        instruction=" ".join(cue.text for cue in all_cues if cue.kind != "quote"),
    )


def _neighbour(cues: Sequence[Cue], at: int, step: int = 1) -> Cue:
    """The nearest cue after `at`, or before it if `step` is -1, skipping filler words."""
    beside = cues[at + 1 :] if step > 0 else cues[:at][::-1]
    meaningful = (cue for cue in beside if cue.kind not in ("filler", "where", "text", "whole") and cue.text != "(")
    return next(meaningful, Cue("stop", ""))


def _positions(
    cues: Sequence[Cue], quotes: dict[int, Styled], verb: Verb
) -> tuple[list[Position], dict[int, Styled], Unit | None]:
    """The order's positions, the free quotations that no position has used, and the unit that the order adds."""
    positions, free, new_unit = list[Position](), dict(quotes), None
    for at, cue in enumerate(cues):
        before = _neighbour(cues, at, -1)
        side = cast(Side, before.kind if before.kind in _SIDES else "")
        # "To the paragraph" is a place, and "as a paragraph" says what the new wording is.
        opening = next((c.text.lower() for c in cues[:at][::-1] if c.text.lower() not in ("a", "the")), "")
        if cue.kind == "position":
            locator_at = _locator(cues, at, free, is_needed=bool(side or verb == "delete"))
            quote = free.pop(locator_at).text if locator_at is not None else ""
            is_new = opening in ("as", "new", "following") or (verb == "add" and not side and opening != "to")
            if cue.place is None and not quote and (is_new or (verb == "add" and cue.text.endswith("list"))):
                new_unit = cue.unit
            else:
                becomes_the_unit = opening in ("as", "new") or (at > 0 and cues[at - 1].text.lower() == "a")
                side = "new" if verb == "add" and becomes_the_unit else side
                position = Position(cue.unit, cue.place, cue.length, quote, side, is_quoted_whole=locator_at == at + 1)
                positions.append(_between(position, before))
        elif cue.text == "rule" and before.text == "new" and verb == "add":
            new_unit = "paragraph"
        elif at in free and _neighbour(cues, at).kind in ("followed", "should") and has_kind(cues[at:], "followed"):
            positions.append(Position(None, quote=free.pop(at).text, side="after"))
        elif at in free and side in ("after", "before") and len(quotes) > 1 and not has_kind(cues, "not"):
            positions.append(Position(None, quote=free.pop(at).text, side=side))
            if before.text.lower() == "between" and _neighbour(cues, at).kind == "quote":
                positions.append(Position(None, quote=free.pop(min(k for k in free if k > at)).text, side="before"))
        elif at in free and before.kind == "result":
            del free[at]
    return positions, free, new_unit


def _between(position: Position, before: Cue) -> Position:
    """Adjust a position after "between": "between the first and second sentences" means after the first."""
    return replace(position, length=int(position.length == 2)) if before.text.lower() == "between" else position


def _locator(cues: Sequence[Cue], at: int, free: dict[int, Styled], is_needed: bool) -> int | None:
    """The index of the quotation that identifies the unit at `at`, as in: the sentence beginning “A mule”."""
    quote_at = next((place for place in free if place > at), None)
    between = cues[at + 1 : quote_at] if quote_at else ()
    if quote_at is None or any(cue.kind not in _BEFORE_LOCATOR and cue.text != "(" for cue in between):
        return None
    is_introduced = has_kind(between, "locator") or any(cue.text in ("(", "that", "which") for cue in between)
    is_beside = not between and (is_needed or quote_at < max(free)) and cues[at].unit != "occurrence"
    return quote_at if is_introduced or is_beside else None


def _old_and_new(cues: Sequence[Cue], free: dict[int, Styled], verb: Verb) -> tuple[str, Styled | None, bool]:
    """The old wording, the new wording, and whether the order has as many quotations as its verb needs."""
    places, wordings = list(free), list(free.values())
    if verb == "delete":
        return "".join(wording.text for wording in wordings[:1]), None, len(wordings) <= 1
    if verb != "replace" or len(wordings) != 2:
        is_new = bool(verb) and len(wordings) == 1 and (verb == "add" or _is_new_wording(cues, places[0]))
        return "", wordings[0] if is_new else None, is_new
    between = [cue for cue in cues[places[0] + 1 : places[1]] if cue.kind != "stop"]
    is_denied = _neighbour(cues, places[1], -1).kind in ("not", "unlike")
    is_substitute = [cue.text for cue in between] == ["for"] and any(cue.text.lower() == "substitute" for cue in cues)
    is_reversed = is_denied or is_substitute or bool(_OLD_COMES_SECOND.search(" ".join(cue.text for cue in between)))
    old, new = reversed(wordings) if is_reversed else wordings
    # "Delete “a” and add “b”" is a replacement, but "Replace “a” and “b”" gives no new wording.
    return old.text, new, [cue.text.lower() for cue in between] not in (["and"], [])


def _is_new_wording(cues: Sequence[Cue], at: int) -> bool:
    """Whether an order's only quotation is its new wording.

    It is in "“A” replaces line 2". In "Change “3” to a tick" it is the old wording.
    """
    following = _neighbour(cues, at)
    return following.kind in ("stop", "unlike", "page") or following.text.lower() in ("replaces", "instead")


def _places(cues: Sequence[Cue]) -> list[tuple[int, str]]:
    """The phrase after each preposition such as "in", "of" or "under", with the preposition's index."""
    places = []
    for at in (at for at, cue in enumerate(cues) if cue.kind == "where"):
        phrase = takewhile(lambda cue: cue.kind in ("word", "name", "filler"), cues[at + 1 :])
        places.append((at, " ".join(cue.text for cue in phrase if cue.kind != "filler")))
    return [(at, phrase) for at, phrase in places if phrase]
