"""Answer a request: choose the games and edition, rank, and fetch the rulings with their errata."""

import json
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from kb.model import Game
from kb.rulings.annotated import InContext, in_context
from kb.rulings.precedence import holding_instead, with_holding_first
from kb.search.confidence import Confidence, confidence, has_match, missing_words
from kb.search.corpus import corpus_of
from kb.search.legality import LegalityGroup, answer_from_lists, filters_in, limited_cards
from kb.search.query import check_length
from kb.search.ranking import Ranked, Ranking, model_for, nearest_rules, rank
from kb.store.queries import Reader
from kb.store.ruling import Ruling

MOST_RESULTS = 100


@dataclass(frozen=True)
class SearchRequest:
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
    missing: list[str] = field(default_factory=list)  # the query's telling words that are not in the first hit
    repeats: dict[int, list[Ruling]] = field(default_factory=dict)  # by a hit's number: its duplicates
    from_lists: list[LegalityGroup] = field(default_factory=list)  # ban lists, if the query asks what is banned

    @property
    def absent_rule(self) -> str | None:
        """The rule number that was asked for, if no book has it."""
        if not self.hits:
            return None
        ranking = self.rankings[self.hits[0].ruling.document.game]
        return ranking.absent_rule or None

    def as_json(self) -> dict[str, object]:
        results = []
        for hit in self.hits:
            repeats = [other.id for other in self.repeats.get(hit.ruling.number, ())]
            results.append({**hit.as_json(), "repeats": repeats})
        return {
            "confidence": self.confidence,
            "results": results,
            "missing": self.missing,
            "searched_for": self.repaired,
            "no_such_rule": self.absent_rule,
            "facets": self.facets,
            "legality": [group.as_json() for group in self.from_lists],
        }


def scope(reader: Reader, game: str | None, edition: str | None) -> tuple[Game | None, str | None]:
    """The game and edition being played. A library of one game needs no choosing."""
    games = reader.catalogue.games
    if reader.event and game in (None, reader.event.game):
        game, edition = reader.event.game, edition or reader.event.edition
    if game and game != "all":
        chosen = reader.catalogue.game(game)
    elif len(games) == 1:
        (chosen,) = games.values()
    else:
        return None, None
    return chosen, chosen.edition_asked_for(edition).name if edition and edition != "all" else None


def answer(reader: Reader, request: SearchRequest, by_meaning: bool = True) -> Answer:
    check_length(request.query)
    game, edition = scope(reader, request.game, request.edition)
    games = [game] if game else list(reader.catalogue.games.values())
    found = _ranked_answer(reader, request, games, game, edition, by_meaning)
    for query in filter(None, (request.query, found.repaired)):
        if groups := [group for searched in games for group in answer_from_lists(reader, searched, query)]:
            # The ban lists answer the query, so no ruling is shown as the best match.
            level = "likely" if found.confidence == "answer" else found.confidence
            return replace(found, from_lists=groups, confidence=level)
    return found


