"""Give each field of a table its role. The values decide, and the field's name breaks ties."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kb.model.lists import Choices, FieldRole, ListKind
from kb.read.lists.columns import ENOUGH, Column, columns_of, spread
from kb.read.lists.days import day_reader
from kb.read.lists.field_names import label, stem
from kb.read.lists.list_kinds import (
    best_name,
    is_date,
    is_kind_of_ruling,
    is_text,
    list_kind,
    members_in,
    nested_role,
    question_in,
)
from kb.read.lists.records import KEY, KEY_CODE, VALUE, Table
from kb.read.lists.shapes import SLUG
from kb.text.normalise import natural_order

DATES: tuple[FieldRole, ...] = ("date", "day-first date", "month-first date")
ADDRESS, AN_ID, CONSTANT = "an address", "an id", "a constant"
CHOSEN, OF_THE_LIST, UNREAD = "by choice", "it describes the list", "its list has no text and no stats"
_WORDING = ("question", "answer", "ruling", "erratum", "new wording")
_MOST_COMPARED = 40  # fields that are tried as copies of each other
_MOST_TYPES = 40


@dataclass(eq=False)
class Roles:
    """How one table is read."""

    table: Table
    path: str
    columns: Sequence[Column]
    kind: ListKind = "unread"
    given: dict[str, FieldRole] = field(default_factory=dict)  # by a field's name, as are the next four
    reasons: dict[str, str] = field(default_factory=dict)  # why it is left out
    originals: dict[str, str] = field(default_factory=dict)  # the field that it is a copy of
    inner: dict[str, "Roles"] = field(default_factory=dict)  # how its nested records are read
    chosen: set[str] = field(default_factory=set)

    @cached_property
    def column(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def days(self) -> dict[str, Callable[[str], str | None]]:
        return {name: day_reader(self.column[name], self.given[name]) for name in self.named(*DATES)}

    @cached_property
    def _by_role(self) -> dict[tuple[FieldRole, ...], list[str]]:
        return {}

    def named(self, *roles: FieldRole) -> list[str]:
        """The fields with these roles, the surest first. For use once all roles are given."""
        if roles not in self._by_role:
            self._by_role[roles] = [name for name, role in self.given.items() if role in roles]
        return self._by_role[roles]

    def label(self, name: str) -> str:
        """Where a card's name is "front.title", its "front.cost" is just its cost."""
        outer = "".join(self.named("name")[:1]).rpartition(".")[0]
        return label(name.removeprefix(f"{outer}.") if outer else name)

    @cached_property
    def texts(self) -> list[tuple[str, list[str]]]:
        """The fields of a card's text in order, by label. "Text 1" and "Text 2" are one, and the main one has none."""
        names = [column.name for column in self.columns if self.given[column.name] == "text"]
        groups: dict[str, list[str]] = defaultdict(list)
        for name in names:
            groups[stem(name)].append(name)
        fills = {own: max(self.column[name].fill for name in group) for own, group in groups.items()}
        plain = [stem(name) for name in self.named("text") if not self.column[name].is_nested]
        is_named = bool(plain) and self.column[groups[plain[0]][0]].is_named("text", "card text")
        has_rival = any(fills[other] > 0.7 * fills[plain[0]] for other in plain if other != plain[0])
        main = plain[0] if plain and (is_named or not has_rival) else VALUE
        ordered = sorted(groups, key=lambda own: (own != main, self.column[groups[own][0]].is_nested))
        return [
            ("" if own in (main, VALUE) else self.label(own), sorted(groups[own], key=natural_order)) for own in ordered
        ]

    def path_of(self, name: str) -> str:
        return f"{self.path}/{name}" if self.path else name

    def open(self) -> list[Column]:
        return [column for column in self.columns if column.name not in self.given]

    def give(self, role: FieldRole, columns: Iterable[Column | None], reason: str = "") -> None:
        for column in list(filter(None, columns)):
            if self.given.setdefault(column.name, role) == "leave out":
                self.reasons.setdefault(column.name, reason)

    def give_one(self, role: FieldRole, column: Column | None) -> None:
        if role not in self.given.values():
            self.give(role, [column])


