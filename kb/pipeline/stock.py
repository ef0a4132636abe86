"""Scan and load a library, leaving out its bad files. Each of their documents keeps its last good version."""

from collections.abc import Callable, Iterable
from pathlib import Path

from kb.errors import KbError
from kb.library.folder import Library
from kb.pipeline.holdings import Holdings, MayWithdraw
from kb.pipeline.load_library import LoadedGame, load_game
from kb.pipeline.progress import Progress
from kb.store.cache import Readings


def for_building(
    library: Library,
    readings: Readings,
    progress: Progress,
    allow_withdrawals: bool,
    has_changed: Callable[[Holdings, str], bool],
) -> tuple[Holdings, list[LoadedGame]]:
    """Scan the library for a build, and load only the games that have changed."""

    def changed_games(holdings: Holdings) -> Iterable[str]:
        return progress.track([game for game in holdings.games if has_changed(holdings, game)], "Reading")

    return _take_stock(
        lambda: Holdings(library.reopened(), readings), changed_games, progress, lambda _: allow_withdrawals
    )


def for_editing(
    library: Library,
    readings: Readings = lambda _: None,
    game: str = "",
    may_withdraw: MayWithdraw = lambda _: False,
) -> Holdings:
    """Scan the library for an edit. Load only `game`, and the games with a new file that a build might refuse."""

    def games_to_try(holdings: Holdings) -> Iterable[str]:
        dropped_in = (history for history in holdings.resolver.histories if history.has_unsaved_copy and history.paths)
        wanted = {game, *(history.game for history in dropped_in if history.is_event or history.versions[1:])}
        wanted |= {ruling.game for ruling in holdings.issued.histories.values() if ruling.unsaved}
        return [name for name in holdings.games if name in wanted]

    def start() -> Holdings:
        return Holdings(library.reopened(), readings, remembers=True)

    return _take_stock(start, games_to_try, Progress(), may_withdraw)[0]


def _take_stock(
    start: Callable[[], Holdings],
    games: Callable[[Holdings], Iterable[str]],
    progress: Progress,
    may_withdraw: MayWithdraw,
) -> tuple[Holdings, list[LoadedGame]]:
    """Scan and load until no more files are refused.

    Some files prove bad only when they are loaded with their document's history. The scan then restarts without them.
    """
    refused: dict[Path, str] = {}
    while True:
        holdings, loaded, refused_before = start(), [], len(refused)
        holdings.take_stock(progress, may_withdraw, refused)
        for game in games(holdings):
            try:
                loaded.append(load_game(holdings, game))
            except KbError as error:
                if set(error.files) <= refused.keys():
                    raise  # the archive is at fault, and links could not be kept
                refused |= dict.fromkeys(error.files, str(error))
        if len(refused) == refused_before:
            return holdings, loaded
