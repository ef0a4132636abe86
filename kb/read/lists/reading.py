"""Turn all of a file's tables into blocks, with a report of what became of each field."""

import re
from collections.abc import Iterator, Sequence

from kb.model import Block, Doubt, Reference
from kb.model.lists import Choices, ListReport
from kb.read.lists import cards, cells, report
from kb.read.lists.bans import ban_entries
from kb.read.lists.blocks import RecordEntry, list_blocks
from kb.read.lists.field_names import is_container, is_errata, label, suggestion
from kb.read.lists.fields import Field, codes_in, names_in, readable
from kb.read.lists.guessing import roles_of
from kb.read.lists.layout import records_with_bands
from kb.read.lists.records import KEY, VALUE, Record, Table
from kb.read.lists.roles import Roles
from kb.read.lists.rulings import RulingContext, context_of, dated, ruling_entries

_TOTAL = re.compile(r"(?:grand |sub-?)?totals?:?|sum:?", re.IGNORECASE)


def read_tables(
    tables: Sequence[Table], choices: Choices, title: str = ""
) -> tuple[list[Block], tuple[ListReport, ...], tuple[Doubt, ...]]:
    paths = [table.name or str(at) if tables[1:] else "" for at, table in enumerate(tables, 1)]
    readings = [roles_of(table, path, choices, title) for table, path in zip(tables, paths, strict=True)]
    read = [roles for roles in readings if roles.kind != "unread"]
    own_title, preface = _front_matter(read)
    entries = (entry for roles in read for entry in _outermost_entries(roles, is_one_of_several=len(read) > 1))
    blocks, lines = list_blocks(entries, own_title, preface)
    every = [inner for roles in readings for inner in report.with_nested(roles)]
    blocks += report.left_out_blocks(readings, every, lines)
    return (
        blocks,
        tuple(report.list_report(roles, lines) for roles in every),
        tuple(report.doubts(every, lines, choices)),
    )


def _front_matter(read: Sequence[Roles]) -> tuple[str, list[Record]]:
    """The file's title and preface: the rows above its header, or the fields of the object around its rulings."""
    above = [record for roles in read for record in roles.table.above]
    if len(read) != 1:
        return "", above
    if above:
        return cells.one_line(above[0].values[VALUE][0]), above[1:]
    if not _is_wrapper(read[0]):
        return "", []
    fields = {name: ", ".join(values) for name, values in read[0].table.records[0].values.items() if name != KEY}
    title = fields.pop(next((name for name in fields if name.lower() in ("title", "titre", "titel")), ""), "")
    has_cards = any(roles.kind == "cards" for roles in report.with_nested(read[0]))
    notes = tuple(f"{name}: {text}" for name, text in fields.items() if name not in read[0].chosen)
    return cells.one_line(title), [] if has_cards or not notes else [Record({VALUE: notes})]


def _is_wrapper(roles: Roles) -> bool:
    """Whether the table is one object around the file's lists, and not one card with its rulings."""
    names = [name for name in roles.fields("card") if name == KEY or suggestion(name) in ("name", "card")]
    is_card = bool(names) and not roles.fields("list")
    return roles.kind == "headings" and len(roles.table.records) == 1 and not is_card


def _outermost_entries(roles: Roles, is_one_of_several: bool) -> Iterator[RecordEntry]:
    """A top-level table's entries. If a sheet's name tells sheets apart, it is a heading, or its cards' type."""
    name = roles.table.name
    uses_name = bool(name) and (is_errata(name) or (is_one_of_several and not is_container(name)))
    if _is_wrapper(roles):
        record = roles.table.records[0]
        return _inner_entries(record, roles, RulingContext(record.values.get(KEY, ())), [])
    return _entries(roles, RulingContext((name,) if uses_name else ()), [("Type", name)] if uses_name else [])


def _entries(
    roles: Roles, outer: RulingContext, inherited: list[Field], records: Sequence[Record] = ()
) -> Iterator[RecordEntry]:
    """The entries of these records, or else of the whole table. Its cards also get the `inherited` fields."""
    if roles.kind == "bans":
        yield from ban_entries(roles)
        return
    for band, record in [((), record) for record in records] or records_with_bands(roles):
        band = tuple(map(cells.one_line, band))
        if roles.kind in ("cards", "groups"):
            yield from _card_entries(record, roles, [*inherited, *(("Section", text) for text in band)])
            continue
        context = context_of(record, roles, outer.under(*band))
        if roles.kind == "rulings":
            yield from ruling_entries(record, roles, context)
        if record.nested:
            names = [
                cells.one_line(value) for name in roles.fields("section", "card")[:1] for value in record.strings(name)
            ]
            outside = [(_singular(roles), name) for name in names if len(roles.table.records) > 1]
            yield from _inner_entries(record, roles, context, [*inherited, *outside])


def _card_entries(record: Record, roles: Roles, inherited: list[Field]) -> Iterator[RecordEntry]:
    """The entry of a card or group, and those of any rulings in its record."""
    name = readable(next(iter(names_in(record, roles)), "")) or cards.name_for_nameless(record, roles)
    if not name or (_TOTAL.fullmatch(name) and not any(map(record.strings, roles.fields("text", "type")))):
        return
    if roles.kind == "groups":
        blocks = cards.group_blocks(record, roles)
    else:
        blocks = cards.card_blocks(record, roles, name, inherited)
    if blocks:
        yield RecordEntry((name,), blocks, record)
    if roles.fields("ruling", "erratum", "list"):
        context = dated(RulingContext(about=(Reference(name, "".join(codes_in(record, roles)[:1])),)), record, roles)
        yield from ruling_entries(record, roles, context)
        yield from _inner_entries(record, roles, context, [*inherited, (_singular(roles), name)])


def _inner_entries(
    record: Record, roles: Roles, context: RulingContext, inherited: list[Field]
) -> Iterator[RecordEntry]:
    lists = [name for name in roles.fields("list", "ruling", "erratum") if name in roles.inner]
    for name in (name for name in lists if name in record.nested and roles.inner[name].kind != "unread"):
        own_name = name.rpartition(".")[2]
        if roles.given[name] == "erratum":
            inner = context.under("Errata")
        else:
            is_heading = not context.about and not is_container(own_name) and not roles.column[name].name_has("ruling")
            inner = context.under(own_name) if is_heading else context
        is_type = len(roles.fields("list")) > 1 and not is_container(own_name)
        fields = [*inherited, ("Type", label(own_name))] if is_type else inherited
        yield from _entries(roles.inner[name], inner, fields, record.nested[name])


def _singular(roles: Roles) -> str:
    """What one of the table's records is called, such as "Set"."""
    name = roles.table.name.rpartition(".")[2]
    return label(name.removesuffix("s")) if name and not is_container(name) else "Group"
