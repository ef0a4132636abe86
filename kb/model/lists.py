"""How a list of cards or rulings was read: the role of each of its fields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from kb.errors import KbError

FieldRole = Literal[
    "name", "other name", "type", "code", "text", "field", "skills", "members",
    "card", "section", "question", "answer", "ruling", "erratum", "old wording", "new wording",
    "date", "day-first date", "month-first date", "number", "page", "source", "verified",
    "banned", "restricted", "status", "copies", "together", "format", "in force", "last date", "new value",
    "list", "leave out",
]  # fmt: skip
# "parts" are the abilities and attacks inside cards. "headings" only hold other lists. "bans" may also be changes.
ListKind = Literal["cards", "rulings", "groups", "bans", "parts", "headings", "unread"]
Choices = Mapping[str, FieldRole]  # by a field's path
_LONGEST_SAMPLE = 40  # characters


@dataclass(frozen=True, slots=True)
class FieldReport:
    path: str  # its name, after those of the lists that it is in: "cards/attacks/name"
    name: str
    role: FieldRole
    reason: str = ""  # why it is left out
    is_chosen: bool = False  # a volunteer gave it this role
    samples: tuple[str, ...] = ()  # its values in the list's sample records

    @property
    def outcome(self) -> str:
        return f"left out: {self.reason}" if self.role == "leave out" else self.role


@dataclass(frozen=True, slots=True)
class ListReport:
    path: str
    kind: ListKind
    records: int
    fields: tuple[FieldReport, ...]
    sample_lines: tuple[int, ...] = ()  # where the entry of each sample record is, or 0


class UnreadListError(KbError):
    """The roles of a list's fields could not be worked out. A volunteer can choose them."""

    lists: Sequence[ListReport] = ()


def chosen_in(lists: Sequence[ListReport]) -> dict[str, FieldRole]:
    """The roles that a volunteer chose, by each field's path."""
    return {field.path: field.role for report in lists for field in report.fields if field.is_chosen}


def example(field: FieldReport) -> str:
    """One of the field's values, short enough for the end of a line."""
    value = " ".join(next(filter(None, field.samples), "").split())
    return value if len(value) <= _LONGEST_SAMPLE else f"{value[:_LONGEST_SAMPLE].rstrip()}…"
