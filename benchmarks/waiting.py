"""How long people wait: for a new site, after Publish, and while others ask for the heaviest pages."""

import os
import random
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import count, cycle, takewhile
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks import servers
from benchmarks.generate import generated_faq
from benchmarks.measure import Figure, ratio, side_by_side, trial
from benchmarks.servers import Server, address
from kb.pipeline.watch import Watcher
from kb.store.file import connect

_RUNS, _ROUNDS, _ASKS = 3, 4, 75
_BETWEEN_ASKS = 0.02  # seconds


def starting(library: Path, scratch: Path) -> Iterator[Figure]:
    db = scratch / "starting.db"

    def to_first_search(**environment: str) -> float:
        db.unlink(missing_ok=True)
        start = time.perf_counter()
        with servers.serve(library, db, **environment) as server:
            if errors := servers.load(server, [address("/search", q="can it move")], 1).errors:
                raise RuntimeError(errors[0])
            return time.perf_counter() - start

    build = trial(lambda: servers.build(library, db, KB_MODEL="off"), lambda: db.unlink(missing_ok=True))
    yield side_by_side(
        "from kb serve to a search, against a build without the model", to_first_search, build, 1.3, _RUNS
    )
    without = partial(to_first_search, KB_MODEL="off")
    yield side_by_side("the same, against kb serve without the model", to_first_search, without, 1.3, _RUNS)
    yield _publishing(library, scratch)


def _publishing(library: Path, scratch: Path) -> Figure:
    seeds = count(1)

    def publish(model: str) -> float:
        own = shutil.copytree(library, scratch / f"publishing-{next(seeds)}")
        with patch.dict(os.environ, KB_MODEL=model):
            watcher = Watcher(own, own.with_suffix(".db"), lambda _: None)
            watcher.refresh()
            (own / "added").mkdir()
            (own / "added" / "faq.md").write_text(generated_faq(300), "utf-8")
            seconds = trial(watcher.refresh)()
        if watcher.failure or watcher.bad_files:
            raise RuntimeError(watcher.failure or watcher.bad_files)
        return seconds

    name, model = "publishing 300 entries, against the same without the model", os.environ.get("KB_MODEL", "")
    return side_by_side(name, lambda: publish(model), lambda: publish("off"), 1.3, _RUNS)


def beside_heavy_pages(library: Path, scratch: Path) -> Iterator[Figure]:
    """Quiet and busy spells take turns. No ruling is asked for twice while there are others, so few are kept pages."""
    db = scratch / "heavy" / "kb.db"
    with servers.ours(library, db) as server:
        rulings, heavy = _addresses(db)
        servers.load(server, [*rulings[:20], *heavy], 1)
        probes = {"ruling pages": cycle(rulings[20:]), "/health": cycle(["/health"])}
        quiet: dict[str, list[float]] = {name: [] for name in probes}
        busy: dict[str, list[float]] = {name: [] for name in probes}
        for _ in range(_ROUNDS):
            for name, paths in probes.items():
                quiet[name] += _times(server, paths)
            with _two_clients_asking(server, heavy):
                for name, paths in probes.items():
                    busy[name] += _times(server, paths)
    for name in probes:
        slow, usual = (float(np.percentile(times[name], 95)) for times in (busy, quiet))
        yield ratio(f"95th percentile of {name} beside two heavy clients, against none", slow, usual, 5)


def _addresses(db: Path) -> tuple[list[str], list[str]]:
    """Rulings, and the heaviest page of each kind."""
    with closing(connect(db)) as connection:

        def commonest(column: str, table: str) -> str:
            query = f"SELECT {column} FROM {table} GROUP BY 1 HAVING {column} NOTNULL ORDER BY count(*) DESC"
            return str(connection.execute(query).fetchone()[0])

        rulings = [f"/r/{ruling}" for (ruling,) in connection.execute("SELECT DISTINCT id FROM entries")]
        game, subject = commonest("game", "entries"), commonest("subject", "links")
        document = commonest("d.game || '/' || key", "entries JOIN documents d ON document = d.number")
        pairs = connection.execute("SELECT DISTINCT game, old, new FROM changes LIMIT 2").fetchall()
    random.Random(0).shuffle(rulings)
    return rulings, [
        *(f"/d/{document}", f"/d/{document}.json", f"/s/{subject}", f"/g/{game}/errata", f"/offline/{game}/copy.json"),
        *(f"/diff/{own}/{old}...{new}" for own, old, new in pairs),
        address("/search", q="can it move and attack", limit="100", game=game),
        address("/kb/entries", _size="max"),
        address("/kb/entries.csv", _stream="1"),
    ]


@contextmanager
def _two_clients_asking(server: Server, paths: Sequence[str]) -> Iterator[None]:
    stop = threading.Event()
    shared = map(_never_asked_before, cycle(paths))
    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(servers.load, server, takewhile(lambda _: not stop.is_set(), shared), 2)
        try:
            yield
        finally:
            stop.set()
    if errors := asking.result().errors:
        raise RuntimeError(errors[0])


def _never_asked_before(path: str) -> str:
    """So that the server can't use a page that it has kept."""
    return f"{path}{'&' if '?' in path else '?'}_n={time.time_ns()}"


def _times(server: Server, paths: Iterator[str]) -> list[float]:
    times = []
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=120)) as connection:
        for _ in range(_ASKS):
            time.sleep(_BETWEEN_ASKS)
            start = time.perf_counter()
            connection.request("GET", next(paths), headers={"accept-encoding": "gzip"})
            connection.getresponse().read()
            times.append(time.perf_counter() - start)
    return times
