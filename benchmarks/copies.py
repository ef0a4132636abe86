"""What the static site and an offline copy cost, against a build of the same library without the model."""

import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.measure import Figure, ratio
from benchmarks.servers import KB
from kb.store.file import connect

_MOST_SITE_TIME, _MOST_COPY_TIME, _MOST_BYTES = 3.9, 3.0, 190  # for the four documents that the packs know
_BUILDS = 5  # a build is short, and one slow run would flatter both ratios
_MOST_MEGABYTES = 55
_COPY = """
import asyncio, pathlib, sys, time
from kb.cli import collect_seldom
from kb.web.hosting.server import site
collect_seldom(is_server=True)
async def main():
    client = site(pathlib.Path(sys.argv[1])).client
    await client.get("/health")
    start = time.process_time()
    (await client.get(f"/offline/{sys.argv[2]}/copy.json", headers={"accept-encoding": "identity"})).raise_for_status()
    print(time.process_time() - start)
asyncio.run(main())
"""


def _processor_time(*command: object) -> float:
    before = os.times()
    subprocess.run([KB, *map(str, command)], env={**os.environ, "KB_MODEL": "off"}, capture_output=True, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def copying(library: Path, scratch: Path) -> Iterator[Figure]:
    db, folder = scratch / "copies.db", scratch / "copies-site"
    fresh = [shutil.copytree(library, scratch / f"copies-{run}") for run in range(_BUILDS)]
    build = statistics.median(_processor_time("build", "--sources", own, "--db", own / ".kb.db") for own in fresh)
    _processor_time("build", "--sources", library, "--db", db)
    with closing(connect(db)) as connection:
        (game,) = connection.execute("SELECT game FROM entries GROUP BY 1 ORDER BY count(*) DESC").fetchone()
        (text,) = connection.execute("SELECT sum(length(text)) FROM entries").fetchone()
    first = _processor_time("site", folder, "--db", db)
    yield ratio("kb site against a build", first, build, _MOST_SITE_TIME)
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    detail = f"{sum(sizes) / 1e6:.1f} MB in {len(sizes):,} files, for {text / 1e6:.2f} MB"
    yield Figure("the static site's bytes against the rulings' text", sum(sizes) / text, _MOST_BYTES, detail)
    yield Figure("the static site, in MB", sum(sizes) / 1e6, _MOST_MEGABYTES, detail)
    again = _processor_time("site", folder, "--db", db)
    yield ratio("kb site with no game changed, against its first run", again, first, 0.2)
    copy = float(subprocess.check_output([sys.executable, "-c", _COPY, db, game]))
    yield ratio("the largest game's offline copy against a build", copy, build, _MOST_COPY_TIME)
