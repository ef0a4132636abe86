"""Guess the roles in a list of bans or of changes to cards, and find the fields of a card list that give a status."""

import re
from collections.abc import Mapping, Sequence

from kb.model.lists import FieldRole
from kb.read.lists.columns import Column
from kb.read.lists.field_names import name_words
from kb.read.lists.guessing.list_kinds import best_name, is_date, is_text, question_in
from kb.read.lists.records import KEY, KEY_CODE, VALUE
from kb.read.lists.roles import AN_ID, DESCRIBES_LIST, Roles
from kb.read.lists.shapes import shape
from kb.text.normalise import SLUG, words
from kb.text.statuses import Label, only_status, speaks_of_bans, status_label

_LIMITS: tuple[FieldRole, ...] = ("banned", "restricted")
STATUSES: tuple[FieldRole, ...] = (*_LIMITS, "status")
_YES, NO = ("true", "yes", "y", "x", "1", "✓", "✔", "active"), ("false", "no", "n", "0", "-", "inactive")
YEAR = re.compile(r"(?:19|20)\d\d")
_ENDS_IN_POINTS = re.compile(r"\.\d\d?$")
_RELEASE_NAME = re.compile(r"\d|list|update|ban|faq", re.IGNORECASE)
# Words to look for in a field's name.
_FORMATS = {"format", "formats", "mode"}
_ISSUERS = {"issuer", "author", "publisher"}
_IN_FORCE = {"active", "current", "status", "force"}
_COPIES = {"limit", "copies", "max", "maximum", "allowed"}
_STARTS = {"effect", "effective", "start", "starts", "from", "since", "active"}
_ENDS = {"end", "ends", "until", "expires", "expiry", "lifted", "unbanned", "removed"}
_REASONS = {"reason", "reasons", "why", "note", "notes", "comment", "comments", "remarks", "details"}
_UPDATES = {"update", "updates", "changes", "balance", "adjustments", "taboo", "taboos"}  # in the title
_NOT_CARD_VALUES = ("code", "card code", "number", "page", "source", "verified", "date")
_MOST_CHANGED = 5  # fields that most rows fill. A list with more gives whole cards


def _has_word(column: Column, wanted: set[str]) -> bool:
    return not wanted.isdisjoint(name_words(column.name))


def status_in_name(name: str) -> Label | None:
    """The status that the last part of a field's name gives, as in "standard.banned"."""
    return status_label(name.rpartition(".")[2])


def is_flag_or_date(value: str) -> bool:
    """Whether a value is yes, no, a status or a date, and so names no card."""
    return value.lower() in (*_YES, *NO) or bool(YEAR.fullmatch(value) or only_status(value)) or shape(value) == "date"


def has_flags_or_dates(column: Column) -> bool:
    are_most = sum(map(is_flag_or_date, column.sample)) >= 0.9 * len(column.sample)
    return are_most and not column.is_multivalued


def gives_statuses(column: Column) -> bool:
    """Whether the values are statuses. "Limited" may be a rarity, so some value or the field's name must be clearer."""
    if column.is_nested or column.share("sentence", "number", "code") > 0.5:
        return False
    labels = [only_status(value) for value in column.sample]
    found = list(filter(None, labels))
    is_plain = speaks_of_bans(column.name) or any(label.is_plain or label.status == "banned" for label in found)
    is_name = column.is_named("name", "title") and column.name != KEY
    return is_plain and len(found) >= 0.8 * len(labels) and not is_name


def guess_statuses(roles: Roles) -> None:
    """Find a card list's status fields: a status for each format, or a field such as "banned" that says if or where."""
    named = {column: label for column in roles.remaining() if (label := status_in_name(column.name)) and label.is_plain}
    has_ban = any(label.status in ("banned", "legal") for label in named.values())
    for column in roles.remaining():
        label = named.get(column)
        if gives_statuses(column) or (column.is_nested and any(map(gives_statuses, column.columns))):
            roles.give("status", [column])
        elif label and label.status and not column.is_nested and not _has_word(column, _ENDS):
            names_formats = has_ban and not label.rest and column.share("words") == 1
            if label.status in _LIMITS and (has_flags_or_dates(column) or names_formats):
                roles.give(label.status, [column])
            elif label.status == "legal" and names_formats:
                roles.give("status", [column])


def is_ban_list(columns: Sequence[Column], given: Mapping[str, FieldRole], title: str) -> bool:
    """Whether the records, or those nested in them, say what is banned or changed, and are no cards or rulings."""
    chosen = set(given.values())
    if chosen & {"name", "question", "ruling", "erratum", "members"}:
        return False
    if chosen & {*STATUSES, "copies", "new value"} and not _are_cards_or_rulings(columns):
        return True
    return _holds_bans(columns, title) or _holds_changes(columns, title)


def _are_cards_or_rulings(columns: Sequence[Column]) -> bool:
    """Whether the records have text, stats or questions of their own. A ban has at most a reason."""
    plain = [column for column in columns if not column.is_nested and not _names_cards(column)]
    texts = [column for column in plain if is_text(column) and column.fill > 0.5 and not _has_word(column, _REASONS)]
    is_list = any(map(_names_cards, columns))
    stats = [c for c in plain if c.is_stat and c.share("number") >= 0.8 and c.fill > 0.5 and not _is_copies(c)]
    return not is_list and (bool(texts) or len(stats) >= 3 or bool(question_in(plain)))


