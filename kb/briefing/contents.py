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
MOST_IN_TEXT = 12  # rulings. Words that more of them have are everyday words of the game, and would bury the rest


@dataclass(frozen=True)
class BriefingItem:
    name: str
    subject: Subject | None  # None for words that were only found in the text
    sides: tuple[bool, bool]  # whether each army has it
    rulings: list[InContext]  # its own text first, and then its errata
    mentions: list[InContext]  # the other rulings that name it
    near: list[InContext] = field(default_factory=list)  # if it has neither: other items' rulings that may apply


@dataclass(frozen=True)
class Briefing:
    house: list[InContext] = field(default_factory=list)  # the event's calls
    general: list[InContext] = field(default_factory=list)  # see `general_changes`
    meetings: list[InContext] = field(default_factory=list)  # rulings that name an item of each army
    items: list[BriefingItem] = field(default_factory=list)
    newer: list[InContext] = field(default_factory=list)  # what replaces any of those, and is not among them


@dataclass(frozen=True)
class InText:
    """What a full-text search finds for the names on a list that are not subjects."""

    found: dict[str, list[InContext]] = field(default_factory=dict)
    too_common: list[str] = field(default_factory=list)


def search_text(reader: Reader, game: Game, edition: str | None, armies: Iterable[Army]) -> InText:
    in_text = InText()
    for words in dict.fromkeys(words for army in armies for words in army.unknown):
        numbers = entries_in_play(reader, game, edition, words)
        if len(numbers) > MOST_IN_TEXT:
            in_text.too_common.append(words)
        elif rulings := _at_this_table(reader, reader.numbered(numbers), edition):
            in_text.found[words] = rulings
    return in_text


def brief(reader: Reader, game: Game, edition: str, one: Army, other: Army, in_text: InText) -> Briefing:
    ours, theirs = _with_belongings(game, one.subjects), _with_belongings(game, other.subjects)
    subjects = [reader.catalogue.subjects[subject] for subject in {**ours, **theirs}]
    if reader.count_naming(subject.id for subject in subjects) > MOST_RULINGS:
        raise KbError(f"Over {MOST_RULINGS:,} rulings name these items. Make a briefing for each part of the lists.")
    items = []
    for subject in subjects:
        own = _at_this_table(reader, reader.of_subject(subject.id, "under"), edition)
        own.sort(key=lambda shown: (_sort_key(shown.ruling), -game.position(shown.ruling.entry.edition)))
        mentions = _at_this_table(reader, reader.of_subject(subject.id, "mentions"), edition)
        items.append(BriefingItem(subject.name, subject, (subject.id in ours, subject.id in theirs), own, mentions))
    for words, rulings in in_text.found.items():
        items.append(BriefingItem(words, None, (words in one.unknown, words in other.unknown), [], rulings))
    calls = reader.of_document(reader.event) if reader.event and reader.event.game == game.id else []
    house, general = (
        _at_this_table(reader, found, edition) for found in (calls, general_changes(reader, game, edition))
    )
    of_items = [shown for item in items for shown in (*item.rulings, *item.mentions)]
    sheet = {shown.ruling.number: shown for shown in (*house, *of_items, *general)}
    newer = {new.number: new for shown in sheet.values() for new in shown.standing.newer if new.number not in sheet}
    return Briefing(
        house=house,
        general=general,
        meetings=_meetings(reader, items),
        items=[replace(item, near=_near(reader, game, edition, item, items, sheet)) for item in items],
        newer=_at_this_table(
            reader, [newer[number] for number in sorted(newer, key=reader.catalogue.order_of)], edition
        ),
    )


def _near(
    reader: Reader,
    game: Game,
    edition: str,
    item: BriefingItem,
    items: Sequence[BriefingItem],
    sheet: Mapping[int, InContext],
) -> list[InContext]:
    """For an item with no rulings: the briefing's rulings about what it owns, or with a word of its name."""
    if item.rulings or item.mentions or not item.subject:
        return []
    owned = [other for other in items if other.subject and item.subject.id in other.subject.owners]
    numbers = {shown.ruling.number for other in owned for shown in (*other.rulings, *other.mentions)}
    for word in set(words_in(item.name)[0]) - SMALL_WORDS:
        if len(with_word := entries_in_play(reader, game, edition, word)) <= MOST_IN_TEXT:
            numbers.update(with_word)
    return [shown for number, shown in sheet.items() if number in numbers]


def _at_this_table(reader: Reader, rulings: Sequence[Ruling], edition: str | None) -> list[InContext]:
    """The rulings with their errata and standing, without other events' calls and later editions' rulings."""
    return in_play(reader, [ruling for ruling in rulings if not reader.is_for_elsewhere(ruling)], edition)


def general_changes(reader: Reader, game: Game, edition: str) -> list[Ruling]:
    """The edition's errata and its changes from earlier editions, where they are under a topic or under no subject."""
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


def _sort_key(ruling: Ruling) -> tuple[bool, bool]:
    """Definitions come first, and then errata."""
    return ruling.entry.kind not in DEFINING_KINDS, ruling.entry.kind != "erratum"


def _with_belongings(game: Game, subjects: Iterable[Subject]) -> dict[str, None]:
    """The subjects' ids in order, followed by those of everything that the units among them own."""
    chosen = dict.fromkeys(subject.id for subject in subjects)
    units = {subject.id for subject in game.subjects if subject.kind == game.owner_kind and subject.id in chosen}
    return chosen | dict.fromkeys(subject.id for subject in game.subjects if not units.isdisjoint(subject.owners))


def _meetings(reader: Reader, items: Sequence[BriefingItem]) -> list[InContext]:
    """The rulings that name two items, one of each army."""
    rulings: dict[int, InContext] = {}
    items_by_ruling: dict[int, list[BriefingItem]] = {}
    for item in items:
        item_rulings = {shown.ruling.number: shown for shown in (*item.rulings, *item.mentions)}
        rulings |= item_rulings
        for number in item_rulings:
            items_by_ruling.setdefault(number, []).append(item)
    return [
        rulings[number]
        for number, named_items in sorted(items_by_ruling.items(), key=lambda pair: reader.catalogue.order_of(pair[0]))
        if len(named_items) > 1
        and any(item.sides[0] for item in named_items)
        and any(item.sides[1] for item in named_items)
    ]
