"""Format a record's fields for readers, and get its names, codes and references to cards."""

from collections import defaultdict
from collections.abc import Iterator

from kb.model import Reference
from kb.read.lists import cells
from kb.read.lists.columns import says_the_same
from kb.read.lists.field_names import name_words
from kb.read.lists.guessing.bans import STATUSES
from kb.read.lists.records import Record
from kb.read.lists.roles import ADDRESS, AN_ID, DATES, Roles
from kb.read.lists.shapes import is_address, is_id, shape
from kb.read.lists.spelling import spelling_key
from kb.text.normalise import SLUG

Field = tuple[str, str]  # its label, and its value
_SHOWN_ROLES = ("field", "other name", "skills", "page", "source", "number", "section", *STATUSES)
_MOST_VALUES = 30  # in one field


def shown_fields(record: Record, roles: Roles) -> list[Field]:
    """The fields to show, the type first. A left-out field's value is still shown if it is no copy, address or id."""
    found: dict[str, str] = {}
    for name in dict.fromkeys([*roles.fields("type"), *record.values, *record.nested]):
        for label, value in _field(record, name, roles):
            if value:
                found[label if label not in found else name] = value
    return list(found.items())


def _field(record: Record, name: str, roles: Roles) -> Iterator[Field]:
    if name not in record.nested:
        value = _shown_value(record, name, roles)
        is_type = roles.given[name] == "type" and roles.column[name].is_named("type") and "type" in name_words(name)
        if value:
            yield "Type" if is_type else roles.label(name), value
    elif roles.given[name] in ("field", "status"):
        yield from _nested_fields(roles.label(name), record.nested[name], roles.inner[name])


def _shown_value(record: Record, name: str, roles: Roles) -> str:
    role, values = roles.given[name], record.values.get(name, ())
    if role == "type":
        return _joined(values, roles)
    if role in _SHOWN_ROLES or (role in DATES and not roles.fields("ruling")):
        return _flag(values, name, roles) if values[0].lower() in ("true", "false") else _joined(values, roles)
    if role == "code":
        is_only_for_programs = roles.label(name).lower() in ("id", "key", "key code") and values[0].isdecimal()
        return "" if is_only_for_programs else ", ".join(filter(is_printed_code, values))
    if original := roles.originals.get(name):
        return "" if says_the_same(values, record.strings(original)) else _joined(values, roles)
    if roles.reasons.get(name) in (ADDRESS, AN_ID):
        return _joined(tuple(value for value in values if " " in value and not is_address(value)), roles)
    return ""


def _nested_fields(label: str, records: list[Record], roles: Roles) -> Iterator[Field]:
    """Short records go on one line, as "Fire ×2". Longer ones give a line for each of their fields."""
    rows = [
        [*(("Name", value) for value in names_in(record, roles)), *_all_fields(record, roles)] for record in records
    ]
    if all(len(row) <= 2 for row in rows):
        yield label, _listed([" ".join(value for _, value in row) for row in rows if row])
        return
    by_label: dict[str, list[str]] = defaultdict(list)
    for inner_label, value in (field for row in rows for field in row):
        by_label[inner_label].append(value)
    for inner_label, values in by_label.items():
        yield f"{label} ({inner_label.lower()})", _listed(list(dict.fromkeys(values)))


def _all_fields(record: Record, roles: Roles) -> list[Field]:
    texts = [
        (roles.label(name), _joined(record.strings(name), roles))
        for name in roles.fields("text")
        if record.strings(name)
    ]
    return [*shown_fields(record, roles), *texts]


def _flag(values: tuple[str, ...], name: str, roles: Roles) -> str:
    """Show true as "Yes". False is shown as "No" only if it is the exception among the cards."""
    if values[0].lower() == "true":
        return "Yes"
    column = roles.column[name]
    return "No" if column.counts[values] * 2 < len(column.records) else ""


def _joined(values: tuple[str, ...], roles: Roles) -> str:
    shown = (cells.one_line(value) for value in values if not (is_address(value) or is_id(value)))
    spelled = (roles.spellings.get(spelling_key(text), text) if SLUG.fullmatch(text) else text for text in shown)
    return _listed(list(map(readable, spelled)))


def _listed(values: list[str]) -> str:
    more = f", and {len(values) - _MOST_VALUES} more" if values[_MOST_VALUES:] else ""
    return ", ".join(filter(None, values[:_MOST_VALUES])) + more


def readable(value: str) -> str:
    """Show a slug as words: "code_gate" is "Code gate"."""
    return value.replace("_", " ").capitalize() if SLUG.fullmatch(value) else value


def is_printed_code(value: str) -> bool:
    return "_" not in value and shape(value) in ("code", "number")


def names_in(record: Record, roles: Roles) -> list[str]:
    values = (value for field in roles.fields("name") for value in record.strings(field))
    return list(filter(None, map(cells.one_line, values)))


def codes_in(record: Record, roles: Roles) -> tuple[str, ...]:
    return tuple(value for name in roles.fields("code") for value in record.strings(name))


def references(record: Record, name: str, roles: Roles) -> list[Reference]:
    """The cards that a field names, by name, by code, or by both."""
    if name in record.nested:
        inner = roles.inner[name]
        found = ((names_in(card, inner), codes_in(card, inner)) for card in record.nested[name])
        return [Reference("".join(names[:1]), "".join(codes[:1]), name) for names, codes in found if names or codes]
    column = roles.column[name]
    is_code = column.is_named("code", "card code") or column.share("code", "id", "number") >= 0.8
    is_code = is_code and not (column.is_named("card", "title") and column.share("number") > 0)
    values = filter(None, map(cells.one_line, record.values.get(name, ())))
    is_mixed = column.share("code", "id") >= 0.2
    return [
        Reference("", value, name)
        if is_code or (is_mixed and shape(value) in ("code", "id"))
        else Reference.parsed(value, name)
        for value in values
    ]
