"""What a build gives to search."""

from dataclasses import dataclass
from typing import Literal

TopicRelation = Literal["chapter", "words"]


@dataclass(frozen=True, slots=True)
class Passage:
    """The unit of search: a question with its answer, or a paragraph of prose."""

    ruling: str
    paragraph: int  # the first of its entry's paragraphs that it holds; -1 for words that an erratum put in
    heading: str  # this and `body` are search terms, with spaces between
    body: str
    asked: int  # how many of the body's first terms are its question
    meaning: str  # the whole, as it is embedded
    gists: tuple[str, ...]  # its question, or each of its sentences, likewise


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
