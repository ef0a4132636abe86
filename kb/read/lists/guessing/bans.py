"""The roles in a list of bans or of changes to cards, and the fields of a card list that give a status."""

import re
from collections.abc import Mapping, Sequence

from kb.model.lists import FieldRole
from kb.read.lists.columns import Column
from kb.read.lists.field_names import name_words
from kb.read.lists.guessing.list_kinds import best_name, is_date, is_text, question_in
from kb.read.lists.records import KEY, KEY_CODE, VALUE
from kb.read.lists.roles import AN_ID, OF_THE_LIST, Roles
from kb.read.lists.shapes import shape
from kb.text.normalise import SLUG, words
from kb.text.statuses import Label, only_status, speaks_of_bans, status_label

LIMITS: tuple[FieldRole, ...] = ("banned", "restricted")
STATUSES: tuple[FieldRole, ...] = (*LIMITS, "status")
YES, NO = ("true", "yes", "y", "x", "1", "✓", "✔", "active"), ("false", "no", "n", "0", "-", "inactive")
YEAR = re.compile(r"(?:19|20)\d\d")
_BY_NUMBER = re.compile(r"\.\d\d?$")
_OF_A_RELEASE = re.compile(r"\d|list|update|ban|faq", re.IGNORECASE)
_COPIES = {"limit", "copies", "max", "maximum", "allowed"}
_STARTS = {"effect", "effective", "start", "starts", "from", "since", "active"}
_ENDS = {"end", "ends", "until", "expires", "expiry", "lifted", "unbanned", "removed"}
_REASONS = {"reason", "reasons", "why", "note", "notes", "comment", "comments", "remarks", "details"}
_UPDATES = {"update", "updates", "changes", "balance", "adjustments", "taboo", "taboos"}
_NO_VALUES = ("code", "card code", "number", "page", "source", "verified", "date")
_MOST_CHANGED = 5  # fields that most rows fill. A list with more gives whole cards


def _has(column: Column, wanted: set[str]) -> bool:
    return not wanted.isdisjoint(name_words(column.name))


def own_label(name: str) -> Label | None:
    """What the last part of a field's name says."""
    return status_label(name.rpartition(".")[2])


def is_mark(value: str) -> bool:
    """Whether it says yes, no or when, and so names no card."""
    return value.lower() in (*YES, *NO) or bool(YEAR.fullmatch(value) or only_status(value)) or shape(value) == "date"


def has_marks(column: Column) -> bool:
    is_each = sum(map(is_mark, column.sample)) >= 0.9 * len(column.sample)
    return is_each and not column.has_several


def gives_statuses(column: Column) -> bool:
    """ "Limited" alone may be a keyword or a rarity, so some value or the field's name must be plainer."""
    if column.is_nested or column.share("sentence", "number", "code") > 0.5:
        return False
    labels = [only_status(value) for value in column.sample]
    found = list(filter(None, labels))
    is_plain = speaks_of_bans(column.name) or any(own.is_plain or own.status == "banned" for own in found)
    is_name = column.is_named("name", "title") and column.name != KEY
    return is_plain and len(found) >= 0.8 * len(labels) and not is_name


def guess_statuses(roles: Roles) -> None:
    """In a card list: a status for each format, or a field that is named for a status and says whether or where."""
    named = {column: label for column in roles.open() if (label := own_label(column.name)) and label.is_plain}
    has_ban = any(label.status in ("banned", "legal") for label in named.values())
    for column in roles.open():
        label = named.get(column)
        if gives_statuses(column) or (column.is_nested and any(map(gives_statuses, column.columns))):
            roles.give("status", [column])
        elif label and label.status and not column.is_nested and not _has(column, _ENDS):
            names_formats = has_ban and not label.rest and column.share("words") == 1
            if label.status in LIMITS and (has_marks(column) or names_formats):
                roles.give(label.status, [column])
            elif label.status == "legal" and names_formats:
                roles.give("status", [column])


def is_ban_list(columns: Sequence[Column], given: Mapping[str, FieldRole], title: str) -> bool:
    """Whether its records, or those inside them, say what is banned or changed, and are no cards or rulings."""
    chosen = set(given.values())
    if chosen & {"name", "question", "ruling", "erratum", "members"}:
        return False
    if chosen & {*STATUSES, "copies", "new value"} and not _has_rules(columns):
        return True
    return _holds_bans(columns, title) or _holds_changes(columns, title)


def _has_rules(columns: Sequence[Column]) -> bool:
    """Whether they are cards or rulings in their own right. A ban has at most a reason."""
    plain = [column for column in columns if not column.is_nested and not _names_cards(column)]
    texts = [column for column in plain if is_text(column) and column.fill > 0.5 and not _has(column, _REASONS)]
    is_list = any(map(_names_cards, columns))
    stats = [c for c in plain if c.is_stat and c.share("number") >= 0.8 and c.fill > 0.5 and not _is_copies(c)]
    return not is_list and (bool(texts) or len(stats) >= 3 or bool(question_in(plain)))


