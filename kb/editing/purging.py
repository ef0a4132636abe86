"""Delete every copy of a version's text. The ledger holds only hashes, and stays so that links can say what happened.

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
from kb.library.changes import Changes
from kb.library.edits import Edits, read_edits, without_keys, write_edits
from kb.library.files import Where, delete_staged
from kb.library.folder import Library
from kb.library.history import History, Version
from kb.library.names import visible_files
from kb.library.old_formats import undone_folders
from kb.library.packs import pack_files
from kb.library.records import read_about
from kb.model.corrections import is_from_editor
from kb.pipeline.dating import in_order
from kb.pipeline.load_document import read_contents
from kb.store import cache
from kb.text.fingerprint import letters


def purge(library: Library, db: Path, game: str, key: str, pin: str | None) -> History:
    """One version, or without a `pin` the whole document. The database still has the text until it is built again."""
    with changing(library, db, game) as (holdings, changes):
        history, version = find(holdings, game, key, pin)
        for own in [version] if version else in_order(history):
            managing.take_out(holdings, history, own, "purged", changes, is_alone=bool(version))
        # Only now: without its fixes, a version that still stood would show what they leave out.
        _drop_quotes(holdings.library, history, changes)
        for path in _unpublished_files(history, version):
            managing.delete_with_record(path, changes)
        purged = [own for own in history.versions if own.state == "purged"]
        for copy in (copy for own in purged for copy in own.copies if copy.exists()):
            changes.delete(copy)
        history.texts.keep_only({own.mark for own in history.versions if own not in purged}, changes)
        for folder in (holdings.library.archive.folder, holdings.library.folder_of(game)):
            delete_staged(folder)
    cache.discard(db)
    return history


def _unpublished_files(history: History, version: Version | None) -> Iterator[Path]:
    # What lay in its place is an edit of the last version, and has nothing to do with an older one.
    if version in (None, history.versions[-1]):
        yield from (*managing.spare_files(history), *visible_files(history.set_aside))
    for folder in undone_folders(history.folder):
        about = read_about(folder)
        if not version or about.hash == version.hash:
            yield folder / about.file


@dataclass(frozen=True)
class _PurgedQuotes:
    """Tells which corrections quote a document's purged versions, and none that stays."""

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
        if key != self.key:  # an erratum is placed by the words of another document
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
    """From the packs of each game that it has been in, and from the archive's copies of those."""
    quotes = _PurgedQuotes.of(history)
    for game in dict.fromkeys([history.game, history.home]):
        own, kept = pack_files(library.folder_of(game)), library.archive.kept_packs(game)
        packs = {path: _read_pack(path, history.key) for path in (*own, *kept)}
        dropped: dict[Path, list[Where]] = defaultdict(list)
        subjects, still_used = set(), set()
        for path, pack in packs.items():
            for key, name, correction in _corrections(pack):
                if quotes.is_purged(key, correction):
                    dropped[path].append(("documents", key, "corrections", name))
                    subjects |= {correction.get("new", "")} if correction.get("kind") == "subject" else set()
                elif path in own:
                    still_used.add(correction.get("new", ""))
        for path, keys in dropped.items():
            # A subject that a fix made goes with it. Those of a hand-written pack are the game's.
            if path in kept or is_from_editor(path.name):
                keys += [("subjects", *subject.split("/")) for subject in subjects - still_used]
            write_edits(path, without_keys(packs[path], keys), changes)


def _read_pack(path: Path, key: str) -> Edits:
    """A bad file stops a purge only if it may quote the document."""
    try:
        return read_edits(path)
    except KbError as error:
        if key.encode() in path.read_bytes():
            raise KbError(f"{error}\nNothing was purged, because that file may quote the text.") from error
        return {}


def _corrections(pack: Edits) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Each with its document's key and its own name."""
    for key, document in _mappings(pack.get("documents")):
        for name, correction in _mappings(document.get("corrections")):
            yield key, name, {field: str(value) for field, value in correction.items()}


def _mappings(parent: object) -> list[tuple[str, dict[str, Any]]]:
    return [pair for pair in parent.items() if isinstance(pair[1], dict)] if isinstance(parent, dict) else []
