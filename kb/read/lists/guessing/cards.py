"""Guess the roles in a list of cards, of their abilities, or of groups of cards."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kb.model.lists import FieldRole
from kb.read.lists.columns import FEWEST_RECORDS, Column, sample_of
from kb.read.lists.field_names import stem
from kb.read.lists.guessing.bans import guess_statuses
from kb.read.lists.guessing.leaving_out import (
    MOST_COMPARED,
    leave_out_addresses_and_ids,
    leave_out_constants,
    leave_out_copies,
)
from kb.read.lists.guessing.list_kinds import best_name, is_date, is_text, members_in
from kb.read.lists.records import KEY, VALUE
from kb.read.lists.roles import Roles
from kb.text.normalise import SLUG

_MOST_TYPES = 40


def guess_cards(roles: Roles, nested: dict[str, FieldRole]) -> None:
    texts = [column for column in roles.remaining() if not column.is_nested and is_text(column)]
    roles.give_one("name", best_name([column for column in roles.remaining() if column not in texts], texts))
    if roles.kind == "cards":
        guess_statuses(roles)
    _guess_codes(roles)
    leave_out_addresses_and_ids(roles)
    for role in ("ruling", "erratum"):
        roles.give(role, (text for text in texts if text.is_named(role) or (text.is_prose and text.name_has(role))))
    if "ruling" in roles.given.values():  # a row for each ruling, which repeats its card
        dates = (column for column in roles.remaining() if is_date(column))
        roles.give("date", (date for date in dates if date.name.lower() == "date" or date.name_has("ruling")))
    texts = _rules_texts([text for text in texts if text.name not in roles.given])
    roles.give("text", texts[:1])
    leave_out_copies(roles, texts)
    roles.give("text", texts)
    stems = {stem(text.name) for text in texts}
    roles.give("text", (column for column in roles.remaining() if stem(column.name) in stems and column.has_words))
    if roles.kind == "parts":
        roles.give("text", (column for column in roles.remaining() if column.name == VALUE))
        layout = (c for c in roles.remaining() if c.is_named("type") and all(map(SLUG.fullmatch, c.sample)))
        roles.give("leave out", layout, "a label for programs")
    else:
        roles.give_one("type", _best_type([column for column in roles.remaining() if not column.is_nested]))
        roles.give("other name", (column for column in roles.remaining() if _is_other_name(column)))
    for name, role in nested.items():
        roles.give(role, [roles.column[name]])
    leave_out_constants(roles)
    roles.give("field", roles.remaining())


def _rules_texts(texts: Sequence[Column]) -> list[Column]:
    """The texts that are rules, the main one first. Flavour text and a card's former wording are shown apart."""
    if any(text.is_prose for text in texts):
        texts = [text for text in texts if text.prose_share >= 0.25 or text.is_phrases]
    common = (text for text in texts if len(text.records) >= 2 * FEWEST_RECORDS and text.fill > 0.3)
    most = max((text.repetition for text in common), default=0)

    def is_story(text: Column) -> bool:
        is_measured = len(text.records) >= 4 * FEWEST_RECORDS and not text.name_has("card text")
        return is_measured and text.repetition < 0.4 * most

    rules = [text for text in texts if not is_story(text) and not (texts[1:] and text.name_has("old wording"))]
    return sorted(rules, key=lambda text: -text.text_per_record * (1 + text.name_score("text", "card text")))


def _guess_codes(roles: Roles) -> None:
    """Find the codes by which rulings refer to cards. A plain number is one only if named so, or as a last resort."""
    name = next((roles.column[name] for name, role in roles.given.items() if role == "name"), None)
    least = 0.9 * (name.uniqueness if name else 1)
    distinct = [c for c in roles.remaining() if not c.is_multivalued and c.fill >= 0.5 and c.uniqueness >= least]

    def is_code(column: Column) -> bool:
        if column.is_named("code", "card code") or column.name == KEY:
            return column.share("sentence", "address") < 0.5 and all(value.count(" ") < 2 for value in column.sample)
        is_slug = all(map(SLUG.fullmatch, column.sample))
        is_unique = column.size >= FEWEST_RECORDS and column.uniqueness >= 0.9
        return is_unique and (column.share("code", "id") >= 0.8 or is_slug)

    codes = sorted(
        filter(is_code, distinct), key=lambda column: (column.share("id"), -column.name_score("code", "card code"))
    )
    roles.give("code", codes or [column for column in distinct if column.is_counter][:1])


def _best_type(columns: Sequence[Column]) -> Column | None:
    """The field that gives a card's type: by its name, or else because cards of one type fill the same fields."""
    worded = [column for column in columns if column.share("words") >= 0.8 and column.fill >= 0.5]
    if named := [column for column in worded if column.name_has("type")]:
        return max(named, key=lambda column: (column.name_score("type"), not column.is_multivalued))
    full = (column for column in worded if column.fill >= 0.9 and column.size >= 2 * FEWEST_RECORDS)
    few = [column for column in full if 1 < len(column.counts) <= min(_MOST_TYPES, column.size / 8)]
    best = max(few[:MOST_COMPARED], key=_predicts_fields, default=None)
    return best if best and _predicts_fields(best) > 0.15 else None


def _predicts_fields(column: Column) -> float:
    """How much more often two records fill the same fields if they have the same value in this one."""
    patterns: dict[tuple[str, ...], Counter[frozenset[str]]] = defaultdict(Counter)
    for record in sample_of(column.records):
        patterns[record.strings(column.name)][frozenset((*record.values, *record.nested))] += 1

    def agreement(groups: Iterable[Counter[frozenset[str]]]) -> float:
        pairs = [(sum(n * (n - 1) for n in group.values()), group.total() * (group.total() - 1)) for group in groups]
        return sum(same for same, _ in pairs) / max(1, sum(every for _, every in pairs))

    return agreement(patterns.values()) - agreement([sum(patterns.values(), Counter())])


def _is_other_name(column: Column) -> bool:
    """Whether the field is a card's other name. Only the field's name can tell that from a subtitle."""
    return column.name_has("name", "other name") and column.looks_like_names and column.uniqueness >= 0.9


def guess_groups(roles: Roles, nested: dict[str, FieldRole]) -> None:
    name = best_name(roles.remaining(), ())
    roles.give_one("name", name)
    roles.give_one("members", name and members_in(roles.remaining(), name))
    _guess_codes(roles)
    leave_out_addresses_and_ids(roles)
    roles.give("field", roles.remaining())
