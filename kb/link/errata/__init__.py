"""Place each erratum on the passage that it amends, within its own edition, and apply it where that is mechanical."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from kb.link.errata.applying import applied
from kb.link.errata.orders import Order, read_order
from kb.link.errata.placing import Books, Place
from kb.model import Amendment, Document, Entry, Placement
from kb.model.books import is_book
from kb.model.corrections import Corrections, Texts
from kb.model.entries import PASSAGE_KINDS
from kb.model.pack import Pack
from kb.text.fingerprint import letters

_FEWEST_PRINTED = 3


@dataclass
class _Wishes:
    """What a pack says of one document's errata, by their ids."""

    passages: dict[str, Entry | None] = field(default_factory=dict)  # None forbids any place
    applies: dict[str, bool] = field(default_factory=dict)


def placements(documents: Sequence[Document]) -> list[tuple[Document, Entry, Placement | None]]:
    """Each current erratum of these linked documents, with what became of it. None is "not placed".

    Errata are placed across documents, so all those of the game must have been linked together. Their ids may be empty.
    """
    return [
        (d, entry, entry.placement) for d in documents if d.latest for entry in d.entries if entry.kind == "erratum"
    ]


def amend(documents: Sequence[Document], pack: Pack) -> list[Document]:
    """Only the latest version of a book is amended, and by the latest version of each sheet."""
    given, documents = documents, [_with_keys(document, at) for at, document in enumerate(documents)]
    changed: dict[str, Entry] = {}
    failed = {}
    dates = _first_dates(documents)
    for sheet, errata, books in _sheets(documents):
        corrections = Corrections.of(sheet, pack)
        wishes = _wishes(errata, books, corrections)
        failed[id(sheet)] = tuple(corrections.failed)
        index = Books(books)
        orders = [(erratum, read_order(erratum)) for erratum in errata]
        places = index.place(orders) | {
            key: index.whole(entry, is_named=True) for key, entry in wishes.passages.items() if entry
        }
        placed = [(e, order, places[e.id]) for e, order in orders if e.id in places and wishes.passages.get(e.id, True)]
        _settle(placed, wishes, dates, changed)
    return [
        replace(
            original,
            entries=tuple(
                _merged(e, changed.get(keyed.id)) for e, keyed in zip(original.entries, d.entries, strict=True)
            ),
            failed_corrections=(*original.failed_corrections, *failed.get(id(d), ())),
        )
        if d.latest and (changed or failed.get(id(d)))
        else _as_placed_since(original, changed)
        for original, d in zip(given, documents, strict=True)
    ]


def _as_placed_since(older: Document, changed: dict[str, Entry]) -> Document:
    """An earlier day's reader needs its errata too. One that was reworded since is only shown beside its passage."""

    def placed(entry: Entry) -> Entry:
        if entry.kind != "erratum" or not (latest := changed.get(entry.id)):
            return entry
        return replace(
            entry, amends=latest.amends, placement=latest.placement if latest.text == entry.text else "placed"
        )

    return replace(older, entries=tuple(map(placed, older.entries))) if changed else older


def _with_keys(document: Document, number: int) -> Document:
    """A document that is only being checked has no ids yet."""
    if all(entry.id for entry in document.entries):
        return document
    entries = (replace(entry, id=entry.id or f"{number}/{at}") for at, entry in enumerate(document.entries))
    return replace(document, entries=tuple(entries))


def _merged(entry: Entry, changed: Entry | None) -> Entry:
    return replace(changed, id=entry.id) if changed else entry


def _first_dates(documents: Sequence[Document]) -> dict[tuple[str, str], str | None]:
    """An erratum dates from the first version that has it in these words."""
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
    for sheet in sorted(current, key=lambda document: document.date or ""):
        errata = [entry for entry in sheet.entries if entry.kind == "erratum"]
        if errata and books[sheet.edition]:
            yield sheet, errata, books[sheet.edition]


