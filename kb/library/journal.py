"""A log of what the editing pages have published, so that it can be undone, even after a restart."""

from pathlib import Path

from kb.library import old_formats
from kb.library.changes import Changes
from kb.library.files import as_yaml, in_order, next_name, read_yaml, validated
from kb.library.folder import Library
from kb.library.history import History, Version
from kb.model.pack import FileModel, Key

FORMAT = 2


class Publication(FileModel):
    game: Key
    document: Key
    title: str
    hash: str
    version: str | None = None
    created_library: bool = False

    @property
    def mark(self) -> str:
        """Identifies this publication in a form, so that a second press of Undo takes back nothing more."""
        return f"{self.game}.{self.document}.{self.hash}.{self.version or ''}"

    def published(self, histories: list[History]) -> tuple[History, Version] | None:
        """The version that it published, if that is still in the library."""
        for history in (h for h in histories if h.key == self.document and self.game in (h.game, h.home)):
            if (version := history.find(self.hash, self.version)) and version.files:
                return history, version
        return None


def record(library: Library, publication: Publication, changes: Changes) -> None:
    content = as_yaml(FORMAT, publication.model_dump(mode="json", exclude_none=True))
    changes.write(_folder(library) / f"{next_name(_folder(library), content)}.yml", content)


def undoable(library: Library, histories: list[History]) -> dict[Path, Publication]:
    """Each game's last publication that is still in the library, newest first."""
    last: dict[str, tuple[Path, Publication]] = {}
    for path in reversed(in_order(_folder(library).glob("*.yml"))):
        publication = validated(path, Publication, old_formats.upgrade_publication(read_yaml(path, FORMAT)))
        if publication.published(histories):
            last.setdefault(publication.game, (path, publication))
    return dict(last.values())


def _folder(library: Library) -> Path:
    return library.archive.folder / "_published"  # no game's key has an underscore
