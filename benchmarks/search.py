"""Search quality and time beside stock Datasette search and Whoosh BM25F, on any library and query file."""

import json
import re
import statistics
import subprocess
import sys
import time
import urllib.parse
import urllib.request
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import psutil
from datasette.utils import escape_fts

from benchmarks.measure import Figure, ratio
from kb.search.corpus import corpus_of
from kb.search.ranking import model_for, rank
from kb.store.file import connect
from kb.store.reader import Reader, Ruling, reading

Found = tuple[list[int], str | None]  # entry numbers, best first, and the confidence if the engine has one
Engine = Callable[[str, str], Found]


@dataclass(frozen=True)
class Case:
    query: str
    game: str
    answers: frozenset[int]


def cases(path: Path, rulings: Sequence[Ruling]) -> list[Case]:
    """Each line has `query`, `game` and `relevant`: a list of `doc` and `line`, empty if nothing answers it."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]

    def at(doc: str, line: int) -> Iterator[int]:
        return (r.number for r in rulings if r.document.file_name == doc and r.entry.line <= line <= r.entry.end_line)

    return [
        Case(row["query"], row["game"], frozenset(n for p in row["relevant"] for n in at(p["doc"], p["line"])))
        for row in rows
    ]


def ours(reader: Reader, with_model: bool) -> Engine:
    def search(query: str, game: str) -> Found:
        corpus = corpus_of(reader, game)
        ranking = rank(reader, corpus, query, corpus.in_force(reader), model_for(reader) if with_model else None)
        return [ranked.entry for ranked in ranking.ranked[:10]], ranking.confidence(next(iter(ranking.ranked), None))

    return search


def stock_datasette(reader: Reader) -> Engine:
    """The query that its table page runs for `?_search=`, best first."""
    sql = """
        SELECT number FROM entries_fts JOIN entries ON number = entries_fts.rowid
        WHERE entries_fts MATCH ? AND game = ? ORDER BY rank LIMIT 10"""
    return lambda query, game: ([row[0] for row in reader.db.execute(sql, [escape_fts(query), game])], None)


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
    with built.writer() as writer:
        for r in rulings:
            writer.add_document(
                number=r.number, game=r.document.game, subject=r.subject.name if r.subject else "", text=r.entry.text
            )
    searcher = built.searcher()
    parser = qparser.MultifieldParser(["subject", "text"], schema, group=qparser.OrGroup)
    games = {game: set(searcher.docs_for_query(Term("game", game))) for game in {r.document.game for r in rulings}}

    def search(query: str, game: str) -> Found:
        hits = searcher.search(parser.parse(re.sub(r"\W+", " ", query.lower())), limit=10, filter=games[game])
        return [hit["number"] for hit in hits], None

    return search


def _share(passed: Sequence[bool]) -> str:
    return f"{sum(passed) / len(passed):.3f}" if passed else "-"


def _quality(results: Sequence[tuple[Case, Found]]) -> list[str]:
    real = [(case.answers, found, confidence) for case, (found, confidence) in results if case.answers]
    cells = [_share([not answers.isdisjoint(found[:top]) for answers, found, _ in real]) for top in (1, 3, 10)]
    if results[0][1][1] is None:
        return [*cells, "-", "-", "-", "-"]
    return [
        *cells,
        _share([confidence == "answer" for _, _, confidence in real]),
        _share([found[0] in case.answers for case, (found, confidence) in results if confidence == "answer"]),
        _share([confidence == "none" for _, _, confidence in real]),
        _share([confidence == "none" for case, (_, confidence) in results if not case.answers]),
    ]


def searching(library: Path, db: Path, queries: Path, scratch: Path) -> Iterator[Figure]:
    with closing(connect(db)) as connection, reading(connection) as reader:
        rulings = [ruling for ruling in reader.everything() if ruling.document.latest]
        asked = cases(queries, rulings)
        engines = {
            "Stock Datasette": stock_datasette(reader),
            "Whoosh BM25F": whoosh_bm25f(rulings, scratch / "whoosh"),
        }
        engines |= {"Words alone": ours(reader, False)} | (
            {"With the model": ours(reader, True)} if model_for(reader) else {}
        )
        print("| Engine | Queries | First | Top 3 | Top 10 | Cards | Cards right | Denied | Admitted | Median ms |")
        medians = {name: _report(name, *run) for name, run in _run(engines, asked).items()}
    name = list(medians)[-1]
    yield ratio(f"query time, {name.lower()}, against Whoosh", medians[name], medians["Whoosh BM25F"], 1)
    yield Figure("server memory in MB", _server_memory(library, db, asked), 400, "resident, after every query")


def _run(engines: dict[str, Engine], asked: Sequence[Case]) -> dict[str, tuple[list[tuple[Case, Found]], list[float]]]:
    """The engines take turns, twenty queries at a time, so that a busy spell slows them all."""
    runs: dict[str, tuple[list[tuple[Case, Found]], list[float]]] = {name: ([], []) for name in engines}
    for engine, game in product(engines.values(), {case.game for case in asked}):
        engine("warm up", game)
    for first, (name, engine) in product(range(0, len(asked), 20), engines.items()):
        for case in asked[first : first + 20]:
            start = time.perf_counter()
            runs[name][0].append((case, engine(case.query, case.game)))
            runs[name][1].append(time.perf_counter() - start)
    return runs


def _report(name: str, results: Sequence[tuple[Case, Found]], times: Sequence[float]) -> float:
    for label, part in (("all", slice(None)), ("odd lines", slice(0, None, 2)), ("even lines", slice(1, None, 2))):
        if results[part] and (label == "all" or results[0][1][1]):
            cells = [name, label, *_quality(results[part]), f"{statistics.median(times[part]) * 1000:.1f}"]
            print(f"| {' | '.join(cells)} |")
    return statistics.median(times)


def _server_memory(library: Path, db: Path, asked: Sequence[Case]) -> float:
    command = [
        str(Path(sys.executable).with_name("kb")),
        "serve",
        "--sources",
        str(library),
        "--db",
        str(db),
        "--port",
        "0",
    ]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stderr or () if (found := re.search(r"http://\S+/", line)))
            for case in asked:
                direct.open(f"{address}search?{urllib.parse.urlencode({'q': case.query, 'game': case.game})}").read()
            return float(psutil.Process(server.pid).memory_info().rss) / 1e6
        finally:
            server.terminate()
