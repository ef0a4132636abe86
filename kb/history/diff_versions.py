"""Compare two versions of a document. Their entries are already paired, by id."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from kb.model import Change, Entry
from kb.text.fingerprint import wording_hash
from kb.text.normalise import STOP_WORDS, fold, singular, words
from kb.text.rule_numbers import COMPOUND

_CARRIED = 0.6  # this share of an entry's word pairs must come from another, for it to be a part of that one
_FEWEST_PAIRS = 3
_SYMBOL = re.compile(r"""(?<=\d)["'](?!\w)|[\u2600-\u27bf\U0001f300-\U0001faff]""")  # inches, feet and icons
_NEGATION = re.compile(r"\b(?:not|never|cannot|without)\b|n't\b")


def compare_versions(old: Sequence[Entry], new: Sequence[Entry]) -> list[Change]:
    """The changes in the new version's order, followed by the removals."""
    before, after = {entry.id: entry for entry in old}, {entry.id: entry for entry in new}
    renumbered = {e.number: after[e.id].number or "" for e in old if e.number and e.id in after}
    reworded = {e.id for e in new if e.id in before and not _same_words(before[e.id], e, renumbered)}
    split_from = _wholes_of(after.keys() - before.keys(), after, before, reworded)
    merged_into = _wholes_of(before.keys() - after.keys() - set(split_from.values()), before, after, reworded)
    parts, merged = _inverted(split_from, new), _inverted(merged_into, old)
    in_order = _in_order([entry.id for entry in new if entry.id in before], before)
    changes = []
    for entry in new:
        was = before.get(entry.id)
        if entry.id in reworded or entry.id in merged:
            changes.append(changed([*([was] if was else []), *merged[entry.id]], [entry, *parts[entry.id]]))
        elif was is None and entry.id not in split_from:
            changes.append(Change("added", entry.main_subject, (), (entry.id,)))
        elif was and (entry.id not in in_order or (was.number, was.subjects) != (entry.number, entry.subjects)):
            changes.append(Change("moved", entry.main_subject, (entry.id,), (entry.id,)))
    for entry in (entry for entry in old if entry.id not in after and entry.id not in merged_into):
        changes.append(
            changed([entry], parts[entry.id])
            if parts[entry.id]
            else Change("removed", entry.main_subject, (entry.id,), ())
        )
    return changes


def changed(old: Sequence[Entry], new: Sequence[Entry]) -> Change:
    """A "changed" row, marked as reversed if a Yes became a No or a No became a Yes."""
    flipped = len(old) == len(new) == 1 and {old[0].verdict, new[0].verdict} == {"yes", "no"}
    flipped = flipped and (old[0].edition != new[0].edition or _asks_the_same(old[0], new[0]))
    return Change("changed", new[0].main_subject, tuple(e.id for e in old), tuple(e.id for e in new), reversed=flipped)


def _asks_the_same(old: Entry, new: Entry) -> bool:
    """Whether a changed verdict is a real reversal: not if "wall" became "tree", or "can" became "cannot"."""
    questions = [fold(entry.part("question") or "") for entry in (old, new)]
    before, after = ({singular(w) for w in words(question) if w not in STOP_WORDS} for question in questions)
    has_same_negations = len({len(_NEGATION.findall(question)) for question in questions}) == 1
    return has_same_negations and (before <= after or after <= before)


def _same_words(old: Entry, new: Entry, renumbered: Mapping[str, str]) -> bool:
    """Whether an entry is unchanged, apart from typography and from citations that follow a renumbering."""
    if old.fields != new.fields:
        return False
    if old.wording == new.wording:
        return True
    if _SYMBOL.findall(fold(old.wording)) != _SYMBOL.findall(fold(new.wording)):
        return False
    followed = COMPOUND.sub(lambda number: renumbered.get(number[0], number[0]), old.wording)
    return wording_hash(new.wording) in (wording_hash(old.wording), wording_hash(followed))


def _wholes_of(
    unpaired: set[str], side: Mapping[str, Entry], other: Mapping[str, Entry], reworded: set[str]
) -> dict[str, str]:
    """Detect splits and merges: map each id that only `side` has to the entry of `other` that shares its words."""
    holders: dict[tuple[str | None, tuple[str, str]], list[str]] = defaultdict(list)
    for entry in (e for e in other.values() if unpaired and (e.id in reworded or e.id not in side)):
        for pair in _word_pairs(entry) - (_word_pairs(side[entry.id]) if entry.id in side else set()):
            holders[entry.main_subject, pair].append(entry.id)
    found = {}
    for ruling in sorted(unpaired):
        pairs = _word_pairs(side[ruling])
        shared = [holder for pair in pairs for holder in holders.get((side[ruling].main_subject, pair), ())[:20]]
        best = max(sorted(set(shared)), key=shared.count, default=None)
        if best and shared.count(best) >= max(_FEWEST_PAIRS, _CARRIED * len(pairs)):
            found[ruling] = best
    # One unpaired entry on each side is not a split: the matcher has already judged them different rulings.
    wholes = list(found.values())
    return {part: whole for part, whole in found.items() if whole in side or wholes.count(whole) > 1}


def _word_pairs(entry: Entry) -> set[tuple[str, str]]:
    """The word pairs of the answer alone, if there is one, since each part of a split has a question of its own."""
    return set(pairwise(words(entry.part("answer") or entry.wording)))


def _inverted(wholes: Mapping[str, str], entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    parts: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.id in wholes:
            parts[wholes[entry.id]].append(entry)
    return parts


def _in_order(ids: Sequence[str], before: Mapping[str, Entry]) -> set[str]:
    """The largest set of entries that kept their order: a longest increasing subsequence. The rest have moved."""
    position = {ruling: at for at, ruling in enumerate(before)}
    tails: list[str] = []
    previous: dict[str, str | None] = {}
    for ruling in ids:
        at = bisect_left(tails, position[ruling], key=position.__getitem__)
        previous[ruling] = tails[at - 1] if at else None
        tails[at : at + 1] = [ruling]
    return set(_chain(tails[-1] if tails else None, previous))


def _chain(last: str | None, previous: Mapping[str, str | None]) -> Iterator[str]:
    while last:
        yield last
        last = previous[last]
