"""Our search and its peers, each from a typed query to the numbers of its ten best entries."""

import re
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from pathlib import Path

import tantivy
from datasette.utils import escape_fts

from benchmarks.labelled import Found
from kb.search.answer import SearchRequest, rank_game
from kb.search.confidence import confidence
from kb.store.queries import Reader
from kb.store.ruling import Ruling

Engine = Callable[[str, str], Found]


def ours(reader: Reader, with_model: bool) -> Engine:
    def search(query: str, game: str) -> Found:
        ranking = rank_game(reader, reader.catalogue.game(game), None, SearchRequest(query), with_model)
        first = next(iter(ranking.ranked), None)
        return Found([ranked.entry for ranked in ranking.ranked[:10]], confidence(ranking, first))

    return search


def stock_datasette(reader: Reader) -> Engine:
    """The query that its table page runs for `?_search=`, best first."""
    sql = """
        SELECT number FROM entries_fts JOIN entries ON number = entries_fts.rowid
        WHERE entries_fts MATCH ? AND game = ? ORDER BY rank LIMIT 10"""
    return lambda query, game: Found([row[0] for row in reader.db.execute(sql, [escape_fts(query), game])], None)


def whoosh_bm25f(rulings: Sequence[Ruling], folder: Path) -> Engine:
    """Any word, stemmed, over subject and text, with its searcher kept open."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from whoosh import analysis, fields, index, qparser
        from whoosh.query import Term

    stemmed = analysis.StemmingAnalyzer()
    schema = fields.Schema(
        number=fields.STORED, game=fields.ID, subject=fields.TEXT(stemmed), text=fields.TEXT(stemmed)
    )
    folder.mkdir()
    built = index.create_in(folder, schema)
    with built.writer(limitmb=1024) as writer:
        for r in rulings:
            writer.add_document(
                number=r.number, game=r.document.game, subject=r.subject.name if r.subject else "", text=r.entry.text
            )
    searcher = built.searcher()
    parser = qparser.MultifieldParser(["subject", "text"], schema, group=qparser.OrGroup)
    games = {game: set(searcher.docs_for_query(Term("game", game))) for game in {r.document.game for r in rulings}}

    def search(query: str, game: str) -> Found:
        hits = searcher.search(
            parser.parse(re.sub(r"\W+", " ", query.lower())), limit=10, filter=games[game] if len(games) > 1 else None
        )
        return Found([hit["number"] for hit in hits], None)

    return search


def tantivy_bm25(rulings: Sequence[Ruling]) -> Engine:
    """The same as Whoosh's, in the fastest library that Python has."""
    schema = tantivy.SchemaBuilder()
    schema.add_integer_field("number", stored=True)
    schema.add_text_field("game", tokenizer_name="raw")
    for field in ("subject", "text"):
        schema.add_text_field(field, tokenizer_name="en_stem")
    index = tantivy.Index(schema.build())
    writer = index.writer()
    for r in rulings:
        subject = r.subject.name if r.subject else ""
        writer.add_document(tantivy.Document(number=r.number, game=r.document.game, subject=subject, text=r.entry.text))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher, is_one_game = index.searcher(), len({r.document.game for r in rulings}) == 1

    def search(query: str, game: str) -> Found:
        words = re.sub(r"\W+", " ", query.lower())
        parsed = index.parse_query(words if is_one_game else f'+game:"{game}" +({words})', ["subject", "text"])
        hits = searcher.search(parsed, 10, count=False).hits
        return Found([searcher.doc(at)["number"][0] for _, at in hits], None)

    return search


def take_turns(engines: Mapping[str, Engine], asked: Sequence[tuple[str, str]]) -> dict[str, list[tuple[Found, float]]]:
    """What each engine found for each query and game, and in how long. Turns let a busy spell slow them all."""
    runs: dict[str, list[tuple[Found, float]]] = {name: [] for name in engines}
    for engine, game in product(engines.values(), {game for _, game in asked}):
        engine("warm up", game)
    for first, (name, engine) in product(range(0, len(asked), 20), engines.items()):
        for query, game in asked[first : first + 20]:
            start = time.perf_counter()
            runs[name].append((engine(query, game), time.perf_counter() - start))
    return runs
