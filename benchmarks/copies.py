"""What the static site and an offline copy cost, against a build of the same library without the model."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.measure import Figure, side_by_side
from benchmarks.servers import KB
from kb.library.names import ARCHIVE
from kb.store.file import connect

_MOST_SITE_TIME, _MOST_COPY_TIME, _MOST_BYTES = 3.9, 3.0, 190  # for the four documents that the packs know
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
    _processor_time("build", "--sources", library, "--db", db)
    with closing(connect(db)) as connection:
        (game,) = connection.execute("SELECT game FROM entries GROUP BY 1 ORDER BY count(*) DESC").fetchone()
        (text,) = connection.execute("SELECT sum(length(text)) FROM entries").fetchone()

    def build() -> float:
        with tempfile.TemporaryDirectory() as own:
            copy = shutil.copytree(library, Path(own) / "library", ignore=shutil.ignore_patterns(ARCHIVE))
            return _processor_time("build", "--sources", copy, "--db", Path(own) / "kb.db")

    def site_again() -> float:
        return _processor_time("site", folder, "--db", db)

    def site() -> float:
        shutil.rmtree(folder, ignore_errors=True)
        return site_again()

    def offline_copy() -> float:
        return float(subprocess.check_output([sys.executable, "-c", _COPY, db, game]))

    yield side_by_side("kb site against a build", site, build, _MOST_SITE_TIME)
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    detail = f"{sum(sizes) / 1e6:.1f} MB in {len(sizes):,} files, for {text / 1e6:.2f} MB"
    yield Figure("the static site's bytes against the rulings' text", sum(sizes) / text, _MOST_BYTES, detail)
    yield Figure("the static site, in MB", sum(sizes) / 1e6, _MOST_MEGABYTES, detail)
    yield side_by_side("kb site with no game changed, against its first run", site_again, site, 0.2, 3)
    yield side_by_side("the largest game's offline copy against a build", offline_copy, build, _MOST_COPY_TIME)
