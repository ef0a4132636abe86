"""Make a lost archive again from the last database, which has every id, pin and file that was on the site."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from kb.history.ids import ledger_row
from kb.history.matching import entry_sketch
from kb.library import issued
from kb.library.archive import Archive
from kb.library.changes import Changes
from kb.library.folder import Library
from kb.library.following import Following, Origin
from kb.library.history import History, Version
from kb.library.names import visible_files
from kb.library.records import OF_A_VERSION, Note, about
from kb.library.texts import KeptText
from kb.model import Document, Entry, LedgerRow
from kb.store import cache, published
from kb.store import file as database

_MOST_NAMED = 20  # in a warning
Keys = dict[tuple[str, str], bool]  # by game and key, whether the document has entries


def recover(library: Library, db: Path) -> list[str]:
    """Restore the histories and ids that the database has and the archive lacks. Returns warnings that say so."""
    if library.read_only:
        return []
    archive, keys, rulings = library.archive, published.document_keys(db), published.issued_keys(db)
    keys = _maybe_lost(archive, keys)
    histories = {(history.game, history.key): history for history in archive.histories()} if keys else {}
    lost = [key for key in keys if key not in histories or not _has_ids(library, histories[key], keys[key])]
    held = {game: issued.archived_ids(archive, game) for game in {game for game, _ in rulings}}
    lost_rulings = [key for game, key in rulings if key not in held[game]]
    if not (lost or lost_rulings):
        return []
    documents, redirects = published.documents(db)
    if not _was_built_from(library, db, documents):
        return []
    changes = Changes(library.root)
    try:
        for game, key in lost:
            versions = [document for document in documents if (document.game, document.key) == (game, key)]
            history = histories.get((game, key)) or archive.new_history(game, key)
            archive.record_ids(history, _ledger_rows(versions, redirects), changes)
            if not history.versions:
                _restore(history, versions)
                history.save(changes)
                _restore_texts(history, versions, changes)
                _restore_following(history, versions, changes)
        unrecoverable = _restore_issued(library, lost_rulings, documents, changes)
    except OSError:
        changes.take_back()  # the build says so if it needs an id that it can't record
        return []
    warnings = []
    if recovered := ["/".join(key) for key in lost] + [key for key in lost_rulings if key not in unrecoverable]:
        warnings.append(
            f"{archive.folder} had lost the history of {_listed(recovered)}. It was recovered from {db}, so links "
            "still work. Keep that folder with the library, and back it up. To begin a library afresh, delete the "
            "database too."
        )
    if unrecoverable:
        warnings.append(
            f"{archive.folder} has lost the history of {_listed(unrecoverable)}, and so has {cache.cache_path(db)}. "
            "Links to their earlier versions will not work until that folder is restored from a backup."
        )
    return warnings


def _maybe_lost(archive: Archive, keys: Keys) -> Keys:
    """Leave out the documents that are plainly in the archive, so that most builds need not read its logs here."""
    games = {game for game, _ in keys}
    copied = {(game, key) for game in games for key in archive.with_copies(game)}
    with_ids = {(game, key) for game in games for key in archive.with_ledgers(game)}
    return {
        key: has_entries
        for key, has_entries in keys.items()
        if key not in copied or (has_entries and key not in with_ids)
    }


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else "")


def _restore_issued(library: Library, ids: Iterable[str], documents: Iterable[Document], changes: Changes) -> list[str]:
    """Restore issued rulings from the copies of their files in the cache. Returns the ids of those that it lacks."""
    files: dict[str, list[bytes]] = {ruling: [] for ruling in ids}
    for document in (document for document in documents if document.is_issued and document.key in files):
        files[document.key].append(document.content)
    for contents in filter(all, files.values()):
        issued.restore(library.archive, contents, changes)
    return [ruling for ruling, contents in files.items() if not all(contents)]


def _has_ids(library: Library, history: History, has_entries: bool) -> bool:
    ledger = library.archive.ledger_folder(history.home) / history.key
    if not has_entries or ledger.is_dir() or ledger.with_name(f"{history.key}.tsv").exists():
        return True
    return bool(library.ledgers(history.home).get(history.key))


def _was_built_from(library: Library, db: Path, documents: Sequence[Document]) -> bool:
    """Whether the database is this library's. Another library's documents must stay out of it."""
    if (database.built_from(db) or "").startswith(library.mark):
        return True
    if library.archive.games():
        return False
    contents = {document.content for document in documents if document.content and not document.restates}
    sizes = set(map(len, contents))
    rulings = {document.file_name for document in documents if document.is_issued}  # each is named by its id
    return any(
        path.name in rulings or (path.stat().st_size in sizes and path.read_bytes() in contents)
        for path in visible_files(library.root)
    )


def _ledger_rows(versions: Iterable[Document], redirects: dict[str, str]) -> list[LedgerRow]:
    """A ledger row for each entry. A redirect is restored by copying its target's row under the old id."""
    led_to = defaultdict(list)
    for old, new in redirects.items():
        led_to[new].append(old.partition("@")[0])
    rows = [
        replace(ledger_row(entry, entry.since or document.content_hash), id=entry.id, sketch=entry_sketch(entry))
        for document in versions
        for entry in (*document.former_entries, *document.entries)
    ]
    return [*rows, *(replace(row, id=old) for row in rows for old in led_to.get(row.id, ()))]


