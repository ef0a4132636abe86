"""Place each erratum on the passage that it amends, in its own edition, and apply it if that is unambiguous."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from kb.link.errata.applying import applied
from kb.link.errata.issued import ErratumTargets
from kb.link.errata.placing import EditionBooks, ErratumPlace
from kb.link.errata.printing import is_printed
from kb.model import Amendment, Document, Entry, Paragraph, Placement
from kb.model.books import is_book
from kb.model.corrections import Corrections, JoinedTexts
from kb.model.entries import PASSAGE_KINDS
from kb.model.pack import Pack
from kb.text.errata.cues import find_cues
from kb.text.errata.orders import Order, Position
from kb.text.errata.splitting import read_orders
from kb.text.styled import Styled

_FEWEST_PRINTED = 3


@dataclass
class _PackOverrides:
    """A pack's corrections to the placing and applying of one document's errata, by erratum id."""

    passages: dict[str, Entry | None] = field(default_factory=dict)  # None means that it must not be placed
    applies: dict[str, bool] = field(default_factory=dict)


def placements(documents: Sequence[Document]) -> list[tuple[Document, Entry, Placement | None]]:
    """Each current erratum of these linked documents, with what became of it. None is "not placed".

    Errata are placed across documents, so all those of the game must have been linked together. Their ids may be empty.
    """
    return [
        (d, entry, entry.placement) for d in documents if d.latest for entry in d.entries if entry.kind == "erratum"
    ]


def amend(documents: Sequence[Document], pack: Pack) -> list[Document]:
    """Place and apply a game's errata. Only the latest version of each book and of each errata sheet takes part."""
    given, documents = documents, [_with_temporary_ids(document, at) for at, document in enumerate(documents)]
    changed: dict[str, Entry] = {}
    failed = {}
    dates = _first_dates(documents)
    targets: dict[str, ErratumTargets] = {}  # by edition
    for sheet, errata, books in _sheets(documents):
        if sheet.is_issued:
            targets[sheet.edition] = targets.get(sheet.edition) or ErratumTargets(books)
            targets[sheet.edition].settle(errata[0], sheet.first_day, changed)
            continue
        corrections = Corrections.of(sheet, pack)
        overrides = _pack_overrides(errata, books, corrections)
        failed[id(sheet)] = tuple(corrections.failed)
        index = EditionBooks(books)
        orders = [(erratum, _orders(erratum)) for erratum in errata]
        places = index.place([(erratum, its_orders[0]) for erratum, its_orders in orders]) | {
            key: index.whole(entry, is_named=True) for key, entry in overrides.passages.items() if entry
        }
        placed = [
            (e, order, places[e.id]) for e, order in orders if e.id in places and overrides.passages.get(e.id, True)
        ]
        _apply_placed(placed, overrides, dates, changed)
    result = []
    for original, keyed in zip(given, documents, strict=True):
        if keyed.latest and (changed or failed.get(id(keyed))):
            pairs = zip(original.entries, keyed.entries, strict=True)
            entries = tuple(_merged(entry, changed.get(keyed_entry.id)) for entry, keyed_entry in pairs)
            failures = (*original.failed_corrections, *failed.get(id(keyed), ()))
            result.append(replace(original, entries=entries, failed_corrections=failures))
        else:
            result.append(_with_latest_placements(original, changed))
    return result


def _orders(erratum: Entry) -> list[Order]:
    lines = [part for paragraph in erratum.paragraphs for part in (Styled.of("\n"), paragraph.content)]
    orders = read_orders(Styled.join(lines[1:]))
    if erratum.new_wording and not any(order.new for order in orders):  # a table or a heading gave it
        old, new = erratum.old_wording or "", Styled.of(erratum.new_wording)
        return [Order("replace", old, new, is_clear=bool(old) and erratum.operation == "replace", quotes=(old,))]
    # A heading such as "Fords, second paragraph" gives a position for all of the orders.
    heading = erratum.headings[-1].name if erratum.headings else ""
    above = tuple(Position(p.unit, p.place, p.length) for p in find_cues(heading) if p.place is not None)
    orders = [replace(order, positions=(*above, *order.positions)) for order in orders]
    # If the new wording is a list, don't apply it: the order's plain text would lose the list's shape.
    has_list = any(paragraph.shape != "paragraph" for paragraph in erratum.paragraphs[1:])
    is_one_item = len(erratum.paragraphs) == 2 and any(o.new_unit == "bullet" or o.positions for o in orders)
    is_one_item = is_one_item or not orders[0].instruction  # its items are the labelled old and new text
    return [replace(order, is_clear=False) for order in orders] if has_list and not is_one_item else orders


def _with_latest_placements(older: Document, changed: dict[str, Entry]) -> Document:
    """Copy the latest placements to an older version's errata, for readers who ask about an earlier day.

    An erratum that has been reworded since is only shown beside its passage.
    """

    def placed(entry: Entry) -> Entry:
        if entry.kind != "erratum" or not (latest := changed.get(entry.id)):
            return entry
        return replace(
            entry, amends=latest.amends, placement=latest.placement if latest.text == entry.text else "placed"
        )

    return replace(older, entries=tuple(map(placed, older.entries))) if changed and not older.is_issued else older


def _with_temporary_ids(document: Document, number: int) -> Document:
    """Give temporary ids to the entries of a document that is only being checked, and so has none."""
    if all(entry.id for entry in document.entries):
        return document
    entries = (replace(entry, id=entry.id or f"{number}/{at}") for at, entry in enumerate(document.entries))
    return replace(document, entries=tuple(entries))


def _merged(entry: Entry, changed: Entry | None) -> Entry:
    return replace(changed, id=entry.id) if changed else entry


