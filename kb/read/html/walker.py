"""Walk a page's elements, and convert them to blocks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborNode

from kb.model import Block, BlockKind
from kb.read.html.appearance import Appearance, PageStyles, Spot
from kb.read.html_tags import HEADINGS
from kb.read.left_out import COMMENT, HIDDEN, HIDDEN_ROW, NAVIGATION, SAME_COLOUR, left_out
from kb.read.limits import Budget, check_nesting
from kb.read.list_markers import BULLET, counter
from kb.read.runs import PARAGRAPH, BlockWriter
from kb.read.tables import Cell, table_blocks
from kb.text.decode import raised_or_lowered

_BLOCKS = HEADINGS.union(
    """p div section article main aside header blockquote pre figure figcaption details summary ul ol li dl dt dd
    caption hr center form body footer address fieldset legend dialog""".split()
)
_CLASSES: dict[str, BlockKind] = {"q": "question", "question": "question", "a": "answer", "answer": "answer"}
_LIST_STYLES = {
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
}
# Vertical distances between absolutely positioned pieces, as multiples of the font size.
_SAME_LINE, _LEADING, _NEXT_LINE, _PAGE_MARGIN = 0.6, 1.15, 1.45, 3
_WIDE_GAP, _SMALL_LETTER, _CAPITAL_LETTER = 2.5, 0.5, 0.75  # widths, in the same unit
_FEWEST_COMMENT_WORDS = 4  # shorter comments mostly label parts of the template, and are reported together


@dataclass
class _List:
    kind: str  # a bullet, or how it counts: "1", "a", "A", "i" or "I"
    number: int  # of its next item


class Walker:
    def __init__(self, styles: PageStyles, navigation: set[int], comments: dict[int, str]) -> None:
        """`navigation` has the node ids to leave out. Each comment that is reported is removed from `comments`."""
        self._comments = comments
        self.writer = BlockWriter()
        self._styles = styles
        self._navigation = navigation
        self._lists: list[_List] = []
        self._budget = Budget()
        self._open_pre = 0
        self._spot: Spot | None = None  # the last absolutely positioned piece of the current block

    def walk(self, parent: LexborNode, appearance: Appearance, depth: int) -> None:
        for node in parent.iter(include_text=True):
            is_between_pieces = self._spot and node.tag == "-text" and node.text_content == "\n"
            if not is_between_pieces:
                self._node(node, appearance, depth)

    def _node(self, node: LexborNode, appearance: Appearance, depth: int) -> None:
        check_nesting(depth)
        if node.tag == "-text":
            self._text(node.text_content or "", appearance)
        elif node.tag == "-comment":
            self._comment(node)
        elif node.tag and not node.tag.startswith(("-", "_")):
            self._element(node, appearance, depth + 1)

    def _element(self, node: LexborNode, parent: Appearance, depth: int) -> None:
        appearance = self._styles.appearance(node, parent)
        if node.mem_id in self._navigation:
            appearance = Appearance(left_out=NAVIGATION)
        if appearance.left_out and not appearance.may_reappear:
            self._leave_out(node, appearance)
        elif node.tag in ("img", "svg") or (node.tag in ("i", "span") and node.child is None):
            self._picture(node, appearance)
        elif node.tag in ("sup", "sub") and node.text().isdecimal() and not node.css_first("[class], [style], s, del"):
            self._text(raised_or_lowered(node.text(), node.tag), appearance)
        elif node.tag == "br":
            self.writer.flush()
        elif node.tag == "table":
            self._table(node, appearance, depth)
        elif node.tag in ("p", "div") and (spot := self._styles.spot(node)):
            self._positioned(node, appearance, depth, spot)
        elif node.tag in _BLOCKS:
            self._block(node, appearance, depth)
        else:
            self.walk(node, appearance, depth)

    def _leave_out(self, node: LexborNode, appearance: Appearance) -> None:
        """Report the element's whole text as one left-out piece."""
        if node.tag == "li" and self._lists and not self._styles.is_removed(node, appearance):
            self._lists[-1].number += 1
        is_block = node.tag in _BLOCKS or node.tag == "table"
        ends_line = is_block and not self._styles.is_removed(node, appearance)
        if ends_line:
            self.writer.flush()
        text = node.text(separator=" " if is_block else "")
        if appearance.left_out != COMMENT or len(text.split()) > 1 or is_block:  # not the "[a]" that marks its place
            self.writer.write(text, appearance)
        if ends_line or (is_block and not self.writer.has_words):
            self.writer.flush()

    def _text(self, text: str, appearance: Appearance) -> None:
        first, *others = text.split("\n") if self._open_pre else [text]
        self.writer.write(first, appearance)
        for line in others:
            self.writer.flush()
            self.writer.write(line, appearance)

    def _comment(self, node: LexborNode) -> None:
        if len(self._comments.get(node.mem_id, "").split()) >= _FEWEST_COMMENT_WORDS:
            self.writer.write(self._comments.pop(node.mem_id), Appearance(left_out=COMMENT))

    def _picture(self, node: LexborNode, appearance: Appearance) -> None:
        """Write an icon's name as "[name]" if it is inside a sentence, where it stands for a word."""
        name = next(filter(None, map(node.attributes.get, ("alt", "title", "aria-label"))), None)
        if appearance.left_out == SAME_COLOUR and node.tag == "img":
            appearance = replace(appearance, left_out="")
        if name and self.writer.has_words:
            self._text(f"[{name}]", appearance)

    def _block(self, node: LexborNode, appearance: Appearance, depth: int) -> None:
        writer = self.writer
        writer.flush()
        before = writer.opening
        writer.opening = self._opened_by(node) or before
        is_list = node.tag in ("ul", "ol")
        if is_list:
            self._lists.append(self._list(node))
        self._open_pre += node.tag == "pre"
        self.walk(node, appearance, depth)
        self._open_pre -= node.tag == "pre"
        self._spot = None
        writer.flush()
        if writer.opening is not before:
            writer.opening = PARAGRAPH
        if is_list:
            self._lists.pop()

    def _positioned(self, node: LexborNode, appearance: Appearance, depth: int, spot: Spot) -> None:
        """Join absolutely positioned pieces into lines. A page made from a PDF positions each piece by itself."""
        last, size = self._spot, appearance.look.size
        step = (spot.top - last.top) / size if last and size else -1
        is_page_number = node.text().strip().isdecimal() and (step < -_SAME_LINE or step > _PAGE_MARGIN)
        if is_page_number or abs(step) > _SAME_LINE or (last and spot.left <= last.left):
            self.writer.flush()
            kind: BlockKind = "markup" if is_page_number else "paragraph"
            self.writer.opening = replace(PARAGRAPH, kind=kind, continues=0 < step < _NEXT_LINE)
        elif last and spot.left - last.left > size * (_WIDE_GAP + _estimated_width(last.text)):
            self.writer.flush()
            self.writer.opening = replace(PARAGRAPH, found_as="aside")
        self._spot = spot
        for child in node.iter(include_text=True):
            if child.tag == "br":
                self.writer.flush()
                self.writer.opening = replace(PARAGRAPH, continues=True)
                self._spot = spot = spot._replace(top=spot.top + _LEADING * size)
            else:
                self._node(child, appearance, depth)

    def _opened_by(self, node: LexborNode) -> Block | None:
        """The empty question, answer, heading or item that this element begins, if any."""
        for name in (node.attrs.get("class") or "").lower().split():
            if kind := _CLASSES.get(name.removeprefix("faq").strip("-_")):
                return replace(PARAGRAPH, kind=kind)
        if node.tag and node.tag in HEADINGS:
            return replace(PARAGRAPH, kind="heading", level=int(node.tag[1]))
        if node.attrs.get("role") == "heading":
            return replace(PARAGRAPH, kind="heading", level=min(_number(node, "aria-level", 2), 6) or 1)
        if node.tag == "li":
            return replace(PARAGRAPH, kind="item", level=len(self._lists), marker=self._marker(node))
        return None

    def _list(self, node: LexborNode) -> _List:
        if node.tag == "ul":
            return _List(BULLET, 1)
        styled = _LIST_STYLES.get(self._styles.declared(node).get("list-style-type", ""))
        return _List(styled or node.attrs.get("type") or "1", _number(node, "start", 1))

    def _marker(self, item: LexborNode) -> str:
        if not self._lists or self._lists[-1].kind == BULLET:
            return BULLET
        current = self._lists[-1]
        number = _number(item, "value", current.number)
        current.number = number + 1
        return f"{counter(number, current.kind)}."

    def _table(self, table: LexborNode, appearance: Appearance, depth: int) -> None:
        self.writer.flush()
        rows: list[list[Cell]] = []
        for row, row_appearance, rows_left in self._rows(table, appearance, depth):
            if row_appearance.left_out == HIDDEN and not row_appearance.may_reappear:
                self.writer.blocks += left_out(HIDDEN_ROW, row.text(separator=" "))
                rows.append([])  # it still counts in a merged cell's rows
            else:
                rows.append(list(self._cells(row, row_appearance, rows_left, depth + 2)))
        is_layout = table.attrs.get("role") in ("presentation", "none")
        self.writer.blocks += table_blocks(rows, self._budget, is_layout)

    def _rows(self, table: LexborNode, parent: Appearance, depth: int) -> Iterator[tuple[LexborNode, Appearance, int]]:
        """Each row, with the number of rows from it to the end of its group, where a merged cell must end."""
        for group in sorted(table.iter(), key=lambda group: group.tag == "tfoot"):
            if group.tag == "caption":
                self._element(group, parent, depth + 1)
            elif group.tag in ("thead", "tbody", "tfoot"):
                appearance = self._styles.appearance(group, parent)
                rows = [row for row in group.iter() if row.tag == "tr"]
                for at, row in enumerate(rows):
                    yield row, self._styles.appearance(row, appearance), len(rows) - at

    def _cells(self, row: LexborNode, parent: Appearance, rows_left: int, depth: int) -> Iterator[Cell]:
        outer = self.writer
        for node in row.iter():
            if node.tag not in ("td", "th"):
                continue
            appearance = self._styles.appearance(node, parent)
            if self._styles.is_removed(node, appearance):
                outer.blocks += left_out(HIDDEN, node.text(separator=" "))
                continue
            self.writer = BlockWriter()
            self.writer.has_words = not node.text().strip()  # so that an icon alone in its cell is read
            self.walk(node, appearance, depth)
            self.writer.flush()
            blocks, self.writer = self.writer.blocks, outer
            rows = min(_number(node, "rowspan", 1) or rows_left, rows_left)
            yield Cell(blocks, _number(node, "colspan", 1), rows, is_header=node.tag == "th")


def _estimated_width(text: str) -> float:
    return len(text) * (_CAPITAL_LETTER if text.isupper() else _SMALL_LETTER)


def _number(node: LexborNode, attribute: str, default: int) -> int:
    value = (node.attrs.get(attribute) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 7 else default