def roles_of(table: Table, path: str, choices: Choices) -> Roles:
    """A choice for one of a file's outermost tables may leave out the name of its sheet."""
    columns = columns_of(table)
    short = {f"{path}/{c.name}": choices[c.name] for c in columns if path and c.name in choices}
    return _read(Roles(table, path, columns), {**short, **choices}, "list")


def _read(roles: Roles, choices: Choices, role_outside: FieldRole) -> Roles:
    for column in roles.columns:
        if choice := choices.get(roles.path_of(column.name)):
            roles.give(choice, [column], CHOSEN)
            roles.chosen.add(column.name)
        elif fixed := roles.table.roles.get(column.name):
            roles.give(fixed, [column])
    nested = {column.name: nested_role(column, roles.columns) for column in roles.open() if column.is_nested}
    if role_outside in ("list", "ruling", "erratum"):
        roles.kind = list_kind(roles.columns, nested | roles.given, expects_rulings=role_outside != "list")
    else:
        roles.kind = "parts"
        nested = {name: "text" if is_text(roles.column[name]) else "field" for name in nested}
    _GUESSES[roles.kind](roles, nested)
    for column in roles.columns:
        if column.is_nested and (role := roles.given[column.name]) != "leave out":
            inner = Roles(column.table, roles.path_of(column.name), column.columns)
            roles.inner[column.name] = _read(inner, choices, role)
    if roles.kind == "headings" and not any(map(_holds_rulings, roles.inner.values())):
        _head_cards(roles)
    return roles


def _guess_cards(roles: Roles, nested: dict[str, FieldRole]) -> None:
    texts = [column for column in roles.open() if not column.is_nested and is_text(column)]
    roles.give_one("name", best_name([column for column in roles.open() if column not in texts], texts))
    _guess_codes(roles)
    _leave_out_addresses_and_ids(roles)
    for role in ("ruling", "erratum"):
        roles.give(role, (text for text in texts if text.is_named(role) or (text.is_prose and text.name_has(role))))
    if "ruling" in roles.given.values():  # a row for each ruling, which repeats its card
        roles.give(
            "date", (c for c in roles.open() if c.name.lower() == "date" or (is_date(c) and c.name_has("ruling")))
        )
    texts = _rules_texts([text for text in texts if text.name not in roles.given])
    roles.give("text", texts[:1])
    _leave_out_copies(roles, texts)
    roles.give("text", texts)
    stems = {stem(text.name) for text in texts}
    roles.give("text", (column for column in roles.open() if stem(column.name) in stems and column.has_words))
    if roles.kind == "parts":
        roles.give("text", (column for column in roles.open() if column.name == VALUE))
        layout = (c for c in roles.open() if c.is_named("type") and all(map(SLUG.fullmatch, c.sample)))
        roles.give("leave out", layout, "a label for programs")
    else:
        roles.give_one("type", _best_type([column for column in roles.open() if not column.is_nested]))
        roles.give("other name", (column for column in roles.open() if _is_other_name(column)))
    for name, role in nested.items():
        roles.give(role, [roles.column[name]])
    _leave_out_constants(roles)
    roles.give("field", roles.open())


def _rules_texts(texts: Sequence[Column]) -> list[Column]:
    """The main text first. Stories and a card's former wording are shown, but not as its rules."""
    if any(text.is_prose for text in texts):
        texts = [text for text in texts if text.prose >= 0.25 or text.is_phrases]
    most = max((text.repetition for text in texts if len(text.records) >= 2 * ENOUGH and text.fill > 0.3), default=0)

    def is_story(text: Column) -> bool:
        is_measured = len(text.records) >= 4 * ENOUGH and not text.name_has("card text")
        return is_measured and text.repetition < 0.4 * most

    rules = [text for text in texts if not is_story(text) and not (texts[1:] and text.name_has("old wording"))]
    return sorted(rules, key=lambda text: -text.bulk * (1 + text.hint("text", "card text")))


