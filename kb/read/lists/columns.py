"""Measure one field across all the records of a table. The guesses of its role rest on these measures."""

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
SAMPLE_SIZE = 300  # values. The slow measures use only a sample, so that a long list stays quick
FEWEST_RECORDS = 10  # with fewer, it is chance whether values repeat
_LONGEST_NAME = 100  # characters
_SAME_SENTENCE = 90  # the least likeness, out of 100
_NUMBER = re.compile(r"\d+")
_SYMBOL = re.compile(r"\[[\w-]+\]|\{[^{}\s]+\}")


@dataclass(eq=False)
class Column:
    name: str
    records: list[Record]  # those that have a value in this field
    size: int  # the number of records in the whole table

    @property
    def fill(self) -> float:
        """The share of the table's records that have this field."""
        return len(self.records) / self.size

    @property
    def is_nested(self) -> bool:
        return self.name in self.records[0].nested

    @cached_property
    def table(self) -> Table:
        """The records nested in this field, as one table."""
        return Table([inner for record in self.records for inner in record.nested.get(self.name, ())], self.name)

    @cached_property
    def columns(self) -> list["Column"]:
        return columns_of(self.table)

    @cached_property
    def sample(self) -> list[str]:
        return sample_of([value for record in sample_of(self.records) for value in record.strings(self.name)])

    @cached_property
    def counts(self) -> Counter[tuple[str, ...]]:
        return Counter(record.strings(self.name) for record in self.records)

    @property
    def uniqueness(self) -> float:
        """Distinct values for each record that has the field: 1 if no value repeats."""
        return len(self.counts) / len(self.records)

    @cached_property
    def is_multivalued(self) -> bool:
        """Whether any record has several values in this field."""
        return self.is_nested or any(len(values) > 1 for values in self.counts)

    @cached_property
    def _shapes(self) -> list[Shape]:
        return list(map(shape, self.sample))

    def share(self, *shapes: Shape) -> float:
        """The share of the values that have one of these shapes."""
        return sum(map(self._shapes.count, shapes)) / max(1, len(self.sample))

    @cached_property
    def prose_share(self) -> float:
        """The share of the words that are in sentences. Words are counted, since many a card's text is one keyword."""
        if self.is_nested:
            return max((column.prose_share for column in self.columns), default=0)
        sizes = [(kind, len(words_of(value))) for value, kind in zip(self.sample, self._shapes, strict=True)]
        return sum(size for kind, size in sizes if kind == "sentence") / max(1, sum(size for _, size in sizes))

    @property
    def is_prose(self) -> bool:
        return self.prose_share >= 0.5

    @property
    def is_phrases(self) -> bool:
        """Whether the values are terse rules without full stops. A stat such as "until end of turn" would recur."""
        if self.is_nested or len(self.records) < FEWEST_RECORDS or self.fill < 0.7 or self.uniqueness < 0.7:
            return False
        small_words = sum(word[0].islower() for value in self.sample for word in words_of(value))
        return small_words >= 3.5 * len(self.sample) and self.has_words and not self.name_has("name", "title")

    @property
    def has_words(self) -> bool:
        return self.share("sentence", "words") >= 0.5

    @cached_property
    def text_per_record(self) -> float:
        """The mean number of characters, over all the records of the table."""
        return self.fill * sum(map(len, self.sample)) / max(1, len(self.sample))

    @cached_property
    def full_stop_share(self) -> float:
        """The share of the values that end as a sentence does."""
        return sum(map(ends_as_sentence, self.sample)) / max(1, len(self.sample))

    @cached_property
    def has_questions(self) -> bool:
        """Whether most values end in a question mark."""
        return sum(value.rstrip(' *_"”)</p>').endswith(("?", "？")) for value in self.sample) * 2 > len(self.sample)

    @cached_property
    def repetition(self) -> float:
        """The share of word pairs that are in several values. Rules repeat their phrases, and flavour text doesn't."""
        texts = [set(pairwise(words(value[:600]))) for value in set(self.sample)]
        counts = Counter(pair for pairs in texts for pair in pairs)
        return sum(count for count in counts.values() if count > 1) / max(1, counts.total())

    @cached_property
    def looks_like_names(self) -> bool:
        """Whether most values are a few words. Not all need be: some cards are called "7" or "Ship to Shore!"."""
        short = sum(len(value) <= _LONGEST_NAME and "\n" not in value for value in self.sample)
        return not self.is_nested and short >= 0.9 * len(self.sample) and self.share("words") >= 0.6

    @property
    def is_stat(self) -> bool:
        """Whether the field is a stat that cards are compared by: numbers, or a few values that recur."""
        if self.is_nested or self.share("address", "id", "date", "sentence") >= 0.5:
            return False
        if self.is_counter or self.is_named("code", "card code", "number", "page", "date", "source", "verified"):
            return False
        if len(self.records) < FEWEST_RECORDS:
            return not (self.is_multivalued or self.is_named("name", "title", "card", "section"))
        return len(self.counts) > 1 and (self.share("number") >= 0.8 or self.uniqueness <= 0.5)

    @property
    def is_counter(self) -> bool:
        """Whether the field only numbers the records."""
        return len(self.records) >= FEWEST_RECORDS and self.uniqueness == 1 and all(map(str.isdecimal, self.sample))

    def is_named(self, *suggestions: str) -> bool:
        """Whether the field's whole name suggests one of these keys of `field_names.yml`."""
        return field_names.suggestion(self.name) in suggestions

    def name_has(self, *suggestions: str) -> bool:
        """Whether the field's name, or any word of it, suggests one of these keys."""
        return self.is_named(*suggestions) or not field_names.partial_suggestions(self.name).isdisjoint(suggestions)

    def name_score(self, *suggestions: str) -> float:
        """How strongly the field's name suggests one of these keys, from 0 to 1."""
        if self.is_named(*suggestions):
            return 1
        return 0.4 if self.name_has(*suggestions) else 0

    def is_copy_of(self, other: "Column") -> bool:
        records = sample_of(self.records, 40)
        same = sum(says_the_same(record.strings(self.name), record.strings(other.name)) for record in records)
        return same >= 0.8 * len(records)


def columns_of(table: Table) -> list[Column]:
    by_field: dict[str, list[Record]] = defaultdict(list, {name: [] for name in table.header})
    for record in table.records:
        for name in (*record.values, *record.nested):
            by_field[name].append(record)
    columns = [Column(name, records, len(table.records)) for name, records in by_field.items() if records]
    check_count(len(columns), MOST_COLUMNS, "columns")
    return columns


def sample_of(items: Sequence[T], most: int = SAMPLE_SIZE) -> list[T]:
    """Items at even steps through the whole list, since a list is often sorted."""
    if len(items) <= most:
        return list(items)
    return [items[at * len(items) // most] for at in range(most)]


def says_the_same(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two fields' values are the same text. A copy may spell out its symbols, or lack its markup."""
    first, second = (" ".join(words(without_markup(" ".join(values)))) for values in (one, other))
    if first.replace(" ", "") == second.replace(" ", ""):
        return bool(first)
    has_same_numbers = _NUMBER.findall(first) == _NUMBER.findall(second)
    # In a short text one letter may be a real difference, unless one copy has symbols and the other spells them out.
    spells_out_symbols = any(map(_SYMBOL.search, one)) != any(map(_SYMBOL.search, other))
    may_differ = first.count(" ") > 3 or spells_out_symbols
    return may_differ and has_same_numbers and fuzz.ratio(first[:2000], second[:2000]) >= _SAME_SENTENCE
