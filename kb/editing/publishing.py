"""Put a draft into the library, and take it out again."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from kb.editing.draft import Draft
from kb.editing.trial import Trial, try_out
from kb.errors import KbError
from kb.history.ids import undoing
from kb.library import journal
from kb.library.edits import read_edits, with_keys, without_keys, write_edits
from kb.library.files import next_number, remove_folder, write_atomically
from kb.library.folder import ARCHIVE, DEFAULT, STARTER, Library
from kb.library.journal import Publication
from kb.library.ledger import append_to_ledger, read_ledger
from kb.library.records import RECORD, read_record
from kb.rulings import labels


def publish(library: Library, draft: Draft, allow_withdrawals: bool) -> Publication:
    """The starter library can't be written to, so a new one takes its place, once the draft is known to be good."""
    is_new = library.read_only
    if is_new:
        _accepted(library, draft, allow_withdrawals)
        DEFAULT.mkdir(exist_ok=True)
        library = Library(DEFAULT)
    with library.locked(), ExitStack() as on_failure:
        trial = _accepted(library, draft, allow_withdrawals)
        document, edits_file = trial.document, library.edits_file(draft.game)
        publication = Publication(
            game=document.game,
            document=document.key,
            title=labels.title(document),
            hash=document.content_hash,
            order=next_number(library.versions(document.game, document.key)),
            ledger_rows=len(read_ledger(library.ledger_file(document.game, document.key))),
            was_archived=document.content_hash in library.archived(document),
            created_library=is_new,
            edits=list(trial.pack_keys),
        )
        # The document goes last: until it is there, the rest changes no page.
        on_failure.callback(journal.record(library, publication).unlink)
        if trial.pack_keys:
            edits = read_edits(edits_file)
            write_edits(edits_file, with_keys(edits, trial.pack_keys))
            on_failure.callback(write_edits, edits_file, edits)
        library.add(replace(document, may_withdraw=trial.withdraws_much))
        on_failure.pop_all()
    return publication


def undo(library: Library, mark: str) -> Publication:
    """Every step can be made twice, and the journal's record goes last, so an undo that is cut short can be redone."""
    with library.locked():
        found = [pair for pair in journal.undoable(library).items() if pair[1].mark == mark]
        if not found:
            raise KbError("That has already been undone, or a later document of that game must be undone first.")
        ((record, publication),) = found
        edits_file = library.edits_file(publication.game)
        edits = without_keys(read_edits(edits_file), publication.edits)
        library.pack_with(publication.game, edits)  # refuses if another file has come to need one of its subjects
        _set_aside(library, publication)
        _forget(library, publication)
        if publication.edits:
            write_edits(edits_file, edits)
        _prune(library.versions(publication.game, publication.document), library.root)
        if publication.created_library:
            restore_digests(library)
        record.unlink()
    return publication


def _accepted(library: Library, draft: Draft, allow_withdrawals: bool) -> Trial:
    trial = try_out(library, draft)
    if trial.withdraws_much and not allow_withdrawals:
        raise KbError("It withdraws more than a third of the document. Tick the box if that is meant.")
    return trial


def _set_aside(library: Library, publication: Publication) -> None:
    """The file is kept where no build reads it, since this may be its only copy."""
    folder = library.versions(publication.game, publication.document) / str(publication.order)
    if _holds(folder, publication):
        undone = library.root / ARCHIVE / publication.game / "undone" / publication.document
        undone.mkdir(parents=True, exist_ok=True)
        folder.rename(undone / str(next_number(undone)))


def _forget(library: Library, publication: Publication) -> None:
    """Left alone, the archive's copy would come back as an older version, and the next be measured against its rows."""
    if not publication.was_archived:
        for copy in list(library.copies(publication.game, publication.document).glob("[!.]*")):
            if _holds(copy, publication):
                remove_folder(copy)
    ledger = library.ledger_file(publication.game, publication.document)
    if rows := undoing(
        row for row in read_ledger(ledger)[publication.ledger_rows :] if row.version == publication.hash
    ):
        append_to_ledger(ledger, rows)


def _holds(folder: Path, publication: Publication) -> bool:
    return (folder / RECORD).is_file() and read_record(folder).hash == publication.hash


def _prune(folder: Path, root: Path) -> None:
    with suppress(OSError):  # at the first that is not empty
        while folder != root:
            folder.rmdir()
            folder = folder.parent


def restore_digests(library: Library) -> None:
    """The new library stays, for the sake of its ledger, and so must show what the starter library showed."""
    for digest in STARTER.glob("*/digest/*.digest.md"):
        if not (copy := library.root / digest.relative_to(STARTER)).exists():
            write_atomically(copy, digest.read_bytes())
