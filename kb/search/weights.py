"""Every number that ranking and confidence depend on.

`python -m benchmarks.fit` prints the last two records, and `docs/benchmarks.md` says what they were fitted to. No
measure grows with the size of the library, so the numbers hold for a small one and a large one alike.
"""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Measured:
    """The weight of each measure. A passage's score is their weighted sum, and an entry scores as its best passage."""

    words: float  # BM25, as a share of the best passage's
    share: float  # how much of the query the passage has, counting rare words for more
    entry_share: float  # the same for its whole entry
    heading: float  # the same for its heading
    subjects: float  # the share of the query's subjects that it names
    question: float  # how much of the passage's question the query has
    asks: float  # whether it has a question
    length: float  # the logarithm of its number of terms: a line that only points elsewhere answers nothing
    meaning: float  # the cosine between the query and the whole passage
    gist: float  # the same for its question, or its nearest sentence
    # These are preferences that the manual promises, so they are set and not fitted.
    edition: float = 4  # 1 for the edition that the query names, and 0.5 for the one being played
    aside: float = -5  # whether it is an index term, an abbreviation or a note, and so no ruling
    titled: float = 2.5  # for a bare name or "what is X": whether its heading is that thing
    own_text: float = 8  # likewise, whether it is that card's text or that glossary entry
    defines: float = 2.5  # likewise, whether a rule says what the thing is, under whatever heading
    flavour: float = -2.5  # likewise, whether it is prose with no number and no word of a rule, such as "may"
    kept: float = 30  # whether the query has just the words of a player's wording that the rules team kept


@dataclass(frozen=True)
class Test:
    """The test for a "likely" match. The first result passes if the weighted sum of its signs reaches `needs`."""

    meaning: float  # this and the next four are as in `Measured`
    gist: float
    entry_share: float
    question: float
    length: float
    lead: float  # its score less the second result's
    query_length: float  # the logarithm of the number of telling words: a spoken sentence never matches in full
    rarest_missing: float  # the weight of the rarest word of the query that it lacks
    lacks_a_name: float  # whether a word that it lacks is a name or a number
    needs: float

    def passes(self, signs: Mapping[str, float]) -> bool:
        return sum(weight * signs[name] for name, weight in vars(self).items() if name != "needs") >= self.needs


@dataclass(frozen=True)
class Weights:
    ranking: Measured
    likely: Test  # if it fails, the page says that the match is not clear

    def score(self, measures: Mapping[str, float]) -> float:
        return sum(weight * measures[name] for name, weight in vars(self.ranking).items())


@dataclass(frozen=True)
class SearchLimits:
    """These are the same with the model and without it."""

    by_words: int = 40  # candidates that each way of ranking puts forward
    by_meaning: int = 25
    always_kept: int = 10  # results that are listed whatever they score
    trailing: float = 7  # past those always kept, an entry this far behind the best score is no result
    cited_score: float = 100  # of a rule that is asked for by its number, beside other games' results
    long_passage: int = 60  # terms, past which length counts for no more
    every_word: float = 0.99  # a share above this counts as every word of the query
    least_share: float = 0.25  # where words are all the evidence, an entry with less of the query is no match
    least_lead: float = 1  # how far the best match must be ahead of the second result
    most_lead: float = 6  # a greater lead counts as this
    few_words: int = 3  # telling words in a query that counts as short
    most_words: int = 9  # telling words, past which a query's length counts for no more
    far_longer: int = 6  # a question is far longer than a short query with this many terms to each telling word
    decimals: int = 9  # scores are rounded to these, so that the order of adding up can't decide a tie


LIMITS = SearchLimits()
WITH_MODEL = Weights(
    ranking=Measured(
        words=1.6,
        share=-0.3,
        entry_share=6,
        heading=1.8,
        subjects=2,
        question=-0.1,
        asks=0,
        length=0.8,
        meaning=13.1,
        gist=6.3,
    ),
    likely=Test(
        meaning=9.68,
        gist=1.28,
        entry_share=-1.46,
        question=-3.55,
        length=0.98,
        lead=0.27,
        query_length=1.94,
        rarest_missing=-2.15,
        lacks_a_name=-2,
        needs=8.71,
    ),
)
WORDS_ALONE = Weights(
    ranking=Measured(
        words=3.1,
        share=4.9,
        entry_share=4,
        heading=5.7,
        subjects=1.6,
        question=4.3,
        asks=-0.7,
        length=0.3,
        meaning=0,
        gist=0,
    ),
    likely=Test(
        meaning=0,
        gist=0,
        entry_share=1.81,
        question=-0.23,
        length=0.46,
        lead=0.12,
        query_length=2.07,
        rarest_missing=-1.99,
        lacks_a_name=-1.75,
        needs=3.16,
    ),
)
