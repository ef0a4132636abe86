"""Place an issued erratum. It names its cards and rules, and gives its old and new words, so nothing is guessed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from kb.link.errata.applying import applied
from kb.link.errata.locating import PassageText
from kb.link.errata.printing import is_printed
from kb.model import Amendment, Document, Entry, Placement
from kb.model.entries import DEFINING_KINDS
from kb.text.errata.orders import Order
from kb.text.styled import Styled

_DISTINCTIVE = 6  # words: a new wording this long is not in a passage by chance


class ErratumTargets:
    """The passages of one edition's books, by id and by subject."""

    def __init__(self, books: Iterable[tuple[Document, list[Entry]]]) -> None:
        self._by_id: dict[str, tuple[Document, Entry]] = {}
        self._by_subject: dict[str | None, list[Entry]] = defaultdict(list)
        for book, passages in books:
            for passage in passages:
                self._by_id[passage.id] = book, passage
                self._by_subject[passage.main_subject].append(passage)

    def settle(self, erratum: Entry, day: str | None, changed: dict[str, Entry]) -> None:
        """Place and apply the erratum, and put it and each passage that it amends into `changed`."""
        order = _order(erratum)
        placements: dict[str, Placement] = {}
        for printed in self._passages(erratum, order, changed):
            book, passage = self._by_id[printed.id][0], changed.get(printed.id, printed)
            is_outdated = bool(day and book.date and book.date > day)
            # An earlier printing may have a few of the new words by chance.
            may_have_it = not passage.amendments and (is_outdated or len(order.wording.split()) >= _DISTINCTIVE)
            placements[passage.id] = "printed" if may_have_it and is_printed(order, (printed,)) else "placed"
            if placements[passage.id] == "printed" or is_outdated or erratum.is_replaced:
                continue
            if paragraphs := applied(order, passage.paragraphs_now, ()):
                amendments = (*passage.amendments, Amendment(erratum.id, day, paragraphs))
                changed[passage.id], placements[passage.id] = replace(passage, amendments=amendments), "applied"
        outcomes = set(placements.values())
        placement: Placement | None = "placed" if len(outcomes) > 1 else next(iter(outcomes), None)
        changed[erratum.id] = replace(erratum, amends=tuple(placements), placement=placement)

    def _passages(self, erratum: Entry, order: Order, changed: dict[str, Entry]) -> list[Entry]:
        """The passages to amend.

        These are the rules and cards that it names, narrowed to those with the old words if any has them. For a topic,
        it is the one passage that has the old words.
        """

        def has_old_words(entry: Entry) -> bool:
            passage = PassageText(changed.get(entry.id, entry).paragraphs_now)
            return bool(order.old and passage.quoted(order.old.rstrip(".,"), passage.whole))

        # Only its first subjects were named by its author. The others come from its rules, and the rulings it replaces.
        about = erratum.subjects[: sum(bool(named.kind) for named in erratum.named)]
        under = [candidate for subject in about for candidate in self._by_subject.get(subject, ())]
        named = [self._by_id[rule][1] for rule in erratum.amends if rule in self._by_id]
        named += [passage for passage in under if passage.kind in DEFINING_KINDS]
        if named:
            return list(filter(has_old_words, named)) or named
        quoted = list(filter(has_old_words, under))
        return quoted if len(quoted) == 1 else []


def _order(erratum: Entry) -> Order:
    """The erratum as an order.

    It is not applied without old words, since new words alone may be a replacement or an addition. Nor is it applied if
    it has a list or a table.
    """
    old, new = " ".join((erratum.old_wording or "").split()), erratum.new_wording
    is_clear = bool(old) and all(paragraph.shape == "paragraph" for paragraph in erratum.paragraphs)
    return Order("replace" if new else "delete", old, Styled.of(new) if new else None, is_clear=is_clear, quotes=(old,))
