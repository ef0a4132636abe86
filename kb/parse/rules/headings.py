"""Decide which candidate names are headings, by the profile's heading styles and by where each one stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from kb.model import Block, FoundAs
from kb.parse import errata
from kb.parse.learn.headings import learn_headings
from kb.parse.names import Name, find_names
from kb.parse.profile import Profile
from kb.parse.styles import Style
from kb.parse.vocabulary import CALLOUT, HEADING_NUMBER, announces_errata, is_faq_label, names_a_document
from kb.text import page_refs
from kb.text.errata.quoting import TEXT_LABEL
from kb.text.normalise import name_key
from kb.text.sentences import is_finished
from kb.text.styled import BOLD, ITALIC, Styled

_DETAIL = re.compile(
    r"""[-+$€£]? \d [\d/,+-]* [ ]? (?:[a-z]|Points\b|Pts\b|PTS\b|POINTS\b)  # a price: "25 Points"
    | \( [^()]* \) $                                                        # a remark in brackets
    | [^:]{1,30} : [ ]? [-+]? \d                                            # a score: "Speed: 4"
    """,
    re.VERBOSE,
)
_LONGEST_QUESTION = 5  # blocks
_LONGEST_RULE = 9000  # characters
_LIST = 3  # names in a row that make a list


@dataclass
class _HeadingContext:
    """What the next block is inside: the last heading, and any answer, rule or erratum that is still open."""

    heading: Name | None = None
    before: Block | None = None
    in_answer: bool = False
    in_item: bool = False  # in a numbered item of a document that numbers its rulings
    in_rule: bool = False  # in a numbered rule
    in_erratum: bool = False
    in_quotation: bool = False
    under_errata: bool = False
    is_on_cover: bool = False  # under the document's title

    def advance(self, block: Block, has_errata: bool) -> None:
        """Update the context after a block that is not a heading."""
        text = block.text
        if block.kind in ("question", "answer", "source", "break", "rule"):
            self.in_answer = block.kind in ("question", "answer")
            self.in_item, self.in_rule = block.kind == "break", block.kind == "rule"
            self.in_erratum = self.in_quotation = False
        elif TEXT_LABEL.match(text):
            self.in_erratum = not self.in_erratum  # nothing marks the end of the second text
        elif not self.in_answer and (not self.in_erratum or (self.under_errata and block.kind == "item")):
            is_first = self.before is not None and self.before.kind == "heading"
            self.in_erratum = errata.is_instruction(text) or (
                has_errata and is_first and errata.sounds_like_erratum(text)
            )
        if self.in_erratum:
            is_opened = self.in_quotation or text.startswith(("“", "‘", '"', "«"))
            self.in_quotation = is_opened and not text.rstrip(".").endswith(("”", "’", '"', "»"))
        self.before = block

    def open_heading(self, name: Name, block: Block) -> None:
        if name.style.form in ("marked", "line"):
            self.under_errata = announces_errata(name.text)
        self.is_on_cover = self.heading is None and names_a_document(name.text)
        self.heading, self.before, self.in_rule = name, block, bool(block.number)
        self.in_answer = self.in_item = self.in_erratum = self.in_quotation = False


def headings(blocks: list[Block], profile: Profile) -> tuple[list[Block], Profile]:
    names = find_names(blocks, profile.body)
    profile = learn_headings(blocks, names, profile)
    return list(_with_headings(blocks, names, profile)), profile


def _with_headings(blocks: list[Block], names: dict[int, Name], profile: Profile) -> Iterator[Block]:
    barred = _inside_questions(blocks) | _in_lists(names, profile)
    context, long_rules = _HeadingContext(), _long_rules(blocks)
    for at, block in enumerate(blocks):
        context.in_rule = context.in_rule and at - 1 not in long_rules
        name = names.get(at)
        following = blocks[at + 1] if at + 1 < len(blocks) else None
        if name and at not in barred and _is_heading(name, block, following, context, profile):
            heading = _as_heading(block, name)
            context.open_heading(name, heading)
            yield heading
            if not name.rest.text:
                continue
            block = replace(block, kind="paragraph", content=name.rest, marker="", level=0)
        elif block.kind == "heading":
            label = Styled.of(block.text, BOLD) if context.in_rule else block.content
            block = replace(block, kind="paragraph", content=label, level=0)
        context.advance(block, profile.has_errata)
        yield block


def _long_rules(blocks: Sequence[Block]) -> set[int]:
    """The indexes of the numbered rules that are too long for one entry, so that names inside them may be headings."""
    starts = [at for at, block in enumerate(blocks) if block.number]
    spans = pairwise([*starts, len(blocks)])
    return {start for start, end in spans if sum(len(block.text) for block in blocks[start:end]) > _LONGEST_RULE}


def _inside_questions(blocks: Sequence[Block]) -> set[int]:
    """The indexes of the blocks from a question up to its answer, where no heading can be."""
    inside: set[int] = set()
    asked = None
    for at, block in enumerate(blocks):
        if block.kind == "answer" and asked is not None and at - asked < _LONGEST_QUESTION:
            inside.update(range(asked, at))
        if block.kind in ("question", "answer"):
            asked = at if block.kind == "question" else None
    return inside


def _in_lists(names: dict[int, Name], profile: Profile) -> set[int]:
    """The indexes of short lines that follow each other in one style, and so are a list. One before a ruling is not."""
    listed: set[int] = set()
    for at, name in names.items():
        row = [names.get(at + step) for step in range(_LIST)]
        is_list = all(other and other.style.family == name.style.family and not other.rest.text for other in row)
        if (
            is_list
            and name.style.form == "line"
            and not name.style.is_display
            and "broken headings" not in profile.damage
        ):
            listed.update(step for step in range(at, at + _LIST) if not names[step].opens_ruling)
    return listed


def _is_heading(name: Name, block: Block, following: Block | None, context: _HeadingContext, profile: Profile) -> bool:
    if block.found_as or block.settled or block.number:
        return block.kind == "heading"
    if context.in_rule and _is_part_of_rule(name, context, profile):
        return False
    style, before = name.style, context.before
    is_announced = before is not None and before.kind != "heading" and before.text.endswith(":")
    if style.form == "page":
        return not (is_announced and context.in_answer)
    if _is_detail(name, context):
        return False
    if context.in_erratum:
        return _ends_erratum(name, is_announced, context, profile)
    if style.form == "marked" or is_faq_label(name.text):
        return True
    return _is_unmarked_heading(name, block, following, context, profile)


def _is_part_of_rule(name: Name, context: _HeadingContext, profile: Profile) -> bool:
    """Whether a name belongs to the open rule: a label such as "Penalty", or a detail line before the first label."""
    is_first = context.before is not None and context.before.kind == "heading"
    is_detail = is_first and name.followed_by == "name" and not name.style.is_display
    is_label = name.style.form in ("run-in", "label") or name_key(name.text) in profile.recurring_names
    return is_detail or is_label or bool(CALLOUT.fullmatch(name.text))


def _is_unmarked_heading(
    name: Name, block: Block, following: Block | None, context: _HeadingContext, profile: Profile
) -> bool:
    style, before = name.style, context.before
    if context.in_answer and _is_part_of_answer(name, profile):
        return False
    if context.in_item and not style.is_display and not name.opens_ruling:
        return False
    if style.form in ("run-in", "label"):
        return _is_run_in_heading(name, block, context, profile)
    if block.listed_level and name.followed_by != "row" and not _is_listed_item(block, before, following):
        return True
    if style.family not in profile.heading_styles:
        return _is_heading_by_position(name, block, context) and _stands_alone(name, block, following, context)
    return style.is_display or _is_line_heading(name, block, following, context)


def _is_part_of_answer(name: Name, profile: Profile) -> bool:
    """Whether a name is only a caption or a label in an answer.

    Where headings are large and stand over questions, a line in the size of the text is no heading.
    """
    if name.style.family in profile.label_styles:
        return True
    if not profile.headings_open_questions or name.style.is_display or _run_ins_open_entries(profile):
        return False
    return not name.opens_ruling or (name.followed_by == "question" and name.style.family not in profile.heading_styles)


def _is_heading_by_position(name: Name, block: Block, context: _HeadingContext) -> bool:
    """Whether a line's position shows it to be a heading, though its style is not a heading style."""
    if name.style.size < 0:
        return False
    is_title = name.followed_by == "name" and (context.before is None or announces_errata(name.text))
    is_next_number = block.marker[:1].isdigit() and context.heading and HEADING_NUMBER.match(context.heading.text)
    return name.opens_ruling or is_title or bool(is_next_number and context.before and context.before.kind == "heading")