def _names_cards(column: Column) -> bool:
    """Whether it is named for a status, and lists the cards that have it."""
    label = own_label(column.name)
    if not (label and label.status and (label.is_plain or not label.rest)) or has_marks(column):
        return False
    # A card's own "banned" lists a few formats again and again, beside the card's text.
    return column.is_nested or (column.share("sentence", "address") < 0.5 and not _recurs(column))


def _recurs(column: Column) -> bool:
    return column.size > 50 and len(set(column.sample)) < 20


def _is_copies(column: Column) -> bool:
    is_small = not column.is_nested and all(value in ("-1", "0", "1", "2", "3", "4") for value in column.sample)
    return is_small and _has(column, _COPIES)


def _holds_bans(columns: Sequence[Column], title: str) -> bool:
    if _has_rules(columns) or any(map(_is_card_list, columns)):
        return False
    for column in columns:
        label = own_label(column.name)
        is_limit = bool(label and label.status in LIMITS and (label.is_plain or not label.rest))
        if is_limit and (_names_cards(column) or (label and label.is_plain and has_marks(column))):
            return not any(is_text(own) and own.is_named("text", "card text") and own.fill > 0.5 for own in columns)
        if gives_statuses(column) or (_is_copies(column) and "0" in column.sample and columns[1:] and not columns[6:]):
            return True
    if any(column.is_nested and _holds_bans(column.columns, "") for column in columns):
        return True
    return speaks_of_bans(title) and bool(_title_status(title) or any(map(_is_copies, columns)))


def _is_card_list(column: Column) -> bool:
    return column.is_nested and not _names_cards(column) and _has_rules(column.columns) and not _are_changes(column)


def _title_status(title: str) -> FieldRole | None:
    label = status_label(title) if speaks_of_bans(title) else None
    return label.status if label and label.status in ("banned", "restricted") else None


def _values(columns: Sequence[Column]) -> list[Column]:
    """The fields that may hold a card's new values."""
    numbers = (c for c in columns if not c.is_nested and c.share("number", "flag") >= 0.8 and c.name != KEY)
    return [c for c in numbers if not c.name_has(*_NO_VALUES) and not _is_code(c)]


def _are_changes(column: Column) -> bool:
    """Records that give a card's code and a value or two, but no name, can't be the cards themselves."""
    inner = column.columns if column.is_nested else []
    is_coded = any(_is_code(own) and own.fill == 1 for own in inner)
    is_whole = any(own.name_has("name", "title", "ruling", "question") and own.name != KEY for own in inner)
    full = [own for own in inner if own.fill > 0.9 and not _is_code(own)]
    is_whole = is_whole or len(full) > _MOST_CHANGED or any(own.may_name and own.uniqueness > 0.8 for own in full)
    is_deck = any(_has(own, {"quantity", "count", "qty", "position"}) for own in inner)
    return is_coded and not (is_whole or is_deck) and bool(_values(inner))


def _holds_changes(columns: Sequence[Column], title: str) -> bool:
    if question_in(columns) or any(column.name_has("ruling", "erratum") for column in columns):
        return False
    is_dated, is_update = any(map(is_date, columns)), not _UPDATES.isdisjoint(words(title))
    if is_dated and any(map(_are_changes, columns)):
        return True
    if is_update and any(column.is_nested and _holds_changes(column.columns, title) for column in columns):
        return True
    values = _values(columns)
    has_pair = all(any(column.name_has(side) for column in values) for side in ("old wording", "new wording"))
    is_few = 0 < sum(column.fill > 0.5 for column in values) <= _MOST_CHANGED
    has_text = any(is_text(column) and column.fill > 0.8 and not _has(column, _REASONS) for column in columns)
    return has_pair or (is_update and is_few and not has_text)


def _is_code(column: Column) -> bool:
    if column.is_nested or is_date(column) or column.share("address", "sentence") > 0.2:
        return False
    if column.name in (KEY, VALUE):
        is_slug = all(map(SLUG.fullmatch, column.sample))
        return is_slug or (column.share("code", "id", "number") >= 0.8 and min(map(len, column.sample)) > 2)
    return column.name == KEY_CODE or column.name_has("code", "card code") or column.share("code", "id") >= 0.8


