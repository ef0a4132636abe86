"""Give each field of a table its role. The values decide, and the field's name breaks ties."""

from collections.abc import Callable

from kb.model.lists import Choices, FieldRole, ListKind
from kb.read.lists.columns import columns_of
from kb.read.lists.guessing.bans import guess_bans, is_ban_list
from kb.read.lists.guessing.cards import guess_cards, guess_groups
from kb.read.lists.guessing.list_kinds import best_name, is_date, is_text, list_kind, nested_role
from kb.read.lists.guessing.rulings import guess_rulings
from kb.read.lists.records import KEY, KEY_CODE, Table
from kb.read.lists.roles import CHOSEN, DESCRIBES_LIST, UNREAD, Roles


def roles_of(table: Table, path: str, choices: Choices, title: str = "") -> Roles:
    """The roles of a top-level table and of those nested in it. A choice may leave out the name of its sheet."""
    columns = columns_of(table)
    short = {f"{path}/{c.name}": choices[c.name] for c in columns if path and c.name in choices}
    return _guess(Roles(table, path, columns, title), {**short, **choices}, "list")


def _guess(roles: Roles, choices: Choices, role_outside: FieldRole, is_in_bans: bool = False) -> Roles:
    """Fill in `roles`: chosen and fixed ones first. `role_outside` is the role of the field that holds the table."""
    for column in roles.columns:
        if choice := choices.get(roles.path_of(column.name)):
            roles.give(choice, [column], CHOSEN)
            roles.chosen.add(column.name)
        elif fixed := roles.table.roles.get(column.name):
            roles.give(fixed, [column])
    nested = {column.name: nested_role(column, roles.columns) for column in roles.remaining() if column.is_nested}
    if is_in_bans or (role_outside == "list" and is_ban_list(roles.columns, roles.given, roles.title)):
        roles.kind = "bans"
    elif role_outside in ("list", "ruling", "erratum"):
        roles.kind = list_kind(roles.columns, nested | roles.given, expects_rulings=role_outside != "list")
    else:
        roles.kind = "parts"
        nested = {name: "text" if is_text(roles.column[name]) else "field" for name in nested}
    _GUESSES[roles.kind](roles, nested)
    for column in roles.columns:
        if column.is_nested and (role := roles.given[column.name]) != "leave out":
            is_bans = roles.kind == "bans"
            title = roles.title if is_bans and role == "list" else ""
            inner = Roles(column.table, roles.path_of(column.name), column.columns, title, is_bans and role != "list")
            roles.inner[column.name] = _guess(inner, choices, role, is_bans)
    if roles.kind == "headings" and not any(map(_holds_rulings, roles.inner.values())):
        _as_sets_of_cards(roles)
    return roles


def _guess_headings(roles: Roles, nested: dict[str, FieldRole]) -> None:
    """The roles in records that only hold other lists. Names become headings, and rulings inherit dates and sources."""
    for name, role in nested.items():
        if role in ("list", "ruling", "erratum"):
            roles.give(role, [roles.column[name]])
    plain = [column for column in roles.remaining() if not column.is_nested]
    keys = [column for column in plain if column.name in (KEY, KEY_CODE) or column.is_named("code", "card code")]
    roles.give("card", [best_name(plain, ()), *keys[:1]])
    roles.give("date", [column for column in plain if is_date(column)][:1])
    roles.give("source", (column for column in plain if column.is_named("source")))
    roles.give("leave out", roles.remaining(), DESCRIBES_LIST)


def _holds_rulings(roles: Roles) -> bool:
    return roles.kind == "rulings" or (roles.kind == "headings" and any(map(_holds_rulings, roles.inner.values())))


def _as_sets_of_cards(roles: Roles) -> None:
    """Correct the roles of headings that hold only cards. A set gives its cards its name, and nothing else."""
    names = [name for name, role in roles.given.items() if role == "card" and name not in roles.chosen][:1]
    for name, role in roles.given.items():
        if role in ("card", "date", "source") and name not in roles.chosen:
            roles.given[name] = "section" if name in names else "leave out"
            if name not in names:
                roles.reasons[name] = DESCRIBES_LIST


def _guess_nothing(roles: Roles, nested: dict[str, FieldRole]) -> None:
    roles.give("leave out", roles.remaining(), UNREAD)


_GUESSES: dict[ListKind, Callable[[Roles, dict[str, FieldRole]], None]] = {
    "cards": guess_cards,
    "parts": guess_cards,
    "rulings": guess_rulings,
    "groups": guess_groups,
    "bans": guess_bans,
    "headings": _guess_headings,
    "unread": _guess_nothing,
}
