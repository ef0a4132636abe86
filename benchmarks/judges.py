"""Five judges record calls at once, while the calls that came before are being built into the site."""

import random
import statistics
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx

from benchmarks import servers
from benchmarks.generate import Pair, generated_library, generated_pairs
from benchmarks.measure import Figure, ratio, trial
from kb.store.file import connect
from kb.team import calls, judges, teams
from kb.team.store import TeamStore

_ENTRIES, _JUDGES, _CALLS = 5000, 5, 40
_LONGEST_PAUSE = 4  # seconds between one judge's calls, so that the run outlasts the wait before a rebuild
_EVENT = "game/cup"


def recording(scratch: Path) -> Iterator[Figure]:
    for label, environment in (("with the model", {}), ("without the model", {"KB_MODEL": "off"})):
        yield from _recording(scratch / f"judges {label}", label, environment)


def _recording(folder: Path, label: str, environment: dict[str, str]) -> Iterator[Figure]:
    library, db = folder / "library", folder / "kb.db"
    generated_library(library, _ENTRIES)
    (library / "cup.event.yml").write_text("format: 1\nname: Cup\ngame: game\n", "utf-8")
    full_build = trial(lambda: servers.build(library, db, **environment))()
    store, made = TeamStore(library), generated_pairs(_JUDGES * _CALLS, seed=1)
    with servers.serve(library, db, **environment) as server:
        site = f"http://127.0.0.1:{server.port}"
        teams.open_event(store, _EVENT, site)
        teams.set_approval(store, _EVENT, is_needed=False)  # so that every call also rebuilds the site
        phones = [_signed_in(store, site, f"Judge {number}") for number in range(_JUDGES)]

        def work(number: int) -> list[float]:
            return _record_and_find(phones[number], phones[number - 1], made[number::_JUDGES], number)

        with ThreadPoolExecutor(_JUDGES) as pool:
            waits = [wait for own in pool.map(work, range(_JUDGES)) for wait in own]
        lost = _lost(store, db, made)
    yield Figure(f"calls that never became one house ruling, {label}", lost, 0, f"of {len(made)}")
    name = f"from sending a call to a colleague's finding it, against a full build, {label}"
    yield ratio(f"the median {name}", statistics.median(waits), full_build, 0.1)
    yield ratio(f"the slowest {name}", max(waits), full_build, 0.1)


def _signed_in(store: TeamStore, site: str, name: str) -> httpx.Client:
    phone = httpx.Client(base_url=site, follow_redirects=True, timeout=120, trust_env=False)
    phone.post(judges.invite(store, _EVENT, name).link).raise_for_status()
    phone.get("/search", params={"q": "can it move"}).raise_for_status()
    return phone


def _record_and_find(phone: httpx.Client, colleague: httpx.Client, own: Sequence[Pair], seed: int) -> list[float]:
    waits, rng = [], random.Random(seed)
    token = phone.get(f"/e/{_EVENT}/calls.json").json()["csrftoken"]
    for at, (_, question, answer) in enumerate(own):
        mark = f"Mark{seed}x{at}x"
        start = time.perf_counter()
        said = {"csrftoken": token, "question": question, "answer": f"{answer} {mark}"}
        phone.post(f"/e/{_EVENT}/calls.json", data=said).raise_for_status()
        while mark not in colleague.get("/search", params={"q": question, "game": "game"}).text:
            if time.perf_counter() - start > 120:
                raise RuntimeError(f"The call “{question}” was never found.")
        waits.append(time.perf_counter() - start)
        time.sleep(rng.uniform(0, _LONGEST_PAUSE))
    return waits


def _lost(store: TeamStore, db: Path, made: Sequence[Pair]) -> int:
    deadline = time.monotonic() + 300
    while calls.to_file(store) and time.monotonic() < deadline:
        time.sleep(1)
    with closing(connect(db)) as connection:
        query = """SELECT question FROM entries JOIN documents d ON document = d.number
            WHERE authority = 'house' AND status = 'current'"""
        built = [question for (question,) in connection.execute(query)]
    return sum(built.count(question) != 1 for _, question, _ in made)
