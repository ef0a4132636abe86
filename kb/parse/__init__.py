"""Blocks to entries: repair the blocks, nest the headings, cut the sections."""

from collections.abc import Callable, Iterable, Iterator

from kb.model import Block, Parsed, Skip
from kb.parse.cover import cover
from kb.parse.doubts import doubts
from kb.parse.entries import entries
from kb.parse.outline import outline
from kb.parse.rules import (
    broken_headings,
    errata_layouts,
    furniture,
    headings,
    lines,
    marked_questions,
    reference,
    rulebook,
    unmarked_questions,
)

Rule = Callable[[list[Block]], Iterable[Block]]

# Each rule reads what the one before it wrote. Lines that a rule drops are recorded under its name.
RULES: tuple[Rule, ...] = (
    furniture.table_of_contents,
    furniture.contents_list,
    lines.tables,
    lines.wrapped_lines,
    furniture.markup,
    furniture.conversion_residue,
    furniture.running_headers,
    reference.index,
    reference.abbreviations,
    marked_questions.question_tables,
    marked_questions.questions_and_answers,
    marked_questions.source_lines,
    rulebook.numbered_rules,
    rulebook.glossary,
    unmarked_questions.questions_by_style,
    headings.callouts,
    errata_layouts.old_and_new_text,
    errata_layouts.page_headings,
    headings.styled_headings,
    headings.run_in_headings,
    headings.plain_headings,
    broken_headings.false_headings,
    broken_headings.nameless_page_headings,
    broken_headings.split_names,
    broken_headings.stolen_words,
    lines.cut_sentences,
    lines.inline_bullets,
    marked_questions.unmarked_answers,
    errata_layouts.listed_errata,
)


def parse(blocks: list[Block], extra_rules: Iterable[Rule] = ()) -> Parsed:
    """`extra_rules` run last: they are how a pack makes the repairs that no parser could know."""
    skips = [Skip(block.line, block.end_line, block.left_out, block.text) for block in blocks if block.left_out]
    blocks = [block for block in blocks if not block.left_out]
    held = _lines(blocks)
    for rule in (*(() if all(block.settled for block in blocks) else RULES), *extra_rules):
        blocks = list(rule(blocks))
        before, held = held, _lines(blocks)
        skips += _skips(before - held, rule.__name__.replace("_", " "))
    tree = outline(blocks)
    found = tuple(entries(tree))
    left = held - {line for entry in found for line in range(entry.line, entry.end_line + 1)}
    for kind, name in (("heading", "heading"), ("source", "source line")):
        used = left & _lines([block for block in blocks if block.kind == kind])
        skips += _skips(used, name)
        left -= used
    skips += _skips(left, "empty marker")
    said, unsure = cover(blocks, tree.titles[-1].heading.name if tree.titles else None)
    return Parsed(said, found, tuple(sorted(skips, key=lambda skip: skip.line)), (*unsure, *doubts(found, tree)))


def _lines(blocks: list[Block]) -> set[int]:
    return {block.line for block in blocks}.union(
        *(range(b.line, b.end_line + 1) for b in blocks if b.line != b.end_line)
    )


def _skips(numbers: set[int], rule: str) -> Iterator[Skip]:
    starts = sorted(number for number in numbers if number - 1 not in numbers)
    ends = sorted(number for number in numbers if number + 1 not in numbers)
    return (Skip(start, end, rule) for start, end in zip(starts, ends, strict=True))
