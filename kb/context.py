"""A ruling together with all that must be shown beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kb.standing import Standing, standings
from kb.store.reader import Reader, Ruling

_LONG = 600  # characters of prose that a list shows whole


@dataclass(frozen=True)
class InContext:
    ruling: Ruling
    errata: list[Ruling]
    standing: Standing
    paragraph: int = -1  # where the passage that was looked for begins

    @property
    def passage(self) -> list[int]:
        """That passage's paragraphs, if the entry is long enough to need them pointed out."""
        paragraphs, start, end = self.ruling.entry.paragraphs, self.paragraph, self.paragraph + 1
        if start < 0 or self.ruling.entry.kind != "clarification" or len(self.ruling.entry.text) < _LONG:
            return []
        # A list item means nothing without its lead-in, nor a lead-in without what it introduces.
        while start and paragraphs[start].shape != "paragraph":
            start -= 1
        while end < len(paragraphs) and (
            paragraphs[end].shape != "paragraph" or paragraphs[end - 1].shown.text.endswith(":")
        ):
            end += 1
        return list(range(start, end)) if end - start < len(paragraphs) else []

    def as_json(self) -> dict[str, object]:
        standing = {"standing": self.standing.value} if self.standing.value else {}
        others = {
            "errata": self.errata,
            "replaced_by": [*self.standing.newer, *self.standing.to_come],
            "replaces": self.standing.older,
        }
        return {
            **self.ruling.as_json(),
            **standing,
            **{name: [r.id for r in rulings] for name, rulings in others.items()},
        }


def in_context(
    reader: Reader, rulings: Sequence[Ruling], played: str | None, paragraphs: Mapping[int, int] = {}
) -> list[InContext]:
    """`paragraphs` gives, by entry number, where the passage that was looked for begins."""
    errata, stands = reader.errata_for(rulings), standings(reader, rulings, played)
    return [InContext(r, errata[r.id], stands[r.id], paragraphs.get(r.number, -1)) for r in rulings]
