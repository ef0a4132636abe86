"""Find an earlier version's text inside a longer entry of a later one. `matching` pairs whole entries."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from kb.history.wording import leans_on_heading, numbered_name, opening
from kb.model import Entry
from kb.text.normalise import padded_words, words

_CARRIED = 0.6  # an entry must have this share of a text's word pairs to contain that text
_FEWEST_WORDS = 4  # in a text that is looked for far from where it was

Pair = tuple[str, str]


class Merges:
    """Finds the entry of a new version that an old text was merged into.

    Publishers merge rulings. An editor's join or split may also apply to only one of the two versions.
    """

    def __init__(self, old: Sequence[Entry], new: Sequence[Entry]) -> None:
        self._new = {entry.id: entry for entry in new}
        self._above = {entry.id: above.id for above, entry in pairwise(old)}
        self._old_text = "\n".join(entry.wording for entry in old)
        # For each word pair, the entries that have it more often than they did, and by how much.
        self._gains: dict[Pair, dict[str, int]] = defaultdict(dict)
        before = {entry.id: _with_last_heading(entry) for entry in old}
        for entry in (entry for entry in new if _with_last_heading(entry) != before.get(entry.id)):
            for pair, count in (_word_pairs(_with_last_heading(entry)) - _word_pairs(before.get(entry.id, ""))).items():
                self._gains[pair][entry.id] = count

    def holder(self, text: Entry, old_holder: Entry) -> Entry | None:
        """The new entry that has this text's opening, or else most of it. `old_holder` is the old entry that had it."""
        name = numbered_name(text)
        for wanted in (_word_pairs(opening(text)), _word_pairs(text.wording)):
            shared = self._after_name(wanted, name) if name else self._shared(wanted, old_holder)
            for ruling, count in shared.most_common():
                entry = self._new[ruling]
                if count >= _CARRIED * wanted.total() and (name or self._may_hold(entry, text, old_holder)):
                    return entry
        return None

    def _after_name(self, wanted: Counter[Pair], name: str) -> Counter[str]:
        """For each entry that contains the name, how many of the `wanted` pairs follow it."""
        shared: Counter[str] = Counter()
        for ruling, padded in self._padded.items():
            for place in re.finditer(f" {name} ", padded):
                following = padded[place.start() :].split()[: len(name.split()) + wanted.total()]
                shared[ruling] = max(shared[ruling], (wanted & _word_pairs(" ".join(following))).total())
        return shared

    @cached_property
    def _padded(self) -> dict[str, str]:
        return {ruling: padded_words(_with_last_heading(entry)) for ruling, entry in self._new.items()}

    def _shared(self, wanted: Counter[Pair], old_holder: Entry) -> Counter[str]:
        """For each entry, how many of the `wanted` pairs it has, not counting those that belong to other rulings."""
        shared: Counter[str] = Counter()
        for pair, count in wanted.items():
            for ruling, gain in self._gains.get(pair, {}).items():
                shared[ruling] += min(count, gain)
        if same := self._new.get(old_holder.id):
            others = _word_pairs(_with_last_heading(old_holder)) - wanted
            shared[same.id] = (wanted & (_word_pairs(_with_last_heading(same)) - others)).total()
        return shared

    def _may_hold(self, entry: Entry, text: Entry, old_holder: Entry) -> bool:
        """Whether similar words in this entry must be the old text, and not a coincidence."""
        if not entry.paragraphs[1:]:
            return False
        if entry.id in (old_holder.id, self._above.get(old_holder.id)):
            return True
        needs_heading = text.headings and leans_on_heading(text)
        if needs_heading and padded_words(text.headings[-1].name) not in self._padded[entry.id]:
            return False
        first = opening(text).strip()
        return len(words(first)) >= _FEWEST_WORDS and self._old_text.count(first) <= 1


def _with_last_heading(entry: Entry) -> str:
    """The entry's text after its nearest heading, since a fix may have made a heading of a ruling's first words."""
    return "\n".join([*(heading.printed for heading in entry.headings[-1:]), entry.wording])


def _word_pairs(text: str) -> Counter[Pair]:
    """Count adjacent word pairs. A paragraph's first word counts as a pair too, so that "Yes." has one."""
    return Counter(pair for paragraph in text.split("\n") for pair in pairwise(["", *words(paragraph)]))
