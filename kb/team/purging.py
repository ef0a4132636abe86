"""Purge a document. An event's calls are also in its judges' log, so that goes with it."""

from pathlib import Path

from kb.editing import purging
from kb.library.folder import Library
from kb.pipeline.load_event import event_address
from kb.team import teams
from kb.team.store import TeamStore


def purge(library: Library, db: Path, game: str, key: str, pin: str | None) -> None:
    history = purging.purge(library, db, game, key, pin)
    store = TeamStore(library.root)
    if history.is_event and not pin and store.path.exists():
        teams.forget(store, f"{game}/{event_address(history)}")
