"""What one change costs, against a full build of the same library."""

import io
import json
import re
import resource
import shutil
import statistics
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks import servers
from benchmarks.generate import as_markdown, generated_cards, generated_library, generated_pairs
from benchmarks.measure import Figure, Trial, ratio, side_by_side, trial
from kb.library.folder import PACKAGE
from kb.library.names import ARCHIVE

RELEASED = "7c54b49"
SIZES = (10_000, 100_000)
_RUNS, _PAIRS = 5, 9
_PAUSE = 3  # seconds between two saves. A person takes longer, and meanwhile the server copies its database ahead
_EVENT = "/edit/events/game/cup"
_FAQ, _LIST = "/edit/library/game/faq-0/reading", "/edit/library/game/cards/reading"


def first_build(library: Path, scratch: Path) -> Iterator[Figure]:
    """Against the last release, which is taken from this clone's history."""
    released = scratch / "released"
    packed = subprocess.run(["git", "archive", RELEASED], cwd=PACKAGE.parent, capture_output=True, check=True).stdout
    tarfile.TarFile(fileobj=io.BytesIO(packed)).extractall(released, filter="data")

    def build_with(code: Path) -> Trial:
        def run() -> float:
            with tempfile.TemporaryDirectory() as folder:
                copy = shutil.copytree(library, Path(folder) / "library", ignore=shutil.ignore_patterns(ARCHIVE))
                return _build_time(copy, Path(folder) / "kb.db", PYTHONPATH=str(code))

        return run

    yield side_by_side(f"a first build against {RELEASED}'s", build_with(PACKAGE.parent), build_with(released), 1.1)


def beside_a_large_game(scratch: Path) -> Iterator[Figure]:
    library, db = scratch / "beside", scratch / "beside.db"
    generated_library(library, SIZES[0])
    (library / "small").mkdir()
    (heading, question, answer), other = generated_pairs(2, seed=1)

    def build_with(ending: str) -> float:
        (library / "small" / "faq.md").write_text(as_markdown([(heading, question, answer + ending), other]), "utf-8")
        return _build_time(library, db)

    full = build_with("")
    again = statistics.median(build_with(f" It takes {turns} turns.") for turns in range(_RUNS))
    yield ratio(f"a change to a small game beside {SIZES[0]:,} entries, against a full build", again, full, 0.15)


def _build_time(library: Path, db: Path, **environment: str) -> float:
    """Processor time of `kb build`, without the model."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    servers.build(library, db, KB_MODEL="off", **environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def saving(scratch: Path) -> Iterator[Figure]:
    """Both sizes are served at once and take turns, so that a busy spell on the machine slows both."""
    places = [(scratch / f"saving-{size}", scratch / f"saving-{size}.db") for size in SIZES]
    build, _ = [_built_with_an_event(*place, size) for place, size in zip(places, SIZES, strict=True)]
    with _editing(*places[0]) as small:
        first = _save_ruling(small, 0)
        with _editing(*places[1]) as large:
            _save_ruling(large, 0)
            numbers = range(1, _RUNS + 1)
            bursts = [statistics.median(_save_ruling(site, _PAIRS + n) for n in numbers) for site in (small, large)]
            for what, save in (("ruling", _save_ruling), ("call", _save_call), ("fix", _save_fix)):
                pairs = [[_after_a_pause(save, site, n) for site in (small, large)] for n in range(1, _PAIRS + 1)]
                usual, slower = map(statistics.median, zip(*pairs, strict=True))
                name = f"from saving a {what} until search finds it at its link"
                yield ratio(f"{name}, at {SIZES[0]:,} entries against a full build", usual, build, 0.05)
                yield ratio(f"the same at {SIZES[1]:,} entries, against {SIZES[0]:,}", slower, usual, 3)
    print(f"With no pause between saves, a ruling takes {bursts[0]:.2f} s and {bursts[1]:.2f} s.")
    print(f"A ruling sent as the server starts waits for its warm-up, and takes {first / build:.2f} of a build.")


def _built_with_an_event(library: Path, db: Path, size: int) -> float:
    """Generate a library, and return the seconds that its build takes."""
    generated_library(library, size)
    (library / "cup.event.yml").write_text("format: 1\nname: Cup\ngame: game\n", "utf-8")
    return trial(lambda: servers.build(library, db, KB_MODEL="off"))()


def fixing_a_long_list(scratch: Path) -> Iterator[Figure]:
    """In a game whose entries are nearly all in one card list."""
    library, db = scratch / "listed", scratch / "listed.db"
    generated_library(library, 500)
    (library / "game" / "cards.json").write_text(json.dumps(generated_cards(8000)), "utf-8")
    build = trial(lambda: servers.build(library, db, KB_MODEL="off"))()
    with _editing(library, db) as editor:
        _save_ruling(editor, 0)
        fix = statistics.median(_after_a_pause(_save_fix, editor, number) for number in range(_RUNS))
        first, *later = (_save_fix(editor, _RUNS + number, _LIST) for number in range(4))
    yield ratio("saving a fix to a FAQ beside 8,000 cards, against a full build", fix, build, 0.05)
    print(
        f"A fix to the list takes {first / build:.2f} of a build, and each next {statistics.median(later) / build:.2f}."
    )


@contextmanager
def _editing(library: Path, db: Path) -> Iterator[httpx.Client]:
    with servers.serve(library, db, "--edit", KB_MODEL="off") as server:
        site = f"http://127.0.0.1:{server.port}"
        with httpx.Client(base_url=site, headers={"origin": site}, timeout=600, trust_env=False) as editor:
            yield editor


def _after_a_pause(save: Callable[[httpx.Client, int], float], editor: httpx.Client, number: int) -> float:
    time.sleep(_PAUSE)
    return save(editor, number)


def _save_ruling(editor: httpx.Client, number: int) -> float:
    """Publishes it from the rules desk."""
    question = f"May a dirigible{'z' * number} be moored?"
    said = {"play": "game/unstated", "question": question, "answer": "Only at a mast.", "date": "2026-05-02"}
    return _until_found(editor, lambda: editor.post(f"/desk/drafts/{number}/publish", data=said), question, question)


def _save_call(editor: httpx.Client, number: int) -> float:
    question = f"May a zeppelin{'x' * number} land on the table?"
    said = {"question": question, "answer": "Only with the judge's leave.", "date": "2026-05-02"}
    return _until_found(editor, lambda: editor.post(_EVENT, data=said), question, question)


def _save_fix(editor: httpx.Client, number: int, page: str = _FAQ) -> float:
    """Files one entry under a new subject."""
    mark = re.findall(r'id="entry-.*?\?fix=([\w-]+)', editor.get(page).text, re.DOTALL)[number]
    subject = f"Zeppelin{'y' * number}"
    said = {"entry": mark, "fix": "subject", "subject": subject, "subject_kind": "skill"}
    return _until_found(editor, lambda: editor.post(page, data=said), f"subject:{subject}", subject)


def _until_found(editor: httpx.Client, save: Callable[[], httpx.Response], query: str, shown: str) -> float:
    start = time.perf_counter()
    is_saved = save().is_redirect
    results = editor.get("/search.json", params={"q": query, "game": "game"}).json()["results"]
    if not (is_saved and results and shown in editor.get(f"/r/{results[0]['id']}").text):
        raise RuntimeError(f"“{shown}” was not found once it was saved.")
    return time.perf_counter() - start
