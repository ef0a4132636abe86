"""One field across all the records of a table, and what its values have in common."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from rapidfuzz import fuzz

from kb.read.limits import MOST_COLUMNS, check_count
from kb.read.lists import field_names
from kb.read.lists.records import Record, Table
from kb.read.lists.shapes import Shape, ends_as_sentence, shape, without_markup, words_of
from kb.text.normalise import words

T = TypeVar("T")
SAMPLE_SIZE = 300  # values. All that is slow is measured on these, so that time grows only with the list's size
ENOUGH = 10  # records. With fewer, it is chance whether values repeat
_LONGEST_NAME = 100  # characters
_SAME_SENTENCE = 90  # of 100
_NUMBER = re.compile(r"\d+")
_SYMBOL = re.compile(r"\[[\w-]+\]|\{[^{}\s]+\}")


@dataclass(eq=False)
class Column:
    name: str
    records: list[Record]  # those that fill it
    size: int  # of its table

    @property
    def fill(self) -> float:
        return len(self.records) / self.size

    @property
    def is_nested(self) -> bool:
        return self.name in self.records[0].nested

    @cached_property
    def table(self) -> Table:
        """The records that are nested in it."""
        return Table([inner for record in self.records for inner in record.nested.get(self.name, ())], self.name)

    @cached_property
    def columns(self) -> list["Column"]:
        return columns_of(self.table)

    @cached_property
    def sample(self) -> list[str]:
        return spread([value for record in spread(self.records) for value in record.strings(self.name)])

    @cached_property
    def counts(self) -> Counter[tuple[str, ...]]:
        return Counter(record.strings(self.name) for record in self.records)

    @property
    def uniqueness(self) -> float:
        return len(self.counts) / len(self.records)

    @cached_property
    def has_several(self) -> bool:
        """Whether a record may have several values in it."""
        return self.is_nested or any(len(values) > 1 for values in self.counts)

    @cached_property
    def _shapes(self) -> list[Shape]:
        return list(map(shape, self.sample))

    def share(self, *shapes: Shape) -> float:
        return sum(map(self._shapes.count, shapes)) / max(1, len(self.sample))

    @cached_property
    def prose(self) -> float:
        """The share of its words that are in sentences. A card's text may be one keyword, and the next card's long."""
        if self.is_nested:
            return max((column.prose for column in self.columns), default=0)
        sizes = [(own, len(words_of(value))) for value, own in zip(self.sample, self._shapes, strict=True)]
        return sum(size for own, size in sizes if own == "sentence") / max(1, sum(size for _, size in sizes))

    @property
    def is_prose(self) -> bool:
        return self.prose >= 0.5

    @property
    def is_phrases(self) -> bool:
        """Whether it is terse rules without full stops. A stat such as "until the end of the turn" recurs."""
        if self.is_nested or len(self.records) < ENOUGH or self.fill < 0.7 or self.uniqueness < 0.7:
            return False
        small_words = sum(word[0].islower() for value in self.sample for word in words_of(value))
        return small_words >= 3.5 * len(self.sample) and self.has_words and not self.name_has("name", "title")

    @property
    def has_words(self) -> bool:
        return self.share("sentence", "words") >= 0.5

    @cached_property
    def bulk(self) -> float:
        """Characters for each record of the table."""
        return self.fill * sum(map(len, self.sample)) / max(1, len(self.sample))

    @cached_property
    def closed(self) -> float:
        """The share of its values that end as a sentence does."""
        return sum(map(ends_as_sentence, self.sample)) / max(1, len(self.sample))

    @cached_property
    def asks(self) -> bool:
        return sum(value.rstrip(' *_"”)</p>').endswith(("?", "？")) for value in self.sample) * 2 > len(self.sample)

    @cached_property
    def repetition(self) -> float:
        """The share of its word pairs that other values have too. Rules use the same phrases, and stories don't."""
        texts = [set(pairwise(words(value[:600]))) for value in set(self.sample)]
        counts = Counter(pair for pairs in texts for pair in pairs)
        return sum(count for count in counts.values() if count > 1) / max(1, counts.total())

    @cached_property
    def may_name(self) -> bool:
        """Whether its values could be names. A few cards are called "7" or "Ship to Shore!"."""
        is_short = sum(len(value) <= _LONGEST_NAME and "\n" not in value for value in self.sample) >= 0.9 * len(
            self.sample
        )
        return not self.is_nested and is_short and self.share("words") >= 0.6

    @property
    def is_stat(self) -> bool:
        """Whether it holds what cards are compared by: numbers, or a few values that recur."""
        if self.is_nested or self.share("address", "id", "date", "sentence") >= 0.5:
            return False
        if self.is_counter or self.is_named("code", "card code", "number", "page", "date", "source", "verified"):
            return False
        if len(self.records) < ENOUGH:
            return not (self.has_several or self.is_named("name", "title", "card", "section"))
        return len(self.counts) > 1 and (self.share("number") >= 0.8 or self.uniqueness <= 0.5)

    @property
    def is_counter(self) -> bool:
        """Whether it only numbers the records."""
        return len(self.records) >= ENOUGH and self.uniqueness == 1 and all(map(str.isdecimal, self.sample))

    def is_named(self, *suggestions: str) -> bool:
        return field_names.suggestion(self.name) in suggestions

    def name_has(self, *suggestions: str) -> bool:
        """Whether its name, or any word of it, suggests one of these."""
        return self.is_named(*suggestions) or not field_names.partial_suggestions(self.name).isdisjoint(suggestions)

    def hint(self, *suggestions: str) -> float:
        return 1 if self.is_named(*suggestions) else 0.4 if self.name_has(*suggestions) else 0

    def is_copy_of(self, other: "Column") -> bool:
        records = spread(self.records, 40)
        same = sum(says_the_same(record.strings(self.name), record.strings(other.name)) for record in records)
        return same >= 0.8 * len(records)


def columns_of(table: Table) -> list[Column]:
    filling: dict[str, list[Record]] = defaultdict(list, {name: [] for name in table.header})
    for record in table.records:
        for name in (*record.values, *record.nested):
            filling[name].append(record)
    columns = [Column(name, records, len(table.records)) for name, records in filling.items() if records]
    check_count(len(columns), MOST_COLUMNS, "columns")
    return columns


def spread(items: Sequence[T], most: int = SAMPLE_SIZE) -> list[T]:
    """Some from each part, since a list is often sorted."""
    if len(items) <= most:
        return list(items)
    return [items[at * len(items) // most] for at in range(most)]


def says_the_same(one: Sequence[str], other: Sequence[str]) -> bool:
    """A copy of a sentence may spell out its symbols, or lack its markup."""
    first, second = (" ".join(words(without_markup(" ".join(own)))) for own in (one, other))
    if first.replace(" ", "") == second.replace(" ", ""):
        return bool(first)
    has_same_numbers = _NUMBER.findall(first) == _NUMBER.findall(second)
    # In a short text one letter may be a real difference, unless one copy has symbols and the other spells them out.
    spells_out_symbols = any(map(_SYMBOL.search, one)) != any(map(_SYMBOL.search, other))
    may_differ = first.count(" ") > 3 or spells_out_symbols
    return may_differ and has_same_numbers and fuzz.ratio(first[:2000], second[:2000]) >= _SAME_SENTENCE
