"""A file stored with a record of what it is, and the notes of what happened to it later."""

from pathlib import Path
from typing import Literal, get_args

from kb.errors import KbError
from kb.library.changes import Changes
from kb.library.files import as_yaml, next_name, read_model
from kb.library.names import RECORD, safe_name
from kb.model import Document
from kb.model.pack import Date, Description, Key, Text

FORMAT = 2
NOTE_FORMAT = 3
State = Literal["standing", "removed", "purged"]
Clearable = Literal["version", "date"]
OF_A_VERSION: tuple[Clearable, ...] = get_args(Clearable)  # the rest of a description is of the whole document
_DESCRIBED = tuple(Description.model_fields)


class About(Description):
    format: int = FORMAT
    game: Key
    document: Key
    file: Text
    hash: str = ""
    allow_withdrawals: bool | None = None
    order: int | None = None  # format 1 repeats the number of its folder
    restates: Key | None = None  # for a digest, the key of its original
    absorbs: Text | None = None  # the hash of an earlier version that was only the beginning of this one
    pins: tuple[Text, ...] | None = None  # given only when they are recovered from a database


class Note(Description):
    """One thing that happened to a document. What it has of a description is a correction."""

    of: Text | None = None  # the `mark` of one version. Without it, the note is of all so far
    cleared: tuple[Clearable, ...] | None = None  # it has none, whatever its record, its pack or its text says
    state: State | None = None
    paths: tuple[Text, ...] | None = None  # where its files now lie in the library
    moved_to: Key | None = None  # another game
    arrived: Date | None = None  # the day that it came into the library
    offer_original: bool | None = None  # the owner's choice, whatever its file holds


def description_of(described: Description | Document) -> Description:
    return Description.model_construct(**{name: getattr(described, name) for name in _DESCRIBED})


def overlaid(base: Description, over: Description) -> Description:
    said = {name: value for name in _DESCRIBED if (value := getattr(over, name)) is not None}
    return base.model_copy(update=said) if said else base


def about(document: Document) -> About:
    return About.model_construct(
        game=document.game,
        document=document.key,
        file=safe_name(document.file_name),
        hash=document.content_hash,
        allow_withdrawals=document.may_withdraw or None,
        restates=document.restates,
        **description_of(document).model_dump(),
    )


def read_about(folder: Path) -> About:
    record = read_model(folder / RECORD, FORMAT, About)
    if Path(record.file).name != record.file:
        raise KbError(f"{folder / RECORD}: file: there is no {record.file} in this folder.")
    return record


def read_note(path: Path) -> Note:
    return read_model(path, NOTE_FORMAT, Note)


def store_file(parent: Path, record: About, content: bytes | None, changes: Changes) -> Path:
    """Put the file in the next numbered folder of `parent`, and return its path."""
    written = _as_yaml(FORMAT, record)
    folder = parent / next_name(parent, written + (content or b""))
    changes.create_folder(folder, {RECORD: written} if content is None else {RECORD: written, record.file: content})
    return folder / record.file


def store_note(parent: Path, note: Note, changes: Changes) -> None:
    written = _as_yaml(NOTE_FORMAT, note)
    changes.write(parent / f"{next_name(parent, written)}.yml", written)


def _as_yaml(known_format: int, record: About | Note) -> bytes:
    return as_yaml(known_format, record.model_dump(mode="json", exclude_none=True, exclude={"format", "order"}))
