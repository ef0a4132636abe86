"""Choose the rulings of a briefing. `static/copy/briefing.js` does the same in a browser."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kb.errors import KbError
from kb.model import Game, Subject
from kb.model.entries import DEFINING_KINDS
from kb.rulings.annotated import InContext, in_play
from kb.store.queries import Reader
from kb.store.ruling import Ruling

MOST_RULINGS = 1000


@dataclass(frozen=True)
class Item:
    subject: Subject
    sides: tuple[bool, bool]  # whether each army has it
    rulings: list[InContext]  # its own text first, and then its errata
    mentions: list[Ruling]  # the other rulings that name it


@dataclass(frozen=True)
class Briefing:
    house: list[InContext]
    general: list[InContext]
    meetings: list[InContext]
    items: list[Item]


def brief(reader: Reader, game: Game, edition: str, one: Iterable[Subject], other: Iterable[Subject]) -> Briefing:
    ours, theirs = _with_belongings(game, one), _with_belongings(game, other)
    subjects = [reader.catalogue.subjects[subject] for subject in {**ours, **theirs}]
    if reader.count_naming(subject.id for subject in subjects) > MOST_RULINGS:
        raise KbError(f"Over {MOST_RULINGS:,} rulings name these items. Make a briefing for each part of the armies.")

    def playing(rulings: Sequence[Ruling]) -> list[InContext]:
        return in_play(reader, [ruling for ruling in rulings if not reader.is_for_elsewhere(ruling)], edition)

    def item(subject: Subject, own: list[InContext], mentions: list[InContext]) -> Item:
        own = sorted(own, key=lambda s: (_place(s.ruling), -game.position(s.ruling.entry.edition)))
        return Item(subject, (subject.id in ours, subject.id in theirs), own, [shown.ruling for shown in mentions])

    found = {s: [playing(reader.of_subject(s.id, relation)) for relation in ("under", "mentions")] for s in subjects}
    naming = {shown.ruling.number: shown for pair in found.values() for side in pair for shown in side}
    return Briefing(
        house=playing(reader.of_document(reader.event)) if reader.event and reader.event.game == game.id else [],
        general=playing(general_changes(reader, game, edition)),
        meetings=[naming[number] for number in sorted(naming) if _is_meeting(naming[number].ruling, ours, theirs)],
        items=[item(subject, *pair) for subject, pair in found.items()],
    )


def general_changes(reader: Reader, game: Game, edition: str) -> list[Ruling]:
    """The edition's errata, and what it changed from earlier ones, where that is about no one subject."""
    earlier = (known.name for known in game.editions[: game.position(edition)])
    changes = (
        change for old in earlier for change in reader.changes(game.id, old, edition) if change.type == "changed"
    )
    changed = reader.current({ruling for change in changes for ruling in change.new})
    found = {ruling.number: ruling for ruling in (*reader.of_kind(game.id, "erratum"), *changed)}
    return [
        ruling
        for _, ruling in sorted(found.items())
        if ruling.entry.edition == edition and (not ruling.subject or ruling.subject.kind == "topic")
    ]


def _place(ruling: Ruling) -> tuple[bool, bool]:
    return ruling.entry.kind not in DEFINING_KINDS, ruling.entry.kind != "erratum"


def _with_belongings(game: Game, subjects: Iterable[Subject]) -> dict[str, None]:
    """A unit brings what the documents give it."""
    chosen = dict.fromkeys(subject.id for subject in subjects)
    units = {subject.id for subject in game.subjects if subject.kind == game.owner_kind and subject.id in chosen}
    return chosen | dict.fromkeys(subject.id for subject in game.subjects if not units.isdisjoint(subject.owners))


def _is_meeting(ruling: Ruling, ours: Iterable[str], theirs: Iterable[str]) -> bool:
    named = {*ruling.entry.subjects, *(subject for _, subject in ruling.entry.mentions)}
    one, other = named.intersection(ours), named.intersection(theirs)
    return bool(one and other) and len(one | other) > 1
