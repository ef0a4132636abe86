"""Convert paragraphs and table rows to blocks, each with its font, and give bookmarked headings their levels."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kb.model import Block, BlockKind, FoundAs, Look
from kb.read.pdf.grids import TableRow
from kb.read.pdf.pages import Bookmark
from kb.read.pdf.paragraphs import Paragraph
from kb.read.tables import joined
from kb.text.hyphens import Spelling
from kb.text.normalise import words
from kb.text.styled import Styled

_LEAST_BOOKMARKS_FOUND = 0.6  # as a share of all the bookmarks


def as_blocks(pieces: Sequence[Paragraph | TableRow], spelling: Spelling) -> Iterator[Block]:
    cell = None  # of the paragraph before. Only a cell's first paragraph is marked as a question or an answer
    for piece in pieces:
        if isinstance(piece, TableRow):
            cells = [spelling.rejoined(lines) if lines else Styled() for lines in piece.cells]
            found_as: FoundAs = "scrambled" if piece.is_scrambled else ""
            yield Block("row", joined(cells, "\t"), 0, 0, found_as=found_as, page=piece.first.run.page)
            cell = None
            continue
        content = spelling.rejoined([line.run.content for line in piece])
        kind: BlockKind = piece[0].cell if piece[0].cell and piece[0].cell != cell else "paragraph"
        cell = piece[0].cell
        found_as = "aside" if piece[0].is_aside else ""
        yield Block(kind, content, 0, 0, found_as=found_as, look=_look(piece), page=piece[0].run.page)


def _look(paragraph: Paragraph) -> Look:
    counts = Counter[tuple[float, str, str]]()
    for run in (line.run for line in paragraph):
        counts[run.size, run.face, run.colour] += len(run.content)
    run, column = paragraph[-1].run, paragraph[-1].column
    before, after = run.left - column.left, column.right - run.right
    is_centred = before > run.size and abs(before - after) < run.size / 2
    return Look(*counts.most_common(1)[0][0], is_centred)


def with_bookmarks(blocks: list[Block], bookmarks: Sequence[Bookmark]) -> list[Block]:
    """Give each paragraph that a bookmark names its level. If few are found, the bookmarks are careless and unused."""
    levels: dict[int, dict[tuple[str, ...], int]] = defaultdict(dict)
    for bookmark in bookmarks:
        levels[bookmark.page].setdefault(tuple(words(bookmark.title)), bookmark.level)

    def marked(block: Block) -> Block:
        if block.kind != "paragraph" or block.page not in levels:
            return block
        return replace(block, listed_level=levels[block.page].pop(tuple(words(block.text)), 0))

    found = [marked(block) for block in blocks]
    count = sum(bool(block.listed_level) for block in found)
    return found if count >= _LEAST_BOOKMARKS_FOUND * len(bookmarks) else blocks
