"""Bytes to located, styled blocks. One module a format."""

from pathlib import PurePath

from kb.decode import decode
from kb.errors import KbError
from kb.model import Block
from kb.read.markdown import read_markdown

TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown")


def read(file_name: str, content: bytes) -> list[Block]:
    suffix = PurePath(file_name).suffix.lower()
    # "FAQ v1.2" has no file type.
    if suffix not in TEXT_SUFFIXES and suffix[1:2].isalpha():
        raise KbError(f"{suffix} files can't be read. Save it as text (.txt) or Markdown (.md).")
    return read_markdown(decode(content))
