"""The registry of file formats: each one's suffixes, signature and reader.

To add a format, write a module with `load(content: bytes) -> Contents`, and give it an entry in `FORMATS`. The module
is imported only when a file needs it. Upload forms, messages, downloads and folders all take their formats from here.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from types import ModuleType

from kb.errors import KbError
from kb.read.limits import MOST_LIST_TEXT
from kb.read.unpacking import ZIP, is_packed, unpacked
from kb.text.decode import decode

BATTLESCRIBE_SUFFIXES = (".cat", ".gst")

_START = rb"(?:\xef\xbb\xbf)?\s*"  # a byte order mark, and white space
_DECLARATIONS_AND_COMMENTS = rb"(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*"
_WEB_PAGE = re.compile(_START + _DECLARATIONS_AND_COMMENTS + rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_XML_DECLARATION = re.compile(_START + rb"<\?xml\s")
_JSON_FIRST_KEY = re.compile(_START + rb'(?:\[\s*)*\{\s*"[^"\n]*"\s*:')


@dataclass(frozen=True, eq=False)
class FileFormat:
    suffixes: tuple[str, ...]  # the usual one first
    module: str  # the name of the module that reads it
    has_signature: Callable[[bytes], object] = lambda _: False  # whether a file's content shows this format
    media_types: tuple[str, ...] = ()  # as a web server states them
    is_binary: bool = False
    has_lines: bool = False  # its blocks' line numbers are those of the file
    is_list: bool = False  # it may be in a folder of lists. Its module also has `values(content) -> list[Value]`

    @property
    def suffix(self) -> str:
        return self.suffixes[0]

    @property
    def reader(self) -> ModuleType:
        return import_module(self.module)


def _is_tab_separated(content: bytes) -> bool:
    if b"\t" not in content or len(content) > MOST_LIST_TEXT:
        return False
    from kb.read.csv import is_tab_separated

    return is_tab_separated(decode(content))


def _is_zip_with(part: bytes) -> Callable[[bytes], bool]:
    return lambda content: content.startswith(ZIP) and part in content


# Signatures are tried in this order.
FORMATS = (
    FileFormat(
        (".txt", ".text", ".conf"),
        "kb.read.plain_text",
        media_types=("text/plain", "application/octet-stream"),
        has_lines=True,
    ),
    FileFormat(
        (".md", ".markdown"), "kb.read.markdown", media_types=("text/markdown", "text/x-markdown"), has_lines=True
    ),
    FileFormat((".pdf",), "kb.read.pdf", lambda content: content.startswith(b"%PDF-"), is_binary=True),
    FileFormat((".docx",), "kb.read.docx", _is_zip_with(b"word/document"), is_binary=True),
    FileFormat((".html", ".htm", ".xhtml"), "kb.read.html", _WEB_PAGE.match, ("text/html", "application/xhtml+xml")),
    FileFormat((".xlsx",), "kb.read.xlsx", _is_zip_with(b"xl/workbook"), is_binary=True, is_list=True),
    FileFormat(
        (".json", ".jsonl", ".ndjson"),
        "kb.read.json",
        _JSON_FIRST_KEY.match,
        media_types=("application/json", "application/x-ndjson"),
        is_list=True,
    ),
    FileFormat(
        (".yaml", ".yml"),
        "kb.read.yaml",
        media_types=("application/yaml", "application/x-yaml", "text/yaml"),
        is_list=True,
    ),
    FileFormat(
        (".xml", *BATTLESCRIBE_SUFFIXES),
        "kb.read.xml",
        _XML_DECLARATION.match,
        media_types=("application/xml", "text/xml"),
        is_list=True,
    ),
    FileFormat(
        (".csv", ".tsv"),
        "kb.read.csv",
        _is_tab_separated,
        media_types=("text/csv", "text/tab-separated-values"),
        has_lines=True,
        is_list=True,
    ),
)
SUFFIXES = (*(known.suffix for known in FORMATS), *BATTLESCRIBE_SUFFIXES)  # those that users are told of
_BY_SUFFIX = {suffix: known for known in FORMATS for suffix in known.suffixes}
# The formats that other code treats specially. A new one needs no name.
TEXT, MARKDOWN, PDF, HTML, JSON = (_BY_SUFFIX[suffix] for suffix in (".txt", ".md", ".pdf", ".html", ".json"))


def format_of_name(file_name: str) -> FileFormat | None:
    return _BY_SUFFIX.get(PurePath(file_name).suffix.lower())


def format_of_content(content: bytes) -> FileFormat | None:
    return next((known for known in FORMATS if known.has_signature(content)), None)


def identify(file_name: str, content: bytes) -> tuple[FileFormat, bytes]:
    """The file's format, and its content unpacked. A download often loses its suffix, or gains one: "FAQ v1.2"."""
    if binary := next((known for known in FORMATS if known.is_binary and known.has_signature(content)), None):
        return binary, content
    if _needs_unpacking(file_name, content):
        file_name, content = unpacked(file_name, content)
        if _needs_unpacking(file_name, content):
            raise KbError("it is packed twice. Unpack it first.")
        return identify(file_name, content)
    by_name = format_of_name(file_name)
    if by_name and by_name is not TEXT:
        return by_name, content
    by_content = format_of_content(content)
    if by_content and not (by_name and by_content is HTML):  # a text file may well quote a page
        return by_content, content
    suffix = PurePath(file_name).suffix.lower()
    if not by_name and suffix[1:2].isalpha():
        raise KbError(f"{suffix} files can't be read. Save it as one of: {', '.join(SUFFIXES)}.")
    return TEXT, content


def _needs_unpacking(file_name: str, content: bytes) -> bool:
    """Whether the file is a zip or gzip archive. An Office file is a zip too, but its own reader opens that."""
    by_name = format_of_name(file_name)
    return is_packed(content) and not (by_name and by_name.is_binary)
