"""Find the lines that open a book's rules, by the order of their numbers. No scheme is known beforehand."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from kb.model import Block
from kb.parse import errata
from kb.parse.profile import Profile
from kb.text.normalise import natural_order, words
from kb.text.rule_numbers import OPENING, RULE_WORDS, follows, is_compound, is_first, is_next, is_within, parts
from kb.text.sentences import dangles, is_finished
from kb.text.styled import BOLD

_FEWEST_RULES = 3
_FEWEST_SURE = 10  # fewer rules count only if they span much of the document
_FEWEST_PLAIN = 15  # fewer paragraphs numbered 1, 2, 3 may be a list of steps
_NEARBY = 3  # numbered lines to look back for a rule's predecessor
_AHEAD = 40  # numbered lines to look ahead for the sequence to continue
_LONGEST_RULE = 8000  # characters, on average
_SAMPLE = 100  # rules
_MOST = 0.6
_MANY = 0.4
_RANGE = re.compile(r"0-|[\d.]+\.\d+-\d+\.")  # "0-2 Ogres" says how many may be taken, and "1.5-1.6" is two rules
_SHAPE = re.compile(r"(?P<first>\d+|[A-Z]+)(?P<joint>[.-]?)")


@dataclass(frozen=True, eq=False)
class _NumberedBlock:
    """A block that opens with a number."""

    at: int
    number: str
    label: str
    form: tuple[object, ...]  # how its number is written: label, opening bracket, closing punctuation and separator
    rest: str
    is_mid_sentence: bool  # it may continue a sentence that only cites the number


def with_marker(block: Block) -> str:
    """The block's text, with the number put back that the file's reader took for a list marker."""
    return f"{block.marker} {block.text}" if block.marker not in ("", "•") else block.text


def rule_numbers_and_contents(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Set `number` on each line that opens a rule or a section.

    Drop earlier repeats of them, which are a contents list.
    """
    lines = [line for at in range(len(blocks)) if (line := _numbered_block(blocks, at))]
    offsets = [0, *accumulate(len(block.text) for block in blocks)]  # where each block begins, in characters
    compound = [line for line in lines if is_compound(line.number) and line.label in ("", *RULE_WORDS)]
    plain = [line for line in lines if not is_compound(line.number) and not line.number.islower()]
    repeats = _repeats(compound, offsets)
    rules = _in_sequence([line for line in compound if line not in repeats])
    if _is_numbering(rules, blocks, offsets):
        rules = _with_chapters(rules, plain, blocks)
    elif not _is_numbering(rules := _plain_sequence(plain, blocks, offsets), blocks, offsets):
        return iter(blocks)
    numbers = {line.at: line.number for line in rules}
    listed = {line.at for line, rule in repeats.items() if line.at < rule.at and rule.at in numbers}
    return (
        replace(block, number=numbers[at]) if at in numbers else block
        for at, block in enumerate(blocks)
        if at not in listed or is_finished(block.text)
    )


def _numbered_block(blocks: Sequence[Block], at: int) -> _NumberedBlock | None:
    block, text = blocks[at], with_marker(blocks[at])
    found = OPENING.match(text) if block.kind in ("paragraph", "item", "heading", "row") else None
    if not found or _RANGE.match(found["number"]):
        return None
    label, rest, shape = (found["label"] or "").lower().rstrip("."), text[found.end() :], _SHAPE.match(found["number"])
    joint = (shape["first"].isdecimal(), shape["joint"]) if shape else None
    before = blocks[at - 1].text if block.continues else ""
    is_mid_sentence = rest[:1].islower() or dangles(before) or before.endswith(("(", ",", "see", "See"))
    return _NumberedBlock(
        at, found["number"], label, (label, found["opener"], found["closer"], joint), rest, is_mid_sentence
    )


