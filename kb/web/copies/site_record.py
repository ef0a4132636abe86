"""Which files `kb site` wrote. The next run removes the stale ones, and leaves an unchanged game's alone.

Any other file in the folder, such as CNAME or .git, is the user's.
"""

import gzip
import json
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

# No name begins with a dot, since some ways of publishing drop those.
LOCK, _RECORD = "rulings-site.lock", "rulings-site.json.gz"
_EARLIER_LIST = ".rulings-site"  # of earlier releases, with one name a line
_EARLIER_FILES = (_EARLIER_LIST, ".rulings-site.games", ".rulings-site.lock")


@dataclass(frozen=True)
class WrittenFiles:
    made_from: str  # a hash of all that the files depend on; empty if they must always be made again
    names: list[str]

    def is_still_in(self, folder: Path) -> bool:
        return all((folder / name).is_file() for name in self.names)


def is_site(folder: Path) -> bool:
    return (folder / _RECORD).exists() or (folder / _EARLIER_LIST).exists()


def recall(folder: Path) -> dict[str, WrittenFiles]:
    """Read what the last run wrote, by game. The files that belong to no game are under the empty name."""
    try:
        if not (folder / _RECORD).exists():
            return {"": WrittenFiles("", _listed_earlier(folder))}
        data = json.loads(gzip.decompress((folder / _RECORD).read_bytes()))
        return {game: WrittenFiles(**fields) for game, fields in data.items()}
    except (OSError, EOFError, zlib.error, ValueError, TypeError, AttributeError):
        return {}


def _listed_earlier(folder: Path) -> list[str]:
    names = (folder / _EARLIER_LIST).read_text("utf-8").splitlines()
    # A site that Pages serves from a branch relies on .nojekyll, so that file becomes the user's.
    return [name for name in (*names, *_EARLIER_FILES) if name != ".nojekyll"]


def record(folder: Path, games: dict[str, WrittenFiles], scratch: Path) -> None:
    """Save the record by way of `scratch`, so that an interrupted run never leaves half of one."""
    data = {game: asdict(written) for game, written in games.items()}
    (scratch / _RECORD).write_bytes(gzip.compress(json.dumps(data).encode(), 6, mtime=0))
    (scratch / _RECORD).replace(folder / _RECORD)


def all_names(games: Iterable[WrittenFiles]) -> set[str]:
    return {name for game in games for name in game.names}
