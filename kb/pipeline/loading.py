"""Scan and load a library, leaving out its bad files. Each of their documents keeps its last good version."""

from collections.abc import Callable, Iterable
from pathlib import Path

from kb.errors import KbError
from kb.library.folder import Library
from kb.pipeline.inventory import Inventory, MayWithdraw
from kb.pipeline.load_library import LoadedGame, load_game
from kb.pipeline.progress import Progress
from kb.store.cache import Readings


def for_building(
    library: Library,
    readings: Readings,
    progress: Progress,
    allow_withdrawals: bool,
    has_changed: Callable[[Inventory, str], bool],
) -> tuple[Inventory, list[LoadedGame]]:
    """Scan the library for a build, and load only the games that have changed."""

    def changed_games(inventory: Inventory) -> Iterable[str]:
        return progress.track([game for game in inventory.games if has_changed(inventory, game)], "Reading")

    return _read_and_load(
        lambda: Inventory(library.reopened(), readings), changed_games, progress, lambda _: allow_withdrawals
    )


def for_editing(
    library: Library,
    readings: Readings = lambda _: None,
    game: str = "",
    may_withdraw: MayWithdraw = lambda _: False,
) -> Inventory:
    """Scan the library for an edit. Load only `game`, and the games with a new file that a build might refuse."""

    def games_to_try(inventory: Inventory) -> Iterable[str]:
        dropped_in = (history for history in inventory.resolver.histories if history.has_unsaved_copy and history.paths)
        wanted = {game, *(history.game for history in dropped_in if history.is_event or history.versions[1:])}
        wanted |= {ruling.game for ruling in inventory.issued.histories.values() if ruling.unsaved}
        return [name for name in inventory.games if name in wanted]

    def start() -> Inventory:
        return Inventory(library.reopened(), readings, remembers=True)

    return _read_and_load(start, games_to_try, Progress(), may_withdraw)[0]


def _read_and_load(
    start: Callable[[], Inventory],
    games: Callable[[Inventory], Iterable[str]],
    progress: Progress,
    may_withdraw: MayWithdraw,
) -> tuple[Inventory, list[LoadedGame]]:
    """Scan and load until no more files are refused.

    Some files prove bad only when they are loaded with their document's history. The scan then restarts without them.
    """
    refused: dict[Path, str] = {}
    while True:
        inventory, loaded, refused_before = start(), [], len(refused)
        inventory.read_files(progress, may_withdraw, refused)
        for game in games(inventory):
            try:
                loaded.append(load_game(inventory, game))
            except KbError as error:
                if set(error.files) <= refused.keys():
                    raise  # the archive is at fault, and links could not be kept
                refused |= dict.fromkeys(error.files, str(error))
        if len(refused) == refused_before:
            return inventory, loaded
