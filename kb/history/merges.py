"""Find an earlier version's text inside a longer entry of a later one. Whole entries are paired by the matcher."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from kb.history.wording import leans_on_heading, numbered_name, opening
from kb.model import Entry
from kb.text.normalise import words

_CARRIED = 0.6  # the share of a text's word pairs that an entry must have, to hold that text
_FEWEST_WORDS = 4  # in a text that is looked for far from where it was

Pair = tuple[str, str]


class Merges:
    """A join may be made on one version only, a split may not carry over, and a publisher merges rulings too."""

    def __init__(self, old: Sequence[Entry], new: Sequence[Entry]) -> None:
        self._new = {entry.id: entry for entry in new}
        self._above = {entry.id: above.id for above, entry in pairwise(old)}
        self._old_text = "\n".join(entry.wording for entry in old)
        # For each word pair, the entries that have it more often than they did, and by how much.
        self._gains: dict[Pair, dict[str, int]] = defaultdict(dict)
        before = {entry.id: _own_words(entry) for entry in old}
        for entry in (entry for entry in new if _own_words(entry) != before.get(entry.id)):
            for pair, count in (_pairs(_own_words(entry)) - _pairs(before.get(entry.id, ""))).items():
                self._gains[pair][entry.id] = count

    def holder(self, text: Entry, old_holder: Entry) -> Entry | None:
        """The new entry that has this text's opening, or else most of it. `old_holder` is the old entry that had it."""
        name = numbered_name(text)
        for wanted in (_pairs(opening(text)), _pairs(text.wording)):
            shared = self._after_name(wanted, name) if name else self._shared(wanted, old_holder)
            for ruling, count in shared.most_common():
                entry = self._new[ruling]
                if count >= _CARRIED * wanted.total() and (name or self._may_hold(entry, text, old_holder)):
                    return entry
        return None

    def _after_name(self, wanted: Counter[Pair], name: str) -> Counter[str]:
        """How many of these pairs follow the name, in each entry that has it."""
        shared: Counter[str] = Counter()
        for ruling, spaced in self._spaced.items():
            for place in re.finditer(f" {name} ", spaced):
                following = spaced[place.start() :].split()[: len(name.split()) + wanted.total()]
                shared[ruling] = max(shared[ruling], (wanted & _pairs(" ".join(following))).total())
        return shared

    @cached_property
    def _spaced(self) -> dict[str, str]:
        return {ruling: _spaced(_own_words(entry)) for ruling, entry in self._new.items()}

    def _shared(self, wanted: Counter[Pair], old_holder: Entry) -> Counter[str]:
        """How many of these pairs each entry has, apart from those that it has for other rulings."""
        shared: Counter[str] = Counter()
        for pair, count in wanted.items():
            for ruling, gain in self._gains.get(pair, {}).items():
                shared[ruling] += min(count, gain)
        if same := self._new.get(old_holder.id):
            others = _pairs(_own_words(old_holder)) - wanted
            shared[same.id] = (wanted & (_pairs(_own_words(same)) - others)).total()
        return shared

    def _may_hold(self, entry: Entry, text: Entry, old_holder: Entry) -> bool:
        """Whether like words in this entry can only be that ruling."""
        if not entry.paragraphs[1:]:
            return False
        if entry.id in (old_holder.id, self._above.get(old_holder.id)):
            return True
        if text.headings and leans_on_heading(text) and _spaced(text.headings[-1].name) not in self._spaced[entry.id]:
            return False
        first = opening(text).strip()
        return len(words(first)) >= _FEWEST_WORDS and self._old_text.count(first) <= 1


def _own_words(entry: Entry) -> str:
    """With its own heading, which a fix may have made of a ruling's first words."""
    return "\n".join([*(heading.printed for heading in entry.headings[-1:]), entry.wording])


def _spaced(text: str) -> str:
    """Its words with a space on each side, so that a search finds only whole ones."""
    return f" {' '.join(words(text))} "


def _pairs(text: str) -> Counter[Pair]:
    """A paragraph's first word is a pair too, so that "Yes." has one."""
    return Counter(pair for paragraph in text.split("\n") for pair in pairwise(["", *words(paragraph)]))
