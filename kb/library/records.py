"""A document stored with a record of what it is: `kb add` makes these, and so does the archive."""

from pathlib import Path

from kb.errors import KbError
from kb.library.files import as_yaml, create_folder, next_number, read_model
from kb.model import Document
from kb.model.pack import Description, Key, Text

FORMAT = 1
RECORD = "about.yml"


class About(Description):
    game: Key
    document: Key
    file: Text
    hash: str = ""
    allow_withdrawals: bool | None = None
    order: int = 0  # among the versions of its document, as they arrived


def read_record(folder: Path) -> About:
    path = folder / RECORD
    about = read_model(path, FORMAT, About)
    if Path(about.file).name != about.file or not (folder / about.file).is_file():
        raise KbError(f"{path}: file: there is no {about.file} in this folder.")
    return about


def store_with_record(parent: Path, document: Document) -> Path:
    """Put the document in the next numbered folder of `parent`, and return the copy's path."""
    order = next_number(parent)
    about = About(
        game=document.game,
        document=document.key,
        file=document.file_name,
        hash=document.content_hash,
        order=order,
        allow_withdrawals=document.may_withdraw or None,
        title=document.title,
        edition=document.edition,
        version=document.version,
        date=document.date,
        authority=document.authority,
    )
    record = as_yaml(FORMAT, about.model_dump(exclude_none=True))
    create_folder(parent / str(order), {RECORD: record, document.file_name: document.content})
    return parent / str(order) / document.file_name