def _wishes(errata: list[Entry], books: list[tuple[Document, list[Entry]]], corrections: Corrections) -> _Wishes:
    wishes = _Wishes()
    if not (listed := corrections.of_kind("place", "unplace", "apply", "unapply")):
        return wishes
    passages = [entry for _, entries in books for entry in entries]
    own, theirs = Texts([entry.text for entry in errata]), Texts([entry.text for entry in passages])
    for name, correction in listed:
        quoted = own.find(correction.old)
        if not corrections.is_single(name, correction.old, len(quoted)):
            continue
        erratum = errata[quoted[0].index].id
        if correction.kind in ("apply", "unapply"):
            wishes.applies[erratum] = correction.kind == "apply"
        elif correction.kind == "unplace":
            wishes.passages[erratum] = None
        elif corrections.is_single(name, correction.new, len(found := theirs.find(correction.new))):
            wishes.passages[erratum] = passages[found[0].index]
    return wishes


def _settle(
    placed: list[tuple[Entry, Order, Place]],
    wishes: _Wishes,
    dates: dict[tuple[str, str], str | None],
    changed: dict[str, Entry],
) -> None:
    printed = {erratum.id for erratum, order, place in placed if _is_printed(order, place)}
    # A printing that has most of a sheet's errata has the others too, in words of its own.
    is_later_printing = len(printed) >= max(_FEWEST_PRINTED, len(placed) / 2)
    for erratum, order, place in placed:
        date, book = dates[erratum.id, erratum.wording], place.section.book
        is_outdated = is_later_printing or bool(date and book.date and book.date > date)
        placement: Placement = "printed" if erratum.id in printed else "placed"
        passage = changed.get(place.entries[0].id, place.entries[0])
        if wishes.applies.get(erratum.id, placement == "placed" and not is_outdated) and (
            amended := _amended(passage, order, place, erratum.id, date)
        ):
            changed[passage.id], placement = amended, "applied"
        changed[erratum.id] = replace(erratum, amends=tuple(entry.id for entry in place.entries), placement=placement)


def _is_printed(order: Order, place: Place) -> bool:
    text = letters(
        " ".join(f"{entry.headings[-1].name if entry.headings else ''} {entry.wording}" for entry in place.entries)
    )
    new = letters(order.wording)
    if not new or new not in text:
        return False
    if order.edit and order.edit.action == "replace" and order.edit.unit == "whole":
        return len(new) >= 0.9 * len(letters(place.entries[0].wording))  # or the erratum only shortens it
    # A few new words may be there by chance, beside the old ones.
    old = letters(order.edit.quote) if order.edit and order.edit.unit == "words" else ""
    return not old or old not in text or (old in new and text.count(old) == new.count(old))


def _amended(passage: Entry, order: Order, place: Place, erratum: str, date: str | None) -> Entry | None:
    edit, current = order.edit, passage.amended or passage.paragraphs
    if edit is None or len(place.entries) != 1:
        return None
    goes_by_position = edit.index is not None or edit.paragraph is not None or edit.sentence is not None
    # Under "Page 9, second paragraph", "Change to:" is not about the whole rule.
    if not place.is_named and (goes_by_position or edit.unit == "whole"):
        return None
    if goes_by_position and passage.amended:  # it may count in the text as printed, or as amended
        return None
    # The end of a rule that has named parts may be that of its own text, or that of its last part.
    reaches_the_end = edit.unit == "whole" or -1 in (edit.paragraph, edit.sentence) or (edit.index or 0) < 0
    if reaches_the_end and len(place.section.entries) > 1 and not (edit.label or place.is_by_words):
        return None
    paragraphs = applied(edit, current, passage.headings[-1].name if passage.headings else "")
    if paragraphs is None:
        return None
    return replace(passage, amendments=(*passage.amendments, Amendment(erratum, date, paragraphs)))
