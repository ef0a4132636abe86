"""Fix how a published document was read, and take a fix back."""

from collections.abc import Sequence
from pathlib import Path

from kb.editing.changing import changing, inventory_of
from kb.editing.fixes import AnyFix, added_names, edits_for, name_mark
from kb.editing.listing import find
from kb.editing.trial import Trial, trial_of
from kb.errors import KbError
from kb.library.changes import Changes
from kb.library.edits import editor_files, read_edits, with_keys, without_keys, write_edits
from kb.library.files import Where
from kb.library.folder import Library
from kb.pipeline.dating import in_order
from kb.pipeline.inventory import Inventory


def try_fixes(library: Library, db: Path, game: str, key: str, fixes: Sequence[AnyFix] = ()) -> Trial:
    """Read the newest version with these fixes applied. Nothing is written."""
    inventory = inventory_of(library, db)
    history, _ = find(inventory, game, key)
    version = in_order(history)[-1]
    if history.is_event or not history.is_present or not (source := history.source_of(version)):
        raise KbError("Only a document that is on the site can be fixed.")
    edits = edits_for(fixes, inventory.cache.read(source), inventory.pack(game), inventory.library)
    return trial_of(inventory, history, version, edits)


def save(library: Library, db: Path, trial: Trial) -> None:
    with changing(library, db, trial.document.game) as (_, changes):
        for path, edits in trial.edits.items():
            write_edits(path, edits, changes)


def take_back(library: Library, db: Path, game: str, key: str, name: str) -> None:
    """Delete a fix or an added name. It may be gone already, if the button was pressed twice."""
    with changing(library, db, game) as (inventory, changes):
        _take_back_name(inventory, game, name, changes)
        pack = inventory.pack(game)
        corrections = {
            (document_key, fix_name): correction
            for document_key, document in pack.documents.items()
            for fix_name, correction in document.corrections.items()
        }
        if not (taken := corrections.pop((key, name), None)):
            return
        is_only_use = taken.kind == "subject" and all(other.new != taken.new for other in corrections.values())
        for path in editor_files(inventory.library, game):
            edits = read_edits(path)
            removed: list[Where] = [("documents", key, "corrections", name)]
            # A subject that was made for this fix goes with it.
            if is_only_use and path != inventory.library.edits_file(game):
                removed += [("subjects", *taken.new.split("/"))]
            if (kept := without_keys(edits, removed)) != edits:
                write_edits(path, kept, changes)


def _take_back_name(inventory: Inventory, game: str, mark: str, changes: Changes) -> None:
    pack, path = inventory.pack(game), inventory.library.edits_file(game)
    for kind, key, _, name in list(added_names(inventory.library, game, pack, {})):
        if name_mark(name) == mark:
            others = [other for other in pack.subjects[kind][key].also if other != name]
            write_edits(path, with_keys(read_edits(path), {("subjects", kind, key, "also"): others or None}), changes)
