"""Find the places where a document may have been misread, and decide which of them are serious."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import quantiles

from kb.model import Doubt, Entry, Paragraph
from kb.parse.entries import INCOMPLETE
from kb.parse.nodes import Node
from kb.parse.outline import Outline
from kb.parse.profile import Profile
from kb.parse.vocabulary import CALLOUT, is_alphabetical
from kb.text import page_refs
from kb.text.normalise import name_key
from kb.text.rule_numbers import COMPOUND, follows, is_within
from kb.text.sentences import dangles, ends_sentence

# Lengths, in characters.
_LONG_ANSWER = 2500
_LONG_PASSAGE = (6000, 12000)  # the limit on an entry's length is kept between these
_BOOK = 15000
_TINY = 3
_PROSE = 150
_OPENING = 100

_TIMES_THE_QUARTILE = 8  # an entry is too long at this multiple of the upper quartile of the document's entries
_MOST_OF_A_BOOK = 0.5
_FEWEST_HEADINGS = 5
_FEWEST_IN_A_RUN = 3
# A document is graded "needs a look" above any of these shares.
_MOST_MISREAD = 0.02  # of the entries are probably shown wrongly
_MOST_DOUBTED = 0.1  # of the entries may be shown wrongly
_MOST_UNCUT = 0.2  # of the text is in entries that seem to hold several
_MOST_UNUSED = 0.3  # of the words are in no entry and no heading
# An undecodable character, a plus or a Greek or Cyrillic letter inside a word (from OCR), or leftover wiki markup.
_GARBLED = re.compile(r"\ufffd|[A-Za-z][+\u0370-\u04ff]+[A-Za-z]|\{\{|\[\[|^[|}]")
_UNREADABLE = re.compile(r"[\ufffd\ue000-\uf8ff]")
_BEFORE_A_RULE = re.compile(r"(?:^|[.:!。] )[\[(]?$")
_TERM = re.compile(r"\w[^:.?]{0,40}?(?=:| [-–—] )")

# The advice for each kind of doubt. It names the corrections in docs/reference/corrections.md.
_LEVEL = "Make the missed line a heading with a `level` fix, and `same_style` for all like it"
_NO_HEADING = "Mend it with a `misprint` fix, or make it text with `level: none`"
_SPLIT = "Begin each entry with a `split` fix"
_JOIN = "Join it to its other half with a `join` fix, or leave it out with `skip`"
_QUESTION = "Mark it with a `question` fix"
_WORDING = "Put it right with a `wording` fix, or warn readers with a `caveat`"
_RESAVE = "Compare the lines left unread with the original, and add the document in another format if they are rules"


@dataclass(frozen=True)
class _Sign:
    """A doubt, with what is needed to judge whether it is serious."""

    doubt: Doubt
    is_grave: bool = False  # a ruling is probably shown wrongly there
    uncut: int = 0  # characters that should probably be several entries


def overloaded(outline: Outline) -> set[Node]:
    """The headings that hold most of a book's text, which suggests that the headings after them were missed."""
    held = Counter[Node]()
    for node, body in outline.sections:
        if node and not node.block.settled:
            held[node] += sum(len(block.text) for block in body if block.kind != "rule")
    if len(held) < _FEWEST_HEADINGS or held.total() < _BOOK:
        return set()
    return {
        node for node, size in held.items() if size > _MOST_OF_A_BOOK * held.total() and not _is_chapter(node, held)
    }


def _is_chapter(node: Node, others: Counter[Node]) -> bool:
    """Whether it is a real chapter of questions. A FAQ may well put most of its questions in one."""
    has_questions = any(block.kind == "question" for block in node.body)
    is_outranked = sum(other.rank < node.rank for other in others) > 1
    return has_questions and not (is_outranked or node.is_run_in)