def _is_detail(name: Name, context: _HeadingContext) -> bool:
    """Whether a line is a price or a similar detail straight under a heading. Those are often bold too."""
    if not (context.heading and context.before and context.before.kind == "heading") or name.style.form == "marked":
        return False
    return name.style.prominence > context.heading.style.prominence and bool(_DETAIL.match(name.text))


def _ends_erratum(name: Name, is_announced: bool, context: _HeadingContext, profile: Profile) -> bool:
    """Whether a name ends the open erratum.

    It may not, since new wording has headings, labels and tables of its own.
    """
    style, above = name.style, context.heading
    if style.form == "marked":
        return not (is_announced and above and above.style.prominence < style.prominence) or _cites_page(name)
    if above and _is_labelled_part(name, above, profile):
        return False
    if name.followed_by == "question" or (name.opens_ruling and _may_name_erratum(name, context, profile)):
        return True
    if style.family not in profile.heading_styles or style.family in profile.quoted_styles or is_announced:
        return False
    if above and style.family == above.style.family:
        return name_key(name.text) not in profile.recurring_names and not (context.in_quotation and name.rest.text)
    if style.is_display:
        return above is None or style.prominence <= above.style.prominence or name.followed_by == "name"
    if style.form != "line" or context.in_quotation or name.followed_by == "row":
        return False
    if name.followed_by == "name" and name.next_style and name.next_style.family in profile.heading_styles:
        return True
    return above is not None and above.style.form != "page" and style.prominence <= above.style.prominence


