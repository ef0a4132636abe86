"""The library folder: where its packs, documents, ledgers and archive lie."""

import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from kb.errors import KbError
from kb.library import old_formats
from kb.library.archive import Archive
from kb.library.changes import Changes
from kb.library.files import file_states, files_under, read_model, states_under
from kb.library.game_folders import game_folders
from kb.library.identify import Source
from kb.library.ledger import read_ledgers
from kb.library.names import ARCHIVE, FOLLOWING, RECORD, folders, key_of, listing, visible, visible_files
from kb.library.packs import is_pack_file, load_pack, pack_files
from kb.library.pictures import pictures_in
from kb.library.records import About, description_of, read_about, store_file
from kb.memo import NO_MEMO, Memo
from kb.model import LedgerRow, settings
from kb.model.corrections import EDITS
from kb.model.pack import NO_PACK, Description, Pack
from kb.model.settings import Settings
from kb.text.decode import tidy
from kb.text.fingerprint import short_hash
from kb.text.normalise import name_key

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the starter library inside the package; a clone has it beside the package.
STARTER = PACKAGE / "starter" if (PACKAGE / "starter").is_dir() else PACKAGE.parent / "sources"
DEFAULT = Path("sources")
SETTLING_TIME, _LONGEST_WAIT = 1.0, 60  # seconds


@dataclass(frozen=True)
class Library:
    root: Path
    read_only: bool = False
    memo: Memo = field(default=NO_MEMO, compare=False)  # what this process has already worked out from it

    @classmethod
    def at(cls, root: Path | None, memo: Memo = NO_MEMO) -> "Library":
        """The library at `root`, or else in `sources/`. If there is neither, the read-only starter library."""
        if root is None and not DEFAULT.exists():
            return cls(STARTER, read_only=True, memo=memo)
        if not (root or DEFAULT).is_dir():
            raise KbError(f"{root or DEFAULT} is not a folder.")
        return cls(root or DEFAULT, memo=memo)

    @property
    def archive(self) -> Archive:
        return Archive(self.root / ARCHIVE, self.memo)

    @cached_property
    def game_folders(self) -> dict[Path, str]:
        """The game of each top folder. This is cached, so use `reopened()` after a change."""
        return game_folders(self.root, self.archive, self._built_in.values())

    def reopened(self) -> "Library":
        return Library(self.root, self.read_only, self.memo)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Lock the library, so that a second writer waits. One that can't be written to needs no lock."""
        with ExitStack() as stack:
            if not self.read_only:
                with suppress(OSError):
                    self.archive.folder.mkdir(exist_ok=True)
                    stack.enter_context(FileLock(self.archive.folder / ".lock"))
            yield

    def packs(self) -> dict[str, Pack]:
        return self.packs_and_faults()[0]

    def packs_and_faults(self) -> tuple[dict[str, Pack], dict[str, str]]:
        """The packs and their errors, both by game. A game whose pack has an error keeps its last good pack."""
        packs, faults = {}, {}
        for game in sorted({*self._built_in.values(), *self.game_folders.values()}):
            try:
                packs[game] = self.pack_with(game, {})
            except KbError as error:
                faults[game] = str(error)
                built_in = [path for path in self._pack_files(game) if path.parent in self._built_in]
                packs[game] = self.archive.last_pack(game) or load_pack(built_in)
        return {game: pack for game, pack in packs.items() if pack.name or self._pack_files(game)}, faults

    def pack_with(self, game: str, unsaved: Mapping[Path, dict[str, Any]], is_checked: bool = True) -> Pack:
        """The game's pack as it would be with these files written. If it has no name, its folder may give one."""
        files = self._pack_files(game)
        if unsaved:
            pack = load_pack(files, unsaved, is_checked)
        else:
            pack = self.memo.call(game, load_pack, files, {}, is_checked, reads=lambda: [f.read_bytes() for f in files])
        folder = self.folder_of(game).name
        has_own_capitals = folder not in (folder.lower(), folder.title(), folder.capitalize())  # as "VTES" has
        if not pack.name and (name_key(folder) != name_key(game) or has_own_capitals):
            return pack.model_copy(update={"name": tidy(folder.title() if folder.islower() else folder)})
        return pack

    def has_own_pack(self, game: str) -> bool:
        return any(pack_files(folder) for folder, held in self.game_folders.items() if held == game)

    def game_key(self, name: str, packs: Mapping[str, Pack]) -> str:
        """The game that goes by this key, name or folder; or else the key for a new one."""
        named = [(pack.name or "", game) for game, pack in packs.items()]
        named += [(folder.name, game) for folder, game in self.game_folders.items()]
        if name in packs:
            return name
        if found := next((game for known, game in named if known and name_key(known) == name_key(name)), None):
            return found
        return old_formats.game_with_old_key(name, self.archive.games(), packs) or key_of(name)

    def folder_of(self, game: str) -> Path:
        """The folder that this game's new files go into."""
        candidates = [folder for folder, held in self.game_folders.items() if held == game]
        return min(candidates, key=lambda folder: key_of(folder.name) != game, default=self.root / game)

    def edits_file(self, game: str) -> Path:
        """The part of a game's pack that the editing pages write."""
        return self.folder_of(game) / EDITS

    def sources(self, packs: Mapping[str, Pack]) -> list[Source]:
        """Every document, and every file of a rules team. Digests load from here, never from the built-in packs."""
        digests = {
            folder / known.digest: _digest(folder / known.digest, game, key, known)
            for folder, game in self.game_folders.items()
            for key, known in packs.get(game, NO_PACK).documents.items()
            if known.digest
        }
        return [digests.get(source.path, source) for source in self._walk(self.root)]

    def settings(self) -> Settings:
        path = self.root / settings.FILE_NAME
        return read_model(path, settings.FORMAT, Settings) if path.is_file() else Settings()

    def ledgers(self, game: str) -> dict[str, list[LedgerRow]]:
        """Each document's rows, oldest first: the packs' and then the archive's."""
        found: dict[str, list[LedgerRow]] = {}
        memo = self.memo.for_game(game)
        for folder in self._pack_folders(game):
            for key, rows in read_ledgers(folder / "ledger", memo).items():
                found.setdefault(key, []).extend(rows)
        found |= self.archive.kept_ledgers(game, but=found)
        for key, rows in read_ledgers(self.archive.ledger_folder(game), memo).items():
            found.setdefault(key, []).extend(rows)
        return {key: list(memo.call(key, old_formats.upgrade_ledger, rows)) for key, rows in found.items()}

    def add(self, record: About, content: bytes, changes: Changes) -> Path:
        return store_file(self.folder_of(record.game) / "documents" / record.document, record, content, changes)

    def place_of(self, path: Path) -> str:
        """The path as the archive notes it: the same on every system."""
        return _place(self.root, path)

    def stamp(self) -> str:
        """A hash of the library, the built-in packs and the code. If it is unchanged, so is a build's result."""
        files = (path for root in {STARTER, self.root.resolve()} for path in visible_files(root))
        return f"{self.mark} {short_hash(ascii([code_state(), *file_states([*files, *pictures_in(self.root)])]), 16)}"

    def states_beside_documents(self, game: str) -> list[str]:
        """The file states of a game's ledgers, its archived packs, and the logs of the addresses that it follows."""
        archived = (self.archive.folder / game / name for name in ("ledger", "pack-ledger", "packs"))
        shipped = (folder / "ledger" for folder in self._pack_folders(game))
        return states_under(*archived, *shipped, self.archive.folder / FOLLOWING / game)

    def wait_until_settled(self) -> None:
        """Give a file that is still being written the time to become whole."""
        give_up = time.monotonic() + _LONGEST_WAIT
        while time.monotonic() < give_up and any(map(_has_just_changed, visible_files(self.root))):
            time.sleep(SETTLING_TIME / 10)

    @property
    def mark(self) -> str:
        """A hash of the library's path, which identifies the databases that were built from it."""
        return short_hash(ascii(self.root.resolve()), 12)

    @cached_property
    def _built_in(self) -> dict[Path, str]:
        if self.root.resolve() == STARTER:
            return {}
        return {folder: key_of(folder.name) for folder in folders(STARTER) if pack_files(folder)}

    def _pack_folders(self, game: str) -> list[Path]:
        return [folder for folder, held in (self._built_in | self.game_folders).items() if held == game]

    def _pack_files(self, game: str) -> list[Path]:
        return [path for folder in self._pack_folders(game) for path in pack_files(folder)]

    def _walk(self, folder: Path) -> Iterator[Source]:
        parts = folder.relative_to(self.root).parts
        game = self.game_folders.get(self.root / parts[0]) if parts else None
        if (folder / RECORD).is_file():
            try:
                yield from _beside_record(folder)
            except KbError as error:
                yield Source(folder, game=game, key=folder.parent.name, fault=str(error))
            return
        for path, is_folder in listing(folder):
            if len(parts) == 1 and (path.name == "ledger" or is_pack_file(path)):
                continue
            if not parts and path.name == settings.FILE_NAME:
                continue
            if is_folder:
                yield from self._walk(path)
            else:
                yield Source(path, folder=game)


