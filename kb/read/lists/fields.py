"""A record's other values, as a reader sees them."""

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
_MOST_VALUES = 30  # in one field


def shown_fields(record: Record, roles: Roles) -> list[Field]:
    """The type first. A value that is not what its field was left out for is shown after all."""
    found: dict[str, str] = {}
    for name in dict.fromkeys([*roles.named("type"), *record.values, *record.nested]):
        for own_label, value in _field(record, name, roles):
            if value:
                found[own_label if own_label not in found else name] = value
    return list(found.items())


def _field(record: Record, name: str, roles: Roles) -> Iterator[Field]:
    role, values = roles.given[name], record.values.get(name, ())
    if name in record.nested:
        if role in ("field", "status"):
            yield from _nested_fields(roles.label(name), record.nested[name], roles.inner[name])
        return
    if role == "type":
        yield (
            "Type" if roles.column[name].is_named("type") and "type" in name_words(name) else roles.label(name),
            _joined(values, roles),
        )
    elif role in ("field", "other name", "skills", "page", "source", "number", "section", *STATUSES) or (
        role in DATES and not roles.named("ruling")
    ):
        yield (
            roles.label(name),
            _flag(values, name, roles) if values[0].lower() in ("true", "false") else _joined(values, roles),
        )
    elif role == "code":
        is_only_for_programs = roles.label(name).lower() in ("id", "key", "key code") and values[0].isdecimal()
        yield (
            roles.label(name),
            ", ".join(value for value in values if is_printed_code(value) and not is_only_for_programs),
        )
    elif original := roles.originals.get(name):
        yield roles.label(name), "" if says_the_same(values, record.strings(original)) else _joined(values, roles)
    elif roles.reasons.get(name) in (ADDRESS, AN_ID):
        yield (
            roles.label(name),
            _joined(tuple(value for value in values if " " in value and not is_address(value)), roles),
        )


def _nested_fields(label: str, records: list[Record], roles: Roles) -> Iterator[Field]:
    """Short records go on one line, as "Fire ×2". Longer ones give a line for each of their fields."""
    rows = [
        [*(("Name", value) for value in names_in(record, roles)), *_all_fields(record, roles)] for record in records
    ]
    if all(len(row) <= 2 for row in rows):
        yield label, _listed([" ".join(value for _, value in row) for row in rows if row])
        return
    by_label: dict[str, list[str]] = defaultdict(list)
    for own_label, value in (field for row in rows for field in row):
        by_label[own_label].append(value)
    for own_label, values in by_label.items():
        yield f"{label} ({own_label.lower()})", _listed(list(dict.fromkeys(values)))


def _all_fields(record: Record, roles: Roles) -> list[Field]:
    texts = [
        (roles.label(name), _joined(record.strings(name), roles))
        for name in roles.named("text")
        if record.strings(name)
    ]
    return [*shown_fields(record, roles), *texts]


def _flag(values: tuple[str, ...], name: str, roles: Roles) -> str:
    """That a card is not unique goes without saying, unless most are."""
    if values[0].lower() == "true":
        return "Yes"
    column = roles.column[name]
    return "No" if column.counts[values] * 2 < len(column.records) else ""


def _joined(values: tuple[str, ...], roles: Roles) -> str:
    shown = (cells.one_line(value) for value in values if not (is_address(value) or is_id(value)))
    return _listed([(SLUG.fullmatch(own) and roles.spellings.get(spelling_key(own))) or readable(own) for own in shown])


def _listed(values: list[str]) -> str:
    more = f", and {len(values) - _MOST_VALUES} more" if values[_MOST_VALUES:] else ""
    return ", ".join(filter(None, values[:_MOST_VALUES])) + more


def readable(value: str) -> str:
    """ "code_gate" is "Code gate"."""
    return value.replace("_", " ").capitalize() if SLUG.fullmatch(value) else value


def is_printed_code(value: str) -> bool:
    return "_" not in value and shape(value) in ("code", "number")


def names_in(record: Record, roles: Roles) -> list[str]:
    return [name for own in roles.named("name") for value in record.strings(own) if (name := cells.one_line(value))]


def codes_in(record: Record, roles: Roles) -> tuple[str, ...]:
    return tuple(value for name in roles.named("code") for value in record.strings(name))


def references(record: Record, name: str, roles: Roles) -> list[Reference]:
    """The cards that a field names, by name, by code, or by both."""
    if name in record.nested:
        inner = roles.inner[name]
        found = ((names_in(own, inner), codes_in(own, inner)) for own in record.nested[name])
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
