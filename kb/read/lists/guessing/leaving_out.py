"""The fields that are left out for what they are."""

from collections.abc import Sequence

from kb.read.lists.columns import ENOUGH, Column
from kb.read.lists.roles import ADDRESS, AN_ID, CONSTANT, Roles
from kb.text.normalise import SLUG

MOST_COMPARED = 40  # fields that are each tried against the others


def leave_out_addresses_and_ids(roles: Roles) -> None:
    for column in (column for column in roles.open() if not column.is_nested):
        is_row_number = column.name.lower().endswith("id") and all(map(str.isdecimal, column.sample))
        if column.share("address") >= 0.7:
            roles.give("leave out", [column], ADDRESS)
        elif column.share("id") >= 0.7 or is_row_number:
            roles.give("leave out", [column], AN_ID)


def leave_out_copies(roles: Roles, first: Sequence[Column] = ()) -> None:
    """Of two fields that say the same, the one that already has a role stays."""

    def is_telling(column: Column) -> bool:
        return not column.is_nested and column.has_words and (len(column.counts) > 2 or column.size < 3)

    kept = [roles.column[name] for name, role in roles.given.items() if role not in ("leave out", "code")]
    for column in [c for c in dict.fromkeys([*first, *roles.open()]) if is_telling(c)][:MOST_COMPARED]:
        if column.name in roles.given:
            continue
        if original := next((other for other in kept if column.is_copy_of(other)), None):
            roles.give("leave out", [column], f"a copy of {original.name}")
            roles.originals[column.name] = original.name
        elif column in first:
            kept.append(column)


def leave_out_constants(roles: Roles) -> None:
    """One that is written for people stays: a file may have all the cards of one faction."""
    constant = (c for c in roles.open() if c.size >= ENOUGH and c.fill == 1 and len(c.counts) == 1 and not c.is_nested)
    roles.give("leave out", (column for column in constant if all(map(SLUG.fullmatch, column.sample))), CONSTANT)
