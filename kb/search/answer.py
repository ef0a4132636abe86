"""Answer a request: choose the games and edition, rank, and fetch the rulings with their errata."""

from collections import Counter
from dataclasses import dataclass, field

from kb.context import InContext, in_context
from kb.model import Game
from kb.search.corpus import corpus_of
from kb.search.ranking import Confidence, Ranked, Ranking, model_for, rank
from kb.store.reader import Reader

MOST_RESULTS = 100


@dataclass(frozen=True)
class Request:
    query: str
    game: str | None = None
    edition: str | None = None
    kind: str | None = None
    limit: int = 10


@dataclass(frozen=True)
class Answer:
    confidence: Confidence
    hits: list[InContext]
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
    chosen = (
        reader.catalogue.game(game)
        if game and game != "all"
        else next(iter(games.values()))
        if len(games) == 1
        else None
    )
    return chosen, chosen.edition(edition).name if chosen and edition and edition != "all" else None


def answer(reader: Reader, request: Request, by_meaning: bool = True) -> Answer:
    game, edition = scope(reader, request.game, request.edition)
    games = [game] if game else list(reader.catalogue.games.values())
    rankings = {g.id: _rank(reader, g, edition, request, by_meaning) for g in games}
    kept = {name: [r for r in ranking.ranked if request.kind in (None, r.kind)] for name, ranking in rankings.items()}
    judged = {name: rankings[name].confidence(next(iter(ranked), None)) for name, ranked in kept.items()}
    # Beside a game that has an answer, another game's near misses are noise.
    shown = [name for name in kept if judged[name] != "none"] or list(kept)
    limit = max(1, min(request.limit, MOST_RESULTS))
    chosen = _grouped({name: kept[name] for name in shown}, limit)
    # With no game chosen, the surest ruling may be for another game than the one on the table.
    confidence = judged[game.id] if game else "likely" if any(c != "none" for c in judged.values()) else "none"
    facets = {
        "game": {name: len(kept[name]) for name in shown if kept[name]},
        "kind": dict(Counter(ranked.kind for name in shown for ranked in rankings[name].ranked).most_common()),
    }
    paragraphs = {ranked.entry: ranked.paragraph for ranked in chosen}
    hits = in_context(reader, reader.numbered(paragraphs), edition, paragraphs)
    if edition and any(hit.standing.value == "changed" for hit in hits):
        promoted = _new_text_first(reader, hits, edition)[:limit]
        # It was the old text that matched so well, and the new may not speak to the same point.
        confidence = "likely" if confidence == "answer" and promoted[0].ruling.id != hits[0].ruling.id else confidence
        hits = promoted
    first = rankings[hits[0].ruling.document.game] if hits else None
    return Answer(confidence, hits, game, edition, first.query.repaired if first else None, rankings, facets)


def _rank(reader: Reader, game: Game, edition: str | None, request: Request, by_meaning: bool) -> Ranking:
    corpus, model = corpus_of(reader, game.id), model_for(reader) if by_meaning else None
    played = game.position(edition) if edition else None
    allowed = corpus.in_force(reader) & (corpus.editions <= (len(game.editions) if played is None else played))
    ranking = rank(reader, corpus, request.query, allowed, model, played)
    if request.kind and all(ranked.kind != request.kind for ranked in ranking.ranked):
        return rank(reader, corpus, request.query, allowed & (corpus.kinds == request.kind), model, played)
    return ranking


def _grouped(by_game: dict[str, list[Ranked]], limit: int) -> list[Ranked]:
    """The best of all the games, with each game's together and the best game first."""
    best = sorted(((name, r) for name, ranked in by_game.items() for r in ranked), key=lambda pair: -pair[1].score)[
        :limit
    ]
    order = list(dict.fromkeys(name for name, _ in best))
    return [ranked for _, ranked in sorted(best, key=lambda pair: order.index(pair[0]))]


def _new_text_first(reader: Reader, hits: list[InContext], edition: str) -> list[InContext]:
    """Where the played edition changed a rule, the new text takes the old one's rank, and the old follows it."""
    ordered = {ruling.id: ruling for hit in hits for ruling in (*hit.standing.newer, hit.ruling)}
    return in_context(reader, list(ordered.values()), edition, {hit.ruling.number: hit.paragraph for hit in hits})
