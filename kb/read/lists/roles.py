"""How one table is read: what it is a list of, and the role of each field."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kb.model.lists import FieldRole, ListKind
from kb.read.lists.columns import Column
from kb.read.lists.days import day_reader
from kb.read.lists.field_names import label, stem
from kb.read.lists.records import VALUE, Table
from kb.read.lists.spelling import capitalised_spellings
from kb.text.normalise import natural_order

DATES: tuple[FieldRole, ...] = ("date", "day-first date", "month-first date")
# The reasons for leaving a field out, as the report shows them.
ADDRESS, AN_ID, CONSTANT = "an address", "an id", "a constant"
CHOSEN, DESCRIBES_LIST, UNREAD = "by choice", "it describes the list", "its list has no text and no stats"


@dataclass(eq=False)
class Roles:
    table: Table
    path: str
    columns: Sequence[Column]
    title: str = ""  # the document's title, which may be the only sign that a list of names is a ban list
    is_under_status: bool = False  # the records are nested in a field such as "banned"
    kind: ListKind = "unread"
    # The rest are keyed by a field's name.
    given: dict[str, FieldRole] = field(default_factory=dict)  # its role
    reasons: dict[str, str] = field(default_factory=dict)  # why it is left out
    originals: dict[str, str] = field(default_factory=dict)  # the field that it is a copy of
    inner: dict[str, "Roles"] = field(default_factory=dict)  # how its nested records are read
    chosen: set[str] = field(default_factory=set)  # the fields whose role a volunteer chose

    @cached_property
    def column(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def days(self) -> dict[str, Callable[[str], str | None]]:
        """For each date field, the function that reads its values."""
        return {name: day_reader(self.column[name], self.given[name]) for name in self.fields(*DATES)}

    @cached_property
    def _by_role(self) -> dict[tuple[FieldRole, ...], list[str]]:
        return {}

    def fields(self, *roles: FieldRole) -> list[str]:
        """The names of the fields with these roles, the surest first. It is cached, so call it only after guessing."""
        if roles not in self._by_role:
            self._by_role[roles] = [name for name, role in self.given.items() if role in roles]
        return self._by_role[roles]

    def label(self, name: str) -> str:
        """A field's name for readers. If a card's name is "front.title", then "front.cost" is just "Cost"."""
        outer = "".join(self.fields("name")[:1]).rpartition(".")[0]
        return label(name.removeprefix(f"{outer}.") if outer else name)

    @cached_property
    def texts(self) -> list[tuple[str, list[str]]]:
        """The fields of a card's text by label. "Text 1" and "Text 2" are one, and the main text has no label."""
        names = [column.name for column in self.columns if self.given[column.name] == "text"]
        groups: dict[str, list[str]] = defaultdict(list)
        for name in names:
            groups[stem(name)].append(name)
        fills = {key: max(self.column[name].fill for name in group) for key, group in groups.items()}
        plain = [stem(name) for name in self.fields("text") if not self.column[name].is_nested]
        is_named = bool(plain) and self.column[groups[plain[0]][0]].is_named("text", "card text")
        has_rival = any(fills[other] > 0.7 * fills[plain[0]] for other in plain if other != plain[0])
        main = plain[0] if plain and (is_named or not has_rival) else VALUE
        ordered = sorted(groups, key=lambda key: (key != main, self.column[groups[key][0]].is_nested))
        return [
            ("" if key in (main, VALUE) else self.label(key), sorted(groups[key], key=natural_order)) for key in ordered
        ]

    @cached_property
    def spellings(self) -> dict[str, str]:
        def values(role: FieldRole) -> list[str]:
            return [
                value for name in self.fields(role) for record in self.table.records for value in record.strings(name)
            ]

        return capitalised_spellings(values("name"), values("text"))

    def path_of(self, name: str) -> str:
        return f"{self.path}/{name}" if self.path else name

    def remaining(self) -> list[Column]:
        """The columns that have no role yet."""
        return [column for column in self.columns if column.name not in self.given]

    def give(self, role: FieldRole, columns: Iterable[Column | None], reason: str = "") -> None:
        """Give the role to each of these columns that has none yet."""
        for column in list(filter(None, columns)):
            if self.given.setdefault(column.name, role) == "leave out":
                self.reasons.setdefault(column.name, reason)

    def give_one(self, role: FieldRole, column: Column | None) -> None:
        """Give the role to this column, unless another already has it."""
        if role not in self.given.values():
            self.give(role, [column])
