"""All the comparisons that a build stores: each pair of editions, and each version with the one before."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, groupby, pairwise

from kb.history import calls
from kb.history.diff_editions import compare_editions, row_hash
from kb.history.diff_versions import compare_versions
from kb.history.ids import ledger_row
from kb.memo import Memo
from kb.model import Change, Comparison, Document, Entry, Game, LedgerRow, subject_id
from kb.model.pack import KnownDocument, Pack

Ledgers = Mapping[str, Sequence[LedgerRow]]  # by document


def comparisons(game: Game, pack: Pack, ledgers: Ledgers, memo: Memo) -> Iterator[Comparison]:
    # Leave out house and issued rulings. They are in no edition's diff, so a change to one shouldn't redo it.
    publishers = replace(game, documents=tuple(document for document in game.documents if not document.is_written))
    their_ledgers = {document.key: ledgers.get(document.key, ()) for document in publishers.documents}
    for old, new in combinations((edition.name for edition in game.editions), 2):
        yield memo.call((old, new), _edition_comparison, publishers, pack, their_ledgers, old, new)
    published = [document for document in game.documents if document.withdrawn in (None, "deleted")]
    for _, group in groupby(published, lambda document: document.key):
        versions = list(group)
        if versions[-1].event:
            yield from calls.corrections(versions)
            continue
        for before, after in pairwise(versions):
            yield memo.on_version(_version_comparison, before, after)


def _version_comparison(old: Document, new: Document) -> Comparison:
    return Comparison(old.address, new.address, tuple(compare_versions(old.entries, new.entries)), old.key)


def _edition_comparison(game: Game, pack: Pack, ledgers: Ledgers, old: str, new: str) -> Comparison:
    """Compare two editions. A pack's summary is dropped if either side has changed since it was written or checked."""
    known = pack.changes.get(f"{old}...{new}", {})

    def rows(entries: Sequence[Entry]) -> list[tuple[Change, str]]:
        before, after = ([entry for entry in entries if entry.edition == edition] for edition in (old, new))
        by_id = {entry.id: entry for entry in entries}
        changes = compare_editions(game.id, before, after, known, dict(game.redirects))
        return [(change, row_hash(change, by_id) if change.summary else "") for change in changes]

    now = rows([entry for document in game.publications if document.latest for entry in document.entries])
    has_summary = any(change.summary for change, _ in now)
    first_hashes = {text for _, text in rows(list(_first_texts(game, pack, ledgers)))} if has_summary else set()
    keys = {subject_id(game.id, key): key for key in known}
    changes, warnings = [], []
    for change, text in now:
        key = keys.get(change.subject or "", "")
        is_stale = change.summary and text not in first_hashes and text not in known[key].summary_of
        changes.append(replace(change, summary=None) if is_stale else change)
        if is_stale:
            warnings.append(
                f"{game.name}: the summary of {key} in {old}...{new} is not shown for {change.id}, since the text has "
                f'changed. Once it is true of the new text, add "{text}" to its `summary_of` list in the pack.'
            )
    return Comparison(old, new, tuple(changes), warnings=tuple(warnings))


def _first_texts(game: Game, pack: Pack, ledgers: Ledgers) -> Iterator[Entry]:
    """Each document's entries, without errata, in the version that its pack describes, or else in its first."""
    for key in dict.fromkeys(document.key for document in game.publications if document.latest):
        described = pack.documents.get(key, KnownDocument()).hash
        versions = [d for d in game.documents if d.key == key and d.withdrawn in (None, "deleted")]
        first = next((version for version in versions if version.content_hash == described), versions[0])
        # The library may lack the described version, but the ledger still has the hashes of its texts.
        texts = {row.text for row in ledgers.get(key, ()) if row.version == described}
        for entry in first.entries:
            if described in (None, first.content_hash) or ledger_row(entry, first.content_hash).text in texts:
                yield replace(entry, amendments=()) if entry.amendments else entry
