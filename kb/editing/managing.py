"""Remove, restore and purge what is published. Each is a note in the archive, so every link still answers."""

from pathlib import Path

from kb.editing.changing import changing
from kb.editing.listing import find
from kb.errors import KbError
from kb.library.changes import Changes
from kb.library.edits import editor_files, read_edits, without_keys, write_edits
from kb.library.folder import Library
from kb.library.following import Following
from kb.library.history import History, Version
from kb.library.names import RECORD
from kb.library.records import FORMAT, Note, State, read_about
from kb.pipeline.holdings import Holdings
from kb.pipeline.load_library import in_order


def remove(library: Library, db: Path, game: str, key: str, pin: str | None) -> None:
    """One version, or without a `pin` the whole document."""
    with changing(library, db, game) as (holdings, changes):
        history, version = find(holdings, game, key, pin)
        if not history.is_present or (version and version.state != "standing"):
            raise KbError("That has already been removed.")
        if version:
            take_out(holdings, history, version, "removed", changes)
            return
        history.save(changes)
        for path in (*history.files, *history.spare_files):
            _delete(path, changes)


def restore(library: Library, db: Path, game: str, key: str, pin: str | None) -> None:
    with changing(library, db, game) as (holdings, changes):
        history, version = find(holdings, game, key, pin)
        if history.is_present and (not version or version.state == "standing"):
            raise KbError("That is on the site, and needs no restoring.")
        kept = [own for own in in_order(history) if own.state != "purged" and own.path]
        if not kept or (version and version not in kept):
            raise KbError("Its text was purged or lost, so it can't be restored. Add its file again.")
        wanted = {version or kept[-1]}
        if not history.is_present and kept[-1].state == "standing":
            wanted.add(kept[-1])
        _restore_pack(holdings, game, changes)
        for own in wanted:
            if own.state == "removed":
                history.add_note(Note(of=own.mark, state="standing"))
            _put_back(holdings, history, own, changes)
        history.save(changes)


def purge(library: Library, db: Path, game: str, key: str, pin: str | None) -> None:
    """Delete every copy of the text. The ledger holds only hashes, and stays so that links can say what happened."""
    with changing(library, db, game) as (holdings, changes):
        history, version = find(holdings, game, key, pin)
        for own in [version] if version else in_order(history):
            take_out(holdings, history, own, "purged", changes, is_alone=bool(version))
            for copy in filter(Path.exists, own.copies):
                changes.delete(copy)
            # The first release kept what was undone here.
            for record in (history.folder.parents[1] / "undone" / key).glob(f"*/{RECORD}"):
                if not version or read_about(record.parent).hash == own.hash:
                    _delete(record.with_name(read_about(record.parent).file), changes)
        history.drop_spare_texts(changes)
        # A file that is waited for may be the next version, and has nothing to do with an older one.
        if not version or version.is_awaited:
            for path in history.spare_files:
                changes.delete(path)
        if all(own.state == "purged" for own in history.versions):
            _drop_quotes(holdings, history, changes)


def unfollow(library: Library, db: Path, game: str, key: str) -> None:
    with changing(library, db, game) as (holdings, changes):
        following = Following(find(holdings, game, key)[0])
        if not following.address:
            raise KbError(f"{key} is not followed.")
        following.stop(changes)


def take_out(
    holdings: Holdings, history: History, version: Version, state: State, changes: Changes, is_alone: bool = True
) -> None:
    """If the version was in force, the one before it is again."""
    before = [own for own in in_order(history) if own.state == "standing" and own is not version and own.path]
    was_in_force = history.is_present and in_order(history)[-1] is version
    history.add_note(Note(of=version.mark, state=state))
    history.save(changes)
    if is_alone and was_in_force and before and not before[-1].files:
        _put_back(holdings, history, before[-1], changes)
    for path in (*version.files, *version.ignored):
        _delete(path, changes)


def _put_back(holdings: Holdings, history: History, version: Version, changes: Changes) -> None:
    if not (path := version.path):
        return
    if not history.is_event:
        record = version.record.model_copy(update={"game": history.game, "file": path.name, "format": FORMAT})
        holdings.library.add(record.model_copy(update={"absorbs": None, "pins": None}), path.read_bytes(), changes)
        return
    target = holdings.library.folder_of(history.game) / path.name
    if target.exists():
        raise KbError(f"{target} is in its place. Rename that file first.")
    changes.write(target, path.read_bytes())
    history.add_note(Note(paths=(holdings.library.place_of(target),)))


def _restore_pack(holdings: Holdings, game: str, changes: Changes) -> None:
    """If it went with the game's folder."""
    library = holdings.library
    if not library.folder_of(game).exists() and (kept := library.archive.kept_packs(game)):
        changes.write(library.folder_of(game) / "pack.yml", kept[-1].read_bytes())


def _drop_quotes(holdings: Holdings, history: History, changes: Changes) -> None:
    """An editor's fixes quote the document, and so do the archive's copies of the pack."""
    library, game = holdings.library, history.game
    for path in editor_files(library, game):
        write_edits(path, without_keys(read_edits(path), [("documents", history.key, "corrections")]), changes)
    if kept := library.archive.kept_packs(game):
        for path in kept:
            changes.delete(path)
        pack = holdings.pack(game)
        others = {key: known for key, known in pack.documents.items() if key != history.key}
        library.archive.keep_pack(game, pack.model_copy(update={"documents": others}), changes)


def _delete(path: Path, changes: Changes) -> None:
    """With its record, which goes first: a record without its file would fail the build."""
    if path.with_name(RECORD).is_file():
        changes.delete(path.with_name(RECORD))
    changes.delete(path)