def doubts(
    entries: Sequence[Entry], outline: Outline, profile: Profile, overloaded: set[Node], unused: tuple[int, float]
) -> list[Doubt]:
    """All the doubts: the serious ones first, worst first, and then the others by line.

    `unused` is the first line of the skipped prose, and that prose's share of the text.
    """
    texts = [entry for entry in entries if entry.kind not in ("card", "index") and not entry.is_ban_list]
    sizes = [len(entry.wording) for entry in texts]
    quartile = quantiles(sizes, n=4)[-1] if len(sizes) > _FEWEST_HEADINGS else 0
    longest = min(max(_TIMES_THE_QUARTILE * quartile, _LONG_PASSAGE[0]), _LONG_PASSAGE[1])
    signs = [sign for entry in texts for sign in (*_uncut(entry, longest, profile), *_entry_signs(entry, profile))]
    signs += [*_heading_signs(outline), *_out_of_sequence(entries)]
    is_uncut = sum({sign.doubt.line: sign.uncut for sign in signs if sign.uncut}.values()) > _MOST_UNCUT * sum(sizes)
    is_misread = sum(sign.is_grave for sign in signs) > _MOST_MISREAD * len(entries)
    is_doubted = len({sign.doubt.line for sign in signs if not sign.uncut}) > max(2, _MOST_DOUBTED * len(entries))
    found = [*_missed_questions(entries)]
    for node in overloaded:
        reason = f"the heading “{node.heading.printed}” holds most of the document, so others were probably missed"
        found.append(Doubt(node.heading.line, reason, is_serious=True, fix=_LEVEL))
    if unused[1] > _MOST_UNUSED:
        found.append(Doubt(unused[0], f"{unused[1]:.0%} of its words are in no entry", is_serious=True, fix=_RESAVE))
    for sign in sorted(signs, key=lambda sign: (-sign.uncut, not sign.is_grave, sign.doubt.line)):
        is_serious = is_uncut if sign.uncut else is_doubted or (is_misread and sign.is_grave)
        found.append(replace(sign.doubt, is_serious=is_serious))
    return sorted(found, key=lambda doubt: 0 if doubt.is_serious else doubt.line)


def _uncut(entry: Entry, longest: float, profile: Profile) -> Iterator[_Sign]:
    """Signs that an entry should have been cut into several."""
    size = len(entry.wording)
    if entry.kind in ("note", "erratum") and size <= longest:
        return
    texts = [paragraph.content.text for paragraph in entry.paragraphs]
    numbers = [number for text in texts for number in _opening_numbers(text)]
    steps = [number for number, following in pairwise(numbers) if follows(number, following)]
    terms = [found[0] for text in texts if (found := _TERM.match(text))]
    titles = [line.content.text for line, text in pairwise(entry.paragraphs[1:]) if _is_title(line, text, profile)]
    if len(steps) >= _FEWEST_IN_A_RUN - 1:
        reason, fix = f"the numbers from {steps[0]} on are inside one entry", _SPLIT
    elif is_alphabetical(terms):
        reason, fix = f"the terms from “{terms[0]}” to “{terms[-1]}” are inside one entry", _LEVEL
    elif len(titles) > 1 or (titles and size > _LONG_ANSWER / 2):
        reason, fix = f"“{titles[0]}” is inside an entry, and may be a heading", _LEVEL
    elif size > longest:
        reason, fix = f"an entry of {size:,} characters, far longer than the document’s others", _LEVEL
    else:
        return
    yield _Sign(Doubt(entry.line, reason, fix=fix), uncut=size)


def _opening_numbers(text: str) -> Iterator[str]:
    """The rule numbers that open a sentence. "1-2" is left out, as it is more likely a die roll."""
    for found in COMPOUND.finditer(text):
        is_range = found[0].replace("-", "", 1).isdecimal()
        if not is_range and _BEFORE_A_RULE.search(text[max(0, found.start() - 3) : found.start()]):
            yield found[0]


def _is_title(paragraph: Paragraph, following: Paragraph, profile: Profile) -> bool:
    """Whether a paragraph looks like a missed heading: a few words alone on a line, before a passage of prose."""
    text, prose = paragraph.content.text, following.content.text
    if paragraph.shape != "paragraph" or following.shape != "paragraph" or len(prose) < _PROSE or prose[0].islower():
        return False
    is_label = name_key(text) in profile.recurring_names or CALLOUT.match(text) or ":" in text
    return text[0].isupper() and text.count(" ") < 6 and text[-1].isalpha() and not (is_label or dangles(text))


