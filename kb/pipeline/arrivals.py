"""What a file that has changed means for its document: a new version, or one that it already has."""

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
    """A hash of the wording overlooks signs. Where only they differ, as in 3" and 3', the new file gets another."""
    held = history.find(document.content_hash, None)
    if not (held and held.path) or held.path.read_bytes() == document.content:
        return document
    exact = exact_wording(path)
    if exact == exact_wording(held.path):
        return document
    return replace(document, content_hash=short_hash(document.content_hash + exact, _HASH_LENGTH))


def described_as_before(document: Document, history: History) -> Document:
    """A dropped-in version says its own label and date. The rest it has from the version before."""
    last = history.versions[-1]
    said = overlaid(last.description, history.corrected)
    title = said.title or document.title
    is_untitled = title == file_stem(last.record.file)
    if has_title(document) and not history.corrected.title and (is_untitled or series(title) == series(document.title)):
        title = document.title
    return replace(
        document, title=title, edition=said.edition or document.edition, authority=said.authority or document.authority
    )


def last_good(history: History) -> Version | None:
    """The newest version that stands and can still be read."""
    standing = [version for version in history.versions if version.path and version.state == "standing"]
    if not history.is_event:
        standing = oldest_first(standing, lambda version: version.description)
    return standing[-1] if standing else None


def event_version(history: History, document: Document, read: Read) -> Version:
    """Each change to the calls is a version. One that only adds calls takes in the one before, to save room."""
    record = about(replace(document, game=history.game, key=history.key))
    last = history.versions[-1] if history.versions else None
    before = read(Source(last.path)) if last and last.path else None
    if last and before and before.content_hash == document.content_hash:
        return history.add_copy(record.model_copy(update={"hash": last.hash}), document.content)
    used = {own for version in history.versions for own in (version.hash, *version.absorbed)}
    while record.hash in used:
        record = record.model_copy(update={"hash": short_hash(record.hash, _HASH_LENGTH)})
    if last and before and not last.is_standalone and document.entries[: len(before.entries)] == before.entries:
        record = record.model_copy(update={"absorbs": last.hash})
    return history.add_copy(record, document.content)


def with_corrections_from(former: Pack, pack: Pack, key: str) -> Pack:
    """For a document that has moved to another game. The former game's subjects stay behind."""
    brought = former.documents.get(key, KnownDocument()).corrections
    brought = {name: correction for name, correction in brought.items() if correction.kind not in _NAME_A_SUBJECT}
    known = pack.documents.get(key, KnownDocument())
    known = known.model_copy(update={"corrections": brought | known.corrections})
    origins = {f"{key}/{name}": former.origins[f"{key}/{name}"] for name in brought}
    return pack.model_copy(update={"documents": {**pack.documents, key: known}, "origins": origins | pack.origins})
