"""Suggest subjects and questions while a query is typed, and find rulings that are related to another."""

import numpy as np

from kb.model import Game, Subject
from kb.rulings.annotated import InContext
from kb.search.answer import SearchRequest, answer, scope
from kb.search.corpus import corpus_of
from kb.search.query import LONGEST, check_length
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.text.languages import primary
from kb.text.normalise import words

MOST_SUBJECTS, MOST_QUESTIONS = 4, 5
_LEAST_COSINE = 0.55  # below this, two rulings have nothing in common but their game
# Without vectors: how many of a ruling's rarest words are compared, and the share of them that a related one must have.
_RAREST_WORDS, _LEAST_SHARE = 8, 0.35


def matching_subjects(reader: Reader, games: list[Game], typed: str, limit: int) -> list[tuple[Subject, str]]:
    """The subjects that have the typed text at the start of a word of a name, each with that name.

    Names that begin with the text come first, and then main names.
    """
    wanted = " " + " ".join(words(typed[:LONGEST]))
    matches = [row for g in games if wanted.strip() for row in corpus_of(reader, g.id).plain_names if wanted in row[0]]
    matches.sort(key=lambda row: (not row[0].startswith(wanted), row[2] != row[1].name, len(row[2]), row[2]))
    best: dict[str, tuple[Subject, str]] = {}
    for _, subject, name in matches:
        best.setdefault(subject.id, (subject, name))
    return list(best.values())[:limit]


def suggest(reader: Reader, request: SearchRequest) -> tuple[list[tuple[Subject, str]], list[InContext]]:
    """Subjects and questions for a query whose last word may be unfinished."""
    check_length(request.query)
    game, _ = scope(reader, request.game, request.edition)
    games = [game] if game else list(reader.catalogue.games.values())
    typed, last = request.query[:LONGEST], "".join(words(request.query[:LONGEST])[-1:])
    completions = (word for g in games for word in corpus_of(reader, g.id).by_frequency if word.startswith(last))
    if last and typed[-1].isalpha() and not any(last in corpus_of(reader, g.id).words for g in games):
        typed = typed[: -len(last)] + next(completions, last)
    asked = answer(
        reader, SearchRequest(typed, request.game, request.edition, "question", MOST_QUESTIONS), by_meaning=False
    )
    hits = asked.hits if asked.confidence != "none" else []
    return matching_subjects(reader, games, request.query, MOST_SUBJECTS), hits


def related(reader: Reader, ruling: Ruling, limit: int) -> list[Ruling]:
    """The nearest rulings of the same edition: by meaning if the database has vectors, else by its rarest words."""
    corpus = corpus_of(reader, ruling.document.game)
    rows = np.flatnonzero(corpus.entries == ruling.number)
    if not len(rows) or ruling.entry.kind in ("index", "term", "note"):
        return []
    if corpus.meanings is None:
        terms = {
            term for row in rows.tolist() for term in corpus.texts[row].split() if corpus.entry_counts.get(term, 0) > 1
        }
        terms -= corpus.common_terms(primary(ruling.document.language))
        rarest = sorted(terms, key=lambda term: (corpus.entry_counts[term], term))[:_RAREST_WORDS]
        likeness = corpus.postings.shares(reader.db, {term: corpus.weight(term) for term in rarest})
    else:
        likeness = corpus.meanings @ corpus.meanings[rows[0]]
    near = np.flatnonzero(likeness >= (_LEAST_SHARE if corpus.meanings is None else _LEAST_COSINE))
    near = near[
        (corpus.editions[near] == corpus.editions[rows[0]]) & ~corpus.asides[near] & corpus.in_force(reader)[near]
    ]
    numbers = list(dict.fromkeys(corpus.entries[near[np.argsort(-likeness[near], kind="stable")]].tolist()))
    found = reader.numbered(numbers[: limit + 1])
    return [other for other in found if other.id != ruling.id and not other.document.event][:limit]
