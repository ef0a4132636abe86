"""What a build gives to search of a whole game."""

from dataclasses import dataclass
from typing import NamedTuple

from kb.model.passages import VersionIndex


class Words(NamedTuple):
    """A game's words, folded."""

    uses: dict[str, int]
    languages: dict[str, str]  # of the documents that use each most. Empty where the game has only one
    names: list[str]  # those that they write with a capital in the middle of a sentence


@dataclass(frozen=True, slots=True)
class SearchIndex:
    versions: tuple[VersionIndex, ...]  # one for each of its documents
    terms: dict[str, int]  # how many entries hold each search term
    words: Words