def guess_bans(roles: Roles, nested: dict[str, FieldRole]) -> None:
    for column in roles.open():
        label = own_label(column.name)
        if is_date(column) and _has(column, _ENDS):
            roles.give("last date", [column])
        elif gives_statuses(column):
            roles.give("status", [column])
        elif _is_copies(column):
            roles.give("copies", [column])
        elif label and label.status and (_names_cards(column) or (label.is_plain and has_marks(column))):
            roles.give(label.status if label.status in ("banned", "restricted") else "status", [column])
    dates = [column for column in roles.open() if is_date(column)]
    roles.give_one("date", max(dates, key=lambda column: _has(column, _STARTS), default=None))
    roles.give("leave out", dates, "another date")
    plain = [column for column in roles.open() if not column.is_nested]
    roles.give_one("format", next((c for c in plain if _has(c, {"format", "formats", "mode"}) and c.may_name), None))
    roles.give("source", (c for c in plain if c.share("address") >= 0.5 or _has(c, {"issuer", "author", "publisher"})))
    inner = [c for c in roles.open() if c.is_nested and (_holds_bans(c.columns, "") or _are_changes(c))]
    limits = [roles.column[name] for name, role in roles.given.items() if role in STATUSES]
    if inner or any(_names_cards(column) for column in limits) or any(map(_holds_cards, roles.open())):
        _guess_list(roles, inner)
    else:
        _guess_rows(roles)


def _holds_cards(column: Column) -> bool:
    return column.is_nested and column.name_has("card") and not column.name_has("type")


def _guess_list(roles: Roles, inner: Sequence[Column]) -> None:
    """Each record is a whole list, or one format's part of a list."""
    roles.give("together", (column for column in roles.open() if _are_groups(column)))
    roles.give("list", [*inner, *filter(_holds_cards, roles.open())])
    if not any(role in (*STATUSES, "list") for role in roles.given.values()):
        roles.give("list", (column for column in roles.open() if column.is_nested))
    roles.give("restricted", (column for column in roles.open() if _is_by_number(column)))
    named = [c for c in roles.open() if not c.is_nested and not c.has_several and c.is_named("name", "title")]
    is_format = "format" in name_words(roles.table.name.removesuffix("s"))
    # Several records are formats, unless their names tell one release of a list from another.
    if named and len(named[0].counts) > 1 and "format" not in roles.given.values():
        has_bans = any(role in STATUSES for role in roles.given.values())
        are_plain = has_bans and not any(map(_OF_A_RELEASE.search, named[0].sample))
        is_format = is_format or are_plain or "date" not in roles.given.values()
    if named and named[0].name == KEY and named[0].share("date") > 0.8:
        roles.give_one("date", named[0])
    elif named:
        roles.give_one("format" if is_format else "section", named[0])
    roles.give("leave out", roles.open(), OF_THE_LIST)


def _are_groups(column: Column) -> bool:
    """Each of its records lists a few codes, and has no status for them all."""
    listing = [own for own in column.columns if own.has_several and not own.is_nested] if column.is_nested else []
    is_bare = all(own.name != KEY and not is_date(own) and not own.may_name for own in column.columns)
    return is_bare and any(own.share("code", "number", "id") >= 0.8 and not own_label(own.name) for own in listing)


def _is_by_number(column: Column) -> bool:
    """Cards under the points that each costs: {"2": ["ferry", "barge"]}."""
    if not column.is_nested:
        return bool(_BY_NUMBER.search(column.name))
    inner = {own.name: own for own in column.columns}
    return inner.keys() == {KEY, VALUE} and all(len(key) < 3 and key.isdecimal() for key in inner[KEY].sample)


def _guess_rows(roles: Roles) -> None:
    """Each record is about one card, or about the cards that one of its fields lists."""
    plain = [column for column in roles.open() if not column.is_nested]
    codes = sorted(filter(_is_code, plain), key=lambda column: -column.hint("card", "card code"))
    worded = [column for column in plain if column not in codes and not _has(column, _REASONS)]
    name = best_name([column for column in worded if not is_text(column) or column.is_named("name", "card")], ())
    cards = list(filter(None, [name, *codes[:1]])) or [c for c in worded if c.has_several or c.name == VALUE][:1]
    has_status = any(role in (*STATUSES, "copies", "new value") for role in roles.given.values())
    if "card" not in roles.given.values():
        if (status := _title_status(roles.title)) and not has_status:
            roles.give(status, cards[:1])
        roles.give("card", cards)
    roles.give("leave out", codes, AN_ID)
    flags = [c for c in roles.open() if not c.is_nested and all(value.lower() in (*YES, *NO) for value in c.sample)]
    roles.give_one("in force", next((c for c in flags if _has(c, {"active", "current", "status", "force"})), None))
    roles.give("field", (column for column in roles.open() if _has(column, _REASONS)))
    says_status = roles.is_under_status or any(
        role in (*STATUSES, "copies") and roles.column[own].fill > 0.9 for own, role in roles.given.items()
    )
    if not says_status:
        roles.give("new value", [*_values(roles.open()), *filter(is_text, roles.open())])
    roles.give("field", (column for column in roles.open() if not column.is_nested))
    roles.give("leave out", roles.open(), OF_THE_LIST)
