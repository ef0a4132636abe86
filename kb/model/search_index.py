"""The search index as a build makes it: passages and topics for each version, and counts for the whole game."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

TopicRelation = Literal["chapter", "words"]


@dataclass(frozen=True, slots=True)
class Passage:
    """The unit of search: a question with its answer, or a paragraph of prose."""

    ruling: str
    paragraph: int  # the index of its first paragraph in its entry; -1 for words that an erratum put in
    heading: str  # search terms, with spaces between
    body: str  # search terms too
    asked: int  # how many of the body's first terms are its question
    meaning: str  # the whole text, to be embedded
    gists: tuple[str, ...]  # its question, or each of its sentences, to be embedded


@dataclass(frozen=True, slots=True)
class TopicUse:
    """An entry that is in a topic's chapter, or uses its words, with no link to it."""

    ruling: str
    topic: str
    relation: TopicRelation


@dataclass(frozen=True, slots=True)
class VersionIndex:
    passages: tuple[Passage, ...]
    topics: tuple[TopicUse, ...]


class Words(NamedTuple):
    """A game's vocabulary, without case and accents."""

    uses: dict[str, int]
    languages: dict[str, str]  # by word, the language that uses it most. Empty if the game has only one language
    names: list[str]  # the words that documents write with a capital in the middle of a sentence


@dataclass(frozen=True, slots=True)
class SearchIndex:
    versions: tuple[VersionIndex, ...]  # one for each of the game's documents
    terms: dict[str, int]  # how many entries hold each search term
    words: Words
