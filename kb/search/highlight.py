"""Find a query's words in a paragraph, for highlighting."""

from functools import lru_cache

from kb.index.terms import CHUNK, Token, normalised, tokens
from kb.model import Paragraph
from kb.search.ranking import Ranking
from kb.text.languages import stem, stop_words


def matches(paragraph: Paragraph, ranking: Ranking) -> list[tuple[int, int]]:
    """The spans of the query's words, of their synonyms, and of any name of the subjects that it names."""
    wanted, common = set(ranking.query.terms), stop_words(ranking.query.language)
    # Folding changes lengths, so each word is folded apart and keeps its own place.
    found = [
        Token(token.word, *chunk.span())
        for chunk in CHUNK.finditer(paragraph.shown.text)
        for token in _tokens(chunk[0])
    ]
    spans = [
        (token.start, token.end)
        for token in found
        if token.word not in common
        and any(stem(token.word, language) in wanted for language in ranking.corpus.languages)
    ]
    for start, end, aliases in ranking.corpus.synonyms.find(token.word for token in found):
        if any(alias.term in wanted for alias in aliases):
            spans.append((found[start].start, found[end - 1].end))
    return spans + [(link.start, link.end) for link in paragraph.links if link.target in ranking.query.subjects]


@lru_cache(maxsize=50_000)
def _tokens(word: str) -> tuple[Token, ...]:
    return tokens(normalised(word))
