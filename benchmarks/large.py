"""Libraries of 1,000, 10,000 and 100,000 entries: the cost of building them, and of a query."""

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks import engines
from benchmarks.generate import generated_cards, generated_faq, generated_library, generated_queries
from benchmarks.measure import Figure, ratio
from benchmarks.servers import KB
from kb.index.encoder import Model
from kb.library.folder import Library
from kb.pipeline.build import build_library
from kb.pipeline.progress import Progress
from kb.search.ranking import model_for
from kb.store.catalogue import Catalogue
from kb.store.file import connect
from kb.store.queries import Reader, reading
from kb.text.dates import today

SIZES = (1_000, 10_000, 100_000)
_QUERIES = 200
# A child's peak memory starts at its parent's, so the build's parent must be a small process and not this one.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _build(library: Path, db: Path, **environment: str) -> tuple[float, float]:
    """Seconds and peak megabytes of `kb build`, as a user runs it."""
    command = [sys.executable, "-c", _LAUNCHER, KB, "build", "--sources", str(library), "--db", str(db)]
    seconds, peak = subprocess.check_output(command, env={**os.environ, **environment}).split()
    return float(seconds), int(peak) / 1000


def growth(scratch: Path) -> Iterator[Figure]:
    costs = {}
    for size in SIZES:
        generated_library(scratch / f"growth-{size}", size)
        costs[size] = _build(scratch / f"growth-{size}", scratch / f"growth-{size}.db", KB_MODEL="off")
    return _growth(costs, "entries")


def card_lists(scratch: Path) -> Iterator[Figure]:
    costs = {}
    for size in (3_000, 30_000):
        (folder := scratch / f"cards-{size}" / "game").mkdir(parents=True)
        (folder / "cards.json").write_text(json.dumps(generated_cards(size)), "utf-8")
        costs[size] = _build(folder.parent, scratch / f"cards-{size}.db", KB_MODEL="off")
    return _growth(costs, "cards")


def _growth(costs: dict[int, tuple[float, float]], things: str) -> Iterator[Figure]:
    for small, large in pairwise(costs):
        for at, (what, unit) in enumerate((("time", "s"), ("memory", "MB"))):
            one, other = costs[large][at], costs[small][at]
            name = f"build {what}, {large:,} {things} against {small:,}"
            yield Figure(name, one / other, 12, f"{one:.1f} {unit} against {other:.1f} {unit}")


def rebuilding(scratch: Path) -> Iterator[Figure]:
    library, db = _place(scratch, 10_000)
    first, _ = _build(library, db)
    again = []
    for number in range(3):
        (library / "game" / f"small-{number}.md").write_text(generated_faq(10, seed=number + 1), "utf-8")
        again.append(_build(library, db)[0])
    detail = f"{statistics.median(again):.1f} s against {first:.1f} s"
    yield Figure("rebuild with ten more entries against the first build", statistics.median(again) / first, 0.1, detail)


def _place(scratch: Path, size: int) -> tuple[Path, Path]:
    """The parts that need this library share it, since embedding it takes minutes."""
    library = scratch / f"large-{size}"
    if not library.exists():
        generated_library(library, size)
    return library, scratch / f"large-{size}.db"


def _synthetic(_: Model, texts: Iterable[str]) -> Iterator[bytes]:
    rng = np.random.default_rng(0)
    return ((rng.standard_normal(384) / 384**0.5).astype("<f2").tobytes() for _ in texts)


def querying(scratch: Path) -> Iterator[Figure]:
    for size in SIZES[1:]:
        library, db = _place(scratch, size)
        with ExitStack() as stack:
            if size == SIZES[-1]:
                print(f"At {size:,} entries the stored vectors are synthetic. Queries are really embedded.")
                stack.enter_context(patch.object(Model, "embed_all", _synthetic))
            build_library(Library(library), db, Progress())
        yield from _query_times(db, size, scratch)


def _query_times(db: Path, size: int, scratch: Path) -> Iterator[Figure]:
    with closing(connect(db)) as connection, reading(connection) as reader:
        rulings = list(reader.everything())
        pairs = [(r.subject.name if r.subject else "", r.entry.part("question") or "", "") for r in rulings]
        peers = {
            "Whoosh": engines.whoosh_bm25f(rulings, scratch / f"whoosh-{size}"),
            "tantivy": engines.tantivy_bm25(rulings),
        }
        del rulings
        asked, has_model = [(query, "game") for query in generated_queries(pairs, _QUERIES)], bool(model_for(reader))
    # Each on a corpus of its own, so that neither finds its terms already scored by the other.
    for label, with_model, usual_most in (("without the model", False, 0.5), ("with the model", True, 1))[
        : 1 + has_model
    ]:
        with closing(connect(db)) as connection:
            shared = Catalogue.on(connection, today())
            reader = Reader(connection, replace(shared, stored={"game": replace(shared.stored["game"])}))
            runs = engines.take_turns({**peers, "ours": engines.ours(reader, with_model)}, asked)
        for name, share, most_of_tantivy in (("median", 50, 5), ("95th percentile", 95, 10)):
            at = {engine: float(np.percentile([time for _, time in run], share)) for engine, run in runs.items()}
            # In the smaller game, embedding the query takes about as long as Whoosh's whole search.
            most = 1.6 if with_model and size == SIZES[-2] and share == 50 else usual_most
            figure = ratio(
                f"query at {size:,} entries, {name}, {label}, against Whoosh", at["ours"], at["Whoosh"], most
            )
            yield Figure(figure.name, figure.value, most, f"{figure.detail}; tantivy {at['tantivy'] * 1000:.2f} ms")
            if size == SIZES[-1] and not with_model:
                yield ratio(figure.name.replace("Whoosh", "tantivy"), at["ours"], at["tantivy"], most_of_tantivy)
