"""Reasons why a ruling that matches well may still answer another question. Any one of them withholds the card."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from kb.index.terms import is_word
from kb.model import RULING_KINDS
from kb.search.corpus import DEFINING_KINDS, Corpus
from kb.search.english import opposites
from kb.search.understand import ASKING, MARKING_NAMES, Need, Understood
from kb.search.weights import LIMITS


def missing_words(corpus: Corpus, query: Understood, entry: int) -> list[Need]:
    """The query's telling words that the entry lacks, under any name."""
    text = corpus.entry_text(entry)
    return [need for need in query.needs if not need.is_in(text)]


@dataclass(frozen=True)
class Match:
    """A query beside the passage that came first for it."""

    corpus: Corpus
    query: Understood
    row: int

    @cached_property
    def missing(self) -> list[Need]:
        return missing_words(self.corpus, self.query, int(self.corpus.entries[self.row]))

    @cached_property
    def question(self) -> list[str]:
        return self.corpus.question(self.row)


def is_no_ruling(match: Match) -> bool:
    """A card's or a term's own text says what it is, and answers no other question."""
    kind = match.corpus.kind_names[match.row]
    return kind not in RULING_KINDS and not (kind in DEFINING_KINDS and match.query.wants_definition)


def is_no_definition(match: Match) -> bool:
    """A bare name asks what the thing is, and a question that has more in it than that name asks something else."""
    if not match.query.wants_definition:
        return False
    own = {*match.corpus.common_terms(match.query.language), *match.query.sequence, *ASKING}
    return any(is_word(term) and term not in own for term in match.question)


def lacks_a_name_or_number(match: Match) -> bool:
    """Scenario 38 is not scenario 37, nor a Troll an Ogre."""
    return any(need.is_name or need.is_number for need in match.missing)


def lacks_the_deciding_word(match: Match) -> bool:
    """It lacks most of the query. Prose may answer a long query in other words, but a Yes or No is easily misread."""
    lacking = sum(need.weight for need in match.missing) / sum(need.weight for need in match.query.needs)
    is_strict = len(match.query.needs) <= LIMITS.few_words or bool(match.question)
    return is_strict and lacking > LIMITS.half


def shares_only_a_name(match: Match) -> bool:
    """Its question is about the right thing, and it has no word of what is asked about that thing."""
    if not match.question:
        return False
    asked = [
        need for need in match.query.needs if not (need.is_name or need.names_subject or need.term in MARKING_NAMES)
    ]
    return 0 < len(asked) < len(match.query.needs) and all(need in match.missing for need in asked)


def asks_the_opposite(match: Match) -> bool:
    """In place of a word of the query, its question has the opposite: "after a hit" is not "after a miss"."""
    own = set(match.question).difference(match.query.sequence)
    absent = (need.term for need in match.query.needs if need.term not in match.question)
    return any(not own.isdisjoint(opposites().get(term, ())) for term in absent)


def changes_the_question(match: Match) -> bool:
    """The query repeats a run of the ruling's question, and then has a word of its own in the place of another."""
    asked, question = match.query.sequence, match.question
    missing = {need.term for need in match.missing}
    lacking = [at for at, term in enumerate(asked) if term in missing]
    if not lacking or not question:
        return False
    backwards = [len(asked) - 1 - at for at in lacking]
    common = match.corpus.common_terms(match.query.language)
    return _is_replaced(asked, question, lacking, common) or _is_replaced(
        asked[::-1], question[::-1], backwards, common
    )


def _is_replaced(asked: tuple[str, ...], question: list[str], lacking: list[int], common: frozenset[str]) -> bool:
    """Whether a lacking word follows a run that the question has too, where the question goes on with another."""
    run = LIMITS.repeated_run
    for at in lacking:
        before = list(asked[max(0, at - run) : at])
        if len(before) < run:
            continue
        for end in range(run, len(question)):
            if question[end - run : end] == before and any(t not in common and t not in asked for t in question[end:]):
                return True
    return False


def swaps_the_roles(match: Match) -> bool:
    """All the words are there, but three are in reverse order: "can a boat tow a raft" is not the raft's question."""
    is_sentence = len(match.query.sequence) > len(match.query.needs)  # keywords come in any order
    if match.missing or not is_sentence:
        return False
    question = match.question
    places = [question.index(need.term) for need in match.query.needs if question.count(need.term) == 1]
    for middle, place in enumerate(places):
        if any(other > place for other in places[:middle]) and any(other < place for other in places[middle + 1 :]):
            return True
    return False


OBJECTIONS: tuple[Callable[[Match], bool], ...] = (
    is_no_ruling,
    is_no_definition,
    lacks_a_name_or_number,
    lacks_the_deciding_word,
    shares_only_a_name,
    asks_the_opposite,
    changes_the_question,
    swaps_the_roles,
)
