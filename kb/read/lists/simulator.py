"""A ban list as simulators keep it: on each line a card's code, the copies allowed, and its name as a comment."""

import re

from kb.model.lists import FieldRole
from kb.read.lists.records import Record, Table

_ROW = re.compile(r"(?P<code>[\w-]*\d[\w-]*)[ \t]+(?P<copies>-?\d)[ \t]*(?:(?:--|#|//|;)[ \t]*(?P<name>.*))?")
_ASIDES = ("#", "--", "//", "$", "!")
_DATE = re.compile(r"(?:19|20)\d\d[-./]\d\d?(?:[-./]\d\d?)?")
_ROLES: dict[str, FieldRole] = {
    "list": "section", "date": "date", "format": "format", "name": "card", "code": "card", "copies": "copies",
}  # fmt: skip
_FEWEST, _LOOKED_AT = 3, 20_000  # rows, and characters


def is_simulator_list(text: str) -> bool:
    """A deck is written much the same way, but has no card of which it allows none."""
    lines = [line for line in map(str.strip, text[:_LOOKED_AT].splitlines()) if line and not line.startswith(_ASIDES)]
    rows = list(filter(None, map(_ROW.fullmatch, lines)))
    return len(rows) >= max(_FEWEST, 0.9 * len(lines)) and any(int(row["copies"]) <= 0 for row in rows)


def simulator_tables(text: str) -> list[Table]:
    """A line such as "!2026.4 Open" begins a list, and gives its date and format."""
    records: list[Record] = []
    heading: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith("!"):
            name, date = line[1:].strip(), _DATE.search(line)
            heading = {"list": name, "date": date[0] if date else "", "format": _DATE.sub("", name).strip(" -()[]")}
        elif row := _ROW.fullmatch(line):
            said = heading | row.groupdict()
            records.append(Record({name: (value,) for name, value in said.items() if value}, {}, number, number))
    return [Table(records, roles=_ROLES)]
