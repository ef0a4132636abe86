"""Answer a request: choose the games and edition, rank, and fetch the rulings with their errata."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from kb.errors import KbError
from kb.model import Game
from kb.search.corpus import corpus_of
from kb.search.ranking import Confidence, Ranked, Ranking, model_for, rank
from kb.store.reader import Reader, Ruling

MOST_RESULTS = 100


@dataclass(frozen=True)
class Request:
    query: str
    game: str | None = None
    edition: str | None = None
    kind: str | None = None
    limit: int = 10


@dataclass(frozen=True)
class Hit:
    ruling: Ruling
    paragraph: int
    errata: list[Ruling]
    standing: str | None

    def as_json(self) -> dict[str, object]:
        standing = {"standing": self.standing} if self.standing else {}
        return {**self.ruling.as_json(), **standing, "errata": [erratum.id for erratum in self.errata]}


@dataclass(frozen=True)
class Answer:
    confidence: Confidence
    hits: list[Hit]
    game: Game | None = None
    edition: str | None = None
    repaired: str | None = None
    rankings: dict[str, Ranking] = field(default_factory=dict)  # by game
    facets: dict[str, dict[str, int]] = field(default_factory=dict)

    def as_json(self) -> dict[str, object]:
        results = [hit.as_json() for hit in self.hits]
        return {"confidence": self.confidence, "results": results, "searched_for": self.repaired, "facets": self.facets}


def scope(reader: Reader, game: str | None, edition: str | None) -> tuple[Game | None, str | None]:
    """The game and edition being played. A library of one game needs no choosing."""
    games = reader.catalogue.games
    if game and game != "all" and game not in games:
        raise KbError(f"There is no game {game!r} here. The games are: {', '.join(games) or 'none yet'}.")
    chosen = next(iter(games.values())) if len(games) == 1 else games.get(game or "")
    if not chosen or not edition or edition == "all":
        return chosen, None
    if edition not in (names := [known.name for known in chosen.editions]):
        raise KbError(f"{chosen.name} has no edition {edition!r} here. Its editions are: {', '.join(names)}.")
    return chosen, edition


def answer(reader: Reader, request: Request, by_meaning: bool = True) -> Answer:
    game, edition = scope(reader, request.game, request.edition)
    games = [game] if game else list(reader.catalogue.games.values())
    rankings = {g.id: _rank(reader, g, edition, request, by_meaning) for g in games}
    kept = {name: [r for r in ranking.ranked if request.kind in (None, r.kind)] for name, ranking in rankings.items()}
    judged = {name: rankings[name].confidence(next(iter(ranked), None)) for name, ranked in kept.items()}
    # Beside a game that has an answer, another game's near misses are noise.
    shown = [name for name in kept if judged[name] != "none"] or list(kept)
    chosen = _grouped({name: kept[name] for name in shown}, max(1, min(request.limit, MOST_RESULTS)))
    # With no game chosen, the surest ruling may be for another game than the one on the table.
    confidence = judged[game.id] if game else "likely" if any(c != "none" for c in judged.values()) else "none"
    facets = {
        "game": {name: len(kept[name]) for name in shown if kept[name]},
        "kind": dict(Counter(ranked.kind for name in shown for ranked in rankings[name].ranked).most_common()),
    }
    hits = _hits(reader, chosen, edition)
    first = rankings[hits[0].ruling.document.game] if hits else None
    return Answer(confidence, hits, game, edition, first.query.repaired if first else None, rankings, facets)


def _rank(reader: Reader, game: Game, edition: str | None, request: Request, by_meaning: bool) -> Ranking:
    corpus, model = corpus_of(reader, game.id), model_for(reader) if by_meaning else None
    order = [known.name for known in game.editions]
    allowed = corpus.editions <= order.index(edition) if edition else np.ones(len(corpus.entries), dtype=bool)
    ranking = rank(reader, corpus, request.query, allowed, model)
    if request.kind and all(ranked.kind != request.kind for ranked in ranking.ranked):
        return rank(reader, corpus, request.query, allowed & (corpus.kinds == request.kind), model)
    return ranking


def _grouped(by_game: dict[str, list[Ranked]], limit: int) -> list[Ranked]:
    """The best of all the games, with each game's together and the best game first."""
    best = sorted(((name, r) for name, ranked in by_game.items() for r in ranked), key=lambda pair: -pair[1].score)[:limit]
    order = list(dict.fromkeys(name for name, _ in best))
    return [ranked for _, ranked in sorted(best, key=lambda pair: order.index(pair[0]))]


def _hits(reader: Reader, chosen: list[Ranked], edition: str | None) -> list[Hit]:
    rulings = reader.numbered(ranked.entry for ranked in chosen)
    errata = reader.errata_for(rulings)
    return [
        Hit(ruling, ranked.paragraph, errata[ruling.id], edition and ("in-force" if ruling.entry.edition == edition else "unconfirmed"))
        for ruling, ranked in zip(rulings, chosen, strict=True)
    ]
