"""Remove, restore or stop following a published document. The archive keeps what is removed, so links still work."""

from pathlib import Path

from kb.editing.changing import changing
from kb.editing.listing import find
from kb.errors import KbError
from kb.library.changes import Changes
from kb.library.files import next_name
from kb.library.folder import Library
from kb.library.following import Following
from kb.library.history import History, Version
from kb.library.names import RECORD, visible_files
from kb.library.records import Note, State
from kb.pipeline.dating import in_order
from kb.pipeline.inventory import Inventory


def remove(library: Library, db: Path, game: str, key: str, pin: str | None) -> list[Path]:
    """Remove the version `pin`, or else the whole document. Returns where its unpublished files were moved to."""
    with changing(library, db, game) as (inventory, changes):
        history, version = find(inventory, game, key, pin)
        if not history.is_present or (version and version.state != "standing"):
            raise KbError("That has already been removed.")
        if version:
            take_out(inventory, history, version, "removed", changes)
            return []
        set_aside = []
        for path in spare_files(history):
            content = path.read_bytes()
            set_aside.append(history.set_aside / next_name(history.set_aside, content) / path.name)
            changes.write(set_aside[-1], content)
        for path in (*history.files, *spare_files(history)):
            delete_with_record(path, changes)
        return set_aside


def restore(library: Library, db: Path, game: str, key: str, pin: str | None) -> None:
    """Copy the version `pin`, or else the newest, from the archive back into the library."""
    with changing(library, db, game) as (inventory, changes):
        history, version = find(inventory, game, key, pin)
        if history.is_present and (not version or version.state == "standing"):
            raise KbError("That is on the site, and needs no restoring.")
        restorable = [each for each in in_order(history) if each.state != "purged" and each.path]
        if not restorable or (version and version not in restorable):
            raise KbError("Its text was purged or lost, so it can't be restored. Add its file again.")
        wanted = {version or restorable[-1]}
        if not history.is_present and restorable[-1].state == "standing":
            wanted.add(restorable[-1])
        _restore_pack(inventory, game, changes)
        for each in wanted:
            if each.state == "removed":
                history.add_note(Note(of=each.mark, state="standing"))
            _put_back(inventory, history, each, changes)
        history.save(changes)


def unfollow(library: Library, db: Path, game: str, key: str) -> None:
    with changing(library, db, game) as (inventory, changes):
        following = Following(find(inventory, game, key)[0])
        if not following.address:
            raise KbError(f"{key} is not followed.")
        following.stop(changes)


def take_out(
    inventory: Inventory,
    history: History,
    version: Version,
    state: State,
    changes: Changes,
    restore_previous: bool = True,
) -> None:
    """Mark a version as removed or purged, and delete its files from the library.

    If it was in force, the previous version is put back first, so that a crash never leaves the document without one.
    """
    before = [other for other in in_order(history) if other.state == "standing" and other is not version and other.path]
    was_in_force = history.is_present and in_order(history)[-1] is version
    if restore_previous and was_in_force and before and not before[-1].files:
        _put_back(inventory, history, before[-1], changes)
    if version.state != state:
        history.add_note(Note(of=version.mark, state=state))
    history.save(changes)
    for path in (*version.files, *version.ignored):
        delete_with_record(path, changes)


def spare_files(history: History) -> list[Path]:
    """List the document's files that are not published. One with a bad record is known only by its folder."""
    return [file for path in history.spare_files for file in (visible_files(path) if path.is_dir() else [path])]


def delete_with_record(path: Path, changes: Changes) -> None:
    """Delete a file and then its record. In the other order, a crash would leave what looks like a dropped-in file."""
    changes.delete(path)
    if path.with_name(RECORD).is_file():
        changes.delete(path.with_name(RECORD))


def _put_back(inventory: Inventory, history: History, version: Version, changes: Changes) -> None:
    if not (path := version.path):
        return
    if not history.is_event:
        record = version.record.model_copy(update={"game": history.game, "file": path.name})
        inventory.library.add(record.model_copy(update={"absorbs": None, "pins": None}), path.read_bytes(), changes)
        return
    target = inventory.library.folder_of(history.game) / path.name
    if target.exists():
        raise KbError(f"{target} is in its place. Rename that file first.")
    changes.write(target, path.read_bytes())
    history.add_note(Note(paths=(inventory.library.place_of(target),)))


def _restore_pack(inventory: Inventory, game: str, changes: Changes) -> None:
    """Restore the game's pack from the archive, if the game's folder was deleted."""
    library = inventory.library
    if not library.folder_of(game).exists() and (kept := library.archive.kept_packs(game)):
        changes.write(library.folder_of(game) / "pack.yml", kept[-1].read_bytes())
