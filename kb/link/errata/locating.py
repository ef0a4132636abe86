"""Find the words, sentences or paragraphs of a passage that an order points at. An ambiguous match counts as none."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kb.model import Paragraph
from kb.model.corrections import pattern
from kb.text.errata.cues import Unit
from kb.text.errata.orders import Position
from kb.text.fingerprint import letters
from kb.text.sentences import ends_sentence, sentence_spans
from kb.text.styled import BOLD

_ELLIPSIS = re.compile(r"…|\.\.\.")


class Span(NamedTuple):
    at: int  # the index of its paragraph
    start: int
    end: int


class PassageText:
    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self.paragraphs = paragraphs
        self.whole = [Span(at, 0, len(paragraph.content)) for at, paragraph in enumerate(paragraphs)]

    def text(self, spans: Sequence[Span]) -> str:
        return " ".join(self.paragraphs[at].content.text[start:end] for at, start, end in spans)

    def label(self, at: int) -> str:
        """The name that opens a paragraph, such as the "Heavy" of "Heavy: It strikes last"."""
        content = self.paragraphs[at].content
        bold = content.text[: content.lead(BOLD)].rstrip()
        if bold.endswith((":", ".")) and len(bold) < len(content):
            return bold[:-1]
        found = re.match(r"[^.:]{1,60}(?=: )", content.text)
        return found[0] if found else ""

    def units(self, unit: Unit | None, scope: Sequence[Span]) -> list[Span]:
        """The bullets, paragraphs or sentences in the scope.

        Prices, tables and other lines that are not prose are skipped.
        """
        if unit == "bullet":
            return [span for span in scope if self.paragraphs[span.at].shape == "item"]
        prose = [span for span in scope if self._is_prose(span.at) or len(scope) == 1]
        if unit == "paragraph":
            return [span for span in prose if self.paragraphs[span.at].shape == "paragraph"]
        return [sentence for span in prose for sentence in self._sentences(span)] if unit == "sentence" else prose

    def _is_prose(self, at: int) -> bool:
        return self.paragraphs[at].shape != "row" and ends_sentence(self.paragraphs[at].content.text)

    def _sentences(self, span: Span) -> list[Span]:
        """The span's sentences, without a bold label before the first."""
        at, start, end = span
        content = self.paragraphs[at].content
        if content.styles[0] & BOLD and (label := self.label(at)):
            start = max(start, len(label) + 2)
        return [Span(at, start + first, start + last) for first, last in sentence_spans(content.text[start:end])]

    def at(self, position: Position, scope: Sequence[Span]) -> list[Span]:
        """The units at a position in the scope. Empty unless there is exactly one match."""
        units = self.units(position.unit, scope)
        pieces = [letters(piece) for piece in _ELLIPSIS.split(position.quote)]
        holding = [span for span in units if all(piece in letters(self.text([span])) for piece in pieces)]
        if position.place is None:
            opening = [span for span in holding if letters(self.text([span])).startswith(pieces[0])]
            return next((spans for spans in (holding, opening) if len(spans) == 1), [])
        counted = units[position.place :][: position.length]
        is_there = len(counted) == position.length and -position.place <= len(units)
        return counted if is_there and all(piece in letters(self.text(counted)) for piece in pieces) else []

    def quoted(self, quote: str, scope: Sequence[Span]) -> list[Span]:
        """Each place that has these words. Failing that, the same with the first letter in the other case."""
        before, after = r"(?<!\w)" * quote[:1].isalnum(), r"(?![\w+]|[.'’]\w)" * quote[-1:].isalnum()
        for spelling in (quote, quote[:1].swapcase() + quote[1:]) if quote else ():
            wanted = re.compile(before + pattern(spelling).pattern + after)
            found = [
                Span(at, *match.span())
                for at, start, end in scope
                for match in wanted.finditer(self.paragraphs[at].content.text, start, end)
            ]
            if found:
                return found
        return []

    def around(self, span: Span, unit: Unit | None) -> Span:
        """The sentence or the paragraph in which the span ends."""
        sentences = self._sentences(self.whole[span.at]) if unit == "sentence" else []
        return next(
            (sentence for sentence in sentences if sentence.start < span.end <= sentence.end), self.whole[span.at]
        )
