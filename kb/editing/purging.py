"""Delete every copy of the text of a document, an issued ruling, or one version of either.

The ledger and the pins have none of the text. They stay, so that a link can say what happened.
A purge that was killed is finished by running it again, so each step may find its work already done.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kb.editing import managing
from kb.editing.changing import changing
from kb.editing.listing import find
from kb.errors import KbError
from kb.library import files
from kb.library.changes import Changes
from kb.library.edits import Edits, read_edits, without_keys, write_edits
from kb.library.folder import Library
from kb.library.history import History, Version
from kb.library.issued import VERSION_FORMAT, IssuedHistory, IssuedVersion
from kb.library.names import visible_files
from kb.library.old_formats import undone_folders
from kb.library.packs import pack_files
from kb.library.records import read_about
from kb.model.corrections import is_from_editor
from kb.model.written import IssuedRuling
from kb.pipeline.dating import in_order
from kb.pipeline.load_document import read_contents
from kb.store import cache
from kb.text.dates import today
from kb.text.fingerprint import letters

_NOTICE = "The text of this ruling was purged from this library for good."


def purge(library: Library, db: Path, game: str, key: str, pin: str | None) -> History:
    """Purge the version `pin`, or else the whole document. The database has the text until the next build."""
    with changing(library, db, game) as (inventory, changes):
        history, version = find(inventory, game, key, pin)
        for each in [version] if version else in_order(history):
            managing.take_out(inventory, history, each, "purged", changes, restore_previous=bool(version))
        # Drop its fixes only now. Without them, a version that was still published would show the text they omit.
        _drop_quotes(inventory.library, history, changes)
        for path in _unpublished_files(history, version):
            managing.delete_with_record(path, changes)
        purged = [each for each in history.versions if each.state == "purged"]
        for copy in (copy for each in purged for copy in each.copies if copy.exists()):
            changes.delete(copy)
        history.texts.keep_only({each.mark for each in history.versions if each not in purged}, changes)
        _delete_half_written(inventory.library, game)
    cache.discard(db)
    return history


def _delete_half_written(library: Library, game: str) -> None:
    """Delete the temporary files of interrupted writes, which may hold the text too."""
    for folder in (library.archive.folder, library.folder_of(game)):
        files.delete_staged(folder)


def _unpublished_files(history: History, version: Version | None) -> Iterator[Path]:
    # An unpublished file in the document's place is an edit of the last version, so it goes only with that one.
    if version in (None, history.versions[-1]):
        yield from (*managing.spare_files(history), *visible_files(history.set_aside))
    for folder in undone_folders(history.folder):
        about = read_about(folder)
        if not version or about.hash == version.hash:
            yield folder / about.file


@dataclass(frozen=True)
class _PurgedQuotes:
    """Decides which corrections must go, because they quote text that only purged versions have."""

    key: str
    purged_names: set[str]  # the hashes and labels by which a correction names its version
    purged_text: str
    other_text: str | None  # None if every version is purged

    @classmethod
    def of(cls, history: History) -> "_PurgedQuotes":
        purged = [version for version in history.versions if version.state == "purged"]
        others = [version for version in history.versions if version not in purged]
        names = {name for version in purged for name in (version.hash, *version.pins)}
        return cls(history.key, names, _text_of(purged), _text_of(others) if others else None)

    def is_purged(self, key: str, correction: dict[str, str]) -> bool:
        if key != self.key:  # another document's erratum may be placed by quoting this one
            return correction.get("kind") == "place" and self._is_only_in_purged(correction.get("new", ""))
        if self.other_text is None:
            return True
        if correction.get("version") in self.purged_names and letters(correction.get("old", "")) not in self.other_text:
            return True
        return self._is_only_in_purged(correction.get("old", ""))

    def _is_only_in_purged(self, quote: str) -> bool:
        return bool(quote) and letters(quote) in self.purged_text and letters(quote) not in (self.other_text or "")


def _text_of(versions: Iterable[Version]) -> str:
    texts: list[str] = []
    for path in filter(None, (version.path for version in versions)):
        with suppress(KbError):  # no correction is made on a file that can't be read
            contents = read_contents(path)[1]
            texts += [contents.wording, *(block.text for block in contents.interpreted({}).blocks)]
    return "".join(map(letters, texts))


def _drop_quotes(library: Library, history: History, changes: Changes) -> None:
    """Delete the corrections that quote purged text, from the document's present and first game, and archived packs."""
    quotes = _PurgedQuotes.of(history)
    for game in dict.fromkeys([history.game, history.home]):
        current, archived = pack_files(library.folder_of(game)), library.archive.kept_packs(game)
        packs = {path: _read_pack(path, history.key) for path in (*current, *archived)}
        dropped: dict[Path, list[files.Where]] = defaultdict(list)
        subjects, still_used = set(), set()
        for path, pack in packs.items():
            for key, name, correction in _corrections(pack):
                if quotes.is_purged(key, correction):
                    dropped[path].append(("documents", key, "corrections", name))
                    if correction.get("kind") == "subject":
                        subjects.add(correction.get("new", ""))
                elif path in current:
                    still_used.add(correction.get("new", ""))
        for path, keys in dropped.items():
            # Delete a subject that only a dropped fix used, but never from a hand-written pack.
            if path in archived or is_from_editor(path.name):
                keys += [("subjects", *subject.split("/")) for subject in subjects - still_used]
            write_edits(path, without_keys(packs[path], keys), changes)


