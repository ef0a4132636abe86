"""Read the paragraphs in one cell of a table, which may be plain text, Markdown or HTML."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from markdown_it import MarkdownIt

from kb.model import Block, BlockKind
from kb.read.html import read_html
from kb.read.html_tags import is_html, with_keywords_escaped
from kb.read.left_out import STRUCK, left_out, shown, unseen
from kb.read.limits import MOST_LINES, check_count
from kb.read.lists.tags import without_tags
from kb.read.markdown.unseen import style_sheets
from kb.text.decode import tidy
from kb.text.markers import KNOWN_MARKERS
from kb.text.styled import Styled

_STRUCK = re.compile(r"~~(?=\S)([^~]+)(?<=\S)~~")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,6}|#x[\da-fA-F]{1,5});")
_HEADING = re.compile(r"^#{2,6} ?(?=[^#\d])")
_MARKDOWN = re.compile(
    r"""\[[^\[\]\n]{1,200}\]\((?:https?:|/|\#)              # a link
      | \*\*[^\s*][^*\n]{0,300}\*\* | __\w[^_\n]{0,300}__   # bold
      | (?<![\w*])([*_])[^\W\d_][^*_\n]{0,300}(?<=\S)\1(?![\w*])  # italic
      | ^\#{2,6}[ ]?[^\#\d]                              # a heading""",
    re.MULTILINE | re.VERBOSE,
)
_INLINE = MarkdownIt("zero", {"html": True}).enable(["link", "emphasis", "escape", "html_inline", "entity"])
_BLOCK_TAG = re.compile(r"</?(?:p|div|li|ul|ol|table|tr|br|h\d)\b", re.IGNORECASE)
_EMPTY_ICON = re.compile(
    r"""<(?:span|i)[ ]class=["'] [\w -]*? \bicon-(?P<name>[\w-]{1,30}) [\w -]* ["'][ ]?>
        \s* </(?:span|i)>""",
    re.VERBOSE,
)
_REFERENCE = re.compile(r"\[([A-Z][^\[\]]* [^\[\]]+|[A-Z]{3,})\]")  # [May FAQ] or [RULES]
_DATED_REFERENCE = r"\[[A-Z][^\[\]]* [^\[\]]*\d{4}[^\[\]]*\]"
_AFTER_SENTENCE = r"(?<=[.!?)\"”])"
_CLOSING_REFERENCES = re.compile(rf"(?:{_AFTER_SENTENCE}(?: +{_REFERENCE.pattern})+|(?: *{_DATED_REFERENCE})+)\s*$")
_PLAIN = re.compile(r"[\w ,.:;'()+/%-]*")
_BULLET = re.compile(r"[•▪●*-] (?=\S)")
_TIMES = re.compile(r"(?<=\d)\*(?=[\w(])")
# Strike-through, or any opening tag but these bare ones.
_MAY_HIDE = re.compile(r"~~|<(?!/|(?:b|i|u|em|strong|p|br|ul|ol|li) ?/?>)", re.IGNORECASE)
_INDENTS = ("  ", "\t")
_WRAP = re.compile(r"(?<=[a-z,]) ?\n(?=[a-z]{2})")  # a line break in the middle of a sentence


def paragraphs(cell: str) -> list[Block]:
    return shown(_read(cell))


def unseen_parts(cell: str) -> list[Block]:
    """The left-out blocks for what a cell hides or strikes out."""
    return unseen(_read(cell)) if _MAY_HIDE.search(cell) else []


@lru_cache(maxsize=64)  # a cell is looked at several times while its row is read
def _read(cell: str) -> list[Block]:
    text = without_tags(tidy(cell))
    if is_html(text) or _MARKDOWN.search(text):
        return [_as_paragraph(block) for block in read_html(_as_html(text), is_fragment=True)]
    struck = [block for words in _STRUCK.findall(text) for block in left_out(STRUCK, words)]
    text = _STRUCK.sub("", text)
    text = tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
    lines = _WRAP.sub(" ", text).split("\n")
    check_count(len(lines), MOST_LINES, "lines")
    return [_line(line) for line in lines if line.strip()] + struck


def _as_html(text: str) -> str:
    """Convert a cell to HTML. Only links, headings and emphasis are Markdown: "1." and "*" are as likely to be text."""
    page = _STRUCK.sub(r"<s>\1</s>", with_keywords_escaped(text))
    page = _TIMES.sub("&#42;", page)
    page = _EMPTY_ICON.sub(r"[\g<name>]", page)
    if _BLOCK_TAG.search(page) and not _MARKDOWN.search(page):
        return page
    sheets = style_sheets(page)
    lines = _WRAP.sub(" ", page.replace(sheets, "")).split("\n")
    return sheets + "".join(_line_as_html(line) for line in lines if line.strip())


def _line_as_html(line: str) -> str:
    is_indented, line = line.startswith(_INDENTS), _HEADING.sub("", line.strip())
    bullet = _BULLET.match(line)
    inner = _INLINE.renderInline(line[bullet.end() :] if bullet else line)
    if _BLOCK_TAG.search(line):
        return f"{inner} "
    if not bullet:
        return f"<div>{inner}</div>"
    return f"<ul><ul><li>{inner}</li></ul></ul>" if is_indented else f"<ul><li>{inner}</li></ul>"


def card_paragraphs(cell: str) -> list[Block]:
    """The paragraphs of a card's text. Its lines are never wrapped, so each is a paragraph."""
    return paragraphs(cell.replace("\n", "\n\n"))


def attribution(cell: str) -> tuple[str, str]:
    """Split a cell into who gave the ruling and the rest. That is a heading, or closing references like "[May FAQ]"."""
    first, _, rest = cell.strip().partition("\n")
    if _HEADING.match(first) and rest.strip():
        return one_line(first), rest
    closing = _CLOSING_REFERENCES.search(cell, max(1, len(cell) - 400)) if cell.rstrip().endswith("]") else None
    return (" · ".join(_REFERENCE.findall(closing[0])), cell[: closing.start()]) if closing else ("", cell)


def one_line(cell: str) -> str:
    if cell.isascii() and "_" not in cell and _PLAIN.fullmatch(cell):  # most cells need no parsing
        return " ".join(cell.split())
    return " ".join(block.text for block in paragraphs(cell))


def paragraph(text: str, kind: BlockKind = "paragraph") -> Block:
    return Block(kind, Styled.of(text), 0, 0)


def opening(blocks: list[Block], kind: BlockKind) -> list[Block]:
    """The paragraphs as a question or an answer, without a "Q:" or "A:" that only repeats the column's name."""
    text = blocks[0].text
    marked = _question_marker(text) if kind == "question" else KNOWN_MARKERS.opens_answer.match(text)
    # "A. Smith" is a name.
    if marked and (marked.end() == len(text) or (kind == "answer" and ":" not in marked[0])):
        marked = None
    return [replace(blocks[0], kind=kind, content=blocks[0].content[marked.end() if marked else 0 :]), *blocks[1:]]


def rulings(cell: str, is_list: bool) -> Iterator[list[Block]]:
    """Split a cell into rulings. It is one, unless it lists several or holds whole questions with their answers."""
    blocks = paragraphs(cell)
    is_list = is_list or (bool(blocks) and blocks[0].kind == "item")
    run: list[Block] = []
    in_answer = False  # any list that follows is part of the answer
    for block in blocks:
        is_item = is_list and block.kind == "item" and block.level <= 1
        is_next = is_item and not in_answer and not (run and KNOWN_MARKERS.opens_answer.match(block.text))
        if run and (is_next or _question_marker(block.text)):
            yield _with_answer(run)
            run = []
        if not run:
            in_answer = bool(_question_marker(block.text)) and not is_item
        run.append(replace(block, kind="paragraph", marker="", level=0) if is_list and not run else block)
    if run:
        yield _with_answer(run)


def _with_answer(run: list[Block]) -> list[Block]:
    """Mark a ruling's blocks as a question and its answer, if they have the labels of both."""
    if not _question_marker(run[0].text):
        return run
    for at, block in enumerate(run):
        if found := _answer_marker(block.text):
            before = [replace(block, content=block.content[: found.start()].strip())] if found.start() else []
            answer = replace(block, kind="answer", content=block.content[found.end() :].strip())
            return [*opening([*run[:at], *before], "question"), answer, *run[at + 1 :]]
    return run


def _question_marker(text: str) -> re.Match[str] | None:
    return KNOWN_MARKERS.opens_question.match(text)


def _answer_marker(text: str) -> re.Match[str] | None:
    """An answer's label at the start of the text, or after a sentence. "Plan A: retreat" has none."""
    inner = (found for found in KNOWN_MARKERS.within(text) if not found["question"])
    after_sentence = (found for found in inner if text[: found.start()].rstrip().endswith(("?", ".", ")")))
    return KNOWN_MARKERS.opens_answer.match(text) or next(after_sentence, None)


def _line(line: str) -> Block:
    text = " ".join(line.split())
    if bullet := _BULLET.match(text):
        return Block("item", Styled.of(text[bullet.end() :]), 0, 0, level=1 + line.startswith(_INDENTS), marker="•")
    return paragraph(text)


def _as_paragraph(block: Block) -> Block:
    """Make a heading a paragraph, or it would end the entry that its cell belongs to."""
    return block if block.kind in ("paragraph", "item", "row", "markup") else replace(block, kind="paragraph", level=0)
