"""A string with bold and italic flags for each character."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

BOLD = 1
ITALIC = 2
_RUN = re.compile(rb"([\x01-\x03])\1*")


@dataclass(frozen=True, slots=True)
class Styled:
    """Text with styles. `styles` has one byte of flags for each character, so slicing keeps the two in step."""

    text: str = ""
    styles: bytes = b""

    @classmethod
    def of(cls, text: str, style: int = 0) -> Self:
        return cls(text, bytes([style]) * len(text))

    @classmethod
    def join(cls, parts: Iterable["Styled"]) -> Self:
        listed = list(parts)
        return cls("".join(part.text for part in listed), b"".join(part.styles for part in listed))

    @classmethod
    def from_runs(cls, text: str, runs: Iterable[Sequence[int]]) -> Self:
        styles = bytearray(len(text))
        for start, end, style in runs:
            styles[start:end] = bytes([style]) * (end - start)
        return cls(text, bytes(styles))

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> Any:
        """Serialise as the text and its runs, which take far less room than a byte for each character."""
        from pydantic_core import core_schema

        return core_schema.no_info_plain_validator_function(
            lambda stored: cls.from_runs(*stored),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda styled: (styled.text, list(styled.runs()))
            ),
        )

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, span: slice) -> "Styled":
        return Styled(self.text[span], self.styles[span])

    def strip(self, characters: str | None = None) -> "Styled":
        return self[len(self.text) - len(self.text.lstrip(characters)) : len(self.text.rstrip(characters))]

    def sub(self, pattern: re.Pattern[str], replacement: str) -> "Styled":
        """Replace each match by literal text, in the style of the match's first character."""
        parts, position = [], 0
        for match in pattern.finditer(self.text):
            parts += [self[position : match.start()], Styled.of(replacement, self.styles[match.start()])]
            position = match.end()
        return Styled.join([*parts, self[position:]]) if parts else self

    def lead(self, style: int) -> int:
        """Where the opening run of this style ends; spaces inside it may be unstyled."""
        end = 0
        for index, character in enumerate(self.text):
            if self.styles[index] & style:
                end = index + 1
            elif character != " ":
                break
        return end

    def is_all(self, style: int) -> bool:
        """Whether every word has this style. Closing punctuation often falls outside it."""
        end = self.lead(style)
        return end > 0 and not any(character.isalnum() for character in self.text[end:])

    def runs(self) -> Iterator[tuple[int, int, int]]:
        """Start, end and style of each styled stretch."""
        return ((run.start(), run.end(), self.styles[run.start()]) for run in _RUN.finditer(self.styles))
