"""The archive: each document's history and ledger, and the packs that they were last read with."""

import os
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from kb.library.changes import Changes
from kb.library.files import as_yaml, in_order, next_name, states_under
from kb.library.history import History, Version
from kb.library.ledger import append_to_ledger, ledger_files, read_ledger
from kb.library.names import FOLLOWING, RECORD, folders
from kb.library.packs import load_pack
from kb.library.records import read_log
from kb.memo import Memo
from kb.model import LedgerRow
from kb.model.corrections import EDITS, is_from_editor
from kb.model.pack import FORMAT, Pack
from kb.text.fingerprint import short_hash

_LOGGED = ("*/documents/*/*", "*/issued/*/*", f"{FOLLOWING}/*/*/*/*")


@dataclass(frozen=True)
class Archive:
    folder: Path
    memo: Memo

    def games(self) -> list[str]:
        return [folder.name for folder in folders(self.folder) if not folder.name.startswith("_")]

    def histories(self) -> list[History]:
        paths = (path for game in self.games() for path in folders(self.folder / game / "documents"))
        return [history for history in map(self._history, paths) if history.versions]

    def _history(self, folder: Path) -> History:
        files = states_under(folder)
        return History.played(folder, self.memo.call(folder, read_log, folder, reads=lambda: files), files)

    def with_copies(self, game: str) -> set[str]:
        """The keys of the documents that have a copy in this game's own folder. No file is read."""
        return {path.partition("/")[0] for path in _matching(f"{self.folder}/{game}/documents", ["*", "*", RECORD])}

    def with_ledgers(self, game: str) -> set[str]:
        return set(_matching(str(self.ledger_folder(game)), ["*"]))

    def stamp(self) -> str:
        """A hash that changes with each copy, note and check. Their names are enough, since each holds a hash."""
        logged = [path for pattern in _LOGGED for path in _matching(str(self.folder), pattern.split("/"))]
        return short_hash(ascii(sorted(logged)), 8)

    def new_history(self, game: str, key: str) -> History:
        return History(self.folder / game / "documents" / key, key, game)

    def ledger_folder(self, game: str) -> Path:
        return self.folder / game / "ledger"

    def record_ids(self, history: History, rows: Sequence[LedgerRow], changes: Changes) -> None:
        if rows:
            append_to_ledger(self.ledger_folder(history.home) / history.key, rows, changes)

    def keep_ledgers(self, game: str, folder: Path, changes: Changes) -> None:
        """Archive the ledgers that ship with a pack, so that links still work if its folder is deleted."""
        for key, paths in ledger_files(folder).items():
            kept = self.folder / game / "pack-ledger" / key
            for content in map(Path.read_bytes, paths):
                name = f"{next_name(kept, content)}.tsv"
                if not any(kept.glob(f"*-{name.partition('-')[2]}")):
                    changes.write(kept / name, content)

    def kept_ledgers(self, game: str, but: Container[str]) -> dict[str, list[LedgerRow]]:
        """The archived rows of the pack's ledgers, by document. Rows that several copies repeat are given once."""
        files = ledger_files(self.folder / game / "pack-ledger")
        return {
            key: list(dict.fromkeys(row for path in paths for row in read_ledger(path)))
            for key, paths in files.items()
            if key not in but
        }

    def kept_packs(self, game: str) -> list[Path]:
        """The game's archived packs, oldest first."""
        return in_order((self.folder / game / "packs").glob("*.yml"))

    def last_pack(self, game: str) -> Pack | None:
        """The pack as it was last archived, so that rulings read as before if it is deleted or broken."""
        if not (kept := self.kept_packs(game)):
            return None
        return load_pack(kept[-1:])

    def keep_pack(self, game: str, pack: Pack, changes: Changes) -> None:
        """Archive the pack, unless it is the same as the last archived one."""
        data = pack.model_dump(mode="json", exclude_unset=True, exclude_none=True, exclude={"origins"})
        # Where a correction came from decides whether it carries over.
        fixes = {name: EDITS for name, origin in pack.origins.items() if is_from_editor(origin)}
        content = as_yaml(FORMAT, {**data, "origins": fixes})
        if [path.read_bytes() for path in self.kept_packs(game)[-1:]] != [content]:
            folder = self.folder / game / "packs"
            changes.write(folder / f"{next_name(folder, content)}.yml", content)


def _matching(folder: str, pattern: Sequence[str]) -> list[str]:
    """The paths that match the pattern, where "*" is any name that is not hidden. `glob` takes ten times as long."""
    try:
        names = [name for name in os.listdir(folder) if pattern[0] in (name, "*") and name[0] != "."]  # noqa: PTH208
    except OSError:
        return []
    if not pattern[1:]:
        return names
    return [f"{name}/{path}" for name in names for path in _matching(f"{folder}/{name}", pattern[1:])]


class CopyIndex:
    """Finds the versions that have a file's very bytes, without reading it as a document."""

    def __init__(self, histories: Iterable[History]) -> None:
        self._by_size: dict[int, list[tuple[History, Version, _File]]] = defaultdict(list)
        for history in histories:
            for version in history.versions:
                for copy in map(_File.at, filter(Path.is_file, version.copies)):
                    self._by_size[copy.size].append((history, version, copy))

    def matches(self, path: Path) -> list[tuple[History, Version]]:
        with suppress(OSError):  # the error is reported when the document is read
            file = _File.at(path)
            return [(history, version) for history, version, copy in self._by_size[file.size] if _is_copy(file, copy)]
        return []


class _File(NamedTuple):
    """A file and its state. It compares unequal after any write, so it can be a cache key."""

    path: Path
    size: int
    state: tuple[int, int, int]

    @classmethod
    def at(cls, path: Path) -> Self:
        state = path.stat()
        return cls(path, state.st_size, (state.st_ino, state.st_mtime_ns, state.st_ctime_ns))


@lru_cache(maxsize=4096)  # each change to a library compares all its documents, several times
def _is_copy(file: _File, copy: _File) -> bool:
    return file.path.read_bytes() == copy.path.read_bytes()
