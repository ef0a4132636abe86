"""A library's issued rulings: each one's file, and the versions of it that the archive keeps.

A ruling's id is in its file, so it needs no ledger, and may be moved or renamed freely.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import yaml

from kb.errors import KbError
from kb.library.archive import Archive
from kb.library.changes import Changes
from kb.library.cut_words import cut_by_comments
from kb.library.files import as_yaml, file_states, in_order, next_name, read_model, states_under
from kb.library.names import folders
from kb.model.pack import Date, FileModel, Text
from kb.model.written import ASKED_FORMAT, RULING_FORMAT, AlsoAsked, IssuedRuling, written_kind
from kb.text.dates import today
from kb.text.fingerprint import short_hash

VERSION_FORMAT = 1
FOLDER = "issued"  # in a game's folder, and in its part of the archive
_LARGEST = 500_000  # bytes
_ID = re.compile(rb"\bid\W+([a-z0-9-]+)")


class IssuedVersion(FileModel):
    """One version, as the archive keeps it."""

    recorded: Date  # the day that the library first had it
    after: Text | None = None  # the hash of the version before, so that a wording which comes back has a pin of its own
    ruling: IssuedRuling
    purged: Text | None = None  # the hash that it had. Its ruling then has a notice in place of its words

    @cached_property
    def hash(self) -> str:
        as_json = self.ruling.model_dump_json(exclude_defaults=True)
        return self.purged or short_hash(f"{self.after or ''} {as_json}", 12)

    @cached_property
    def content(self) -> bytes:
        return as_yaml(VERSION_FORMAT, self.model_dump(mode="json", exclude_defaults=True))


@dataclass
class IssuedHistory:
    folder: Path  # in the archive
    saved: tuple[IssuedVersion, ...] = ()  # oldest first
    unsaved: IssuedVersion | None = None
    file: Path | None = None  # None if it has been deleted
    is_kept: bool = False  # its file can't be published, so its last version stays on the site

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def game(self) -> str:
        return self.folder.parents[1].name

    @property
    def versions(self) -> tuple[IssuedVersion, ...]:
        return (*self.saved, self.unsaved) if self.unsaved else self.saved

    def save(self, changes: Changes) -> None:
        if self.unsaved:
            content = self.unsaved.content
            changes.write(self.folder / f"{next_name(self.folder, content)}.yml", content)
            self.saved, self.unsaved = self.versions, None


@dataclass
class Issued:
    archive: Archive
    histories: dict[str, IssuedHistory] = field(default_factory=dict)  # by id
    also_asked: dict[str, list[AlsoAsked]] = field(default_factory=lambda: defaultdict(list))  # by game
    bad_files: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    files: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))  # by id, each file of the ruling

    @property
    def games(self) -> set[str]:
        return {history.game for history in self.histories.values()}

    def of_game(self, game: str) -> list[IssuedHistory]:
        """The game's issued rulings, in the order in which they were first issued."""
        histories = (history for history in self.histories.values() if history.game == game)
        return sorted(histories, key=lambda history: (history.versions[0].recorded, history.id))

    def state(self, game: str) -> object:
        """A value that changes with any of the game's issued rulings or players' wordings."""
        rulings = [
            ([(v.hash, v.purged) for v in history.versions], bool(history.file)) for history in self.of_game(game)
        ]
        return rulings, self.also_asked[game]

    def read_files(self, files: Iterable[Path], refused: Mapping[Path, str]) -> None:
        """Read the archived versions, and then the files. `refused` has those known to be bad, with the reasons."""
        memo = self.archive.memo
        for folder in (path for game in self.archive.games() for path in folders(self.archive.folder / game / FOLDER)):
            if saved := memo.call(folder, _read_versions, folder, reads=partial(states_under, folder)):
                self.histories[folder.name] = IssuedHistory(folder, saved)
        bad = []
        # A file comes before its copies, whose names are longer.
        for path in sorted(files, key=lambda path: (len(path.name), path)):
            try:
                if path in refused:
                    raise KbError(refused[path])
                found, warnings = memo.call(path, _read_with_warnings, path, reads=partial(file_states, [path]))
                self.warnings += warnings
                self.files[found.ruling if isinstance(found, AlsoAsked) else found.id].append(path)
                if isinstance(found, AlsoAsked):
                    self.also_asked[found.game].append(found)
                else:
                    self._receive(path, found)
            except (KbError, OSError) as error:
                self.bad_files.append(str(error))
                bad.append(path)
        for path in bad:
            self._keep_last_version(path)

    def _receive(self, path: Path, ruling: IssuedRuling) -> None:
        history = self.histories.get(ruling.id) or IssuedHistory(self.archive.folder / ruling.game / FOLDER / ruling.id)
        last = history.versions[-1] if history.versions else None
        if history.file:
            if last and last.ruling != ruling:
                raise KbError(f"{path} has the same id as {history.file}, and other words. Keep only one of them.")
            return
        if ruling.game != history.game:
            raise KbError(f"{path}: game: it was issued for {history.game}. Give it a new id to issue it for another.")
        if not last or last.ruling != ruling:
            history.unsaved = IssuedVersion(recorded=today(), after=last.hash if last else None, ruling=ruling)
        history.file = path
        self.histories[ruling.id] = history

    def _keep_last_version(self, bad: Path) -> None:
        """Keep a ruling on the site although its file is broken. It is found by the id in the file's name or text."""
        content = b""
        with suppress(OSError):
            content = bad.read_bytes()
        stated = [found.decode() for found in _ID.findall(content.replace(b"\0", b""))]  # UTF-16 has zero bytes
        for history in filter(None, map(self.histories.get, [*stated, bad.name.partition(".")[0]])):
            self.files[history.id].append(bad)
            if not history.file and written_kind(bad.name) == "ruling":
                history.file, history.is_kept = bad, True


