"""Detect the damage that a conversion did to a document. A repair runs only if needed, as it can spoil sound text."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from kb.model import Block
from kb.parse.profile import Damage, Profile
from kb.text.sentences import dangles

_FEWEST_BROKEN = 2
_BROKEN_SHARE = 0.03  # of the headings


def learn_line_damage(blocks: Sequence[Block], profile: Profile) -> Profile:
    found: set[Damage] = set()
    if any(block.continues for block in blocks):
        found.add("wrapped lines")
    if any(block.text.endswith("|") or block.text.count("$") > 1 for block in blocks):
        found.add("conversion residue")
    return replace(profile, damage=profile.damage | found)


def learn_heading_damage(blocks: Sequence[Block], profile: Profile) -> Profile:
    """Detect a converter that misjudged where headings end, leaving some cut short and some glued to their text."""
    headings = [(block, following) for block, following in pairwise(blocks) if block.kind == "heading"]
    broken = sum(_is_broken(heading, following) for heading, following in headings)
    if broken < max(_FEWEST_BROKEN, _BROKEN_SHARE * len(headings)):
        return profile
    return replace(profile, damage=profile.damage | {"broken headings"})


def _is_broken(heading: Block, following: Block) -> bool:
    text_goes_on = following.kind == "paragraph" and following.text[:1].islower() and following.text.count(" ") > 2
    return heading.found_as == "before-question" or dangles(heading.text) or text_goes_on