def _guess_codes(roles: Roles) -> None:
    """Rulings refer to cards by these. A plain number is one only if it is called so, or if there is no other."""
    name = next((roles.column[name] for name, role in roles.given.items() if role == "name"), None)
    least = 0.9 * (name.uniqueness if name else 1)
    distinct = [c for c in roles.open() if not c.has_several and c.fill >= 0.5 and c.uniqueness >= least]

    def is_code(column: Column) -> bool:
        if column.is_named("code", "card code") or column.name == KEY:
            return column.share("sentence", "address") < 0.5 and all(value.count(" ") < 2 for value in column.sample)
        is_slug = all(map(SLUG.fullmatch, column.sample))
        return column.size >= ENOUGH and column.uniqueness >= 0.9 and (column.share("code", "id") >= 0.8 or is_slug)

    codes = sorted(
        filter(is_code, distinct), key=lambda column: (column.share("id"), -column.hint("code", "card code"))
    )
    roles.give("code", codes or [column for column in distinct if column.is_counter][:1])


def _leave_out_addresses_and_ids(roles: Roles) -> None:
    for column in (column for column in roles.open() if not column.is_nested):
        if column.share("address") >= 0.7:
            roles.give("leave out", [column], ADDRESS)
        elif column.share("id") >= 0.7 or (
            column.name.lower().endswith("id") and all(map(str.isdecimal, column.sample))
        ):
            roles.give("leave out", [column], AN_ID)


def _leave_out_copies(roles: Roles, first: Sequence[Column] = ()) -> None:
    """Of two fields that say the same, the one that already has a role stays."""

    def is_telling(column: Column) -> bool:
        return not column.is_nested and column.has_words and (len(column.counts) > 2 or column.size < 3)

    kept = [roles.column[name] for name, role in roles.given.items() if role not in ("leave out", "code")]
    for column in [c for c in dict.fromkeys([*first, *roles.open()]) if is_telling(c)][:_MOST_COMPARED]:
        if column.name in roles.given:
            continue
        if original := next((other for other in kept if column.is_copy_of(other)), None):
            roles.give("leave out", [column], f"a copy of {original.name}")
            roles.originals[column.name] = original.name
        elif column in first:
            kept.append(column)


def _leave_out_constants(roles: Roles) -> None:
    """One that is written for people stays: a file may have all the cards of one faction."""
    constant = (c for c in roles.open() if c.size >= ENOUGH and c.fill == 1 and len(c.counts) == 1 and not c.is_nested)
    roles.give("leave out", (column for column in constant if all(map(SLUG.fullmatch, column.sample))), CONSTANT)


def _best_type(columns: Sequence[Column]) -> Column | None:
    """Cards of one type fill the same fields."""
    worded = [column for column in columns if column.share("words") >= 0.8 and column.fill >= 0.5]
    if named := [column for column in worded if column.name_has("type")]:
        return max(named, key=lambda column: (column.hint("type"), not column.has_several))
    few = [
        c
        for c in worded
        if c.fill >= 0.9 and c.size >= 2 * ENOUGH and 1 < len(c.counts) <= min(_MOST_TYPES, c.size / 8)
    ]
    best = max(few[:_MOST_COMPARED], key=_foretells_fields, default=None)
    return best if best and _foretells_fields(best) > 0.15 else None


def _foretells_fields(column: Column) -> float:
    """How much more often two records fill the same fields if they have the same value in this one."""
    patterns: dict[tuple[str, ...], Counter[frozenset[str]]] = defaultdict(Counter)
    for record in spread(column.records):
        patterns[record.strings(column.name)][frozenset((*record.values, *record.nested))] += 1

    def agreement(groups: Iterable[Counter[frozenset[str]]]) -> float:
        pairs = [(sum(n * (n - 1) for n in group.values()), group.total() * (group.total() - 1)) for group in groups]
        return sum(same for same, _ in pairs) / max(1, sum(every for _, every in pairs))

    return agreement(patterns.values()) - agreement([sum(patterns.values(), Counter())])


