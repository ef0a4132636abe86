"""Rules that find where each erratum begins, in the layouts that errata sheets use."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kb.model import Block
from kb.parse.errata import ERRATUM_LABEL, HEADING_VERB, is_instruction, sounds_like_erratum
from kb.parse.profile import Profile
from kb.parse.rules.lines import join, with_next
from kb.parse.vocabulary import announces_errata
from kb.text import page_refs
from kb.text.errata.quoting import OPENING_MARKS, TEXT_LABEL
from kb.text.rule_numbers import OPENING, is_compound
from kb.text.sentences import is_finished

_FEWEST_ORDERS = 2


def old_and_new_text(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Find the headings in a sheet that gives a card's name, and then its labelled new and old text.

    The name becomes a heading, and the labels never do.
    """
    opened: set[str] = set()
    for block, following in with_next(blocks):
        next_label = TEXT_LABEL.match(following.text) if following else None
        is_name = block.kind == "paragraph" and block.text.count(" ") < 8 and any(map(str.isalpha, block.text))
        if label_here := TEXT_LABEL.match(block.text):
            opened.add(str(label_here.lastgroup))
        if (
            next_label
            and is_name
            and not label_here
            and len(opened) != 1
            and (not is_finished(block.text) or block.text.endswith("!"))
        ):
            block = replace(block, kind="heading", found_as="line")
        elif label_here and block.kind == "heading":
            block = replace(block, kind="paragraph", level=0)
        opened = set() if block.kind == "heading" else opened
        # Drop an arrow between the two texts.
        if not (next_label and not any(map(str.isalnum, block.text))):
            yield block


def nameless_page_headings(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Join a heading such as "PG. 14, ADD:" to the next line, which has the name of the new rule."""
    pending = list(reversed(blocks))
    while pending:
        block = pending.pop()
        opening = page_refs.OPENS_HEADING.match(block.text) if block.kind == "heading" else None
        if opening and HEADING_VERB.fullmatch(block.text, opening.end()) and len(pending) > 1 and _is_name(pending[-1]):
            block = join([block, pending.pop()])
        yield block


def _is_name(block: Block) -> bool:
    return block.text.count(" ") < 6 and not is_finished(block.text) and not page_refs.OPENS_HEADING.match(block.text)


def unnamed_errata(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Insert a break before each erratum that has no heading of its own.

    Under a heading that names no single rule, each outermost item and each order begins an erratum. Anywhere else, so
    does a paragraph that is labelled as one, and each item in a list of corrections.
    """
    corrections = _lists_of_corrections(blocks)
    in_list, before = False, None
    for at, block in enumerate(blocks):
        if block.kind == "heading" and not (in_list and block.marker):
            in_list = _names_no_rule(block.text)
        elif before and before.line != block.line and (at in corrections or _begins_erratum(block, before, in_list)):
            yield replace(block, kind="break", content=block.content[:0], marker="", found_as="correction")
        yield replace(block, found_as="correction") if at in corrections else block
        before = block


def _names_no_rule(heading: str) -> bool:
    return page_refs.is_only_page(heading) or (announces_errata(heading) and not page_refs.IN_TEXT.search(heading))


def _lists_of_corrections(blocks: Sequence[Block]) -> set[int]:
    """The indexes of the outermost items in each section where many items read as errata, whatever its heading says."""
    sections: list[dict[int, str]] = [{}]
    in_ruling = False
    for at, block in enumerate(blocks):
        if block.kind in ("question", "rule") or (block.kind == "heading" and not block.marker):
            sections.append({})
            in_ruling = block.kind != "heading" or bool(block.number)
        elif not in_ruling and _opens_item(block, blocks[at - 1]):
            sections[-1][at] = block.text
    found: set[int] = set()
    for items in sections:
        is_sure = sum(map(is_instruction, items.values())) >= _FEWEST_ORDERS
        if is_sure and sum(sounds_like_erratum(text, expected=True) for text in items.values()) >= len(items) / 3:
            found.update(items)
    return found


def _opens_item(block: Block, before: Block) -> bool:
    is_after_name = before.kind == "heading" and bool(before.marker)
    return is_after_name or (block.kind == "item" and block.level <= 1 and not _introduces_wording(before))


def _introduces_wording(before: Block) -> bool:
    """Whether the block is an order that ends in a colon, so that the list after it is its new wording."""
    return before.kind == "paragraph" and before.text.endswith(":") and sounds_like_erratum(before.text)


def _cites_rule(text: str) -> bool:
    """Whether it opens with a rule's number, as each erratum does on a sheet for a numbered book."""
    found = OPENING.match(text)
    return bool(found and is_compound(found["number"]))


def _begins_erratum(block: Block, before: Block, in_list: bool) -> bool:
    if block.kind == "item":
        return in_list and block.level <= 1 and not _introduces_wording(before)
    if block.kind != "paragraph" or before.text.endswith(":") or before.kind == "question":
        return False
    is_wording = TEXT_LABEL.match(block.text) or (block.text[0] in OPENING_MARKS and not is_instruction(block.text))
    is_order = in_list and not is_wording and bool(sounds_like_erratum(block.text) or _cites_rule(block.text))
    return is_order or (before.kind not in ("heading", "break") and bool(ERRATUM_LABEL.match(block.text)))
