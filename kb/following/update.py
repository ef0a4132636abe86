"""Check one followed document against its address, and add what is new there."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from kb.editing import add
from kb.editing.changing import inventory_of
from kb.editing.listing import find
from kb.editing.reissues import as_reissue
from kb.errors import KbError
from kb.following.download import Download, download_if_changed
from kb.following.wrong_pages import wrong_page
from kb.history.ids import WithdrawalError
from kb.history.versions import is_later
from kb.library.changes import Changes, all_or_nothing
from kb.library.folder import Library
from kb.library.following import Following, Origin, Validator
from kb.library.history import History, Version
from kb.library.identify import Source
from kb.library.records import about
from kb.model import Document
from kb.pipeline import arrivals
from kb.pipeline.dating import in_order
from kb.pipeline.followed import with_checks
from kb.pipeline.inventory import Inventory
from kb.pipeline.load_library import load_game
from kb.text.dates import today


@dataclass(frozen=True)
class NewVersion:
    old: Document
    new: Document


def reason_to_skip(history: History) -> str | None:
    if not history.is_present:
        return "it is not on the site"
    # With no copy to compare with, the purged text might come back under the slightest change.
    if (seen := _last_seen(history)) and seen.state == "purged":
        return "the version at its address was purged. `kb add` with the address publishes what is there now"
    return None


def update(library: Library, db: Path, history: History, seconds: float, allow_withdrawals: bool) -> NewVersion | None:
    """Check the document's address, and store any new version. None if it is unchanged.

    The library is not locked during the download, which may be slow.
    """
    following = Following(history)
    address, check, seen = following.whole_address, following.last_check(), _last_seen(history)
    if not address:
        raise KbError("it is no longer followed.")
    origin = Origin(address, following.is_public, check if check and seen else Validator())
    try:
        found = download_if_changed(origin, seconds)
    except KbError as error:
        if following.lacks_secret:
            raise KbError(f"{error} Its password or token is only on the computer where it was added.") from error
        raise
    with library.locked(), all_or_nothing(library.root) as changes:
        if found and not (seen and _has_bytes(seen, found)):
            inventory = inventory_of(library, db)
            history, _ = find(inventory, history.game, history.key)
            if reason_to_skip(history) or following.whole_address != address:
                raise KbError("it was removed or given another address during the download.")
            with found.as_file(in_order(history)[-1].record.file) as path:
                return _receive(inventory, history, found, path, allow_withdrawals, changes)
        if check:
            following.note_check(found.origin if found else origin, check.hash, changes)
    return None


def _has_bytes(version: Version, found: Download) -> bool:
    return version.path is not None and version.path.read_bytes() == found.reply.content


def _receive(
    inventory: Inventory, history: History, found: Download, path: Path, allow_withdrawals: bool, changes: Changes
) -> NewVersion | None:
    """Store the downloaded file as a new version, unless the library has it already. Refuse one that looks wrong."""
    following, current, seen = Following(history), in_order(history)[-1], _last_seen(history)
    _check_is_whole(path, found, seen or current)
    document = arrivals.with_exact_hash(history, path, _read(inventory, history, path))
    if known := _matching_version(inventory, history, document):
        if known.state == "standing" and known not in (current, seen):
            raise KbError(
                f"{path}: it has gone back to an earlier version, {known.label}. If that is meant, run "
                f"`kb remove {history.game} {history.key}@{current.label}`."
            )
        following.note_check(found.origin, known.hash, changes)
        return None
    _check_is_successor(inventory, history, document, path, found)
    reissue = as_reissue(arrivals.described_as_before(document, history), history)
    document = add.fitted(inventory, history, path, replace(reissue.document, may_withdraw=allow_withdrawals))
    add.store(inventory, history, about(document), document.content, changes)
    version = add.stage(history, path, document)
    following.note_check(found.origin, version.hash, changes)
    if reissue.date_is_fetched:
        following.note_fetched(version.hash, today(), changes)
    return _compared(inventory, history, current, version, path)


def _last_seen(history: History) -> Version | None:
    """The version that the address gave at the last check."""
    check = Following(history).last_check()
    return history.find(check.hash, None) if check else None


def _read(inventory: Inventory, history: History, path: Path) -> Document:
    """Parse the file with the details on its own cover, and none that an editor has given."""
    return replace(inventory.cache.read(Source(path, game=history.game)), key=history.key)


def _as_published(inventory: Inventory, history: History, version: Version | None) -> Document | None:
    with suppress(KbError):  # an old file that can't be read is for the build to report
        if version and version.path:
            return _read(inventory, history, version.path)
    return None


def _matching_version(inventory: Inventory, history: History, document: Document) -> Version | None:
    """The stored version with the same wording. A change outside the rulings, such as a page's clock, is ignored."""
    if known := history.find(document.content_hash, None):
        return known
    seen = _last_seen(history)
    before = _as_published(inventory, history, seen)
    if before and before.version == document.version and _rulings(before) == _rulings(document):
        return seen
    return None


def _rulings(document: Document) -> list[object]:
    return [
        (entry.text, entry.fields, entry.date, [heading.name for heading in entry.headings])
        for entry in document.entries
    ]


def _check_is_whole(path: Path, found: Download, before: Version) -> None:
    """Refuse a reply of unknown length that is only the start of the previous version."""
    if found.reply.is_known_whole or not before.path:
        return
    content, whole = found.reply.content, before.path.read_bytes()
    if whole.startswith(content) and whole[len(content) :].strip():
        raise KbError(f"{path}: the reply seems to be cut off, after {len(content):,} bytes.")


def _check_is_successor(
    inventory: Inventory, history: History, document: Document, path: Path, found: Download
) -> None:
    """Refuse a document that is unrelated to the version in force, or older than it."""
    current = in_order(history)[-1]
    if not inventory.resolver.most_alike(document, [history]):
        unrelated = (
            f"it gave an unrelated document, which has little in common with {current.description.title}. "
            "If it is a new version all the same, give the address to `kb add` with --allow-withdrawals."
        )
        raise KbError(f"{path}: {wrong_page(found.target, found.name, found.reply) or unrelated}")
    before = _as_published(inventory, history, current)
    if before and is_later(before, document):
        raise KbError(
            f"{path}: by its own date or label it is older than the version in force, {current.label}. "
            "To publish it, give the address to `kb add` with --date."
        )


def _compared(inventory: Inventory, history: History, old: Version, new: Version, path: Path) -> NewVersion:
    """Load the old and new versions for comparing. This also refuses a version that a build would stop at."""
    try:
        loaded = load_game(inventory, history.game, only=history)
    except WithdrawalError as error:
        raise KbError(
            f"{path}: it drops more than a third of the rulings. If the publisher means that, run "
            f"`kb update {history.game} {history.key} --allow-withdrawals`."
        ) from error
    documents = with_checks(loaded.documents, [history])
    by_label = {document.label: document for document in documents if not document.withdrawn}
    return NewVersion(by_label[old.label], by_label[new.label])