def _repeats(lines: Sequence[_NumberedBlock], offsets: Sequence[int]) -> dict[_NumberedBlock, _NumberedBlock]:
    """Map each line that repeats a rule's number and title, as contents and summaries do, to the real rule.

    The real one is written in the commonest form, and has text under it.
    """
    sizes: dict[_NumberedBlock, int] = {}
    path: list[_NumberedBlock] = []
    for line in (line for line in lines if not line.is_mid_sentence):
        while path and not is_within(line.number, path[-1].number):
            closed = path.pop()
            sizes[closed] = offsets[line.at] - offsets[closed.at]
        path.append(line)
    sizes |= {line: offsets[-1] - offsets[line.at] for line in path}
    forms = Counter(line.form for line in sizes)
    alike = defaultdict(list)
    for line in sizes:
        alike[line.number, *words(line.rest)[:1]].append(line)
    repeats: dict[_NumberedBlock, _NumberedBlock] = {}
    for group in alike.values():
        rule = max(group, key=lambda line: (forms[line.form], is_finished(line.rest), _weight(line, sizes, offsets)))
        repeats |= {line: rule for line in group if line is not rule and not is_finished(line.rest)}
    return repeats


def _weight(line: _NumberedBlock, sizes: dict[_NumberedBlock, int], offsets: Sequence[int]) -> tuple[bool, int]:
    has_text = sizes[line] > 2 * (offsets[line.at + 1] - offsets[line.at])
    return has_text, line.at


def _in_sequence(lines: Sequence[_NumberedBlock]) -> list[_NumberedBlock]:
    """The lines that are rules: each follows the rule before it, or is in the usual form and begins a new run."""
    pairs = ((before, line) for at, line in enumerate(lines) for before in lines[max(0, at - _NEARBY) : at])
    linked = {line for pair in pairs if follows(pair[0].number, pair[1].number) for line in pair}
    forms = Counter(line.form for line in linked)
    triples = zip(lines, lines[1:], lines[2:], strict=False)
    in_run = {
        middle for a, middle, b in triples if follows(a.number, middle.number) and follows(middle.number, b.number)
    }
    claimed = {line.number for line in in_run if not line.is_mid_sentence}
    uses = Counter(line.number for line in lines)
    rules: list[_NumberedBlock] = []
    taken: set[str] = set()
    for at, line in enumerate(lines):
        last, ahead = rules[-1].number if rules else "", lines[at + 1 : at + _AHEAD]
        is_usual = forms[line.form] >= (_FEWEST_RULES if len(lines) > _FEWEST_SURE else 2)
        if last and follows(last, line.number):
            has_rival = any(other.number == line.number and not other.is_mid_sentence for other in ahead)
            is_rule = not line.is_mid_sentence or (is_usual and not has_rival)
        elif last == line.number:  # a book may use a number twice
            is_rule = line.form == rules[-1].form and not line.is_mid_sentence
        else:
            interrupts = last and uses[line.number] > 1 and any(follows(last, other.number) for other in ahead)
            is_free = line.number not in taken and (line in in_run or line.number not in claimed)
            is_rule = is_usual and not interrupts and _begins_a_run(line, is_free, last, ahead)
        if is_rule:
            rules.append(line)
            taken.add(line.number)
    return rules


def _begins_a_run(line: _NumberedBlock, is_free: bool, last: str, ahead: Sequence[_NumberedBlock]) -> bool:
    """Whether a line can start a new run of numbers.

    A second part of the book may count from 1 again, but a list of changes only cites numbers that are already used.
    """
    following = ahead[0].number if ahead else ""
    if following and follows(line.number, following):
        return is_free or all(map(is_first, parts(line.number)))
    is_in_place = _is_before(last, line.number) or _is_before(line.number, following)
    return is_free and not line.is_mid_sentence and (is_in_place or parts(last)[:1] == parts(line.number)[:1])


def _is_before(number: str, other: str) -> bool:
    is_same_scheme = bool(number and other) and number[0].isdecimal() == other[0].isdecimal()
    return is_same_scheme and natural_order(number) < natural_order(other)


