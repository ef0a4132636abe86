"""Search quality and time beside stock Datasette search, Whoosh and tantivy, on any library and query file."""

import statistics
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from benchmarks import servers
from benchmarks.engines import ours, stock_datasette, take_turns, tantivy_bm25, whoosh_bm25f
from benchmarks.labelled import Case, Found, ask, quality, read_cases
from benchmarks.measure import Figure, ratio
from kb.search.ranking import model_for
from kb.store.file import connect
from kb.store.queries import reading

_LEAST_TIMED = 1000  # entries
_BY_MEANING = {"Words alone": False, "With the model": True}


def searching(library: Path, db: Path, queries: Path, scratch: Path) -> Iterator[Figure]:
    with closing(connect(db)) as connection, reading(connection) as reader:
        rulings = [ruling for ruling in reader.everything() if ruling.document.latest]
        asked = read_cases(queries, reader)
        engines = {
            "Stock Datasette": stock_datasette(reader),
            "Whoosh BM25F": whoosh_bm25f(rulings, scratch / "whoosh"),
            "tantivy": tantivy_bm25(rulings),
        }
        for name, by_meaning in _BY_MEANING.items():
            if model_for(reader) or not by_meaning:
                engines[name] = ours(reader, by_meaning)
        runs = take_turns(engines, [(case.query, case.game) for case in asked])
        print("| Engine | First | Top 3 | Top 10 | Best match | Best match right | Denied | Admitted | Median ms |")
        medians = {}
        for name, run in runs.items():
            if name in _BY_MEANING:
                # Ours is timed on the same work as the others, and judged on what a page shows at that edition.
                run = [(ask(reader, case, _BY_MEANING[name]), time) for case, (_, time) in zip(asked, run, strict=True)]
            medians[name] = report(name, asked, run)
    name = list(medians)[-1]
    most = 1.5 if _BY_MEANING[name] else 1
    # In a library of a few hundred entries Whoosh has next to nothing to do, while embedding a query costs the same.
    if len(rulings) >= _LEAST_TIMED:
        yield ratio(f"query time, {name.lower()}, against Whoosh", medians[name], medians["Whoosh BM25F"], most)
    yield Figure("server memory in MB", _server_memory(library, db, asked), 400, "resident, after every query")


def report(name: str, asked: Sequence[Case], run: Sequence[tuple[Found, float]]) -> float:
    results = [(case, found) for case, (found, _) in zip(asked, run, strict=True)]
    median = statistics.median(time for _, time in run)
    print(f"| {name} | {' | '.join(quality(results).cells())} | {median * 1000:.1f} |")
    return median


def _server_memory(library: Path, db: Path, asked: Sequence[Case]) -> float:
    with servers.ours(library, db) as server:
        servers.load(server, [servers.address("/search", q=case.query, game=case.game) for case in asked], clients=1)
        return server.memory()
