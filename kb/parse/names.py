"""Find the candidates for headings: text that is shaped like a name. The profile decides which are headings."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from kb.model import Block
from kb.parse import errata
from kb.parse.styles import BodyStyle, Form, Style
from kb.parse.vocabulary import CALLOUT, DATELINE, HEADING_NUMBER, announces_errata, is_faq_label
from kb.text import page_refs
from kb.text.errata.quoting import TEXT_LABEL
from kb.text.markers import BULLET
from kb.text.sentences import dangles, ends_sentence
from kb.text.styled import BOLD, ITALIC, Styled

_LABEL = re.compile(r"(?P<name>[^\Wa-z\d][^:,;()“\"]{1,45}?) ?:(?: |$)")
_LETTERS = re.compile(r"[^\W\d_](?:[^\W\d_]|\.[^\W\d_]|&A)")
_SEPARATOR = re.compile(r"[ .:]*(?:[-–—](?: |$))?")
_SENTENCE_END = re.compile(r"[a-z]{3}[.!?] ")
_REMARK = re.compile(r"\([^()]*\)")
_NOT_IN_NAMES = re.compile(rf"{BULLET.pattern}|[=<>_$\\]")
_EXAMPLE_ENDING = re.compile(r" Example(?: \d)? ?:$")
_PAGE_IN_BRACKETS = rf"\((?:pages?|pp?|S)\.? ?{page_refs.NUMBERS}\)"
_NAME_AND_PAGE = re.compile(rf"[^():]{{2,70}} {_PAGE_IN_BRACKETS}(?= ?[:–-] )", re.IGNORECASE)  # "Size (p. 14): "
_NAME_AND_COLON = re.compile(r"[^:«]{2,60}:(?= |$)")
_NAME_AND_STOP = re.compile(r"[^:.“\"«]{2,40}\.(?= )")
# A bullet in a symbol font comes out of OCR as a letter or two.
_MISREAD_BULLET = re.compile(r"[A-Z]{1,2} ")
_LONGEST_MARKED = 300  # characters of a heading that the source marks
_MOST_WORDS = 16
_MOST_BARE_WORDS = 6
_MOST_RUN_IN_WORDS = 7

FollowedBy = Literal["question", "order", "named order", "name", "row", "text", "nothing"]


class Name(NamedTuple):
    """A candidate heading: a block's text from `start` to `end`."""

    style: Style
    start: int
    end: int
    text: str
    rest: Styled  # the block's text after the name
    followed_by: FollowedBy = "text"  # an "order" is an erratum's, and a "named order" has a run-in name before it
    next_style: Style | None = None  # the style of the name in the next block

    @property
    def opens_ruling(self) -> bool:
        return self.followed_by in ("question", "order", "named order")


def find_names(blocks: Sequence[Block], body: BodyStyle) -> dict[int, Name]:
    """The candidate headings, by the index of their block."""
    shapes = {at: name for at, block in enumerate(blocks) if (name := _name(block, body))}
    styles = {at: name.style for at, name in shapes.items()}
    return {
        at: name._replace(followed_by=_followed_by(at, blocks, shapes), next_style=styles.get(at + 1))
        for at, name in shapes.items()
    }


def _name(block: Block, body: BodyStyle) -> Name | None:
    if block.kind == "heading":
        is_callout = block.text.endswith((":", "!")) and CALLOUT.fullmatch(block.text)
        return (
            None
            if is_callout or len(block.text) > _LONGEST_MARKED
            else _name_up_to("marked", block, len(block.text), body)
        )
    if block.kind not in ("paragraph", "item") or not block.text or block.found_as == "aside":
        return None
    if end := _page_heading_end(block):
        return _name_up_to("page", block, end, body)
    if TEXT_LABEL.match(block.text) or BULLET.match(block.text):
        return None
    if block.text.endswith(" •") and block.content.is_all(BOLD):  # the bullet belongs to the list that follows
        return _name_up_to("line", block, len(block.text) - 2, body)
    if block.text.endswith((" -", " –")) and block.content.is_all(BOLD) and block.text.count(" ") <= _MOST_RUN_IN_WORDS:
        return _name_up_to("run-in", block, len(block.text) - 2, body)  # its text is the list that follows
    if block.marker != "•" and (line := _whole_line_name(block, body)):
        return line
    return _opening_name(block, body)


