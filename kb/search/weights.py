"""Every number that ranking and confidence depend on.

They were fitted on half of a set of judges' queries and then rounded; `docs/benchmarks.md` has the method. Each
measure runs from 0 to 1 whatever the size of the library, so the numbers hold for a small one and a large one alike.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    # A passage's score is the sum of these, each times its measure. An entry scores as its best passage does.
    words: float  # BM25, as a share of the best passage's
    share: float  # how much of the query it holds, counting rare words for more
    heading: float  # how much of the query is in its heading
    subject: float  # whether it is filed under a subject that the query names
    aside: float  # whether it is an index term, an abbreviation or a note, and so no ruling
    meaning: float  # the cosine between the query and the whole passage
    gist: float  # the same for its question, or its nearest sentence

    # The first result's fit is its better cosine plus `share_in_fit` times its share.
    share_in_fit: float
    likely: float  # below this fit, the page says that it found no ruling
    # A card needs this fit, this lead in score over the second result, and `sure` of the two together.
    card_fit: float
    card_lead: float
    lead_in_fit: float
    sure: float


WITH_MODEL = Weights(
    words=2, share=8, heading=1.5, subject=0.7, aside=-5, meaning=10, gist=9,
    share_in_fit=0.3, likely=0.65, card_fit=0.72, card_lead=2, lead_in_fit=0.04, sure=0.88,
)  # fmt: skip
WORDS_ALONE = Weights(
    words=3.2, share=10.5, heading=4.5, subject=2, aside=-2.5, meaning=0, gist=0,
    share_in_fit=1, likely=0.37, card_fit=0.65, card_lead=3, lead_in_fit=0.04, sure=0.85,
)  # fmt: skip
