"""The paragraphs in one cell of a table, which may be plain text or HTML."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from kb.model import Block, BlockKind
from kb.read.html import read_html
from kb.read.html.fragments import is_html, with_keywords_escaped
from kb.read.left_out import STRUCK, left_out, shown, unseen
from kb.read.limits import MOST_LINES, check_count
from kb.text.decode import tidy
from kb.text.styled import Styled

_STRUCK = re.compile(r"~~(?=\S)([^~]+)(?<=\S)~~")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,6}|#x[\da-fA-F]{1,5});")
_BULLET = re.compile(r"[•▪●*-] (?=\S)")
_WRAP = re.compile(r"(?<=[a-z,]) ?\n(?=[a-z]{2})")
_ASKS = re.compile(r"(?:Q|F|Question|Frage) ?: ?(?=\S)")
_ANSWERS = re.compile(r"(?:^|(?<=[?.)] ))(?:A|R|Answer|Réponse|Antwort) ?: ?(?=\S)")


def paragraphs(cell: str) -> list[Block]:
    return shown(_read(cell))


def unseen_parts(cell: str) -> list[Block]:
    return unseen(_read(cell)) if "<" in cell or "~~" in cell else []


@lru_cache(maxsize=64)  # a cell is looked at several times while its row is read
def _read(cell: str) -> list[Block]:
    text = tidy(cell)
    if is_html(text):
        page = _STRUCK.sub(r"<s>\1</s>", with_keywords_escaped(text))
        return [_as_text(block) for block in read_html(page)]
    struck = [block for words in _STRUCK.findall(text) for block in left_out(STRUCK, words)]
    text = _STRUCK.sub("", text)
    text = tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
    lines = _WRAP.sub(" ", text).split("\n")
    check_count(len(lines), MOST_LINES, "lines")
    return [_line(" ".join(line.split())) for line in lines if line.strip()] + struck


def one_line(cell: str) -> str:
    return " ".join(block.text for block in paragraphs(cell))


def paragraph(text: str, kind: BlockKind = "paragraph") -> Block:
    return Block(kind, Styled.of(text), 0, 0)


def opening(blocks: list[Block], kind: BlockKind) -> list[Block]:
    """The paragraphs as a question or an answer, without a "Q:" or "A:" that only repeats the column's name."""
    marked = (_ASKS if kind == "question" else _ANSWERS).match(blocks[0].text)
    return [replace(blocks[0], kind=kind, content=blocks[0].content[marked.end() if marked else 0 :]), *blocks[1:]]


def rulings(cell: str, is_list: bool) -> Iterator[list[Block]]:
    """A cell is one ruling, unless it lists several or holds whole questions with their answers."""
    run: list[Block] = []
    for block in paragraphs(cell):
        in_question = bool(run and _ASKS.match(run[0].text))
        is_next = is_list and block.kind == "item" and not in_question
        if run and (is_next or _ASKS.match(block.text)):
            yield _with_answer(run)
            run = []
        run.append(replace(block, kind="paragraph", marker="", level=0) if is_list and not run else block)
    if run:
        yield _with_answer(run)


def _with_answer(run: list[Block]) -> list[Block]:
    if not _ASKS.match(run[0].text):
        return run
    for at, block in enumerate(run):
        if found := _ANSWERS.search(block.text):
            before = [replace(block, content=block.content[: found.start()].strip())] if found.start() else []
            answer = replace(block, kind="answer", content=block.content[found.end() :])
            return [*opening([*run[:at], *before], "question"), answer, *run[at + 1 :]]
    return run


def _line(text: str) -> Block:
    if bullet := _BULLET.match(text):
        return Block("item", Styled.of(text[bullet.end() :]), 0, 0, level=1, marker="•")
    return paragraph(text)


def _as_text(block: Block) -> Block:
    """A heading inside a cell must not end the entry that the cell belongs to."""
    return block if block.kind in ("paragraph", "item", "row", "markup") else replace(block, kind="paragraph", level=0)
