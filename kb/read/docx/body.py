"""Convert a Word document's paragraphs and tables to blocks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from kb.model import Block
from kb.read.docx.numbering import Numbering
from kb.read.docx.paint import UNKNOWN, is_invisible, topmost
from kb.read.docx.styles import Properties, Styles, heading_level, is_on, number, value
from kb.read.docx.symbols import symbol_character
from kb.read.docx.table_style import TableStyle
from kb.read.left_out import COMMENT, DELETED, HIDDEN, SAME_COLOUR, left_out
from kb.read.limits import Budget, check_nesting
from kb.read.runs import PARAGRAPH, BlockWriter, Format
from kb.read.tables import Cell, table_blocks
from kb.text.decode import raised_or_lowered

_DELETIONS = ("del", "moveFrom")
_SIGNS = {"tab": " ", "ptab": " ", "noBreakHyphen": "\u2011"}
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
# Elements with no text to read: properties, and the ruby text over Japanese characters.
_NO_TEXT = frozenset(("pPr", "rPr", "sdtPr", "sdtEndPr", "sectPr", "tblPr", "trPr", "tcPr", "rt"))
_LABEL = re.compile(r"[^\W\d_]{2,} |[^\W\d_]+ ?[:\d]")  # "Question 1" or "Q:", and not "b." or "iv)"


class BodyReader:
    def __init__(self, styles: Styles, numbering: Numbering, comments: dict[str, str], page_colour: str) -> None:
        self.notes: list[tuple[str, str]] = []  # the kind and id of each footnote and endnote referred to
        self._styles, self._numbering, self._comments = styles, numbering, comments
        self._budget = Budget()
        self._writer = BlockWriter()
        self._text_boxes: list[tuple[Element, str]] = []  # each with its fill
        self._table_style: Properties = {}
        self._background = page_colour  # the colour of the page, or of the cell or text box being read
        self._fields: list[bool] = []  # for each open field, whether its code has ended and its result begun

    def blocks(self, story: Element, depth: int = 0) -> list[Block]:
        """The blocks of the body, or of a cell, a text box or a note."""
        outer, self._writer = self._writer, BlockWriter()
        for element, is_deleted in _children(story, ("p", "tbl"), depth):
            if is_deleted:
                self._writer.blocks += left_out(DELETED, all_text(element))
            elif element.tag == "p":
                self._paragraph(element, depth + 1)
            else:
                self._table(element, depth + 1)
        self._writer.flush()
        blocks, self._writer = self._writer.blocks, outer
        return blocks

    def _paragraph(self, paragraph: Element, depth: int) -> None:
        properties = self._styles.of_paragraph(paragraph, self._table_style)
        mark = self._styles.of_run(paragraph.find("pPr"), properties)
        is_mark_deleted = any(paragraph.find(f"pPr/rPr/{tag}") is not None for tag in _DELETIONS)
        # If its paragraph mark is deleted or hidden, a paragraph runs on into the next.
        runs_on = is_mark_deleted or is_on(mark, "vanish")
        label = "" if runs_on or self._writer.has_words else self._begin_block(properties)
        for run, is_deleted in _children(paragraph, ("r",), depth):
            run_properties = self._styles.of_run(run, properties)
            run_format = Format(left_out=DELETED) if is_deleted else self._styles.format(run_properties)
            if label and not self._text_format(run_properties, run_format).left_out and all_text(run):
                self._writer.write(f"{label} ", run_format)
                label = ""
            self._run(run, run_properties, run_format, depth)
        if not (runs_on and self._writer.has_words):
            self._writer.flush()
            self._writer.opening = PARAGRAPH
        boxes, self._text_boxes = self._text_boxes, []
        for box, fill in boxes:
            self._writer.blocks += self._blocks_with_fill(fill, self._table_style, box, depth + 1)

    def _blocks_with_fill(self, fill: str, table_style: Properties, story: Element, depth: int) -> list[Block]:
        outer = self._background, self._table_style
        self._background, self._table_style = topmost(fill, self._background), table_style
        blocks = self.blocks(story, depth)
        self._background, self._table_style = outer
        return blocks

    def _begin_block(self, paragraph: Properties) -> str:
        """Begin a heading or list item. Returns an automatic label such as "Q:", which belongs in the text, or ""."""
        depth, marker = self._numbering.next_item(paragraph)
        if level := heading_level(paragraph):
            self._writer.opening = replace(PARAGRAPH, kind="heading", level=level)
        elif _LABEL.match(marker):
            return marker
        elif marker:
            self._writer.opening = replace(PARAGRAPH, kind="item", level=depth, marker=marker)
        return ""

    def _run(self, run: Element, properties: Properties, run_format: Format, depth: int) -> None:
        for part in run:
            if part.tag == "fldChar":
                self._field_mark(part.get("fldCharType", ""))
            elif self._fields and not self._fields[-1]:
                continue
            elif part.tag == "commentReference":
                self._writer.write(self._comments.pop(part.get("id", ""), "") + " ", Format(left_out=COMMENT))
            elif text := _text(part, properties):
                self._writer.write(text, self._text_format(properties, run_format))
            elif not run_format.left_out:
                self._shown_part(part, run_format, depth)
            elif part.tag != "rPr":
                self._writer.write(all_text(part), run_format)

    def _text_format(self, properties: Properties, run_format: Format) -> Format:
        """The format of a run's words. Colour can hide those, but not the run's line breaks, notes or text boxes."""
        if not run_format.left_out and is_invisible(properties, self._background):
            return Format(left_out=SAME_COLOUR)
        return run_format

    def _shown_part(self, part: Element, run_format: Format, depth: int) -> None:
        """Read a line break, a note's reference or a drawing's text boxes."""
        if part.tag in ("br", "cr"):
            self._writer.flush()
        elif part.tag in ("footnoteReference", "endnoteReference"):
            self.notes.append((part.tag.removesuffix("Reference"), part.get("id", "")))
            self._writer.write(f"[{len(self.notes)}]", run_format)
        elif part.tag in ("drawing", "pict", "AlternateContent", "object"):
            boxes = (box for box, _ in _children(part, ("txbxContent",), depth))
            fills = self._styles.palette.text_boxes(part)
            self._text_boxes += ((box, fills.get(box, UNKNOWN)) for box in boxes)

    def _field_mark(self, sign: str) -> None:
        """Track the open fields, such as cross-references. A field's code is skipped, and its result is read."""
        if sign == "begin":
            self._fields.append(False)
        elif self._fields and sign == "separate":
            self._fields[-1] = all(self._fields[-2:-1])
        elif self._fields and sign == "end":
            self._fields.pop()

    def _table(self, table: Element, depth: int) -> None:
        self._writer.flush()
        rows: list[list[Cell]] = []
        merging: dict[int, tuple[list[Cell], int]] = {}  # by column: the row and place of the cell above
        elements = list(_children(table, ("tr",), depth))
        style = TableStyle(self._styles, table, len(elements))
        for at, (row, is_deleted) in enumerate(elements):
            if is_deleted or row.find("trPr/del") is not None:
                self._writer.blocks += left_out(DELETED, all_text(row))
            else:
                rows.append(self._row(row, at, style, merging, depth + 1))
        self._writer.blocks += table_blocks(rows, self._budget)

    def _row(
        self, row: Element, place: int, style: TableStyle, merging: dict[int, tuple[list[Cell], int]], depth: int
    ) -> list[Cell]:
        column = number(value(row, "trPr/gridBefore"), 0)
        cells = [Cell([], column)] if column else []
        above = dict(merging)
        merging.clear()
        is_header = row.find("trPr/tblHeader") is not None and value(row, "trPr/tblHeader") not in ("0", "false")
        elements = [cell for cell, _ in _children(row, ("tc",), depth)]
        shading = style.row_shading(row)
        for index, cell in enumerate(elements):
            width = number(value(cell, "tcPr/gridSpan"), 1)
            continues = cell.find("tcPr/vMerge") is not None and value(cell, "tcPr/vMerge") != "restart"
            if continues and column in above:
                first, at = merging[column] = above[column]
                first[at] = replace(first[at], rows=first[at].rows + 1)
                self._writer.blocks += left_out(HIDDEN, all_text(cell))
            else:
                merging[column] = cells, len(cells)
                properties, fill = style.of_cell(cell, place, index, len(elements))
                blocks = self._blocks_with_fill(topmost(fill, shading), properties, cell, depth + 1)
                cells.append(Cell(blocks, width, is_header=is_header))
            column += width
        return cells


