"""A sheet of records as a document: its entries in order, under their headings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from kb.model import Block
from kb.read.limits import MOST_LINES, MOST_TEXT, check_count, check_nesting, check_size
from kb.read.tabular import cells
from kb.read.tabular.records import GENERAL, Record, RecordEntry, record_entries
from kb.text.styled import Styled


@dataclass(frozen=True)
class Sheet:
    records: Sequence[Record]
    title: str = ""
    preface: Sequence[Record] = ()  # what the file says about itself

    @property
    def front(self) -> list[Record]:
        """The title and the preface, for a table that is only one part of its file."""
        return [Record((("", self.title),)), *self.preface]


def sheet_blocks(table: Sheet) -> list[Block]:
    entries = _without_reprints(_within_limit(entry for record in table.records for entry in record_entries(record)))
    if not entries:
        return []
    title = cells.one_line(table.title)
    # Text under the title, or in an introduction, is taken to be about the document.
    above = () if title else ("Introduction",)
    preface = [replace(entry, headings=above) for record in table.preface for entry in record_entries(record)]
    # With nothing before it, the first heading might be mistaken for a title.
    first = Block("heading", Styled.of(title), 1, 1, level=1) if title else Block("break", Styled(), 1, 1)
    placed = [*preface, *_headed(entries, bool(title or preface))]
    return [replace(first, settled=True), *_placed(placed, first.level), *_unseen(table, placed)]


def _unseen(table: Sheet, placed: list[RecordEntry]) -> Iterator[Block]:
    """What the cells hide or strike out, at the line of the record's entry, or else of the entry before it."""
    numbers = {id(entry.record): count for count, entry in enumerate(placed, 2)}
    number = 1
    headings: tuple[str, ...] = ()
    for record in (*table.front, *table.records):
        number = numbers.get(id(record), number)
        texts = [text for _, text in record.cells] + [name for name in record.headings if name not in headings]
        headings = record.headings
        for block in (block for text in texts for block in cells.unseen_parts(text)):
            yield replace(block, line=record.line or number, end_line=record.end_line or number, settled=True)


def _within_limit(entries: Iterable[RecordEntry]) -> Iterator[RecordEntry]:
    """One long cell can stand for many, when it is merged or inherited."""
    size = count = 0
    for entry in entries:
        size += sum(map(len, entry.headings)) + sum(len(block.text) for block in entry.blocks)
        count += len(entry.headings) + len(entry.blocks)
        check_nesting(len(entry.headings))
        check_size(size, MOST_TEXT)
        check_count(count, MOST_LINES, "headings and paragraphs")
        yield entry


def _without_reprints(entries: Iterable[RecordEntry]) -> list[RecordEntry]:
    """Printings of a card that read alike are one entry, and so are the rulings that each of them repeats."""
    kept: list[RecordEntry] = []
    first: dict[tuple[tuple[str, ...], tuple[str, ...], bool], RecordEntry] = {}
    card_names: set[str] = set()
    for entry in entries:
        card = entry.blocks[0].card
        card_names.update(entry.headings if card else ())
        earlier = first.setdefault((entry.headings, tuple(block.text for block in entry.blocks), bool(card)), entry)
        if earlier is entry or card_names.isdisjoint(entry.headings[-1:]):
            kept.append(entry)
        elif card and (held := earlier.blocks[0].card):
            codes = tuple(dict.fromkeys((*held.codes, *card.codes)))
            earlier.blocks[0] = replace(earlier.blocks[0], card=replace(held, codes=codes))
    return kept


def _headed(entries: list[RecordEntry], follows_heading: bool) -> Iterator[RecordEntry]:
    """Only another heading ends a heading, so an entry that has none of its own may need one."""
    only_questions = all(not entry.headings and entry.blocks[0].kind == "question" for entry in entries)
    for entry in entries:
        follows_heading = follows_heading or bool(entry.headings)
        needs_one = follows_heading and not entry.headings
        yield replace(entry, headings=("FAQ" if only_questions else GENERAL,)) if needs_one else entry


def _placed(entries: list[RecordEntry], top_level: int) -> Iterator[Block]:
    before: tuple[str, ...] = ()
    for count, entry in enumerate(entries, 2):
        line, end_line = entry.record.line or count, entry.record.end_line or count
        for level, name in _new_headings(before, entry.headings):
            heading = Block("heading", Styled.of(name), line, line, level=top_level + level, settled=True)
            is_code = entry.is_under_code and level == len(entry.headings)
            yield replace(heading, found_as="code") if is_code else heading
        if entry.blocks[0].kind != "question":
            yield Block("break", Styled(), line, line, settled=True)
        yield from (replace(block, line=line, end_line=end_line, settled=True) for block in entry.blocks)
        first = entry.blocks[0]
        if values := (first.card.fields if first.card else ()) or first.date:
            # No part of the text, but a change in them makes a new version.
            yield Block("markup", Styled.of(str(values)), line, end_line, settled=True)
        before = entry.headings


def _new_headings(before: tuple[str, ...], now: tuple[str, ...]) -> list[tuple[int, str]]:
    if now == before:
        return []
    # To go back up from a card to its section, the section's heading is given again.
    changed = next((at for at, name in enumerate(now) if before[at : at + 1] != (name,)), len(now) - 1)
    return list(enumerate(now, 1))[changed:]
