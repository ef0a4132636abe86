"""How well a passage's words fit a query. `weights.py` says what each measure means."""

import math
import re
from collections.abc import Set

from kb.index.terms import is_word, subject_term
from kb.model.entries import DEFINING_KINDS
from kb.search.corpus import ASIDE_KINDS, Corpus
from kb.search.understand import Understood
from kb.search.weights import LIMITS
from kb.text.languages import ENGLISH

Measures = dict[str, float]
# The ways in which a rulebook defines the term {}. They are stems, and a passage must have all the parts of one form.
DEFINING_FORMS = (
    ("{} is a",),
    ("{} is an",),
    ("{} is the",),
    ("{} is equal",),
    ("{} are",),
    ("{} mean",),
    ("{} refer",),
    ("is call {}",),
    ("known as {}",),
    ("to {}", "is to"),
)
_NUMBER_TERM = r"(?!0[sg])\w*\d\w*"  # has a digit, and is not the extra term of a subject or of synonyms
# A term that suggests a rule, and not flavour text.
RULE_WORD = re.compile(rf" (?:may|must|can|cannot|cant|count|roll|{_NUMBER_TERM}) ")


def is_kept_wording(corpus: Corpus, row: int) -> bool:
    """Whether the passage is a player's wording that the rules team kept. Only those have a question and no answer."""
    return 0 < corpus.asked[row] == len(corpus.texts[row].partition("|")[2].split())


class Wording:
    """Measures the words of passages against one query."""

    def __init__(self, corpus: Corpus, query: Understood) -> None:
        self._corpus = corpus
        self._query = query
        total_weight = sum(need.weight for need in query.needs)
        self._needs = [({need.term, *need.others}, need.weight / total_weight) for need in query.needs]
        self._subjects = [subject_term(subject) for subject in query.subjects]
        self._common = corpus.common_terms(query.language)
        terms = sorted({term for forms, _ in self._needs for term in forms})
        self._telling = {term: corpus.weight(term) for term in terms if term not in self._common and is_word(term)}
        self._entry_shares: dict[int, float] = {}

    def measures(self, row: int, entry: int) -> Measures:
        corpus, query = self._corpus, self._query
        heading_text, _, body_text = corpus.texts[row].partition("|")
        heading, body = set(heading_text.split()), body_text.split()
        terms = heading.union(body)
        share, kind = self._share(terms), corpus.kind_names[row]
        is_flavour = query.wants_definition and self._is_flavour(kind, body_text)
        defines = query.wants_definition and not (corpus.asked[row] or is_flavour) and self._defines(body_text)
        is_titled = query.wants_definition and self._is_title(heading)
        subjects = sum(term in terms for term in self._subjects) / len(self._subjects) if self._subjects else 1
        question = self._covered(row, body[: corpus.asked[row]])
        return {
            "share": share,
            "entry_share": self._entry_share(entry) if corpus.has_siblings[row] else share,
            # A definition is as good as a heading.
            "heading": 1 if defines else self._share(heading),
            "subjects": 1 if defines else subjects,
            "question": question,
            "asks": corpus.asked[row] > 0,
            "length": math.log(min(len(body), LIMITS.long_passage) + 1),
            "aside": kind in ASIDE_KINDS and not (is_titled and kind in DEFINING_KINDS),
            "titled": is_titled or defines,
            "own_text": is_titled and kind in DEFINING_KINDS,
            "defines": defines,
            "flavour": is_flavour,
            "kept": min(share, question) > LIMITS.every_word and is_kept_wording(corpus, row),
        }

    def _share(self, terms: Set[str]) -> float:
        """The share of the query's weight that these terms cover."""
        return sum(weight for forms, weight in self._needs if not forms.isdisjoint(terms))

    def _entry_share(self, entry: int) -> float:
        if entry not in self._entry_shares:
            text = self._corpus.entry_text(entry)
            pairs = zip(self._query.needs, self._needs, strict=True)
            self._entry_shares[entry] = sum(weight for need, (_, weight) in pairs if need.is_in(text))
        return self._entry_shares[entry]

    def _covered(self, row: int, question: list[str]) -> float:
        """The share of the passage's question that the query covers, by weight."""
        covered = sum(weight for term, weight in self._telling.items() if term in question)
        return covered / self._corpus.question_weight(row, self._query.language) if covered else 0

    def _is_title(self, heading: set[str]) -> bool:
        """Whether the heading is the very thing that is asked about."""
        if self._query.is_name and not heading.isdisjoint(self._subjects):
            return True
        telling = {term for term in heading if term not in self._common and is_word(term)}
        return bool(telling) and telling == {need.term for need in self._query.needs}

    def _is_flavour(self, kind: str, body: str) -> bool:
        """Whether it is English prose with no number and no word such as "may" or "must"."""
        return kind == "clarification" and self._query.language == ENGLISH and not RULE_WORD.search(body)

    def _defines(self, body: str) -> bool:
        thing = " ".join(need.term for need in self._query.needs)
        return any(all(f" {part.format(thing)} " in body for part in form) for form in DEFINING_FORMS)
