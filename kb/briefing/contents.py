"""Choose the rulings of a briefing. `static/copy/briefing.js` does the same in a browser."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from kb.briefing.armies import Army
from kb.briefing.recognising import SMALL_WORDS
from kb.briefing.wording import entries_in_play
from kb.errors import KbError
from kb.index.terms import words_in
from kb.model import Game, Subject
from kb.model.entries import DEFINING_KINDS
from kb.rulings.annotated import InContext, in_play
from kb.store.queries import Reader
from kb.store.ruling import Ruling

MOST_RULINGS = 1000
MOST_IN_TEXT = 12  # words that more rulings have are everyday words of the game, and would bury the rest


@dataclass(frozen=True)
class BriefingItem:
    name: str
    subject: Subject | None  # none for words that were only found in the text
    sides: tuple[bool, bool]  # whether each army has it
    rulings: list[InContext]  # its own text first, and then its errata
    mentions: list[InContext]  # the other rulings that name it
    near: list[InContext] = field(default_factory=list)  # if it has neither, other items' that may be about it


@dataclass(frozen=True)
class Briefing:
    house: list[InContext] = field(default_factory=list)
    general: list[InContext] = field(default_factory=list)
    meetings: list[InContext] = field(default_factory=list)
    items: list[BriefingItem] = field(default_factory=list)
    newer: list[InContext] = field(default_factory=list)  # what replaces any of those, and is not among them


@dataclass(frozen=True)
class InText:
    """What the text has of the words on a list that are no subject."""

    found: dict[str, list[InContext]] = field(default_factory=dict)
    too_common: list[str] = field(default_factory=list)


def search_text(reader: Reader, game: Game, edition: str | None, armies: Iterable[Army]) -> InText:
    in_text = InText()
    for words in dict.fromkeys(words for army in armies for words in army.unknown):
        numbers = entries_in_play(reader, game, edition, words)
        if len(numbers) > MOST_IN_TEXT:
            in_text.too_common.append(words)
        elif rulings := _playing(reader, reader.numbered(numbers), edition):
            in_text.found[words] = rulings
    return in_text


def brief(reader: Reader, game: Game, edition: str, one: Army, other: Army, in_text: InText) -> Briefing:
    ours, theirs = _with_belongings(game, one.subjects), _with_belongings(game, other.subjects)
    subjects = [reader.catalogue.subjects[subject] for subject in {**ours, **theirs}]
    if reader.count_naming(subject.id for subject in subjects) > MOST_RULINGS:
        raise KbError(f"Over {MOST_RULINGS:,} rulings name these items. Make a briefing for each part of the lists.")
    items = []
    for subject in subjects:
        own = _playing(reader, reader.of_subject(subject.id, "under"), edition)
        own.sort(key=lambda shown: (_place(shown.ruling), -game.position(shown.ruling.entry.edition)))
        mentions = _playing(reader, reader.of_subject(subject.id, "mentions"), edition)
        items.append(BriefingItem(subject.name, subject, (subject.id in ours, subject.id in theirs), own, mentions))
    for words, rulings in in_text.found.items():
        items.append(BriefingItem(words, None, (words in one.unknown, words in other.unknown), [], rulings))
    calls = reader.of_document(reader.event) if reader.event and reader.event.game == game.id else []
    house, general = (_playing(reader, found, edition) for found in (calls, general_changes(reader, game, edition)))
    of_items = [shown for item in items for shown in (*item.rulings, *item.mentions)]
    sheet = {shown.ruling.number: shown for shown in (*house, *of_items, *general)}
    newer = {new.number: new for shown in sheet.values() for new in shown.standing.newer if new.number not in sheet}
    return Briefing(
        house=house,
        general=general,
        meetings=_meetings(reader, items),
        items=[replace(item, near=_near(reader, game, edition, item, items, sheet)) for item in items],
        newer=_playing(reader, [newer[number] for number in sorted(newer, key=reader.catalogue.order_of)], edition),
    )


def _near(
    reader: Reader,
    game: Game,
    edition: str,
    item: BriefingItem,
    items: Sequence[BriefingItem],
    sheet: Mapping[int, InContext],
) -> list[InContext]:
    """For an item that no ruling names in full, those on the sheet about what it owns or with a word of its name."""
    if item.rulings or item.mentions or not item.subject:
        return []
    owned = [other for other in items if other.subject and item.subject.id in other.subject.owners]
    numbers = {shown.ruling.number for other in owned for shown in (*other.rulings, *other.mentions)}
    for word in set(words_in(item.name)[0]) - SMALL_WORDS:
        if len(holding := entries_in_play(reader, game, edition, word)) <= MOST_IN_TEXT:
            numbers.update(holding)
    return [shown for number, shown in sheet.items() if number in numbers]


def _playing(reader: Reader, rulings: Sequence[Ruling], edition: str | None) -> list[InContext]:
    return in_play(reader, [ruling for ruling in rulings if not reader.is_for_elsewhere(ruling)], edition)


def general_changes(reader: Reader, game: Game, edition: str) -> list[Ruling]:
    """The edition's errata, and what it changed from earlier ones, where that is about no one subject."""
    earlier = (known.name for known in game.editions[: game.position(edition)])
    changes = (
        change for old in earlier for change in reader.changes(game.id, old, edition) if change.type == "changed"
    )
    changed = reader.current({ruling for change in changes for ruling in change.new})
    found = {ruling.number: ruling for ruling in (*reader.of_kind(game.id, "erratum"), *changed)}
    in_order = sorted(found.values(), key=lambda ruling: reader.catalogue.order_of(ruling.number))
    return [
        ruling
        for ruling in in_order
        if ruling.entry.edition == edition and (not ruling.subject or ruling.subject.kind == "topic")
    ]


def _place(ruling: Ruling) -> tuple[bool, bool]:
    return ruling.entry.kind not in DEFINING_KINDS, ruling.entry.kind != "erratum"


def _with_belongings(game: Game, subjects: Iterable[Subject]) -> dict[str, None]:
    """A unit brings what the documents give it."""
    chosen = dict.fromkeys(subject.id for subject in subjects)
    units = {subject.id for subject in game.subjects if subject.kind == game.owner_kind and subject.id in chosen}
    return chosen | dict.fromkeys(subject.id for subject in game.subjects if not units.isdisjoint(subject.owners))


def _meetings(reader: Reader, items: Sequence[BriefingItem]) -> list[InContext]:
    """The rulings that name two items, one of each army."""
    rulings: dict[int, InContext] = {}
    named: dict[int, list[BriefingItem]] = {}
    for item in items:
        own = {shown.ruling.number: shown for shown in (*item.rulings, *item.mentions)}
        rulings |= own
        for number in own:
            named.setdefault(number, []).append(item)
    return [
        rulings[number]
        for number, its in sorted(named.items(), key=lambda pair: reader.catalogue.order_of(pair[0]))
        if len(its) > 1 and any(item.sides[0] for item in its) and any(item.sides[1] for item in its)
    ]