def _opening_name(block: Block, body: BodyStyle) -> Name | None:
    if labelled := errata.ERRATUM_LABEL.match(block.text):
        # "Brass Horn errata: ..."
        return _name_up_to("run-in", block, labelled.end("name"), body) if labelled["name"] else None
    if CALLOUT.match(block.text) or block.text[0].islower():
        return None
    if end := _run_in_end(block):
        return _name_up_to("run-in", block, end, body)
    label = _LABEL.match(block.text)
    if label and label["name"].count(" ") < _MOST_RUN_IN_WORDS and not errata.sounds_like_erratum(label[0]):
        return _name_up_to("label", block, label.end("name"), body)
    return None


def _name_up_to(form: Form, block: Block, end: int, body: BodyStyle) -> Name:
    separator = _SEPARATOR.match(block.text, end)
    rest = block.content[separator.end() if separator else end :].strip()
    return Name(body.style(form, block, end), 0, end, block.text[:end].strip(), rest)


def _whole_line_name(block: Block, body: BodyStyle) -> Name | None:
    text = block.text
    words = text.count(" ") + 1
    if words > _MOST_WORDS or not _LETTERS.search(text) or DATELINE.match(text):
        return None
    if (text[0] in '“"' and words > _MOST_BARE_WORDS) or _REMARK.fullmatch(text):
        return None
    bullet = _MISREAD_BULLET.match(text) if block.content.styles[-1] == ITALIC and not block.content.styles[0] else None
    start = bullet.end() if bullet else 0
    name = block.content[start:]
    style = body.style("line", replace(block, content=name) if start else block, len(name))
    if style.is_display and not (text.endswith((":", "!")) and CALLOUT.fullmatch(text)):
        is_name = words <= _MOST_BARE_WORDS or not text.endswith((".", ","))
    elif (CALLOUT.match(text) and text.rstrip(" 0123456789").lower() != "summary") or errata.is_instruction(text):
        is_name = False
    elif style.emphasis == ITALIC:
        is_name = words <= 12 and ". " not in name.text and not name.text[0].islower()
    elif style.emphasis:
        is_name = not ends_sentence(text.removesuffix(":")) or (words <= _MOST_BARE_WORDS and text[-1] in ".!")
        is_name = is_name and not (dangles(text.lower()) and _SENTENCE_END.search(text))
    else:
        is_name = _is_plain_name(text, _MOST_BARE_WORDS if style.is_bare and not block.listed_level else 12)
    return Name(style, start, len(text), name.text, Styled()) if is_name else None


def _is_plain_name(text: str, most_words: int) -> bool:
    """Whether a line with no styling reads as a name."""
    if is_faq_label(text) or (_is_errata_title(text) and not text.endswith(".")):
        return True
    number = HEADING_NUMBER.match(text)
    name = text[number.end() :] if number else text
    if name.count(" ") >= most_words or name[0] in '[{“‘"(' or _NOT_IN_NAMES.search(name) or _SENTENCE_END.search(name):
        return False
    return not (ends_sentence(name) or dangles(name) or ":" in name or name.endswith((",", "|")))


def _is_errata_title(text: str) -> bool:
    """Whether a line is a title such as "Rules revisions: 1.1 (May)"."""
    return text.count(" ") < 8 and announces_errata(text) and not errata.ERRATUM_LABEL.match(text)


