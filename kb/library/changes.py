"""Writes to a library that can be taken back together."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kb.library.files import create_folder, write_atomically


class Changes:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._before: dict[Path, bytes | None] = {}

    def write(self, path: Path, content: bytes) -> None:
        self._remember(path)
        write_atomically(path, content)

    def create_folder(self, folder: Path, files: dict[str, bytes]) -> None:
        create_folder(folder, files)
        for name in files:
            self._before.setdefault(folder / name, None)

    def delete(self, path: Path) -> None:
        self._remember(path)
        self._unlink(path)

    def has_touched(self, path: Path) -> bool:
        return path in self._before

    def take_back(self) -> None:
        for path, content in reversed(self._before.items()):
            with suppress(OSError):  # the write that failed may fail here too, and the rest must still be undone
                if content is None:
                    self._unlink(path)
                else:
                    write_atomically(path, content)

    def _remember(self, path: Path) -> None:
        if path not in self._before:
            self._before[path] = path.read_bytes() if path.is_file() else None

    def _unlink(self, path: Path) -> None:
        """Delete the file, and each folder that this leaves empty."""
        path.unlink(missing_ok=True)
        with suppress(OSError):
            for folder in path.relative_to(self._root).parents[:-1]:
                (self._root / folder).rmdir()


@contextmanager
def all_or_nothing(root: Path) -> Iterator[Changes]:
    changes = Changes(root)
    try:
        yield changes
    except BaseException:
        changes.take_back()
        raise
