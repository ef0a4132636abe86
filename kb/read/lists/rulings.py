"""Turn a record of rulings into the blocks of its entries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kb.model import Block, Instruction, Reference
from kb.model.lists import FieldRole
from kb.read.lists import cells
from kb.read.lists.blocks import GENERAL, RecordEntry
from kb.read.lists.days import day_in_references
from kb.read.lists.field_names import is_entry_kind, is_errata, label
from kb.read.lists.fields import references, shown_fields
from kb.read.lists.records import VALUE, Record
from kb.read.lists.roles import DATES, Roles
from kb.read.lists.shapes import shape
from kb.text.styled import Styled

_PAGE = re.compile(
    r"""(?: (?:pages?|pg|pp?|seiten?|s) \.?[ ]? )?
        (?P<numbers> \d{1,4} (?:[ ]?[-–,][ ]?\d{1,4}){0,20} )""",
    re.IGNORECASE | re.VERBOSE,
)
_UNVERIFIED = "Its record marks this ruling as not verified."
_UNANSWERED = "The source has no answer to this question."
_ERRATA = "Errata"
_MOST_IN_HEADING = 3  # names of cards


@dataclass(frozen=True)
class RulingContext:
    """A ruling's sections, cards, date and citation, from its own record and from the records around it."""

    sections: tuple[str, ...] = ()
    about: tuple[Reference, ...] = ()
    date: str | None = None
    cited: tuple[str, ...] = ()
    page: str = ""

    @property
    def heading(self) -> str:
        names = [reference.name or reference.code for reference in self.about]
        more = f" and {len(names) - _MOST_IN_HEADING} more" if names[_MOST_IN_HEADING:] else ""
        return ", ".join(names[:_MOST_IN_HEADING]) + more

    def under(self, *sections: str) -> "RulingContext":
        return replace(self, sections=(*self.sections, *sections))

    def on(self, about: list[Reference]) -> "RulingContext":
        """The context of a ruling on these cards. The card or set that it was about becomes a section."""
        return replace(self.under(self.heading), about=tuple(about)) if about else self


def context_of(record: Record, roles: Roles, outer: RulingContext) -> RulingContext:
    def values(*wanted: FieldRole) -> list[tuple[str, str]]:
        found = ((name, cells.one_line(value)) for name in roles.fields(*wanted) for value in record.strings(name))
        return [(name, value) for name, value in found if value]

    context = outer.under(*(value for _, value in values("section"))).on(_about(record, roles))
    if any(is_errata(value) for _, value in values("type")):
        context = context.under(_ERRATA)
    # Some programs save page 12 as 12.0.
    numbers = [value.removesuffix(".0") for _, value in values("number")]
    cited = [f"No. {number}" if number.isdigit() else number for number in numbers]
    context = dated(replace(context, cited=tuple(cited)), record, roles)
    cited = [*context.cited, *(value for _, value in values("source"))]
    pages = [(_PAGE.fullmatch(value.removesuffix(".0")), f"{label(name)}: {value}") for name, value in values("page")]
    cited += [written for page, written in pages if not page]
    cited += [f"{label(name)}: {value}" for name, value in values("type") if not is_entry_kind(value)]
    return replace(
        context,
        cited=(*cited, *outer.cited),
        page=", ".join(page["numbers"] for page, _ in pages if page) or outer.page,
    )


def dated(context: RulingContext, record: Record, roles: Roles) -> RulingContext:
    """Add the record's date to the context. A date that gives no single day goes into the citation instead."""
    days = [(roles.days[name](value), value) for name in roles.fields(*DATES) for value in record.strings(name)]
    unread = (cells.one_line(value) for day, value in days if not day)
    return replace(context, date=next((day for day, _ in days if day), context.date), cited=(*context.cited, *unread))


def _about(record: Record, roles: Roles) -> list[Reference]:
    """The cards that a ruling is on. Where one field has names and another codes, they are the same cards."""
    found = [cards for name in roles.fields("card") if (cards := references(record, name, roles))]
    named = [cards for cards in found if cards[0].name]
    coded = [cards for cards in found if not cards[0].name]
    if named and coded and len(named[0]) == len(coded[0]):
        named[0] = [replace(name, code=code.code) for name, code in zip(named[0], coded[0], strict=True)]
    return [reference for cards in named or coded[:1] for reference in cards]


def ruling_entries(record: Record, roles: Roles, context: RulingContext) -> Iterator[RecordEntry]:
    named = [*context.sections, context.heading]
    headings = tuple(dict.fromkeys(name for name in named if name and not is_errata(name)))
    rulings = list(_rulings_in(record, roles))
    notes, details = _other_values(record, roles)
    if notes and not rulings:
        rulings = [_RulingBlocks(notes)]
    elif rulings and not rulings[-1].blocks[0].instruction:
        rulings[-1].blocks.extend(notes)
    else:  # anything after an erratum's new wording would be read as part of it
        details = [*details, *(note.text for note in notes)]
    verified = (value.lower() for name in roles.fields("verified") for value in record.strings(name))
    is_unverified = any(value in ("false", "no", "0") for value in verified)
    for ruling in rulings:
        is_erratum = ruling.is_erratum or (any(map(is_errata, named)) and not _is_question(ruling.blocks))
        sources = " · ".join(filter(None, [ruling.attribution, *context.cited]))
        cited = " · ".join(filter(None, [sources, *details]))
        for first, *others in [ruling.blocks] if is_erratum else _without_stray_question(ruling.blocks):
            first = replace(
                first,
                date=context.date or day_in_references(sources),
                caveat=" ".join(filter(None, (first.caveat, _UNVERIFIED * is_unverified))),
                about=context.about,
            )
            blocks = [first, *others] if is_erratum else _with_page([first, *others], context.page)
            yield RecordEntry(
                _errata_headings(headings, context.page) if is_erratum else headings,
                [*blocks, *([cells.paragraph(cited, "source")] if cited else [])],
                record,
                is_under_code=bool(context.about) and not context.about[0].name,
            )


