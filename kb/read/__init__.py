"""Bytes to located, styled blocks. `formats.py` says which module reads which file format."""

from dataclasses import replace

from kb.errors import KbError
from kb.model import Block
from kb.model.lists import Choices
from kb.read.contents import Contents
from kb.read.formats import identified
from kb.read.limits import check_size


def load(file_name: str, content: bytes) -> Contents:
    check_size(len(content))
    if not content:
        raise KbError("it is empty.")
    file_format, content = identified(file_name, content)
    return replace(file_format.read(content), has_lines=file_format.has_lines)


def read(file_name: str, content: bytes, choices: Choices | None = None) -> list[Block]:
    """`choices` are the roles that a volunteer has given to a list's fields."""
    return load(file_name, content).interpreted(choices or {}).blocks
