"""Every stage of a build, in order.

library   find the files and the packs, and which document each file is
read      bytes to blocks
parse     blocks to entries
curate    a pack's corrections; headings to subjects
history   versions, ids and comparisons
link      mentions, pointers and errata
index     passages, terms and vectors
store     the database

Only the games that have changed go past the first stage, and only the rows that differ are written.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from kb.errors import KbError
from kb.index import embed
from kb.index.passages import build_index
from kb.library.changes import Changes
from kb.library.folder import Library, code_state
from kb.pipeline import loading
from kb.pipeline.inventory import Inventory
from kb.pipeline.link_game import link_game
from kb.pipeline.load_library import LoadedGame, record
from kb.pipeline.pictures import CardPictures, publish_icons
from kb.pipeline.progress import Progress
from kb.pipeline.recover import recover
from kb.pipeline.reports import REPORT_JSON, DocumentSummary, GameReport
from kb.pipeline.vectors import Embedder
from kb.store import cache
from kb.store import file as database
from kb.store.writing import writing


@dataclass(frozen=True)
class Built:
    documents: list[DocumentSummary]
    bad_files: list[str]  # each names a file that was not published, and says why
    stamp: str  # of the library, as it was read

    @property
    def complaint(self) -> str:
        outcome = "All else is published, and each document keeps its last good version. Mend or remove the above."
        return "\n".join([*self.bad_files, outcome]) if self.bad_files else ""


def build_library(
    library: Library,
    db: Path,
    progress: Progress,
    allow_withdrawals: bool = False,
    embed_later: bool = False,
    redo: str | None = None,
) -> Built:
    """Bring the database up to date with the library. Everything that is published goes through here.

    The game `redo` goes through every stage even if it has not changed.
    """
    with library.locked(), database.locked(db):
        files = library.stamp()
        for warning in recover(library, db):
            progress.warn(warning)
        embedder = Embedder(progress, embed_later)
        # If any of these has changed, every game must be rebuilt.
        settings = ascii([code_state(), library.mark, embedder.is_off, embedder.model_name])
        from_nothing = cache.settings_of(db) != settings
        reports = {} if from_nothing else _stored_reports(db)

        def has_changed(inventory: Inventory, game: str) -> bool:
            is_same = game != redo and game in reports and reports[game].is_up_to_date(inventory, game)
            return not is_same or CardPictures(inventory, db, progress).are_lost(game)

        readings = cache.stored_readings(db)
        inventory, loaded = loading.for_building(library, readings, progress, allow_withdrawals, has_changed)
        with_entries = [
            loaded_game for loaded_game in loaded if any(document.entries for document in loaded_game.documents)
        ]
        games = {
            loaded_game.id: link_game(loaded_game, inventory) for loaded_game in progress.track(with_entries, "Linking")
        }
        pictures = CardPictures(inventory, db, progress)
        games = {name: pictures.added_to(game) for name, game in games.items()}
        for loaded_game in loaded:
            _record(inventory, loaded_game)
            reports[loaded_game.id] = GameReport.of(loaded_game, games.get(loaded_game.id), inventory)
        reports = {game: reports[game] for game in inventory.games}
        for warning in inventory.warnings:
            progress.warn(warning)
        bad_files = list(dict.fromkeys(inventory.bad_files))
        with writing(db, from_nothing) as writer:
            for game in progress.track(games.values(), "Indexing"):
                memo = library.memo.for_game(game.id)
                writer.write_game(game, build_index(game, not embedder.is_off, memo), memo)
            unchanged = reports.keys() - {loaded_game.id for loaded_game in loaded}
            for gone in set(writer.games()).difference(games, unchanged):
                writer.remove_game(gone)
            if inventory.settings:
                writer.set_settings(inventory.settings)
                bad_files += publish_icons(writer.db, library.root, inventory.settings)
            embedder.fill(writer, last_database=db if from_nothing else None)
            built_from = stamp(library, files)
            # Without a stamp it stays stale, so that the next server to start names the bad files again.
            writer.set_stamp(library.mark if bad_files else built_from)
        pictures.delete_unused(list(games.values()), {*games, *unchanged})
        _keep_for_next_build(db, settings, from_nothing, inventory, loaded, reports)
    for warning in (warning for report in reports.values() for warning in report.warnings):
        progress.warn(warning)
    return Built([document for report in reports.values() for document in report.documents], bad_files, built_from)


def last_changed_game(db: Path) -> str | None:
    """The game that was built most recently. Of several that were built on one day, the largest."""
    reports = _stored_reports(db)
    return max(reports, key=lambda game: (reports[game].day, reports[game].entries), default=None)


def _stored_reports(db: Path) -> dict[str, GameReport]:
    return {game: REPORT_JSON.validate_json(report) for game, report in cache.stored_reports(db).items()}


def _keep_for_next_build(
    db: Path,
    settings: str,
    from_nothing: bool,
    inventory: Inventory,
    loaded: Iterable[LoadedGame],
    reports: Mapping[str, GameReport],
) -> None:
    """Write the parsed files, the originals and each game's report to the private cache."""
    with cache.keeping(db, settings, from_nothing) as keeper:
        for (game, key), used in inventory.cache.used.items():
            keeper.keep_readings(game, key, used)
        for loaded_game in loaded:
            keeper.keep_files(loaded_game.id, loaded_game.documents)
        keeper.keep_reports({game: REPORT_JSON.dump_json(report).decode() for game, report in reports.items()})


def is_stale(library: Library, db: Path, its_stamp: str = "") -> bool:
    """Whether the library has changed since the database was built, or a coming version has come into force."""
    return database.built_from(db) != (its_stamp or stamp(library)) or database.has_version_come(db)


def stamp(library: Library, files: str = "") -> str:
    """A fingerprint of the library, its archive and the model setting, which changes when a build is needed.

    A build passes `files`, the library's stamp from before it began, so that an edit made meanwhile is not missed. The
    archive is stamped afterwards, because the build itself adds to it.
    """
    return f"{files or library.stamp()} {library.archive.stamp()} {embed.setting() == 'off'}"


def _record(inventory: Inventory, game: LoadedGame) -> None:
    """Save a game's new ids to the archive. This precedes the database, so no link is shown and then forgotten."""
    try:
        if inventory.library.read_only:
            raise PermissionError(f"{inventory.library.root} is read-only")
        record(inventory, game, Changes(inventory.library.root))
    except OSError as error:
        if game.needs_ids:
            raise KbError(f"{game.needs_ids} needs new ids, which can't be recorded in the library: {error}") from error
