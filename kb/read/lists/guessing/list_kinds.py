"""Whether a table lists cards, rulings or groups, and what the records inside its records are."""

from collections.abc import Mapping, Sequence
from itertools import chain

from kb.model.lists import FieldRole, ListKind
from kb.read.lists.columns import ENOUGH, Column, spread
from kb.read.lists.field_names import is_container, is_entry_kind
from kb.read.lists.records import KEY, VALUE
from kb.text.normalise import SLUG

_WORDED = ("question", "answer", "ruling", "erratum", "text", "card text", "new wording")
_ONLY_IN_RULINGS = {"card", "question", "answer", "old wording", "new wording"}
_MANY = 12  # records inside each record. A card has fewer abilities, and a set has more cards


def list_kind(columns: Sequence[Column], given: Mapping[str, FieldRole], expects_rulings: bool) -> ListKind:
    """`given` has the roles that are already known, and those of all nested fields."""
    roles = set(given.values())
    if "members" in roles:
        return "groups"
    if "name" in roles:
        return "cards"
    if roles & _ONLY_IN_RULINGS:
        return "rulings"
    lists = [c for c in columns if c.is_nested and given[c.name] in ("list", "ruling", "erratum")]
    own = [column for column in columns if column not in lists and given.get(column.name) != "leave out"]
    texts = [column for column in own if given.get(column.name) in ("text", "ruling", "erratum") or is_text(column)]
    name = best_name([column for column in own if column not in texts], texts)
    stats = sum(min(1, 2 * column.fill) for column in own if column.is_stat and column not in (name, *texts))
    if texts:
        if expects_rulings or not name or question_in(own) or _has_replacement(own):
            return "rulings"
        said = {given.get(text.name) for text in texts if not text.is_nested}
        if "text" in said or said == {"ruling"}:
            return "cards" if "text" in said else "rulings"
        return "cards" if _lean_to_cards(own, name, texts, stats) >= 0 else "rulings"
    if lists:
        return "cards" if name and stats >= 3 and "list" not in roles else "headings"
    if name and stats < 2 and members_in(own, name):
        return "groups"
    # A card list's own list of sets has a name, a date and little else.
    return "cards" if name and stats >= (4 if any(map(is_date, own)) else 2) else "unread"


def _lean_to_cards(columns: Sequence[Column], name: Column, texts: Sequence[Column], stats: float) -> float:
    """Above 0 for cards, and below it for rulings on cards."""
    for_cards = [
        (1.5, min(4, stats)),
        (2, any(text.is_named("card text") or (text.is_nested and best_name(text.columns, ())) for text in texts)),
        (3, len({text.name_has("ruling", "erratum") for text in texts}) == 2),  # its own text, beside its rulings
        (0.5, name.is_named("name") and name.name != KEY),
    ]
    for_rulings = [
        (8, all(text.name_has("ruling", "erratum") for text in texts)),
        (8, any(is_kind_of_ruling(column) for column in columns)),
        (3, name.has_several),
        (2, any(map(is_date, columns))),
        (2, [text.name for text in texts] == [VALUE]),
        (2, name.uniqueness < (0.8 if name.size >= ENOUGH else 1)),
        (1, name.is_named("card", "title") or name.fill < 0.95),
        (1, stats < 2 and any(column.is_named("source", "page", "section") for column in columns)),
    ]
    return sum(weight * sign for weight, sign in for_cards) - sum(weight * sign for weight, sign in for_rulings)


def nested_role(column: Column, siblings: Sequence[Column]) -> FieldRole:
    """The records in it are a list of their own, rulings on its record, parts of its text, or one more value."""
    inner = column.columns
    texts = [own for own in inner if is_text(own)]
    name = best_name([own for own in inner if own not in texts], texts)
    if texts and column.name_has("erratum"):
        return "erratum"
    if texts and (column.name_has("ruling") or question_in(inner) or (not name and any(map(is_date, inner)))):
        return "ruling"
    holds_records = bool(texts) or sum(own.is_stat and own is not name for own in inner) >= 2
    holds_lists = any(own.is_nested and nested_role(own, inner) == "list" for own in inner)
    is_alone = column.size == 1 and not any(own.may_name and not own.has_several for own in siblings)
    if holds_lists or is_alone or (holds_records and name and name.fill > 0.8 and _is_list(column, siblings)):
        return "list"
    return "text" if texts else "field"


def _is_list(column: Column, siblings: Sequence[Column]) -> bool:
    """Whether its records are the file's matter, and the record around them only a set or a faction."""
    if len(column.table.records) >= _MANY * len(column.records):
        return True
    if column.is_named("text", "card text", "faces"):
        return False
    plain = [own for own in siblings if not own.is_nested]
    is_thin = sum(own.is_stat for own in plain) < 2 or len(column.columns) > len(plain)
    return (is_thin and not any(map(is_text, plain))) or (column.size == 1 and is_container(column.name))


def is_text(column: Column) -> bool:
    """Whether it may hold rules or rulings."""
    if column.is_nested:
        return any(map(is_text, column.columns))
    if column.name_has("flavour"):
        return False
    if column.is_named("remark") and column.closed > 0.5:
        return True
    return column.is_prose or column.is_phrases or column.asks or (column.is_named(*_WORDED) and column.has_words)


def is_date(column: Column) -> bool:
    return not column.is_nested and (column.share("date") >= 0.6 or column.is_named("date"))


def is_kind_of_ruling(column: Column) -> bool:
    return column.is_named("type") and sum(map(is_entry_kind, column.sample)) * 2 > len(column.sample)


def question_in(columns: Sequence[Column]) -> Column | None:
    """It needs an answer beside it. A card's "Q" may be its quality, and a keeper's odd note may end in "?"."""
    most = max((column.fill for column in columns if is_text(column)), default=0)
    has_stats = sum(column.is_stat and column.share("number") >= 0.8 for column in columns) >= 3
    named = (column for column in columns if column.is_named("question") and column.has_words)
    asking = (column for column in columns if column.asks and column.fill >= 0.4 * most and not has_stats)
    return next(chain(named, asking), None) if columns[1:] else None


def _has_replacement(columns: Sequence[Column]) -> bool:
    return all(any(c.is_named(side) and c.has_words for c in columns) for side in ("old wording", "new wording"))


def members_in(columns: Sequence[Column], name: Column) -> Column | None:
    """The field that lists several cards in each record. Of several such fields, the one that lists most."""
    listing = [column for column in columns if column is not name and column.has_several]
    return max(listing, key=lambda column: sum(map(len, column.counts)), default=None)


def best_name(columns: Sequence[Column], texts: Sequence[Column]) -> Column | None:
    """A name is short, nearly unique and capitalised, and a card's text often repeats it."""

    def hint(column: Column) -> float:
        return 0.3 if column.name == KEY else max(0.6 * column.hint("name"), 0.5 * column.hint("title", "card"))

    def score(column: Column) -> float:
        capitalised = sum(not value[0].islower() for value in column.sample) / len(column.sample)
        records = spread(column.records, 50)
        repeated = sum(
            r.strings(column.name)[0] in " ".join(v for t in texts for v in r.strings(t.name)) for r in records
        )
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
        return column.may_name and is_distinct and not is_slug and not column.has_several

    return max(filter(may_be_name, columns), key=score, default=None)
