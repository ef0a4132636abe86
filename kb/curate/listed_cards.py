"""Find the cards that a ban list names. A wrong card is worse than none, so there is no fuzzy matching."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from kb.model import Entry
from kb.model.legality import Listing
from kb.text.card_names import subject_key
from kb.text.normalise import singular, words

_REMARK = re.compile(
    r"""
    \s*[(\[][^()\[\]]*[)\]]   # in brackets
    | \s[-–—]\s.*             # after a dash
    | \*+$                    # a footnote's stars
    """,
    re.VERBOSE,
)
_CODE = re.compile(r"(?<![\w-])(?=[\w-]*\d)[\w-]{4,}")  # a word of four or more characters, with a digit


class ListedCards:
    """Looks up cards by code, name or field. It gives each card's own subject, never one that namesakes share."""

    def __init__(self, cards: Iterable[Entry]) -> None:
        self._cards = [card for card in cards if card.subjects and card.named]
        self._by_code: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_other_name: dict[str, set[str]] = defaultdict(set)
        self.of_subject: dict[str, set[str]] = defaultdict(set)  # a name's subject stands for each card of the name
        self.names: dict[str, str] = {}
        for card in self._cards:
            card_subject, named = card.subjects[0], card.named[0]
            self.names[card_subject] = named.name
            self._by_name[subject_key(named.name)].add(card_subject)
            for name in (*named.also, *named.name.split(" // ")):
                self._by_other_name[subject_key(name)].add(card_subject)
            for code in named.codes:
                self._by_code[_code_key(code)].add(card_subject)
            for subject in card.subjects:
                self.of_subject[subject].add(card_subject)

    def by_code(self, code: str) -> set[str]:
        """The cards with this code. A code shared by cards of several names is ignored."""
        found = self._by_code.get(_code_key(code), set()) if code else set()
        return found if len({self.names[subject] for subject in found}) == 1 else set()

    def find(self, listing: Listing) -> set[str]:
        named = self._called(listing.name)
        if coded := self.by_code(listing.code):
            # The number may be the list's own, and a card's only by chance.
            return named if named and named.isdisjoint(coded) else coded
        return named or self.by_code(listing.name) or self._called(listing.code) or self._within(listing.name)

    def with_value(self, field: str, value: str) -> set[str]:
        """The cards that have this value in a field, for a list that bans, say, every card of a subtype."""
        return self._by_value.get((_field_key(field), subject_key(value)), set())

    def has_field(self, field: str) -> bool:
        return any(key == _field_key(field) for key, _ in self._by_value)

    def _called(self, name: str) -> set[str]:
        key = subject_key(name)
        return (self._by_name.get(key) or self._by_other_name.get(key) or set()) if key else set()

    def _within(self, text: str) -> set[str]:
        """The cards named in a line that also has a code beside the name, or a remark after it."""
        plain = _REMARK.sub("", text)
        named = self._called(plain) or self._called(_CODE.sub("", plain))
        coded = next(filter(None, map(self.by_code, _CODE.findall(text))), set())
        is_printed_code = any(not code.isdecimal() and self.by_code(code) for code in _CODE.findall(text))
        return coded & named or (coded if is_printed_code else named)

    @cached_property
    def _by_value(self) -> dict[tuple[str, str], set[str]]:
        found: dict[tuple[str, str], set[str]] = defaultdict(set)
        for card in self._cards:
            for key in _values(card):
                found[key].add(card.subjects[0])
        return found


def _values(card: Entry) -> Iterator[tuple[str, str]]:
    for label, value in card.fields:
        yield from ((_field_key(label), subject_key(part)) for part in value.split(", "))


def _field_key(label: str) -> str:
    return "".join(map(singular, words(label)))


def _code_key(code: str) -> str:
    """A code without case or leading zeros, which a spreadsheet drops."""
    return code.lstrip("0") if code.isdecimal() else code.lower()
