"""Read a <table> inside Markdown with the HTML reader, since its cells may span rows and columns."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt

from kb.model import Block
from kb.read.html_tags import with_keywords_escaped
from kb.read.left_out import shown, unseen
from kb.read.limits import Budget
from kb.read.markdown.inline import DISABLED_RULES
from kb.text.styled import Styled

# Marks where a table was. It is a Unicode noncharacter, so no document has it.
_PLACEHOLDER = "\U0010ffff"

_TABLE_TAG = re.compile(r"<(/?)table\b[^<>]*>", re.IGNORECASE)
_ROW = re.compile(r"<tr\b", re.IGNORECASE)
_MARKDOWN = MarkdownIt("commonmark").enable("strikethrough").disable(DISABLED_RULES)


def without_tables(text: str, style_sheets: str) -> tuple[str, dict[int, list[Block]]]:
    """The text with a placeholder for each table of data, and those tables' blocks by their first line."""
    tables: dict[int, list[Block]] = {}
    kept: list[str] = []
    budget = Budget()
    line, position = 1, 0
    for start, end in _spans(text):
        source = text[start:end]
        budget.spend(cells=len(style_sheets))
        blocks = _read_table(source, style_sheets)
        budget.spend(characters=sum(len(block.text) for block in blocks))
        if not any(block.kind == "row" for block in blocks):
            continue
        line += text.count("\n", position, start)
        tables[line] = _located(blocks, source, line)
        kept += text[position:start], _PLACEHOLDER, "\n" * source.count("\n")
        line += source.count("\n")
        position = end
    return "".join([*kept, text[position:]]), tables


def with_tables(blocks: list[Block], tables: dict[int, list[Block]]) -> Iterator[Block]:
    """Put each table's blocks back at its placeholder."""
    for block in blocks:
        if _PLACEHOLDER not in block.text:
            yield block
            continue
        before, _, after = block.text.partition(_PLACEHOLDER)
        table = tables.pop(block.line, [])
        if block.left_out:
            text = " ".join([before, *(row.text for row in table), after]).strip()
            yield replace(block, content=Styled.of(text), end_line=max(row.end_line for row in [block, *table]))
            continue
        if before.strip():
            yield replace(block, content=block.content[: len(before)].strip())
        yield from table
        if after.strip():
            yield replace(block, content=block.content[len(before) + 1 :].strip())
    for table in tables.values():
        yield from table


def _read_table(source: str, style_sheets: str) -> list[Block]:
    from kb.read.html import read_html

    one_line = with_keywords_escaped(source).replace("\n", " ")
    return read_html(style_sheets + _MARKDOWN.renderInline(one_line))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each outermost table that is the first on its line."""
    depth = start = end = 0
    for tag in _TABLE_TAG.finditer(text):
        if not tag[1]:
            start = start if depth else tag.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth and (not end or text.find("\n", end, start) >= 0):
                end = tag.end()
                yield start, end


def _located(blocks: list[Block], source: str, first: int) -> list[Block]:
    """Give each row the line numbers of its <tr>. If they can't be paired, every row gets the whole table's."""
    last = first + source.count("\n")
    starts = [first]
    for before in _ROW.split(source)[:-1]:
        starts.append(starts[-1] + before.count("\n"))
    rows = shown(blocks)
    if len(rows) != len(starts) - 1:
        return [replace(block, line=first, end_line=last, look=None) for block in blocks]
    starts = [first, *starts[2:], last + 1]
    located = [
        replace(row, line=starts[at], end_line=max(starts[at], starts[at + 1] - 1), look=None)
        for at, row in enumerate(rows)
    ]
    for block in unseen(blocks):
        row = located[block.line - 1]
        located.append(replace(block, line=row.line, end_line=row.end_line))
    return located
