"""A <table> inside Markdown is read as a page's would be, since its cells may span rows and columns."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt

from kb.model import Block
from kb.read.html import read_html
from kb.read.html.fragments import with_keywords_escaped
from kb.read.left_out import shown, unseen
from kb.read.limits import Budget
from kb.text.styled import Styled

# Stands where a table was. It is no character, so no document has it.
PLACE = "\U0010ffff"

_TABLE_TAG = re.compile(r"<(/?)table\b[^<>]*>", re.IGNORECASE)
_ROW = re.compile(r"<tr\b", re.IGNORECASE)
_MARKDOWN = MarkdownIt("commonmark").enable("strikethrough").disable(["reference", "code", "html_block", "backticks"])


def without_tables(text: str, style_sheets: str) -> tuple[str, dict[int, list[Block]]]:
    """The text with `PLACE` for each table of data, and the tables' blocks by their first line."""
    tables: dict[int, list[Block]] = {}
    kept: list[str] = []
    budget = Budget()
    line, position = 1, 0
    for start, end in _spans(text):
        source = text[start:end]
        budget.spend(cells=len(style_sheets))
        blocks = read_html(style_sheets + _MARKDOWN.renderInline(_escaped(source)))
        budget.spend(characters=sum(len(block.text) for block in blocks))
        if not any(block.kind == "row" for block in blocks):
            continue
        line += text.count("\n", position, start)
        tables[line] = _located(blocks, source, line)
        kept += text[position:start], PLACE, "\n" * source.count("\n")
        line += source.count("\n")
        position = end
    return "".join([*kept, text[position:]]), tables


def with_tables(blocks: list[Block], tables: dict[int, list[Block]]) -> Iterator[Block]:
    for block in blocks:
        if PLACE not in block.text:
            yield block
            continue
        before, _, after = block.text.partition(PLACE)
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


def _escaped(source: str) -> str:
    return with_keywords_escaped(source).replace("\n", " ")


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Each outermost table that is the first on its line."""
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
    """Each row takes the lines of its <tr>. Where they can't be paired, all take the whole table's."""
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
