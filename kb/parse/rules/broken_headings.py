"""Rules that repair a heading that lost words to the next line, or took words from it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block
from kb.parse.profile import Profile
from kb.parse.rules.lines import join
from kb.parse.vocabulary import HEADING_NUMBER, SENTENCE_OPENERS, announces_errata, is_faq_label, names_a_document
from kb.text.markers import BULLET
from kb.text.sentences import FUNCTION_WORDS, dangles, is_finished
from kb.text.styled import BOLD

# A heading whose final "A" is a letter, and not the first word of a sentence.
_LETTERED = re.compile(r"\b(?:appendix|annex|part|section|table|plan|scenario|type|rank|class) A$", re.IGNORECASE)


def split_names(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Rejoin a heading that was split, with "Wall of" on one line and "Thorns" at the start of the next."""
    text = "\n".join(block.text for block in blocks if block.kind != "heading").lower()
    pending = list(reversed(blocks))
    while pending:
        block = pending.pop()
        if block.kind == "heading" and pending and _stolen_from(block, pending[-1]) is None:
            following = pending[-1]
            if _is_second_half(block, following, text):
                block = join([block, pending.pop()])
            elif dangles(block.text) and following.kind == "paragraph" and (end := _name_end(block, following)):
                block = join([block, replace(following, content=following.content[:end], end_line=following.line)])
                pending[-1] = replace(following, content=following.content[end:].strip())
        yield block


def _is_second_half(first: Block, second: Block, text: str) -> bool:
    if (
        second.kind != "heading"
        or second.level
        or second.found_as in ("term", "part")
        or HEADING_NUMBER.match(second.text)
        or is_faq_label(second.text)
    ):
        return False
    if dangles(first.text):
        return True
    is_group = HEADING_NUMBER.match(first.text) or _is_plural(first.text) or announces_errata(first.text)
    if is_group or names_a_document(first.text) or first.end_line == second.line:
        return False
    # Only a name's last word is ever carried over. A longer name is a heading of its own, under a group heading.
    if second.found_as == "before-question" and " " not in second.text:
        return True
    return second.found_as in ("run-in", "italic", "before-question") and f"{first.text} {second.text}".lower() in text


def _is_plural(name: str) -> bool:
    return name.lower().endswith("s") and not name.lower().endswith(("ss", "'s", "’s", "us"))


def _name_end(heading: Block, following: Block) -> int:
    """Where the one word that finishes a dangling name ends, if it looks like part of a name."""
    belongs = following.text[0].isupper() and (heading.text.endswith("-") or following.content.styles[0] & BOLD)
    return max(0, following.text.find(" ")) if belongs else 0


def stolen_words(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Give a paragraph back the first words that were pulled onto its heading: "Ambush When two" over "units meet"."""
    pending = list(reversed(blocks))
    while pending:
        block = pending.pop()
        start = _stolen_from(block, pending[-1]) if block.kind == "heading" and pending else None
        if start is not None:
            stolen = Block("paragraph", block.content[start:], block.line, block.end_line)
            pending[-1] = join([stolen, pending[-1]])
            block = replace(block, content=block.content[:start].strip())
        elif block.kind == "heading" and len(pending) > 1 and _is_fragment(block, pending[-1], pending[-2]):
            pending[-2:] = [join([pending[-1], pending[-2]])]
        yield block


def _is_fragment(heading: Block, rest: Block, following: Block) -> bool:
    """Whether what is left of the heading's line is the start of the next paragraph."""
    is_short = rest.line == heading.line and rest.text.count(" ") < 5 and not is_finished(rest.text)
    return is_short and rest.kind == following.kind == "paragraph"


def _stolen_from(heading: Block, following: Block) -> int | None:
    """Where the following paragraph's words begin in the heading. None if it has none of them."""
    opens_sentence = following.text.partition(" ")[0] in SENTENCE_OPENERS
    if following.kind != "paragraph" or opens_sentence or _LETTERED.search(heading.text):
        return None
    number = HEADING_NUMBER.match(heading.text)
    found = list(re.compile(r"\S+").finditer(heading.text, number.end() if number else 0))
    goes_on = following.text[:1].islower()
    for position, word in enumerate(found[1:], 1):
        rest = [later[0] for later in found[position + 1 :]]
        after_a_name = found[position - 1][0][-1] not in ":(-–"
        # The "The" of "Gift Of The Moon" opens no sentence, since the next word has a capital too.
        is_opener = word[0] in SENTENCE_OPENERS and after_a_name and (not rest or rest[0].islower() or goes_on)
        if is_opener or (BULLET.fullmatch(word[0]) and not rest):
            return word.start()
    if goes_on and len(found) > 2 and found[-1][0].istitle() and found[-2][0].islower():
        return None if found[-2][0] in FUNCTION_WORDS else found[-1].start()
    return None
