"""Read a text file: as a simulator's ban list if it is one, and otherwise as Markdown.

Each line of such a list has a card's code, the number of copies allowed, and the card's name as a comment.
"""

import re

from kb.model.lists import FieldRole
from kb.read.contents import Contents
from kb.read.limits import MOST_TEXT, decode_within
from kb.read.lists.records import Record, Table
from kb.read.markdown import read_markdown

_ROW = re.compile(
    r"""(?P<code>[\w-]*\d[\w-]*) [ \t]+
        (?P<copies>-?\d) [ \t]*
        (?: (?:--|\#|//|;) [ \t]* (?P<name>.*) )?""",
    re.VERBOSE,
)
_COMMENT_MARKS = ("#", "--", "//", "$", "!")
_DATE = re.compile(r"(?:19|20)\d\d[-./]\d\d?(?:[-./]\d\d?)?")
_ROLES: dict[str, FieldRole] = {
    "list": "section", "date": "date", "format": "format", "name": "card", "code": "card", "copies": "copies",
}  # fmt: skip
_FEWEST_ROWS = 3
_SAMPLE_LENGTH = 20_000  # characters


def load(content: bytes) -> Contents:
    text = decode_within(content, MOST_TEXT)
    if _is_simulator_list(text):
        return Contents([], _simulator_tables(text))
    return Contents(read_markdown(text))


def _is_simulator_list(text: str) -> bool:
    """A deck list looks much the same, but never has a card with zero copies."""
    stripped = map(str.strip, text[:_SAMPLE_LENGTH].splitlines())
    lines = [line for line in stripped if line and not line.startswith(_COMMENT_MARKS)]
    rows = list(filter(None, map(_ROW.fullmatch, lines)))
    return len(rows) >= max(_FEWEST_ROWS, 0.9 * len(lines)) and any(int(row["copies"]) <= 0 for row in rows)


def _simulator_tables(text: str) -> list[Table]:
    """One record for each card. A line such as "!2026.4 Open" begins a list, and gives its date and format."""
    records: list[Record] = []
    heading: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith("!"):
            name, date = line[1:].strip(), _DATE.search(line)
            heading = {"list": name, "date": date[0] if date else "", "format": _DATE.sub("", name).strip(" -()[]")}
        elif row := _ROW.fullmatch(line):
            fields = heading | row.groupdict()
            records.append(Record({name: (value,) for name, value in fields.items() if value}, {}, number, number))
    return [Table(records, roles=_ROLES)]