def _run_in_end(block: Block) -> int:
    """The end of a bold or italic name that opens a paragraph and has a new sentence after it, or else 0."""
    style = BOLD if block.content.styles[0] & BOLD else block.content.styles[0]
    end = block.content.lead(style) if style else 0
    name = block.text[:end].rstrip()
    if not _LETTERS.search(name) or not name[0].isalpha():  # a number opens a step, or a roll's result
        return 0
    if example := _EXAMPLE_ENDING.search(name):
        return example.start()
    separator = _SEPARATOR.match(block.text, len(name))
    rest = block.text[separator.end() :] if separator else ""
    is_set_off = name.endswith((":", ".", "!", "–", "-")) or bool(separator and separator[0].strip())
    if not rest or name.count(" ") >= _MOST_RUN_IN_WORDS or name.endswith(("?", ",")) or errata.is_instruction(name):
        return 0
    is_value = block.look and rest.count(" ") < 8 and not ends_sentence(rest) and not errata.sounds_like_erratum(rest)
    if is_value:  # "Range: 12 paces"
        return 0
    if name.endswith(".") and name.count(" ") >= _MOST_BARE_WORDS - 1:
        return 0
    if style == ITALIC and (name.count(" ") < 2 or name.endswith((".", "!"))) and not errata.sounds_like_erratum(rest):
        return 0
    opens_sentence = (
        rest[0].isupper()
        or (style == BOLD and name.endswith(":") and rest.count(" ") > 9)
        or (is_set_off and (rest[0] in '“‘"' or errata.sounds_like_erratum(rest)))
    )
    # "Brass Horn (both copies). Shown wrongly."
    has_remark = style == BOLD and rest[0] == "(" and re.match(r"\([^()]{1,40}\)[.:] [A-Z]", rest)
    return len(name.rstrip(" –-")) if opens_sentence or has_remark else 0


def _page_heading_end(block: Block) -> int:
    """The end of a heading that cites a page, or else 0.

    It may be a whole line, as "PG. 14, SIZE", or run in, as "Page 14: Size: Add..." and "Size (p. 14): add...".
    """
    text = block.text
    if not (opening := page_refs.OPENS_HEADING.match(text)):
        named = _NAME_AND_PAGE.match(text) if "(" in text[:75] else None
        return named.end() if named else 0
    rest = text[opening.end() :]
    if block.content.is_all(BOLD) or (errata.HEADING_VERB.match(rest) and rest.isupper()):
        return len(text)
    if (bold := block.content.lead(BOLD)) > opening.end():
        return bold
    statement = errata.statement_start(rest)
    name = _NAME_AND_STOP.match(rest)
    if name and not errata.sounds_like_erratum(name[0]) and errata.sounds_like_erratum(rest[name.end() :].lstrip()):
        return opening.end() + name.end()
    name = _NAME_AND_COLON.match(rest)
    if name and not errata.sounds_like_erratum(name[0]) and not 0 < statement < name.end():
        return opening.end() + name.end()
    if statement or (errata.sounds_like_erratum(rest) and not (rest.isupper() or errata.HEADING_VERB.fullmatch(rest))):
        return opening.end()
    is_name = rest.count(" ") < 10 and (rest.isupper() or rest.istitle() or not rest.endswith("."))
    return len(text) if is_name else opening.end()


def _followed_by(at: int, blocks: Sequence[Block], names: dict[int, Name]) -> FollowedBy:
    if rest := names[at].rest.text:
        return "order" if errata.sounds_like_erratum(rest) else "text"
    if at + 1 == len(blocks):
        return "nothing"
    following, name = blocks[at + 1], names.get(at + 1)
    if following.kind == "question" or (name and is_faq_label(name.text)):
        return "question"
    if following.kind == "row":
        return "row"
    if name and name.style.form == "run-in" and errata.sounds_like_erratum(name.rest.text):
        return "named order"
    if errata.sounds_like_erratum(following.text) and following.kind != "heading":
        return "order"
    return "name" if name and name.style.form in ("marked", "line", "page") and name.style.size >= 0 else "text"