def _entry_signs(entry: Entry, profile: Profile) -> Iterator[_Sign]:
    last, text = entry.paragraphs[-1], entry.text
    if entry.kind == "note" and entry.part("question"):
        yield _Sign(Doubt(entry.line, "a question without an answer, kept as a note", fix=_JOIN), is_grave=True)
    if entry.kind == "question":
        yield from _answer_signs(entry, profile)
    if len(text) <= _TINY and entry.kind not in ("term", "rule"):
        yield _Sign(Doubt(entry.line, f"the whole entry is “{text}”", fix=_JOIN), is_grave=True)
    if entry.kind in ("clarification", "question") and last.role != "question" and last.content.text.endswith("?"):
        yield _Sign(Doubt(last.line, "it ends in a question, which may belong to another entry", fix=_QUESTION))
    if INCOMPLETE in entry.caveats:
        yield _Sign(Doubt(entry.line, "part of the erratum seems to be missing", fix=_WORDING))
    elif last.shape != "row" and not entry.number and (dangles(last.content.text) or text.endswith(":")):
        yield _Sign(Doubt(last.end_line, "the text seems to be cut off", fix=_JOIN))
    elif entry.kind == "clarification" and text[0].islower() and len(text) > _OPENING and ends_sentence(text):
        yield _Sign(Doubt(entry.line, "it begins in the middle of a sentence", fix=_JOIN))
    if entry.unread:
        yield _Sign(Doubt(entry.end_line, "a table could not be read, and is shown as a picture", fix=_WORDING))
    if _UNREADABLE.search(text):
        yield _Sign(Doubt(entry.line, "it has characters that could not be read", fix=_WORDING))


def _answer_signs(entry: Entry, profile: Profile) -> Iterator[_Sign]:
    answer = [paragraph for paragraph in entry.paragraphs if paragraph.role == "answer"]
    if sum(len(paragraph.content) for paragraph in answer) > _LONG_ANSWER:
        yield _Sign(Doubt(entry.line, "a very long answer, which may have run on past its end", fix=_SPLIT), uncut=1)
    for paragraph in answer[1:]:
        label = profile.markers.opens_answer.match(paragraph.content.text)
        if label and ":" in label[0]:
            reason = f"the label “{label[0].strip()}” is inside an answer"
            yield _Sign(Doubt(paragraph.line, reason, fix=_QUESTION), is_grave=True)
    last = answer[-1]
    if answer[1:] and last.shape == "paragraph" and _looks_like_heading(last.content.text, answer[-2].content.text):
        reason = f"“{last.content.text}” ends an answer, and may be a heading"
        yield _Sign(Doubt(last.line, reason, fix=_LEVEL), is_grave=True)


def _looks_like_heading(text: str, before: str) -> bool:
    is_name = text.count(" ") < 5 and (text.isupper() or text.istitle()) and text[-1].isalpha() and ":" not in text
    is_name = is_name and text[0].isupper()
    return (is_name and before.endswith((".", "!"))) or bool(page_refs.OPENS_HEADING.match(text) and before[-1] != ":")


def _heading_signs(outline: Outline) -> Iterator[_Sign]:
    for node in dict.fromkeys(node for node, _ in outline.sections if node):
        name, line = node.heading.printed, node.heading.line
        if _GARBLED.search(name):
            yield _Sign(Doubt(line, f"the heading “{name}” looks garbled", fix=_NO_HEADING))
        elif node.is_empty and not node.children:
            yield _Sign(Doubt(line, f"nothing stands under the heading “{name}”", fix=_NO_HEADING))


def _out_of_sequence(entries: Sequence[Entry]) -> Iterator[_Sign]:
    """Find rule numbers that break the sequence. Such a line was read in the wrong place, or is not a rule."""
    rules = [entry for entry in entries if entry.number]
    for before, rule, after in zip(rules, rules[1:], rules[2:], strict=False):
        previous, number, following = (entry.number or "" for entry in (before, rule, after))
        if follows(previous, following) and not (
            follows(previous, number) or follows(number, following) or is_within(number, previous)
        ):
            yield _Sign(Doubt(rule.line, f"{number} stands between {previous} and {following}", fix=_JOIN))


def _missed_questions(entries: Sequence[Entry]) -> Iterator[Doubt]:
    found = sum(entry.kind == "question" for entry in entries)
    paragraphs = [paragraph for entry in entries for paragraph in entry.paragraphs]
    asking = [p for p in paragraphs if p.role != "question" and p.content.text.endswith(("?", "？"))]
    if len(asking) >= max(3, found / 5, len(paragraphs) / 40):
        reason = f"{len(asking)} paragraphs end in “?” and were not read as questions; this is the first"
        yield Doubt(asking[0].line, reason, is_serious=True, fix=_QUESTION)
