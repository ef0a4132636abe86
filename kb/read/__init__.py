"""Read a file's bytes into blocks of styled text with their locations. `formats.py` lists the file formats."""

from dataclasses import replace

from kb.errors import KbError
from kb.model import Block
from kb.model.lists import Choices
from kb.read.contents import Contents
from kb.read.formats import identify
from kb.read.limits import check_size


def load(file_name: str, content: bytes) -> Contents:
    """A document's blocks, or a list's tables before their fields have roles."""
    check_size(len(content))
    if not content:
        raise KbError("it is empty.")
    file_format, content = identify(file_name, content)
    contents: Contents = file_format.reader.load(content)
    return replace(contents, has_lines=file_format.has_lines)


def read(file_name: str, content: bytes, choices: Choices | None = None) -> list[Block]:
    """The blocks of any file. `choices` are the roles that a volunteer has given to a list's fields."""
    return load(file_name, content).interpreted(choices or {}).blocks
