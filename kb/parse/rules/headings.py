"""The rule that makes headings of the names that are set in one of the profile's heading styles."""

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

# A price, a score or a remark in brackets.
_DETAIL = re.compile(r"[-+$€£]?\d[\d/,+-]* ?(?:[a-z]|Points\b|Pts\b|PTS\b|POINTS\b)|\([^()]*\)$|[^:]{1,30}: ?[-+]?\d")
_LONGEST_QUESTION = 5  # blocks
_LONGEST_RULE = 9000  # characters
_LIST = 3  # names in a row


@dataclass
class _OutlinePosition:
    """Where in the document the next block stands."""

    heading: Name | None = None
    before: Block | None = None
    in_answer: bool = False
    in_item: bool = False  # of a document that numbers its rulings
    in_rule: bool = False  # that has a number
    in_erratum: bool = False
    in_quotation: bool = False
    under_errata: bool = False
    is_on_cover: bool = False  # under the document's title

    def passes(self, block: Block, has_errata: bool) -> None:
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

    def opens(self, name: Name, block: Block) -> None:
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
    barred = _inside_questions(blocks) | _listed(names, profile)
    place, long_rules = _OutlinePosition(), _long_rules(blocks)
    for at, block in enumerate(blocks):
        place.in_rule = place.in_rule and at - 1 not in long_rules
        name = names.get(at)
        following = blocks[at + 1] if at + 1 < len(blocks) else None
        if name and at not in barred and _is_heading(name, block, following, place, profile):
            heading = _as_heading(block, name)
            place.opens(name, heading)
            yield heading
            if not name.rest.text:
                continue
            block = replace(block, kind="paragraph", content=name.rest, marker="", level=0)
        elif block.kind == "heading":
            label = Styled.of(block.text, BOLD) if place.in_rule else block.content
            block = replace(block, kind="paragraph", content=label, level=0)
        place.passes(block, profile.has_errata)
        yield block


def _long_rules(blocks: Sequence[Block]) -> set[int]:
    """Where those begin that are too long to be one entry, if they have names to divide them."""
    starts = [at for at, block in enumerate(blocks) if block.number]
    spans = pairwise([*starts, len(blocks)])
    return {start for start, end in spans if sum(len(block.text) for block in blocks[start:end]) > _LONGEST_RULE}


def _inside_questions(blocks: Sequence[Block]) -> set[int]:
    inside: set[int] = set()
    asked = None
    for at, block in enumerate(blocks):
        if block.kind == "answer" and asked is not None and at - asked < _LONGEST_QUESTION:
            inside.update(range(asked, at))
        if block.kind in ("question", "answer"):
            asked = at if block.kind == "question" else None
    return inside


def _listed(names: dict[int, Name], profile: Profile) -> set[int]:
    """Short lines in one style, one after another, are a list. The last may head what follows."""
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


def _is_heading(name: Name, block: Block, following: Block | None, place: _OutlinePosition, profile: Profile) -> bool:
    if block.found_as or block.settled or block.number:
        return block.kind == "heading"
    if place.in_rule and _is_part_of_rule(name, place, profile):
        return False
    style, before = name.style, place.before
    is_announced = before is not None and before.kind != "heading" and before.text.endswith(":")
    if style.form == "page":
        return not (is_announced and place.in_answer)
    if _is_detail(name, place):
        return False
    if place.in_erratum:
        return _ends_erratum(name, is_announced, place, profile)
    if style.form == "marked" or is_faq_label(name.text):
        return True
    return _is_unmarked_heading(name, block, following, place, profile)


def _is_part_of_rule(name: Name, place: _OutlinePosition, profile: Profile) -> bool:
    """ "Definition" and "Penalty" label the parts of many rules. A line over the first of those is a detail."""
    is_first = place.before is not None and place.before.kind == "heading"
    is_detail = is_first and name.sequel == "name" and not name.style.is_display
    is_label = name.style.form in ("run-in", "label") or name_key(name.text) in profile.recurring_names
    return is_detail or is_label or bool(CALLOUT.fullmatch(name.text))


def _is_unmarked_heading(
    name: Name, block: Block, following: Block | None, place: _OutlinePosition, profile: Profile
) -> bool:
    style, before = name.style, place.before
    if place.in_answer and _is_part_of_answer(name, profile):
        return False
    if place.in_item and not style.is_display and not name.opens_ruling:
        return False
    if style.form in ("run-in", "label"):
        return _is_run_in_heading(name, block, place, profile)
    if block.listed_level and name.sequel != "row" and not _is_listed_item(block, before, following):
        return True
    if style.family not in profile.heading_styles:
        return _is_sure_by_place(name, block, place) and _stands_alone(name, block, following, place)
    return style.is_display or _is_line_heading(name, block, following, place)


def _is_part_of_answer(name: Name, profile: Profile) -> bool:
    """Where headings are large and stand over questions, a line in the size of the text is a caption or a label."""
    if name.style.family in profile.label_styles:
        return True
    if not profile.headings_open_questions or name.style.is_display or _opens_entries(profile):
        return False
    return not name.opens_ruling or (name.sequel == "question" and name.style.family not in profile.heading_styles)


def _is_sure_by_place(name: Name, block: Block, place: _OutlinePosition) -> bool:
    """For a line in a style that the document does not otherwise use for headings."""
    if name.style.size < 0:
        return False
    is_title = name.sequel == "name" and (place.before is None or announces_errata(name.text))
    is_next_number = block.marker[:1].isdigit() and place.heading and HEADING_NUMBER.match(place.heading.text)
    return name.opens_ruling or is_title or bool(is_next_number and place.before and place.before.kind == "heading")


