"""Rules that find where each erratum begins, in the layouts that errata sheets use."""

from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block
from kb.parse.errata import ERRATUM_LABEL, HEADING_VERB, TEXT_LABEL, sounds_like_erratum
from kb.parse.profile import Profile
from kb.parse.rules.lines import join, with_next
from kb.parse.vocabulary import announces_errata
from kb.text import page_refs
from kb.text.sentences import is_finished


def old_and_new_text(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """A card's name, then its new and its old text, each under a label. Neither text has headings of its own."""
    opened: set[str] = set()
    for block, following in with_next(blocks):
        label = TEXT_LABEL.match(following.text) if following else None
        is_name = block.kind == "paragraph" and block.text.count(" ") < 8 and any(map(str.isalpha, block.text))
        if own := TEXT_LABEL.match(block.text):
            opened.add(str(own.lastgroup))
        if (
            label
            and is_name
            and not own
            and len(opened) != 1
            and (not is_finished(block.text) or block.text.endswith("!"))
        ):
            block = replace(block, kind="heading", found_as="line")
        elif own and block.kind == "heading":
            block = replace(block, kind="paragraph", level=0)
        opened = set() if block.kind == "heading" else opened
        # An arrow between the two texts says nothing.
        if not (label and not any(map(str.isalnum, block.text))):
            yield block


def nameless_page_headings(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """ "PG. 14, ADD:" has the name of the new rule on the next line."""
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
    """Under a heading that names no one rule, each outermost item and each order begins an erratum.

    So does a paragraph that is labelled as one, wherever it stands.
    """
    in_list, before = False, None
    for block in blocks:
        if block.kind == "heading":
            in_list = announces_errata(block.text) and not page_refs.IN_TEXT.search(block.text)
        elif before and _begins_erratum(block, before, in_list):
            yield replace(block, kind="break", content=block.content[:0], marker="")
        yield block
        before = block


def _begins_erratum(block: Block, before: Block, in_list: bool) -> bool:
    if block.kind == "item":
        is_new_wording = before.kind == "paragraph" and before.text.endswith(":") and sounds_like_erratum(before.text)
        return in_list and block.level <= 1 and not is_new_wording
    if block.kind != "paragraph" or before.text.endswith(":") or before.kind == "question":
        return False
    is_order = (
        in_list and block.text[0] not in '“‘"«' and not TEXT_LABEL.match(block.text) and sounds_like_erratum(block.text)
    )
    return is_order or (before.kind not in ("heading", "break") and bool(ERRATUM_LABEL.match(block.text)))
