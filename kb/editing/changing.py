"""Change a library as a transaction, which is rolled back if the result could not be published."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.errors import KbError
from kb.library.changes import Changes, all_or_nothing
from kb.library.folder import STARTER, Library
from kb.pipeline import loading
from kb.pipeline.inventory import Inventory
from kb.pipeline.recover import recover
from kb.store.cache import stored_readings


def inventory_of(library: Library, db: Path) -> Inventory:
    return loading.for_editing(library, stored_readings(db))


@contextmanager
def changing(library: Library, db: Path, game: str) -> Iterator[tuple[Inventory, Changes]]:
    """Lock the library for a change to one game, and undo the change if it raises or leaves a new bad file.

    The game is archived first, so that whatever the change removes can be restored.
    """
    if library.read_only:
        raise KbError("The starter library can't be changed. Add a document to make your own.")
    with library.locked():
        recover(library, db)
        readings = stored_readings(db)
        with all_or_nothing(library.root) as changes:
            before = loading.for_editing(library, readings, game)
            before.save(game, changes)
            yield before, changes
            # Archive changed events now. A later build would take many withdrawn calls for a mistake, and refuse them.
            after = loading.for_editing(library, readings, game, may_withdraw=changes.has_touched)
            if faults := [fault for fault in after.bad_files if fault not in before.bad_files]:
                raise KbError("\n".join(["Nothing was changed, because this could not be published:", *faults]))
            for event in (history for history in after.of_game(game) if history.is_event):
                event.save(changes)


def restore_digests(library: Library, changes: Changes) -> None:
    """Copy the starter library's digests into a library that replaces it, so that the site still shows them."""
    for digest in STARTER.glob("*/digest/*.digest.md"):
        if not (copy := library.root / digest.relative_to(STARTER)).exists():
            changes.write(copy, digest.read_bytes())
