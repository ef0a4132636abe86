"""Pages a second beside stock Datasette's, and a minute of many clients."""

import os
import random
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from benchmarks import servers
from benchmarks.generate import generated_library, generated_queries
from benchmarks.measure import Figure
from benchmarks.servers import Server, address
from kb.store.file import connect

_ENTRIES, _ROUNDS, _CLIENTS = 1000, 5, 4
_CROWD, _SPELLS, _SPELL = 50, 6, 10  # clients, for six spells of ten seconds


def pages(scratch: Path) -> Iterator[Figure]:
    library, db = scratch / "pages", scratch / "pages.db"
    queries = generated_queries(generated_library(library, _ENTRIES), 1000)
    searches = [address("/search", q=query, game="game") for query in queries]
    stock_searches = [address("/kb/entries", _search=query) for query in queries]
    for label, model, least in (("without the model", "off", 2), ("with the model", os.environ.get("KB_MODEL", ""), 1)):
        with servers.ours(library, db, KB_MODEL=model) as ours, servers.stock(db, scratch / "stock") as stock:
            yield _against(f"search pages a second, {label}", ours, searches, stock, stock_searches, least)
            rulings = [f"/r/{ruling}" for ruling in _column(db, "id", "entries")]
            rows = [f"/kb/entries/{number}" for number in _column(db, "number", "entries")]
            first = _against("", ours, rulings, stock, rows, 0)
            again = _against(f"ruling pages a second, {label}", ours, rulings, stock, rows, 4)
            yield replace(again, detail=f"{again.detail}; at a page's first view {first.value:.2f}, {first.detail}")


def crowd(scratch: Path) -> Iterator[Figure]:
    library, db = scratch / "crowd", scratch / "crowd-db" / "kb.db"
    queries = generated_queries(generated_library(library, _ENTRIES), 20_000)
    with servers.ours(library, db) as server:
        paths = [address("/search", q=query, game="game") for query in queries]
        paths += [f"/r/{ruling}" for ruling in _column(db, "id", "entries")] * 15
        paths += [f"/s/{subject}" for subject in _column(db, "id", "subjects")] * 15
        paths += ["/", "/g/game", "/d/game/faq-0", "/kb/entries", "/health"] * 50
        random.Random(0).shuffle(paths)
        endless, loads, memory = cycle(paths), [], []
        for _ in range(_SPELLS):
            loads.append(servers.load(server, endless, _CROWD, _SPELL))
            memory.append(server.memory())
    requests, errors = sum(load.requests for load in loads), [error for load in loads for error in load.errors]
    yield Figure(
        "errors with 50 clients for a minute", len(errors), 0, "; ".join([f"{requests:,} requests", *errors[:3]])
    )
    sizes = ", ".join(f"{size:.0f}" for size in memory)
    yield Figure("memory at the end against after 20 seconds", memory[-1] / memory[1], 1.05, f"{sizes} MB")


def _column(db: Path, column: str, table: str) -> list[object]:
    with closing(connect(db)) as connection:
        return [row[0] for row in connection.execute(f"SELECT {column} FROM {table}")]


def _against(name: str, ours: Server, own: Sequence[str], stock: Server, theirs: Sequence[str], least: float) -> Figure:
    """Each address is asked for once. The two servers take turns, and the median turn counts."""

    def rate(server: Server, paths: Sequence[str]) -> float:
        done = servers.load(server, paths, _CLIENTS)
        return 0 if done.errors and server is ours else done.requests / done.seconds

    rate(ours, own[:20]), rate(stock, theirs[:20])
    turns = [(rate(ours, own[20 + at :: _ROUNDS]), rate(stock, theirs[20 + at :: _ROUNDS])) for at in range(_ROUNDS)]
    one, other = sorted(turns, key=lambda pair: pair[0] / pair[1])[_ROUNDS // 2]
    return Figure(name, one / other, least, f"{one:.0f} against stock Datasette's {other:.0f}", is_floor=True)
