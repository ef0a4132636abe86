"""Report what became of a list's fields, what it holds that is not published, and where its reading is in doubt."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kb.model import Block, Doubt
from kb.model.lists import Choices, FieldReport, ListReport
from kb.read.left_out import UNREAD_VALUES, left_out
from kb.read.lists import cells
from kb.read.lists.columns import FEWEST_RECORDS, Column, sample_of
from kb.read.lists.records import Record
from kb.read.lists.roles import ADDRESS, CHOSEN, DATES, DESCRIBES_LIST, UNREAD, Roles
from kb.read.lists.shapes import shape
from kb.text.dates import possible_days

Lines = Mapping[Record, int]  # the line of each record's entry
_SAMPLES = 3  # records
_LONGEST_SAMPLE = 300  # characters
_HEADING = re.compile(r"^#{1,4} \S|<h[1-4]\b", re.MULTILINE)
_LEFTOVER_MARKUP = re.compile(r"\{[@#%{]|\\[a-z]{3,}\{|</\w+>|&\w{2,6};|\$\{|\]\(http")  # in text that was read
_CHOOSE_ROLES = "Give the fields their roles, in the preview or under `fields` in the pack"


def with_nested(roles: Roles) -> Iterator[Roles]:
    """A table's roles, and those of all the tables nested in it."""
    yield roles
    for inner in roles.inner.values():
        yield from with_nested(inner)


def list_report(roles: Roles, lines: Lines) -> ListReport:
    shown = _samples(roles, lines)

    def field_report(name: str) -> FieldReport:
        values = (", ".join(record.strings(name)[:20])[:_LONGEST_SAMPLE] for record in shown)
        reason = roles.reasons.get(name, "")
        return FieldReport(roles.path_of(name), name, roles.given[name], reason, name in roles.chosen, tuple(values))

    fields = tuple(field_report(column.name) for column in roles.columns)
    return ListReport(roles.path, roles.kind, len(roles.table.records), fields, tuple(lines.get(r, 0) for r in shown))


def _samples(roles: Roles, lines: Lines) -> list[Record]:
    """A few records that between them fill the most fields."""
    candidates = sample_of([record for record in roles.table.records if record in lines] or roles.table.records)
    chosen: list[Record] = []
    seen: set[str] = set()
    while candidates and len(chosen) < _SAMPLES:
        chosen.append(best := max(candidates, key=lambda record: len({*record.values, *record.nested} - seen)))
        candidates.remove(best)
        seen.update(best.values, best.nested)
    return chosen


def left_out_blocks(outermost: Sequence[Roles], every: Sequence[Roles], lines: Lines) -> Iterator[Block]:
    """Report what the cells hide or strike out, and one value of each field whose words are not published."""
    line = 1
    for record in (record for roles in outermost for record in (*roles.table.above, *roles.table.records)):
        line = record.line or lines.get(record, line)
        for block in (block for value in record.all_strings() for block in cells.unseen_parts(value)):
            yield replace(block, line=line, end_line=record.end_line or line, settled=True)
    for roles in every:
        for name, reason in roles.reasons.items():
            if private := next(_private_values(roles.column[name], reason), ""):
                yield from left_out(UNREAD_VALUES, f"{roles.path_of(name)}: {private}", 1)
        for record in _without_entry(roles)[:FEWEST_RECORDS]:
            yield from left_out(UNREAD_VALUES, " ".join(record.all_strings()), record.line or 1)


def _private_values(column: Column, reason: str) -> Iterator[str]:
    for value in column.sample:
        is_mail = reason == ADDRESS and "@" in value and "/" not in value
        is_words = reason == UNREAD and shape(value) in ("words", "sentence")
        if reason == CHOSEN or is_mail or is_words or (reason == DESCRIBES_LIST and shape(value) == "sentence"):
            yield value


def _without_entry(roles: Roles) -> list[Record]:
    """The records of cards that have neither a name nor a text."""
    if roles.kind != "cards":
        return []
    return [r for r in roles.table.records if not any(map(r.strings, roles.fields("name", "text")))]


def doubts(every: Sequence[Roles], lines: Lines, choices: Choices) -> Iterator[Doubt]:
    for roles in every:
        first = next((lines[record] for record in roles.table.records if record in lines), 1)
        yield from (Doubt(first, reason, is_serious, _CHOOSE_ROLES) for reason, is_serious in _doubts(roles, lines))
    paths = {name for roles in every for column in roles.columns for name in (column.name, roles.path_of(column.name))}
    for path in choices.keys() - paths:
        yield Doubt(1, f"the pack gives a role to the field “{path}”, which this version lacks", is_serious=True)


def _doubts(roles: Roles, lines: Lines) -> Iterator[tuple[str, bool]]:
    """The doubts about one table, each with whether it is serious."""
    size, where = len(roles.table.records), f" of “{roles.path}”" if roles.path else ""
    if roles.kind == "unread" and not roles.chosen:
        is_most = size > len(lines) and size >= FEWEST_RECORDS
        yield f"the {size:,} records{where} have no text and no stats, so they are not read", is_most
    stats = [name for name in roles.fields("field") if roles.column[name].is_stat and roles.column[name].fill > 0.5]
    if roles.kind == "rulings" and size >= FEWEST_RECORDS and len(stats) >= 4 and not roles.chosen:
        yield f"the records{where} are taken for rulings, but have stats as cards do, such as “{stats[0]}”", True
    cards = roles.table.records if roles.kind == "cards" else ()
    nameless = [record for record in cards if not any(map(record.strings, roles.fields("name")))]
    if nameless:
        outcome = "Those with a text go by their type and number, and the others are not read"
        yield f"{len(nameless):,} of the {size:,} records{where} have no name. {outcome}", len(nameless) * 3 > size
    for column in (column for column in roles.columns if column.name not in roles.chosen):
        for reason, is_serious in _doubts_of_field(column, roles):
            yield f"the field “{roles.path_of(column.name)}” {reason}", is_serious


def _doubts_of_field(column: Column, roles: Roles) -> Iterator[tuple[str, bool]]:
    role = roles.given[column.name]
    is_guessed_name = role == "name" and roles.kind == "cards" and not column.name_has("name", "title", "card")
    if is_guessed_name and column.uniqueness * column.fill < 0.6:
        yield "is taken for the name, but many records share a value or have none", True
    if role == "field" and roles.kind == "cards" and column.is_prose and not column.name_has("flavour"):
        yield "has sentences, and is shown beside the card's text and not in it", not roles.fields("text")
    if role == "ruling" and roles.kind == "rulings" and not column.is_nested and column.size >= FEWEST_RECORDS:
        is_unfiled = not roles.fields("card", "section") and "/" not in roles.path_of(column.name)
        if is_unfiled and roles.fields("field"):
            yield "is taken for rulings, but no field names their cards", True
    if role in ("ruling", "erratum", "answer") and any(len(_HEADING.findall(value)) > 3 for value in column.sample):
        yield "holds whole articles, and each is taken for one ruling. Add each as a document of its own", True
    if role in DATES:
        values = (value for values in column.counts for value in values if not roles.days[column.name](value))
        if unsure := next((value for value in values if len(possible_days(value)) > 1), None):
            yield f"does not show whether the day or the month comes first in {unsure}, so that is not used", False
    if role in ("text", "ruling", "question", "answer") and not column.is_nested:
        read = (_LEFTOVER_MARKUP.search(cells.one_line(value)) for value in sample_of(column.sample, 100))
        if len(found := list(filter(None, read))) * 20 > min(100, len(column.sample)):
            yield f"has markup that can't be read, such as “{found[0].string[found[0].start() :][:20]}”", True
