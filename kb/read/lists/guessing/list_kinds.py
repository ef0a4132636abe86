"""Guess whether a table lists cards, rulings or groups, and what its nested records are."""

from collections.abc import Mapping, Sequence
from itertools import chain

from kb.model.lists import FieldRole, ListKind
from kb.read.lists.columns import FEWEST_RECORDS, Column, sample_of
from kb.read.lists.field_names import is_container, is_entry_kind
from kb.read.lists.records import KEY, VALUE, Record
from kb.text.normalise import SLUG

_TEXT_NAMES = ("question", "answer", "ruling", "erratum", "text", "card text", "new wording")
_ONLY_IN_RULINGS = {"card", "question", "answer", "old wording", "new wording"}
_MANY_NESTED = 12  # records inside each record. A card has fewer abilities, and a set has more cards


def list_kind(columns: Sequence[Column], given: Mapping[str, FieldRole], expects_rulings: bool) -> ListKind:
    """What a table is a list of. `given` has the roles that are already known, and those of all nested fields."""
    roles = set(given.values())
    if "members" in roles:
        return "groups"
    if "name" in roles:
        return "cards"
    if roles & _ONLY_IN_RULINGS:
        return "rulings"
    lists = [c for c in columns if c.is_nested and given[c.name] in ("list", "ruling", "erratum")]
    fields = [column for column in columns if column not in lists and given.get(column.name) != "leave out"]
    texts = [column for column in fields if given.get(column.name) in ("text", "ruling", "erratum") or is_text(column)]
    name = best_name([column for column in fields if column not in texts], texts)
    stats = sum(min(1, 2 * column.fill) for column in fields if column.is_stat and column not in (name, *texts))
    if texts:
        if expects_rulings or not name or question_in(fields) or _has_replacement(fields):
            return "rulings"
        text_roles = {given.get(text.name) for text in texts if not text.is_nested}
        if "text" in text_roles or text_roles == {"ruling"}:
            return "cards" if "text" in text_roles else "rulings"
        return "cards" if _lean_to_cards(fields, name, texts, stats) >= 0 else "rulings"
    if lists:
        return "cards" if name and stats >= 3 and "list" not in roles else "headings"
    if name and stats < 2 and members_in(fields, name):
        return "groups"
    # A card list's own list of sets has a name, a date and little else.
    return "cards" if name and stats >= (4 if any(map(is_date, fields)) else 2) else "unread"


def _lean_to_cards(columns: Sequence[Column], name: Column, texts: Sequence[Column], stats: float) -> float:
    """Weigh the signs: 0 or above for a list of cards, and below 0 for rulings on cards."""
    for_cards = [
        (1.5, min(4, stats)),
        (2, any(text.is_named("card text") or (text.is_nested and best_name(text.columns, ())) for text in texts)),
        (3, len({text.name_has("ruling", "erratum") for text in texts}) == 2),  # its own text, beside its rulings
        (0.5, name.is_named("name") and name.name != KEY),
    ]
    for_rulings = [
        (8, all(text.name_has("ruling", "erratum") for text in texts)),
        (8, any(is_kind_of_ruling(column) for column in columns)),
        (3, name.is_multivalued),
        (2, any(map(is_date, columns))),
        (2, [text.name for text in texts] == [VALUE]),
        (2, name.uniqueness < (0.8 if name.size >= FEWEST_RECORDS else 1)),
        (1, name.is_named("card", "title") or name.fill < 0.95),
        (1, stats < 2 and any(column.is_named("source", "page", "section") for column in columns)),
    ]
    return sum(weight * sign for weight, sign in for_cards) - sum(weight * sign for weight, sign in for_rulings)


def nested_role(column: Column, siblings: Sequence[Column]) -> FieldRole:
    """The role of a nested field: a list of its own, rulings on its record, parts of its text, or one more value."""
    inner = column.columns
    texts = [field for field in inner if is_text(field)]
    name = best_name([field for field in inner if field not in texts], texts)
    if texts and column.name_has("erratum"):
        return "erratum"
    if texts and (column.name_has("ruling") or question_in(inner) or (not name and any(map(is_date, inner)))):
        return "ruling"
    holds_records = bool(texts) or sum(field.is_stat and field is not name for field in inner) >= 2
    holds_lists = any(field.is_nested and nested_role(field, inner) == "list" for field in inner)
    is_alone = column.size == 1 and not any(field.looks_like_names and not field.is_multivalued for field in siblings)
    if holds_lists or is_alone or (holds_records and name and name.fill > 0.8 and _is_list(column, siblings)):
        return "list"
    return "text" if texts else "field"


