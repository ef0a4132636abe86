"""Make an edit in a passage. Where it could be made in two places, or in none, it is not made."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz import fuzz

from kb.link.errata.orders import Edit
from kb.model import Paragraph
from kb.model.corrections import pattern
from kb.text.fingerprint import letters
from kb.text.normalise import name_key
from kb.text.sentences import ends_sentence, sentence_spans
from kb.text.styled import BOLD, Styled

_ALIKE = 72  # of 100, for a new wording to be a rewording of an old one
_ELLIPSIS = re.compile(r" ?(?:…|\.\.\.).*")
_SPACE_BEFORE_STOP = re.compile(r" +(?=[.,;:)])")
_SPACES = re.compile(r"  +")


class Span(NamedTuple):
    at: int  # of its paragraph
    start: int
    end: int


def applied(edit: Edit, paragraphs: Sequence[Paragraph], name: str) -> tuple[Paragraph, ...] | None:
    """`name` is the passage's heading, which the new wording may repeat."""
    edit = _without_name(edit, name)
    scope = _scope(edit, paragraphs, name)
    spans = _addressed(edit, paragraphs, scope) if scope else None
    if not spans or _is_miscounted(edit, paragraphs, spans):
        return None
    result = _inserted(edit, paragraphs, spans[-1]) if "insert" in edit.action else _replaced(edit, paragraphs, spans)
    return tuple(result) or None


def _without_name(edit: Edit, name: str) -> Edit:
    label = re.match(r"([^.:]{1,60})[.:] +(?=\S)", edit.new[0].text) if edit.new else None
    if label and edit.unit != "words" and name_key(label[1]) == name_key(name):
        return replace(edit, new=(edit.new[0][label.end() :], *edit.new[1:]))
    return edit


def _scope(edit: Edit, paragraphs: Sequence[Paragraph], name: str) -> list[Span]:
    """Prices, tables and other lines that are no prose are not counted, but words are looked for in them too."""
    whole = [Span(at, 0, len(paragraph.content)) for at, paragraph in enumerate(paragraphs)]
    prose = [span for span in whole if _is_prose(paragraphs[span.at])]
    scope = whole if edit.unit in ("words", "bullet") and edit.paragraph is edit.sentence is None else prose
    if edit.label and name_key(edit.label) != name_key(name):
        scope = [span for span in scope if _has_label(paragraphs[span.at], edit.label)]
    if edit.paragraph is not None:
        scope = _counted([span for span in scope if paragraphs[span.at].shape == "paragraph"], edit.paragraph, 1)
    if edit.sentence is not None:
        scope = _counted(_sentences(paragraphs, scope), edit.sentence, 1)
    return scope


def _is_prose(paragraph: Paragraph) -> bool:
    return paragraph.shape != "row" and ends_sentence(paragraph.content.text)


def _has_label(paragraph: Paragraph, label: str) -> bool:
    return name_key(re.split(r"[.:]", paragraph.content.text, maxsplit=1)[0]) == name_key(label)


def _counted(spans: list[Span], index: int, count: int) -> list[Span]:
    found = spans[index:][:count]
    return found if len(found) == count and -index <= len(spans) else []


def _sentences(paragraphs: Sequence[Paragraph], scope: list[Span]) -> list[Span]:
    """A bold label before the first is no part of it."""
    found = []
    for at, start, end in scope:
        content = paragraphs[at].content
        label = content.text[: content.lead(BOLD)].rstrip()
        start = max(start, len(label) + 1) if label.endswith((":", ".")) and len(label) < end else start
        found += [Span(at, start + first, start + last) for first, last in sentence_spans(content.text[start:end])]
    return found


