"""What each publication from the editing pages did to the library, so that it can be undone, even after a restart."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from kb.library.files import next_number, read_model, write_yaml
from kb.library.folder import ARCHIVE, Library
from kb.model.pack import Key, Record

FORMAT = 1


class Publication(Record):
    game: Key
    document: Key
    title: str
    hash: str
    order: int  # its folder among the document's versions
    ledger_rows: int  # how many the archive had for the document before
    was_archived: bool  # the archive already had a copy with these words
    created_library: bool
    edits: list[Annotated[tuple[str, ...], Field(min_length=1)]]  # the keys that it put in the game's edits file

    @property
    def mark(self) -> str:
        """Tells it from a later one, so that a second press of Undo takes back nothing more."""
        return f"{self.game}.{self.document}.{self.order}.{self.hash}"


def record(library: Library, publication: Publication) -> Path:
    path = _folder(library) / f"{next_number(_folder(library))}.yml"
    write_yaml(path, FORMAT, publication.model_dump(mode="json"))
    return path


def undoable(library: Library) -> dict[Path, Publication]:
    """Each game's last publication, newest first. An earlier one may have made a subject that a later one uses."""
    paths = sorted((p for p in _folder(library).glob("*.yml") if p.stem.isdecimal()), key=lambda p: -int(p.stem))
    last: dict[str, tuple[Path, Publication]] = {}
    for path in paths:
        publication = read_model(path, FORMAT, Publication)
        last.setdefault(publication.game, (path, publication))
    return dict(last.values())


def _folder(library: Library) -> Path:
    return library.root / ARCHIVE / "_published"  # no game's key has an underscore
