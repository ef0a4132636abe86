"""Turn nested values, from JSON, YAML or XML, into tables of records.

All the values that stand at one place in the file are judged together. Keys that recur among them are the names of
fields. Keys that don't are data, such as the names of cards, and an object with such keys is called a map.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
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
    """The tables in a file's outermost values. There is one value, or one for each line of JSON Lines."""
    tables, members = [], []
    for document in documents:
        _check_depth(document, 0)
        if rows := _rows(document):
            tables += grid_tables(rows)
        else:
            members += _members(document)
    return [*(Table(list(chain.from_iterable(_records(alike)))) for alike in _grouped_by_keys(members)), *tables]


def _check_depth(value: Value, depth: int) -> None:
    check_nesting(depth)
    children = [inner for _, inner in value] if isinstance(value, tuple) else value
    for inner in children if isinstance(children, list) else ():
        if isinstance(inner, list | tuple):
            _check_depth(inner, depth + 1)


def _grouped_by_keys(members: list[Value]) -> list[list[Value]]:
    """Group the objects that have similar keys. A folder or a file of JSON Lines may mix cards, rulings and sets."""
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
    return [group for _, group in tables]


def _rows(value: Value) -> list[SheetRow]:
    """The value as the rows of a grid, if it is a list of lists of plain values."""
    if not (isinstance(value, list) and all(isinstance(row, list) and all(map(_is_plain, row)) for row in value)):
        return []
    rows = (SheetRow([_text(cell) for cell in row]) for row in value if isinstance(row, list))
    return [row for row in rows if row.filled]


def _is_plain(value: Value) -> bool:
    return not isinstance(value, list | tuple)


def _text(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value.strip() if isinstance(value, str) else ""


def _members(value: Value) -> list[Value]:
    """A list's items, flattened, or else the value itself. A row of a grid becomes an object with numbered keys."""
    if not isinstance(value, list):
        return [] if value in (None, "", ()) else [value]
    if rows := _rows(value):
        return [tuple((f"Column {at}", cell) for at, cell in enumerate(row.cells, 1)) for row in rows]
    return [member for inner in value for member in _members(inner)]


def _records(members: Sequence[Value]) -> list[list[Record]]:
    """The records of each member: one, or one for each key if the members are maps."""
    are_maps = _are_maps([member for member in members if isinstance(member, tuple)])
    objects: list[list[Object]] = []
    for member in members:
        if not isinstance(member, tuple):
            objects.append([((VALUE, member),)])
        else:
            objects.append([_map_entry(*pair) for pair in member] if are_maps else [member])
    filling = [[(Record(), pairs) for pairs in group] for group in objects]
    _fill([pair for group in filling for pair in group], "")
    return [[record for record, _ in group] for group in filling]


def _map_entry(key: str, value: Value) -> Object:
    both = Reference.parsed(key)
    return (KEY_CODE, both.code), (KEY, both.name), (VALUE, value)


def _fill(pairs: Sequence[tuple[Record, Object]], prefix: str) -> None:
    """Put each object's members into its record."""
    by_key: dict[str, list[tuple[Record, Value]]] = defaultdict(list)
    for record, members in pairs:
        for key, value in members:
            if value not in (None, "", (), []) and not key.startswith("@"):  # "@" marks JSON-LD's keywords
                by_key[key].append((record, value))
    for key, found in by_key.items():
        name = prefix.removesuffix(".") if key == VALUE and prefix else prefix + key
        objects = [(record, value) for record, value in found if isinstance(value, tuple)]
        has_lists = any(isinstance(value, list) for _, value in found)
        if objects and not has_lists and not _are_maps([value for _, value in objects]):
            # A single nested object is flattened: "stats": {"speed": 3} gives the field "stats.speed".
            _set_values(name, [(record, [value]) for record, value in found if _is_plain(value)])
            _fill(objects, prefix if key == VALUE else f"{name}.")
        elif len(found) == 1 and (rows := _rows(found[0][1])) and find_start(rows) == (0, True):
            found[0][0].nested[name] = [record for table in grid_tables(rows) for record in table.records]
        else:
            _set_members(name, [(record, _members(value)) for record, value in found])


def _set_members(name: str, found: Sequence[tuple[Record, list[Value]]]) -> None:
    """Store each record's list for this field: as its values, as more fields, or as nested records."""
    members = [member for _, items in found for member in items]
    if all(map(_is_plain, members)):
        _set_values(name, found)
    elif keys := _name_and_value_keys(found):
        _fill([(record, tuple(_named_values(items, *keys))) for record, items in found], "")
    else:
        nested = iter(_records(members))
        for record, items in found:
            if inner := [r for _ in items for r in next(nested) if r.values or r.nested]:
                record.nested.setdefault(name, []).extend(inner)


def _set_values(name: str, found: Sequence[tuple[Record, list[Value]]]) -> None:
    for record, values in found:
        if texts := tuple(filter(None, map(_text, values))):
            record.values[name] = record.values.get(name, ()) + texts


def _name_and_value_keys(found: Sequence[tuple[Record, list[Value]]]) -> tuple[str, str] | None:
    """The two keys, if each object only names a field and gives its value: <property name="Cost" value="3"/>."""
    members = [member for _, items in found for member in items]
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
    """Whether these objects' keys are data, such as cards' names, and not the names of fields."""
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
    """Whether the values are all of one sort, as a map's are. An object's fields are of several."""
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