def _is_list(column: Column, siblings: Sequence[Column]) -> bool:
    """Whether the nested records are the file's main content, and the record around them only a set or a faction."""
    if len(column.table.records) >= _MANY_NESTED * len(column.records):
        return True
    if column.is_named("text", "card text", "faces"):
        return False
    plain = [sibling for sibling in siblings if not sibling.is_nested]
    is_thin = sum(sibling.is_stat for sibling in plain) < 2 or len(column.columns) > len(plain)
    return (is_thin and not any(map(is_text, plain))) or (column.size == 1 and is_container(column.name))


def is_text(column: Column) -> bool:
    """Whether the field may hold rules or rulings."""
    if column.is_nested:
        return any(map(is_text, column.columns))
    if column.name_has("flavour"):
        return False
    if column.is_named("remark") and column.full_stop_share > 0.5:
        return True
    if column.is_named(*_TEXT_NAMES) and column.has_words:
        return True
    return column.is_prose or column.is_phrases or column.has_questions


def is_date(column: Column) -> bool:
    return not column.is_nested and (column.share("date") >= 0.6 or column.is_named("date"))


def is_kind_of_ruling(column: Column) -> bool:
    return column.is_named("type") and sum(map(is_entry_kind, column.sample)) * 2 > len(column.sample)


def question_in(columns: Sequence[Column]) -> Column | None:
    """The field of questions, if it has another beside it.

    A card's "Q" may be its quality, and a note may end in "?".
    """
    most = max((column.fill for column in columns if is_text(column)), default=0)
    has_stats = sum(column.is_stat and column.share("number") >= 0.8 for column in columns) >= 3
    named = (column for column in columns if column.is_named("question") and column.has_words)
    asking = (column for column in columns if column.has_questions and column.fill >= 0.4 * most and not has_stats)
    return next(chain(named, asking), None) if columns[1:] else None


def _has_replacement(columns: Sequence[Column]) -> bool:
    return all(any(c.is_named(side) and c.has_words for c in columns) for side in ("old wording", "new wording"))


def members_in(columns: Sequence[Column], name: Column) -> Column | None:
    """The field that lists several cards in each record. Of several such fields, the one that lists most."""
    listing = [column for column in columns if column is not name and column.is_multivalued]
    return max(listing, key=lambda column: sum(map(len, column.counts)), default=None)


def best_name(columns: Sequence[Column], texts: Sequence[Column]) -> Column | None:
    """The likeliest name field. A name is short, nearly unique and capitalised, and a card's text often repeats it."""

    def hint(column: Column) -> float:
        if column.name == KEY:
            return 0.3
        return max(0.6 * column.name_score("name"), 0.5 * column.name_score("title", "card"))

    def whole_text(record: Record) -> str:
        return " ".join(value for text in texts for value in record.strings(text.name))

    def score(column: Column) -> float:
        capitalised = sum(not value[0].islower() for value in column.sample) / len(column.sample)
        records = sample_of(column.records, 50)
        repeated = sum(record.strings(column.name)[0] in whole_text(record) for record in records)
        place = columns.index(column) / len(columns)
        distinct = column.uniqueness * column.fill
        return 2 * distinct + 0.7 * capitalised + 0.3 * repeated / len(records) - 0.2 * place + hint(column)

    def may_be_name(column: Column) -> bool:
        if column.is_nested or column.is_named("type", "section", "source", "date", "code", "card code"):
            return False
        if column.is_named("name", "card") and column.name != KEY:
            return column.share("words", "sentence") > 0
        is_slug = all(map(SLUG.fullmatch, column.sample)) and column.name != KEY
        is_distinct = column.uniqueness * column.fill >= 0.15 or column.is_named("title")
        return column.looks_like_names and is_distinct and not is_slug and not column.is_multivalued

    return max(filter(may_be_name, columns), key=score, default=None)
