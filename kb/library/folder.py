"""The library folder: where its packs, documents, ledgers and archive lie."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from kb.errors import KbError
from kb.library.identify import Source
from kb.library.ledger import append_to_ledger, read_ledger
from kb.library.packs import is_pack_file, load_pack, pack_files
from kb.library.records import RECORD, About, read_record, store_with_record
from kb.model import Document, LedgerRow
from kb.model.pack import Description, Pack
from kb.text.fingerprint import short_hash
from kb.text.normalise import slug

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the starter library inside the package; a clone has it beside the package.
STARTER = PACKAGE / "starter" if (PACKAGE / "starter").is_dir() else PACKAGE.parent / "sources"
DEFAULT = Path("sources")
ARCHIVE = "_archive"
_CLUTTER = ("thumbs.db", "desktop.ini", "readme", "readme.md", "readme.txt", "__macosx")


@dataclass(frozen=True)
class Library:
    root: Path
    read_only: bool = False

    @classmethod
    def at(cls, root: Path | None) -> "Library":
        """With no folder named and no `sources/` here, the starter library."""
        if root is None and not DEFAULT.exists():
            return cls(STARTER, read_only=True)
        if not (root or DEFAULT).is_dir():
            raise KbError(f"{root or DEFAULT} is not a folder.")
        return cls(root or DEFAULT)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A second writer waits here. A library that can't be written to needs no lock."""
        with ExitStack() as stack:
            if not self.read_only:
                with suppress(OSError):
                    (self.root / ARCHIVE).mkdir(exist_ok=True)
                    stack.enter_context(FileLock(self.root / ARCHIVE / ".lock"))
            yield

    def packs(self) -> dict[str, Pack]:
        games = {slug(folder.name) for root in (STARTER, self.root) for folder in _folders(root) if pack_files(folder)}
        return {game: load_pack(self._pack_folders(game)) for game in sorted(games)}

    def edits_file(self, game: str) -> Path:
        """The part of a game's pack that the editing pages write."""
        return self.root / game / "edits.yml"

    def pack_with(self, game: str, edits: dict[str, Any]) -> Pack:
        """The game's pack as it would be with this in its edits file."""
        return load_pack(self._pack_folders(game), (self.edits_file(game), edits))

    def sources(self, packs: Mapping[str, Pack]) -> list[Source]:
        """Every document in the library. Digests load from here alone, never from the built-in packs."""
        digests = {
            folder / known.digest: _digest(folder / known.digest, slug(folder.name), key, known)
            for folder in _folders(self.root)
            for key, known in packs.get(slug(folder.name), Pack()).documents.items()
            if known.digest
        }
        archived = self._archived_by_size()
        return [digests.get(source.path) or _with_first_hash(source, archived) for source in self._walk(self.root)]

    def archived(self, document: Document) -> dict[str, Source]:
        """A copy of each version of this document that a build has read, by its hash, oldest first."""
        return dict(_in_order(self.copies(document.game, document.key)))

    def last_copies(self, but: Container[tuple[str, str]]) -> Iterator[Source]:
        """The newest archived copy of each document, except for these games and keys."""
        for game in _folders(self.root / ARCHIVE):
            for key in (key for key in _folders(game / "documents") if (game.name, key.name) not in but):
                yield from (copy for _, copy in _in_order(key)[-1:])

    def ledgers(self, game: str) -> dict[str, list[LedgerRow]]:
        """Each document's rows, oldest first: the packs' and then the archive's."""
        found: dict[str, list[LedgerRow]] = {}
        for folder in (*self._pack_folders(game), self.root / ARCHIVE / game):
            for path in sorted(folder.glob("ledger/[!.]*.tsv")):
                found.setdefault(path.stem, []).extend(read_ledger(path))
        return found

    def add(self, document: Document) -> Path:
        return store_with_record(self.versions(document.game, document.key), document)

    def archive(self, document: Document, new_rows: Sequence[LedgerRow]) -> None:
        """Record the document's new ledger rows, and keep a copy of it unless it is one of our digests."""
        if self.read_only:
            raise PermissionError(f"{self.root} is read-only")
        if new_rows:
            append_to_ledger(self.ledger_file(document.game, document.key), new_rows)
        copies = self.copies(document.game, document.key)
        held = {(content_hash, copy.path.name) for content_hash, copy in _in_order(copies)}
        # Under each name that it has had: a file that is renamed, and later rewritten, is then still known.
        if not document.restates and (document.content_hash, document.file_name) not in held:
            store_with_record(copies, document)

    def stamp(self) -> str:
        """Changes whenever a build might give another result: with the library, the built-in packs or the code."""
        files = (path for root in {STARTER, self.root.resolve()} for path in _visible_files(root))
        return short_hash(ascii([str(self.root.resolve()), *code_states(), *_states(files)]), 16)

    def versions(self, game: str, key: str) -> Path:
        """Where the added versions of a document lie."""
        return self.root / game / "documents" / key

    def copies(self, game: str, key: str) -> Path:
        return self.root / ARCHIVE / game / "documents" / key

    def ledger_file(self, game: str, key: str) -> Path:
        return self.root / ARCHIVE / game / "ledger" / f"{key}.tsv"

    def _archived_by_size(self) -> dict[int, list[Source]]:
        found: dict[int, list[Source]] = defaultdict(list)
        for key in (key for game in _folders(self.root / ARCHIVE) for key in _folders(game / "documents")):
            with suppress(KbError):  # it is reported if its document is built
                for _, copy in _in_order(key):
                    found[copy.path.stat().st_size].append(copy)
        return found

    def _pack_folders(self, game: str) -> list[Path]:
        roots = [self.root] if self.root.resolve() == STARTER else [STARTER, self.root]
        return [folder for root in roots for folder in _folders(root) if slug(folder.name) == game]

    def _walk(self, folder: Path) -> Iterator[Source]:
        if (folder / RECORD).is_file():
            yield _recorded(folder, read_record(folder))
            return
        parts = folder.relative_to(self.root).parts
        for path in _visible(folder):
            if len(parts) == 1 and (path.name == "ledger" or is_pack_file(path)):
                continue
            if path.is_dir():
                yield from self._walk(path)
            else:
                yield Source(path, folder=parts[0] if parts else None)


