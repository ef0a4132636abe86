"""Archive each text that an entry has been published with, so that a pinned link always shows the same one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from kb.errors import KbError
from kb.library.changes import Changes
from kb.library.files import check_format, in_order, next_name
from kb.model import Entry, entry_json

FORMAT = 1
_BANNER = "# rulings-kb texts, format "
_OF = "# of "
_RESTORE = "Restore the file from a backup: it keeps the text of pinned links."


@dataclass(frozen=True, slots=True)
class KeptText:
    id: str
    hash: str  # of its wording, as in the ledger
    layout: str  # the entry as JSON. Few are ever needed, so it is parsed only on demand
    path: Path | None = None

    @classmethod
    def of(cls, entry: Entry, text_hash: str) -> Self:
        return cls(entry.id, text_hash, entry_json.dump_for_archive(entry))

    def entry(self) -> Entry:
        try:
            return entry_json.load(self.layout)
        except (ValidationError, TypeError) as error:
            raise KbError(f"{self.path}: the line of {self.id} is damaged. {_RESTORE}") from error


class PublishedTexts:
    """The archived texts of one document. A version is named by its `mark`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def by_version(self) -> dict[str, list[KeptText]]:
        """Each version's texts, in the order in which they were published."""
        found: dict[str, list[KeptText]] = {}
        for path, version, lines in self._files():
            found.setdefault(version, []).extend(_parse_lines(path, lines))
        return found

    def add(self, version: str, texts: Iterable[KeptText], changes: Changes) -> None:
        """Write the texts to a new file, so that the additions of two people merge without a conflict."""
        lines = [f"{text.id}\t{text.hash}\t{text.layout}" for text in texts]
        if lines:
            content = "\n".join([f"{_BANNER}{FORMAT}", f"{_OF}{version}", *lines, ""]).encode()
            changes.write(self.folder / f"{next_name(self.folder, content)}.tsv", content)

    def keep_only(self, versions: set[str], changes: Changes) -> None:
        for path, version, _ in self._files():
            if version not in versions:
                changes.delete(path)

    def _files(self) -> Iterator[tuple[Path, str, list[str]]]:
        for path in in_order(self.folder.glob("*.tsv")):
            try:
                banner, of, *lines = path.read_text("utf-8-sig").split("\n")
            except ValueError as error:
                raise KbError(f"{path} is damaged. {_RESTORE}") from error
            if not (banner.startswith(_BANNER) and of.startswith(_OF)):
                raise KbError(f"{path}: line 1 or 2 is damaged. {_RESTORE}")
            check_format(path, banner.removeprefix(_BANNER).strip(), FORMAT)
            yield path, of.removeprefix(_OF).strip(), lines


def _parse_lines(path: Path, lines: list[str]) -> Iterator[KeptText]:
    for number, line in enumerate(lines, 3):
        match line.rstrip().split("\t"):
            case [ruling, text_hash, layout] if layout.endswith("}"):
                yield KeptText(ruling, text_hash, layout, path)
            case [""]:
                continue
            case _:
                raise KbError(f"{path}: line {number} is damaged. {_RESTORE}")