def _is_labelled_part(name: Name, above: Name, profile: Profile) -> bool:
    """Whether a label is one part of an erratum, like "Speed: change to 4" and "Cost: change to 9" under one unit."""
    names_one_thing = above.style.form in ("line", "marked") and not (
        announces_errata(above.text) or _cites_page(above)
    )
    return name.style.form in ("run-in", "label") and names_one_thing and above.style.family in profile.erratum_styles


def _may_name_erratum(name: Name, context: _HeadingContext, profile: Profile) -> bool:
    if name.style.form != "label":
        return not (name.style.is_bare and context.in_quotation)
    above = context.heading
    return above is None or above.style.form == "label" or announces_errata(above.text) or _is_only_page(above)


def _cites_page(name: Name) -> bool:
    return bool(page_refs.OPENS_HEADING.match(name.text + ":") or page_refs.ENDS_HEADING.search(name.text))


def _is_only_page(name: Name) -> bool:
    return not name.rest.text and page_refs.is_only_page(name.text)


def _is_run_in_heading(name: Name, block: Block, context: _HeadingContext, profile: Profile) -> bool:
    above = context.heading
    if block.marker == "•" and not context.under_errata:
        return False
    is_sure = errata.is_instruction(name.rest.text) or errata.ERRATUM_LABEL.match(name.rest.text)
    if name.followed_by == "order" and (profile.has_errata or is_sure):
        is_part = above is not None and not context.in_answer and _is_labelled_part(name, above, profile)
        return not is_part and (name.style.form == "run-in" or _may_name_erratum(name, context, profile))
    if name.style.form == "label" and not name.rest.text and name.followed_by == "question":
        return True
    if name.style.family not in profile.heading_styles or (context.is_on_cover and profile.headings_open_questions):
        return False
    if context.in_answer and not (name.style.form == "run-in" and _run_ins_open_entries(profile)):
        return False
    if block.kind == "item" and not context.under_errata:
        return False
    # A recurring name such as "Weapons:" is a label. "Fear:" recurs too, but after another named rule it is a heading.
    is_among_its_like = above is not None and above.style == name.style and name.style.form == "run-in"
    is_doubtful = name_key(name.text) in profile.recurring_names or (
        name.rest.text[:1].islower() and name.style.form == "run-in"
    )
    return not is_doubtful or (is_among_its_like and (block.look is not None or name.rest.text[:1].isupper()))


def _run_ins_open_entries(profile: Profile) -> bool:
    return profile.answers_run_in or "broken headings" in profile.damage


def _is_line_heading(name: Name, block: Block, following: Block | None, context: _HeadingContext) -> bool:
    """Whether a line in a heading style, but no larger than the running text, is a heading."""
    style, before = name.style, context.before
    if following is None:
        return False
    if style.emphasis == ITALIC:
        # An example is italic too, but so is the paragraph after it.
        is_short = block.look is None or name.text.count(" ") < 6
        return is_short and following.kind in ("paragraph", "question") and not following.content.is_all(ITALIC)
    if not style.emphasis and not _stands_alone(name, block, following, context):
        return False
    is_like_its_heading = context.heading is not None and context.heading.style.family == style.family
    if name.followed_by == "row" and not is_like_its_heading:
        is_caption = before is not None and (before.kind == "row" or before.text.endswith(":"))
        return not (is_caption or context.in_answer)
    if name.text.endswith((".", "!")):
        return name.followed_by == "question"
    return not (name.text.endswith(":") and context.in_answer and name.followed_by == "text")


def _stands_alone(name: Name, block: Block, following: Block | None, context: _HeadingContext) -> bool:
    """Whether an unstyled line stands apart, and is not the end of a sentence, a list item or a short answer."""
    before = context.before
    if following is None or following.kind == "answer" or _is_listed_item(block, before, following):
        return False
    if name.style.face or name.style.emphasis:
        return True
    if before is not None and TEXT_LABEL.fullmatch(before.text):
        return False
    if before is not None and before.kind == "heading":
        return before.line != block.line and not (block.continues and name.followed_by == "text" and block.look is None)
    is_after_an_end = before is None or before.kind == "row" or (is_finished(before.text) and before.text[-1] != ":")
    opens_text = following.kind != "paragraph" or not following.text[:1].islower()
    return is_after_an_end and opens_text


def _is_listed_item(block: Block, before: Block | None, following: Block | None) -> bool:
    return block.kind == "item" and any(other and other.kind == "item" for other in (before, following))


def _as_heading(block: Block, name: Name) -> Block:
    if block.kind == "heading":
        return block
    content = block.content[name.start : name.end].strip()
    numbered = Styled.join([Styled.of(f"{block.marker} "), content])
    return replace(
        block,
        kind="heading",
        content=numbered if block.marker and HEADING_NUMBER.match(numbered.text) else content,
        end_line=block.line if name.rest.text else block.end_line,
        marker=block.marker if name.rest.text else "",  # a name that opens an item heads that item alone
        level=0,
        found_as=_found_as(name.style),
    )


def _found_as(style: Style) -> FoundAs:
    if style.emphasis == ITALIC and not style.is_display:
        return "italic"
    return "" if style.form == "marked" else style.form