def _is_detail(name: Name, place: _OutlinePosition) -> bool:
    """Straight under a name stand its price and the like, which are often bold too."""
    if not (place.heading and place.before and place.before.kind == "heading") or name.style.form == "marked":
        return False
    return name.style.prominence > place.heading.style.prominence and bool(_DETAIL.match(name.text))


def _ends_erratum(name: Name, is_announced: bool, place: _OutlinePosition, profile: Profile) -> bool:
    """New wording has headings, labels and tables of its own."""
    style, own = name.style, place.heading
    if style.form == "marked":
        return not (is_announced and own and own.style.prominence < style.prominence) or _cites_page(name)
    if own and _is_labelled_part(name, own, profile):
        return False
    if name.sequel == "question" or (name.opens_ruling and _may_name_erratum(name, place, profile)):
        return True
    if style.family not in profile.heading_styles or style.family in profile.quoted_styles or is_announced:
        return False
    if own and style.family == own.style.family:
        return name_key(name.text) not in profile.recurring_names and not (place.in_quotation and name.rest.text)
    if style.is_display:
        return own is None or style.prominence <= own.style.prominence or name.sequel == "name"
    if style.form != "line" or place.in_quotation or name.sequel == "row":
        return False
    if name.sequel == "name" and name.next_style and name.next_style.family in profile.heading_styles:
        return True
    return own is not None and own.style.form != "page" and style.prominence <= own.style.prominence


def _is_labelled_part(name: Name, own: Name, profile: Profile) -> bool:
    """ "Speed: change to 4" and "Cost: change to 9" under one unit's name are one erratum."""
    names_one_thing = own.style.form in ("line", "marked") and not (announces_errata(own.text) or _cites_page(own))
    return name.style.form in ("run-in", "label") and names_one_thing and own.style.family in profile.erratum_styles


def _may_name_erratum(name: Name, place: _OutlinePosition, profile: Profile) -> bool:
    if name.style.form != "label":
        return not (name.style.is_bare and place.in_quotation)
    own = place.heading
    return own is None or own.style.form == "label" or announces_errata(own.text) or _is_only_page(own)


def _cites_page(name: Name) -> bool:
    return bool(page_refs.OPENS_HEADING.match(name.text + ":") or page_refs.ENDS_HEADING.search(name.text))


def _is_only_page(name: Name) -> bool:
    return not name.rest.text and bool(page_refs.OPENS_HEADING.fullmatch(name.text.rstrip(",:") + ":"))


def _is_run_in_heading(name: Name, block: Block, place: _OutlinePosition, profile: Profile) -> bool:
    own = place.heading
    if block.marker == "•" and not place.under_errata:
        return False
    is_sure = errata.is_instruction(name.rest.text) or errata.ERRATUM_LABEL.match(name.rest.text)
    if name.sequel == "order" and (profile.has_errata or is_sure):
        is_part = own is not None and not place.in_answer and _is_labelled_part(name, own, profile)
        return not is_part and (name.style.form == "run-in" or _may_name_erratum(name, place, profile))
    if name.style.form == "label" and not name.rest.text and name.sequel == "question":
        return True
    if name.style.family not in profile.heading_styles or (place.is_on_cover and profile.headings_open_questions):
        return False
    if place.in_answer and not (name.style.form == "run-in" and _opens_entries(profile)):
        return False
    if block.kind == "item" and not place.under_errata:
        return False
    # "Weapons:" is a label of each unit. "Fear:" recurs too, but among other named rules it is one of them.
    is_among_its_like = own is not None and own.style == name.style and name.style.form == "run-in"
    is_doubtful = name_key(name.text) in profile.recurring_names or (
        name.rest.text[:1].islower() and name.style.form == "run-in"
    )
    return not is_doubtful or (is_among_its_like and (block.look is not None or name.rest.text[:1].isupper()))


def _opens_entries(profile: Profile) -> bool:
    return profile.answers_run_in or "broken headings" in profile.damage


def _is_line_heading(name: Name, block: Block, following: Block | None, place: _OutlinePosition) -> bool:
    """For a line in the size of the text."""
    style, before = name.style, place.before
    if following is None:
        return False
    if style.emphasis == ITALIC:
        # Examples are italic too, but they go on in italics.
        is_short = block.look is None or name.text.count(" ") < 6
        return is_short and following.kind in ("paragraph", "question") and not following.content.is_all(ITALIC)
    if not style.emphasis and not _stands_alone(name, block, following, place):
        return False
    is_like_its_heading = place.heading is not None and place.heading.style.family == style.family
    if name.sequel == "row" and not is_like_its_heading:
        is_caption = before is not None and (before.kind == "row" or before.text.endswith(":"))
        return not (is_caption or place.in_answer)
    if name.text.endswith((".", "!")):
        return name.sequel == "question"
    return not (name.text.endswith(":") and place.in_answer and name.sequel == "text")


def _stands_alone(name: Name, block: Block, following: Block | None, place: _OutlinePosition) -> bool:
    """With no type to go by, a few words may also be the end of a sentence, an item or a short answer."""
    before = place.before
    if following is None or following.kind == "answer" or _is_listed_item(block, before, following):
        return False
    if name.style.face or name.style.emphasis:
        return True
    if before is not None and TEXT_LABEL.fullmatch(before.text):
        return False
    if before is not None and before.kind == "heading":
        return before.line != block.line and not (block.continues and name.sequel == "text" and block.look is None)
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