def archived_ids(archive: Archive, game: str) -> set[str]:
    folder = archive.folder / game / FOLDER
    return {path.name for path in folder.iterdir()} if folder.is_dir() else set()


def restore(archive: Archive, contents: Iterable[bytes], changes: Changes) -> None:
    """Put one ruling's versions back, from the files that the archive had. Each goes after the one that it follows."""
    loaded = (yaml.safe_load(content) for content in contents)
    versions = [IssuedVersion.model_validate({k: v for k, v in data.items() if k != "format"}) for data in loaded]
    follows = {version.hash: version.after for version in versions}

    def depth(pin: str | None) -> int:
        return 1 + depth(follows[pin]) if pin and pin in follows else 0

    for version in sorted(versions, key=lambda version: (depth(version.hash), version.recorded)):
        folder = archive.folder / version.ruling.game / FOLDER / version.ruling.id
        IssuedHistory(folder, unsaved=version).save(changes)


def _read_with_warnings(path: Path) -> tuple[IssuedRuling | AlsoAsked, list[str]]:
    return read_written(path), list(cut_by_comments(path))


def read_written(path: Path) -> IssuedRuling | AlsoAsked:
    if path.stat().st_size > _LARGEST:
        raise KbError(f"{path}: it is over {_LARGEST // 1000} kB, which is too long for one ruling.")
    if written_kind(path.name) == "asked":
        return read_model(path, ASKED_FORMAT, AlsoAsked)
    return read_model(path, RULING_FORMAT, IssuedRuling)


def _read_versions(folder: Path) -> tuple[IssuedVersion, ...]:
    """A ruling's archived versions, each once. Two copies of a library may have recorded one before a merge."""
    found: dict[str, IssuedVersion] = {}
    for path in in_order(folder.glob("*.yml")):
        version = read_model(path, VERSION_FORMAT, IssuedVersion)
        found.setdefault(version.hash, version)
    return tuple(found.values())
