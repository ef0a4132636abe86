"""Blocks to entries: learn the document's conventions and read by them, nest the headings, cut the sections."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass

from kb.memo import NO_MEMO, Memo
from kb.model import Block, Parsed, Skip
from kb.model.kinds import Kinds, default_kinds
from kb.parse.ban_lists import with_ban_lists
from kb.parse.cover import cover
from kb.parse.doubts import doubts, overloaded
from kb.parse.entries import entries
from kb.parse.fixes import outline_fixes
from kb.parse.learn.damage import learn_heading_damage, learn_line_damage
from kb.parse.learn.labels import learn_labels
from kb.parse.learn.questions import learn_ways_of_asking
from kb.parse.outline import outline
from kb.parse.profile import Damage, Profile
from kb.parse.rules import (
    broken_headings,
    contents,
    errata_layouts,
    furniture,
    glossary,
    lines,
    marked_questions,
    numbering,
    reference,
    rulebook,
    unmarked_questions,
)
from kb.parse.rules.headings import headings
from kb.parse.styles import body_of
from kb.text.sentences import ends_sentence

Rule = Callable[[list[Block], Profile], Iterable[Block]]
Correction = Callable[[list[Block]], Iterable[Block]]
_ACCOUNTED_FOR = ("source line", "pack correction")  # an entry holds these in another way, or an editor left them out


def parse(
    blocks: list[Block], corrections: Iterable[Correction] = (), kinds: Kinds | None = None, memo: Memo = NO_MEMO
) -> Parsed:
    """`corrections` run last: they are how a pack makes the repairs that no parser could know."""
    reading = copy(memo.call("", _read, blocks))  # an editor makes one fix after another to the same document
    for correction in corrections:
        reading.take(list(correction(reading.blocks)), correction.__name__)
    if any(block.fixes for block in reading.blocks):
        reading.apply(outline_fixes)
    # Most fixes are made on the entries, and leave the blocks as they were.
    return memo.call("", _cut, reading, blocks, kinds or default_kinds())


def _cut(reading: "_ParseState", blocks: list[Block], kinds: Kinds) -> Parsed:
    tree = outline(reading.blocks, reading.profile, kinds)
    distrusted = overloaded(tree)
    found = tuple(with_ban_lists(list(entries(tree, reading.profile, distrusted)), blocks))
    said, unsure = cover(reading.blocks, tree.titles[-1].heading.name if tree.titles else None)
    used = {line for entry in found for line in range(entry.line, entry.end_line + 1)}
    skips = reading.skips(used)
    doubted = doubts(found, tree, reading.profile, distrusted, _unused(blocks, skips))
    return Parsed(said, found, skips, (*doubted, *unsure))


def _unused(blocks: list[Block], skips: Sequence[Skip]) -> tuple[int, float]:
    """The first line of prose that the parser set aside, and the share of the text that such lines are."""
    by_parser = (skip for skip in skips if skip.rule not in _ACCOUNTED_FOR and not skip.text)
    lines = {line for skip in by_parser for line in range(skip.line, skip.end_line + 1)}
    seen = [block for block in blocks if not block.left_out and block.kind != "markup"]
    unused = [block for block in seen if block.line in lines and ends_sentence(block.text)]
    share = sum(len(block.text) for block in unused) / max(1, sum(len(block.text) for block in seen))
    return unused[0].line if unused else 0, share


def structure(blocks: list[Block]) -> list[Block]:
    """The blocks as the corrections are given them."""
    return _read(blocks).blocks


def _read(blocks: list[Block]) -> "_ParseState":
    reading = _ParseState(blocks)
    if all(block.settled for block in reading.blocks):
        reading.take([block for block in reading.blocks if block.kind != "markup"], "markup")
    else:
        _read_structure(reading)
    return reading


def _read_structure(reading: "_ParseState") -> None:
    """Each step reads what the one before it wrote."""
    reading.learn(learn_labels, learn_line_damage)
    reading.apply(contents.table_of_contents, contents.contents_list, numbering.rule_numbers_and_contents, lines.tables)
    reading.apply(lines.lines_with_asides, lines.stat_lines)
    reading.repair("wrapped lines", lines.wrapped_lines)
    reading.apply(furniture.markup)
    reading.repair("conversion residue", furniture.conversion_residue)
    reading.apply(furniture.running_headers, reference.index, reference.abbreviations)

    reading.apply(
        marked_questions.question_tables, marked_questions.questions_and_answers, marked_questions.source_lines
    )
    reading.apply(rulebook.numbered_rules)
    reading.learn(learn_ways_of_asking)
    if reading.profile.ways_of_asking:
        reading.apply(unmarked_questions.questions_by_style)
    reading.apply(glossary.glossary)

    reading.learn(learn_heading_damage)
    reading.apply(errata_layouts.old_and_new_text)
    blocks, reading.profile = headings(reading.blocks, reading.profile)
    reading.take(blocks, "headings")
    reading.repair("broken headings", broken_headings.split_names, broken_headings.stolen_words)
    reading.apply(errata_layouts.nameless_page_headings, lines.cut_sentences, lines.inline_bullets)
    reading.apply(marked_questions.unmarked_answers, errata_layouts.unnamed_errata, furniture.unreadable_tables)
    reading.apply(furniture.sidebars)


@dataclass
class _ParseState:
    """The blocks and the profile so far. Lines that a rule drops are recorded under its name.

    Its lists are replaced and never changed, so a shallow copy goes on by itself.
    """

    blocks: list[Block]
    profile: Profile
    _skips: list[Skip]

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks = [block for block in blocks if not block.left_out]
        self.profile = Profile(body=body_of([block for block in self.blocks if block.kind != "markup"]))
        self._held = _lines(self.blocks)
        self._skips = [Skip(b.line, b.end_line, b.left_out, b.text, b.page) for b in blocks if b.left_out]

    def learn(self, *steps: Callable[[Sequence[Block], Profile], Profile]) -> None:
        for step in steps:
            self.profile = step(self.blocks, self.profile)

    def apply(self, *rules: Rule) -> None:
        for rule in rules:
            self.take(list(rule(self.blocks, self.profile)), rule.__name__)

    def repair(self, damage: Damage, *rules: Rule) -> None:
        if damage in self.profile.damage:
            self.apply(*rules)

    def take(self, blocks: list[Block], rule: str) -> None:
        if len(blocks) != len(self.blocks) or any(new is not old for new, old in zip(blocks, self.blocks, strict=True)):
            before, self._held = self._held, _lines(blocks)
            self._skips = [*self._skips, *_skips(before - self._held, rule.replace("_", " "))]
        self.blocks = blocks

    def skips(self, used: set[int]) -> tuple[Skip, ...]:
        """`used` are the lines that are in an entry."""
        skips, left = list(self._skips), self._held - used
        for kind, name in (("heading", "heading"), ("source", "source line")):
            own = left & _lines([block for block in self.blocks if block.kind == kind])
            skips += _skips(own, name)
            left -= own
        skips += _skips(left, "empty marker")
        return tuple(sorted(skips, key=lambda skip: skip.line))


def _lines(blocks: list[Block]) -> set[int]:
    return {block.line for block in blocks}.union(
        *(range(b.line, b.end_line + 1) for b in blocks if b.line != b.end_line)
    )


def _skips(numbers: set[int], rule: str) -> Iterator[Skip]:
    starts = sorted(number for number in numbers if number - 1 not in numbers)
    ends = sorted(number for number in numbers if number + 1 not in numbers)
    return (Skip(start, end, rule) for start, end in zip(starts, ends, strict=True))
