"""File each ruling of a list under the cards that its record names, and report those that no list has."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz import fuzz, process

from kb.curate.cards import Cards
from kb.curate.register import Register
from kb.model import Document, Doubt, Entry, Reference
from kb.text.normalise import fold

_KEY_SHARE = 0.4  # if this share of a field's values are cards, the others are meant to be cards too
_TYPO_SIMILARITY = 88  # a name with this similarity (of 100) to a card's is probably a typo for it
_MOST_COMPARED = 300  # missing names that get a suggestion, since each is compared with every card
_MOST_MISSING = 0.02  # if more of a list's card names than this share are missing, its typos are serious
_REFILE = "Add the card list that has it, give the card an alias in the pack, or file the ruling with a `subject` fix"


class CardFiler:
    """Finds the cards for the rulings of one document, and collects the names that no card list has."""

    def __init__(self, document: Document, cards: Cards, register: Register) -> None:
        self._document, self._cards, self._register = document, cards, register
        references = dict.fromkeys(reference for entry in document.entries for reference in entry.about)
        self._found = {reference: cards.find(reference) for reference in references}
        every = Counter(ref.field for ref in references)
        found = Counter(ref.field for ref in references if self._found[ref])
        coded = {ref.field for ref in references if ref.code}
        self._card_fields = {
            name for name in every if found[name] >= _KEY_SHARE * every[name] or (name in coded and cards.names)
        }
        self._fields_with_a_card = set(found)
        self._missing: dict[Reference, int] = {}  # each with the line of its first ruling

    def subjects(self, entry: Entry) -> list[str]:
        """The cards that an entry's record names, with each group's members. Empty if it names topics: headings then
        decide.
        """
        found = [subject for reference in entry.about for subject in self._subjects(reference, entry)]
        members = [member for subject in found for member in self._cards.members.get(subject, ())]
        return [*found, *(s for member in members for s in self._cards.find(member) or self._unlisted(member, entry))]

    def _subjects(self, reference: Reference, entry: Entry) -> list[str]:
        if self._found[reference]:
            return self._found[reference]
        if reference.field in self._card_fields:
            return self._unlisted(reference, entry)
        if reference.field in self._fields_with_a_card:
            self._missing.setdefault(reference, entry.line)
        return []

    def _unlisted(self, reference: Reference, entry: Entry) -> list[str]:
        self._missing.setdefault(replace(reference, field=""), entry.line)
        return list(filter(None, [self._register.add_unlisted(reference)]))

    def reported(self, document: Document) -> Document:
        """The document with a warning and doubts added for the names that no card list has."""
        if not self._missing:
            return document
        doubts = list(self._doubts())
        listed = ", ".join(f"“{ref.name or ref.code}”" for ref in list(self._missing)[:3])
        more = f" and {len(self._missing) - 3} more" if len(self._missing) > 3 else ""
        warning = f"{document.file_name}: no card list has {listed}{more}. `kb check` gives the nearest names."
        return replace(document, doubts=(*document.doubts, *doubts), warnings=(*document.warnings, warning))

    def _doubts(self) -> Iterator[Doubt]:
        names = self._cards.names
        folded = list(map(fold, names))
        is_often = len(self._missing) > _MOST_MISSING * len(self._found)
        for count, (reference, line) in enumerate(self._missing.items()):
            wanted = reference.name or reference.code
            nearest = count < _MOST_COMPARED and process.extractOne(
                fold(wanted.replace("_", " ")), folded, scorer=fuzz.ratio
            )
            hint = f". The nearest name is “{names[nearest[2]]}”" if nearest else ""
            is_typo = bool(nearest and nearest[1] >= _TYPO_SIMILARITY and not (reference.name and reference.code))
            yield Doubt(line, f"no card list has “{wanted}”{hint}", is_typo and is_often, _REFILE)
        if sum(not found and ref.field in self._card_fields for ref, found in self._found.items()) * 2 > len(
            self._found
        ):
            yield Doubt(
                min(self._missing.values()), "most of its cards are in no card list", is_serious=True, fix=_REFILE
            )
