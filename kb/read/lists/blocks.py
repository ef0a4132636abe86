"""Lay out a list's entries as the blocks of a document: in order, under their headings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from kb.model import Block, Card
from kb.read.limits import MOST_LINES, MOST_LIST_TEXT, check_count, check_nesting, check_size
from kb.read.lists import cells
from kb.read.lists.records import Record
from kb.text.styled import Styled

GENERAL = "General"
_MOST_ALIGNED = 4  # printings whose values are given side by side
_MOST_LISTED = 12


@dataclass(frozen=True)
class RecordEntry:
    headings: tuple[str, ...]
    blocks: list[Block]
    record: Record  # the one that it was made from
    is_under_code: bool = False  # its last heading is a card's code, and not its name


def list_blocks(
    entries: Iterable[RecordEntry], title: str, preface: Sequence[Record]
) -> tuple[list[Block], dict[Record, int]]:
    """The blocks, and the line of each record's first entry. In a file format without lines, entries are counted."""
    every = list(_within_limit(entries))
    kept = _without_reprints(every)
    if not kept:
        return [], {}
    # Text under the title, or in an introduction, is taken to be about the document.
    above = () if title else ("Introduction",)
    notes = [(record, [b for text in record.all_strings() for b in cells.paragraphs(text)]) for record in preface]
    placed = [RecordEntry(above, blocks, record) for record, blocks in notes if blocks]
    placed += _with_default_headings(kept, bool(title or placed))
    # With nothing before it, the first heading might be mistaken for a title.
    first = Block("heading", Styled.of(title), 1, 1, level=1) if title else Block("break", Styled(), 1, 1)
    lines = {entry.record: entry.record.line or count for count, entry in reversed(list(enumerate(placed, 2)))}
    return [replace(first, settled=True), *_as_blocks(placed, first.level)], lines


def _within_limit(entries: Iterable[RecordEntry]) -> Iterator[RecordEntry]:
    """Check the entries' total size. A merged or inherited cell is repeated, so they may far outgrow the file."""
    size = count = 0
    for entry in entries:
        size += sum(map(len, entry.headings)) + sum(len(block.text) for block in entry.blocks)
        count += len(entry.blocks)
        check_nesting(len(entry.headings))
        check_size(size, MOST_LIST_TEXT)
        check_count(count, MOST_LINES, "paragraphs")
        yield entry


def _without_reprints(entries: Iterable[RecordEntry]) -> list[RecordEntry]:
    """Merge the printings of a card that read alike, and drop the rulings that each of them repeats."""
    kept: list[RecordEntry] = []
    printings: dict[object, list[RecordEntry]] = {}
    card_names: set[str] = set()
    for entry in entries:
        card = entry.blocks[0].card
        card_names.update(entry.headings if card else ())
        # Without a text, only its stats say which card it is.
        stats = card.fields if card and card.is_from_table_of_stats else bool(card)
        alike = printings.setdefault((entry.headings, tuple(block.text for block in entry.blocks), stats), [])
        if not alike or card_names.isdisjoint(entry.headings[-1:]):
            kept.append(entry)
        alike.append(entry)
    for first, *others in printings.values():
        if others and (cards := [card for entry in (first, *others) if (card := entry.blocks[0].card)]):
            first.blocks[0] = replace(first.blocks[0], card=_merged_card(cards))
    return kept


def _merged_card(printings: Sequence[Card]) -> Card:
    """One card from its printings. Where they differ in a value, each is given in turn: "1 / 2 / 3"."""
    each = list(map(dict, dict.fromkeys(card.fields for card in printings)))
    fields = []
    for name in dict.fromkeys(name for values in each for name in values):
        distinct = list(dict.fromkeys(values[name] for values in each if name in values))
        if len(each) <= _MOST_ALIGNED and distinct[1:]:
            distinct = [values.get(name, "–") for values in each]
        more = f" and {len(distinct) - _MOST_LISTED} more" if distinct[_MOST_LISTED:] else ""
        fields.append((name, " / ".join(distinct[:_MOST_LISTED]) + more))
    return replace(
        printings[0],
        fields=tuple(fields),
        codes=tuple(dict.fromkeys(code for card in printings for code in card.codes)),
        other_names=tuple(dict.fromkeys(name for card in printings for name in card.other_names)),
        has=tuple(dict.fromkeys(found for card in printings for found in card.has)),
        listings=tuple(dict.fromkeys(listing for card in printings for listing in card.listings)),
    )


def _with_default_headings(entries: list[RecordEntry], follows_heading: bool) -> Iterator[RecordEntry]:
    """Give an entry without a heading a general one, or it would fall under the heading before it."""
    only_questions = all(not entry.headings and entry.blocks[0].kind == "question" for entry in entries)
    for entry in entries:
        follows_heading = follows_heading or bool(entry.headings)
        needs_one = follows_heading and not entry.headings
        yield replace(entry, headings=("FAQ" if only_questions else GENERAL,)) if needs_one else entry


def _as_blocks(entries: list[RecordEntry], top_level: int) -> Iterator[Block]:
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
        before = entry.headings


def _new_headings(before: tuple[str, ...], now: tuple[str, ...]) -> list[tuple[int, str]]:
    if now == before:
        return []
    # To go back up from a card to its section, the section's heading is given again.
    changed = next((at for at, name in enumerate(now) if before[at : at + 1] != (name,)), len(now) - 1)
    return list(enumerate(now, 1))[changed:]
