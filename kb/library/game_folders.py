"""Which game each top folder of a library holds. A folder that is renamed keeps its game, and so its links."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from kb.errors import KbError
from kb.library import old_formats
from kb.library.archive import Archive, CopyIndex
from kb.library.history import History
from kb.library.names import RECORD, folders, is_spare_folder, key_of, visible_files, without_copy_mark
from kb.library.packs import pack_files
from kb.library.records import read_about


def game_folders(root: Path, archive: Archive, built_in: Collection[str]) -> dict[Path, str]:
    known = {*archive.games(), *built_in}
    found = {folder: key_of(folder.name) for folder in folders(root)}
    unknown_folders = [folder for folder, game in found.items() if game not in known]
    games_with_folder = set(found.values()) & known
    histories = archive.histories() if unknown_folders else []
    copies = CopyIndex(histories)
    for folder in unknown_folders:
        original = key_of(without_copy_mark(folder.name))
        elsewhere = games_with_folder - {old_formats.old_game_key(folder.name)}
        former_games = _held_before(folder, histories) or _games_of_files(folder, copies) - elsewhere
        if original != found[folder] and original in {*known, *found.values()}:
            found[folder] = original
        elif is_spare_folder(folder.name) and not pack_files(folder):
            del found[folder]
        elif len(former_games) == 1:
            found[folder] = former_games.pop()
    return found


def _held_before(folder: Path, histories: Sequence[History]) -> set[str]:
    """The games whose files lay in a folder of this name at the last build."""
    inside = f"{folder.name}/"
    return {history.game for history in histories if any(path.startswith(inside) for path in history.paths or ())}


def _games_of_files(folder: Path, copies: CopyIndex) -> set[str]:
    """The games that the folder's files belong to, by their records or by their bytes."""
    games = set()
    for path in visible_files(folder):
        if path.name == RECORD:
            with suppress(KbError):  # it is reported when its document is read
                games.add(read_about(path.parent).game)
        games |= {history.game for history, _ in copies.matches(path)}
    return games
