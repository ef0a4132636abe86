"""Bytes to located, styled blocks. One module a format, imported only when a file needs it."""

from pathlib import PurePath

from kb.errors import KbError
from kb.model import Block
from kb.read.limits import MOST_TEXT, check_size
from kb.text.decode import decode

SUFFIXES = (".txt", ".md", ".pdf", ".docx", ".html", ".csv", ".xlsx", ".json")
_ALIKE = {
    "": ".txt",
    ".text": ".txt",
    ".markdown": ".md",
    ".htm": ".html",
    ".xhtml": ".html",
    ".tsv": ".csv",
    ".jsonl": ".json",
}


def read(file_name: str, content: bytes) -> list[Block]:
    check_size(len(content))
    if not content:
        raise KbError("it is empty.")
    match _format(file_name, content):
        case ".pdf":
            from kb.read.pdf import read_pdf

            return read_pdf(content)
        case ".docx":
            from kb.read.docx import read_docx

            return read_docx(content)
        case ".xlsx":
            from kb.read.xlsx import read_xlsx

            return read_xlsx(content)
        case ".html":
            from kb.read.html import read_html

            return read_html(_text(content))
        case ".csv":
            from kb.read.csv import read_csv

            return read_csv(_text(content))
        case ".json":
            from kb.read.json import read_json

            return read_json(_text(content))
        case ".txt" | ".md":
            from kb.read.markdown import read_markdown

            return read_markdown(_text(content))
        case other:
            raise KbError(f"{other} files can't be read. Save it as one of: {', '.join(SUFFIXES)}.")


def has_lines(file_name: str, content: bytes) -> bool:
    return _format(file_name, content) in (".txt", ".md", ".csv")


def format_of_name(file_name: str) -> str | None:
    """One of `SUFFIXES`, if the name's ending says which."""
    suffix = PurePath(file_name).suffix.lower()
    named = _ALIKE.get(suffix, suffix)
    return named if suffix and named in SUFFIXES else None


def _format(file_name: str, content: bytes) -> str:
    """A download often loses its ending, or gains one: "FAQ v1.2" has no file type."""
    suffix = PurePath(file_name).suffix.lower()
    if content.startswith(b"%PDF-"):
        return ".pdf"
    return _ALIKE.get(suffix, suffix) if suffix[1:2].isalpha() else ".txt"


def _text(content: bytes) -> str:
    check_size(len(content), MOST_TEXT)
    return decode(content)
