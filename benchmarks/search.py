"""Search quality and time beside stock Datasette search, Whoosh and tantivy, on any library and query file."""

import json
import statistics
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from benchmarks import servers
from benchmarks.engines import Found, ours, stock_datasette, take_turns, tantivy_bm25, whoosh_bm25f
from benchmarks.measure import Figure, ratio
from kb.search.ranking import model_for
from kb.store.file import connect
from kb.store.queries import reading
from kb.store.ruling import Ruling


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
            "tantivy": tantivy_bm25(rulings),
        }
        engines |= {"Words alone": ours(reader, False)} | (
            {"With the model": ours(reader, True)} if model_for(reader) else {}
        )
        print("| Engine | Queries | First | Top 3 | Top 10 | Cards | Cards right | Denied | Admitted | Median ms |")
        runs = take_turns(engines, [(case.query, case.game) for case in asked])
        medians = {name: report(name, asked, run) for name, run in runs.items()}
    name = list(medians)[-1]
    yield ratio(f"query time, {name.lower()}, against Whoosh", medians[name], medians["Whoosh BM25F"], 1)
    yield Figure("server memory in MB", _server_memory(library, db, asked), 400, "resident, after every query")


def report(name: str, asked: Sequence[Case], run: Sequence[tuple[Found, float]]) -> float:
    results, times = [(case, found) for case, (found, _) in zip(asked, run, strict=True)], [time for _, time in run]
    for label, part in (("all", slice(None)), ("odd lines", slice(0, None, 2)), ("even lines", slice(1, None, 2))):
        if results[part] and (label == "all" or results[0][1][1]):
            cells = [name, label, *_quality(results[part]), f"{statistics.median(times[part]) * 1000:.1f}"]
            print(f"| {' | '.join(cells)} |")
    return statistics.median(times)


def _server_memory(library: Path, db: Path, asked: Sequence[Case]) -> float:
    with servers.ours(library, db) as server:
        servers.load(server, [servers.address("/search", q=case.query, game=case.game) for case in asked], clients=1)
        return server.memory()