def _read_pack(path: Path, key: str) -> Edits:
    """Read a pack file. One that can't be read stops the purge only if it mentions the document."""
    try:
        return read_edits(path)
    except KbError as error:
        if key.encode() in path.read_bytes():
            raise KbError(f"{error}\nNothing was purged, because that file may quote the text.") from error
        return {}


def _corrections(pack: Edits) -> Iterator[tuple[str, str, dict[str, str]]]:
    """List a pack file's corrections, as (the document's key, the correction's name, its fields)."""
    for key, document in _mappings(pack.get("documents")):
        for name, correction in _mappings(document.get("corrections")):
            yield key, name, {field: str(value) for field, value in correction.items()}


def _mappings(parent: object) -> list[tuple[str, dict[str, Any]]]:
    return [pair for pair in parent.items() if isinstance(pair[1], dict)] if isinstance(parent, dict) else []


def purge_issued(library: Library, db: Path, game: str, ruling: str, pin: str | None) -> None:
    """Purge the earlier version `pin`, or else the whole ruling. The database has the text until the next build."""
    with changing(library, db, game) as (inventory, changes):
        history = inventory.issued.histories[ruling]
        if pin:
            _check_is_earlier(history, pin)
        else:
            # Delete its files before the archive's text. A file that a crash left behind would be issued again.
            for path in dict.fromkeys(inventory.issued.files[ruling]):
                changes.delete(path)
        for path in files.in_order(history.folder.glob("*.yml")):
            version = files.read_model(path, VERSION_FORMAT, IssuedVersion)
            if pin in (None, version.hash):
                changes.write(path, _without_words(version).content)
        _delete_half_written(inventory.library, game)
    cache.discard(db)


def _check_is_earlier(history: IssuedHistory, pin: str) -> None:
    pins = [version.hash for version in history.versions]
    if pin not in pins:
        raise KbError(f"{history.id} has no version {pin!r}. Its versions are: {', '.join(pins)}.")
    # A later version must already have replaced it, or the version before it would count again.
    later = (version.ruling for version in history.versions[pins.index(pin) + 1 :])
    if not any(ruling.withdrawn or ruling.date <= today() for ruling in later):
        raise KbError(f"{pin} is in force, or is the latest version. Correct the ruling first, or purge all of it.")


def _without_words(version: IssuedVersion) -> IssuedVersion:
    kept = version.ruling.model_dump(include={"id", "game", "edition", "team", "authority", "date", "withdrawn"})
    notice = IssuedRuling.model_validate({**kept, "text": _NOTICE})
    return IssuedVersion(recorded=version.recorded, after=version.after, ruling=notice, purged=version.hash)
