"""Purge a document or an issued ruling, along with any copy of its text in the team's records."""

from pathlib import Path

from kb.editing import purging
from kb.library.folder import Library
from kb.pipeline.load_event import event_address
from kb.team import drafts, teams
from kb.team.store import TeamStore


def purge(library: Library, db: Path, game: str, key: str, pin: str | None) -> None:
    history = purging.purge(library, db, game, key, pin)
    store = TeamStore(library.root)
    if history.is_event and not pin and store.path.exists():
        teams.forget(store, f"{game}/{event_address(history)}")


def purge_ruling(library: Library, db: Path, game: str, ruling: str, pin: str | None) -> None:
    purging.purge_issued(library, db, game, ruling, pin)
    store = TeamStore(library.root)
    if store.path.exists():
        drafts.forget(store, ruling, with_corrections=not pin)
