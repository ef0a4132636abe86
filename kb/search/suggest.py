"""Subjects and questions for a query that is still being typed, and rulings like one that is being read."""

import numpy as np

from kb.model import Game, Subject
from kb.search.answer import Request, answer, scope
from kb.search.corpus import corpus_of
from kb.search.query import LONGEST
from kb.search.ranking import rank
from kb.store.reader import Reader, Ruling
from kb.text import words

_ALIKE = 0.55  # the cosine below which two rulings only share a game
_TELLING_WORDS, _SHARED = 8, 0.35  # without vectors: its rarest words, and how much of them another must hold


def matching_subjects(games: list[Game], typed: str, limit: int) -> list[tuple[Subject, str]]:
    """Subjects with a name in which these words begin, each with that name. Main names and whole starts come first."""
    wanted = " " + " ".join(words(typed[:LONGEST]))
    found = []
    for subject in (subject for game in games for subject in game.subjects if wanted.strip()):
        places = ((f" {' '.join(words(name))}".find(wanted), name) for name in subject.names)
        if matches := [(at > 0, name != subject.name, len(name), name) for at, name in places if at >= 0]:
            found.append((min(matches), subject))
    return [(subject, match[3]) for match, subject in sorted(found, key=lambda pair: pair[0])[:limit]]


def suggest(reader: Reader, request: Request) -> tuple[list[tuple[Subject, str]], list[Ruling]]:
    game, _ = scope(reader, request.game, request.edition)
    games = [game] if game else list(reader.catalogue.games.values())
    typed, last = request.query[:LONGEST], "".join(words(request.query[:LONGEST])[-1:])
    known = (word for g in games for word in corpus_of(reader, g.id).by_frequency if word.startswith(last))
    if last and typed[-1].isalpha() and not any(last in corpus_of(reader, g.id).words for g in games):
        typed = typed[: -len(last)] + next(known, last)
    asked = answer(reader, Request(typed, request.game, request.edition, "question", 5), by_meaning=False)
    return matching_subjects(games, request.query, 4), [hit.ruling for hit in asked.hits if asked.confidence != "none"]


def related(reader: Reader, ruling: Ruling, limit: int) -> list[Ruling]:
    """The nearest rulings of the same edition: by meaning if the database has vectors, else by its rarest words."""
    corpus = corpus_of(reader, ruling.document.game)
    own = np.flatnonzero(corpus.entries == ruling.number)
    if not len(own) or ruling.entry.kind in ("index", "term", "note"):
        return []
    allowed = (corpus.editions == corpus.editions[own[0]]) & (corpus.entries != ruling.number) & ~corpus.asides
    allowed &= corpus.in_force(reader)
    if corpus.meanings is None:
        rarest = sorted(dict.fromkeys(words(ruling.entry.text)), key=lambda word: corpus.words.get(word, 0))
        shared = [word for word in rarest if corpus.words.get(word, 0) > 2][:_TELLING_WORDS]
        ranking = rank(reader, corpus, " ".join(shared), allowed, None)
        numbers = [ranked.entry for ranked in ranking.ranked if ranked.share >= _SHARED]
    else:
        cosines = np.where(allowed, corpus.meanings @ corpus.meanings[own[0]], 0)
        near = np.flatnonzero(cosines >= _ALIKE)
        numbers = list(dict.fromkeys(corpus.entries[near[np.argsort(-cosines[near])]].tolist()))
    return [other for other in reader.numbered(numbers[: limit + 1]) if other.id != ruling.id][:limit]
