"""The entries in one record, for every format that is a table of rulings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from kb.model import Block, Instruction
from kb.read.tabular import cards, cells
from kb.read.tabular.column_names import CITING, Cell, Column, column, is_entry_kind, is_errata, plain_name
from kb.text.dates import possible_days
from kb.text.styled import Styled

_PAGE = re.compile(r"(?:(?:pages?|pg|pp?|seiten?|s)\.? ?)?(\d{1,4}(?: ?[-–,] ?\d{1,4}){0,20})", re.IGNORECASE)
_UNVERIFIED = "Its record marks this ruling as not verified."
_UNANSWERED = "The source has no answer to this question."
_ERRATA, GENERAL = "Errata", "General"


@dataclass(frozen=True)
class Record:
    cells: tuple[Cell, ...]
    headings: tuple[str, ...] = ()  # those that it stands under, besides the ones in its cells
    line: int = 0  # if the format has lines
    end_line: int = 0


@dataclass(frozen=True)
class RecordEntry:
    headings: tuple[str, ...]
    blocks: list[Block]
    record: Record
    is_under_code: bool = False  # its last heading is a card's code, and not its name


class _Row:
    """A record's cells. Each is taken once, so that those left over can be kept too."""

    def __init__(self, given: Iterable[Cell]) -> None:
        self.left = [_plain_number(cell) for cell in given if cells.paragraphs(cell[1])]

    def has(self, wanted: Column) -> bool:
        return any(column(name) == wanted for name, _ in self.left)

    def take(self, *preferred: Column) -> str:
        """The first cell of the first of these kinds that has one."""
        for wanted in preferred:
            for at, (name, _) in enumerate(self.left):
                if column(name) == wanted:
                    return self.left.pop(at)[1]
        return ""

    def take_all(self, *wanted: Column) -> list[Cell]:
        taken = [cell for cell in self.left if column(cell[0]) in wanted]
        self.left = [cell for cell in self.left if column(cell[0]) not in wanted]
        return taken

    def take_headings(self) -> list[str]:
        sections = [text for _, text in self.take_all("section")]
        return [cells.one_line(text) for text in (*sections, self.take("subject", "title", "code")) if text]

    def find_question(self) -> None:
        """Help pages put the question in the title, and the answer in the body."""
        is_answered = self.has("answer")
        if self.has("question") or not (is_answered or self.has("text")):
            return
        for at, (name, text) in enumerate(self.left):
            if (column(name) == "title" or (name == "name" and is_answered)) and text.rstrip().endswith("?"):
                self.left[at] = ("Question", text)

    def take_kind(self) -> list[str]:
        """A "Type" column may tell errata from questions, or may hold something else, such as a card's type."""
        kinds = self.take_all("kind")
        self.left += [cell for cell in kinds if not is_entry_kind(cell[1])]
        return [_ERRATA for _, text in kinds if is_errata(text)]

    def take_date(self) -> str | None:
        """One that could be read two ways stays in the citation."""
        for cell in (cell for cell in self.left if column(cell[0]) == "date"):
            if len(days := possible_days(cell[1])) == 1:
                self.left.remove(cell)
                return days[0]
        return None

    def take_attributions(self) -> list[str]:
        found = []
        for at, (name, text) in enumerate(self.left):
            if column(name) in ("question", "answer", "ruling", "text", "remark") and not _is_plural(name):
                attribution, rest = cells.attribution(text)
                found += [attribution] if attribution else []
                self.left[at] = name, rest
        return found

    def take_caveat(self) -> str:
        self.take_all("housekeeping")
        is_unverified = any(text.strip().lower() in ("false", "no", "0") for _, text in self.take_all("verified"))
        return _UNVERIFIED if is_unverified else ""

    def take_page(self) -> str:
        found = [(cell, _PAGE.fullmatch(cell[1].strip())) for cell in self.take_all("page")]
        self.left += [cell for cell, page in found if not page]
        return ", ".join(page[1] for _, page in found if page)


def _plain_number(cell: Cell) -> Cell:
    """Some programs save page 12 as 12.0."""
    name, text = cell
    return (name, text.removesuffix(".0")) if column(name) in ("page", "number") else cell


def split_headings(given: Iterable[Cell]) -> tuple[list[str], list[Cell]]:
    row = _Row(given)
    return row.take_headings(), row.left


def record_entries(record: Record) -> Iterator[RecordEntry]:
    if not cards.is_card(record.cells):
        yield from _ruling_entries(record, record)
        return
    name, blocks = cards.read_card(record.cells)
    if name and not cards.is_total(record.cells):
        yield RecordEntry((name,), blocks, record)
    for cell in (cell for cell in record.cells if cards.role(cell[0]) == "ruling"):
        yield from _ruling_entries(Record((cell,), (name,)), record)