def _restore(history: History, versions: Iterable[Document]) -> None:
    for document in (document for document in versions if document.withdrawn != "left out"):
        record = about(replace(document, may_withdraw=True)).model_copy(update={"pins": document.pins or None})
        version = history.add_copy(record, document.content or None)
        for note in _as_corrected(document, version):
            history.add_note(note)
        if document.withdrawn in ("removed", "purged"):
            history.add_note(Note(of=version.mark, state=document.withdrawn))


def _as_corrected(document: Document, version: Version) -> Iterator[Note]:
    """Notes that restore what an editor corrected, which the library's remaining records don't say."""
    for edition in document.former_editions:
        yield Note(of=version.mark, edition=edition)
    described = version.said.model_dump()
    if document.version not in document.pins:
        del described["version"]  # the note would claim a label that another version has
    cleared = tuple(name for name in OF_A_VERSION if getattr(document, name) is None)
    yield Note(of=version.mark, cleared=cleared or None, **described)
    # Its file may have been withheld by its owner, and not for what it holds.
    is_withheld = not (document.is_offered or document.withdrawn)
    yield Note(of=version.mark, arrived=document.arrived, offer_original=False if is_withheld else None)


def _restore_texts(history: History, versions: Sequence[Document], changes: Changes) -> None:
    if history.is_event:
        return
    for version in (version for version in history.versions if version.path):
        same = (d for d in versions if d.content_hash == version.hash and d.version == version.record.version)
        entries = [entry for d in same for entry in (*d.former_entries, *d.entries)]
        # The text without a mark must be the first of its id.
        entries.sort(key=lambda entry: bool(entry.pin_mark))
        texts = (KeptText.of(_unlinked(entry), ledger_row(entry, version.hash).text) for entry in entries)
        history.add_texts(version.mark, texts, changes)


def _unlinked(entry: Entry) -> Entry:
    return replace(entry, paragraphs=tuple(replace(paragraph, links=()) for paragraph in entry.paragraphs))


def _restore_following(history: History, versions: Iterable[Document], changes: Changes) -> None:
    """Restore download dates and the followed address, unless the site showed only its host."""
    following = Following(history)
    for document in versions:
        if document.date_is_fetched and document.date:
            following.note_fetched(document.content_hash, document.date, changes)
        followed = document.followed
        if followed and followed.had_this_version and urlsplit(followed.address).path != "/" and not following.address:
            following.start(followed.address, changes)
            following.note_check(Origin(followed.address), document.content_hash, changes, followed.checked)
