"""Rejoin words that were hyphenated at the end of a line, going by how the document spells them elsewhere."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from kb.text.normalise import WORD
from kb.text.styled import Styled

_BROKEN = re.compile(r"([^\W\d_]+)-$")
_HALVES = re.compile(r"\b([^\W\d_]+)-\n([^\W\d_]+)")
_COMPOUND = re.compile(r"(?=\b([^\W\d_]+-[^\W\d_]+))")


class Spelling:
    """The words of one document. `is_typeset` says that a program may have hyphenated any word, as in a PDF."""

    def __init__(self, lines: Iterable[str] = (), is_typeset: bool = False) -> None:
        self._text = "\n".join(lines).lower()
        self._is_typeset = is_typeset

    def rejoined(self, lines: Sequence[Styled]) -> Styled:
        """Join wrapped lines into one, dropping each hyphen that only broke a word."""
        parts = [lines[0]]
        for before, line in pairwise(lines):
            broken, rest = _BROKEN.search(before.text[-40:]), WORD.match(line.text)
            if not (broken and rest):
                parts.append(Styled(" ", before.styles[-1:] or b"\0"))
            elif (rest[0].islower() or broken[1].isupper()) and self._is_one_word(broken[1].lower(), rest[0].lower()):
                parts[-1] = parts[-1][:-1]
            parts.append(line)
        return Styled.join(parts).strip()

    def _is_one_word(self, first: str, second: str) -> bool:
        if f"{first}-{second}" in self._compounds:
            return False
        if first + second in self._words:
            return True
        return self._uses_hyphenation and not (first in self._words and second in self._words)

    @cached_property
    def _words(self) -> set[str]:
        """The document's words, without the halves of those that are broken across lines."""
        return set(WORD.findall(_HALVES.sub(" ", self._text)))

    @cached_property
    def _compounds(self) -> set[str]:
        return set(_COMPOUND.findall(self._text))

    @cached_property
    def _uses_hyphenation(self) -> bool:
        """Whether the document breaks words across lines. If not, every hyphen at the end of a line is a real one."""
        halves = _HALVES.findall(self._text)
        known_whole = sum(first + second in self._words for first, second in halves)
        known_hyphenated = sum(f"{first}-{second}" in self._compounds for first, second in halves)
        if known_whole == 0:
            return self._is_typeset and known_hyphenated == 0
        return known_whole * 3 >= known_hyphenated and (self._is_typeset or known_whole >= 3)
