"""Publish a draft into the library, and undo that."""

from pathlib import Path

from kb.editing import add, managing
from kb.editing.changing import changing, restore_digests
from kb.editing.draft import Draft
from kb.editing.trial import destination, try_out
from kb.errors import KbError
from kb.library import journal
from kb.library.edits import write_edits
from kb.library.folder import Library
from kb.library.journal import Publication
from kb.pipeline.inventory import Inventory
from kb.rulings import labels


def publish(library: Library, db: Path, draft: Draft, allow_withdrawals: bool) -> Publication:
    """Write a draft and its fixes. If the library is the read-only starter, a good draft starts a new library."""
    target = destination(library)
    if library.read_only:
        try_out(library, db, draft)
        target.root.mkdir(exist_ok=True)
    with changing(target, db, draft.game) as (inventory, changes):
        trial = try_out(target, db, draft)
        if trial.withdraws_much and not allow_withdrawals:
            raise KbError("It withdraws more than a third of the document. Tick the box if that is meant.")
        document = trial.document
        publication = Publication(
            game=document.game,
            document=document.key,
            title=labels.title(document),
            hash=document.content_hash,
            version=document.version,
            created_library=library.read_only,
        )
        # Write the document last. If a crash comes before that, the other writes change no page and offer no Undo.
        journal.record(target, publication, changes)
        for path, edits in trial.edits.items():
            write_edits(path, edits, changes)
        resolver = inventory.resolver
        history = resolver.named(document.game, document.key) or resolver.start(document.game, document.key)
        add.store(inventory, history, trial.record, document.content, changes)
    return publication


def undoable(inventory: Inventory) -> dict[Path, Publication]:
    return journal.undoable(inventory.library, inventory.resolver.histories)


def undo(library: Library, db: Path, mark: str) -> Publication:
    """Undo a publication by removing its version in the usual way: its links say so, and it can be restored."""
    with changing(library, db, mark.partition(".")[0]) as (inventory, changes):
        for record, publication in undoable(inventory).items():
            if publication.mark == mark and (found := publication.published(inventory.resolver.histories)):
                managing.take_out(inventory, *found, "removed", changes)
                changes.delete(record)
                if publication.created_library:
                    restore_digests(library, changes)
                return publication
        raise KbError("That has already been undone, or a later document of that game must be undone first.")