def _names_cards(column: Column) -> bool:
    """Whether the field is named for a status, and lists the cards that have it."""
    label = status_in_name(column.name)
    if not (label and label.status and (label.is_plain or not label.rest)) or has_flags_or_dates(column):
        return False
    # A card's own "banned" lists a few formats again and again, beside the card's text.
    return column.is_nested or (column.share("sentence", "address") < 0.5 and not _has_few_values(column))


def _has_few_values(column: Column) -> bool:
    return column.size > 50 and len(set(column.sample)) < 20


def _is_copies(column: Column) -> bool:
    """Whether the field gives the number of copies of a card that a deck may have."""
    is_small = not column.is_nested and all(value in ("-1", "0", "1", "2", "3", "4") for value in column.sample)
    return is_small and _has_word(column, _COPIES)


def _holds_bans(columns: Sequence[Column], title: str) -> bool:
    if _are_cards_or_rulings(columns) or any(map(_is_card_list, columns)):
        return False
    for column in columns:
        label = status_in_name(column.name)
        is_limit = bool(label and label.status in _LIMITS and (label.is_plain or not label.rest))
        if is_limit and (_names_cards(column) or (label and label.is_plain and has_flags_or_dates(column))):
            named_texts = (other for other in columns if other.is_named("text", "card text"))
            return not any(is_text(text) and text.fill > 0.5 for text in named_texts)
        if gives_statuses(column) or (_is_copies(column) and "0" in column.sample and 2 <= len(columns) <= 6):
            return True
    if any(column.is_nested and _holds_bans(column.columns, "") for column in columns):
        return True
    return speaks_of_bans(title) and bool(_title_status(title) or any(map(_is_copies, columns)))


def _is_card_list(column: Column) -> bool:
    if not column.is_nested or _names_cards(column):
        return False
    return _are_cards_or_rulings(column.columns) and not _are_changes(column)


def _title_status(title: str) -> FieldRole | None:
    label = status_label(title) if speaks_of_bans(title) else None
    return label.status if label and label.status in ("banned", "restricted") else None


def _new_value_fields(columns: Sequence[Column]) -> list[Column]:
    """The fields that may hold a card's new values."""
    numbers = (c for c in columns if not c.is_nested and c.share("number", "flag") >= 0.8 and c.name != KEY)
    return [c for c in numbers if not c.name_has(*_NOT_CARD_VALUES) and not _is_code(c)]


def _are_changes(column: Column) -> bool:
    """Whether nested records are changes to cards: each has a card's code and a value or two, but no name."""
    inner = column.columns if column.is_nested else []
    is_coded = any(_is_code(field) and field.fill == 1 for field in inner)
    is_whole = any(field.name_has("name", "title", "ruling", "question") and field.name != KEY for field in inner)
    full = [field for field in inner if field.fill > 0.9 and not _is_code(field)]
    has_names = any(field.looks_like_names and field.uniqueness > 0.8 for field in full)
    is_whole = is_whole or has_names or len(full) > _MOST_CHANGED
    is_deck = any(_has_word(field, {"quantity", "count", "qty", "position"}) for field in inner)
    return is_coded and not (is_whole or is_deck) and bool(_new_value_fields(inner))


def _holds_changes(columns: Sequence[Column], title: str) -> bool:
    if question_in(columns) or any(column.name_has("ruling", "erratum") for column in columns):
        return False
    is_dated, is_update = any(map(is_date, columns)), not _UPDATES.isdisjoint(words(title))
    if is_dated and any(map(_are_changes, columns)):
        return True
    if is_update and any(column.is_nested and _holds_changes(column.columns, title) for column in columns):
        return True
    values = _new_value_fields(columns)
    has_pair = all(any(column.name_has(side) for column in values) for side in ("old wording", "new wording"))
    is_few = 0 < sum(column.fill > 0.5 for column in values) <= _MOST_CHANGED
    has_text = any(is_text(column) and column.fill > 0.8 and not _has_word(column, _REASONS) for column in columns)
    return has_pair or (is_update and is_few and not has_text)


def _is_code(column: Column) -> bool:
    if column.is_nested or is_date(column) or column.share("address", "sentence") > 0.2:
        return False
    if column.name in (KEY, VALUE):
        is_slug = all(map(SLUG.fullmatch, column.sample))
        return is_slug or (column.share("code", "id", "number") >= 0.8 and min(map(len, column.sample)) > 2)
    return column.name == KEY_CODE or column.name_has("code", "card code") or column.share("code", "id") >= 0.8


