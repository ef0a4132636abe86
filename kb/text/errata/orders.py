"""Read one order of an erratum: what it quotes, where in the passage it points, and whether it adds or deletes.

No form of sentence is known. A verb, a place or a quotation that is left over makes the order unclear.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Literal, cast

from kb.text.errata.cues import Cue, Unit
from kb.text.normalise import words
from kb.text.sentences import ends_sentence
from kb.text.styled import Styled

Verb = Literal["add", "delete", "replace", ""]
Side = Literal["after", "before", "end", "start", "new", ""]

_SIDES = ("after", "before", "end", "start")
VERBS = ("add", "delete", "replace", "should", "unlike")
_BEFORE_LOCATOR = ("filler", "locator", "reads", "where", "text")
_OPENS_REASON = ("so", "because", "since", ";", "(", ":")
_CONDITIONS = ("if", "only", "unless", "except", "when", "optional")
# An order that names one of these may hold only in some games, or be about something that is not the rule's text.
_ELSEWHERE = re.compile(
    r"\b(?:game|play|player|mode|scenario|campaign|tournament|event|expansion|table|chart|example|diagram|caption)s?\b",
    re.IGNORECASE,
)
_OLD_COMES_SECOND = re.compile(r"(?:replaces|supersedes|was|from)(?: the)?(?: \w+)? ?$", re.IGNORECASE)


@dataclass(frozen=True)
class Position:
    """Part of a passage: its nth unit, the unit that holds some words, or with no unit just those words."""

    unit: Unit | None
    place: int | None = None  # from 0, or from -1 at the end
    length: int = 1
    quote: str = ""
    side: Side = ""  # where an addition goes. "new" is in that very place
    is_quoted_whole: bool = False


@dataclass(frozen=True)
class Order:
    verb: Verb = ""
    old: str = ""
    new: Styled | None = None
    positions: tuple[Position, ...] = ()
    side: Side = ""  # of the whole passage, if no position has one
    new_unit: Unit | None = None  # what the new wording is to be
    extent: Literal["whole", "unstated", "part"] = "part"  # of the passage, if no position or quotation says
    is_everywhere: bool = False
    is_clear: bool = False
    quotes: tuple[str, ...] = ()  # all but the new wording
    is_implied: bool = False  # it has no verb that we know, so only the passage can show that it is an order
    conditions: tuple[str, ...] = ()  # "in winter games". Each may also be the name of the passage or of a part
    places: tuple[str, ...] = ()  # "of the example", and any other name: what its positions may be counted in
    other_words: tuple[str, ...] = ()
    said: str = ""  # its own words, without the quotations

    @property
    def wording(self) -> str:
        return self.new.text if self.new else ""

    def names(self, name: str) -> bool:
        return bool(words(name)) and f" {' '.join(words(name))} " in f" {' '.join(words(self.said))} "


def has(found: Sequence[Cue], *kinds: str) -> bool:
    return any(piece.kind in kinds for piece in found)


def _verb(found: Sequence[Cue]) -> Verb:
    if has(found, "replace", "unlike") or (has(found, "add") and has(found, "delete")):
        return "replace"
    if has(found, "add", "followed", "delete"):
        return "delete" if has(found, "delete") else "add"
    is_denied = has(found, "not") and sum(piece.kind == "quote" for piece in found) > 1
    return "replace" if has(found, "should") or is_denied else ""


def _implied_verb(found: Sequence[Cue], wordings: Sequence[Styled]) -> Verb:
    """With no verb that we know, two like wordings are an old and a new one, and a sentence goes where it is put."""
    if len(wordings) == 2 and not has(found, *_SIDES):
        old, new = (words(wording.text) for wording in wordings)
        return "replace" if len(old) == len(new) or set(old) & set(new) or has(found, "reads") else ""
    if len(wordings) != 1 or not ends_sentence(wordings[0].text) or found[-1].kind != "quote" or has(found, "reads"):
        return ""
    is_counted = any(piece.place is not None for piece in found)
    return "add" if has(found, *_SIDES) else "replace" if is_counted and found[-2].text == ":" else ""


def _without_reasons(found: Sequence[Cue]) -> Sequence[Cue]:
    """A clause that only says why has no part in the order: "It was too strong, so delete it."."""
    starts = [at for at, piece in enumerate(found) if piece.text in _OPENS_REASON or _is_as_clause(found, at)]
    clauses = [found[start:end] for start, end in pairwise([0, *starts, len(found)])]
    is_conditional = any(piece.text.lower() in _CONDITIONS for piece in found)
    is_conditional = is_conditional or any(_ELSEWHERE.search(phrase) for _, phrase in _places(found))
    telling = ("quote", "position", "line", "stray", "name", *_SIDES, *VERBS)
    kept = [piece for clause in clauses if has(clause, *telling) for piece in clause]
    return found if is_conditional or not kept else kept


def _is_as_clause(found: Sequence[Cue], at: int) -> bool:
    """ ", as it was a slip", and not ", as follows"."""
    return [piece.text for piece in found[at : at + 2]] == [",", "as"] and not has(found[at + 2 : at + 3], "new")


def read_order(every: Sequence[Cue], wordings: Sequence[Styled]) -> Order:
    """`wordings` are the texts of its quotations, in order."""
    found = _without_reasons(every)
    quotes = dict(zip((at for at, piece in enumerate(found) if piece.kind == "quote"), wordings, strict=False))
    verb = _verb(found) or _implied_verb(found, list(quotes.values()))
    positions, free, new_unit = _positions(found, quotes, verb)
    old, new, are_explained = _old_and_new(found, free, verb)
    # "“4”, not “3”" denies a wording. Any other "not" denies the order.
    is_denied = any(p.kind == "not" and _next(found, at).kind != "quote" for at, p in enumerate(found))
    is_vague = has(found, "doubt", "stray", "mark") or (has(found, "line") and not old)
    has_other_verb = any(own.text == "should" and after.kind == "word" for own, after in pairwise(found))
    others = tuple(piece.text for piece in found if piece.kind in ("word", "name"))
    is_named = has(found, "text") or (has(found, "replace") and not has(found, "should"))
    return Order(
        verb,
        old,
        new,
        tuple(positions),
        side=cast(Side, next((piece.kind for piece in found if piece.kind in _SIDES), "")),
        new_unit=new_unit,
        extent="whole" if has(found, "whole") else "unstated" if is_named else "part",
        is_everywhere=has(found, "every"),
        is_clear=are_explained and not is_denied and not is_vague and all(own.length for own in positions),
        quotes=tuple(quote.text for quote in quotes.values() if quote is not new),
        is_implied=not _verb(found) or has_other_verb,
        conditions=tuple(phrase for at, phrase in _places(found) if not at or _ELSEWHERE.search(phrase)),
        places=(*(phrase for _, phrase in _places(found)), *(piece.text for piece in found if piece.kind == "name")),
        other_words=others,
        said=" ".join(piece.text for piece in every if piece.kind != "quote"),
    )


def _next(found: Sequence[Cue], at: int, step: int = 1) -> Cue:
    """The nearest piece that says something."""
    beside = found[at + 1 :] if step > 0 else found[:at][::-1]
    telling = (p for p in beside if p.kind not in ("filler", "where", "text", "whole") and p.text != "(")
    return next(telling, Cue("stop", ""))


def _positions(
    found: Sequence[Cue], quotes: dict[int, Styled], verb: Verb
) -> tuple[list[Position], dict[int, Styled], Unit | None]:
    """Also the quotations that point at no place, and what kind of unit is added."""
    positions, free, new_unit = list[Position](), dict(quotes), None
    for at, piece in enumerate(found):
        before = _next(found, at, -1)
        side = cast(Side, before.kind if before.kind in _SIDES else "")
        # "To the paragraph" is a place, and "as a paragraph" says what the new wording is.
        opening = next((p.text.lower() for p in found[:at][::-1] if p.text.lower() not in ("a", "the")), "")
        if piece.kind == "position":
            own = _locator(found, at, free, is_needed=bool(side or verb == "delete"))
            quote = free.pop(own).text if own is not None else ""
            is_new = opening in ("as", "new", "following") or (verb == "add" and not side and opening != "to")
            if piece.place is None and not quote and (is_new or (verb == "add" and piece.text.endswith("list"))):
                new_unit = piece.unit
            else:
                is_to_be = opening in ("as", "new") or (at > 0 and found[at - 1].text.lower() == "a")
                side = "new" if verb == "add" and is_to_be else side
                position = Position(piece.unit, piece.place, piece.length, quote, side, is_quoted_whole=own == at + 1)
                positions.append(_between(position, before))
        elif piece.text == "rule" and before.text == "new" and verb == "add":
            new_unit = "paragraph"
        elif at in free and _next(found, at).kind in ("followed", "should") and has(found[at:], "followed"):
            positions.append(Position(None, quote=free.pop(at).text, side="after"))
        elif at in free and side in ("after", "before") and len(quotes) > 1 and not has(found, "not"):
            positions.append(Position(None, quote=free.pop(at).text, side=side))
            if before.text.lower() == "between" and _next(found, at).kind == "quote":
                positions.append(Position(None, quote=free.pop(min(k for k in free if k > at)).text, side="before"))
        elif at in free and before.kind == "result":
            del free[at]
    return positions, free, new_unit


def _between(position: Position, before: Cue) -> Position:
    """Between the first and second sentences is after the first."""
    return replace(position, length=int(position.length == 2)) if before.text.lower() == "between" else position


def _locator(found: Sequence[Cue], at: int, free: dict[int, Styled], is_needed: bool) -> int | None:
    """The quotation that says which unit is meant: the sentence beginning “A mule”."""
    own = next((place for place in free if place > at), None)
    between = found[at + 1 : own] if own else ()
    if own is None or any(piece.kind not in _BEFORE_LOCATOR and piece.text != "(" for piece in between):
        return None
    is_said = has(between, "locator") or any(piece.text in ("(", "that", "which") for piece in between)
    is_beside = not between and (is_needed or own < max(free)) and found[at].unit != "occurrence"
    return own if is_said or is_beside else None


def _old_and_new(found: Sequence[Cue], free: dict[int, Styled], verb: Verb) -> tuple[str, Styled | None, bool]:
    """The wordings, and whether they are as many as the verb needs."""
    places, wordings = list(free), list(free.values())
    if verb == "delete":
        return "".join(wording.text for wording in wordings[:1]), None, len(wordings) <= 1
    if verb != "replace" or len(wordings) != 2:
        is_new = bool(verb) and len(wordings) == 1 and (verb == "add" or _ends_order(found, places[0]))
        return "", wordings[0] if is_new else None, is_new
    between = [piece for piece in found[places[0] + 1 : places[1]] if piece.kind != "stop"]
    is_denied = _next(found, places[1], -1).kind in ("not", "unlike")
    is_substitute = [piece.text for piece in between] == ["for"] and any(p.text.lower() == "substitute" for p in found)
    is_reversed = (
        is_denied or is_substitute or bool(_OLD_COMES_SECOND.search(" ".join(piece.text for piece in between)))
    )
    old, new = reversed(wordings) if is_reversed else wordings
    # "Delete “a” and add “b”" has a verb for each, and "Replace “a” and “b”" has no new wording.
    return old.text, new, [piece.text.lower() for piece in between] not in (["and"], [])


def _ends_order(found: Sequence[Cue], at: int) -> bool:
    """The one quotation of "Change “3” to a tick" is the old wording. That of "“A” replaces line 2" is the new."""
    following = _next(found, at)
    return following.kind in ("stop", "unlike", "page") or following.text.lower() in ("replaces", "instead")


def _places(found: Sequence[Cue]) -> list[tuple[int, str]]:
    """The words after each "in", "of" or "under", with where that stands."""
    places = []
    for at in (at for at, piece in enumerate(found) if piece.kind == "where"):
        phrase = takewhile(lambda piece: piece.kind in ("word", "name", "filler"), found[at + 1 :])
        places.append((at, " ".join(piece.text for piece in phrase if piece.kind != "filler")))
    return [(at, phrase) for at, phrase in places if phrase]