def _first_dates(documents: Sequence[Document]) -> dict[tuple[str, str], str | None]:
    """Each erratum's date, by id and wording: its own, or that of the first version that has it in these words."""
    errata = ((d, entry) for d in reversed(documents) for entry in d.entries if entry.kind == "erratum")
    return {(entry.id, entry.wording): entry.date or document.first_day for document, entry in errata}


def _sheets(
    documents: Sequence[Document],
) -> Iterator[tuple[Document, list[Entry], list[tuple[Document, list[Entry]]]]]:
    """Each document that has errata, oldest first, with the passages of its edition's books."""
    current = [document for document in documents if document.latest and not document.event]
    books: dict[str, list[tuple[Document, list[Entry]]]] = defaultdict(list)
    for book in filter(is_book, current):
        books[book.edition].append((book, [entry for entry in book.entries if entry.kind in PASSAGE_KINDS]))
    for sheet in sorted(current, key=lambda d: (d.first_day if d.is_issued else d.date) or ""):
        errata = [entry for entry in sheet.entries if entry.kind == "erratum"]
        if errata and books[sheet.edition]:
            yield sheet, errata, books[sheet.edition]


def _pack_overrides(
    errata: list[Entry], books: list[tuple[Document, list[Entry]]], corrections: Corrections
) -> _PackOverrides:
    overrides = _PackOverrides()
    if not (listed := corrections.of_kind("place", "unplace", "apply", "unapply")):
        return overrides
    passages = [entry for _, entries in books for entry in entries]
    errata_texts, passage_texts = (
        JoinedTexts([entry.text for entry in errata]),
        JoinedTexts([entry.text for entry in passages]),
    )
    for name, correction in listed:
        quoted = errata_texts.find(correction.old)
        if not corrections.is_single(name, correction.old, len(quoted)):
            continue
        erratum = errata[quoted[0].index].id
        if correction.kind in ("apply", "unapply"):
            overrides.applies[erratum] = correction.kind == "apply"
        elif correction.kind == "unplace":
            overrides.passages[erratum] = None
        elif corrections.is_single(name, correction.new, len(found := passage_texts.find(correction.new))):
            overrides.passages[erratum] = passages[found[0].index]
    return overrides


def _apply_placed(
    placed: list[tuple[Entry, list[Order], ErratumPlace]],
    overrides: _PackOverrides,
    dates: dict[tuple[str, str], str | None],
    changed: dict[str, Entry],
) -> None:
    """Apply the errata that can be applied, and put them and the passages that they amend into `changed`."""
    printed = {erratum.id for erratum, orders, place in placed if all(is_printed(o, place.entries) for o in orders)}
    # A printing that has most of a sheet's errata is taken to have the others too, perhaps in other words.
    is_later_printing = len(printed) >= max(_FEWEST_PRINTED, len(placed) / 2)
    for erratum, orders, place in placed:
        date, book = dates[erratum.id, erratum.wording], place.section.book
        is_outdated = is_later_printing or bool(date and book.date and book.date > date)
        placement: Placement = "printed" if erratum.id in printed else "placed"
        passage = changed.get(place.entries[0].id, place.entries[0])
        applies = (
            overrides.applies.get(erratum.id, placement == "placed" and not is_outdated) and not erratum.is_replaced
        )
        if applies and (amended := _amended(passage, orders, place, erratum.id, date)):
            changed[passage.id], placement = amended, "applied"
        amends = tuple(entry.id for entry in place.entries)
        changed[erratum.id] = replace(_with_passage_subjects(erratum, place), amends=amends, placement=placement)


def _with_passage_subjects(erratum: Entry, place: ErratumPlace) -> Entry:
    """Add the passage's subjects to an erratum whose heading is only a page, a number or a chapter."""
    subjects = place.entries[0].subjects
    is_named = set(subjects) & set(erratum.subjects) or (erratum.subjects and place.is_by_heading)
    return erratum if is_named else replace(erratum, subjects=(*subjects, *erratum.subjects))


def _amended(passage: Entry, orders: list[Order], place: ErratumPlace, erratum: str, date: str | None) -> Entry | None:
    paragraphs: tuple[Paragraph, ...] | None = passage.paragraphs_now
    headings = [heading.name for heading in reversed(passage.headings)]
    names = [*headings[:1], passage.number or "", *headings[1:], place.section.book.title]
    for order in orders:
        is_changed = paragraphs is not passage.paragraphs
        if not paragraphs or len(place.entries) != 1 or not _has_one_meaning(order, place, is_changed):
            return None
        paragraphs = applied(order, paragraphs, names)
    return (
        replace(passage, amendments=(*passage.amendments, Amendment(erratum, date, paragraphs))) if paragraphs else None
    )


def _has_one_meaning(order: Order, place: ErratumPlace, is_changed: bool) -> bool:
    """Whether the order can mean only one thing in this passage. `is_changed` says that it is already amended."""
    counts = [position.place for position in order.positions if position.place is not None]
    is_of_whole = not (order.old or order.positions)
    # Under "Page 9", "second paragraph" counts from the top of the page, and "Change to:" may mean any part of a rule.
    if not place.is_named and (counts or (is_of_whole and (order.extent != "part" or order.verb == "add"))):
        return False
    if counts and is_changed:  # it might count in the printed text or in the amended text
        return False
    # If a rule has named parts, its "end" may be the end of its own text or of its last part.
    reaches_the_end = is_of_whole or min(counts, default=0) < 0
    is_part = place.entries[0].headings[-1:] != (place.section.heading,)
    return not (reaches_the_end and len(place.section.entries) > 1 and not (is_part or place.is_by_words))