def _addressed(edit: Edit, paragraphs: Sequence[Paragraph], scope: list[Span]) -> list[Span]:
    if edit.unit == "whole":
        # New wording for a whole rule says nothing of what becomes of its table.
        is_all = len(scope) == len(paragraphs) or edit.action != "replace" or bool(edit.label)
        return scope if is_all else []
    if edit.unit == "words":
        return _quoted(edit.quote, paragraphs, scope)
    sentences = _sentences(paragraphs, scope)
    if edit.unit == "likeness":
        choices = [scope, *([span] for span in {*scope, *sentences})]
        best = max(choices, key=lambda spans: _likeness(edit, paragraphs, spans))
        return best if _likeness(edit, paragraphs, best) >= _ALIKE else []
    shape = "item" if edit.unit == "bullet" else "paragraph"
    units = sentences if edit.unit == "sentence" else [span for span in scope if paragraphs[span.at].shape == shape]
    opening = letters(_ELLIPSIS.sub("", edit.quote))
    beginning = [span for span in units if letters(_text(paragraphs, [span])).startswith(opening)]
    if edit.index is None:
        return beginning if len(beginning) == 1 else []
    counted = _counted(units, edit.index, edit.count)
    return counted if counted and counted[0] in beginning else []


def _quoted(quote: str, paragraphs: Sequence[Paragraph], scope: list[Span]) -> list[Span]:
    if letters(quote) == letters(_text(paragraphs, scope)):
        return scope
    wanted = re.compile(rf"(?<!\w){pattern(quote).pattern}" if quote[0].isalnum() else pattern(quote).pattern)
    found = [
        Span(at, *match.span())
        for at, start, end in scope
        for match in wanted.finditer(paragraphs[at].content.text, start, end)
    ]
    return found if len(found) == 1 else []


def _is_miscounted(edit: Edit, paragraphs: Sequence[Paragraph], spans: list[Span]) -> bool:
    """Our paragraphs may not be the publisher's. If the new wording rewords another part, the count is wrong."""
    if edit.action != "replace" or edit.index is None:
        return False
    whole = [Span(at, 0, len(paragraph.content)) for at, paragraph in enumerate(paragraphs)]
    others = _sentences(paragraphs, whole) if edit.unit == "sentence" else whole
    best = max(_likeness(edit, paragraphs, [span]) for span in others)
    return best >= _ALIKE > _likeness(edit, paragraphs, spans) and edit.count == 1


def _likeness(edit: Edit, paragraphs: Sequence[Paragraph], spans: list[Span]) -> float:
    return fuzz.ratio(" ".join(part.text for part in edit.new), _text(paragraphs, spans))


def _text(paragraphs: Sequence[Paragraph], spans: list[Span]) -> str:
    return " ".join(paragraphs[at].content.text[start:end] for at, start, end in spans)


def _replaced(edit: Edit, paragraphs: Sequence[Paragraph], spans: list[Span]) -> list[Paragraph]:
    first, last = spans[0], spans[-1]
    before, after = paragraphs[first.at].content[: first.start], paragraphs[last.at].content[last.end :]
    parts = list(edit.new) or [Styled()]
    parts[0] = Styled.join([before, parts[0]])
    parts[-1] = Styled.join([parts[-1], after])
    if edit.action == "delete":
        parts = [parts[0].sub(_SPACE_BEFORE_STOP, "").sub(_SPACES, " ").strip()]
    touched = {span.at for span in spans}
    between = [paragraphs[at] for at in range(first.at, last.at) if at not in touched]
    return [*paragraphs[: first.at], *_like(paragraphs[first.at], parts), *between, *paragraphs[last.at + 1 :]]


def _inserted(edit: Edit, paragraphs: Sequence[Paragraph], after: Span) -> list[Paragraph]:
    own = paragraphs[after.at]
    stands_apart = edit.action == "insert paragraph" or edit.unit == "bullet" or len(edit.new) > 1
    if stands_apart:
        if after.end < len(own.content):
            return []
        parts = [own.content, *edit.new]
    else:
        parts = [Styled.join([own.content[: after.end], Styled.of(" "), edit.new[0], own.content[after.end :]])]
    return [*paragraphs[: after.at], *_like(own, parts), *paragraphs[after.at + 1 :]]


def _like(model: Paragraph, parts: list[Styled]) -> list[Paragraph]:
    """Only the first keeps a rule's number."""
    markers = [model.marker, *[model.marker if model.shape == "item" else ""] * (len(parts) - 1)]
    pairs = zip(parts, markers, strict=True)
    return [replace(model, content=part, marker=marker, reading=None, links=()) for part, marker in pairs if part.text]
