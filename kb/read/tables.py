"""Convert a document's table to blocks: rows if it holds data, and paragraphs if it only lays out a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kb.model import Block
from kb.read.left_out import shown, unseen
from kb.read.limits import Budget
from kb.text.styled import Styled

_MOST_SPAN = 1_000  # columns, as in a browser
_LONGEST_CELL = 12  # blocks. A longer cell is page layout, and not data
_LONGEST_LONE_CELL = 4  # in a table of one row


@dataclass(frozen=True, slots=True)
class Cell:
    blocks: list[Block]
    columns: int = 1
    rows: int = 1
    is_header: bool = False


def table_blocks(rows: Sequence[Sequence[Cell]], budget: Budget, is_layout: bool = False) -> Iterator[Block]:
    has_header = any(cell.is_header for row in rows for cell in row)
    if not has_header and all(len(row) < 2 for row in rows):
        is_layout = True  # a box round some text
    longest = _LONGEST_CELL if len(rows) > 1 else _LONGEST_LONE_CELL
    grid = _grid(rows, budget)
    width = max(map(len, grid), default=0)
    for row, texts in zip(rows, grid, strict=True):
        blocks = [block for cell in row for block in cell.blocks]
        filled = [visible for cell in row if (visible := shown(cell.blocks))]
        is_data = not is_layout and bool(filled) and not _is_heading_or_nested(filled)
        if not is_data or (not has_header and _holds_prose(filled, longest)):
            yield from blocks
            continue
        budget.spend(cells=width - len(texts))
        padded = [*texts, *[Styled()] * (width - len(texts))]
        yield Block("row", joined(padded, "\t"), 0, 0, look=filled[0][0].look)
        yield from unseen(blocks)


def joined(parts: Sequence[Styled], between: str) -> Styled:
    separator = Styled.of(between)
    return Styled.join([piece for part in parts for piece in (separator, part)][1:])


def _grid(rows: Sequence[Sequence[Cell]], budget: Budget) -> list[list[Styled]]:
    """Each row's text by column. A merged cell's text is in its first column only, but is repeated in each row."""
    grid: list[list[Styled]] = []
    spanning: dict[int, tuple[int, Styled]] = {}  # by column: the row that a merged cell ends before, and its text
    for number, row in enumerate(rows):
        spanning = {column: span for column, span in spanning.items() if span[0] > number}
        column = 0
        for cell in row:
            while column in spanning:
                column += 1
            width = min(max(cell.columns, 1), _MOST_SPAN)
            budget.spend(cells=width)
            for text in (_text(cell), *[Styled()] * (width - 1)):
                spanning[column] = (number + cell.rows, text)
                column += 1
        texts = [spanning.get(at, (0, Styled()))[1] for at in range(max(spanning, default=-1) + 1)]
        budget.spend(cells=len(texts) - column, characters=sum(map(len, texts)))
        grid.append(texts)
    return grid


def _text(cell: Cell) -> Styled:
    parts: list[Styled] = []
    for block in shown(cell.blocks):
        if block.marker:
            parts.append(Styled.of(block.marker))
        parts.append(block.content)
    return joined(parts, " ")


def _is_heading_or_nested(cells: list[list[Block]]) -> bool:
    """Whether a row is a heading across the table, or has a table inside a cell."""
    if len(cells) == 1 and cells[0][0].kind == "heading":
        return True
    return any(block.kind == "row" for cell in cells for block in cell)


def _holds_prose(cells: list[list[Block]], longest: int) -> bool:
    """Whether a cell holds whole sections, or whole questions with their answers."""
    if len(cells) == 2 and _is_question(cells[0][-1]) and not any(map(_is_question, cells[1])):
        return False  # a question beside its answer, however long that is
    for cell in cells:
        opens_text = (block.kind == "heading" or _is_question(block) for block in cell[:-1])
        if len(cell) > longest or any(opens_text):
            return True
    return False


def _is_question(block: Block) -> bool:
    return block.kind == "question" or block.text.endswith("?")
