"""Subjects and questions for a query that is still being typed, and rulings like one that is being read."""

import numpy as np

from kb.model import Game, Subject
from kb.rulings.annotated import InContext
from kb.search.answer import SearchRequest, answer, scope
from kb.search.corpus import corpus_of
from kb.search.query import LONGEST, check_length
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.text.normalise import words

MOST_SUBJECTS, MOST_QUESTIONS = 4, 5
_ALIKE = 0.55  # the cosine below which two rulings only share a game
_TELLING_WORDS, _SHARED = 8, 0.35  # without vectors: its rarest words, and how much of them another must hold


def matching_subjects(reader: Reader, games: list[Game], typed: str, limit: int) -> list[tuple[Subject, str]]:
    """Subjects with a name in which these words begin, each with that name. Main names and whole starts come first."""
    wanted = " " + " ".join(words(typed[:LONGEST]))
    matches = [row for g in games if wanted.strip() for row in corpus_of(reader, g.id).plain_names if wanted in row[0]]
    matches.sort(key=lambda row: (not row[0].startswith(wanted), row[2] != row[1].name, len(row[2]), row[2]))
    best: dict[str, tuple[Subject, str]] = {}
    for _, subject, name in matches:
        best.setdefault(subject.id, (subject, name))
    return list(best.values())[:limit]


def suggest(reader: Reader, request: SearchRequest) -> tuple[list[tuple[Subject, str]], list[InContext]]:
    check_length(request.query)
    game, _ = scope(reader, request.game, request.edition)
    games = [game] if game else list(reader.catalogue.games.values())
    typed, last = request.query[:LONGEST], "".join(words(request.query[:LONGEST])[-1:])
    known = (word for g in games for word in corpus_of(reader, g.id).by_frequency if word.startswith(last))
    if last and typed[-1].isalpha() and not any(last in corpus_of(reader, g.id).words for g in games):
        typed = typed[: -len(last)] + next(known, last)
    asked = answer(
        reader, SearchRequest(typed, request.game, request.edition, "question", MOST_QUESTIONS), by_meaning=False
    )
    hits = asked.hits if asked.confidence != "none" else []
    return matching_subjects(reader, games, request.query, MOST_SUBJECTS), hits


def related(reader: Reader, ruling: Ruling, limit: int) -> list[Ruling]:
    """The nearest rulings of the same edition: by meaning if the database has vectors, else by its rarest words."""
    return list(reader.once(("related", ruling.number, limit), lambda: _nearest(reader, ruling, limit)))


def _nearest(reader: Reader, ruling: Ruling, limit: int) -> list[Ruling]:
    corpus = corpus_of(reader, ruling.document.game)
    own = np.flatnonzero(corpus.entries == ruling.number)
    if not len(own) or ruling.entry.kind in ("index", "term", "note"):
        return []
    if corpus.meanings is None:
        terms = {term for row in own.tolist() for term in corpus.texts[row].split() if corpus.holding.get(term, 0) > 1}
        telling = sorted(terms, key=lambda term: (corpus.holding[term], term))[:_TELLING_WORDS]
        likeness = corpus.postings.shares(reader.db, {term: corpus.weight(term) for term in telling})
    else:
        likeness = corpus.meanings @ corpus.meanings[own[0]]
    near = np.flatnonzero(likeness >= (_SHARED if corpus.meanings is None else _ALIKE))
    near = near[
        (corpus.editions[near] == corpus.editions[own[0]]) & ~corpus.asides[near] & corpus.in_force(reader)[near]
    ]
    numbers = list(dict.fromkeys(corpus.entries[near[np.argsort(-likeness[near], kind="stable")]].tolist()))
    found = reader.numbered(numbers[: limit + 1])
    return [other for other in found if other.id != ruling.id and not other.document.event][:limit]
