"""Read and write a document's records: the `about.yml` beside each file, and the notes of later changes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from kb.errors import KbError
from kb.library import old_formats
from kb.library.changes import Changes
from kb.library.files import as_yaml, in_order, next_name, read_model, read_with_format, validated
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
    """An `about.yml`: what the file beside it is."""

    game: Key
    document: Key
    file: Text
    hash: str = ""
    allow_withdrawals: bool | None = None
    restates: Key | None = None  # for a digest, the key of its original
    absorbs: Text | None = None  # the hash of an earlier version that was only the beginning of this one
    pins: tuple[Text, ...] | None = None  # where they don't follow from `version`, as after recovery from a database


class Note(Description):
    """One later change to a document. Any title, edition or the like that it has corrects the description."""

    of: Text | None = None  # the `mark` of one version. Without it, the note applies to all versions so far
    cleared: tuple[Clearable, ...] | None = None  # remove these, whatever its record, its pack or its text says
    state: State | None = None
    paths: tuple[Text, ...] | None = None  # where its files now lie in the library
    moved_to: Key | None = None  # another game
    arrived: Date | None = None  # the day that it came into the library
    offer_original: bool | None = None  # the owner's choice, whatever its file holds


@dataclass(frozen=True)
class ArchivedCopy:
    """A version's file in the archive, with its record."""

    record: About
    path: Path
    is_standalone: bool = False  # no earlier version's fixes carry over to it, and no later version absorbs it
    is_known_by_name: bool = False  # until a note gives its document's paths, a file with its name is in its place
    event_address: str = ""  # for an event whose address is not made from its key


Log = list[Note | ArchivedCopy]


def description_of(described: Description | Document) -> Description:
    return Description.model_construct(**{name: getattr(described, name) for name in _DESCRIBED})


def overlaid(base: Description, over: Description) -> Description:
    given = {name: value for name in _DESCRIBED if (value := getattr(over, name)) is not None}
    return base.model_copy(update=given) if given else base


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
    return _read_copy(folder)[1].record


def read_log(folder: Path) -> Log:
    """A document's notes and copies in the archive, oldest first."""
    paths = [path for path in in_order(folder.glob("*")) if path.suffix == ".yml" or (path / RECORD).is_file()]
    copies = iter(old_formats.upgrade_copies([_read_copy(path) for path in paths if path.suffix != ".yml"]))
    return [read_model(path, NOTE_FORMAT, Note) if path.suffix == ".yml" else next(copies) for path in paths]


def _read_copy(folder: Path) -> tuple[int, ArchivedCopy]:
    """The format of the folder's record, and the copy that it describes."""
    file_format, data = read_with_format(folder / RECORD, FORMAT)
    record = validated(folder / RECORD, About, old_formats.upgrade_about(data))
    if Path(record.file).name != record.file:
        raise KbError(f"{folder / RECORD}: file: there is no {record.file} in this folder.")
    return file_format, ArchivedCopy(record, folder / record.file)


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
    return as_yaml(known_format, record.model_dump(mode="json", exclude_none=True))
