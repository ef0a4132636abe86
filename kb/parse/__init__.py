"""Parse a document's blocks into entries.

The parser learns the document's conventions, applies the rules that they call for, nests the headings into an outline,
and cuts each section into entries.
"""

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
from kb.parse.learn.questions import learn_labels, learn_ways_of_asking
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
# Skipped lines that lose no text: an entry has them as its citation, or an editor left them out on purpose.
_HARMLESS_SKIPS = ("source line", "pack correction")


def parse(
    blocks: list[Block], corrections: Iterable[Correction] = (), kinds: Kinds | None = None, memo: Memo = NO_MEMO
) -> Parsed:
    """Parse a document. `corrections` run after the rules, and make the repairs that no parser could know."""
    state = copy(memo.call("", _read, blocks))  # cached, since an editor makes one fix after another to a document
    for correction in corrections:
        state.take(list(correction(state.blocks)), correction.__name__)
    if any(block.fixes for block in state.blocks):
        state.apply(outline_fixes)
    # Cached too, since most fixes are made later, on the entries, and leave the blocks unchanged.
    return memo.call("", _cut_into_entries, state, blocks, kinds or default_kinds())


def _cut_into_entries(state: "_ParseState", blocks: list[Block], kinds: Kinds) -> Parsed:
    tree = outline(state.blocks, state.profile, kinds)
    distrusted = overloaded(tree)
    found = tuple(with_ban_lists(list(entries(tree, state.profile, distrusted)), blocks))
    cover_facts, cover_doubts = cover(state.blocks, tree.titles[-1].heading.name if tree.titles else None)
    used = {line for entry in found for line in range(entry.line, entry.end_line + 1)}
    skips = state.skips(used)
    doubted = doubts(found, tree, state.profile, distrusted, _unused_prose(blocks, skips))
    return Parsed(cover_facts, found, skips, (*doubted, *cover_doubts))


def _unused_prose(blocks: list[Block], skips: Sequence[Skip]) -> tuple[int, float]:
    """The first line of prose that the parser skipped, and the share of the document's text that such lines make up."""
    by_parser = (skip for skip in skips if skip.rule not in _HARMLESS_SKIPS and not skip.text)
    lines = {line for skip in by_parser for line in range(skip.line, skip.end_line + 1)}
    seen = [block for block in blocks if not block.left_out and block.kind != "markup"]
    unused = [block for block in seen if block.line in lines and ends_sentence(block.text)]
    share = sum(len(block.text) for block in unused) / max(1, sum(len(block.text) for block in seen))
    return unused[0].line if unused else 0, share


def structure(blocks: list[Block]) -> list[Block]:
    """The blocks after the parser's rules and before any correction. This is what corrections are matched against."""
    return _read(blocks).blocks


def _read(blocks: list[Block]) -> "_ParseState":
    state = _ParseState(blocks)
    if all(block.settled for block in state.blocks):
        state.take([block for block in state.blocks if block.kind != "markup"], "markup")
    else:
        _read_structure(state)
    return state


def _read_structure(state: "_ParseState") -> None:
    """Run the learning steps and the rules. The order matters: each step reads what the one before it wrote."""
    state.learn(learn_labels, learn_line_damage)
    state.apply(contents.table_of_contents, contents.contents_list, numbering.rule_numbers_and_contents, lines.tables)
    state.apply(lines.lines_with_asides, lines.stat_lines)
    state.repair("wrapped lines", lines.wrapped_lines)
    state.apply(furniture.markup)
    state.repair("conversion residue", furniture.conversion_residue)
    state.apply(furniture.running_headers, reference.index, reference.abbreviations)

    state.apply(marked_questions.question_tables, marked_questions.questions_and_answers, marked_questions.source_lines)
    state.apply(rulebook.numbered_rules)
    state.learn(learn_ways_of_asking)
    if state.profile.ways_of_asking:
        state.apply(unmarked_questions.questions_by_style)
    state.apply(glossary.glossary)

    state.learn(learn_heading_damage)
    state.apply(errata_layouts.old_and_new_text)
    blocks, state.profile = headings(state.blocks, state.profile)
    state.take(blocks, "headings")
    state.repair("broken headings", broken_headings.split_names, broken_headings.stolen_words)
    state.apply(errata_layouts.nameless_page_headings, lines.cut_sentences, lines.inline_bullets)
    state.apply(marked_questions.unmarked_answers, errata_layouts.unnamed_errata, furniture.unreadable_tables)
    state.apply(furniture.sidebars)


@dataclass
class _ParseState:
    """The blocks and the profile so far. Lines that a rule drops are recorded as skipped under the rule's name.

    Its lists are replaced and never changed in place, so a shallow copy is independent of the original.
    """

    blocks: list[Block]
    profile: Profile
    _skips: list[Skip]

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks = [block for block in blocks if not block.left_out]
        self.profile = Profile(body=body_of([block for block in self.blocks if block.kind != "markup"]))
        self._kept_lines = _lines(self.blocks)
        self._skips = [Skip(b.line, b.end_line, b.left_out, b.text, b.page) for b in blocks if b.left_out]

    def learn(self, *steps: Callable[[Sequence[Block], Profile], Profile]) -> None:
        for step in steps:
            self.profile = step(self.blocks, self.profile)

    def apply(self, *rules: Rule) -> None:
        for rule in rules:
            self.take(list(rule(self.blocks, self.profile)), rule.__name__)

    def repair(self, damage: Damage, *rules: Rule) -> None:
        """Apply the rules only if the document has this kind of damage."""
        if damage in self.profile.damage:
            self.apply(*rules)

    def take(self, blocks: list[Block], rule: str) -> None:
        """Replace the blocks with a rule's result, and record the lines that the rule dropped."""
        if len(blocks) != len(self.blocks) or any(new is not old for new, old in zip(blocks, self.blocks, strict=True)):
            before, self._kept_lines = self._kept_lines, _lines(blocks)
            self._skips = [*self._skips, *_skips(before - self._kept_lines, rule.replace("_", " "))]
        self.blocks = blocks

    def skips(self, used: set[int]) -> tuple[Skip, ...]:
        """All the lines that are in no entry, each with its reason. `used` are the lines that are in one."""
        skips, left = list(self._skips), self._kept_lines - used
        for kind, name in (("heading", "heading"), ("source", "source line")):
            of_kind = left & _lines([block for block in self.blocks if block.kind == kind])
            skips += _skips(of_kind, name)
            left -= of_kind
        skips += _skips(left, "empty marker")
        return tuple(sorted(skips, key=lambda skip: skip.line))


def _lines(blocks: list[Block]) -> set[int]:
    return {block.line for block in blocks}.union(
        *(range(b.line, b.end_line + 1) for b in blocks if b.line != b.end_line)
    )


def _skips(numbers: set[int], rule: str) -> Iterator[Skip]:
    """One skip for each run of consecutive line numbers."""
    starts = sorted(number for number in numbers if number - 1 not in numbers)
    ends = sorted(number for number in numbers if number + 1 not in numbers)
    return (Skip(start, end, rule) for start, end in zip(starts, ends, strict=True))
