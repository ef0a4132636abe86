"""Gather what must be shown beside a ruling: its errata, its edition standing, and what overrides it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from kb.model import Entry
from kb.rulings.edition_status import Standing, standings
from kb.store.queries import Reader
from kb.store.ruling import Ruling

_LONG = 600  # characters. A shorter entry has no passage pointed out


def passage(entry: Entry, start: int) -> list[int]:
    """The paragraphs of the passage that begins there, if the entry is long enough to need them pointed out."""
    paragraphs, end = entry.paragraphs, start + 1
    if start < 0 or entry.kind != "clarification" or entry.amended or len(entry.text) < _LONG:
        return []
    # A list item means nothing without its lead-in, nor a lead-in without what it introduces.
    while start and paragraphs[start].shape != "paragraph":
        start -= 1
    while end < len(paragraphs) and (
        paragraphs[end].shape != "paragraph" or paragraphs[end - 1].shown.text.endswith(":")
    ):
        end += 1
    return list(range(start, end)) if end - start < len(paragraphs) else []


@dataclass(frozen=True)
class InContext:
    ruling: Ruling
    errata: list[Ruling]
    standing: Standing
    house_rulings: list[Ruling]  # the calls that override it, and have not been replaced themselves
    replacements: list[Ruling]  # likewise, the issued rulings that replace it at every table
    overridden: list[Ruling]  # if it is a call or an issued ruling: the rulings that it overrides, except calls
    # Pairs of one of its errata, and a call or an issued ruling that overrides that erratum.
    calls_against_errata: list[tuple[Ruling, Ruling]]
    paragraph: int = -1  # where the passage that was looked for begins

    @property
    def passage(self) -> list[int]:
        return passage(self.ruling.entry, self.paragraph)

    @property
    def contradicted(self) -> list[Ruling]:
        """The official rulings that it replaces, if it is a community team's. They are always shown with it."""
        official = [other for other in self.overridden if other.document.authority == "official"]
        return official if self.ruling.document.is_unofficial else []

    def at_paragraph(self, paragraph: int) -> "InContext":
        return self if paragraph == self.paragraph else replace(self, paragraph=paragraph)

    def calls_against(self, erratum: Ruling) -> list[Ruling]:
        return [call for overridden, call in self.calls_against_errata if overridden.id == erratum.id]

    def as_json(self) -> dict[str, object]:
        standing = {"standing": self.standing.value} if self.standing.value else {}
        others = {
            "errata": self.errata,
            "overridden_by": [*self.house_rulings, *self.replacements],
            "replaced_by": [*self.replacements, *self.standing.newer, *self.standing.to_come],
            "replaces": [*(self.overridden if self.ruling.document.is_issued else ()), *self.standing.older],
        }
        return {
            **self.ruling.as_json(),
            **standing,
            **{name: [r.id for r in rulings] for name, rulings in others.items()},
        }


def in_context(
    reader: Reader, rulings: Sequence[Ruling], played: str | None, paragraphs: Mapping[int, int] = {}
) -> list[InContext]:
    """Each ruling with what goes beside it, for the edition being played.

    `paragraphs` gives, by entry number, where the passage that a search found begins.
    """
    items = reader.once_each(("in context", played), rulings, partial(_in_context, reader, played))
    return [i.at_paragraph(paragraphs.get(i.ruling.number, -1)) for i in items] if paragraphs else items


def _in_context(reader: Reader, played: str | None, rulings: Sequence[Ruling]) -> list[InContext]:
    pointing, standing_by_id = reader.pointing_at(r.id for r in rulings), standings(reader, rulings, played)
    errata: dict[str, list[Ruling]] = defaultdict(list)
    for other in pointing:
        # One file may hold the changes of several days.
        is_too_late = (day := reader.day(other.document.game)) and (other.entry.date or "") > day
        if other.entry.kind == "erratum" and not is_too_late:
            for ruling in (standing_by_id.keys() & other.entry.bears_on).difference(other.entry.overrides):
                errata[ruling].append(other)
    errata_ids = sorted({erratum.id for its_errata in errata.values() for erratum in its_errata})
    overriding = _by_overridden(pointing)
    overriding_errata = _by_overridden(reader.pointing_at(errata_ids) if errata_ids else [])

    def annotated(ruling: Ruling) -> InContext:
        own_errata = errata[ruling.id] if ruling.entry.kind != "erratum" else []
        # A call that overrides the ruling too, or that is the ruling, is shown already.
        against_errata = [
            (erratum, call)
            for erratum in own_errata
            for call in (
                *_standing_calls(overriding_errata[erratum.id]),
                *_last_issued(reader, overriding_errata[erratum.id], played),
            )
            if ruling.id not in (call.id, *call.entry.overrides)
        ]
        return InContext(
            ruling,
            own_errata,
            standing_by_id[ruling.id],
            _standing_calls(overriding[ruling.id]),
            [other for other in _last_issued(reader, overriding[ruling.id], played) if other.id != ruling.id],
            _overridden(reader, ruling),
            against_errata,
        )

    return [annotated(ruling) for ruling in rulings]


def _by_overridden(pointing: Iterable[Ruling]) -> defaultdict[str, list[Ruling]]:
    """The calls and issued rulings among these, by the id of each ruling that they override."""
    calls = defaultdict(list)
    for call in pointing:
        for ruling in call.entry.overrides:
            calls[ruling].append(call)
    return calls


def _last_issued(reader: Reader, overriding: Sequence[Ruling], played: str | None) -> list[Ruling]:
    """The issued rulings among these, or the last that replaced each in turn, newest first.

    A ruling of a later edition than the one being played replaces nothing.
    """

    def issued_in_play(rulings: Iterable[Ruling]) -> list[Ruling]:
        issued = [(r, reader.catalogue.games[r.document.game]) for r in rulings if r.document.is_issued]
        return [r for r, game in issued if not played or game.position(r.entry.edition) <= game.position(played)]

    last, seen, waiting = [], set(), issued_in_play(overriding)
    while waiting:
        if (ruling := waiting.pop(0)).id not in seen:
            seen.add(ruling.id)
            later = issued_in_play(_by_overridden(reader.pointing_at([ruling.id]))[ruling.id])
            waiting += later
            if not later:
                last.append(ruling)
    return sorted(last, key=lambda ruling: ruling.document.first_day or "", reverse=True)


def _overridden(reader: Reader, ruling: Ruling) -> list[Ruling]:
    """The rulings that this one overrides, except calls. For an issued ruling, also whatever those had replaced."""
    found: dict[str, Ruling] = {}
    wanted = list(ruling.entry.overrides)
    while wanted:
        new = [r for r in reader.current(wanted) if not (r.document.event or r.id in found or r.id == ruling.id)]
        found |= {other.id: other for other in new}
        wanted = [earlier for other in new for earlier in other.entry.overrides if ruling.document.is_issued]
    return list(found.values())


def _standing_calls(overriding: Sequence[Ruling]) -> list[Ruling]:
    """The calls among these that no other call has replaced.

    A call overrides all that the calls it replaces did, so any replacement is in the list too.
    """
    calls = [ruling for ruling in overriding if ruling.document.event]
    replaced = {ruling for call in calls for ruling in call.entry.overrides}
    return [call for call in calls if call.id not in replaced]


def in_play(reader: Reader, rulings: Sequence[Ruling], played: str | None) -> list[InContext]:
    """Like `in_context`, but without index terms and the rulings of a later edition than the one being played."""
    shown = in_context(reader, [ruling for ruling in rulings if ruling.entry.kind != "index"], played)
    return [ruling for ruling in shown if not ruling.standing.is_later]
