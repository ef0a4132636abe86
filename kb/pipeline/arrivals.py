"""Decide what a changed file means for its document: a new version, or one that it already has."""

from dataclasses import replace
from pathlib import Path

from kb.history.versions import oldest_first
from kb.library.history import History, Version
from kb.library.identify import Source
from kb.library.records import about, overlaid
from kb.model import Document
from kb.model.pack import KnownDocument, Pack
from kb.pipeline.likeness import file_stem, has_title, series
from kb.pipeline.load_document import Read, exact_wording
from kb.text.fingerprint import short_hash

_HASH_LENGTH = 12
_NAME_A_SUBJECT = ("subject", "link")


def with_exact_hash(history: History, path: Path, document: Document) -> Document:
    """Give a file a new hash if it differs from a known version only in signs, such as 3" and 3'.

    The usual content hash ignores signs, so the change would otherwise be missed.
    """
    held = history.find(document.content_hash, None)
    if not (held and held.path) or held.path.read_bytes() == document.content:
        return document
    exact = exact_wording(path)
    if exact == exact_wording(held.path):
        return document
    return replace(document, content_hash=short_hash(document.content_hash + exact, _HASH_LENGTH))


def described_as_before(document: Document, history: History) -> Document:
    """Give a dropped-in version the previous one's title, edition and authority. Its label and date stay its own."""
    last = history.versions[-1]
    previous = overlaid(last.description, history.corrected)
    title = previous.title or document.title
    is_untitled = title == file_stem(last.record.file)
    if has_title(document) and not history.corrected.title and (is_untitled or series(title) == series(document.title)):
        title = document.title
    return replace(
        document,
        title=title,
        edition=previous.edition or document.edition,
        authority=previous.authority or document.authority,
    )


def last_good(history: History) -> Version | None:
    """The newest version that has not been removed and still has a file to read."""
    standing = [version for version in history.versions if version.path and version.state == "standing"]
    if not history.is_event:
        standing = oldest_first(standing, lambda version: version.description)
    return standing[-1] if standing else None


def event_version(history: History, document: Document, read: Read) -> Version:
    """Add an event's file to its history.

    Each change to the calls is a new version. One that only adds calls absorbs the previous version, to save room.
    """
    record = about(replace(document, game=history.game, key=history.key))
    last = history.versions[-1] if history.versions else None
    before = read(Source(last.path)) if last and last.path else None
    if last and before and before.content_hash == document.content_hash:
        return history.add_copy(record.model_copy(update={"hash": last.hash}), document.content)
    used = {used_hash for version in history.versions for used_hash in (version.hash, *version.absorbed)}
    while record.hash in used:
        record = record.model_copy(update={"hash": short_hash(record.hash, _HASH_LENGTH)})
    if last and before and not last.is_standalone and document.entries[: len(before.entries)] == before.entries:
        record = record.model_copy(update={"absorbs": last.hash})
    return history.add_copy(record, document.content)


def with_corrections_from(former: Pack, pack: Pack, key: str) -> Pack:
    """Copy a moved document's corrections from its former game's pack, except those that name that game's subjects."""
    brought = former.documents.get(key, KnownDocument()).corrections
    brought = {name: correction for name, correction in brought.items() if correction.kind not in _NAME_A_SUBJECT}
    known = pack.documents.get(key, KnownDocument())
    known = known.model_copy(update={"corrections": brought | known.corrections})
    origins = {f"{key}/{name}": former.origins[f"{key}/{name}"] for name in brought}
    return pack.model_copy(update={"documents": {**pack.documents, key: known}, "origins": origins | pack.origins})
