"""Rules that find questions, answers and source lines by their markers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from kb.model import Block
from kb.parse.profile import Profile
from kb.parse.rules.lines import with_next
from kb.parse.vocabulary import OPENS_SOURCE
from kb.text.markers import Markers
from kb.text.sentences import is_finished
from kb.text.styled import BOLD

_NAVIGATION = re.compile(r" \| (?:back to )?top$", re.IGNORECASE)
_DIGITS = re.compile(r"\d+[a-z]?(?:\.\d+)*")
_LONGEST_GLUED_NAME = 80


def questions_and_answers(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Split and retype blocks at their "Q:" and "A:" labels.

    It goes by the text, as the bold on labels is unreliable.
    """
    markers, awaits_answer = profile.markers, False
    for block, following in with_next(blocks):
        # A wrapped question may have a line that begins "A.": "...behind model" / "A. Or is it not?" / "A. It is."
        still_asks = (
            block.continues and block.text.endswith("?") and following and markers.opens_answer.match(following.text)
        )
        for piece in _split_at_markers(block, awaits_answer, markers):
            if match := markers.opens_question.match(piece.text):
                awaits_answer = True
                yield as_question(piece, match.end(), len(piece.text), level=0)
            elif awaits_answer and not still_asks and (match := markers.opens_answer.match(piece.text)):
                awaits_answer = False
                yield replace(piece, kind="answer", content=piece.content[match.end() :], marker="", level=0)
            else:
                # The file's reader may have marked it as a question or an answer already.
                awaits_answer = piece.kind == "question" or (awaits_answer and piece.kind != "answer")
                yield piece


def _split_at_markers(block: Block, awaits_answer: bool, markers: Markers) -> Iterator[Block]:
    opening = markers.opens_question.match(block.text)
    awaits_answer = bool(opening) or (awaits_answer and not markers.opens_answer.match(block.text))
    start = 0
    for match in markers.within(block.text, opening.end() if opening else 0):
        before = block.content[start : match.start()].strip()
        is_name = not start and not opening and len(before) < _LONGEST_GLUED_NAME
        is_name = is_name and bool(match["question"]) and (block.kind == "heading" or before.is_all(BOLD))
        is_bold = block.content.styles[match.start()] & BOLD
        # Labels must alternate, so "Plan A: retreat" is no answer unless a question is waiting for one.
        in_turn = awaits_answer != bool(match["question"])
        if is_name:
            yield replace(block, kind="heading", content=before, end_line=block.line, found_as="before-question")
        elif in_turn and (is_bold or is_finished(before.text)):
            yield replace(block, content=before)
        else:
            continue
        start, awaits_answer = match.start(), bool(match["question"])
    yield replace(block, kind="paragraph", content=block.content[start:]) if start else block


def question_tables(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Turn a table of two columns into questions and answers, if every row but its header has a question."""
    for is_table, group in groupby(blocks, lambda block: block.kind == "row" and block.text.count("\t") == 1):
        rows = list(group)
        body = rows[1:] if is_table and "?" not in rows[0].text else rows
        if not (is_table and body and all("?\t" in row.text for row in body)):
            yield from rows
            continue
        for row in body:
            tab = row.text.index("\t")
            yield replace(row, kind="question", content=row.content[:tab])
            yield replace(row, kind="answer", content=row.content[tab + 1 :])


def source_lines(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Mark a "Source: ..." line, which is the citation of the ruling above it and ends that ruling."""
    for index, block in enumerate(blocks):
        match = OPENS_SOURCE.match(block.text)
        if match and index and block.kind == "paragraph" and blocks[index - 1].kind != "heading":
            yield replace(block, kind="source", content=block.content[match.end() :].sub(_NAVIGATION, ""))
        else:
            yield block


def unmarked_answers(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Find the answer of a labelled question that has no answer label.

    It begins after the first paragraph with a "?".
    """
    starts = [at for at, block in enumerate(blocks) if block.kind in ("question", "heading")]
    answers = set()
    for start, end in pairwise([*starts, len(blocks)]):
        run = blocks[start:end]
        if run[0].kind == "question" and all(block.kind != "answer" for block in run):
            asked = next((at for at, block in enumerate(run) if "?" in block.text), len(run))
            if asked + 1 < len(run) and run[asked + 1].kind in ("paragraph", "item"):
                answers.add(start + asked + 1)
    for at, block in enumerate(blocks):
        yield from as_answer(block) if at in answers else [block]


def as_question(block: Block, start: int, end: int, level: int) -> Block:
    """Make a question of the text from `start` to `end`. Its number is kept apart, since other answers may cite it."""
    number = _DIGITS.search(f"{block.marker} {block.text[:start]}")
    content, question_number = block.content[start:end].strip(), number[0] if number else ""
    return replace(
        block, kind="question", content=content, marker="", number="", question_number=question_number, level=level
    )


def as_answer(block: Block) -> list[Block]:
    """Make an answer of a block. A list item or a row keeps its kind, and gets an empty answer block before it."""
    if block.kind == "paragraph":
        return [replace(block, kind="answer")]
    return [replace(block, kind="answer", content=block.content[:0], marker=""), block]