def _ruling_entries(part: Record, record: Record) -> Iterator[RecordEntry]:
    row = _Row(part.cells)
    row.find_question()
    is_under_code = row.has("code") and not (row.has("subject") or row.has("title"))
    named = [*filter(None, map(cells.one_line, part.headings)), *row.take_headings(), *row.take_kind()]
    headings = tuple(dict.fromkeys(name for name in named if not is_errata(name)))
    page, date, caveat = row.take_page(), row.take_date(), row.take_caveat()
    attributions = row.take_attributions()
    rulings, errata = _runs(row)
    if any(map(is_errata, named)):
        rulings, errata = [run for run in rulings if _asks(run)], [run for run in rulings if not _asks(run)] + errata
    cited = [*attributions, *map(_cited, row.left)]
    source = [cells.paragraph(" · ".join(cited), "source")] if cited else []
    placed = [(headings, _with_page(run, page)) for whole in rulings for run in _without_stray_question(whole)]
    placed += [(_errata_headings(headings, page), run) for run in errata]
    for above, (first, *others) in placed:
        first = replace(first, date=date, caveat=" ".join(filter(None, (first.caveat, caveat))))
        yield RecordEntry(above, [first, *others, *source], record, is_under_code)


def _without_stray_question(run: list[Block]) -> list[list[Block]]:
    """An export may leave the next question at the end of an answer. There it would seem to have that answer."""
    *before, last = run
    is_stray = _asks(run) and last.kind == "paragraph" and last.text.endswith("?") and last.text.count(" ") > 4
    if is_stray and any(block.kind == "answer" for block in before):
        return [before, [replace(last, kind="question", caveat=_UNANSWERED)]]
    return [run]


def _runs(row: _Row) -> tuple[list[list[Block]], list[list[Block]]]:
    """The blocks of each ruling, and of each erratum. What is left in the row is their citation."""
    rulings = _question(row) + _rulings(row, "ruling")
    replacement = _replacement(row)
    if replacement and not rulings:
        return [], replacement  # anything after the new wording would be read as part of it
    errata = _rulings(row, "erratum")
    if not rulings and not errata:
        rulings = _rulings(row, "text") or _rulings(row, "remark")
    cited = [cell for wanted in CITING for cell in row.take_all(wanted)]
    cited += row.take_all("new") if _is_flag(row) else []
    others = [block for cell in row.left for block in _labelled(cell)]
    row.left = cited
    if rulings or errata:
        (rulings or errata)[-1].extend(others)
    elif others:
        rulings = [others]
    return rulings, replacement + errata


def _asks(run: list[Block]) -> bool:
    return run[0].kind == "question"


def _question(row: _Row) -> list[list[Block]]:
    question = row.take("question")
    if not question and row.has("answer"):
        return [cells.paragraphs(row.take("answer"))]
    if not question:
        return []
    answer = row.take("answer", "ruling", "text")
    blocks = cells.opening(cells.paragraphs(question), "question")
    return [blocks + cells.opening(cells.paragraphs(answer), "answer") if answer else blocks]


def _rulings(row: _Row, wanted: Column) -> list[list[Block]]:
    # A record may give the same words twice, as text and as HTML.
    distinct = {cells.one_line(text): (name, text) for name, text in row.take_all(wanted)}
    return [run for name, text in distinct.values() for run in cells.rulings(text, _is_plural(name))]


def _is_plural(name: str) -> bool:
    return plain_name(name).endswith(("s", "ungen", "errata"))


def _replacement(row: _Row) -> list[list[Block]]:
    # A column "Updated" is as likely to hold a date, and "New" a tick.
    if not row.has("old") and (not row.has("new") or row.has("erratum") or row.has("text") or _is_flag(row)):
        return []
    old = _unquoted(row.take("old"))
    new = _unquoted(row.take("new", "erratum"))
    if not new:
        row.left.append(("Old wording", old))
        return []
    shown = cells.paragraph(f"Replace “{old}” with “{new}”" if old else f"Should read: “{new}”")
    return [[replace(shown, instruction=Instruction("replace-part", old or None, new))]]


def _is_flag(row: _Row) -> bool:
    return not any(re.search(r"[^\W\d] [^\W\d]", text) for name, text in row.left if column(name) == "new")


def _unquoted(cell: str) -> str:
    text = cells.one_line(cell)
    return quoted[1].strip() if (quoted := re.fullmatch(r"[“\"«]([^“”\"«»]+)[”\"»]", text)) else text


def _errata_headings(headings: tuple[str, ...], page: str) -> tuple[str, ...]:
    """An erratum's page goes in its heading, where it can't be taken for part of the new wording."""
    *above, last = headings or (GENERAL,)
    return (_ERRATA, *above, f"{last} (p. {page})" if page else last)


def _with_page(run: list[Block], page: str) -> list[Block]:
    if not page:
        return run
    return [*run[:-1], replace(run[-1], content=Styled.join([run[-1].content, Styled.of(f" (p. {page})")]))]


def _cited(cell: Cell) -> str:
    if column(cell[0]) not in CITING:
        return " ".join(block.text for block in _labelled(cell))
    line = cells.one_line(cell[1])
    return f"No. {line}" if line.isdigit() and column(cell[0]) == "number" else line


def _labelled(cell: Cell) -> list[Block]:
    name, (first, *others) = cells.one_line(cell[0]).rstrip(" :"), cells.paragraphs(cell[1])
    label = Styled.of(f"{name}: " if name else "")
    return [replace(first, content=Styled.join([label, first.content])), *others]