@dataclass
class _RulingBlocks:
    """The blocks of one ruling."""

    blocks: list[Block]
    attribution: str = ""
    is_erratum: bool = False


def _rulings_in(record: Record, roles: Roles) -> Iterator[_RulingBlocks]:
    def written(role: FieldRole) -> list[tuple[str, tuple[str, ...]]]:
        """The names and values of the filled fields with this role, except those that hold nested rulings."""
        names = (name for name in roles.fields(role) if role not in ("ruling", "erratum") or name not in record.nested)
        return [(name, values) for name in names if any(map(cells.paragraphs, values := record.strings(name)))]

    def whole(fields: list[tuple[str, tuple[str, ...]]]) -> str:
        return "\n\n".join(value for _, values in fields for value in values)

    answers, rulings, errata = written("answer"), written("ruling"), written("erratum")
    if question := whole(written("question")):
        answer = whole(answers or rulings[:1])
        rulings = rulings if answers else rulings[1:]
        yield _question(question, answer)
    else:
        rulings = [*((name, ("\n\n".join(values),)) for name, values in answers), *rulings]
    old, new = _unquoted(whole(written("old wording"))), _unquoted(whole(written("new wording")))
    if old and not new:
        new, errata = _unquoted(whole(errata)), []
    for is_erratum, fields in ((False, rulings), (True, errata)):
        for name, values in fields:
            yield from (replace(run, is_erratum=is_erratum) for run in _rulings_in_field(name, values))
    if new:
        shown = cells.paragraph(f"Replace “{old}” with “{new}”" if old else f"Should read: “{new}”")
        yield _RulingBlocks(
            [replace(shown, instruction=Instruction("replace-part", old or None, new))], is_erratum=True
        )
    elif old:
        yield _RulingBlocks([cells.paragraph(f"Old wording: {old}")])


def _question(question: str, answer: str) -> _RulingBlocks:
    (asker, question), (answerer, answer) = cells.attribution(question), cells.attribution(answer)
    blocks = cells.opening(cells.paragraphs(question), "question")
    blocks += cells.opening(cells.paragraphs(answer), "answer") if answer else []
    return _RulingBlocks(blocks, " · ".join(filter(None, [asker, answerer])))


def _rulings_in_field(name: str, values: tuple[str, ...]) -> Iterator[_RulingBlocks]:
    """One ruling for each value. A lone value in a field with a plural name may list several."""
    is_list = not values[1:] and (name == VALUE or name.lower().endswith(("s", "ungen", "errata")))
    for value in values:
        runs = list(cells.rulings(value, is_list))
        attribution, rest = cells.attribution(value) if len(runs) == 1 or not is_list else ("", value)
        yield from (_RulingBlocks(run, attribution) for run in (cells.rulings(rest, is_list) if attribution else runs))


def _other_values(record: Record, roles: Roles) -> tuple[list[Block], list[str]]:
    """A ruling's other fields: sentences as notes that follow it, and short values for its citation."""
    if roles.kind != "rulings":  # a card shows these fields itself
        return [], []
    others = {name for name in (*record.values, *record.nested) if roles.given[name] in ("field", "leave out", "text")}
    values = {name: content for name, content in record.values.items() if name in others}
    nested = {name: content for name, content in record.nested.items() if name in others}
    fields = shown_fields(Record(values, nested), roles)
    notes = [cells.paragraph(f"{name}: {value}") for name, value in fields if shape(value) == "sentence"]
    return notes, [f"{name}: {value}" for name, value in fields if shape(value) != "sentence"]


def _without_stray_question(run: list[Block]) -> list[list[Block]]:
    """Split off a question that an export left at the end of an answer, where it would seem to have that answer."""
    *before, last = run
    is_stray = _is_question(run) and last.kind == "paragraph" and last.text.endswith("?") and last.text.count(" ") > 4
    if is_stray and any(block.kind == "answer" for block in before):
        return [before, [replace(last, kind="question", caveat=_UNANSWERED)]]
    return [run]


def _is_question(run: list[Block]) -> bool:
    return run[0].kind == "question"


def _unquoted(cell: str) -> str:
    text = cells.one_line(cell)
    return quoted[1].strip() if (quoted := re.fullmatch(r"[“\"«]([^“”\"«»]+)[”\"»]", text)) else text


def _errata_headings(headings: tuple[str, ...], page: str) -> tuple[str, ...]:
    """An erratum's headings. Its page goes in the last, where it can't be taken for part of the new wording."""
    *above, last = headings or (GENERAL,)
    return (_ERRATA, *above, f"{last} (p. {page})" if page else last)


def _with_page(run: list[Block], page: str) -> list[Block]:
    if not page:
        return run
    return [*run[:-1], replace(run[-1], content=Styled.join([run[-1].content, Styled.of(f" (p. {page})")]))]
