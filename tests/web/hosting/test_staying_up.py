"""Rebuilds under load, builds that die, and databases of other releases."""

import os
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from tests.driver import KB, client_of, faq
from tests.forking import exit_code_of

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
# Dies with no chance to clean up, just before its Nth rename or flush to disk.
DYING = """
import itertools, os, signal, sys
from kb.cli import main
steps, fatal = itertools.count(), int(sys.argv.pop(1))
def deadly(real):
    return lambda *args: os.kill(os.getpid(), signal.SIGKILL) if next(steps) == fatal else real(*args)
os.replace, os.rename, os.fsync = map(deadly, (os.replace, os.rename, os.fsync))
main()
"""


def boats(round_):
    """Each round has one more entry than the last, and every answer says which round it is."""
    return faq(*((f"Does boat number {at} float?", f"Yes, in round {round_}.") for at in range(10 + round_)))


@pytest.mark.slow
def test_a_rebuild_under_load_fails_no_request_and_mixes_no_builds(library):
    library.drop("tide/faq.md", boats(0))
    done = threading.Event()

    def ask(address, path):
        seen = set()
        with client_of(address) as client:
            while True:
                is_last, reply = done.is_set(), client.get(path).raise_for_status().json()
                rows = reply.get("results") or reply["rows"]
                (round_,) = {int(row["answer"].split()[-1].rstrip(".")) for row in rows}
                assert len(rows) == reply.get("filtered_table_rows_count", len(rows)) == 10 + round_
                seen.add(round_)
                if is_last:
                    return seen, round_

    paths = ["/search.json?q=boat&limit=99", "/kb/entries.json?_shape=objects&status=current&_nofacet=1"] * 2
    with library.serving() as address, ThreadPoolExecutor(len(paths)) as pool:
        clients = [pool.submit(ask, address, path) for path in paths]
        try:
            for round_ in range(1, 6):
                library.drop("tide/.next", boats(round_)).replace(library.sources / "tide/faq.md")
                library.build()
        finally:
            done.set()
        assert all(len(seen) > 1 and last == 5 for seen, last in (client.result() for client in clients))


@posix_only
def test_a_build_killed_at_any_step_leaves_the_database_and_the_ledger_whole(library):
    library.drop("tide/faq.md", boats(0))
    before = library.build()
    library.drop("tide/faq.md", boats(1))
    for fatal in count():
        if exit_code_of(DYING, fatal, "build", "--sources", library.sources, "--db", library.db) == 0:
            break
        assert library.entries() == before
    assert fatal >= 2
    current = [entry["id"] for entry in library.entries() if entry["status"] == "current"]
    assert (current[:10], len(current)) == ([entry["id"] for entry in before], 11)


@posix_only
@pytest.mark.parametrize(("room", "said"), [(500, "can't be recorded"), (50_000, "stays as it was")])
def test_a_build_that_runs_out_of_disk_says_so_and_loses_nothing(library, room, said):
    import resource

    library.drop("tide/faq.md", boats(0))
    before = library.build()
    library.drop("tide/faq.md", boats(1))
    build = subprocess.run(
        [KB, "build", "--sources", library.sources, "--db", library.db],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (build.returncode, said in build.stderr, "Traceback" in build.stderr) == (1, True, False), build.stderr
    assert library.entries() == before
    assert not list(library.root.rglob("*.new"))
    assert {entry["id"] for entry in before} < {entry["id"] for entry in library.build()}


def test_a_server_keeps_its_last_good_build_and_a_database_of_another_format_is_rebuilt(library):
    library.drop("tide/faq.md", boats(0))
    library.build()
    healthy = library.get("/health")
    assert (healthy.json()["status"], healthy.headers["cache-control"]) == ("ok", "no-store")
    library.db.with_name("other.db").write_bytes(library.db.read_bytes())
    with closing(sqlite3.connect(library.db.with_name("other.db"))) as other:
        other.execute("PRAGMA user_version = 99")
    library.db.with_name("other.db").replace(library.db)
    assert library.get("/search.json", q="boat").json()["results"]
    assert "Run `kb build`" in library.fails("search", "boat")
    with library.serving():
        assert len(library.entries()) == 10
    assert library.get("/health").json()["build"] != healthy.json()["build"]


def test_a_database_that_cannot_be_replaced_is_copied_into(library, monkeypatch):
    def refuse(source, target):
        if target.name == "kb.db":
            raise PermissionError("it is open in another program")
        return replace(source, target)

    library.drop("tide/faq.md", boats(0))
    library.build()
    assert "round 0" in library.page("/search", q="boat")
    replace = Path.replace
    monkeypatch.setattr(Path, "replace", refuse)
    library.drop("tide/faq.md", boats(1))
    library.build()
    assert "round 1" in library.page("/search", q="boat")


def test_it_works_behind_a_proxy_that_keeps_or_strips_its_sub_path(club):
    with (
        club.serving("--public-url", "https://example.org/club") as address,
        client_of(address) as client,
    ):
        for prefix in ("/club", ""):
            page = client.get(f"{prefix}/s/lanternfall-skill-dogged").text
            assert 'href="/club/static/site.css"' in page
            assert 'content="https://example.org/club/s/lanternfall-skill-dogged"' in page
            assert 'href="/club/kb.db"' in client.get(f"{prefix}/kb").text
            assert client.get(f"{prefix}/search?play=skyrace&q=fog").headers["location"].startswith("/club/search?")
            assert client.get(f"{prefix}/kb/entries.csv?_stream=1").text.count("Dogged") > 1
            assert client.get(f"{prefix}/nothing").status_code == 404
            unchanged = {"if-none-match": client.get(f"{prefix}/g/lanternfall").headers["etag"]}
            assert client.get(f"{prefix}/g/lanternfall", headers=unchanged).status_code == 304
