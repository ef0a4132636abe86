"""Undo the layout that people give a sheet: heading rows, continued answers, and blanks that mean "as above".

A row that only heads the rows below it is called a band.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from kb.read.lists.records import Record
from kb.read.lists.roles import Roles

_LONGEST_BAND = 60  # characters
_NAMING = ("card", "section", "name")


def records_with_bands(roles: Roles) -> Iterator[tuple[tuple[str, ...], Record]]:
    """Each record, with the band above it if there is one. A row that only continues a text joins the row before."""
    if not roles.table.header:
        yield from (((), record) for record in roles.table.records)
        return
    rows: list[tuple[tuple[str, ...], Record]] = []
    band: tuple[str, ...] = ()
    for written, record in zip(roles.table.records, _filled_down(roles), strict=True):
        if _is_band(written, roles):
            band = next(iter(written.values.values()))
        elif rows and list(written.values) == roles.fields("answer", "text")[:1] and roles.fields("question", "name"):
            ((answer, rest),) = written.values.items()
            above, before = rows[-1]
            values = before.values | {answer: before.values.get(answer, ()) + rest}
            rows[-1] = above, replace(before, values=values, end_line=written.end_line)
        else:
            rows.append((band, record))
    yield from rows


def _is_band(record: Record, roles: Roles) -> bool:
    """Whether a row is a heading: it has only a few words, in its first column."""
    first, *others = [name for name in roles.table.header if name in roles.column]
    if not others or list(record.values) != [first]:
        return False
    text, role = record.values[first][0], roles.given[first]
    if len(text) > _LONGEST_BAND or text.endswith((".", "?", "!")):
        return False
    return text.isupper() if role in _NAMING else role not in ("ruling", "erratum", "answer", "text", "new wording")


def _filled_down(roles: Roles) -> Iterator[Record]:
    """Fill each blank section or card from the row above, unless its column ever repeats a value in the next row."""
    records = roles.table.records
    sections = roles.fields("section")
    # Sections come first, because a new section ends the subject above it.
    naming = [*sections, *roles.fields("card")[:1]] if roles.kind == "rulings" and not roles.fields("card")[2:] else []
    carried: dict[str, tuple[str, ...]] = {
        name: ()
        for name in naming
        if not any(
            name in above.values and above.values[name] == below.values.get(name) for above, below in pairwise(records)
        )
    }
    above = Record()
    for record in records:
        shown = dict(record.values)
        has_changed = any(
            record.values.get(name) not in (None, above.values.get(name)) for name in sections if name not in carried
        )
        has_card = any(name in record.values for name in roles.fields("card"))
        for name in carried:
            is_ended = name not in sections and (has_changed or has_card)
            value = record.values.get(name) or (() if is_ended else carried[name])
            has_changed = has_changed or value != carried[name]
            carried[name] = () if _is_band(record, roles) else value
            shown |= {name: value} if value else {}
        above = record
        yield record if shown == record.values else replace(record, values=shown)