def _is_other_name(column: Column) -> bool:
    """Only its name can tell it from a subtitle."""
    return column.name_has("name", "other name") and column.may_name and column.uniqueness >= 0.9


def _guess_rulings(roles: Roles, nested: dict[str, FieldRole]) -> None:
    _guess_wording(roles, nested)
    plain = [column for column in roles.open() if not column.is_nested]
    if not set(DATES) & set(roles.given.values()):
        dates = [c for c in plain if is_date(c) or (c.name_has("date") and c.share("number") >= 0.9)]
        roles.give("date", dates[:1])
    for role in ("page", "section"):
        roles.give(role, (column for column in plain if column.is_named(role)))
    roles.give("verified", (column for column in plain if column.name_has("verified") and column.share("flag") > 0.5))
    roles.give("type", (column for column in plain if is_kind_of_ruling(column)))
    roles.give("source", (c for c in plain if c.share("address") >= 0.5 or c.is_named("source") or is_date(c)))
    _guess_cards_named(roles)
    roles.give("number", (c for c in roles.open() if c in plain and _is_number(c) and c.share("id") < 0.7))
    _leave_out_addresses_and_ids(roles)
    _leave_out_copies(roles)
    _leave_out_constants(roles)
    roles.give("source", (column for column in roles.open() if column.name_has("source")))
    roles.give("field", roles.open())


def _guess_wording(roles: Roles, nested: dict[str, FieldRole]) -> None:
    """The fields that hold the ruling itself."""
    question = question_in([c for c in roles.open() if nested.get(c.name) not in ("list", "ruling", "erratum")])
    roles.give_one("question", question)
    has_question = "question" in roles.given.values()
    roles.give("answer", (column for column in roles.open() if column.is_named("answer") and has_question))
    for name, role in nested.items():
        if role != "field" and not (role == "text" and has_question):
            roles.give("ruling" if role == "text" else role, [roles.column[name]])
    worded = [column for column in roles.open() if column.has_words]
    has_old = any(column.is_named("old wording") for column in worded)
    roles.give("old wording", (column for column in worded if column.is_named("old wording")))
    roles.give("erratum", (column for column in worded if column.is_named("erratum")))
    is_only_text = not any(is_text(column) for column in worded if not column.is_named("new wording"))
    new = (c for c in worded if c.is_named("new wording") and (has_old or (is_only_text and c.uniqueness > 0.5)))
    roles.give("new wording", new)
    named = [c for c in roles.open() if c.is_named("ruling", "answer") or (c.is_prose and c.name_has("ruling"))]
    roles.give("ruling", named[:1])
    _leave_out_copies(roles, named)
    roles.give("ruling", named)
    if not {"answer", "ruling", "erratum", "new wording"} & set(roles.given.values()):
        # An answer may be a bare "Yes", and follows its question.
        texts = [c for c in roles.open() if is_text(c) or (has_question and (c.closed > 0.5 or _is_yes_or_no(c)))]
        best = max(texts, key=lambda c: (not c.is_named("card text"), c.hint("text"), c.bulk), default=None)
        roles.give("answer" if has_question else "ruling", [best])
    # Some records may have their ruling in another field than the rest.
    wording = (roles.column[name] for name, role in roles.given.items() if role in _WORDING)
    filled = {record for column in wording if not column.is_nested for record in column.records}
    roles.give("ruling", (c for c in roles.open() if is_text(c) and filled.isdisjoint(c.records)))


def _is_yes_or_no(column: Column) -> bool:
    return sum(value.lower() in ("yes", "no") for value in column.sample) * 2 > len(column.sample)


