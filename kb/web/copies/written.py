"""Which files the last `kb site` wrote for each game, so that the next can leave an unchanged game's alone."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

_NAME = ".rulings-site.games"


@dataclass(frozen=True)
class Written:
    made_from: str  # a hash of all that the files depend on
    names: list[str]

    def is_still_in(self, folder: Path) -> bool:
        return all((folder / name).is_file() for name in self.names)


def recall(folder: Path) -> dict[str, Written]:
    try:
        return {game: Written(**said) for game, said in json.loads((folder / _NAME).read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def record(folder: Path, games: dict[str, Written]) -> None:
    (folder / _NAME).write_text(json.dumps({game: asdict(written) for game, written in games.items()}), "utf-8")
