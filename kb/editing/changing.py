"""Change a library so that it still builds, or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.errors import KbError
from kb.library.changes import Changes, all_or_nothing
from kb.library.folder import STARTER, Library
from kb.pipeline.holdings import Holdings
from kb.pipeline.load_library import load_game, record
from kb.pipeline.recover import recover
from kb.store.file import stored_readings


def holdings_of(library: Library, db: Path) -> Holdings:
    return Holdings.for_editing(library, stored_readings(db))


@contextmanager
def changing(library: Library, db: Path, game: str) -> Iterator[tuple[Holdings, Changes]]:
    """What the library held is archived first, so that whatever the change takes out can be put back."""
    if library.read_only:
        raise KbError("The starter library can't be changed. Add a document to make your own.")
    with library.locked():
        recover(library, db)
        with all_or_nothing(library.root) as changes:
            holdings = holdings_of(library, db)
            before = _faults(holdings, game, changes)
            yield holdings, changes
            if faults := [fault for fault in _faults(holdings_of(library, db), game) if fault not in before]:
                raise KbError("\n".join(["Nothing was changed, because the library would no longer build:", *faults]))


def restore_digests(library: Library, changes: Changes) -> None:
    """A library that has just taken the starter library's place must show what that showed."""
    for digest in STARTER.glob("*/digest/*.digest.md"):
        if not (copy := library.root / digest.relative_to(STARTER)).exists():
            changes.write(copy, digest.read_bytes())


def _faults(holdings: Holdings, game: str, changes: Changes | None = None) -> list[str]:
    try:
        loaded = load_game(holdings, game)
    except KbError as error:
        return [*holdings.failures, *str(error).split("\n")]
    if changes:
        record(holdings, loaded, changes)
    return holdings.failures