def _guess_cards_named(roles: Roles) -> None:
    """The fields that say which card a ruling is on: one of names, one of codes, or both."""
    candidates = [column for column in roles.open() if not (column.is_prose and column.prose > 0.9)]
    named = [c for c in candidates if c.is_named("card", "name", "title") and c.share("id", "code") < 0.8]
    worded = [c for c in candidates if c.may_name and not c.is_named("type", "code", "card code", "verified")]
    by_name = [c for c in candidates if c.name_has("card") and (c.is_nested or c.may_name)]
    unnamed = [c for c in worded if (c.size >= ENOUGH and c.uniqueness > 0.05) or c.name.startswith("Column")]
    unnamed = unnamed or [c for c in worded if c.uniqueness > 0.4 and not all(map(SLUG.fullmatch, c.sample))]
    best = max(named or by_name or unnamed, key=lambda c: (c.hint("card"), len(c.counts)), default=None)
    codes = [column for column in candidates if column is not best and _refers_to_cards(column, best)]
    if "card" not in roles.given.values():
        roles.give("card", [best, *codes[:1]])
    # One column may have the cards, and another the topics of the other rows.
    others = (c for c in (*named, *unnamed) if best and not set(c.records) & set(best.records))
    roles.give("card", others)


def _refers_to_cards(column: Column, names: Column | None) -> bool:
    if column.is_nested or column.name == KEY_CODE or column.is_named("card code") or column.name.lower() == "code":
        return not column.is_nested
    if column.share("code", "id", "number") < 0.8:
        return False
    if column.name == KEY or column.name_has("card"):
        return True
    if names or column.is_named("number") or column.is_counter:
        return False
    # A ruling's own number is never repeated, and most cards have several rulings.
    return column.has_several or column.uniqueness < 1 or (not column.is_named("code") and column.share("number") < 0.8)


def _is_number(column: Column) -> bool:
    is_coded = column.share("code", "number") >= 0.8 and not column.has_several
    is_distinct = len(column.counts) > ENOUGH and column.uniqueness > 0.2
    return column.is_named("number") or (is_coded and (column.name_has("number", "code") or is_distinct))


def _guess_groups(roles: Roles, nested: dict[str, FieldRole]) -> None:
    name = best_name(roles.open(), ())
    roles.give_one("name", name)
    roles.give_one("members", name and members_in(roles.open(), name))
    _guess_codes(roles)
    _leave_out_addresses_and_ids(roles)
    roles.give("field", roles.open())


def _guess_headings(roles: Roles, nested: dict[str, FieldRole]) -> None:
    """Records that only hold other lists. Their names head those, and their dates and sources pass on to rulings."""
    for name, role in nested.items():
        roles.give(role, [roles.column[name]] if role in ("list", "ruling", "erratum") else [])
    plain = [column for column in roles.open() if not column.is_nested]
    keys = [column for column in plain if column.name in (KEY, KEY_CODE) or column.is_named("code", "card code")]
    roles.give("card", [best_name(plain, ()), *keys[:1]])
    roles.give("date", [column for column in plain if is_date(column)][:1])
    roles.give("source", (column for column in plain if column.is_named("source")))
    roles.give("leave out", roles.open(), OF_THE_LIST)


def _holds_rulings(roles: Roles) -> bool:
    return roles.kind == "rulings" or (roles.kind == "headings" and any(map(_holds_rulings, roles.inner.values())))


def _head_cards(roles: Roles) -> None:
    """A set gives its cards its name, and nothing else."""
    names = [name for name, role in roles.given.items() if role == "card" and name not in roles.chosen][:1]
    for name, role in roles.given.items():
        if role in ("card", "date", "source") and name not in roles.chosen:
            roles.given[name] = "section" if name in names else "leave out"
            roles.reasons |= {} if name in names else {name: OF_THE_LIST}


def _guess_nothing(roles: Roles, nested: dict[str, FieldRole]) -> None:
    roles.give("leave out", roles.open(), UNREAD)


_GUESSES: dict[ListKind, Callable[[Roles, dict[str, FieldRole]], None]] = {
    "cards": _guess_cards,
    "parts": _guess_cards,
    "rulings": _guess_rulings,
    "groups": _guess_groups,
    "headings": _guess_headings,
    "unread": _guess_nothing,
}