def _ranked_answer(
    reader: Reader, request: SearchRequest, games: list[Game], game: Game | None, edition: str | None, by_meaning: bool
) -> Answer:
    # Scores with and without vectors can't be compared.
    by_meaning = by_meaning and all(reader.catalogue.has_vectors(g.id) for g in games)
    rankings = {g.id: rank_game(reader, g, edition, request, by_meaning) for g in games}
    of_kind = {
        name: [r for r in ranking.ranked if request.kind in (None, r.kind)] for name, ranking in rankings.items()
    }
    levels = {name: confidence(rankings[name], next(iter(ranked), None)) for name, ranked in of_kind.items()}
    # Beside a game that has an answer, another game's near misses are noise.
    shown = [name for name in of_kind if levels[name] != "none"] or list(of_kind)
    limit = max(1, min(request.limit, MOST_RESULTS))
    chosen = _grouped({name: of_kind[name] for name in shown}, limit)
    facets = {
        "game": {name: len(of_kind[name]) for name in shown if of_kind[name]},
        "kind": dict(Counter(ranked.kind for name in shown for ranked in rankings[name].ranked).most_common()),
    }
    paragraphs = {ranked.entry: ranked.paragraph for ranked in chosen}
    matched = in_context(reader, reader.numbered(paragraphs), edition, paragraphs)
    if not matched:
        return Answer("none", [], game, edition, None, rankings, facets)
    ordered = with_holding_first(reader, matched)[:limit]
    is_reordered = ordered != [hit.ruling for hit in matched]
    hits = in_context(reader, ordered, edition, paragraphs) if is_reordered else matched
    first = hits[0].ruling
    ranking = rankings[first.document.game]
    level = levels[first.document.game]
    # With no game chosen there is no best match: the ruling may be for another game than the one on the table.
    if level == "answer" and not (game and _stands_as_written(reader, matched[0], of_kind[game.id])):
        level = "likely"
    return Answer(
        confidence=level,
        hits=hits,
        game=game,
        edition=edition,
        repaired=ranking.query.repaired,
        rankings=rankings,
        facets=facets,
        missing=list(dict.fromkeys(need.typed for need in missing_words(ranking.corpus, ranking.query, first.number))),
        repeats={hit.ruling.number: repeats(reader, hit.ruling) for hit in hits},
    )


def _stands_as_written(reader: Reader, best: InContext, ranked: list[Ranked]) -> bool:
    """Whether nothing replaces or amends the first result at this table.

    If something does, it may not address the same point, so neither text is shown as the best match.
    """
    if holding_instead(reader, best) or reader.is_for_elsewhere(best.ruling):
        return False
    # An erratum that matches nearly as well is likely to have changed this very answer.
    errata = {erratum.number for erratum in best.errata if best.ruling.entry.kind == "question"}
    return not any(second.entry in errata for second in ranked[1:2])


def repeats(reader: Reader, ruling: Ruling) -> list[Ruling]:
    """The other entries of the ruling's document that have the same words, under other subjects."""
    same = corpus_of(reader, ruling.document.game).repeats.get(ruling.number, ())
    return reader.numbered(number for number in same if number != ruling.number)


def rank_game(reader: Reader, game: Game, edition: str | None, request: SearchRequest, by_meaning: bool) -> Ranking:
    """Rank the game's entries that are in force, of this edition or an earlier one."""
    corpus, model = corpus_of(reader, game.id), model_for(reader) if by_meaning else None
    played = game.position(edition) if edition else None
    allowed = corpus.in_force(reader) & (corpus.editions <= (len(game.editions) if played is None else played))
    statuses, rest = filters_in(request.query) if game.legality else (frozenset(), "")
    if statuses:
        under = "SELECT entry FROM links WHERE relation = 'under' AND subject IN (SELECT value FROM json_each(?))"
        entries = reader.in_order(under, json.dumps(limited_cards(reader, game, statuses)))
        request, allowed = replace(request, query=rest), allowed & np.isin(corpus.entries, entries)
    ranking = rank(reader, corpus, request.query, allowed, model, played)
    nearest = nearest_rules(ranking, request.query, allowed)
    # Prefer a match in the text: "2.5" may be a distance, and not the number of a missing rule.
    if nearest and not has_match(ranking):
        ranking = nearest
    if request.kind and all(ranked.kind != request.kind for ranked in ranking.ranked):
        return rank(reader, corpus, request.query, allowed & (corpus.kinds == request.kind), model, played)
    return ranking


def _grouped(by_game: dict[str, list[Ranked]], limit: int) -> list[Ranked]:
    """The best results of all the games, grouped by game, with the best game first."""
    results = [(name, result) for name, ranked in by_game.items() for result in ranked]
    best = sorted(results, key=lambda pair: -pair[1].score)[:limit]
    order = list(dict.fromkeys(name for name, _ in best))
    return [ranked for _, ranked in sorted(best, key=lambda pair: order.index(pair[0]))]
