"""Learn which of a document's styles are heading styles, from how each is used."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kb.model import Block
from kb.parse import errata
from kb.parse.names import Name
from kb.parse.profile import Profile
from kb.parse.styles import Style
from kb.parse.vocabulary import is_faq_label, speaks_of_errata
from kb.text.normalise import name_key
from kb.text.styled import ITALIC

_MOST = 0.6
_NEARLY_ALL = 0.75
_RECURRING = 3  # uses of one name


@dataclass(frozen=True)
class _NameUse:
    name: Name
    cuts_an_answer: bool  # it is inside an answer, and as a heading it would take over the next question
    is_announced: bool  # it comes straight after an erratum's order that ends in a colon
    heads_nothing: bool  # as a heading it would have nothing under it


def learn_headings(blocks: Sequence[Block], names: dict[int, Name], profile: Profile) -> Profile:
    uses: dict[Style, list[_NameUse]] = defaultdict(list)
    for use in _uses(blocks, names):
        uses[use.name.style.family].append(use)
    questions = [at for at, block in enumerate(blocks[:-1]) if block.kind == "question"]
    run_in = sum(blocks[at].found_as == "style" and blocks[at].line == blocks[at + 1].line for at in questions)
    lines = [name for name in names.values() if name.style.is_display]
    profile = replace(
        profile,
        answers_run_in=run_in > len(questions) / 2,
        headings_open_questions=sum(name.followed_by == "question" for name in lines)
        >= max(_RECURRING, _MOST * len(lines)),
    )
    paragraph_counts = _paragraphs_by_type(blocks, profile)
    styles = {
        style for style, style_uses in uses.items() if _is_heading_style(style, style_uses, paragraph_counts, profile)
    }
    styles |= _plain_heading_styles(uses, sum(len(uses[style]) for style in styles if style.form != "page"), profile)
    orders = sum(name.followed_by == "order" for name in names.values())
    return replace(
        profile,
        has_errata=orders > len(names) / 4 or any(speaks_of_errata(name.text) for name in names.values()),
        heading_styles=frozenset(styles),
        erratum_styles=frozenset(style for style in styles if _names_errata(uses[style])),
        quoted_styles=frozenset(style for style, style_uses in uses.items() if _is_quoted(style, style_uses)),
        label_styles=frozenset(style for style, style_uses in uses.items() if _labels_answers(style_uses, profile)),
        recurring_names=_recurring_names(names),
    )


def _uses(blocks: Sequence[Block], names: dict[int, Name]) -> Iterator[_NameUse]:
    in_answer = False
    ends = _question_comes_next(blocks, names)
    for at, block in enumerate(blocks):
        in_answer = block.kind == "answer" or (in_answer and block.kind != "question")
        if not (name := names.get(at)):
            continue
        in_answer = in_answer and not name.opens_ruling and name.followed_by != "name" and name.style.form != "marked"
        before, following = blocks[at - 1].text if at else "", names.get(at + 1)
        is_outranked = following and (
            following.style.prominence < name.style.prominence or following.style.family == name.style.family
        )
        yield _NameUse(
            name,
            cuts_an_answer=in_answer and ends[at],
            is_announced=before.endswith(":") and errata.is_instruction(before),
            heads_nothing=name.followed_by == "nothing" or (name.followed_by == "name" and bool(is_outranked)),
        )


def _question_comes_next(blocks: Sequence[Block], names: dict[int, Name]) -> list[bool]:
    """For each block, whether a question comes next with no sure heading before it."""
    found = [False] * len(blocks)
    for at in range(len(blocks) - 2, -1, -1):
        name = names.get(at + 1)
        is_heading = name and (name.style.is_display or name.followed_by == "question")
        found[at] = blocks[at + 1].kind == "question" or (found[at + 1] and not is_heading)
    return found


def _paragraphs_by_type(blocks: Sequence[Block], profile: Profile) -> Counter[tuple[int, str, str]]:
    """How many paragraphs are in each size, face and colour, headings or not."""
    body, counts = profile.body, Counter[tuple[int, str, str]]()
    for block in blocks:
        if block.kind == "paragraph" and (look := block.look) and not block.content.is_all(ITALIC):
            face = "" if look.face == body.look.face else look.face
            colour = "" if look.colour == body.look.colour else look.colour
            counts[body.size(block), face, colour] += 1
    return counts


def _is_heading_style(
    style: Style, uses: list[_NameUse], paragraph_counts: Counter[tuple[int, str, str]], profile: Profile
) -> bool:
    if style.form in ("marked", "page"):
        return True
    if style.form == "label" or style.is_bare:
        return False
    if sum(use.name.opens_ruling for use in uses) >= _MOST * len(uses) and style.size >= 0:
        return True
    if style.size < 0:
        return False
    if style.size > 0:
        # An introduction or a story in large type has a few short lines too, so compare them with its paragraphs.
        paragraphs = sum(
            count for (size, face, _), count in paragraph_counts.items() if (size, face) == (style.size, style.face)
        )
        return bool(style.emphasis) or style.is_capitals or len(uses) >= paragraphs / 4
    if style.form == "line" and not style.emphasis and not style.is_capitals:
        paragraphs = sum(
            n
            for (_, face, colour), n in paragraph_counts.items()
            if face == style.face and style.colour in ("", colour)
        )
        if len(uses) < max(2, paragraphs / 2):
            return False
    if style.form == "run-in":
        return True
    return sum(use.cuts_an_answer or use.heads_nothing for use in uses) < _NEARLY_ALL * len(uses) or (
        "broken headings" in profile.damage
    )


def _plain_heading_styles(uses: dict[Style, list[_NameUse]], styled: int, profile: Profile) -> set[Style]:
    """Accept bare lines and plain "Name:" labels as headings, but only in a document that has few `styled` ones."""
    found = set()
    bare = [use for use in uses[Style("line")] if not use.heads_nothing]
    has_no_styles = not profile.body.look.size or styled < 3
    if (has_no_styles and len(bare) * 3 >= styled) or "broken headings" in profile.damage:
        found.add(Style("line"))
    labels = Counter(use.name.text for use in uses[Style("label")] if not use.cuts_an_answer)
    if sum(count == 1 for count in labels.values()) > max(1, styled):
        found.add(Style("label"))
    return found


def _labels_answers(uses: list[_NameUse], profile: Profile) -> bool:
    """Whether a style is for captions: it occurs inside answers, and never before a question as headings do."""
    is_caption = any(use.cuts_an_answer for use in uses) and not any(use.name.opens_ruling for use in uses)
    return is_caption and len(uses) <= 2 * _RECURRING and profile.headings_open_questions


def _names_errata(uses: list[_NameUse]) -> bool:
    return sum(use.name.followed_by == "order" for use in uses) >= max(2, _MOST * len(uses))


def _is_quoted(style: Style, uses: list[_NameUse]) -> bool:
    return style.form != "marked" and sum(use.is_announced for use in uses) * 3 >= max(1, len(uses))


def _recurring_names(names: dict[int, Name]) -> frozenset[str]:
    """The keys of the names that recur, and so are labels.

    Names before an order don't count: a rule may have several errata.
    """
    counts = Counter(
        (name.style.form in ("run-in", "label"), name_key(name.text))
        for name in names.values()
        if name.followed_by != "order" and name.style.form != "page" and not is_faq_label(name.text)
    )
    return frozenset(key for (_, key), count in counts.items() if count >= _RECURRING and key)
