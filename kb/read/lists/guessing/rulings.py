"""Guess the roles in a list of rulings."""

from kb.model.lists import FieldRole
from kb.read.lists.columns import FEWEST_RECORDS, Column
from kb.read.lists.guessing.leaving_out import leave_out_addresses_and_ids, leave_out_constants, leave_out_copies
from kb.read.lists.guessing.list_kinds import is_date, is_kind_of_ruling, is_text, question_in
from kb.read.lists.records import KEY, KEY_CODE
from kb.read.lists.roles import DATES, Roles
from kb.text.normalise import SLUG

_WORDING = ("question", "answer", "ruling", "erratum", "new wording")


def guess_rulings(roles: Roles, nested: dict[str, FieldRole]) -> None:
    _guess_wording(roles, nested)
    plain = [column for column in roles.remaining() if not column.is_nested]
    if not set(DATES) & set(roles.given.values()):
        dates = [c for c in plain if is_date(c) or (c.name_has("date") and c.share("number") >= 0.9)]
        roles.give("date", dates[:1])
    for role in ("page", "section"):
        roles.give(role, (column for column in plain if column.is_named(role)))
    roles.give("verified", (column for column in plain if column.name_has("verified") and column.share("flag") > 0.5))
    roles.give("type", (column for column in plain if is_kind_of_ruling(column)))
    roles.give("source", (c for c in plain if c.share("address") >= 0.5 or c.is_named("source") or is_date(c)))
    _guess_cards_named(roles)
    roles.give("number", (c for c in roles.remaining() if c in plain and _is_number(c) and c.share("id") < 0.7))
    leave_out_addresses_and_ids(roles)
    leave_out_copies(roles)
    leave_out_constants(roles)
    roles.give("source", (column for column in roles.remaining() if column.name_has("source")))
    roles.give("field", roles.remaining())


def _guess_wording(roles: Roles, nested: dict[str, FieldRole]) -> None:
    """Find the fields that hold the ruling itself."""
    question = question_in([c for c in roles.remaining() if nested.get(c.name) not in ("list", "ruling", "erratum")])
    roles.give_one("question", question)
    has_question = "question" in roles.given.values()
    roles.give("answer", (column for column in roles.remaining() if column.is_named("answer") and has_question))
    for name, role in nested.items():
        if role != "field" and not (role == "text" and has_question):
            roles.give("ruling" if role == "text" else role, [roles.column[name]])
    worded = [column for column in roles.remaining() if column.has_words]
    has_old = any(column.is_named("old wording") for column in worded)
    roles.give("old wording", (column for column in worded if column.is_named("old wording")))
    roles.give("erratum", (column for column in worded if column.is_named("erratum")))
    is_only_text = not any(is_text(column) for column in worded if not column.is_named("new wording"))
    new = (c for c in worded if c.is_named("new wording") and (has_old or (is_only_text and c.uniqueness > 0.5)))
    roles.give("new wording", new)
    named = [c for c in roles.remaining() if c.is_named("ruling", "answer") or (c.is_prose and c.name_has("ruling"))]
    roles.give("ruling", named[:1])
    leave_out_copies(roles, named)
    roles.give("ruling", named)
    if not {"answer", "ruling", "erratum", "new wording"} & set(roles.given.values()):
        texts = [c for c in roles.remaining() if is_text(c) or (has_question and _has_short_answers(c))]
        best = max(
            texts, key=lambda c: (not c.is_named("card text"), c.name_score("text"), c.text_per_record), default=None
        )
        roles.give("answer" if has_question else "ruling", [best])
    # Some records may have their ruling in another field than the rest.
    wording = (roles.column[name] for name, role in roles.given.items() if role in _WORDING)
    filled = {record for column in wording if not column.is_nested for record in column.records}
    roles.give("ruling", (c for c in roles.remaining() if is_text(c) and filled.isdisjoint(c.records)))


def _has_short_answers(column: Column) -> bool:
    """Beside a question, an answer may be a bare "Yes", or too short to count as text."""
    yes_or_no = sum(value.lower() in ("yes", "no") for value in column.sample)
    return column.full_stop_share > 0.5 or yes_or_no * 2 > len(column.sample)


def _guess_cards_named(roles: Roles) -> None:
    """Find the fields that say which card a ruling is on: one of names, one of codes, or both."""
    candidates = [column for column in roles.remaining() if not (column.is_prose and column.prose_share > 0.9)]
    named = [c for c in candidates if c.is_named("card", "name", "title") and c.share("id", "code") < 0.8]
    worded = [c for c in candidates if c.looks_like_names and not c.is_named("type", "code", "card code", "verified")]
    by_name = [c for c in candidates if c.name_has("card") and (c.is_nested or c.looks_like_names)]
    unnamed = [c for c in worded if (c.size >= FEWEST_RECORDS and c.uniqueness > 0.05) or c.name.startswith("Column")]
    unnamed = unnamed or [c for c in worded if c.uniqueness > 0.4 and not all(map(SLUG.fullmatch, c.sample))]
    best = max(named or by_name or unnamed, key=lambda c: (c.name_score("card"), len(c.counts)), default=None)
    codes = [column for column in candidates if column is not best and _refers_to_cards(column, best)]
    if "card" not in roles.given.values():
        roles.give("card", [best, *codes[:1]])
    # One column may have the cards, and another the topics of the other rows.
    others = (c for c in (*named, *unnamed) if best and not set(c.records) & set(best.records))
    roles.give("card", others)


def _refers_to_cards(column: Column, names: Column | None) -> bool:
    """Whether the field holds cards' codes. `names` is the field of their names, if there is one."""
    if column.is_nested:
        return False
    if column.name == KEY_CODE or column.is_named("card code") or column.name.lower() == "code":
        return True
    if column.share("code", "id", "number") < 0.8:
        return False
    if column.name == KEY or column.name_has("card"):
        return True
    if names or column.is_named("number") or column.is_counter:
        return False
    # A ruling's own number is never repeated, and most cards have several rulings.
    is_repeated = column.is_multivalued or column.uniqueness < 1
    return is_repeated or (not column.is_named("code") and column.share("number") < 0.8)


def _is_number(column: Column) -> bool:
    """Whether the field holds the ruling's own number."""
    is_coded = column.share("code", "number") >= 0.8 and not column.is_multivalued
    is_distinct = len(column.counts) > FEWEST_RECORDS and column.uniqueness > 0.2
    return column.is_named("number") or (is_coded and (column.name_has("number", "code") or is_distinct))
