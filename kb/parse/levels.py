"""Rank a document's headings. Two rankings, by style and by number, are scored by penalties, and the better wins."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from kb.parse.nodes import Node
from kb.parse.styles import Style
from kb.parse.vocabulary import announces_errata
from kb.text.rule_numbers import is_first, parts

# A lower rank is higher in the outline. Within one style, numbers and bookmarks add a fraction.
_PART, _CHAPTER, _SECTION, _UNNUMBERED, MINOR = -1.0, 1.0, 2.0, 10.0, 1000.0
_STEP = 0.01
_FRONT, _SPREAD = 0.2, 0.5  # a numbering starts within the first share of the headings, and reaches the second

# Penalties for the faults of an outline.
_HEADS_NOTHING = 1.0
_SKIPS_A_LEVEL = 1.0
_BREAKS_NUMBERING = 1.0
_IGNORES_MARK = 0.1  # for each heading whose level the source states, when ranking by number
_IGNORES_SIZE = 0.3  # for each heading in larger type, when ranking by number
_PARTS_EQUAL_STYLES = 0.4
_REVERSES_STYLES = 1.5


@dataclass(frozen=True)
class RankedOutline:
    ranks: list[float]
    goes_by_style: bool
    penalty: float


def best_ranking(nodes: Sequence[Node]) -> RankedOutline:
    by_style, by_number = _by_style(nodes), _by_number(nodes)
    ignored = sum(_IGNORES_MARK * bool(node.style.level) + _IGNORES_SIZE * (node.style.size > 0) for node in nodes)
    styled = RankedOutline(by_style, True, _faults(nodes, by_style) + _SKIPS_A_LEVEL * _skipped_levels(nodes))
    numbered = RankedOutline(by_number, False, _faults(nodes, by_number) + ignored)
    # If the file states no levels or font sizes, numbers are better evidence than bold and capitals.
    if is_numbered(nodes) and not any(map(_has_stated_style, nodes)):
        return numbered
    return min(styled, numbered, key=lambda ranking: ranking.penalty)


def is_numbered(nodes: Sequence[Node]) -> bool:
    """Whether numbered headings run through the document. A few in one place are only the steps of a sequence."""
    places = [at for at, node in enumerate(nodes) if node.heading.number]
    if len(places) < 2 or places[0] > max(2, _FRONT * len(nodes)):
        return False
    return places[-1] >= _SPREAD * len(nodes) or len(places) >= _FRONT * len(nodes)


def _has_stated_style(node: Node) -> bool:
    return bool(node.style.level or (node.block.look and node.block.look.size))


def _faults(nodes: Sequence[Node], ranks: list[float]) -> float:
    pairs = zip(nodes, ranks, ranks[1:], strict=False)
    childless = sum(node.is_empty and following <= rank for node, rank, following in pairs)
    return _HEADS_NOTHING * childless + _BREAKS_NUMBERING * _misnumbered(nodes, ranks)


def _misnumbered(nodes: Sequence[Node], ranks: list[float]) -> int:
    """Count the ranks that contradict the numbers. Section 3 should rank with section 2, and 3.1 below it."""
    rank_of: dict[str, float] = {}
    last_sibling: dict[tuple[str, bool], float] = {}
    faults = 0
    for node, rank in zip(nodes, ranks, strict=True):
        if number := node.heading.number:
            parent = node.sections[-1] if node.sections else ".".join(parts(number)[:-1])
            series = parent, number.isalpha()
            faults += not is_first(parts(number)[-1]) and last_sibling.get(series, rank) != rank
            faults += rank_of.get(parent, -MINOR) >= rank
            last_sibling[series] = rank_of[number] = rank
    return faults


def _skipped_levels(nodes: Sequence[Node]) -> int:
    """Count the jumps of more than one level, which converters make by going by font size.

    Unused levels don't count.
    """
    levels = [node.style.level for node in nodes if node.style.level]
    depths = {level: depth for depth, level in enumerate(sorted(set(levels)))}
    return sum(depths[following] > depths[level] + 1 for level, following in pairwise(levels))


def _by_style(nodes: Sequence[Node]) -> list[float]:
    order = _style_ranks(nodes)
    listed: dict[Style, list[int]] = defaultdict(list)
    for node in nodes:
        listed[node.style.family].append(node.block.listed_level)
    ranks = []
    numbers: set[tuple[Style, str]] = set()
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        levels, number = listed[node.style.family], node.heading.number
        depth = node.block.listed_level or max(levels) if levels.count(0) <= len(levels) / 2 else 0
        if number:
            numbers.add((node.style.family, number))
            depth = max(depth, sum((node.style.family, section) in numbers for section in node.sections))
        elif not _has_stated_style(node) and _is_group(node) and following and following.style == node.style:
            depth -= 1
        ranks.append(_fixed_rank(node) or order[node.style] + _STEP * depth)
    return ranks


def _style_ranks(nodes: Sequence[Node]) -> dict[Style, float]:
    """Rank the styles by prominence. Then move one above another wherever that lowers the penalty."""
    steps = sorted({node.style.prominence for node in nodes})
    first = {node.style: float(steps.index(node.style.prominence)) for node in nodes}
    # A heading with no text outranks the next one, and so does one that is higher among the bookmarks.
    above = Counter((node.style, following.style) for node, following in pairwise(nodes) if node.is_empty)
    listed = [node for node in nodes if node.block.listed_level]
    above.update((a.style, b.style) for a, b in pairwise(listed) if a.block.listed_level < b.block.listed_level)
    evidence = {pair: count for pair, count in above.most_common(40) if pair[0] != pair[1] and not pair[1].level}

    def penalty(ranks: dict[Style, float]) -> float:
        total = _HEADS_NOTHING * sum(
            count for (upper, lower), count in evidence.items() if ranks[upper] >= ranks[lower]
        )
        for moved in (style for style in ranks if ranks[style] != first[style]):
            passed = {
                first[other] for other in ranks if (first[other] - first[moved]) * (ranks[other] - ranks[moved]) < 0
            }
            total += _PARTS_EQUAL_STYLES + _REVERSES_STYLES * len(passed)
        return total

    ranks = first
    for upper, lower in evidence:
        raised = {**ranks, upper: ranks[lower] - _room_above(ranks[lower], ranks)}
        ranks = min(ranks, raised, key=penalty)
    return ranks


def _room_above(rank: float, ranks: dict[Style, float]) -> float:
    return min((rank - other for other in ranks.values() if other < rank), default=1) / 2


def _by_number(nodes: Sequence[Node]) -> list[float]:
    """Rank the headings by their numbers. Without numbers, a heading that has no text groups those after it."""
    has_numbers, is_book = is_numbered(nodes), any(node.block.number for node in nodes)
    outside = _outside_chapters(nodes)
    ranks: list[float] = []
    for before, node in zip([None, *nodes], nodes, strict=False):
        if fixed := _fixed_rank(node):
            rank = fixed
        elif node in outside:
            rank = _CHAPTER if node.is_empty else _SECTION
        elif node.block.number or (node.heading.number and not is_book):
            rank = _number_rank(node) + (0 if has_numbers else _UNNUMBERED)
        elif _is_group(node) and not has_numbers:
            rank = _CHAPTER
        elif before and before.is_empty and ranks[-1] == _UNNUMBERED and 0 < before.style.level < node.style.level:
            rank = _UNNUMBERED + 1  # a subheading of the empty heading before it, even if other levels are unreliable
        else:
            rank = _UNNUMBERED
        ranks.append(rank)
    return ranks


def _outside_chapters(nodes: Sequence[Node]) -> set[Node]:
    """A book's parts and appendices: headings with no number, between its chapters and at least as prominent."""
    chapters = [node.style.prominence for node in nodes if node.block.number and not node.sections]
    found, is_between = set(), True
    for node in reversed(nodes) if chapters else ():
        if node.block.number:
            is_between = not node.sections
        elif is_between and node.style.prominence <= min(chapters):
            found.add(node)
    return found


def _is_group(node: Node) -> bool:
    return node.is_empty or (announces_errata(node.heading.name) and not node.heading.pages)


def _number_rank(node: Node) -> float:
    if node.heading.number.isalpha() and not node.block.number:
        return _CHAPTER
    return _SECTION + max(len(node.sections), len(parts(node.heading.number)) - 1)


def _fixed_rank(node: Node) -> float:
    """The rank of a heading that needs no comparing, or else 0."""
    if node.block.found_as in ("italic", "term") and not node.heading.pages and not node.names_erratum:
        return MINOR
    return _PART if node.block.found_as == "part" else 0
