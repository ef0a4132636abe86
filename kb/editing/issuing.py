"""Write a rules team's files: an issued ruling, the players' wordings of a question, and the site's settings."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from kb.editing.changing import restore_digests
from kb.errors import KbError
from kb.library.changes import Changes
from kb.library.commented_yaml import readable_yaml, rewriting
from kb.library.files import read_model
from kb.library.folder import DEFAULT, Library
from kb.library.issued import FOLDER, Issued
from kb.library.names import visible_files
from kb.model import settings
from kb.model.pack import FileModel
from kb.model.settings import Settings
from kb.model.written import (
    ASKED_FORMAT,
    ASKED_SUFFIX,
    RULING_FORMAT,
    RULING_SUFFIX,
    AlsoAsked,
    IssuedRuling,
    written_kind,
)
from kb.text.fingerprint import short_hash


class RulingChangedError(KbError):
    def __init__(self, current: IssuedRuling) -> None:
        super().__init__("This ruling has been changed since this correction was begun, so yours is not published yet.")
        self.current = current


def mark(record: FileModel) -> str:
    """A hash of the record, for a form to send back, so that a stale page can't silently undo a later change."""
    return short_hash(record.model_dump_json(exclude_defaults=True), 12)


def own_library(library: Library) -> Library:
    """A library that can be written to. The starter library is replaced by `sources/`, with the same digests."""
    if not library.read_only:
        return library
    restore_digests(Library(DEFAULT), Changes(DEFAULT))
    return Library(DEFAULT, memo=library.memo)


def find(library: Library, ruling: str) -> tuple[IssuedRuling, Path | None]:
    """The issued ruling with this id, and its file. If the file was deleted, the ruling's last archived version."""
    issued = Issued(library.archive)
    issued.read_files(_files(library, "ruling"), {})
    if not (history := issued.histories.get(ruling)):
        raise KbError("The rules team has issued no ruling with that id.")
    if history.is_kept:
        raise KbError(f"{history.file} can't be published as it is. Mend it before you change the ruling here.")
    return history.versions[-1].ruling, history.file


def issue(library: Library, ruling: IssuedRuling, corrects: str, changes: Changes) -> Path:
    """Write a ruling's file. `corrects` is the mark of the version that it replaces, if any. Safe to do twice."""
    with library.locked():
        path = library.folder_of(ruling.game) / FOLDER / f"{ruling.id}{RULING_SUFFIX}"
        current, file = find(library, ruling.id) if corrects or path.exists() else (None, None)
        if current and current != ruling and mark(current) != corrects:
            raise RulingChangedError(current)
        _write(file or path, RULING_FORMAT, current if file else None, ruling, changes)
        return file or path


def also_asked(library: Library, ruling: str) -> dict[Path, AlsoAsked]:
    """The files of players' wordings for a ruling. A broken file is an error here only if it names this ruling."""
    found = {}
    for path in _files(library, "asked"):
        if ruling.encode() in path.read_bytes() or ruling in path.name:
            found[path] = read_model(path, ASKED_FORMAT, AlsoAsked)
    return {path: kept for path, kept in found.items() if kept.ruling == ruling}


def questions_of(library: Library, ruling: str) -> list[str]:
    return list(dict.fromkeys(asked for kept in also_asked(library, ruling).values() for asked in kept.questions))


def set_also_asked(library: Library, game: str, ruling: str, questions: Sequence[str]) -> None:
    changes = Changes(library.root)
    with library.locked():
        held = also_asked(library, ruling)
        path = next(iter(held), library.folder_of(game) / FOLDER / f"{ruling}{ASKED_SUFFIX}")
        if questions:
            kept = AlsoAsked(game=game, ruling=ruling, questions=tuple(dict.fromkeys(questions)))
            _write(path, ASKED_FORMAT, held.pop(path, None), kept, changes)
        for spare in held:
            changes.delete(spare)


def set_settings(library: Library, new_settings: Settings) -> None:
    with library.locked():
        path = library.root / settings.FILE_NAME
        _write(
            path, settings.FORMAT, library.settings() if path.exists() else None, new_settings, Changes(library.root)
        )


def _files(library: Library, kind: str) -> list[Path]:
    return [path for path in visible_files(library.root) if written_kind(path.name) == kind]


def _write(path: Path, file_format: int, held: FileModel | None, record: FileModel, changes: Changes) -> None:
    """Write a record over `held`, changing only the keys that differ, so that comments and layout are kept."""
    if not held:
        changes.write(path, readable_yaml({"format": file_format, **_values(record)}).encode())
        return
    before, after = _values(held), _values(record)
    with rewriting(path, changes) as data:
        for name in before.keys() - after.keys():
            data.pop(name, None)
        for name, value in after.items():
            if value != before.get(name):
                data[name] = value


def _values(record: FileModel) -> Mapping[str, object]:
    return record.model_dump(mode="json", exclude_defaults=True)
