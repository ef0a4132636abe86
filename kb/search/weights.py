"""Every number that ranking and confidence depend on.

They were fitted to judges' queries and then rounded; `docs/benchmarks.md` has the method. No measure grows with the
size of the library, so the numbers hold for a small one and a large one alike.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Test:
    """The first result passes if these, each times its measure, add up to `needs`."""

    cosine: float  # the better of its `meaning` and `gist`
    share: float
    lead: float  # its score less the second result's, up to 8
    subjects: float  # how many it names of the subjects that the query names, as a share
    length: float  # the logarithm of the query's words, up to 9: a spoken sentence never matches in full
    needs: float


@dataclass(frozen=True)
class Weights:
    """A passage's score is the sum of these, each times its measure. An entry scores as its best passage does."""

    words: float  # BM25, as a share of the best passage's
    share: float  # how much of the query it holds, counting rare words for more
    heading: float  # how much of the query is in its heading
    subject: float  # whether it is filed under a subject that the query names
    edition: float  # whether it is of an edition that the query names; half, for the one being played
    aside: float  # whether it is an index term, an abbreviation or a note, and so no ruling
    meaning: float  # the cosine between the query and the whole passage
    gist: float  # the same for its question, or its nearest sentence

    likely: Test  # if it fails, the page says that it found no ruling
    card: Test


@dataclass(frozen=True)
class Limits:
    """These are the same with the model and without it."""

    by_words: int = 40  # candidates that each way of ranking puts forward
    by_meaning: int = 25
    always_kept: int = 10
    trailing: float = 7  # past those always kept, an entry this far behind the best score is no result
    every_word: float = 0.99  # as a share
    half: float = 0.5  # of the query's words, or of the subjects that it names
    least_lead: float = 1.5
    clear_lead: float = 7  # one more word of two is a lead of about 6
    most_lead: float = 8
    few_words: int = 3
    most_words: int = 9
    far_longer: int = 6  # words of a question to each telling word of the query
    decimals: int = 9  # of a score: past these, the order of adding up would decide a tie


LIMITS = Limits()
WITH_MODEL = Weights(
    words=1.3, share=9, heading=0.7, subject=0.8, edition=4, aside=-5, meaning=13, gist=8,
    likely=Test(cosine=6.6, share=2.6, lead=0.1, subjects=2.2, length=2.3, needs=10.1),
    card=Test(cosine=5.2, share=0.5, lead=0.4, subjects=1.7, length=0, needs=6.7),
)  # fmt: skip
WORDS_ALONE = Weights(
    words=3.7, share=9.6, heading=5, subject=1.8, edition=4, aside=-3.3, meaning=0, gist=0,
    likely=Test(cosine=0, share=5.1, lead=0.1, subjects=1.3, length=2.6, needs=7.6),
    card=Test(cosine=0, share=3.5, lead=0.32, subjects=0.3, length=0, needs=4),
)  # fmt: skip