def all_text(element: Element) -> str:
    """All the text inside an element, whether it is visible, hidden or deleted."""
    pieces = (
        " " if part.tag == "p" else part.text or "" for part in element.iter() if part.tag in ("p", "t", "delText")
    )
    return "".join(pieces)


def _children(
    parent: Element, tags: tuple[str, ...], depth: int, is_deleted: bool = False
) -> Iterator[tuple[Element, bool]]:
    """The nearest elements with these tags, through links, insertions and the like, and whether each is deleted."""
    check_nesting(depth)
    # A drawing's alternatives all hold the same text, so only the first is read.
    for child in parent[:1] if parent.tag == "AlternateContent" else parent:
        if child.tag in tags:
            yield child, is_deleted
        elif child.tag not in _NO_TEXT:
            yield from _children(child, tags, depth + 1, is_deleted or child.tag in _DELETIONS)


def _text(part: Element, run: Properties) -> str:
    if part.tag == "sym":
        return symbol_character(part.get("font", ""), part.get("char", ""))
    if part.tag not in ("t", "delText"):
        return _SIGNS.get(part.tag, "")
    text = part.text or ""
    script = _SCRIPTS.get(run.get("vertAlign", ""))
    return raised_or_lowered(text, script) if script and text.isdecimal() else text
