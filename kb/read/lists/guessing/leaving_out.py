"""Leave out the fields that tell a reader nothing: addresses, ids, copies of other fields, and constants."""

from collections.abc import Sequence

from kb.read.lists.columns import FEWEST_RECORDS, Column
from kb.read.lists.roles import ADDRESS, AN_ID, CONSTANT, Roles
from kb.text.normalise import SLUG

MOST_COMPARED = 40  # fields that are each tried against the others


def leave_out_addresses_and_ids(roles: Roles) -> None:
    for column in (column for column in roles.remaining() if not column.is_nested):
        is_row_number = column.name.lower().endswith("id") and all(map(str.isdecimal, column.sample))
        if column.share("address") >= 0.7:
            roles.give("leave out", [column], ADDRESS)
        elif column.share("id") >= 0.7 or is_row_number:
            roles.give("leave out", [column], AN_ID)


def leave_out_copies(roles: Roles, first: Sequence[Column] = ()) -> None:
    """Of two fields that say the same, keep the one that already has a role, or that comes earlier in `first`."""

    def has_varied_words(column: Column) -> bool:
        return not column.is_nested and column.has_words and (len(column.counts) > 2 or column.size < 3)

    kept = [roles.column[name] for name, role in roles.given.items() if role not in ("leave out", "code")]
    for column in [c for c in dict.fromkeys([*first, *roles.remaining()]) if has_varied_words(c)][:MOST_COMPARED]:
        if column.name in roles.given:
            continue
        if original := next((other for other in kept if column.is_copy_of(other)), None):
            roles.give("leave out", [column], f"a copy of {original.name}")
            roles.originals[column.name] = original.name
        elif column in first:
            kept.append(column)


def leave_out_constants(roles: Roles) -> None:
    """Leave out a slug that every record has. A constant in plain words stays: a file may be all of one faction."""
    full = (column for column in roles.remaining() if column.size >= FEWEST_RECORDS and column.fill == 1)
    constant = (column for column in full if len(column.counts) == 1 and not column.is_nested)
    roles.give("leave out", (column for column in constant if all(map(SLUG.fullmatch, column.sample))), CONSTANT)
