"""Where a query's words are in a paragraph."""

import re
from functools import lru_cache

from kb.index.terms import Token, normalised, tokens
from kb.model import Paragraph
from kb.search.ranking import Ranking
from kb.text.normalise import STOP_WORDS

CHUNK = re.compile(r"(?:(?<![\w)])[+-](?=\d))?[^\W_]+(?:['’][^\W\d_]+)*(?:(?<=\d)\+(?!\d))?")


def matches(paragraph: Paragraph, ranking: Ranking) -> list[tuple[int, int]]:
    """The words themselves, their synonyms, and the subjects that the query names, under any name."""
    wanted = set(ranking.query.terms)
    # Folding changes lengths, so each word is folded apart and keeps its own place.
    found = [
        Token(token.word, token.term, *chunk.span())
        for chunk in CHUNK.finditer(paragraph.shown.text)
        for token in _tokens(chunk[0])
    ]
    spans = [(token.start, token.end) for token in found if token.term in wanted and token.word not in STOP_WORDS]
    for start, end, aliases in ranking.corpus.synonyms.find(token.word for token in found):
        if any(alias.term in wanted for alias in aliases):
            spans.append((found[start].start, found[end - 1].end))
    return spans + [(link.start, link.end) for link in paragraph.links if link.target in ranking.query.subjects]


@lru_cache(maxsize=50_000)
def _tokens(word: str) -> tuple[Token, ...]:
    return tokens(normalised(word))