def guess_bans(roles: Roles, nested: dict[str, FieldRole]) -> None:
    for column in roles.remaining():
        label = status_in_name(column.name)
        if is_date(column) and _has_word(column, _ENDS):
            roles.give("last date", [column])
        elif gives_statuses(column):
            roles.give("status", [column])
        elif _is_copies(column):
            roles.give("copies", [column])
        elif label and label.status and (_names_cards(column) or (label.is_plain and has_flags_or_dates(column))):
            roles.give(label.status if label.status in ("banned", "restricted") else "status", [column])
    dates = [column for column in roles.remaining() if is_date(column)]
    roles.give_one("date", max(dates, key=lambda column: _has_word(column, _STARTS), default=None))
    roles.give("leave out", dates, "another date")
    plain = [column for column in roles.remaining() if not column.is_nested]
    roles.give_one("format", next((c for c in plain if _has_word(c, _FORMATS) and c.looks_like_names), None))
    roles.give("source", (c for c in plain if c.share("address") >= 0.5 or _has_word(c, _ISSUERS)))
    inner = [c for c in roles.remaining() if c.is_nested and (_holds_bans(c.columns, "") or _are_changes(c))]
    limits = [roles.column[name] for name, role in roles.given.items() if role in STATUSES]
    if inner or any(_names_cards(column) for column in limits) or any(map(_holds_cards, roles.remaining())):
        _guess_list(roles, inner)
    else:
        _guess_rows(roles)


def _holds_cards(column: Column) -> bool:
    return column.is_nested and column.name_has("card") and not column.name_has("type")


def _guess_list(roles: Roles, inner: Sequence[Column]) -> None:
    """The roles where each record is a whole list, or one format's part of a list."""
    roles.give("together", (column for column in roles.remaining() if _are_groups(column)))
    roles.give("list", [*inner, *filter(_holds_cards, roles.remaining())])
    if not any(role in (*STATUSES, "list") for role in roles.given.values()):
        roles.give("list", (column for column in roles.remaining() if column.is_nested))
    roles.give("restricted", (column for column in roles.remaining() if _is_keyed_by_points(column)))
    named = [c for c in roles.remaining() if not c.is_nested and not c.is_multivalued and c.is_named("name", "title")]
    is_format = "format" in name_words(roles.table.name.removesuffix("s"))
    # Several records are formats, unless their names tell one release of a list from another.
    if named and len(named[0].counts) > 1 and "format" not in roles.given.values():
        has_bans = any(role in STATUSES for role in roles.given.values())
        are_plain = has_bans and not any(map(_RELEASE_NAME.search, named[0].sample))
        is_format = is_format or are_plain or "date" not in roles.given.values()
    if named and named[0].name == KEY and named[0].share("date") > 0.8:
        roles.give_one("date", named[0])
    elif named:
        roles.give_one("format" if is_format else "section", named[0])
    roles.give("leave out", roles.remaining(), DESCRIBES_LIST)


def _are_groups(column: Column) -> bool:
    """Whether the nested records are groups of cards limited together: each lists a few codes, and has no status."""
    listing = [c for c in column.columns if c.is_multivalued and not c.is_nested] if column.is_nested else []
    is_bare = all(c.name != KEY and not is_date(c) and not c.looks_like_names for c in column.columns)
    return is_bare and any(c.share("code", "number", "id") >= 0.8 and not status_in_name(c.name) for c in listing)


def _is_keyed_by_points(column: Column) -> bool:
    """Whether the field lists cards under the points that each costs: {"2": ["ferry", "barge"]}."""
    if not column.is_nested:
        return bool(_ENDS_IN_POINTS.search(column.name))
    inner = {field.name: field for field in column.columns}
    return inner.keys() == {KEY, VALUE} and all(len(key) < 3 and key.isdecimal() for key in inner[KEY].sample)


def _guess_rows(roles: Roles) -> None:
    """The roles where each record is about one card, or about the cards that one of its fields lists."""
    plain = [column for column in roles.remaining() if not column.is_nested]
    codes = sorted(filter(_is_code, plain), key=lambda column: -column.name_score("card", "card code"))
    worded = [column for column in plain if column not in codes and not _has_word(column, _REASONS)]
    name = best_name([column for column in worded if not is_text(column) or column.is_named("name", "card")], ())
    cards = list(filter(None, [name, *codes[:1]])) or [c for c in worded if c.is_multivalued or c.name == VALUE][:1]
    has_status = any(role in (*STATUSES, "copies", "new value") for role in roles.given.values())
    if "card" not in roles.given.values():
        if (status := _title_status(roles.title)) and not has_status:
            roles.give(status, cards[:1])
        roles.give("card", cards)
    roles.give("leave out", codes, AN_ID)
    flags = [
        c for c in roles.remaining() if not c.is_nested and all(value.lower() in (*_YES, *NO) for value in c.sample)
    ]
    roles.give_one("in force", next((column for column in flags if _has_word(column, _IN_FORCE)), None))
    roles.give("field", (column for column in roles.remaining() if _has_word(column, _REASONS)))
    says_status = roles.is_under_status or any(
        role in (*STATUSES, "copies") and roles.column[field].fill > 0.9 for field, role in roles.given.items()
    )
    if not says_status:
        roles.give("new value", [*_new_value_fields(roles.remaining()), *filter(is_text, roles.remaining())])
    roles.give("field", (column for column in roles.remaining() if not column.is_nested))
    roles.give("leave out", roles.remaining(), DESCRIBES_LIST)