@cache
def code_states() -> list[str]:
    """Taken once: a server that outlives an upgrade must not stamp its builds as those of the new code."""
    return _states(PACKAGE.rglob("*.py"))


def _states(files: Iterable[Path]) -> list[str]:
    return sorted(f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files if path.exists())


def _in_order(copies: Path) -> list[tuple[str, Source]]:
    """The hash and the source of each copy in this folder, oldest first."""
    records = sorted(((folder, read_record(folder)) for folder in _folders(copies)), key=lambda pair: pair[1].order)
    return [(about.hash, replace(_recorded(folder, about), first_hash=about.hash)) for folder, about in records]


def _with_first_hash(source: Source, archived: Mapping[int, list[Source]]) -> Source:
    with suppress(OSError):  # reading the document has the words for it
        for copy in archived.get(source.path.stat().st_size, ()):
            if copy.path.read_bytes() == source.path.read_bytes():
                return replace(source, first_hash=copy.first_hash)
    return source


def _recorded(folder: Path, about: About) -> Source:
    return Source(
        folder / about.file,
        about,
        about.game,
        about.document,
        order=about.order,
        may_withdraw=bool(about.allow_withdrawals),
    )


def _digest(path: Path, game: str, key: str, original: Description) -> Source:
    said = Description(title=f"Digest of {original.title or key}", edition=original.edition, authority="digest")
    return Source(path, said, game, f"{key}-digest", restates=key)


def _visible(folder: Path) -> list[Path]:
    def is_clutter(name: str) -> bool:
        return name.startswith((".", "~$")) or name.endswith("~") or name == ARCHIVE or name.lower() in _CLUTTER

    return [path for path in sorted(folder.iterdir()) if not is_clutter(path.name)] if folder.is_dir() else []


def _folders(parent: Path) -> list[Path]:
    return [path for path in _visible(parent) if path.is_dir()]


def _visible_files(folder: Path) -> Iterator[Path]:
    for path in _visible(folder):
        yield from _visible_files(path) if path.is_dir() else [path]
