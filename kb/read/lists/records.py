"""Tables of records, which every file format of lists is read into."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from kb.model.kinds import CARD
from kb.model.lists import FieldRole

# The fields that a map's keys and values become, as in {"Ferry": "It docks once."}.
KEY, KEY_CODE, VALUE = "(key)", "(key code)", "(value)"


@dataclass(slots=True, eq=False)
class Record:
    """One card, ruling or row. It has only its filled fields, and each has either values or nested records."""

    values: dict[str, tuple[str, ...]] = field(default_factory=dict)
    nested: dict[str, list["Record"]] = field(default_factory=dict)
    line: int = 0  # if the file format has lines
    end_line: int = 0

    def strings(self, name: str) -> tuple[str, ...]:
        """A field's values, or all the values of its nested records."""
        if name in self.nested:
            return tuple(value for record in self.nested[name] for value in record.all_strings())
        return self.values.get(name, ())

    def all_strings(self) -> Iterator[str]:
        """All values, sorted by field name, so that saving the fields in another order changes nothing."""
        for name in sorted({*self.values, *self.nested}):
            yield from self.strings(name)


@dataclass(frozen=True)
class Table:
    records: Sequence[Record]
    name: str = ""  # of its sheet, or of the field that holds it
    header: Sequence[str] = ()  # the names of the columns, only if it came from a grid, which people lay out by hand
    above: Sequence[Record] = ()  # the rows over a grid's header: its title and preface
    roles: Mapping[str, FieldRole] = field(default_factory=dict)  # the roles that its file format fixes
    subject_kind: str = CARD