@cache
def code_state() -> str:
    """A hash of the code's file states. It is cached, since a server that outlives an upgrade runs the old code."""
    return short_hash(ascii(file_states(file for file in files_under(PACKAGE) if file.endswith(".py"))), 16)


@lru_cache(maxsize=4096)  # each change asks it of every document, several times
def _place(root: Path, path: Path) -> str:
    return tidy(path.relative_to(root).as_posix()).strip()


def _has_just_changed(path: Path) -> bool:
    return path.exists() and 0 <= time.time() - path.stat().st_mtime < SETTLING_TIME


def _beside_record(folder: Path) -> Iterator[Source]:
    """The file beside a record, under any name. There is none if it was deleted or moved away."""
    about = read_about(folder)
    files = [folder / about.file]
    if not files[0].is_file():
        files = [path for path in visible(folder) if path.is_file() and path.name != RECORD]
    if len(files) > 1:
        raise KbError(f"{folder / RECORD}: file: there is no {about.file} in this folder. Name the right file there.")
    for path in files:
        yield Source(
            path, description_of(about), about.game, about.document, may_withdraw=bool(about.allow_withdrawals)
        )


def _digest(path: Path, game: str, key: str, original: Description) -> Source:
    described = Description(title=f"Digest of {original.title or key}", edition=original.edition, authority="digest")
    return Source(path, described, game, f"{key}-digest", restates=key)
