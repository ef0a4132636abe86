"""Nested values, from JSON, YAML or XML, to tables of records.

All the values that stand at one place in the file are judged together. Keys that recur among them are the names of
fields. Keys that don't are data, such as the names of cards.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from kb.model import Reference
from kb.read.limits import check_nesting
from kb.read.lists.field_names import is_container, suggestion
from kb.read.lists.grids import SheetRow, find_start, grid_tables
from kb.read.lists.records import KEY, KEY_CODE, VALUE, Record, Table

# An object is a tuple of its members, since a dict would drop all but the last of a repeated key.
Object: TypeAlias = tuple[tuple[str, "Value"], ...]
Value: TypeAlias = "str | bool | list[Value] | Object | None"

_MOST_FIELDS = 150  # one object with more keys is a map, whatever they are
_MOST_TABLES = 20


def tree_tables(documents: Sequence[Value]) -> list[Table]:
    """`documents` are the file's outermost values: one, or one for each line of JSON Lines."""
    tables, members = [], []
    for document in documents:
        _check_depth(document, 0)
        if rows := _rows(document):
            tables += grid_tables(rows)
        else:
            members += _members(document)
    return [*(Table([r for own in _records(alike) for r in own]) for alike in _by_keys(members)), *tables]


def _check_depth(value: Value, depth: int) -> None:
    check_nesting(depth)
    for inner in value if isinstance(value, list) else (v for _, v in value) if isinstance(value, tuple) else ():
        if isinstance(inner, list | tuple):
            _check_depth(inner, depth + 1)


def _by_keys(members: list[Value]) -> list[list[Value]]:
    """A folder or a file of JSON Lines may mix cards, rulings and sets."""
    if _are_maps([member for member in members if isinstance(member, tuple)]):
        return [members]
    tables: list[tuple[set[str], list[Value]]] = []
    for member in members:
        keys = {key for key, _ in member} if isinstance(member, tuple) else {VALUE}
        alike = (table for table in tables if len(keys & table[0]) * 2 >= min(len(keys), len(table[0])))
        table = next(alike, tables[-1] if len(tables) == _MOST_TABLES else None)
        if table is None:
            tables.append(table := (keys, []))
        table[1].append(member)
    return [own for _, own in tables]


def _rows(value: Value) -> list[SheetRow]:
    """Its rows, if it is a list of lists of plain values."""
    if not (isinstance(value, list) and all(isinstance(row, list) and all(map(_is_plain, row)) for row in value)):
        return []
    rows = (SheetRow([_text(cell) for cell in row]) for row in value if isinstance(row, list))
    return [row for row in rows if row.filled]


def _is_plain(value: Value) -> bool:
    return not isinstance(value, list | tuple)


def _text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else value.strip() if isinstance(value, str) else ""


def _members(value: Value) -> list[Value]:
    """What a list has, or else the value itself. A row of a table becomes an object with numbered keys."""
    if not isinstance(value, list):
        return [] if value in (None, "", ()) else [value]
    if rows := _rows(value):
        return [tuple((f"Column {at}", cell) for at, cell in enumerate(row.cells, 1)) for row in rows]
    return [member for inner in value for member in _members(inner)]


def _records(members: Sequence[Value]) -> list[list[Record]]:
    """For each member: one record, or one for each key of a map."""
    are_maps = _are_maps([member for member in members if isinstance(member, tuple)])
    objects: list[list[Object]] = []
    for member in members:
        if not isinstance(member, tuple):
            objects.append([((VALUE, member),)])
        else:
            objects.append([_keyed(*pair) for pair in member] if are_maps else [member])
    filling = [[(Record(), own) for own in group] for group in objects]
    _fill([pair for group in filling for pair in group], "")
    return [[record for record, _ in group] for group in filling]


def _keyed(key: str, value: Value) -> Object:
    both = Reference.parsed(key)
    return (KEY_CODE, both.code), (KEY, both.name), (VALUE, value)