def _is_numbering(rules: Sequence[_NumberedBlock], blocks: Sequence[Block], offsets: Sequence[int]) -> bool:
    """Whether these lines are a rulebook's own numbering.

    A FAQ numbers its headings too, and an errata sheet goes through the numbers of another book.
    """
    steps = sum(follows(before.number, rule.number) for before, rule in pairwise(rules))
    if len(rules) < _FEWEST_RULES or steps < max(2, len(rules) / 4):
        return False
    span = offsets[rules[-1].at + 1] - offsets[rules[0].at]
    if span > _LONGEST_RULE * len(rules) or (len(rules) < _FEWEST_SURE and span < _MANY * offsets[-1]):
        return False
    stops = [*(rule.at for rule in rules[1:]), rules[-1].at + 2]
    sample = list(zip(rules, stops, strict=True))[:: len(rules) // _SAMPLE + 1]
    texts = [[rule.rest, *(block.text for block in blocks[rule.at + 1 : stop])] for rule, stop in sample]
    asking = sum(any("?" in text for text in rule_texts) for rule_texts in texts)
    amending = sum(any(map(errata.is_instruction, rule_texts[:2])) for rule_texts in texts)
    return asking + amending < _MANY * sum(len(rule_texts) > 1 or is_finished(rule_texts[0]) for rule_texts in texts)


def _with_chapters(
    rules: Sequence[_NumberedBlock], plain: Sequence[_NumberedBlock], blocks: Sequence[Block]
) -> list[_NumberedBlock]:
    """Add the chapters to the rules.

    A plain number is a chapter's if its rules follow it, or if it is next in sequence and looks like the others.
    """
    steps = {line for before, line in pairwise(plain) if _is_next_step(before, line)}
    by_place = {line.at: line for line in plain if not (line.is_mid_sentence or line in steps)}
    chapters: list[_NumberedBlock] = []
    for before, rule in zip([None, *rules], rules, strict=False):
        inner = rule
        while above := [
            line
            for at in range(before.at + 1 if before else 0, inner.at)
            if (line := by_place.get(at)) and is_within(inner.number, line.number)
            if not (before and is_within(before.number, line.number))
        ]:
            inner = max(above, key=lambda line: (_stands_out(blocks[line.at]), line.at))
            chapters.append(inner)
    sure, taken = set(chapters), {line.number for line in chapters}
    appearances = {_appearance(line, blocks) for line in sure}
    latest: dict[object, _NumberedBlock] = {}
    listed = list(by_place.values())
    for before, line in zip([None, *listed], listed, strict=False):
        appearance = _appearance(line, blocks)
        last = latest.get(appearance)
        is_next_one = last and (is_next(last.number, line.number, 1) or is_within(line.number, last.number))
        is_in_list = before and before is not last and is_next(before.number, line.number, 1)
        is_alike = (is_next_one and not is_in_list) or (appearance in appearances and _stands_out(blocks[line.at]))
        if line in sure or (is_alike and line.number not in taken and not is_finished(line.rest)):
            latest[appearance] = line
            taken.add(line.number)
            if line not in sure:
                chapters.append(line)
    return sorted([*rules, *chapters], key=lambda line: line.at)


def _is_next_step(before: _NumberedBlock, line: _NumberedBlock) -> bool:
    return line.at == before.at + 1 and is_next(before.number, line.number, 1) and is_finished(line.rest)


def _stands_out(block: Block) -> bool:
    return block.kind == "heading" or block.content.is_all(BOLD)


def _appearance(line: _NumberedBlock, blocks: Sequence[Block]) -> object:
    block = blocks[line.at]
    return line.form[:3], block.kind, block.level, block.look and block.look.size, block.content.styles[-1:]


def _plain_sequence(
    plain: Sequence[_NumberedBlock], blocks: Sequence[Block], offsets: Sequence[int]
) -> list[_NumberedBlock]:
    """The rules of a book that only counts 1, 2, 3: the longest such run, if it covers most of the text."""
    runs: dict[object, list[list[_NumberedBlock]]] = defaultdict(list)
    for line in plain:
        if line.label in ("", *RULE_WORDS) and (line.label or line.form[2]) and not line.is_mid_sentence:
            alike = runs[_appearance(line, blocks)]
            if not (alike and is_next(alike[-1][-1].number, line.number)):
                alike.append([])
            alike[-1].append(line)
    longest = max((run for alike in runs.values() for run in alike), key=len, default=[])
    fewest = _FEWEST_RULES if longest and longest[0].label else _FEWEST_PLAIN
    is_throughout = (
        len(longest) >= fewest and offsets[longest[-1].at + 1] - offsets[longest[0].at] >= _MOST * offsets[-1]
    )
    return longest if is_throughout else []