def _fill(pairs: Sequence[tuple[Record, Object]], prefix: str) -> None:
    """Put each object's members into its record."""
    by_key: dict[str, list[tuple[Record, Value]]] = defaultdict(list)
    for record, members in pairs:
        for key, value in members:
            if value not in (None, "", (), []) and not key.startswith("@"):  # JSON-LD's own
                by_key[key].append((record, value))
    for key, found in by_key.items():
        name = prefix.removesuffix(".") if key == VALUE and prefix else prefix + key
        objects = [(record, value) for record, value in found if isinstance(value, tuple)]
        if (
            objects
            and not any(isinstance(value, list) for _, value in found)
            and not _are_maps([v for _, v in objects])
        ):
            # An object that a record has only one of is more of its fields, as in "stats": {"speed": 3}.
            _set_values(name, [(record, [value]) for record, value in found if _is_plain(value)])
            _fill(objects, prefix if key == VALUE else f"{name}.")
        elif len(found) == 1 and (rows := _rows(found[0][1])) and find_start(rows) == (0, True):
            found[0][0].nested[name] = [record for table in grid_tables(rows) for record in table.records]
        else:
            _set_members(name, [(record, _members(value)) for record, value in found])


def _set_members(name: str, found: Sequence[tuple[Record, list[Value]]]) -> None:
    members = [member for _, own in found for member in own]
    if all(map(_is_plain, members)):
        _set_values(name, found)
    elif keys := _name_and_value_keys(found):
        _fill([(record, tuple(_named_values(own, *keys))) for record, own in found], "")
    else:
        nested = iter(_records(members))
        for record, own in found:
            if inner := [r for _ in own for r in next(nested) if r.values or r.nested]:
                record.nested.setdefault(name, []).extend(inner)


def _set_values(name: str, found: Sequence[tuple[Record, list[Value]]]) -> None:
    for record, values in found:
        if texts := tuple(filter(None, map(_text, values))):
            record.values[name] = record.values.get(name, ()) + texts


def _name_and_value_keys(found: Sequence[tuple[Record, list[Value]]]) -> tuple[str, str] | None:
    """Their two keys, if these only name a field and give its value: <property name="Cost" value="3"/>."""
    members = [member for _, own in found for member in own]
    objects = [member for member in members if isinstance(member, tuple)]
    keys = list(dict.fromkeys(key for member in objects for key, _ in member))
    if len(keys) != 2 or len(objects) < len(members) or len(objects) < 3 * len(found):
        return None
    if {suggestion(key) for key in keys} in ({"name", "code"}, {"name", "card code"}):  # each is a card
        return None
    if not all(_is_plain(value) for member in objects for _, value in member):
        return None
    distinct = {key: len({_text(dict(member).get(key)) for member in objects}) for key in keys}
    name, value = sorted(keys, key=distinct.__getitem__)
    uses_of_each = len(objects) / distinct[name]
    return (name, value) if uses_of_each >= max(2, len(found) / 10) else None


def _named_values(members: Sequence[Value], name: str, value: str) -> Iterator[tuple[str, Value]]:
    for member in (dict(member) for member in members if isinstance(member, tuple)):
        yield _text(member.get(name)) or VALUE, member.get(value)


def _are_maps(objects: Sequence[Object]) -> bool:
    """Whether their keys are data."""
    keys = Counter(key for members in objects for key in dict(members))
    if not keys:
        return False
    if sum(key.rstrip().endswith("?") and " " in key for key in keys) * 2 > len(keys):
        return True
    if len(objects) > 1 and keys.total() / len(keys) >= max(1.5, min(len(objects) / 4, 8)):
        return False
    if len(keys) > _MOST_FIELDS:
        return True
    known = sum(bool(suggestion(key)) or is_container(key) or key.startswith("Column ") for key in keys)
    return known < 0.4 * len(keys) and _are_alike([value for members in objects for _, value in members])


def _are_alike(values: Sequence[Value]) -> bool:
    """A map's values are all of one sort. An object's fields are of several."""
    sorts = Counter(type(value) for value in values if value not in (None, ""))
    if sorts and max(sorts.values()) < 0.95 * sorts.total():
        return False
    inner = [[member for member in _members(value) if isinstance(member, tuple)] for value in values]
    key_sets = [{key for member in members for key, _ in member} for members in inner if members]
    counts = Counter(key for keys in key_sets for key in keys)
    shared = sum(count for count in counts.values() if count > 1)
    if len(key_sets) < 2 or shared * 2 >= counts.total():
        return True
    return all(isinstance(value, tuple) and _are_maps([value]) for value in values if value)
